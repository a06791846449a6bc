//! An actor's tags.

use super::AbilitySystem;
use crate::actor::TagHolder;
use crate::effect::World;
use crate::id::{ActorId, StaleActor};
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
        Ok(self.change_tags(actor, |tags, report| tags.add_loose(tag, count, report))??)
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
        self.change_tags(actor, |tags, report| tags.remove_loose(tag, count, report))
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
        self.change_tags(actor, |tags, report| {
            // The new tag comes first, so that a parent which the two share never lapses.
            if tags.loose(shown) == 0 {
                tags.add_loose(shown, 1, &mut *report)?;
            }
            for &tag in T::TAGS.iter().filter(|tag| !tag.is(shown)) {
                tags.remove_loose(tag, u32::MAX, &mut *report);
            }
            Ok(())
        })?
    }

    /// Takes off the tag that [`set_tagged`](Self::set_tagged) shows for `T`.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn clear_tagged<T: Tagged>(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        self.change_tags(actor, |tags, report| {
            T::TAGS.iter().for_each(|&tag| _ = tags.remove_loose(tag, u32::MAX, &mut *report));
        })
    }

    /// `change` gets the actor's counts, and where to report each count that it moves.
    fn change_tags<T>(
        &mut self,
        actor: ActorId,
        change: impl FnOnce(&mut TagCounts, &mut dyn FnMut(Tag, u32, u32)) -> T,
    ) -> Result<T, StaleActor> {
        self.change_world(|World { actors, events, .. }| {
            Ok(change(&mut actors.edit(actor)?.body.tags, &mut events.tag_changes(actor)))
        })
    }

    /// Who gives the actor `tag` or a tag under it, each with the tag that it gives.
    pub fn tag_holders(&self, actor: ActorId, tag: Tag) -> Vec<(Tag, TagHolder)> {
        self.world
            .actors
            .get(actor)
            .map(|record| record.tag_holders(actor, tag))
            .unwrap_or_default()
    }
}
