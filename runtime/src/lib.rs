//! Gameplay tags, init states, abilities, targeting and effects for any Rust game.

// Each module imports only from the groups above its own.
#[macro_use]
mod store;

mod id;
mod random;
pub mod time;
pub mod tuning;

pub mod tag;

mod trigger;

pub mod attribute;
pub mod cue;
pub mod init;
pub mod input;
pub mod target;

pub mod effect;

pub mod ability;

mod system;

pub mod inspect;

#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "net")]
pub mod net;

mod snapshot;

#[cfg(feature = "save")]
pub mod save;

mod lift;
pub mod prelude;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use id::*;
pub use prowess_macros::*;
pub use snapshot::{Difference, Snapshot};
pub use system::*;
pub use trigger::GameplayEvent;
