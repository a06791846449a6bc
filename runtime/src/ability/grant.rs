//! An ability as one actor has it.

use std::sync::Arc;

use super::cooldown::Subject;
use super::cost::Payer;
use super::definition::AbilityDef;
use super::mapping::{Relationship, TagRelationships};
use crate::id::{AbilityRef, ActorId, GrantId, Key, Names};
use crate::store::Row;
use crate::tag::{HasTags, Tag, TagSet};

/// Which of an actor's grants a call means: one by its id, or those of one kind of ability.
///
/// An ability's name, an [`AbilityRef`] and a [`GrantId`] all convert into one.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum AbilitySelector {
    /// The grants of this ability, oldest first.
    Ability(AbilityRef),
    /// This grant.
    Grant(GrantId),
}

impl<A: Names<AbilityRef>> From<A> for AbilitySelector {
    #[inline]
    fn from(_: A) -> Self {
        Self::Ability(A::REF)
    }
}

impl From<AbilityRef> for AbilitySelector {
    fn from(ability: AbilityRef) -> Self {
        Self::Ability(ability)
    }
}

impl From<GrantId> for AbilitySelector {
    fn from(grant: GrantId) -> Self {
        Self::Grant(grant)
    }
}

/// The grant or the set has been revoked, or its actor is gone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{actor} does not have that grant")]
#[non_exhaustive]
pub struct StaleGrant {
    /// The actor that had it.
    pub actor: ActorId,
}

/// `I` holds the ability's fields and script, which only the system can run.
#[derive(serde::Serialize, serde::Deserialize)]
pub(crate) struct Granted<I> {
    pub(crate) key: Key,
    #[serde(rename = "ability")]
    pub(crate) def: &'static AbilityDef,
    pub(crate) level: f32,
    pub(crate) item: Option<ActorId>,
    pub(crate) input: Option<Tag>,
    pub(crate) extra_tags: Option<Arc<TagSet>>,
    /// The effect or the set that gave it.
    pub(crate) giver: Option<Key>,
    pub(crate) activations: u32,
    /// It goes when its last run ends, and starts no more.
    pub(crate) leaving: bool,
    #[serde(skip)]
    pub(crate) running: u32,
    /// Empty only while its code runs.
    pub(crate) instance: Option<I>,
}

clone_in_place!(Granted<I> { key, def, level, item, input, extra_tags, giver, activations, leaving, running, instance });

impl serde::Serialize for AbilityDef {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.ability.serialize(serializer)
    }
}

impl<'de> serde::Deserialize<'de> for &'static AbilityDef {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        AbilityRef::deserialize(deserializer).map(|ability| ability.0.definition())
    }
}

impl<I> Row for Granted<I> {
    #[inline]
    fn key(&self) -> u64 {
        self.key.0
    }

    #[inline]
    fn group(&self) -> u64 {
        self.def.ability.0.identity
    }
}

impl<I> Granted<I> {
    /// The tags that describe it.
    #[inline]
    pub(crate) fn tags(&self) -> impl Iterator<Item = Tag> {
        let extra = self.extra_tags.as_ref().map_or(&[][..], |tags| tags.as_slice());
        self.def.tags.iter().chain(extra).copied()
    }

    pub(crate) fn is_tagged(&self, tag: Tag) -> bool {
        self.tags().any(|own| own.matches(tag))
    }

    #[inline]
    pub(crate) fn relationships<'a>(
        &self,
        mapping: &'a TagRelationships,
    ) -> impl Iterator<Item = &'a Relationship> {
        mapping.rows().iter().filter(|row| self.is_tagged(row.tag))
    }

    pub(crate) fn is_mapped(&self, mapping: &TagRelationships) -> bool {
        self.relationships(mapping).next().is_some()
    }

    #[inline]
    pub(crate) fn cooldown(&self) -> Subject {
        Subject::Ability(self.def.ability, self.item)
    }

    #[inline]
    pub(crate) fn payer(&self, actor: ActorId) -> Payer {
        Payer { actor, item: self.item, level: self.level }
    }
}

/// The tags that describe it.
impl<I> HasTags for Granted<I> {
    fn has(&self, tag: Tag) -> bool {
        self.is_tagged(tag)
    }

    fn has_exact(&self, tag: Tag) -> bool {
        self.tags().any(|own| own.is(tag))
    }
}
