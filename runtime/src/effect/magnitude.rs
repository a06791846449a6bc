//! Where the numbers in a declaration come from.

use super::evaluate::MagnitudeContext;
use super::formula::Op;
use crate::attribute::Attribute;
use crate::time::{Span, secs, turns};
use crate::tuning::{Interpolation, Row};

/// Whose attribute a magnitude reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub(crate) enum Side {
    Source,
    Target,
    Item,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Part {
    Current,
    Base,
    Bonus,
}

#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "content"), allow(dead_code))]
pub(crate) enum Origin {
    Constant(f32),
    Curve(&'static [(f32, f32)], Interpolation),
    Row(Row),
    Field(usize),
    /// By its place among the fields that the ability's declaration names.
    AbilityField(usize),
    Attribute(Side, Attribute),
    Code(fn(&MagnitudeContext<'_>) -> f32),
    Level,
    /// Its inputs are none of them formulas, and are live if it is.
    Formula(&'static [Op]),
}

/// How far an input lies from the spec. Each may change whenever an earlier one can.
#[derive(Clone, Copy)]
enum Reach {
    /// The spec alone gives it.
    Spec,
    /// It is read from the target or the tuning, which no spec captures.
    Present,
    Captured,
}

/// A number that is worked out when it is needed.
///
/// Where a declaration takes one, a plain `f32` or a tuning [`Row`] will also do.
#[derive(Clone, Copy, Debug)]
pub struct Magnitude {
    pub(crate) origin: Origin,
    pub(super) part: Part,
    pub(super) live: bool,
    pub(super) factor: f32,
    pub(super) offset: f32,
}

/// A value for each level, as `(level, value)` in rising order: linear between the keys, and flat
/// beyond them. [`Magnitude::interpolation`] makes it constant or cubic.
pub const fn by_level(keys: &'static [(f32, f32)]) -> Magnitude {
    Magnitude::new(Origin::Curve(keys, Interpolation::Linear))
}

/// An attribute of the source, frozen when the spec is made. It is 0 if the source lacks it.
pub const fn of_source(attribute: Attribute) -> Magnitude {
    Magnitude::new(Origin::Attribute(Side::Source, attribute))
}

/// An attribute of the target, frozen when the effect is applied. It is 0 if the target lacks it.
pub const fn of_target(attribute: Attribute) -> Magnitude {
    Magnitude::new(Origin::Attribute(Side::Target, attribute))
}

/// An attribute of the item that the ability was granted with, frozen when the spec is made.
pub const fn of_item(attribute: Attribute) -> Magnitude {
    Magnitude::new(Origin::Attribute(Side::Item, attribute))
}

/// A number from the game's code, worked out when the effect is applied.
pub const fn computed(code: fn(&MagnitudeContext<'_>) -> f32) -> Magnitude {
    Magnitude::new(Origin::Code(code))
}

impl Magnitude {
    pub(crate) const fn new(origin: Origin) -> Self {
        Self { origin, part: Part::Current, live: false, factor: 1.0, offset: 0.0 }
    }

    /// A fixed number.
    pub const fn constant(value: f32) -> Self {
        Self::new(Origin::Constant(value))
    }

    /// A row of the tuning, at the spec's level.
    pub const fn tuned(row: Row) -> Self {
        Self::new(Origin::Row(row))
    }

    #[doc(hidden)]
    pub const fn __field(index: usize) -> Self {
        Self::new(Origin::Field(index))
    }

    #[doc(hidden)]
    pub const fn __ability_field(index: usize) -> Self {
        Self::new(Origin::AbilityField(index))
    }

    /// Multiplies all that came before.
    #[must_use]
    pub const fn times(mut self, factor: f32) -> Self {
        self.factor *= factor;
        self.offset *= factor;
        self
    }

    /// Adds to all that came before.
    #[must_use]
    pub const fn plus(mut self, offset: f32) -> Self {
        self.offset += offset;
        self
    }

    /// How a [`by_level`] curve goes from key to key.
    ///
    /// # Panics
    /// On any other magnitude, which in a declaration is a compile error.
    #[must_use]
    pub const fn interpolation(mut self, interpolation: Interpolation) -> Self {
        let Origin::Curve(keys, _) = self.origin else {
            panic!("only `by_level` takes an interpolation; a row has its own in the tuning");
        };
        self.origin = Origin::Curve(keys, interpolation);
        self
    }

    setters! {
        /// Follows an attribute as it changes, rather than freezing it. Computed magnitudes are
        /// worked out again whenever an attribute of the source, item or target changes.
        live() => live = true;
        /// Reads an attribute's base, rather than its current value.
        base() => part = Part::Base;
        /// Reads what modifiers add to an attribute: its current value less its base.
        bonus() => part = Part::Bonus;
    }

    /// What it reads: a formula's inputs, or else itself.
    pub(crate) fn inputs(&self) -> impl Iterator<Item = &Self> {
        let ops = if let Origin::Formula(ops) = self.origin { ops } else { &[] };
        let read = ops.iter().filter_map(|op| if let Op::Read(it) = op { Some(it) } else { None });
        read.chain(ops.is_empty().then_some(self))
    }

    pub(super) fn reads(&self, test: impl Fn(Origin) -> bool) -> bool {
        self.inputs().any(|input| test(input.origin))
    }

    pub(crate) fn rows(&self) -> impl Iterator<Item = Row> {
        self.inputs()
            .filter_map(|it| if let Origin::Row(row) = it.origin { Some(row) } else { None })
    }

    /// That of its farthest input.
    const fn reach(&self) -> Reach {
        match self.origin {
            Origin::Constant(_) | Origin::Curve(..) | Origin::Field(_) | Origin::Level => {
                Reach::Spec
            }
            Origin::Row(_) | Origin::Attribute(Side::Target, _) => Reach::Present,
            Origin::AbilityField(_) | Origin::Attribute(..) | Origin::Code(_) => Reach::Captured,
            Origin::Formula(ops) => {
                let mut farthest = Reach::Spec;
                for_each!(op in ops => {
                    if let Op::Read(input) = op
                        && input.reach() as u8 > farthest as u8
                    {
                        farthest = input.reach();
                    }
                });
                farthest
            }
        }
    }

    pub(crate) const fn reads_field(&self) -> bool {
        matches!(self.origin, Origin::Field(_))
    }

    pub(super) const fn reads_ability_field(&self) -> bool {
        matches!(self.origin, Origin::AbilityField(_))
    }

    /// Whether the spec alone gives its value, so that it can be read again at any time.
    pub(super) const fn needs_only_spec(&self) -> bool {
        matches!(self.reach(), Reach::Spec)
    }

    pub(crate) const fn is_live(&self) -> bool {
        self.live
    }

    /// As [`Self::flaw`], for a number that is read once, when the effect is applied. There `live`
    /// only bypasses the captured source and item, so on a row or the target it would do nothing.
    pub(super) const fn flaw_if_read_once(&self) -> Option<&'static str> {
        match (self.flaw(), self.reach()) {
            (None, Reach::Present) if self.live => {
                Some("has `.live()` on a number that is read only once; remove the call")
            }
            (flaw, _) => flaw,
        }
    }

    /// The value, if the declaration alone fixes it.
    pub(crate) const fn fixed(&self) -> Option<f32> {
        if let Origin::Constant(value) = self.origin {
            Some(value * self.factor + self.offset)
        } else {
            None
        }
    }

    /// What is wrong with it, as far as a constant can tell.
    pub(crate) const fn flaw(&self) -> Option<&'static str> {
        const NOT_FINITE: Option<&str> =
            Some("has a number that is not finite; give it a finite one");
        if !self.factor.is_finite() || !self.offset.is_finite() {
            return NOT_FINITE;
        }
        if !matches!((self.part, self.origin), (Part::Current, _) | (_, Origin::Attribute(..))) {
            return Some(
                "has `.base()` or `.bonus()` on what is not an attribute; remove the call",
            );
        }
        match self.origin {
            _ if self.live && self.needs_only_spec() => {
                Some("has `.live()` on a number that never changes; remove the call")
            }
            Origin::Constant(value) if !value.is_finite() => NOT_FINITE,
            Origin::Curve([], _) => Some("has a curve with no keys; give it at least one"),
            Origin::Curve(keys, _) => {
                let mut index = 0;
                while index < keys.len() {
                    if !keys[index].0.is_finite() || !keys[index].1.is_finite() {
                        return NOT_FINITE;
                    }
                    if index > 0 && keys[index - 1].0 >= keys[index].0 {
                        return Some("has a curve whose levels do not rise; sort its keys");
                    }
                    index += 1;
                }
                None
            }
            _ => None,
        }
    }
}

impl Row {
    /// The row as a magnitude, multiplied by `factor`.
    pub const fn times(self, factor: f32) -> Magnitude {
        Magnitude::tuned(self).times(factor)
    }

    /// The row as a magnitude, with `offset` added.
    pub const fn plus(self, offset: f32) -> Magnitude {
        Magnitude::tuned(self).plus(offset)
    }

    /// The row as a magnitude that follows the tuning when that is swapped.
    pub const fn live(self) -> Magnitude {
        Magnitude::tuned(self).live()
    }
}

/// A duration, period or cooldown that is worked out when it is needed.
///
/// Where a declaration takes one, a [`Span`] will also do, as will a [`Magnitude`] or a tuning
/// [`Row`] that counts seconds.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub(super) unit: Span,
    pub(super) count: Option<Magnitude>,
}

impl Timing {
    /// A fixed span.
    pub const fn fixed(span: Span) -> Self {
        Self { unit: span, count: None }
    }

    /// A magnitude that counts seconds.
    pub const fn secs(count: Magnitude) -> Self {
        Self { unit: secs(1.0), count: Some(count) }
    }

    /// A magnitude that counts turns, rounded to the nearest.
    pub const fn turns(count: Magnitude) -> Self {
        Self { unit: turns(1), count: Some(count) }
    }

    pub(crate) const fn magnitude(&self) -> Option<&Magnitude> {
        self.count.as_ref()
    }

    pub(crate) const fn is_live(&self) -> bool {
        matches!(&self.count, Some(count) if count.live)
    }

    pub(crate) const fn is_zero(&self) -> bool {
        self.unit.is_zero()
    }

    pub(crate) const fn flaw(&self) -> Option<&'static str> {
        match &self.count {
            _ if !self.unit.is_valid() => {
                Some("has a span that is negative or not finite; make it positive")
            }
            Some(count) => count.flaw(),
            None => None,
        }
    }
}
