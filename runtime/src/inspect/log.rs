//! The last few events of each actor.

use std::collections::{BTreeMap, VecDeque};

use crate::event::{Event, Fault};
use crate::id::ActorId;

/// An event, and when it was recorded.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LoggedEvent {
    /// The tick that the game gave with it.
    pub tick: u64,
    /// What happened.
    pub event: Event,
}

/// Keeps the last few events of each actor, so that a busy actor never pushes out a quiet one's.
///
/// The game feeds it the events that it takes. A despawned actor's events stay until a new actor
/// with its [`index`](ActorId::index) has one. The default keeps 32 an actor.
#[derive(Clone, Debug)]
pub struct EventLog {
    per_actor: usize,
    /// Oldest first, by the index of their actor. Faults that concern no one are under `None`.
    events: BTreeMap<Option<usize>, VecDeque<LoggedEvent>>,
}

impl Default for EventLog {
    fn default() -> Self {
        Self::new(32)
    }
}

impl EventLog {
    /// An empty log that keeps up to `per_actor` events of each actor.
    pub fn new(per_actor: usize) -> Self {
        Self { per_actor, events: BTreeMap::new() }
    }

    /// Copies in events that were taken on `tick`.
    pub fn record<'a>(&mut self, tick: u64, events: impl IntoIterator<Item = &'a Event>) {
        events.into_iter().for_each(|event| self.push(tick, event.clone()));
    }

    /// Records a fault that the game has taken out of its event.
    pub fn record_fault(&mut self, tick: u64, actor: Option<ActorId>, fault: Fault) {
        self.push(tick, Event::Fault { actor, fault: fault.into() });
    }

    fn push(&mut self, tick: u64, event: Event) {
        if self.per_actor == 0 {
            return;
        }
        let kept = self.events.entry(event.actor().map(ActorId::index)).or_default();
        if kept.front().is_some_and(|oldest| oldest.event.actor() != event.actor()) {
            kept.clear();
        } else if kept.len() == self.per_actor {
            kept.pop_front();
        }
        kept.push_back(LoggedEvent { tick, event });
    }

    /// An actor's events, oldest first. `None` gives the faults that concern no one.
    pub fn of(
        &self,
        actor: impl Into<Option<ActorId>>,
    ) -> impl DoubleEndedIterator<Item = &LoggedEvent> {
        let actor = actor.into();
        let kept = self.events.get(&actor.map(ActorId::index)).into_iter().flatten();
        kept.filter(move |logged| logged.event.actor() == actor)
    }

    /// Forgets what was recorded on ticks after `tick`. Call it when a rollback has undone them.
    pub fn forget_after(&mut self, tick: u64) {
        self.events.values_mut().for_each(|kept| kept.retain(|logged| logged.tick <= tick));
    }

    /// Forgets everything. Call it when the system is replaced, as by a load.
    pub fn clear(&mut self) {
        self.events.clear();
    }
}
