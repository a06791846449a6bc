//! An ability's named numbers, which effects can modify.

use crate::effect::{Amount, Magnitude};
use crate::tag::Tag;

/// A number of an ability's that a script reads and a [`Stat::Number`](crate::effect::Stat::Number)
/// modifies. [`number`] makes one.
#[derive(Clone, Copy, Debug)]
pub struct Number<A = Magnitude> {
    pub(crate) name: Tag,
    pub(crate) value: A,
}

/// Names a number, such as a radius or a count of bounces.
pub const fn number<A: Amount>(name: Tag, value: A) -> Number<A> {
    Number { name, value }
}
