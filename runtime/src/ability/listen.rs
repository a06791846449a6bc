//! What waiting runs listen to, and how an event reaches and wakes them.

use serde::{Deserialize, Serialize};

use super::caster::Caster;
use super::local::Listeners;
use super::run::{RunIds, Wake};
use super::state::{Abilities, Task};
use crate::attribute::Attribute;
use crate::effect::Record;
use crate::event::Event;
use crate::id::{ActorId, Key};
use crate::tag::Tag;

/// How many events may wait for one script.
const MAX_UNSEEN: usize = 1 << 18;

/// What a wait can [`listen`](crate::AbilityContext::listen) to on an actor.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Topic {
    /// The count of this tag.
    Tag(Tag),
    /// The count of any tag.
    Tags,
    /// The current value of this attribute.
    Attribute(Attribute),
    /// Gameplay events with this tag, or one under it.
    Event(Tag),
    /// Effects being applied, hitting, stacking, ending or being blocked.
    Effects,
    /// Effects that the actor applies to anyone, and their hits.
    EffectsDealt,
    /// Abilities starting, committing or ending, and timelines starting or changing their rate.
    Abilities,
    /// Presses and releases. They wake the wait, and bring no event.
    Input,
    /// Confirming, cancelling and target data. They wake the wait, and bring no event.
    Target,
    /// As [`Input`](Self::Input), for a wait that a press ends. A HUD can tell that there is one.
    Press,
}

impl Topic {
    /// Whether listening to this hears an event about `other`.
    #[inline]
    pub(crate) fn covers(self, other: Self) -> bool {
        match (self, other) {
            (Self::Tags, Self::Tag(_)) | (Self::Press, Self::Input) => true,
            (Self::Event(wanted), Self::Event(tag)) => tag.matches(wanted),
            _ => self == other,
        }
    }
}

impl Event {
    /// The actor and the topic under which waits can hear of it, if they can.
    #[inline]
    pub(crate) fn topic(&self) -> Option<(ActorId, Topic)> {
        Some(match *self {
            Self::TagChanged { actor, tag, .. } => (actor, Topic::Tag(tag)),
            Self::AttributeChanged { actor, attribute, .. }
            | Self::BaseChanged { actor, attribute, .. } => (actor, Topic::Attribute(attribute)),
            Self::EffectApplied { actor, .. }
            | Self::EffectHit { actor, .. }
            | Self::EffectRemoved { actor, .. }
            | Self::InhibitionChanged { actor, .. }
            | Self::StacksChanged { actor, .. }
            | Self::EffectBlocked { actor, .. } => (actor, Topic::Effects),
            Self::AbilityStarted { actor, .. }
            | Self::AbilityCommitted { actor, .. }
            | Self::AbilityEnded { actor, .. }
            | Self::TimelineRateChanged { actor, .. }
            | Self::TimelineStarted { actor, .. } => (actor, Topic::Abilities),
            Self::Gameplay { actor, ref event } => (actor, Topic::Event(event.tag())),
            _ => return None,
        })
    }

    /// The actor under whose [`Topic::EffectsDealt`] waits hear of it too.
    #[inline]
    pub(crate) fn dealer(&self) -> Option<ActorId> {
        match *self {
            Self::EffectApplied { source, .. } | Self::EffectHit { source, .. } => source,
            _ => None,
        }
    }
}

/// A digest of the topics that runs listen to, so that most other events skip the runs.
#[derive(Clone, Copy, Default)]
pub(crate) struct EventMask(u32);

impl EventMask {
    #[inline]
    fn bit(topic: Topic) -> u32 {
        match topic {
            Topic::Event(_) => 1,
            Topic::Effects => 1 << 1,
            Topic::EffectsDealt => 1 << 2,
            Topic::Abilities => 1 << 3,
            Topic::Input | Topic::Press => 1 << 4,
            Topic::Target => 1 << 5,
            Topic::Tags => 0xff << 8,
            Topic::Tag(tag) => 1 << (8 + tag.hash_bits() % 8),
            Topic::Attribute(attribute) => 1 << (16 + attribute.identity() % 16),
        }
    }

    pub(super) fn add(&mut self, topic: Topic) {
        self.0 |= Self::bit(topic);
    }
}

impl Abilities {
    /// Has a run listen to `topic` on `about`, until it is next polled.
    pub(crate) fn listen(&mut self, run: Key, about: ActorId, topic: Topic) {
        if let Some(run) = self.runs.get_mut(run.0) {
            run.wakes.push(Wake::On(about, topic));
            self.subscriptions.add(topic);
        }
    }

    /// A quick test that is true whenever [`Self::is_listening`] is.
    #[inline]
    pub(crate) fn may_listen(&self, topic: Topic) -> bool {
        self.subscriptions.0 & EventMask::bit(topic) != 0 && !self.runs.is_empty()
    }

    /// Whether any run listens to `topic` on `about`.
    #[inline]
    pub(crate) fn is_listening(&self, about: ActorId, topic: Topic) -> bool {
        self.may_listen(topic) && self.runs.iter().any(|run| run.listens(about, topic))
    }
}

impl<R: Record> Caster<'_, R> {
    /// Queues a run to be resumed, unless it is queued already.
    pub(crate) fn wake(&mut self, run: Key) {
        if self.own.runs.get_mut(run.0).is_some_and(|run| !std::mem::replace(&mut run.woken, true))
        {
            self.queue(Task::Resume { run });
        }
    }

    /// Shows `event` to the runs that listen to `topic` on `about`, and wakes them. Returns those
    /// that have no room for it.
    pub(crate) fn deliver(
        &mut self,
        about: ActorId,
        topic: Topic,
        event: &Event,
        to: Listeners,
    ) -> RunIds {
        let mut listeners =
            self.own.runs_where(self.actor, |run| to.include(run.def) && run.listens(about, topic));
        listeners.retain(|id| {
            let Some(run) = self.own.runs.get_mut(id.key.0) else { return false };
            let inbox = &mut self.spares.extras(run).inbox;
            let is_full = inbox.len() >= MAX_UNSEEN;
            if !is_full {
                inbox.push(event.clone());
                self.wake(id.key);
            }
            is_full
        });
        listeners
    }
}
