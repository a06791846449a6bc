//! Two against two, with shields, talents, items, haste, recasts and spawns.

pub mod check;
mod commentary;
mod kit;
mod story;
mod world;

pub use story::story;
