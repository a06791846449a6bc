//! Save games: a whole system or one actor as bytes, which still load after the game is patched.
//!
//! ```
//! use prowess::prelude::*;
//! use prowess::save::LoadOptions;
//!
//! let mut system = AbilitySystem::new(60);
//! let hero = system.spawn();
//! let bytes = system.save()?;
//!
//! let mut later = AbilitySystem::new(60);
//! let report = later.load(&bytes, &LoadOptions::new())?;
//! assert!(later.contains(hero) && report.changes().is_empty());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod decode;
mod defaults;
mod encode;
mod envelope;
mod error;
mod load;
mod manifest;
mod open;
mod options;
mod parse;
mod recovery;
#[cfg(feature = "content")]
pub(crate) mod reload;
mod repair;
mod report;
mod resume;
mod schema;
mod sets;
mod store;
mod translate;
mod tree;
mod verify;

#[cfg(feature = "content")]
pub(crate) use encode::encode;
pub use envelope::FORMAT_VERSION;
pub use error::{LoadError, SaveError};
pub use options::LoadOptions;
pub use report::{LoadChange, LoadReport};
