//! One change that an effect makes to one attribute or other stat.

use super::magnitude::Magnitude;
use super::stat::Stat;
use crate::attribute::{Attribute, Operation};
use crate::tag::{Tag, TagQuery, TagRequirement};
use crate::tuning::Row;

mod sealed {
    pub trait Sealed {}
}

/// What a declaration accepts as a number: an `f32`, a tuning [`Row`] or a [`Magnitude`].
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not an amount",
    note = "write a float such as `5.0`, a `row(\"…\")`, or a magnitude such as `of_source(…)`"
)]
pub trait Amount: Copy + sealed::Sealed {}

/// What a modifier accepts as the thing that it changes: an [`Attribute`] or a [`Stat`].
#[diagnostic::on_unimplemented(
    message = "a modifier cannot change a `{Self}`",
    note = "name an attribute such as `Vitals::HEALTH`, or a `Stat` such as `Stat::Cooldown`"
)]
pub trait Modifiable: Copy + sealed::Sealed {}

impl sealed::Sealed for Attribute {}
impl Modifiable for Attribute {}
impl sealed::Sealed for Stat {}
impl Modifiable for Stat {}

/// A change to one attribute or other [`Stat`]. [`add`] and its siblings make one.
#[derive(Clone, Copy, Debug)]
pub struct Modifier<A = Magnitude, S = Attribute> {
    pub(super) stat: S,
    pub(super) operation: Operation,
    pub(super) amount: A,
    pub(super) on_target: TagRequirement,
    pub(super) on_source: TagRequirement,
    /// What the ability or the spec that reads the stat must be tagged with.
    pub(super) scope: TagRequirement,
    pub(super) conditional: bool,
}

/// As a definition holds it.
pub(crate) type StatModifier = Modifier<Magnitude, Stat>;

impl StatModifier {
    #[cfg(feature = "content")]
    pub(crate) fn magnitude(&self) -> &Magnitude {
        &self.amount
    }

    /// Whether it counts only when it is asked for, and is no part of an attribute's current value.
    #[inline]
    pub(super) const fn is_scoped(&self) -> bool {
        self.stat.attribute().is_none() || !self.scope.is_empty()
    }

    /// Whether `amount` would make time run backwards.
    pub(super) const fn reverses_time(&self, amount: f32) -> bool {
        matches!(self.stat, Stat::TimeScale)
            && matches!(self.operation, Operation::Multiply | Operation::Divide | Operation::SetTo)
            && amount < 0.0
    }
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident = $operation:ident;)*) => {$(
        $(#[$doc])*
        pub const fn $name<A: Amount, S: Modifiable>(stat: S, amount: A) -> Modifier<A, S> {
            Modifier {
                stat,
                operation: Operation::$operation,
                amount,
                on_target: TagRequirement::NONE,
                on_source: TagRequirement::NONE,
                scope: TagRequirement::NONE,
                conditional: false,
            }
        }
    )*};
}

constructors! {
    /// Adds to the base.
    add = Add;
    /// Adds a percentage. Percentages sum: `50.0` twice doubles a value.
    add_percent = AddPercent;
    /// Adds after every multiplier.
    add_final = AddFinal;
    /// Multiplies. Multipliers compound: `0.5` twice gives a quarter.
    multiply = Multiply;
    /// Divides. A divisor of zero is skipped.
    divide = Divide;
    /// Replaces the value. Among lasting effects, the newest wins.
    set_to = SetTo;
}

macro_rules! conditions {
    ($of:ty; $($(#[$doc:meta])* $name:ident($argument:ident: $kind:ty) => $side:ident.$rule:ident;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub const fn $name(self, $argument: $kind) -> Modifier<Magnitude, $of> {
            let mut modifier = self.with_magnitude();
            modifier.$side = modifier.$side.$rule($argument);
            modifier.conditional = !(modifier.on_target.is_empty() && modifier.on_source.is_empty());
            modifier
        }
    )*};
}

// A constant cannot convert through a trait, so each pair of types has methods of its own.
macro_rules! conversions {
    ($kind:ty => |$amount:ident| $magnitude:expr; $($of:ty => |$stat:ident| $converted:expr;)*) => {$(
        impl Modifier<$kind, $of> {
            const fn with_magnitude(self) -> Modifier<Magnitude, $of> {
                let Self { stat, operation, amount: $amount, on_target, on_source, scope, conditional } = self;
                Modifier { stat, operation, amount: $magnitude, on_target, on_source, scope, conditional }
            }

            #[doc(hidden)]
            pub const fn __convert(self) -> StatModifier {
                let Modifier { stat: $stat, operation, amount, on_target, on_source, scope, conditional } =
                    self.with_magnitude();
                Modifier { stat: $converted, operation, amount, on_target, on_source, scope, conditional }
            }

            conditions! {
                $of;
                /// Counts only while the target has all of `tags`.
                when(tags: &'static [Tag]) => on_target.all;
                /// Counts only while the target has none of `tags`.
                unless(tags: &'static [Tag]) => on_target.none;
                /// Counts only while the target's tags match `query`.
                when_query(query: TagQuery) => on_target.query;
                /// Counts only if the source had all of `tags` when the spec was made.
                when_source(tags: &'static [Tag]) => on_source.all;
                /// Counts only if the source had none of `tags` when the spec was made.
                unless_source(tags: &'static [Tag]) => on_source.none;
                /// Counts only for the abilities and specs that are tagged with all of `tags`.
                for_tags(tags: &'static [Tag]) => scope.all;
                /// Counts only for the abilities and specs whose tags match `query`.
                for_query(query: TagQuery) => scope.query;
            }
        }
    )*};
}

macro_rules! amounts {
    ($($kind:ty => |$amount:ident| $magnitude:expr;)*) => {$(
        impl sealed::Sealed for $kind {}
        impl Amount for $kind {}

        conversions! {
            $kind => |$amount| $magnitude;
            Attribute => |attribute| Stat::Attribute(attribute);
            Stat => |stat| stat;
        }
    )*};
}

amounts! {
    f32 => |value| Magnitude::constant(value);
    Row => |row| Magnitude::tuned(row);
    Magnitude => |magnitude| magnitude;
}
