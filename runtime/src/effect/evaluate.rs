//! Works out magnitudes and timings.

use super::active::{Amounts, Applied};
use super::field::Effect;
use super::formula;
use super::magnitude::{Magnitude, Origin, Part, Side, Timing};
use super::modifier::StatModifier;
use super::scope::Scope;
use super::spec::EffectSpec;
use super::world::{Body, Record, World};
use crate::attribute::{Attribute, Reading};
use crate::event::{EffectError, MagnitudeError};
use crate::id::ActorId;
use crate::store::guard;
use crate::tag::{HasTags, Tag};
use crate::time::{InvalidTimeScale, Length, Now};
use crate::tuning::Tuning;

/// What a computed magnitude or a condition can read. Attributes are read for the tags of the spec
/// or of the ability, and one that is missing reads as 0.
///
/// For an ability's cost, cooldown or range, the owner is both the source and the target.
#[derive(Clone, Copy)]
pub struct MagnitudeContext<'a> {
    spec: Option<&'a EffectSpec>,
    scope: Scope<'a>,
    /// The fields of an ability that its declaration names.
    numbers: &'a [f32],
    level: f32,
    source: Option<&'a Body>,
    item: Option<&'a Body>,
    target: &'a Body,
    tuning: &'a Tuning,
    live: bool,
}

debug_fields!(MagnitudeContext { level });

impl MagnitudeContext<'_> {
    /// The level of the spec or of the grant.
    pub fn level(&self) -> f32 {
        self.level
    }

    /// The effect's fields, if it is an `E`.
    pub fn fields<E: Effect>(&self) -> Option<E> {
        self.spec?.fields()
    }

    /// An attribute of the source, as it was when the spec was made.
    pub fn source_value(&self, attribute: Attribute) -> f32 {
        self.read(Side::Source, attribute).current
    }

    /// An attribute of the item, as it was when the spec was made.
    pub fn item_value(&self, attribute: Attribute) -> f32 {
        self.read(Side::Item, attribute).current
    }

    /// An attribute of the target.
    pub fn target_value(&self, attribute: Attribute) -> f32 {
        self.read(Side::Target, attribute).current
    }

    /// Whether the source had `tag` when the spec was made.
    pub fn source_has_tag(&self, tag: Tag) -> bool {
        self.spec.map_or_else(|| self.target.tags.has(tag), |spec| spec.source_tags().has(tag))
    }

    /// Whether the target has `tag`.
    pub fn target_has_tag(&self, tag: Tag) -> bool {
        self.target.tags.has(tag)
    }

    /// The system's tuning.
    pub fn tuning(&self) -> &Tuning {
        self.tuning
    }

    fn read(&self, side: Side, attribute: Attribute) -> Reading {
        let body = match side {
            Side::Source => self.source,
            Side::Item => self.item,
            Side::Target => Some(self.target),
        };
        let present = || body?.read_for(attribute, &self.scope);
        let frozen = || {
            let captured = &self.spec?.capture.as_ref()?.attributes;
            captured
                .iter()
                .find(|entry| (entry.0, entry.1) == (side, attribute))
                .map(|entry| entry.2)
        };
        if self.live { present().or_else(frozen) } else { frozen().or_else(present) }
            .unwrap_or_default()
    }

    pub(crate) fn evaluate(&self, magnitude: &Magnitude) -> Result<f32, MagnitudeError> {
        magnitude.scale(Self { live: magnitude.live, ..*self }.look_up(magnitude)?)
    }

    fn look_up(&self, magnitude: &Magnitude) -> Result<f32, MagnitudeError> {
        Ok(match magnitude.origin {
            Origin::Constant(value) => value,
            Origin::Curve(keys, interpolation) => interpolation.value(keys, self.level),
            Origin::Row(row) => self
                .tuning
                .value(row, self.level)
                .map_err(|row| MagnitudeError::MissingRow(row.into()))?,
            Origin::Field(index) => {
                let value = self.spec.and_then(|spec| spec.effect.values.get(index));
                value.map_or(f32::NAN, |value| value.number())
            }
            Origin::AbilityField(index) => self.numbers.get(index).copied().unwrap_or(f32::NAN),
            Origin::Attribute(side, attribute) => {
                let Reading { base, current } = self.read(side, attribute);
                match magnitude.part {
                    Part::Current => current,
                    Part::Base => base,
                    Part::Bonus => current - base,
                }
            }
            Origin::Code(code) => guard(|| code(self)).map_err(MagnitudeError::Panicked)?,
            Origin::Level => self.level,
            Origin::Formula(ops) => formula::evaluate(ops, |input| self.look_up(input))?,
        })
    }

    /// Whether something that `magnitude` may read has been despawned.
    pub(super) fn has_lost_input(&self, magnitude: &Magnitude) -> bool {
        let Some(spec) = self.spec else { return false };
        let source = spec.source.is_some() && self.source.is_none();
        let item = spec.item.is_some() && self.item.is_none();
        magnitude.reads(|origin| match origin {
            Origin::Attribute(Side::Source, _) => source,
            Origin::Attribute(Side::Item, _) => item,
            Origin::Code(_) => source || item,
            _ => false,
        })
    }
}

