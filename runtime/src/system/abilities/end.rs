//! Cancels and ends runs. Every start has exactly one end.

use serde::{Deserialize, Serialize};

use super::code::Instance;
use crate::ability::{AbilitySelector, Granted, Refusal};
use crate::attribute::AttributeError;
use crate::cue::{Cue, CuePhase};
use crate::effect::EffectError;
use crate::id::{ActorId, GrantId, RunId, StaleActor};
use crate::store::{Row, guard};
use crate::system::run::{Held, RunIds, run_ids};
use crate::system::{AbilitySystem, Event, Fault, RunContext};
use crate::tag::{OwnedTagQuery, Tag};
use crate::tuning::MissingRow;

/// How a script ends.
pub type Outcome = Result<(), Abort>;

/// Why a script gave up. The errors that a script meets convert into it, so `?` works.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Abort {
    /// The player cancelled, or the script chose to.
    #[error("cancelled")]
    Cancelled,
    /// A wait ran out of time.
    #[error("timed out")]
    TimedOut,
    /// Something that the script needed was gone or refused.
    #[error("failed")]
    Failed,
    /// A commit or an activation was refused. An `AbilityRefused` event reports it.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The tuning lacks a row that the script read. A fault event reports it.
    #[error(transparent)]
    MissingRow(#[from] MissingRow),
}

macro_rules! failures {
    ($($error:ty),*) => {$(
        impl From<$error> for Abort {
            fn from(_: $error) -> Self {
                Self::Failed
            }
        }
    )*};
}

failures!(StaleActor, AttributeError, EffectError, crate::system::Interrupted);

/// Why a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum EndReason {
    /// Its script returned `Ok`.
    Finished,
    /// It was cancelled, or its script returned [`Abort::Cancelled`].
    Cancelled,
    /// Its script returned another error.
    Aborted,
    /// A new run of the same grant replaced it.
    Retriggered,
    /// Its grant was taken back.
    Revoked,
    /// Its actor was despawned.
    Despawned,
    /// It panicked or ran away. A fault event says more.
    Faulted,
    /// On a client: the server's state shows that it is over, or never began.
    Corrected,
}

/// `cancel_run` for the game's calls, which a client must send on, or `try_cancel` for the rules'.
type Cancel = fn(&mut AbilitySystem, RunId) -> bool;

impl AbilitySystem {
    /// Cancels an ability's runs, except those that cannot be cancelled just now, and counts them.
    pub fn cancel(&mut self, actor: ActorId, ability: impl Into<AbilitySelector>) -> usize {
        self.cancel_selected(actor, ability.into(), Self::cancel_run)
    }

    pub(crate) fn cancel_selected(
        &mut self,
        actor: ActorId,
        which: AbilitySelector,
        cancel: Cancel,
    ) -> usize {
        let runs: RunIds =
            self.select(actor, which).into_iter().flat_map(|grant| self.runs_of(grant)).collect();
        runs.into_iter().filter(|&run| cancel(self, run)).count()
    }

    /// Cancels the runs of abilities that are tagged with `tag`, and counts them.
    pub fn cancel_tagged(&mut self, actor: ActorId, tag: Tag) -> usize {
        self.cancel_where(actor, None, Self::cancel_run, |grant| grant.is_tagged(tag))
    }

    /// Cancels the runs of abilities whose tags match `query`, and counts them.
    pub fn cancel_matching(&mut self, actor: ActorId, query: impl Into<OwnedTagQuery>) -> usize {
        let query = query.into();
        self.cancel_where(actor, None, Self::cancel_run, |grant| query.matches(grant))
    }

    /// Cancels all of the actor's runs that can be cancelled, and counts them.
    pub fn cancel_all(&mut self, actor: ActorId) -> usize {
        self.cancel_where(actor, None, Self::cancel_run, |_| true)
    }

    /// Cancels one run, and says whether it was running and could be cancelled.
    pub fn cancel_run(&mut self, run: RunId) -> bool {
        self.permit_cancel(run) && self.try_cancel(run)
    }

