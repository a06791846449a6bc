//! An effect with everything that it needs in order to be applied.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};

use super::definition::EffectDef;
use super::field::{Effect, Value, Values};
use super::magnitude::Side;
use super::modifier::Modifier;
use super::parameters::Parameters;
use super::scope::Scope;
use super::stat::Stat;
use crate::attribute::{Attribute, Operation, Reading, Replication};
use crate::cue::{Cue, CuePhase, one_off_key};
use crate::id::{AbilityRef, ActorId, EffectRef, Key};
use crate::store::Shared;
use crate::tag::{HasTags, Tag, TagSet};

/// An effect's fields, source and level, ready to be applied. Any effect converts into one.
///
/// A spec from `spec` also holds the source's tags and attributes as they were then, so it can be
/// kept, saved, and applied after its source is gone.
#[derive(Deserialize)]
pub struct EffectSpec {
    pub(crate) effect: Parameters,
    pub(crate) source: Option<ActorId>,
    pub(crate) item: Option<ActorId>,
    pub(crate) level: Option<f32>,
    pub(crate) place: Option<Place>,
    pub(crate) capture: Option<Shared<Capture>>,
    pub(crate) extras: Option<Shared<Extras>>,
    /// The library's rules go by the ability's tags, which are in the capture. So this is written only in readable forms, which saves use and
    /// checksums and datagrams do not.
    #[serde(default, deserialize_with = "read_ability")]
    pub(crate) ability: Option<AbilityRef>,
    /// On a server, whether the target's owner predicted this application, and so shares its draws.
    /// Those of a loaded effect are secret.
    #[serde(skip)]
    pub(crate) is_predicted: bool,
}

clone_in_place!(EffectSpec {
    effect,
    source,
    item,
    level,
    place,
    capture,
    extras,
    ability,
    is_predicted
});

/// An effect outlives a patch that removes the ability which applied it.
fn read_ability<'de, D: Deserializer<'de>>(input: D) -> Result<Option<AbilityRef>, D::Error> {
    if !input.is_human_readable() {
        return Ok(None);
    }
    Ok(AbilityRef::find(&String::deserialize(input)?).ok())
}

/// Where a spec's cues play. It is packed, which leaves each active effect a word smaller.
#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(from = "[f32; 3]", into = "[f32; 3]")]
#[repr(Rust, packed)]
pub(crate) struct Place([f32; 3]);

impl From<[f32; 3]> for Place {
    fn from(point: [f32; 3]) -> Self {
        Self(point)
    }
}

impl From<Place> for [f32; 3] {
    fn from(Place(point): Place) -> Self {
        point
    }
}

/// The source as it was.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Capture {
    pub(super) tags: TagSet,
    /// Empty if the effect will not read them again.
    pub(super) attributes: Vec<(Side, Attribute, Reading)>,
    /// The tags that described the ability which made the spec.
    #[serde(default)]
    pub(super) ability_tags: TagSet,
}

clone_in_place!(Capture { tags, attributes, ability_tags });

/// What was added at run time.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Extras {
    pub(super) tags: TagSet,
    pub(super) modifiers: Vec<(Attribute, Operation, f32)>,
    pub(super) duration_scale: Option<f32>,
}

clone_in_place!(Extras { tags, modifiers, duration_scale });
shareable!(Extras);

impl Extras {
    fn is_finite(&self) -> bool {
        self.modifiers.iter().all(|(.., amount)| amount.is_finite())
            && self.duration_scale.is_none_or(f32::is_finite)
    }
}

impl EffectSpec {
    /// A spec with no source. A script that applies it lends its own actor, item and level.
    #[inline]
    pub fn new<E: Effect>(effect: E) -> Self {
        Self::of(Parameters { def: E::DECLARATION.definition(), values: Values::of(effect) })
    }

    #[inline]
    pub(crate) fn of(effect: Parameters) -> Self {
        Self {
            effect,
            source: None,
            item: None,
            level: None,
            place: None,
            capture: None,
            extras: None,
            ability: None,
            is_predicted: false,
        }
    }

    /// Says who applies it.
    #[must_use]
    pub fn with_source(self, source: ActorId) -> Self {
        Self { source: Some(source), capture: None, ..self }
    }

    /// Says which item `of_item` reads.
    #[must_use]
    pub fn with_item(mut self, item: ActorId) -> Self {
        if let Some(capture) =
            self.capture.as_mut().filter(|_| self.item.is_some_and(|old| old != item))
        {
            capture.edit().attributes.retain(|&(side, ..)| side != Side::Item);
        }
        Self { item: Some(item), ..self }
    }

    /// Sets the level at which curves are read. The default is the ability's, or else 1.
    #[must_use]
    pub fn with_level(self, level: f32) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Says where its cues play.
    #[must_use]
    pub fn with_place(self, place: [f32; 3]) -> Self {
        Self { place: Some(place.into()), ..self }
    }

    /// Adds a modifier after the declared ones, such as a rolled affix.
    #[must_use]
    pub fn with_modifier(mut self, modifier: Modifier<f32>) -> Self {
        self.extras_mut().modifiers.push((modifier.stat, modifier.operation, modifier.amount));
        self
    }

