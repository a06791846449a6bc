//! Advances time, and runs the scripts that are due or woken.

use super::actor::{Actor, Task};
use super::run::run_ids;
use super::{AbilitySystem, EndReason, Fault};
use crate::effect::Clock;
use crate::id::{ActorId, GrantId, RunId, StaleActor};
use crate::target::Game;
use crate::time::Moment;

/// How many links a chain of scripts waking scripts may have within one call.
const MOST_ROUNDS: usize = 1024;
/// How much faster than it began such a chain may fan out, and the least that it is allowed.
const MOST_GROWTH: usize = 64;
const LEAST_TASKS: usize = 1 << 16;

/// Slots that need a visit, served in rising order however they were added.
#[derive(Default)]
pub(crate) struct Worklist {
    slots: Vec<u32>,
    spare: Vec<u32>,
}

clone_in_place!(Worklist { slots, spare });

impl Worklist {
    #[inline]
    pub(crate) fn add(&mut self, actor: ActorId) {
        let slot = actor.index() as u32;
        if self.slots.last() == Some(&slot) {
            return;
        }
        if self.slots.len() == self.slots.capacity() {
            // Repeats must not grow the list, however long it goes unserved.
            self.tidy();
            self.slots.reserve(self.slots.len());
        }
        self.slots.push(slot);
    }

    fn tidy(&mut self) {
        self.slots.sort_unstable();
        self.slots.dedup();
    }

    /// Takes the slots. Give the buffer back with [`Self::finish`].
    fn begin(&mut self) -> Vec<u32> {
        self.tidy();
        std::mem::replace(&mut self.slots, std::mem::take(&mut self.spare))
    }

    fn finish(&mut self, mut served: Vec<u32>) {
        served.clear();
        self.spare = served;
    }
}

/// Who needs attention. Being listed needlessly does no harm.
#[derive(Default)]
pub(crate) struct Agenda {
    /// Actors with queued tasks, or with init features to move.
    pub(crate) woken: Worklist,
    /// Actors whose input needs a pass.
    pub(crate) input: Worklist,
    due: Vec<u32>,
    /// The run whose script is executing.
    pub(crate) executing: Option<RunId>,
    pub(crate) reacting: bool,
    pub(crate) stepping: bool,
}

clone_in_place!(Agenda { woken, input, due, executing, reacting, stepping });

impl AbilitySystem {
    /// Advances one tick: periodic hits, expiries and cooldowns, scripts whose timers are due, the
    /// input pass, then woken scripts until none is left. It costs what is due, not what exists.
    pub fn step(&mut self, game: &dyn Game) {
        self.world.tick += 1;
        self.agenda.stepping = true;
        let mut due = std::mem::take(&mut self.agenda.due);
        self.world.timers.advance(&mut due);
        if !due.is_empty() {
            self.serve_due(&mut due, game);
        }
        self.agenda.due = due;

        self.pass_input(game);
        self.settle(game);
        self.agenda.stepping = false;
    }

    fn serve_due(&mut self, due: &mut Vec<u32>, game: &dyn Game) {
        self.serve_periods(due);
        due.retain(|&slot| {
            self.serve_timers(slot, |system, actor| system.expire(actor, Clock::Ticks))
        });
        due.retain(|&slot| self.serve_timers(slot, |system, actor| system.resume_due(actor, game)));
        // What is still due, such as a stack that expired twice over, comes up on the next tick.
        due.iter().for_each(|&slot| self.world.timers.schedule(slot as usize, 0));
    }

