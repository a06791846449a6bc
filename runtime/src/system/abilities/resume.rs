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
    fn return_code(&mut self, id: RunId, instance: Instance) -> Option<EndReason> {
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
        let ability = run.def.ability;
        run.system.agenda.executing = Some(id);
        let mut cx = AbilityContext::new(run, game);
        let polled = guard(|| instance.0.resume(&mut cx));
        self.agenda.executing = None;
        // A panic may have left a reaction half done.
        self.agenda.reacting = false;

        let reason = match polled {
            Ok(Poll::Pending) => None,
            Ok(Poll::Ready(Ok(()))) => Some(EndReason::Finished),
            Ok(Poll::Ready(Err(abort))) => Some(self.report_abort(id.actor, ability, abort)),
            Err(message) => {
                self.fault(id.actor, Fault::Panicked { culprit: ability.name(), message });
                Some(EndReason::Faulted)
            }
        };
        match reason {
            Some(reason) => self.close_run(id, Some(instance), reason),
            None => match self.return_code(id, instance) {
                Some(reason) => self.finish_run(id, reason),
                None => self.park(id),
            },
        }
        self.react();
    }

    fn report_abort(&mut self, actor: ActorId, ability: AbilityRef, abort: Abort) -> EndReason {
        let problem = match abort {
            Abort::Refused(
                mistake @ (Refusal::NotManual | Refusal::Magnitude(_) | Refusal::Panicked(_)),
            ) => format!("failed: {mistake}"),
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
