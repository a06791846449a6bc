//! An actor's tags.

use super::AbilitySystem;
use crate::ability::Subject;
use crate::effect::Outbox;
use crate::id::{AbilityRef, ActorId, EffectId, EffectRef, RunId, StaleActor};
use crate::tag::{Tag, TagCounts, TagOverflow, Tagged};

/// Tags could not be added. Nothing changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AddTagError {
    /// The actor is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// The count would be too great.
    #[error(transparent)]
    Overflow(#[from] TagOverflow),
}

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

impl AbilitySystem {
    /// Whether the actor has `tag`, or a tag under it. An actor that is gone has none.
    #[inline]
    pub fn has_tag(&self, actor: ActorId, tag: Tag) -> bool {
        self.world.body(actor).is_ok_and(|body| body.tags.has(tag))
    }

    /// The actor's tags, with their counts.
    ///
    /// # Errors
    /// If the actor is gone.
    #[inline]
    pub fn tags(&self, actor: ActorId) -> Result<&TagCounts, StaleActor> {
        Ok(&self.world.body(actor)?.tags)
    }

    /// Counts `tag` on the actor once more.
    ///
    /// # Errors
    /// If the actor is gone, or the count is at its limit.
    #[inline]
    pub fn add_tag(&mut self, actor: ActorId, tag: Tag) -> Result<(), AddTagError> {
        self.add_tag_stacks(actor, tag, 1)
    }

    /// Counts `tag` on the actor `count` times more.
    ///
    /// # Errors
    /// If the actor is gone, or the count would pass its limit.
    #[inline]
    pub fn add_tag_stacks(
        &mut self,
        actor: ActorId,
        tag: Tag,
        count: u32,
    ) -> Result<(), AddTagError> {
        let tags = &mut self.world.actors.edit(actor)?.body.tags;
        tags.add_loose(tag, count, self.world.events.tag_changes(actor))?;
        self.react();
        Ok(())
    }

    /// Takes back one [`add_tag`](Self::add_tag), and says whether there was one. What an effect
    /// or an ability grants is left alone.
    ///
    /// # Errors
    /// If the actor is gone.
    #[inline]
    pub fn remove_tag(&mut self, actor: ActorId, tag: Tag) -> Result<bool, StaleActor> {
        Ok(self.remove_tag_stacks(actor, tag, 1)? > 0)
    }

    /// As [`remove_tag`](Self::remove_tag), up to `count` times. Returns how many it took.
    ///
    /// # Errors
    /// If the actor is gone.
    #[inline]
    pub fn remove_tag_stacks(
        &mut self,
        actor: ActorId,
        tag: Tag,
        count: u32,
    ) -> Result<u32, StaleActor> {
        let tags = &mut self.world.actors.edit(actor)?.body.tags;
        let removed = tags.remove_loose(tag, count, self.world.events.tag_changes(actor));
        self.react();
        Ok(removed)
    }

    /// Shows `value` on the actor as its tag, in place of the other tags of its type.
    ///
    /// Setting the same value again changes nothing. What an effect or an ability grants is left
    /// alone.
    ///
    /// # Errors
    /// If the actor is gone, or the count is at its limit.
    pub fn set_tagged<T: Tagged>(&mut self, actor: ActorId, value: &T) -> Result<(), AddTagError> {
        let shown = value.tag();
        let tags = &mut self.world.actors.edit(actor)?.body.tags;
        // The new tag comes first, so that a parent which the two share never lapses.
        if tags.loose(shown) == 0 {
            tags.add_loose(shown, 1, self.world.events.tag_changes(actor))?;
        }
        Ok(self.remove_all_stacks(actor, T::TAGS.iter().filter(|tag| !tag.is(shown)))?)
    }

    /// Takes off the tag that [`set_tagged`](Self::set_tagged) shows for `T`.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn clear_tagged<T: Tagged>(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        self.remove_all_stacks(actor, T::TAGS.iter())
    }

    fn remove_all_stacks<'a>(
        &mut self,
        actor: ActorId,
        unwanted: impl Iterator<Item = &'a Tag>,
    ) -> Result<(), StaleActor> {
        let tags = &mut self.world.actors.edit(actor)?.body.tags;
        for &tag in unwanted {
            tags.remove_loose(tag, u32::MAX, self.world.events.tag_changes(actor));
        }
        self.react();
        Ok(())
    }

    /// Who gives the actor `tag` or a tag under it, each with the tag that it gives.
    pub fn tag_holders(&self, actor: ActorId, tag: Tag) -> Vec<(Tag, TagHolder)> {
        let Ok(record) = self.world.actors.get(actor) else { return Vec::new() };
        let mut holders: Vec<_> = record
            .body
            .tags
            .loose_tags()
            .map(|(tag, count)| (tag, TagHolder::Game(count)))
            .collect();
        for effect in record.body.effects.iter().filter(|effect| !effect.inhibited) {
            let holder =
                TagHolder::Effect(effect.spec.effect(), EffectId { actor, key: effect.key });
            holders.extend(effect.spec.def().grants.iter().map(|&tag| (tag, holder)));
        }
        for run in record.abilities.runs.iter() {
            let holder = TagHolder::Ability(run.def.ability, RunId { actor, key: run.key });
            holders.extend(run.held_tags().map(|tag| (tag, holder)));
        }
        for cooldown in record.abilities.cooldowns.running() {
            if let Subject::Shared(tag) = cooldown.subject {
                holders.push((tag, TagHolder::Cooldown));
            }
        }
        holders.retain(|(held, _)| held.matches(tag));
        holders
    }
}
