//! Waits for tags.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::ready_or_listen;
use crate::ability::listen::Topic;
use crate::event::Event;
use crate::id::ActorId;
use crate::script::context::AbilityContext;
use crate::script::wait::Wait;
use crate::tag::{OwnedTagQuery, Tag};

/// Waits for a tag to be there, or to be gone.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitTag {
    pub(super) actor: ActorId,
    tag: Tag,
    present: bool,
}

impl Wait for WaitTag {
    type Output = ();

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<()> {
        let Self { actor, tag, present } = *self;
        // The event catches a tag that came and went before the script could run.
        let happened = cx.take_filtered(("tag", actor, tag, present), |event| match *event {
            Event::TagChanged { actor: who, tag: which, old, new } => {
                let turned = if present { old == 0 } else { new == 0 };
                (turned && (who, which) == (actor, tag)).then_some(())
            }
            _ => None,
        });
        let is_so = cx.system().tags(actor).is_ok_and(|tags| tags.has(tag) == present);
        ready_or_listen(cx, happened.or(is_so.then_some(())), actor, Topic::Tag(tag))
    }
}

/// Waits for a tag's count to change, and gives the new count.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitTagCount {
    pub(super) actor: ActorId,
    tag: Tag,
}

impl Wait for WaitTagCount {
    type Output = u32;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<u32> {
        let count = cx.take_filtered(("count", self.actor, self.tag), |event| match *event {
            Event::TagChanged { actor, tag, new, .. } if (actor, tag) == (self.actor, self.tag) => {
                Some(new)
            }
            _ => None,
        });
        ready_or_listen(cx, count, self.actor, Topic::Tag(self.tag))
    }
}

/// Waits for an actor's tags to match a query, or to stop matching it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitTagQuery {
    pub(super) actor: ActorId,
    query: OwnedTagQuery,
    matching: bool,
}

impl Wait for WaitTagQuery {
    type Output = ();

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<()> {
        let is_so = cx
            .system()
            .tags(self.actor)
            .is_ok_and(|tags| self.query.matches(tags) == self.matching);
        ready_or_listen(cx, is_so.then_some(()), self.actor, Topic::Tags)
    }
}

impl AbilityContext<'_> {
    /// Waits until the owner has `tag`. It is ready at once if it has.
    pub fn wait_tag(&self, tag: Tag) -> WaitTag {
        WaitTag { actor: self.actor(), tag, present: true }
    }

    /// Waits until the owner lacks `tag`. It is ready at once if it does.
    pub fn wait_tag_removed(&self, tag: Tag) -> WaitTag {
        WaitTag { actor: self.actor(), tag, present: false }
    }

    /// Waits for the owner's count of `tag` to change.
    pub fn wait_tag_count(&self, tag: Tag) -> WaitTagCount {
        WaitTagCount { actor: self.actor(), tag }
    }

    /// Waits until the owner's tags match `query`. It is ready at once if they do.
    pub fn wait_tag_query(&self, query: impl Into<OwnedTagQuery>) -> WaitTagQuery {
        WaitTagQuery { actor: self.actor(), query: query.into(), matching: true }
    }

    /// Waits until the owner's tags do not match `query`. It is ready at once if they do not.
    pub fn wait_tag_query_unmet(&self, query: impl Into<OwnedTagQuery>) -> WaitTagQuery {
        WaitTagQuery { matching: false, ..self.wait_tag_query(query) }
    }
}
