//! Explains who gives an actor its tags.

use super::Actor;
use crate::ability::Subject;
use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, RunId};
use crate::tag::Tag;

/// What keeps a tag on an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TagHolder {
    /// The game added it this many times.
    Game(u32),
    /// An effect grants it.
    Effect(EffectRef, EffectId),
    /// A running ability grants it.
    Ability(AbilityRef, RunId),
    /// It is a shared cooldown.
    Cooldown,
}

impl Actor {
    /// Who gives the actor `tag` or a tag under it, each with the tag that it gives.
    pub(crate) fn tag_holders(&self, actor: ActorId, tag: Tag) -> Vec<(Tag, TagHolder)> {
        let mut holders: Vec<_> =
            self.body.tags.loose_tags().map(|(tag, count)| (tag, TagHolder::Game(count))).collect();
        for effect in self.body.effects.iter().filter(|effect| !effect.inhibited) {
            let holder =
                TagHolder::Effect(effect.spec.effect(), EffectId { actor, key: effect.key });
            holders.extend(effect.spec.def().grants.iter().map(|&tag| (tag, holder)));
        }
        for run in self.abilities.runs.iter() {
            let holder = TagHolder::Ability(run.def.ability, RunId { actor, key: run.key });
            holders.extend(run.held_tags().map(|tag| (tag, holder)));
        }
        for cooldown in self.abilities.cooldowns.running() {
            if let Subject::Shared(tag) = cooldown.subject {
                holders.push((tag, TagHolder::Cooldown));
            }
        }
        holders.retain(|(held, _)| held.matches(tag));
        holders
    }
}
