//! An ability as one actor has it.

use std::sync::Arc;

use super::cooldown::Subject;
use super::cost::Payer;
use super::definition::{AbilityDef, FieldNumbers};
use super::instance::{Instance, InstanceSlot};
use super::mapping::{Relationship, TagRelationships};
use crate::effect::Scope;
use crate::id::{AbilityRef, ActorId, GrantId, Key, Names};
use crate::store::{Row, Shared};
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

/// One grant in an actor's record.
#[derive(serde::Deserialize)]
#[serde(from = "Stored<Arc<TagSet>, Instance>")]
pub(crate) struct Granted {
    pub(crate) key: Key,
    pub(crate) def: &'static AbilityDef,
    pub(crate) level: f32,
    pub(crate) item: Option<ActorId>,
    pub(crate) overrides: Option<Shared<Overrides>>,
    pub(crate) activations: u32,
    /// It goes when its last run ends, and starts no more.
    pub(crate) leaving: bool,
    pub(crate) running: u32,
    /// Empty only while its code runs.
    pub(crate) instance: InstanceSlot,
}

clone_in_place!(Granted {
    key,
    def,
    level,
    item,
    overrides,
    activations,
    leaving,
    running,
    instance
});

/// What only some grants need. Without it a grant takes one cache line.
#[derive(Clone)]
pub(crate) struct Overrides {
    pub(crate) input: Option<Tag>,
    pub(crate) extra_tags: Option<Arc<TagSet>>,
    pub(crate) giver: Option<Key>,
    /// The fields that its declaration names, as they were when its script last stopped. A script
    /// borrows the fields themselves, and a client may lack them.
    pub(crate) numbers: FieldNumbers,
}

shareable!(Overrides);

impl Overrides {
    pub(crate) fn plain(def: &AbilityDef) -> Self {
        Self { input: def.input, extra_tags: None, giver: None, numbers: FieldNumbers::new() }
    }

    /// `None` if they say only what `def` does.
    pub(crate) fn unless_plain(self, def: &AbilityDef) -> Option<Shared<Self>> {
        let differs = self.input != def.input
            || self.extra_tags.is_some()
            || self.giver.is_some()
            || !self.numbers.is_empty();
        differs.then(|| self.into())
    }
}

/// A grant as it is sent and hashed.
#[derive(serde::Serialize, serde::Deserialize)]
#[serde(rename = "Granted")]
struct Stored<Tags, I> {
    key: Key,
    ability: &'static AbilityDef,
    level: f32,
    item: Option<ActorId>,
    input: Option<Tag>,
    extra_tags: Option<Tags>,
    giver: Option<Key>,
    numbers: FieldNumbers,
    activations: u32,
    leaving: bool,
    instance: Option<I>,
}

impl serde::Serialize for Granted {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { key, def: ability, level, item, activations, leaving, .. } = *self;
        let (input, extra_tags, giver) = (self.input(), self.extra_tags(), self.giver());
        let instance = self.instance.as_ref();
        Stored {
            key,
            ability,
            level,
            item,
            input,
            extra_tags,
            giver,
            numbers: self.numbers().into(),
            activations,
            leaving,
            instance,
        }
        .serialize(serializer)
    }
}

impl From<Stored<Arc<TagSet>, Instance>> for Granted {
    fn from(stored: Stored<Arc<TagSet>, Instance>) -> Self {
        let Stored { key, ability, level, item, input, extra_tags, giver, .. } = stored;
        let Stored { numbers, activations, leaving, instance, .. } = stored;
        let overrides = Overrides { input, extra_tags, giver, numbers }.unless_plain(ability);
        Self { key, level, item, overrides, activations, leaving, ..Self::new(ability, instance) }
    }
}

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

impl Row for Granted {
    #[inline]
    fn key(&self) -> u64 {
        self.key.0
    }

    #[inline]
    fn group(&self) -> u64 {
        self.def.ability.0.identity
    }
}

impl Granted {
    /// At level 1, with its declared input.
    pub(crate) fn new(def: &'static AbilityDef, instance: Option<Instance>) -> Self {
        Self {
            key: Key(0),
            def,
            level: 1.0,
            item: None,
            overrides: None,
            activations: 0,
            leaving: false,
            running: 0,
            instance: InstanceSlot(instance),
        }
    }

    #[inline]
    pub(crate) fn input(&self) -> Option<Tag> {
        self.overrides.as_ref().map_or(self.def.input, |own| own.input)
    }

    /// The effect, the set or the run that gave it.
    pub(crate) fn giver(&self) -> Option<Key> {
        self.overrides.as_ref()?.giver
    }

    #[inline]
    fn extra_tags(&self) -> Option<&TagSet> {
        self.overrides.as_ref()?.extra_tags.as_deref()
    }

    pub(crate) fn set_input(&mut self, input: Option<Tag>) {
        if input != self.input() {
            self.overrides_mut().input = input;
        }
    }

    /// Takes the input and the extra tags of another grant, and says whether they differed.
    #[cfg(feature = "save")]
    pub(super) fn bind_as(&mut self, other: &Self) -> bool {
        let differs = (self.input(), self.extra_tags()) != (other.input(), other.extra_tags());
        if differs {
            let own = self.overrides_mut();
            (own.input, own.extra_tags) =
                (other.input(), other.extra_tags().cloned().map(Arc::new));
        }
        differs
    }

    pub(crate) fn set_giver(&mut self, giver: Option<Key>) {
        if giver != self.giver() {
            self.overrides_mut().giver = giver;
        }
    }

    pub(crate) fn add_tag(&mut self, tag: Tag) {
        Arc::make_mut(self.overrides_mut().extra_tags.get_or_insert_default()).insert(tag);
    }

    pub(crate) fn numbers(&self) -> &[f32] {
        self.overrides.as_ref().map_or(&[], |own| &own.numbers)
    }

    pub(crate) fn set_numbers(&mut self, numbers: FieldNumbers) {
        if *numbers != *self.numbers() {
            self.overrides_mut().numbers = numbers;
        }
    }

    /// Call it whenever its fields may have changed.
    #[inline]
    pub(crate) fn read_fields(&mut self) {
        if let (Some(read), Some(instance)) = (self.def.read_fields, &*self.instance) {
            self.set_numbers(read(instance.0.fields()));
        }
    }

    fn overrides_mut(&mut self) -> &mut Overrides {
        let plain = Overrides::plain(self.def);
        self.overrides.get_or_insert_with(|| plain.into()).edit()
    }

    /// The tags that describe it.
    #[inline]
    pub(crate) fn tags(&self) -> impl Iterator<Item = Tag> {
        let Scope([declared, added, _]) = self.scope();
        declared.iter().chain(added).copied()
    }

    #[inline]
    pub(crate) fn scope(&self) -> Scope<'_> {
        Scope([self.def.tags, self.extra_tags().map_or(&[], TagSet::as_slice), &[]])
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

    #[inline]
    pub(crate) fn cooldown(&self) -> Subject {
        Subject::Ability(self.def.ability, self.item)
    }

    #[inline]
    pub(crate) fn payer(&self, actor: ActorId) -> Payer {
        Payer { actor, item: self.item }
    }
}

/// The tags that describe it.
impl HasTags for Granted {
    fn has(&self, tag: Tag) -> bool {
        self.is_tagged(tag)
    }

    fn has_exact(&self, tag: Tag) -> bool {
        self.tags().any(|own| own.is(tag))
    }
}
