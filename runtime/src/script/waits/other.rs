//! Turns a wait about the owner into one about another actor.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::{
    WaitAbility, WaitApplied, WaitBlocked, WaitChange, WaitEvent, WaitTag, WaitTagCount,
    WaitTagQuery, WaitThreshold,
};
use crate::id::{ActorId, StaleActor};
use crate::script::context::AbilityContext;
use crate::script::wait::Wait;

/// A wait about another actor. It gives an error if that actor is despawned first. On a client it
/// waits for an actor that has yet to arrive.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct Watching<W> {
    wait: W,
    actor: ActorId,
}

impl<W: Wait> Wait for Watching<W> {
    type Output = Result<W::Output, StaleActor>;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output> {
        match self.wait.poll(cx) {
            Poll::Pending if cx.system().is_gone(self.actor) => {
                Poll::Ready(Err(StaleActor { actor: self.actor }))
            }
            polled => polled.map(Ok),
        }
    }
}

macro_rules! watchable {
    ($($wait:ty),*) => {$(
        impl $wait {
            /// Watches `actor` instead of the owner.
            pub fn on(mut self, actor: ActorId) -> Watching<Self> {
                self.actor = actor;
                Watching { wait: self, actor }
            }
        }
    )*};
}

watchable!(
    WaitAbility,
    WaitApplied,
    WaitBlocked,
    WaitChange,
    WaitEvent,
    WaitTag,
    WaitTagCount,
    WaitTagQuery,
    WaitThreshold
);
