//! Picks out effects, and shows them.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::active::ActiveEffect;
use super::spec::EffectSpec;
use crate::attribute::Attribute;
use crate::id::{ActorId, EffectId, EffectRef, Names};
use crate::store::guard;
use crate::tag::{HasTags, Tag};
use crate::time::{Now, Progress};

/// Picks out effects. Every part that is set must match. An effect's name converts into one.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct EffectQuery {
    pub(super) effect: Option<EffectRef>,
    tag: Option<Tag>,
    owned_tag: Option<Tag>,
    source_tag: Option<Tag>,
    attribute: Option<Attribute>,
    source: Option<ActorId>,
    item: Option<ActorId>,
    test: Option<Test>,
    #[serde(default)]
    ability_tag: Option<Tag>,
}

/// A query is saved with the script that keeps it, but a function cannot be.
#[derive(Clone, Copy, Debug)]
struct Test(fn(&EffectSpec) -> bool);

const UNSAVEABLE: &str =
    "a query that is `matching` a function cannot be saved; make it after the wait";

impl Serialize for Test {
    fn serialize<S: Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom(UNSAVEABLE))
    }
}

impl<'de> Deserialize<'de> for Test {
    fn deserialize<D: Deserializer<'de>>(_: D) -> Result<Self, D::Error> {
        Err(serde::de::Error::custom(UNSAVEABLE))
    }
}

impl EffectQuery {
    /// Matches every effect.
    pub const fn any() -> Self {
        Self {
            effect: None,
            tag: None,
            owned_tag: None,
            source_tag: None,
            attribute: None,
            source: None,
            item: None,
            test: None,
            ability_tag: None,
        }
    }

    /// Matches one kind of effect.
    pub const fn of<E: Names<EffectRef>>(effect: E) -> Self {
        Self { effect: Some(EffectRef::of(effect)), ..Self::any() }
    }

    setters! {
        /// The effect is described by `tag`, or one under it.
        tagged(tag: Tag) => tag = Some(tag);
        /// The effect is described by `tag` or grants it, or one under it.
        tagged_or_granting(tag: Tag) => owned_tag = Some(tag);
        /// Its source had `tag` when the spec was made.
        source_tagged(tag: Tag) => source_tag = Some(tag);
        /// The ability that made its spec is described by `tag`, or one under it.
        ability_tagged(tag: Tag) => ability_tag = Some(tag);
        /// It has a modifier of `attribute`.
        modifying(attribute: Attribute) => attribute = Some(attribute);
        /// Its source is `source`.
        from_source(source: ActorId) => source = Some(source);
        /// It comes from `item`.
        from_item(item: ActorId) => item = Some(item);
        /// It passes `test`. A test that panics counts as failed.
        matching(test: fn(&EffectSpec) -> bool) => test = Some(Test(test));
    }

    /// The stacks of those of `effects` that match, summed.
    pub(crate) fn stacks<'a>(self, effects: impl Iterator<Item = EffectView<'a>>) -> u32 {
        let matching = effects.filter(|effect| self.matches(effect.spec()));
        matching.map(EffectView::stacks).fold(0, u32::saturating_add)
    }

    /// Whether `spec` matches.
    pub fn matches(&self, spec: &EffectSpec) -> bool {
        let describes = |tag| spec.tags().iter().any(|tags| tags.has(tag));
        let modifies = |it| {
            (0..spec.modifier_count()).any(|index| spec.modifier(index).0.attribute() == Some(it))
        };
        self.effect.is_none_or(|effect| effect == spec.effect())
            && self.tag.is_none_or(describes)
            && self.owned_tag.is_none_or(|tag| describes(tag) || spec.def().grants.has(tag))
            && self.source_tag.is_none_or(|tag| spec.source_tags().has(tag))
            && self.ability_tag.is_none_or(|tag| spec.ability_tags().has(tag))
            && self.attribute.is_none_or(modifies)
            && self.source.is_none_or(|source| spec.source == Some(source))
            && self.item.is_none_or(|item| spec.item == Some(item))
            && self.test.is_none_or(|Test(test)| guard(|| test(spec)).unwrap_or(false))
    }
}

impl<E: Names<EffectRef>> From<E> for EffectQuery {
    fn from(effect: E) -> Self {
        Self::of(effect)
    }
}

impl From<EffectRef> for EffectQuery {
    fn from(effect: EffectRef) -> Self {
        Self { effect: Some(effect), ..Self::any() }
    }
}

/// A lasting effect on an actor, for a HUD or an AI.
#[derive(Clone, Copy)]
pub struct EffectView<'a> {
    pub(crate) actor: ActorId,
    pub(crate) effect: &'a ActiveEffect,
    pub(crate) now: Now,
}

impl<'a> EffectView<'a> {
    /// Its handle.
    pub fn id(self) -> EffectId {
        EffectId { actor: self.actor, key: self.effect.key }
    }

    /// Which effect it is.
    pub fn effect(self) -> EffectRef {
        self.spec().effect()
    }

    /// Its fields, source and level: those of the newest application, for a stack.
    pub fn spec(self) -> &'a EffectSpec {
        &self.effect.spec
    }

    /// How many stacks it has.
    pub fn stacks(self) -> u32 {
        self.effect.stacks
    }

    /// Whether tags or a stronger rival have switched it off for now.
    pub fn is_inhibited(self) -> bool {
        self.effect.inhibited
    }

    /// How much of its duration is left, or `None` if it is infinite.
    pub fn progress(self) -> Option<Progress> {
        self.effect.life.progress(self.now)
    }

    /// Whether its duration stands still.
    pub fn is_frozen(self) -> bool {
        self.effect.life.freezes() > 0
    }
}

impl std::fmt::Debug for EffectView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EffectView")
            .field("spec", self.spec())
            .field("stacks", &self.stacks())
            .finish_non_exhaustive()
    }
}
