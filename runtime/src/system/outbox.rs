//! The queues that the game reads after a step: events, cues and messages.

use std::any::Any;

use super::AbilitySystem;
use super::event::{Event, Fault};
use super::interest::Digest;
use crate::attribute::{self, Attribute, Shift};
use crate::cue::Cue;
use crate::effect::{Happening, Notice, Outbox};
use crate::id::{ActorId, Key, RunId};

pub(super) const DEFAULT_LIMIT: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Events {
    pub(crate) queue: Vec<Event>,
    /// How many of them the system itself has reacted to. Between calls, all.
    pub(crate) seen: usize,
    pub(super) digest: Digest,
}

clone_in_place!(Events { queue, seen, digest });

/// Where events go. A bare list takes them past the digest.
pub(crate) trait Sink: Default {
    fn put(&mut self, event: Event);
    fn demand_reaction(&mut self) {}
}

impl Sink for Vec<Event> {
    #[inline(always)]
    fn put(&mut self, event: Event) {
        #[cold]
        #[inline(never)]
        fn grow_and_push(queue: &mut Vec<Event>, event: Event) {
            queue.push(event);
        }
        // With growing kept apart, the event is built where it will lie rather than on the stack.
        if self.len() == self.capacity() { grow_and_push(self, event) } else { self.push(event) }
    }
}

impl Sink for Events {
    #[inline(always)]
    fn put(&mut self, event: Event) {
        self.digest.add(&event);
        self.queue.put(event);
    }

    fn demand_reaction(&mut self) {
        self.digest.demand_reaction();
    }
}

impl Events {
    /// Counts every event as reacted to.
    #[inline]
    pub(super) fn close(&mut self) {
        (self.seen, self.digest) = (self.queue.len(), Digest::default());
    }
}

impl<S: Sink> Outbox for S {
    fn demand_reaction(&mut self) {
        Sink::demand_reaction(self);
    }

    #[inline(always)]
    fn shifted(
        &mut self,
        actor: ActorId,
        source: Option<ActorId>,
        attribute: Attribute,
        by: Shift,
    ) {
        let Shift { old, new, .. } = by;
        if old.current != new.current {
            let (old, new) = (old.current, new.current);
            self.put(Event::AttributeChanged { actor, attribute, old, new, source });
        } else if old.base != new.base {
            std::hint::cold_path();
            self.put(Event::BaseChanged { actor, attribute, old: old.base, new: new.base });
        }
    }

    #[inline(always)]
    fn notify(&mut self, notice: Notice) {
        self.put(match notice {
            Notice::Tag { actor, tag, old, new } => Event::TagChanged { actor, tag, old, new },
            Notice::Attribute { actor, source, notice } => match notice {
                attribute::Notice::Stored(attribute, shift) => {
                    return self.shifted(actor, source, attribute, shift);
                }
                attribute::Notice::Sent(_, event) if !event.magnitude().is_finite() => {
                    fault(Some(actor), Fault::Send(super::SendError::NotFinite(event.tag())))
                }
                attribute::Notice::Sent(actor, event) => Event::Gameplay { actor, event },
                attribute::Notice::Failed(error) => fault(Some(actor), Fault::Attribute(error)),
                attribute::Notice::Panicked(attribute, message) => {
                    fault(Some(actor), Fault::Panicked { culprit: attribute.field(), message })
                }
            },
            Notice::Effect { id, effect, source, what } => {
                let actor = id.actor;
                match what {
                    Happening::Applied => Event::EffectApplied { actor, effect, id, source },
                    Happening::Hit => Event::EffectHit { actor, effect, id, source },
                    Happening::Stacked { old, new } => {
                        Event::StacksChanged { actor, effect, id, old, new }
                    }
                    Happening::Inhibited(inhibited) => {
                        Event::InhibitionChanged { actor, effect, id, inhibited }
                    }
                    Happening::Removed(reason) => {
                        Event::EffectRemoved { actor, effect, id, reason }
                    }
                    Happening::Blocked { by } => Event::EffectBlocked { actor, effect, by, source },
                    Happening::Failed(error) => fault(Some(actor), Fault::Effect(effect, error)),
                    Happening::Panicked(message) => {
                        fault(Some(actor), Fault::Panicked { culprit: effect.name(), message })
                    }
                }
            }
        });
    }
}

#[cold]
fn fault(actor: Option<ActorId>, fault: Fault) -> Event {
    Event::Fault { actor, fault: fault.into() }
}

