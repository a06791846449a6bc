//! Waits for gameplay events.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::ready_or_listen;
use crate::ability::listen::Topic;
use crate::event::Event;
use crate::id::ActorId;
use crate::script::context::AbilityContext;
use crate::script::wait::Wait;
use crate::tag::Tag;
use crate::trigger::GameplayEvent;

/// Waits for a gameplay event, and gives it. In a loop it misses none, even within one tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitEvent {
    pub(super) actor: ActorId,
    tag: Tag,
    exact: bool,
}

impl WaitEvent {
    /// Takes events with tags under its own too.
    pub fn or_children(self) -> Self {
        Self { exact: false, ..self }
    }
}

impl Wait for WaitEvent {
    type Output = GameplayEvent;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<GameplayEvent> {
        let wanted = |tag: Tag| if self.exact { tag == self.tag } else { tag.matches(self.tag) };
        let event =
            cx.take_filtered(("event", self.actor, self.tag, self.exact), |event| match event {
                Event::Gameplay { actor, event } if *actor == self.actor && wanted(event.tag()) => {
                    Some(event.clone())
                }
                _ => None,
            });
        ready_or_listen(cx, event, self.actor, Topic::Event(self.tag))
    }
}

impl AbilityContext<'_> {
    /// Waits for the owner to be sent an event with exactly `tag`.
    pub fn wait_event(&self, tag: Tag) -> WaitEvent {
        WaitEvent { actor: self.actor(), tag, exact: true }
    }
}