    pub(crate) fn try_cancel(&mut self, run: RunId) -> bool {
        let cancellable = self.run(run).is_some_and(|run| run.cancellable && run.ending.is_none());
        if cancellable {
            self.end_run(run, EndReason::Cancelled);
            self.react();
        }
        cancellable
    }

    pub(crate) fn cancel_where(
        &mut self,
        actor: ActorId,
        except: Option<RunId>,
        cancel: Cancel,
        test: impl Fn(&Granted<Instance>) -> bool,
    ) -> usize {
        let runs = self.runs_where(actor, |run| {
            self.granted(GrantId { actor, key: run.grant }).is_some_and(&test)
        });
        runs.into_iter().filter(|&run| Some(run) != except && cancel(self, run)).count()
    }

    pub(crate) fn runs_of(&self, grant: GrantId) -> RunIds {
        let record = self.world.actors.get(grant.actor).into_iter();
        run_ids(
            grant.actor,
            record.flat_map(|record| record.abilities.runs.in_group(grant.key.0)).map(Row::key),
        )
    }

    /// Ends a run now or, if its own script is executing, when that next waits.
    pub(crate) fn end_run(&mut self, id: RunId, reason: EndReason) {
        let Some(run) = self.run_mut(id).filter(|run| run.ending.is_none()) else { return };
        run.ending = Some(reason);
        if self.agenda.executing != Some(id) {
            self.finish_run(id, reason);
        }
    }

    pub(super) fn finish_run(&mut self, id: RunId, reason: EndReason) {
        let code = self.take_code(id).map(|(code, _)| code);
        self.close_run(id, code, reason);
    }

    /// Finishes a run whose `code` is out of its record. A reason given earlier comes first.
    #[inline(always)]
    pub(super) fn close_run(&mut self, id: RunId, mut code: Option<Instance>, reason: EndReason) {
        let actor = id.actor;
        let Some(own) = self.own_mut(actor) else { return };
        let Some(run) = own.runs.get_mut(id.key.0) else { return };
        let (def, key, reason) = (run.def, run.grant, *run.ending.get_or_insert(reason));
        let ability = def.ability;
        run.wakes.clear();
        if let (Some(code), Some(&Granted { item, level, .. })) = (&mut code, own.grants.get(key.0))
        {
            let mut cx = RunContext { system: self, run: id, grant: key, def, item, level };
            if let Err(message) = guard(|| code.0.end(&mut cx, reason)) {
                self.fault(actor, Fault::Panicked { culprit: ability.name(), message });
            }
        }

        let Some(own) = self.own_mut(actor) else { return };
        let Some(at) = own.runs.position(id.key.0) else { return };
        let Some(run) = own.runs.at_mut(at) else { return };
        let (extras, mut copy) = (run.extras.take(), run.instance.take());
        own.runs.remove_at(at);
        let leaving = own.grants.get_mut(key.0).is_some_and(|grant| {
            if code.is_some() {
                *if def.concurrent { &mut copy } else { &mut grant.instance } = code;
            }
            grant.running -= 1;
            grant.leaving
        });
        if let Some(extras) = extras {
            extras.held.iter().rev().for_each(|&held| self.let_go(actor, held));
            self.spares.keep_extras(extras);
        }
        if let Some(copy) = copy {
            self.spares.keep_copy(ability, copy);
        }
        self.world.hold_tags(actor, def.grants, false);
        self.world.hold_blocks(actor, def.blocks, false);
        self.emit(Event::AbilityEnded { actor, ability, run: id, reason });
        if leaving {
            self.drop_if_left(GrantId { actor, key });
        }
    }

    pub(crate) fn let_go(&mut self, actor: ActorId, held: Held) {
        match held {
            Held::Effect(effect) => self.world.release(effect),
            Held::Tag(tag) => self.world.hold_tags(actor, &[tag], false),
            Held::Block(tag) => self.world.hold_blocks(actor, &[tag], false),
            Held::Cue(tag, key) if self.has_avatar(actor) => {
                Cue::lasting(actor, tag, key).play(&[CuePhase::Removed], &mut self.world.cues);
            }
            Held::Cue(..) => {}
        }
    }
}
