//! Packs: what they define, their mistakes, and how they are reloaded and saved.
//!
//! It is a binary of its own because packs may not reuse a name that any linked Rust declares.

mod definitions;
mod features;
mod formulas;
mod fuzzing;
mod guide;
mod kit;
mod live_edits;
mod mistakes;
mod online;
mod reloads;
mod saves;
mod sheets;
mod tools;
mod twins;