    /// Runs the periodic hits, and keeps the slots that have more that is due.
    ///
    /// An entry that is no longer needed must not let its actor in, or a system that was rebuilt
    /// from its records would differ. So such entries go before any actor can affect another.
    #[inline(never)]
    fn serve_periods(&mut self, due: &mut Vec<u32>) {
        let (now, mut kept) = (Moment::at_tick(self.world.tick), 0);
        for at in 0..due.len() {
            let Some(actor) = self.world.actors.id_at(due[at] as usize) else { continue };
            let lone = self.world.run_lone_periods(actor, now);
            let lone =
                lone.map(|(next, record)| (next.min(record.abilities_due()), record.interests()));
            let is_due = match lone {
                Some((next, interests)) if self.skip_hits(interests) => {
                    if next > self.world.tick {
                        self.world.timers.book_again(actor.index(), next);
                    }
                    next <= self.world.tick
                }
                None if !self.has_effects_due(actor) => self.is_due(actor),
                _ => {
                    due.drain(kept..at);
                    return self.serve_linked_periods(due, kept);
                }
            };
            if is_due {
                due[kept] = due[at];
                kept += 1;
            }
        }
        due.truncate(kept);
        if self.has_overflowed() {
            self.trim_queues();
        }
    }

    /// Carries on from the `first` slot whose hits may affect other actors.
    #[inline(never)]
    fn serve_linked_periods(&mut self, due: &mut Vec<u32>, first: usize) {
        let mut places = 0..;
        due.retain(|&slot| {
            places.next() <= Some(first)
                || self.world.actors.id_at(slot as usize).is_some_and(|actor| self.is_due(actor))
        });
        let mut places = 0..;
        due.retain(|&slot| {
            places.next() < Some(first)
                || self.serve_timers(slot, |system, actor| {
                    if system
                        .world
                        .run_lone_periods(actor, Moment::at_tick(system.world.tick))
                        .is_none()
                    {
                        system.world.run_periods(actor, Clock::Ticks);
                    }
                })
        });
    }

    /// Runs one phase for a slot. Says whether it has more that is due.
    #[inline]
    fn serve_timers(&mut self, slot: u32, phase: impl FnOnce(&mut Self, ActorId)) -> bool {
        let Some(actor) = self.world.actors.id_at(slot as usize) else { return false };
        phase(self, actor);
        self.react();
        self.is_due(actor)
    }

    /// Says whether a timer of the actor's is due, or else books its next visit.
    #[inline(never)]
    fn is_due(&mut self, actor: ActorId) -> bool {
        let next = self.world.actors.get(actor).map_or(u64::MAX, |record| record.next_due());

        if next > self.world.tick {
            self.world.timers.schedule(actor.index(), next);
        }
        next <= self.world.tick
    }

    #[inline(never)]
    fn has_effects_due(&self, actor: ActorId) -> bool {
        self.world.body(actor).is_ok_and(|body| body.effects.next_due() <= self.world.tick)
    }

    fn expire(&mut self, actor: ActorId, clock: Clock) {
        self.world.run_expiries(actor, clock);
        self.recover_cooldowns(actor, clock);
    }

    fn resume_due(&mut self, actor: ActorId, game: &dyn Game) {
        let Ok(record) = self.world.actors.get(actor) else { return };
        for run in run_ids(actor, record.abilities.runs.due_by(self.world.tick)) {
            self.resume(run, game);
        }
    }

    fn pass_input(&mut self, game: &dyn Game) {
        if self.agenda.input.slots.is_empty() {
            return;
        }
        let mut slots = self.agenda.input.begin();
        self.keep_slots(&mut slots, |record| record.input.needs_pass());
        for &slot in &slots {
            let Some(actor) = self.world.actors.id_at(slot as usize) else { continue };
            let needs_pass = |system: &Self| {
                system.world.actors.get(actor).is_ok_and(|record| record.input.needs_pass())
            };
            if needs_pass(self) {
                self.input_pass(actor, game);
            }
            if needs_pass(self) {
                self.agenda.input.add(actor);
            }
        }
        self.agenda.input.finish(slots);
    }

    /// Ends one of the actor's turns: its effects, cooldowns and waits that count turns move on.
    /// The scripts that this wakes run in the next [`step`](Self::step) or [`settle`](Self::settle).
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn end_turn(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        let body = &mut self.world.actors.edit(actor)?.body;
        body.turn = body.turn.saturating_add(1);
        self.world.run_periods(actor, Clock::Turns);
        self.react();
        self.expire(actor, Clock::Turns);
        let now = self.world.now(actor);
        for run in self
            .runs_where(actor, |run| run.timers().any(|at| at.is_turns() && now.has_reached(at)))
        {
            self.wake_run(run);
        }
        self.react();
        Ok(())
    }