    /// Adds a tag to those that describe the effect.
    #[must_use]
    pub fn with_tag(mut self, tag: Tag) -> Self {
        self.extras_mut().tags.insert(tag);
        self
    }

    /// Multiplies the duration.
    #[must_use]
    pub fn with_duration_scale(mut self, factor: f32) -> Self {
        *self.extras_mut().duration_scale.get_or_insert(1.0) *= factor;
        self
    }

    /// Which effect it is.
    #[inline]
    pub fn effect(&self) -> EffectRef {
        self.def().effect
    }

    /// The effect's fields, if it is an `E` or a pack's effect that extends one.
    pub fn fields<E: Effect>(&self) -> Option<E> {
        E::__from_values(&self.effect.values).filter(|_| self.def().base == E::REF)
    }

    pub(crate) fn named_fields(&self) -> impl Iterator<Item = (&'static str, Value)> {
        self.def().fields.iter().map(|field| field.name).zip(self.effect.values.iter().copied())
    }

    /// Who applies it.
    pub fn source(&self) -> Option<ActorId> {
        self.source
    }

    /// The item that it comes from.
    pub fn item(&self) -> Option<ActorId> {
        self.item
    }

    /// The level at which its curves are read.
    pub fn level(&self) -> f32 {
        self.level.unwrap_or(1.0)
    }

    /// The ability whose script made it, or that of the effect which it follows.
    pub fn ability(&self) -> Option<AbilityRef> {
        self.ability
    }

    #[inline]
    pub(crate) fn def(&self) -> &'static EffectDef {
        self.effect.def
    }

    fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default().edit()
    }

    #[inline]
    pub(super) fn tags(&self) -> [&[Tag]; 2] {
        [self.def().tags, self.extras.as_ref().map_or(&[], |extras| extras.tags.as_slice())]
    }

    #[inline]
    pub(super) fn ability_tags(&self) -> &[Tag] {
        self.capture.as_ref().map_or(&[], |capture| capture.ability_tags.as_slice())
    }

    /// The tags that it reads attributes for: its own, and those of its ability.
    #[inline]
    pub(super) fn scope(&self) -> Scope<'_> {
        let [declared, added] = self.tags();
        Scope([declared, added, self.ability_tags()])
    }

    /// Whether `tag`, or a tag under it, describes the effect or the ability that made the spec.
    /// These are the tags that it reads attributes for. A query's
    /// [`tagged`](super::EffectQuery::tagged) asks of the effect alone.
    pub fn counts_as(&self, tag: Tag) -> bool {
        self.scope().has(tag)
    }

    #[inline]
    pub(super) fn source_tags(&self) -> &[Tag] {
        self.capture.as_ref().map_or(&[], |capture| capture.tags.as_slice())
    }

    #[inline]
    pub(super) fn extra_modifiers(&self) -> &[(Attribute, Operation, f32)] {
        self.extras.as_ref().map_or(&[], |extras| &extras.modifiers)
    }

    /// What the `index`th modifier changes, counting the declared ones and then the added ones.
    #[inline]
    pub(crate) fn modifier(&self, index: usize) -> (Stat, Operation) {
        match self.def().modifiers.get(index) {
            Some(modifier) => (modifier.stat, modifier.operation),
            None => {
                let (attribute, operation, _) =
                    self.extra_modifiers()[index - self.def().modifiers.len()];
                (attribute.into(), operation)
            }
        }
    }

    #[inline]
    pub(crate) fn modifier_count(&self) -> usize {
        self.def().modifiers.len() + self.extra_modifiers().len()
    }

    #[inline(always)]
    pub(crate) fn is_finite(&self) -> bool {
        self.level().is_finite()
            && self.effect.values.are_finite()
            && self.place.is_none_or(|place| Value::Point(place.into()).is_finite())
            && self.extras.as_deref().is_none_or(Extras::is_finite)
    }

    /// The cues of the hit that has this key.
    #[inline]
    pub(super) fn hit_cues(
        &self,
        actor: ActorId,
        magnitude: (f32, Replication),
        key: Key,
    ) -> impl Iterator<Item = Cue> {
        self.cues(actor, CuePhase::Executed, magnitude, one_off_key(key))
    }

    /// Gives a follow-up this spec's source, ability, level and place, unless it has its own.
    pub(super) fn inherit_into(&self, mut next: Self) -> Self {
        if next.source.is_none() {
            next.source = self.source;
            next.item = next.item.or(self.item);
            next.capture.clone_from(&self.capture);
        }
        next.is_predicted = self.is_predicted;
        next.ability = next.ability.or(self.ability);
        Self { level: next.level.or(self.level), place: next.place.or(self.place), ..next }
    }
}

impl<E: Effect> From<E> for EffectSpec {
    #[inline]
    fn from(effect: E) -> Self {
        Self::new(effect)
    }
}

impl From<&EffectSpec> for EffectSpec {
    #[inline]
    fn from(spec: &EffectSpec) -> Self {
        spec.clone()
    }
}

impl fmt::Debug for EffectSpec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct(self.effect().name());
        for (name, value) in self.named_fields() {
            out.field(name, &value);
        }
        out.field("source", &self.source).field("level", &self.level()).finish_non_exhaustive()
    }
}
