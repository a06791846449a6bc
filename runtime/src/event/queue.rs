//! The queue that the rules write their events to.

use std::mem::ManuallyDrop;

use super::fault::{Fault, SendError};
use crate::attribute::{Observer, Report, Shift};
use crate::event::Event;
use crate::id::ActorId;
use crate::tag::Tag;
use crate::trigger::GameplayEvent;

#[derive(Default)]
pub(crate) struct EventQueue {
    /// Those that the game has not taken.
    pub(crate) unread: Vec<Event>,
    /// How many of them the system has reacted to. Between calls, all.
    pub(crate) handled: usize,
}

clone_in_place!(EventQueue { unread, handled });

impl EventQueue {
    #[inline(always)]
    pub(crate) fn push(&mut self, event: Event) {
        // With the room made first, and nothing to drop if that fails, the event is built in place.
        // Copying it from the stack would stall on the stores that have just made it.
        let event = ManuallyDrop::new(event);
        while self.unread.len() == self.unread.capacity() {
            self.grow();
        }
        self.unread.push(ManuallyDrop::into_inner(event));
    }

    #[cold]
    #[inline(never)]
    fn grow(&mut self) {
        self.unread.reserve(1);
    }

    #[cold]
    pub(crate) fn fault(&mut self, actor: impl Into<Option<ActorId>>, fault: Fault) {
        self.push(Event::Fault { actor: actor.into(), fault: fault.into() });
    }

    /// Counts every event as reacted to.
    pub(crate) fn mark_handled(&mut self) {
        self.handled = self.unread.len();
    }

    /// Makes events of the changes to an actor's tag counts.
    #[inline]
    pub(crate) fn tag_changes(&mut self, actor: ActorId) -> impl FnMut(Tag, u32, u32) {
        move |tag, old, new| self.push(Event::TagChanged { actor, tag, old, new })
    }

    #[inline]
    pub(crate) fn attribute_changes(
        &mut self,
        actor: ActorId,
        source: Option<ActorId>,
    ) -> Reporter<'_> {
        Reporter { events: self, actor, source }
    }

    /// Queues a gameplay event for `actor`.
    pub(crate) fn send(&mut self, actor: ActorId, event: GameplayEvent) -> Result<(), SendError> {
        if !event.magnitude().is_finite() {
            return Err(SendError::NotFinite(event.tag()));
        }
        self.push(Event::Gameplay { actor, event });
        Ok(())
    }

    /// As [`Self::send`], for a `sender` that cannot be given an error: that becomes its fault.
    pub(crate) fn send_or_report(&mut self, sender: ActorId, to: ActorId, event: GameplayEvent) {
        if let Err(error) = self.send(to, event) {
            self.fault(sender, Fault::Send(error));
        }
    }
}

/// Makes events of what the writes to an actor's attributes report.
pub(crate) struct Reporter<'a> {
    events: &'a mut EventQueue,
    actor: ActorId,
    source: Option<ActorId>,
}

impl Observer for Reporter<'_> {
    #[inline(always)]
    fn report(&mut self, report: Report) {
        let Self { ref mut events, actor, source } = *self;
        match report {
            Report::Stored(attribute, Shift { old, new, .. }) if old.current != new.current => {
                let (old, new) = (old.current, new.current);
                events.push(Event::AttributeChanged { actor, attribute, old, new, source });
            }
            Report::Stored(attribute, Shift { old, new, .. }) if old.base != new.base => {
                events.push(Event::BaseChanged { actor, attribute, old: old.base, new: new.base });
            }
            Report::Stored(..) => {}
            Report::Sent(to, event) => events.send_or_report(actor, to, event),
            Report::Failed(error) => events.fault(actor, Fault::Attribute(error)),
            Report::Panicked(attribute, message) => {
                events.fault(actor, Fault::Panicked { culprit: attribute.field(), message });
            }
        }
    }
}
