//! Passes over the events that nothing in the system could respond to, which is most of them.

use super::run::Topic;
use super::{AbilitySystem, Actor, Event};
use crate::id::ActorId;

const EVERYTHING: u8 = u8::MAX;
const TAGS: u8 = Topic::Tags.bit();
const ATTRIBUTES: u8 = Topic::ATTRIBUTE_BIT;
const EFFECTS: u8 = Topic::Effects.bit();
const DEALT: u8 = Topic::EffectsDealt.bit();
const ABILITIES: u8 = Topic::Abilities.bit();

impl Actor {
    /// The kinds of topic that its effects, grants, cooldowns or runs may respond to.
    #[inline]
    fn interests(&self) -> u8 {
        let when = |condition: bool, bits| if condition { bits } else { 0 };
        when(self.body.derived.used().is_some(), TAGS | ATTRIBUTES | EFFECTS)
            | self.abilities.used().map_or(0, |own| {
                own.topics | when(!own.reactive.is_empty(), TAGS) | when(own.has_rates, ATTRIBUTES)
            })
    }
}

impl AbilitySystem {
    /// Counts events as seen, up to the first that may need a reaction. Says whether none is left.
    #[inline]
    pub(super) fn skip_unheard(&mut self) -> bool {
        let events = &self.world.events;
        let (mut seen, mut latest) = (events.seen, None);
        while let Some(event) = events.queue.get(seen) {
            let (actor, topic) = match *event {
                Event::TagChanged { actor, .. } => (actor, TAGS),
                Event::AttributeChanged { actor, .. } => (actor, ATTRIBUTES),
                Event::EffectApplied { actor, source, .. }
                | Event::EffectHit { actor, source, .. }
                    if source.is_none_or(|source| self.interests_in(source) & DEALT == 0) =>
                {
                    (actor, EFFECTS)
                }
                Event::EffectRemoved { actor, .. } => (actor, EFFECTS),
                Event::AbilityStarted { actor, .. }
                | Event::AbilityCommitted { actor, .. }
                | Event::AbilityEnded { actor, .. } => (actor, ABILITIES),
                Event::ChargeRestored { actor, .. } => (actor, 0),
                _ => break,
            };
            let interests = match latest {
                Some((known, interests)) if known == actor => interests,
                _ => latest.insert((actor, self.interests_in(actor))).1,
            };
            if interests & topic != 0 {
                break;
            }
            seen += 1;
        }
        self.world.events.seen = seen;
        seen == self.world.events.queue.len()
    }

    /// The kinds of topic on `actor` that anyone may respond to.
    #[inline]
    fn interests_in(&self, actor: ActorId) -> u8 {
        let watchers = &self.world.watchers;
        let is_watched = !watchers.is_empty()
            && watchers.get(&(actor.index() as u32)).is_some_and(|list| !list.is_empty());
        match self.world.actors.get(actor) {
            Ok(record) if !is_watched => record.interests(),
            _ => EVERYTHING,
        }
    }
}
