//! The macros that declare a type: `#[attributes]`, `#[effect]`, `#[ability]` and `#[game_data]`.
//!
//! Each turns its arguments into calls of a `const` builder in the runtime. The macro refuses what
//! the tokens alone reveal; the builder refuses what only the values do.

mod ability;
mod amount;
mod attributes;
mod builder;
mod data;
mod effect;
mod field;
mod item;
mod rule;
mod saveable;
mod shape;
mod slot;

pub(crate) use ability::ability;
pub(crate) use attributes::attributes;
pub(crate) use data::game_data;
pub(crate) use effect::effect;
