//! Advances time, and runs the scripts that are due or woken.

use std::mem::take;

use super::actor::{Actor, Task};
use super::lookahead::Visit;
use super::run::run_ids;
use super::{AbilitySystem, EndReason, Fault};
use crate::effect::{Clock, News};
use crate::id::{ActorId, GrantId, RunId, StaleActor};
use crate::store::Worklist;
use crate::target::Game;

/// How many links a chain of scripts waking scripts may have within one call.
const MOST_ROUNDS: usize = 1024;
/// How much faster than it began such a chain may fan out, and the least that it is allowed.
const MOST_GROWTH: usize = 64;
const LEAST_TASKS: usize = 1 << 16;

/// Who needs attention. Being listed needlessly does no harm.
#[derive(Default)]
pub(crate) struct Agenda {
    /// Actors with queued tasks, or with init features to move.
    pub(crate) woken: Worklist,
    /// Actors whose input needs a pass.
    pub(crate) input: Worklist,
    /// Room for the slots that are being served.
    serving: Vec<u32>,
    due: Vec<u32>,
    /// The run whose script is executing.
    pub(crate) executing: Option<RunId>,
    /// What a run may be listening to, whomever it happens to. It is never cleared.
    pub(crate) heeded: News,
    pub(crate) reacting: bool,
    pub(crate) stepping: bool,
}

clone_in_place!(Agenda { woken, input, serving, due, executing, heeded, reacting, stepping });

impl AbilitySystem {
    /// Advances one tick: periodic hits, expiries and cooldowns, scripts whose timers are due, the
    /// input pass, then woken scripts until none is left. It costs what is due, not what exists.
    pub fn step(&mut self, game: &dyn Game) {
        self.world.tick += 1;
        self.agenda.stepping = true;
        self.world.timers.advance(&mut self.agenda.serving);
        if !self.agenda.serving.is_empty() {
            self.serve_due(game);
        }

        self.pass_input(game);
        self.settle(game);
        self.agenda.stepping = false;
    }

    fn serve_due(&mut self, game: &dyn Game) {
        let (mut slots, mut due) = (take(&mut self.agenda.serving), take(&mut self.agenda.due));
        self.serve_periods(&slots, &mut due);
        slots.clear();
        self.agenda.serving = slots;
        self.visit_each(&mut due, Visit::Expiries, |system, slot| {
            system.serve_timers(slot, |system, actor| system.expire(actor, Clock::Ticks))
        });
        self.visit_each(&mut due, Visit::Scripts, |system, slot| {
            system.serve_timers(slot, |system, actor| system.resume_due(actor, game))
        });
        // What is still due, such as a stack that expired twice over, comes up on the next tick.
        due.drain(..).for_each(|slot| self.world.timers.schedule_next(slot as usize));
        self.agenda.due = due;
    }

    /// Runs one phase for a slot. Says whether it has more that is due.
    #[inline]
    pub(super) fn serve_timers(
        &mut self,
        slot: u32,
        phase: impl FnOnce(&mut Self, ActorId),
    ) -> bool {
        let Some(actor) = self.world.actors.id_at(slot as usize) else { return false };
        phase(self, actor);
        self.react();
        self.is_due(actor)
    }

    /// Says whether a timer of the actor's is due, or else books its next visit.
    #[inline(never)]
    pub(super) fn is_due(&mut self, actor: ActorId) -> bool {
        let next = self.world.actors.get(actor).map_or(u64::MAX, |record| record.next_due());
        self.book(actor, next)
    }

    /// As [`Self::is_due`], given the tick of the actor's next timer.
    #[inline(always)]
    pub(super) fn book(&mut self, actor: ActorId, next: u64) -> bool {
        if next > self.world.tick {
            self.world.timers.schedule(actor.index(), next);
        }
        next <= self.world.tick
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
        if self.agenda.input.is_empty() {
            return;
        }
        let mut slots = take(&mut self.agenda.serving);
        self.agenda.input.move_into(&mut slots);
        self.keep_slots(&mut slots, |record| record.input.needs_pass());
        for (at, &slot) in slots.iter().enumerate() {
            self.look_ahead(&slots[at..], Visit::Input);
            let Some(actor) = self.world.actors.id_at(slot as usize) else { continue };
            let needs_pass = |system: &Self| {
                system.world.actors.get(actor).is_ok_and(|record| record.input.needs_pass())
            };
            if needs_pass(self) {
                self.input_pass(actor, game);
            }
            if needs_pass(self) {
                self.agenda.input.add(actor.index());
            }
        }
        self.agenda.serving = slots;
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
        if !self.agenda.woken.is_empty() {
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
            let mut slots = take(&mut self.agenda.serving);
            self.agenda.woken.move_into(&mut slots);
            self.keep_slots(&mut slots, |record| {
                !record.abilities.tasks.is_empty() || record.init.is_woken()
            });
            for (at, &slot) in slots.iter().enumerate() {
                self.look_ahead(&slots[at..], Visit::Scripts);
                match self.world.actors.id_at(slot as usize) {
                    Some(actor) if runaway => self.cut_runaway(actor),
                    Some(actor) => served += self.serve(actor, game),
                    None => {}
                }
            }
            self.agenda.serving = slots;
            if runaway || self.agenda.woken.is_empty() {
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
                    if self.run_mut(run).is_some_and(|run| take(&mut run.woken)) {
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
            self.agenda.woken.add(actor.index());
        }
    }

    /// Drops the actor's pending starts and ends its woken runs, with a fault for each ability.
    #[cold]
    fn cut_runaway(&mut self, actor: ActorId) {
        self.cut_init(actor);
        let Ok(record) = self.world.actors.edit(actor) else { return };
        let mut culprits = Vec::new();
        for task in take(record.abilities.edit().tasks.edit()) {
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
