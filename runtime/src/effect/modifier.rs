//! One change that an effect makes to one attribute.

use super::magnitude::Magnitude;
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

/// A change to one attribute. [`add`] and its siblings make one.
#[derive(Clone, Copy, Debug)]
pub struct Modifier<A = Magnitude> {
    pub(super) attribute: Attribute,
    pub(super) operation: Operation,
    pub(super) amount: A,
    pub(super) on_target: TagRequirement,
    pub(super) on_source: TagRequirement,
    pub(super) conditional: bool,
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident = $operation:ident;)*) => {$(
        $(#[$doc])*
        pub const fn $name<A: Amount>(attribute: Attribute, amount: A) -> Modifier<A> {
            Modifier {
                attribute,
                operation: Operation::$operation,
                amount,
                on_target: TagRequirement::NONE,
                on_source: TagRequirement::NONE,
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
    ($($(#[$doc:meta])* $name:ident($argument:ident: $kind:ty) => $side:ident.$rule:ident;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub const fn $name(self, $argument: $kind) -> Modifier {
            let mut modifier = self.__convert();
            modifier.$side = modifier.$side.$rule($argument);
            modifier.conditional = true;
            modifier
        }
    )*};
}

// A constant cannot convert through a trait, so each kind of amount has methods of its own.
macro_rules! amounts {
    ($($kind:ty => |$amount:ident| $magnitude:expr;)*) => {$(
        impl sealed::Sealed for $kind {}
        impl Amount for $kind {}

        impl Modifier<$kind> {
            #[doc(hidden)]
            pub const fn __convert(self) -> Modifier {
                let Self { attribute, operation, amount: $amount, on_target, on_source, conditional } = self;
                Modifier { attribute, operation, amount: $magnitude, on_target, on_source, conditional }
            }

            conditions! {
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
            }
        }
    )*};
}

amounts! {
    f32 => |value| Magnitude::constant(value);
    Row => |row| Magnitude::tuned(row);
    Magnitude => |magnitude| magnitude;
}
