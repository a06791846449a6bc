//! Waits for targets, and the calls that confirm, cancel or answer them.

mod calls;
mod confirm;
mod wait;

pub(super) use calls::TargetCommand;
pub use calls::TargetedRefusal;
pub use confirm::{ConfirmWhen, WaitConfirm};
pub use wait::WaitTarget;

use super::{AbilitySystem, Abort, IntoCursor, ListCursor};
use crate::id::{ActorId, Saveable};
use crate::tag::TagCounts;
use crate::target::{Roster, TargetData, TargetError};

impl Roster for AbilitySystem {
    fn tags_of(&self, actor: ActorId) -> Option<&TagCounts> {
        self.tags(actor).ok()
    }
}

impl From<TargetError> for Abort {
    fn from(error: TargetError) -> Self {
        match error {
            TargetError::Cancelled => Self::Cancelled,
            TargetError::TimedOut => Self::TimedOut,
            _ => Self::Failed,
        }
    }
}

impl IntoCursor for TargetData {
    fn into_cursor(self) -> impl Iterator<Item = ActorId> + Saveable {
        ListCursor::<_, 8>::from_iter(self)
    }
}
