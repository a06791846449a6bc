//! How a script ends, and why it may give up.

use crate::ability::grant::GrantError;
use crate::attribute::AttributeError;
use crate::effect::FieldError;
use crate::event::{EffectError, EndReason, Event, Fault, MagnitudeError, Refusal, TimerError};
use crate::id::{AbilityRef, ActorId, StaleActor};
use crate::target::TargetError;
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
    /// The script asked for a number, a spec or a grant that its declarations cannot give. A fault
    /// event reports it.
    #[error("{0}")]
    Mistake(Box<str>),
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

failures!(
    StaleActor,
    AttributeError,
    EffectError,
    TimerError,
    GrantError,
    super::waits::Interrupted
);

macro_rules! mistakes {
    ($($error:ty),*) => {$(
        impl From<$error> for Abort {
            fn from(error: $error) -> Self {
                Self::Mistake(error.to_string().into())
            }
        }
    )*};
}

mistakes!(MagnitudeError, FieldError);

impl From<TargetError> for Abort {
    fn from(error: TargetError) -> Self {
        match error {
            TargetError::Cancelled => Self::Cancelled,
            TargetError::TimedOut => Self::TimedOut,
            _ => Self::Failed,
        }
    }
}

impl Abort {
    /// Why its run ends, with the event that reports this, if any does.
    pub(crate) fn explain(self, actor: ActorId, ability: AbilityRef) -> (EndReason, Option<Event>) {
        let problem = match self {
            Self::Refused(mistake @ (Refusal::NotManual | Refusal::Faulted(_))) => {
                format!("failed: {mistake}")
            }
            Self::Mistake(mistake) => format!("failed: {mistake}"),
            Self::MissingRow(missing) => format!("reads a missing row: {missing}"),
            Self::Refused(refusal) => {
                return (
                    EndReason::Aborted,
                    Some(Event::AbilityRefused { actor, ability, refusal }),
                );
            }
            Self::Cancelled => return (EndReason::Cancelled, None),
            Self::TimedOut | Self::Failed => return (EndReason::Aborted, None),
        };
        let fault = Fault::Ability { ability, problem: problem.into() }.into();
        (EndReason::Faulted, Some(Event::Fault { actor: Some(actor), fault }))
    }
}
