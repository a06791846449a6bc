//! Advances time, and runs the scripts that are due or woken.

use std::mem::take;

use super::AbilitySystem;
use crate::ability::{Starter, Task};
use crate::actor::{Actor, Due};
use crate::effect::Clock;
use crate::event::{EndReason, Fault};
use crate::id::{ActorId, GrantId, Key, RunId, StaleActor};
use crate::store::Worklist;
use crate::target::Game;

/// How many links a chain of scripts waking scripts may have within one call.
const MAX_ROUNDS: usize = 1024;
/// How much faster than it began such a chain may fan out, and the least that it is allowed.
const MAX_GROWTH: usize = 64;
const MIN_TASKS: usize = 1 << 16;

/// Who needs attention. Being listed needlessly does no harm.
#[derive(Default)]
pub(super) struct Agenda {
    /// Actors with queued tasks, or with init features to move.
    pub(super) woken: Worklist,
    /// Actors whose input needs a pass.
    pub(super) input: Worklist,
    /// Room for the slots that are being served.
    serving: Vec<u32>,
    /// Room for the actors whose timers are being served.
    visits: Vec<(ActorId, Due)>,
    /// The run whose script is executing.
    pub(super) executing: Option<RunId>,
    /// Whether reactions are under way, or held back for a batch.
    pub(super) is_reacting: bool,
    pub(super) is_stepping: bool,
}

clone_in_place!(Agenda { woken, input, serving, visits, executing, is_reacting, is_stepping });

impl AbilitySystem {
    /// Advances one tick: periodic hits, expiries and cooldowns, scripts whose timers are due, the
    /// input pass, then woken scripts until none is left. It costs what is due, not what exists.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// #[effect(duration = secs(1.0))]
    /// struct Ward;
    ///
    /// let mut system = AbilitySystem::new(60);
    /// let hero = system.spawn();
    /// let ward = system.apply(hero, Ward)?;
    /// for _ in 0..60 {
    ///     assert!(system.effect(ward).is_some());
    ///     system.step(&()); // `()` is a game with no world
    /// }
    /// assert!(system.effect(ward).is_none());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn step(&mut self, game: &dyn Game) {
        self.world.tick += 1;
        self.agenda.is_stepping = true;
        self.world.timers.advance(&mut self.agenda.serving);
        if !self.agenda.serving.is_empty() {
            self.serve_due(game);
        }