    /// How many turns the actor has ended, or 0 if it is gone.
    pub fn turn(&self, actor: ActorId) -> u64 {
        self.world.now(actor).turn
    }

    /// Runs what is pending (init features, triggers and woken scripts) without advancing time.
    #[inline]
    pub fn settle(&mut self, game: &dyn Game) {
        if !self.agenda.woken.slots.is_empty() {
            self.serve_woken(game);
        }
    }

    /// Drops those listed needlessly, which could otherwise be served before their turn.
    fn keep_slots(&self, slots: &mut Vec<u32>, has_work: impl Fn(&Actor) -> bool) {
        let actors = &self.world.actors;
        slots.retain(|&slot| {
            actors.id_at(slot as usize).is_some_and(|actor| actors.get(actor).is_ok_and(&has_work))
        });
    }

    fn serve_woken(&mut self, game: &dyn Game) {
        let (mut served, mut allowed) = (0, usize::MAX);
        for round in 0.. {
            let runaway = round == MOST_ROUNDS || served > allowed;
            let mut slots = self.agenda.woken.begin();
            self.keep_slots(&mut slots, |record| {
                !record.abilities.tasks.is_empty() || record.init.is_woken()
            });
            for &slot in &slots {
                match self.world.actors.id_at(slot as usize) {
                    Some(actor) if runaway => self.cut_runaway(actor),
                    Some(actor) => served += self.serve(actor, game),
                    None => {}
                }
            }
            self.agenda.woken.finish(slots);
            if runaway || self.agenda.woken.slots.is_empty() {
                break;
            }
            allowed = allowed.min(served.saturating_mul(MOST_GROWTH).max(LEAST_TASKS));
        }
    }

    /// Runs the tasks that the actor has now, but not those that they queue, and counts them.
    fn serve(&mut self, actor: ActorId, game: &dyn Game) -> usize {
        if self.world.actors.get(actor).is_ok_and(|record| record.init.is_woken()) {
            self.run_init(actor, game);
            self.react();
        }
        let count = self.world.actors.get(actor).map_or(0, |record| record.abilities.tasks.len());
        for _ in 0..count {
            match self.next_task(actor) {
                Some(Task::Resume { run }) => {
                    let run = RunId { actor, key: run };
                    if self.run_mut(run).is_some_and(|run| std::mem::take(&mut run.woken)) {
                        self.resume(run, game);
                    }
                }
                Some(Task::Start { grant, event }) => {
                    self.start_or_report(GrantId { actor, key: grant }, event, game);
                }
                None => break,
            }
        }
        count
    }

    fn next_task(&mut self, actor: ActorId) -> Option<Task> {
        self.world.actors.edit(actor).ok()?.abilities.used_mut()?.tasks.used_mut()?.pop_front()
    }

    pub(crate) fn queue_task(&mut self, actor: ActorId, task: Task) {
        if let Ok(record) = self.world.actors.edit(actor) {
            record.abilities.edit().tasks.push_back(task);
            self.agenda.woken.add(actor);
        }
    }

    /// Drops the actor's pending starts and ends its woken runs, with a fault for each ability.
    #[cold]
    fn cut_runaway(&mut self, actor: ActorId) {
        self.cut_init(actor);
        let Ok(record) = self.world.actors.edit(actor) else { return };
        let mut culprits = Vec::new();
        for task in std::mem::take(record.abilities.edit().tasks.edit()) {
            let def = match task {
                Task::Start { grant, .. } => {
                    self.granted(GrantId { actor, key: grant }).map(|grant| grant.def)
                }
                Task::Resume { run } => {
                    let def = self.run(RunId { actor, key: run }).map(|run| run.def);
                    self.end_run(RunId { actor, key: run }, EndReason::Faulted);
                    def
                }
            };
            culprits
                .extend(def.map(|def| def.ability).filter(|ability| !culprits.contains(ability)));
        }
        culprits.into_iter().for_each(|ability| self.fault(actor, Fault::RunawayAbility(ability)));
        self.react();
    }
}
