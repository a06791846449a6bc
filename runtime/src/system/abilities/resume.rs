//! Runs a script until it waits or ends.

use std::task::Poll;

use super::code::Instance;
use super::end::{Abort, EndReason};
use crate::ability::Refusal;
use crate::id::{AbilityRef, ActorId, RunId};
use crate::store::guard;
use crate::system::{AbilityContext, AbilitySystem, Event, Fault, RunContext};
use crate::target::Game;
use crate::time::{Moment, NEVER};

impl RunContext<'_> {
    /// Runs the script, from its start if it `is_new`. Gives the reason if that has ended.
    #[inline(always)]
    pub(super) fn execute(
        self,
        code: &mut Instance,
        is_new: bool,
        game: &dyn Game,
    ) -> Option<EndReason> {
        let (actor, def) = (self.run.actor, self.def);
        self.system.agenda.executing = Some(self.run);
        let mut cx = AbilityContext::new(RunContext { system: self.system, ..self }, game);
        let ended = guard(
            #[inline(always)]
            || match code.0.resume(&mut cx, is_new) {
                Poll::Pending => None,
                Poll::Ready(Ok(())) => Some(EndReason::Finished),
                Poll::Ready(Err(abort)) => Some(cx.system.report_abort(actor, def.ability, abort)),
            },
        );
        self.system.agenda.executing = None;
        // A panic may have left a reaction half done.
        self.system.agenda.reacting = false;
        ended.unwrap_or_else(|message| {
            self.system.fault(actor, Fault::Panicked { culprit: def.ability.name(), message });
            Some(EndReason::Faulted)
        })
    }
}

impl AbilitySystem {
    /// Takes a run's code out of its record, so that it can be lent the whole system.
    #[inline(always)]
    pub(super) fn take_code(&mut self, id: RunId) -> Option<(Instance, RunContext<'_>)> {
        let own = self.own_mut(id.actor)?;
        let run = own.runs.get_mut(id.key.0)?;
        let grant = own.grants.get_mut(run.grant.0)?;
        let instance =
            if run.def.concurrent { run.instance.take() } else { grant.instance.take() }?;
        run.wakes.clear();
        let (def, key, item, level) = (run.def, run.grant, grant.item, grant.level);
        Some((instance, RunContext { system: self, run: id, grant: key, def, item, level }))
    }

    /// Puts the code back, and returns the reason if the run was ended meanwhile.
    #[inline]
    pub(super) fn return_code(&mut self, id: RunId, instance: Instance) -> Option<EndReason> {
        let own = self.own_mut(id.actor)?;
        let run = own.runs.get_mut(id.key.0)?;
        let home = if run.def.concurrent {
            &mut run.instance
        } else {
            &mut own.grants.get_mut(run.grant.0)?.instance
        };
        *home = Some(instance);
        run.ending
    }

    pub(crate) fn resume(&mut self, id: RunId, game: &dyn Game) {
        let Some((mut instance, run)) = self.take_code(id) else { return };
        let reason = run.execute(&mut instance, false, game);
        self.pause_or_end(id, instance, reason);
    }

    #[inline(never)]
    pub(super) fn pause_or_end(
        &mut self,
        id: RunId,
        instance: Instance,
        reason: Option<EndReason>,
    ) {
        match reason {
            Some(reason) => self.close_run(id, Some(instance), reason),
            None => match self.return_code(id, instance) {
                Some(reason) => self.finish_run(id, reason),
                None => self.park(id),
            },
        }
        self.react();
    }

    #[cold]
    #[inline(never)]
    fn report_abort(&mut self, actor: ActorId, ability: AbilityRef, abort: Abort) -> EndReason {
        let problem = match abort {
            Abort::Refused(mistake @ (Refusal::NotManual | Refusal::Faulted(_))) => {
                format!("failed: {mistake}")
            }
            Abort::MissingRow(missing) => format!("reads a missing row: {missing}"),
            Abort::Refused(refusal) => {
                self.emit(Event::AbilityRefused { actor, ability, refusal });
                return EndReason::Aborted;
            }
            Abort::Cancelled => return EndReason::Cancelled,
            _ => return EndReason::Aborted,
        };
        self.fault(actor, Fault::Ability { ability, problem: problem.into() });
        EndReason::Faulted
    }

    /// Books the wake-ups of a run that is waiting.
    fn park(&mut self, id: RunId) {
        let Ok(record) = self.world.actors.edit(id.actor) else { return };
        let due = record.abilities.edit().runs.update(id.key.0, |run| {
            // Its waits have looked at all that came before it was last woken.
            if let Some(extras) = run.extras.used_mut().filter(|_| !run.woken) {
                extras.inbox.clear();
            }
            run.due = run.timers().map(Moment::tick).min().unwrap_or(NEVER);
            run.due
        });
        self.world.timers.schedule(id.actor.index(), due.unwrap_or(NEVER));
    }
}
