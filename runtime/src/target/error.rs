//! Why targeting gave no data.

use serde::{Deserialize, Serialize};

use super::{MAX_CLAIMED, MAX_QUEUED};
use crate::id::ActorId;

/// Why a wait for targets ended without them. The ability carries on unless it passes this up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum TargetError {
    /// The player or the game cancelled it.
    #[error("targeting was cancelled")]
    Cancelled,
    /// Its timeout passed.
    #[error("targeting timed out")]
    TimedOut,
    /// The targeter stopped looking, as a hitbox does when its life is over.
    #[error("the targeter found no target")]
    NoTarget,
    /// The targeter refused a confirm that cannot be tried again.
    #[error("the targeter refused the place aimed at")]
    Refused,
    /// The game knows no position or aim for the ability's owner.
    #[error("the game gives no position or aim for the actor")]
    Unplaced,
    /// A range, angle or span was negative or not finite, or a result held such a number.
    #[error("targeting met a number that is negative or not finite")]
    InvalidNumber,
    /// Claimed data did not pass validation.
    #[error("claimed targets were rejected: {0}")]
    Rejected(#[from] Rejection),
    /// A flight was run by an actor that is no spawn.
    #[error("a flight moves the spawn that runs it; put it in an ability for `cx.spawn`")]
    NotASpawn,
}

impl TargetError {
    /// Whether it is the game's mistake, which `?` would hide.
    pub(crate) fn is_fault(self) -> bool {
        matches!(self, Self::InvalidNumber | Self::Unplaced | Self::NotASpawn)
    }
}

/// Why claimed target data was not believed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[non_exhaustive]
pub enum Rejection {
    /// It names something beyond the targeter's range.
    #[error("a target is out of range")]
    OutOfRange,
    /// It names something behind scenery.
    #[error("a target is out of sight")]
    OutOfSight,
    /// It names an actor that the filter refuses.
    #[error("{0} does not pass the filter")]
    Filtered(ActorId),
    /// It has a hit on an actor at a place where that actor was not.
    #[error("{0} was not where it is said to have been hit")]
    Missed(ActorId),
    /// It names more than the targeter can produce.
    #[error("there are too many targets")]
    TooMany,
    /// The targeter could not have produced it, for any other reason.
    #[error("the targeter could not have produced this")]
    Implausible,
}

/// Why data or a confirm could not be handed to a run. Nothing was changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SupplyError {
    /// The run has ended, or its actor is gone.
    #[error("the run has ended")]
    Ended,
    /// The data holds a number that is not finite.
    #[error("the target data holds a number that is not finite")]
    NotFinite,
    /// A claim holds more than [`MAX_CLAIMED`] entries of one kind.
    #[error("a claim holds more than {MAX_CLAIMED} entries of one kind")]
    TooLarge,
    /// The run has [`MAX_QUEUED`] results that it has not taken yet.
    #[error("the run already has {MAX_QUEUED} results waiting")]
    Full,
}
