//! The waits that come with the library.

mod abilities;
mod attributes;
mod confirm;
mod effects;
mod events;
mod input;
mod other;
mod tags;
mod target;
mod time;
mod timeline;

pub use abilities::{OtherRun, WaitAbility, WaitEnded};
pub use attributes::{Threshold, ValueChange, WaitChange, WaitThreshold};
pub use confirm::{ConfirmWhen, WaitConfirm};
pub use effects::{Application, WaitApplied, WaitBlocked, WaitStacks};
pub use events::WaitEvent;
pub use input::{WaitPress, WaitRelease};
pub use other::Watching;
pub use tags::{WaitTag, WaitTagCount, WaitTagQuery};
pub use target::WaitTarget;
pub use time::{Delay, Every};
pub use timeline::{Interrupted, Playback, Timeline, WaitMarker};

use std::task::Poll;

use super::AbilityContext;
use crate::ability::listen::Topic;
use crate::id::ActorId;

/// Finishes with `result` if there is one, or else listens to `topic`.
fn ready_or_listen<T>(
    cx: &mut AbilityContext<'_>,
    result: Option<T>,
    actor: ActorId,
    topic: Topic,
) -> Poll<T> {
    if result.is_none() {
        cx.listen(actor, topic);
    }
    result.map_or(Poll::Pending, Poll::Ready)
}
