//! Passes over the events that nothing in the system could respond to, which is most of them.

use super::run::Topic;
use super::{AbilitySystem, Actor, Event};
use crate::id::ActorId;

const TAGS: u8 = Topic::Tags.bit();
const ATTRIBUTES: u8 = Topic::ATTRIBUTE_BIT;
const EFFECTS: u8 = Topic::Effects.bit();
const DEALT: u8 = Topic::EffectsDealt.bit();
const ABILITIES: u8 = Topic::Abilities.bit();

/// Tells no slot, one slot and several apart. Each sets its bits in the low half and their
/// opposites in the high half, so the halves overlap once two differ.
#[derive(Clone, Copy, Default, PartialEq)]
struct Slots(u64);

impl Slots {
    const SEVERAL: Self = Self(u64::MAX);

    #[inline(always)]
    fn add(&mut self, actor: ActorId) {
        let slot = actor.index() as u64;
        self.0 |= slot | !slot << 32;
    }

    #[inline]
    fn sole(self) -> Option<u32> {
        (self.0 as u32 == !(self.0 >> 32) as u32).then_some(self.0 as u32)
    }
}

/// A summary of the events that have not been reacted to, which spares reading them again.
#[derive(Clone, Copy, Default)]
pub(super) struct Digest {
    actors: Slots,
    /// Who dealt the effects among them.
    sources: Slots,
    topics: u8,
}

impl Digest {
    /// Callers know the variant, so this comes down to a few instructions.
    #[inline(always)]
    pub(super) fn add(&mut self, event: &Event) {
        let (actor, topic) = match *event {
            Event::TagChanged { actor, .. } => (actor, TAGS),
            Event::AttributeChanged { actor, .. } => (actor, ATTRIBUTES),
            Event::EffectApplied { actor, source, .. } | Event::EffectHit { actor, source, .. } => {
                source.into_iter().for_each(|source| self.sources.add(source));
                (actor, EFFECTS)
            }
            Event::EffectRemoved { actor, .. } => (actor, EFFECTS),
            Event::AbilityStarted { actor, .. }
            | Event::AbilityCommitted { actor, .. }
            | Event::AbilityEnded { actor, .. } => (actor, ABILITIES),
            Event::ChargeRestored { actor, .. } => (actor, 0),
            _ => return self.actors = Slots::SEVERAL,
        };
        self.actors.add(actor);
        self.topics |= topic;
    }
}

impl Actor {
    /// The kinds of topic that its effects, grants, cooldowns or runs may respond to.
    #[inline(always)]
    pub(super) fn interests(&self) -> u8 {
        let derived = self.body.derived.used().map_or(0, |_| TAGS | ATTRIBUTES | EFFECTS);
        let when = |condition: bool, bits| if condition { bits } else { 0 };
        derived
            | self.abilities.used().map_or(0, |own| {
                own.topics | when(!own.reactive.is_empty(), TAGS) | when(own.has_rates, ATTRIBUTES)
            })
    }
}

impl AbilitySystem {
    /// Whether it is certain that none of the new events needs a reaction.
    #[inline(always)]
    pub(super) fn is_unheard(&self) -> bool {
        let Digest { actors, topics, .. } = self.world.events.digest;
        self.ignores(actors, topics) && self.ignores_sources()
    }

    /// Whether no one listens for what the sources of the new effect events deal.
    #[inline(always)]
    fn ignores_sources(&self) -> bool {
        let sources = self.world.events.digest.sources;
        sources == Slots::default() || self.ignores(sources, DEALT)
    }

    /// As [`Self::skip_news`], after the lone hits of an actor with these `interests`.
    #[inline(always)]
    pub(super) fn skip_hits(&mut self, interests: u8) -> bool {
        let is_plain = interests & (ATTRIBUTES | EFFECTS) == 0
            && self.world.events.digest.actors != Slots::SEVERAL
            && self.world.watchers.is_empty()
            && self.ignores_sources();
        if is_plain {
            self.world.events.close();
        }
        is_plain || self.skip_watched_hits()
    }

    #[inline(never)]
    fn skip_watched_hits(&mut self) -> bool {
        self.skip_news()
    }

    /// Whether `slots` is one actor, and no one responds to `topics` on it.
    #[inline(always)]
    fn ignores(&self, slots: Slots, topics: u8) -> bool {
        let Some(slot) = slots.sole() else { return false };
        self.world.actors.at(slot as usize).is_some_and(|record| record.interests() & topics == 0)
            && (self.world.watchers.is_empty() || !self.is_watched(slot))
    }

    #[cold]
    #[inline(never)]
    fn is_watched(&self, slot: u32) -> bool {
        self.world.watchers.get(&slot).is_some_and(|list| !list.is_empty())
    }
}
