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

pub use abilities::*;
pub use attributes::*;
pub use confirm::*;
pub use effects::*;
pub use events::*;
pub use input::*;
pub use other::*;
pub use tags::*;
pub use target::*;
pub use time::*;
pub use timeline::*;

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