        self.pass_input(game);
        self.remote.iter_mut().for_each(|remote| remote.intents.clear());
        self.settle(game);
        self.agenda.is_stepping = false;
    }

    fn serve_due(&mut self, game: &dyn Game) {
        // The wheel may name an actor that has nothing due. It goes before any actor can affect
        // another, or a system that was rebuilt from its records would differ.
        let mut visits = take(&mut self.agenda.visits);
        for slot in self.agenda.serving.drain(..) {
            let actor = self.world.actors.id_at(slot as usize);
            visits.extend(actor.and_then(|actor| Some((actor, self.world.book_visit(actor)?))));
        }
        self.visit(&mut visits, |due| due.effects, |system, actor| system.hit(actor, Clock::Ticks));
        self.visit(
            &mut visits,
            |due| due.effects || due.cooldowns,
            |system, actor| system.expire(actor, Clock::Ticks),
        );
        self.visit(
            &mut visits,
            |due| due.runs,
            |system, actor| {
                let now = system.world.now(actor).reading();
                for &key in &system.world.abilities(actor).runs.due_by(now) {
                    system.resume(RunId { actor, key: Key(key) }, game);
                }
            },
        );
        // What is still due, such as a stack that expired twice over, comes up on the next tick.
        visits.drain(..).for_each(|(actor, _)| self.world.timers.schedule_next(actor.index()));
        self.agenda.visits = visits;
    }

    /// Runs one phase for the actors that it concerns, and keeps those that have more due.
    fn visit(
        &mut self,
        visits: &mut Vec<(ActorId, Due)>,
        concerns: impl Fn(Due) -> bool,
        mut phase: impl FnMut(&mut Self, ActorId),
    ) {
        visits.retain_mut(|(actor, due)| {
            !concerns(*due) || {
                phase(self, *actor);
                self.world.book_visit(*actor).map(|left| *due = left).is_some()
            }
        });
    }

    fn hit(&mut self, actor: ActorId, clock: Clock) {
        self.change_world(|world| world.run_periods(actor, clock));
    }

    fn expire(&mut self, actor: ActorId, clock: Clock) {
        self.change(|system| {
            system.world.run_expiries(actor, clock);
            system.dismiss_if_done(actor);
            let cooldowns = &system.world.abilities(actor).cooldowns;
            if !cooldowns.is_empty()
                && (clock == Clock::Turns
                    || cooldowns.next_due() <= system.world.now(actor).reading())
            {
                system.lend(actor, |caster| caster.recover_cooldowns(clock)).ok();
            }
        });
    }

    fn pass_input(&mut self, game: &dyn Game) {
        if self.agenda.input.is_empty() {
            return;
        }
        let mut slots = take(&mut self.agenda.serving);
        self.agenda.input.move_into(&mut slots);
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
        self.hit(actor, Clock::Turns);
        self.batch(|system| {
            system.expire(actor, Clock::Turns);
            let now = system.world.now(actor);
            system.wake_runs(actor, |run| {
                run.timers().any(|at| at.is_turns() && now.has_reached(at))
            });
        });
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
            let runaway = round == MAX_ROUNDS || served > allowed;
            let mut slots = take(&mut self.agenda.serving);
            self.agenda.woken.move_into(&mut slots);
            self.keep_slots(&mut slots, Actor::is_woken);
            for &slot in &slots {
                match self.world.actors.id_at(slot as usize) {
                    Some(actor) if runaway => self.change(|system| system.cut_runaway(actor)),
                    Some(actor) => served += self.serve(actor, game),
                    None => {}
                }
            }
            self.agenda.serving = slots;
            if runaway || self.agenda.woken.is_empty() {
                break;
            }
            allowed = allowed.min(served.saturating_mul(MAX_GROWTH).max(MIN_TASKS));
        }
    }

    /// Runs the tasks that the actor has now, but not those that they queue, and counts them.
    fn serve(&mut self, actor: ActorId, game: &dyn Game) -> usize {
        if self.despawn_if_dismissed(actor) {
            return 1;
        }
        if self.world.actors.get(actor).is_ok_and(|record| record.init.is_woken()) {
            self.change(|system| system.run_init(actor, game));
        }
        let count = self.world.abilities(actor).tasks.len();
        for _ in 0..count {
            let Ok(own) = self.abilities_mut(actor) else { break };
            match own.tasks.pop_front() {
                Some(Task::Resume { run }) => {
                    if own.runs.get_mut(run.0).is_some_and(|run| take(&mut run.woken)) {
                        self.resume(RunId { actor, key: run }, game);
                    }
                }
                Some(Task::Start { grant, event }) => {
                    let Some(ability) = own.grants.get(grant.0).map(|it| it.def.ability) else {
                        continue;
                    };
                    let grant = GrantId { actor, key: grant };
                    let started = self.start(grant, event.as_ref(), Starter::Game, game);
                    self.resume_or_report(actor, ability, started, game);
                }
                None => break,
            }
        }
        self.dismiss_if_done(actor);
        count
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
                    self.world.granted(GrantId { actor, key: grant }).map(|grant| grant.def)
                }
                Task::Resume { run } => {
                    let def = self.world.run(RunId { actor, key: run }).map(|run| run.def);
                    self.end_run(RunId { actor, key: run }, EndReason::Faulted);
                    def
                }
            };
            culprits
                .extend(def.map(|def| def.ability).filter(|ability| !culprits.contains(ability)));
        }
        for ability in culprits {
            self.world.events.fault(actor, Fault::RunawayAbility(ability));
        }
        self.dismiss_if_done(actor);
        self.despawn_if_dismissed(actor);
    }
}
