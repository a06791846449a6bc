//! Gameplay tags, init states, abilities, targeting and effects for any Rust game.

#[macro_use]
mod store;

mod id;
mod random;
pub mod time;
pub mod tuning;

pub mod tag;

pub mod init;
pub mod input;
pub mod target;

pub mod prelude;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use id::*;
pub use prowess_macros::*;
