//! Runs scripts, and cancels and ends their runs. Every start has exactly one end.

use std::task::Poll;

use crate::ability::{AbilitySelector, Instance, Run, RunIds};
use crate::event::{EndReason, Fault};
use crate::id::{ActorId, RunId};
use crate::script::code::AbilityCode;
use crate::script::context::{AbilityContext, RunContext};
use crate::store::guard;
use crate::system::AbilitySystem;
use crate::tag::{OwnedTagQuery, Tag};
use crate::target::Game;

impl AbilitySystem {
    /// Cancels an ability's runs, except those that cannot be cancelled just now, and counts them.
    pub fn cancel(&mut self, actor: ActorId, ability: impl Into<AbilitySelector>) -> usize {
        self.cancel_for_game(self.selected_runs(actor, ability.into()))
    }

    /// Cancels the runs of abilities that are tagged with `tag`, and counts them.
    pub fn cancel_tagged(&mut self, actor: ActorId, tag: Tag) -> usize {
        let own = self.world.abilities(actor);
        self.cancel_for_game(own.runs_of_grants(actor, |grant| grant.is_tagged(tag)))
    }

    /// Cancels the runs of abilities whose tags match `query`, and counts them.
    pub fn cancel_matching(&mut self, actor: ActorId, query: impl Into<OwnedTagQuery>) -> usize {
        let (own, query) = (self.world.abilities(actor), query.into());
        self.cancel_for_game(own.runs_of_grants(actor, |grant| query.matches(grant)))
    }

    /// Cancels all of the actor's runs that can be cancelled, and counts them.
    pub fn cancel_all(&mut self, actor: ActorId) -> usize {
        self.cancel_for_game(self.world.abilities(actor).runs_where(actor, |_| true))
    }

    /// Cancels one run, and says whether it was running and could be cancelled.
    pub fn cancel_run(&mut self, run: RunId) -> bool {
        self.permit_cancel(run) && self.cancel_runs([run]) > 0
    }

    /// A client also asks the server.
    fn cancel_for_game(&mut self, runs: RunIds) -> usize {
        runs.into_iter().filter(|&run| self.cancel_run(run)).count()
    }

    pub(crate) fn selected_runs(&self, actor: ActorId, which: AbilitySelector) -> RunIds {
        let own = self.world.abilities(actor);
        own.select(actor, which).into_iter().flat_map(|grant| own.runs_of(grant)).collect()
    }

    /// Cancels those of `runs` that can be cancelled, for a rule or a script, and counts them.
    #[inline]
    pub(crate) fn cancel_runs(&mut self, runs: impl IntoIterator<Item = RunId>) -> usize {
        let mut count = 0;
        for run in runs {
            if self.world.run(run).is_some_and(Run::can_be_cancelled) {
                self.stop(run, EndReason::Cancelled);
                count += 1;
            }
        }
        count
    }

    /// Ends a run that cannot go on, with a fault.
    #[cold]
    pub(crate) fn abandon(&mut self, id: RunId, problem: impl ToString) {
        if let Some(run) = self.world.run(id).filter(|run| run.ending.is_none()) {
            let (ability, problem) = (run.def.ability, problem.to_string().into());
            self.fault(id.actor, Fault::Ability { ability, problem });
            self.stop(id, EndReason::Faulted);
        }
    }

    /// Ends a run, even one that cannot be cancelled, and reacts.
    pub(crate) fn stop(&mut self, id: RunId, reason: EndReason) {
        self.change(|system| system.end_run(id, reason));
    }

    /// Ends the actors' runs, each one's newest first, and reacts once they are all over.
    pub(crate) fn end_all_runs(
        &mut self,
        actors: impl IntoIterator<Item = ActorId>,
        reason: EndReason,
    ) {
        self.batch(|system| {
            for actor in actors {
                let runs = system.world.abilities(actor).runs_where(actor, |_| true);
                runs.into_iter().rev().for_each(|run| system.end_run(run, reason));
            }
        });
    }

    /// Ends a run now or, if its own script is executing, when that next waits.
    pub(in crate::system) fn end_run(&mut self, id: RunId, reason: EndReason) {
        let is_executing = self.agenda.executing == Some(id);
        let Ok(own) = self.abilities_mut(id.actor) else { return };
        let Some(run) = own.runs.get_mut(id.key.0).filter(|run| run.ending.is_none()) else {
            return;
        };
        run.ending = Some(reason);
        if !is_executing {
            let code = own.take_code(id.key);
            self.finish_run(id, code, reason);
        }
    }

    /// Runs a script until it waits or ends.
    pub(in crate::system) fn resume(&mut self, id: RunId, game: &dyn Game) {
        let Some(mut code) =
            self.abilities_mut(id.actor).ok().and_then(|own| own.take_code(id.key))
        else {
            return;
        };
        self.change(|system| {
            let finished = system.execute(id, &mut code, game);
            let own = system.abilities_mut(id.actor).ok();
            let Some(run) = own.and_then(|own| own.runs.get_mut(id.key.0)) else { return };
            // A reason that was given while the script ran comes first.
            run.ending = run.ending.or(finished);
            match run.ending {
                Some(reason) => system.finish_run(id, Some(code), reason),
                None => _ = system.lend(id.actor, |caster| caster.suspend(id.key, code)),
            }
        });
    }

    /// Gives the reason if the script has ended.
    fn execute(&mut self, id: RunId, code: &mut Instance, game: &dyn Game) -> Option<EndReason> {
        let mut cx = AbilityContext::new(RunContext::new(self, id)?, game);
        let def = cx.def;
        cx.system.agenda.executing = Some(id);
        let polled = guard(|| (AbilityCode::find(def).resume)(code, &mut cx));
        self.agenda.executing = None;
        // A panic may have left a reaction half done.
        self.agenda.is_reacting = false;
        match polled {
            Ok(Poll::Pending) => None,
            Ok(Poll::Ready(Ok(()))) => Some(EndReason::Finished),
            Ok(Poll::Ready(Err(abort))) => {
                let (reason, event) = abort.explain(id.actor, def.ability);
                self.world.events.unread.extend(event);
                Some(reason)
            }
            Err(message) => {
                let culprit = def.ability.name();
                self.world.events.fault(id.actor, Fault::Panicked { culprit, message });
                Some(EndReason::Faulted)
            }
        }
    }

    /// Calls the `end` hook of a run whose `code` is out of its record, and removes the run.
    fn finish_run(&mut self, id: RunId, mut code: Option<Instance>, reason: EndReason) {
        if let (Some(code), Some(mut cx)) = (&mut code, RunContext::new(self, id)) {
            cx.record_mut().begin_end();
            let def = cx.def;
            if let Err(message) = guard(|| (AbilityCode::find(def).end)(code, &mut cx, reason)) {
                let culprit = def.ability.name();
                self.world.events.fault(id.actor, Fault::Panicked { culprit, message });
            }
        }
        self.note_end(id, reason);
        self.stop_timeline(id, reason);
        let revoked = self.lend(id.actor, |caster| caster.end(id.key, code, reason));
        revoked.into_iter().flatten().for_each(|run| self.end_run(run, EndReason::Revoked));
        self.end_spawns_with(id);
    }
}