/// A message from a script to the game.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emitted<M> {
    /// Whose script sent it.
    pub actor: ActorId,
    /// The same on the client that predicts it and on the server.
    pub key: Key,
    /// What the script said.
    pub message: M,
}

trait Queue: Any + Send + Sync {
    fn boxed(&self) -> Box<dyn Queue>;
    fn trim(&mut self, limit: usize) -> usize;
}

impl<M: Clone + Send + Sync + 'static> Queue for Vec<M> {
    fn boxed(&self) -> Box<dyn Queue> {
        Box::new(self.clone())
    }

    /// Drops the older half at once, so that a full queue costs little for each new entry.
    fn trim(&mut self, limit: usize) -> usize {
        let excess = if self.len() > limit { self.len() - limit / 2 } else { 0 };
        self.drain(..excess).count()
    }
}

/// A queue for each type of message.
#[derive(Default)]
pub(crate) struct Messages(Vec<Box<dyn Queue>>);

impl Clone for Messages {
    fn clone(&self) -> Self {
        Self(self.0.iter().map(|queue| queue.boxed()).collect())
    }
}

impl Messages {
    fn queue<M: Clone + Send + Sync + 'static>(&mut self) -> &mut Vec<Emitted<M>> {
        let known = self.0.iter().position(|queue| (&**queue as &dyn Any).is::<Vec<Emitted<M>>>());
        let at = known.unwrap_or_else(|| {
            self.0.push(Box::new(Vec::<Emitted<M>>::new()));
            self.0.len() - 1
        });
        (&mut *self.0[at] as &mut dyn Any).downcast_mut().expect("the queue there has this type")
    }
}

/// Swapping, where it can, spares copying the entries.
#[inline]
fn hand_over<T>(queue: &mut Vec<T>, into: &mut Vec<T>) {
    if into.is_empty() && into.capacity() >= queue.len() {
        std::mem::swap(queue, into)
    } else {
        into.append(queue)
    }
}

impl AbilitySystem {
    /// Moves the unread events to the end of `events`. Reuse the buffer to avoid allocating.
    #[inline]
    pub fn take_events(&mut self, events: &mut Vec<Event>) {
        if !self.is_replaying() {
            hand_over(&mut self.world.events.queue, events);
            self.world.events.seen = 0;
        }
    }

    /// Moves the unread cues to the end of `cues`.
    #[inline]
    pub fn take_cues(&mut self, cues: &mut Vec<Cue>) {
        self.copy_cues();
        self.serving_mut().into_iter().for_each(|server| server.cues_copied = 0);
        match self.predicting_mut() {
            Some(client) if client.replaying => {}
            Some(client) => hand_over(&mut client.cues, cues),
            None => hand_over(&mut self.world.cues, cues),
        }
    }

    /// Moves the unread messages of one type to the end of `messages`.
    pub fn take_messages<M: Clone + Send + Sync + 'static>(
        &mut self,
        messages: &mut Vec<Emitted<M>>,
    ) {
        hand_over(self.messages.queue(), messages);
    }

    /// Sets how many unread entries each queue may hold; the default is 1,048,576. Past that it
    /// loses its older half, and a fault event says so.
    #[must_use]
    pub fn with_queue_limit(self, limit: usize) -> Self {
        Self { queue_limit: limit.max(2), ..self }
    }

    #[inline(always)]
    pub(crate) fn emit(&mut self, event: Event) {
        self.world.events.put(event);
    }

    pub(super) fn post<M: Clone + Send + Sync + 'static>(
        &mut self,
        run: RunId,
        message: Emitted<M>,
    ) {
        let tick = self.tick();
        if self
            .predicting_mut()
            .is_some_and(|client| client.posted.insert((run, message.key), tick).is_some())
        {
            return;
        }
        let queue = self.messages.queue();
        queue.push(message);
        match queue.trim(self.queue_limit) {
            0 => {}
            dropped => self.fault(None, Fault::Overflow(dropped)),
        }
    }

    pub(crate) fn fault(&mut self, actor: impl Into<Option<ActorId>>, what: Fault) {
        self.emit(fault(actor.into(), what));
    }

    /// Call it only when every event has been reacted to.
    #[cold]
    pub(crate) fn trim_queues(&mut self) {
        let limit = self.queue_limit;
        let dropped = self.world.cues.trim(limit) + self.world.events.queue.trim(limit);
        if dropped > 0 {
            self.fault(None, Fault::Overflow(dropped));
        }
        self.world.events.close();
    }
}
