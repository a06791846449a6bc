//! What waiting runs listen to, and how an event reaches and wakes them.

use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::caster::Caster;
use super::run::Wake;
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
            (Self::Tag(wanted), Self::Tag(tag)) => wanted == tag,
            (Self::Attribute(wanted), Self::Attribute(attribute)) => wanted == attribute,
            _ => discriminant(&self) == discriminant(&other),
        }
    }
}

/// A digest of the topics that runs listen to, so that most other events skip the runs.
#[derive(Clone, Copy, Default)]
pub(crate) struct EventMask(u32);

impl EventMask {
    #[inline(always)]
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

    /// A quick test that is true whenever a run listens to `topic`.
    #[inline(always)]
    pub(crate) fn may_listen(&self, topic: Topic) -> bool {
        self.subscriptions.0 & EventMask::bit(topic) != 0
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

    /// Shows `event` to a run and wakes it. Says whether it had room for it.
    #[inline]
    pub(crate) fn deliver(&mut self, key: Key, event: Event) -> bool {
        let Some(run) = self.own.runs.get_mut(key.0) else { return true };
        let inbox = &mut run.extras.inbox;
        let has_room = inbox.len() < MAX_UNSEEN;
        if has_room {
            inbox.push(event);
            self.wake(key);
        }
        has_room
    }
}