/// Makes a context, if one is needed. Most magnitudes are constants, and need none.
pub(crate) trait Lazy<'a>: Fn() -> MagnitudeContext<'a> + Copy {}

impl<'a, F: Fn() -> MagnitudeContext<'a> + Copy> Lazy<'a> for F {}

impl Magnitude {
    #[inline]
    fn scale(&self, raw: f32) -> Result<f32, MagnitudeError> {
        let value = raw * self.factor + self.offset;
        if value.is_finite() { Ok(value) } else { Err(MagnitudeError::NotFinite) }
    }

    #[inline(always)]
    pub(crate) fn value<'a>(&self, cx: impl Lazy<'a>) -> Result<f32, MagnitudeError> {
        match self.origin {
            Origin::Constant(raw) => self.scale(raw),
            _ => self.value_in(cx),
        }
    }

    // Out of line, or the context would be made ahead of a loop that may never need it.
    #[inline(never)]
    fn value_in<'a>(&self, cx: impl Lazy<'a>) -> Result<f32, MagnitudeError> {
        cx().evaluate(self)
    }

    /// The value of one that [needs only the spec](Self::needs_only_spec).
    pub(super) fn of_spec(&self, spec: &EffectSpec) -> f32 {
        let raw = match self.origin {
            Origin::Constant(value) => value,
            Origin::Curve(keys, interpolation) => interpolation.value(keys, spec.level()),
            Origin::Field(index) => spec.effect.values.get(index).map_or(0.0, |it| it.number()),
            Origin::Level => spec.level(),
            Origin::Formula(ops) => {
                formula::evaluate(ops, |input| Ok(input.of_spec(spec))).unwrap_or(0.0)
            }
            _ => 0.0,
        };
        self.scale(raw).unwrap_or(0.0)
    }
}

impl StatModifier {
    #[inline(always)]
    pub(super) fn amount<'a>(&self, cx: impl Lazy<'a>) -> Result<f32, MagnitudeError> {
        let amount = self.amount.value(cx)?;
        if self.reverses_time(amount) { Err(InvalidTimeScale.into()) } else { Ok(amount) }
    }
}

impl Timing {
    #[inline(always)]
    pub(crate) fn length<'a>(
        &self,
        cx: impl Lazy<'a>,
        scale: f32,
        now: Now,
    ) -> Result<Length, MagnitudeError> {
        let factor = match &self.count {
            Some(count) => count.value(cx)? * scale,
            None => scale,
        };
        Ok(now.length(if factor == 1.0 { self.unit } else { self.unit.times(factor) })?)
    }

    /// Its length, if that is long enough to repeat.
    #[inline(always)]
    pub(super) fn period<'a>(&self, cx: impl Lazy<'a>, now: Now) -> Result<Length, EffectError> {
        let length = self.length(cx, 1.0, now)?;
        if length.is_too_short_to_repeat() { Err(EffectError::PeriodTooShort) } else { Ok(length) }
    }
}

impl EffectSpec {
    /// Works out the number of each modifier, declared or added.
    #[inline(always)]
    pub(super) fn push_amounts<'a>(
        &self,
        cx: impl Lazy<'a>,
        amounts: &mut Amounts,
    ) -> Result<(), MagnitudeError> {
        for modifier in self.def().modifiers {
            // Written in place, since a packed value is slow to copy just after it is made.
            amounts.push(Applied::default());
            if let Some(last) = amounts.last_mut() {
                last.amount = modifier.amount(cx)?;
            }
        }
        for &(.., amount) in self.extra_modifiers() {
            amounts.push(Applied { amount, counted: false });
        }
        Ok(())
    }
}

impl<R: Record> World<R> {
    pub(super) fn for_effect<'a>(
        &'a self,
        target: &'a Body,
        spec: &'a EffectSpec,
    ) -> MagnitudeContext<'a> {
        let source = spec.source.and_then(|source| self.body(source).ok());
        MagnitudeContext {
            spec: Some(spec),
            source,
            ..self.for_ability(target, spec.item, spec.level(), spec.scope(), &[])
        }
    }

    pub(crate) fn for_ability<'a>(
        &'a self,
        owner: &'a Body,
        item: Option<ActorId>,
        level: f32,
        scope: Scope<'a>,
        numbers: &'a [f32],
    ) -> MagnitudeContext<'a> {
        let item = item.and_then(|item| self.body(item).ok());
        let tuning = &self.tuning;
        MagnitudeContext {
            spec: None,
            scope,
            numbers,
            level,
            source: Some(owner),
            item,
            target: owner,
            tuning,
            live: false,
        }
    }
}
