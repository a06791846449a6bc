//! The queues that the game reads after a step: events, cues and messages.

use std::any::{Any, TypeId};

use super::AbilitySystem;
use crate::cue::Cue;
use crate::effect::World;
use crate::event::{Event, Fault};
use crate::id::data::Data;
use crate::id::{ActorId, Key, RunId};

pub(super) const DEFAULT_LIMIT: usize = 1 << 20;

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
pub(crate) struct Messages {
    queues: Vec<Box<dyn Queue>>,
    /// Those from a server, by type. They join their queue when a call next names that type.
    arrived: Vec<(TypeId, Vec<Emitted<Data>>)>,
}

impl Clone for Messages {
    fn clone(&self) -> Self {
        let queues = self.queues.iter().map(|queue| queue.boxed()).collect();
        Self { queues, arrived: self.arrived.clone() }
    }
}

impl Messages {
    fn queue<M: Clone + Send + Sync + 'static>(&mut self) -> &mut Vec<Emitted<M>> {
        let known =
            self.queues.iter().position(|queue| (&**queue as &dyn Any).is::<Vec<Emitted<M>>>());
        let at = known.unwrap_or_else(|| {
            self.queues.push(Box::new(Vec::<Emitted<M>>::new()));
            self.queues.len() - 1
        });
        let queue: &mut Vec<_> = (&mut *self.queues[at] as &mut dyn Any)
            .downcast_mut()
            .expect("the queue there has this type");
        for (_, arrived) in self.arrived.iter_mut().filter(|(of, _)| *of == TypeId::of::<M>()) {
            queue.extend(arrived.drain(..).filter_map(|Emitted { actor, key, message }| {
                Some(Emitted { actor, key, message: message.as_any().downcast_ref::<M>()?.clone() })
            }));
        }
        queue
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
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// use prowess::Event;
    ///
    /// # let mut system = AbilitySystem::new(60);
    /// let mut events = Vec::new();
    /// // On each tick:
    /// system.step(&());
    /// system.take_events(&mut events);
    /// for event in events.drain(..) {
    ///     match event {
    ///         Event::AttributeChanged { actor, attribute, new, .. } => {
    ///             println!("{attribute} of {actor} is now {new}");
    ///         }
    ///         Event::Fault { fault, .. } => eprintln!("{fault}"),
    ///         _ => {}
    ///     }
    /// }
    /// ```
    #[inline]
    pub fn take_events(&mut self, events: &mut Vec<Event>) {
        if !self.is_replaying() {
            hand_over(&mut self.world.events.unread, events);
            self.world.events.handled = 0;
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

    /// The unread cues. Nothing reacts to those.
    pub(crate) fn cues_mut(&mut self) -> &mut Vec<Cue> {
        &mut self.world.cues
    }

    /// Queues an event, and reacts.
    pub(crate) fn emit(&mut self, event: Event) {
        self.change_world(|world| world.events.push(event));
    }

    #[cfg(feature = "net")]
    pub(crate) fn queue_limit(&self) -> usize {
        self.queue_limit
    }

    pub(crate) fn post<M: Clone + Send + Sync + 'static>(
        &mut self,
        run: RunId,
        message: Emitted<M>,
    ) {
        if self.is_repeat(run, message.key) {
            return;
        }
        let queue = self.messages.queue();
        queue.push(message);
        let dropped = queue.trim(self.queue_limit);
        self.report_overflow(dropped);
    }

    /// Queues a message that a script on the server has sent.
    #[cfg(feature = "net")]
    pub(crate) fn post_arrived(&mut self, run: RunId, message: Emitted<Data>) {
        if self.is_repeat(run, message.key) {
            return;
        }
        let (of, arrived) = (message.message.as_any().type_id(), &mut self.messages.arrived);
        let at = arrived.iter().position(|(known, _)| *known == of).unwrap_or_else(|| {
            arrived.push((of, Vec::new()));
            arrived.len() - 1
        });
        arrived[at].1.push(message);
        let dropped = arrived[at].1.trim(self.queue_limit);
        self.report_overflow(dropped);
    }

    /// On a client, notes a message, and says whether the game has had it. Even that of another's
    /// actor may be predicted later, if the actor is about to become this client's.
    #[inline]
    fn is_repeat(&mut self, run: RunId, key: Key) -> bool {
        let tick = self.tick();
        self.predicting_mut().is_some_and(|client| client.posted.insert((run, key), tick).is_some())
    }

    #[inline]
    fn report_overflow(&mut self, dropped: usize) {
        if dropped > 0 {
            self.fault(None, Fault::Overflow(dropped));
        }
    }

    pub(crate) fn fault(&mut self, actor: impl Into<Option<ActorId>>, what: Fault) {
        self.change_world(|world| world.events.fault(actor, what));
    }

    /// Call it only when every event has been reacted to.
    #[inline]
    pub(super) fn trim_queues(&mut self) {
        if self.world.events.unread.len().max(self.world.cues.len()) > self.queue_limit {
            self.drop_oldest();
        }
    }

    #[cold]
    fn drop_oldest(&mut self) {
        // Clients are sent the cues that a server's game leaves unread.
        self.copy_cues();
        let World { events, cues, .. } = &mut self.world;
        let dropped = cues.trim(self.queue_limit) + events.unread.trim(self.queue_limit);
        events.fault(None, Fault::Overflow(dropped));
        events.mark_handled();
        let kept = cues.len();
        self.serving_mut().into_iter().for_each(|server| server.cues_copied = kept);
    }
}
