//! Gameplay tags, init states, abilities, targeting, effects and prediction for any Rust game.
//!
//! Declare a kit with [`gameplay_tags`], [`attributes`], [`effect`](macro@effect),
//! [`ability`](macro@ability) and [`script`], give it to the actors of an [`AbilitySystem`], and
//! [`step`](AbilitySystem::step) that at a fixed rate. The repository's `docs` folder is the manual.
//!
//! ```
//! use prowess::prelude::*;
//!
//! #[gameplay_tags]
//! mod tags {
//!     enum Status { Hidden }
//! }
//!
//! #[ability(grants = [tags::Status::Hidden], cooldown = secs(10.0))]
//! struct Vanish;
//!
//! #[script]
//! impl Ability for Vanish {
//!     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
//!         cx.wait(secs(3.0)).await;
//!         Ok(())
//!     }
//! }
//!
//! let mut system = AbilitySystem::new(60);
//! let rogue = system.spawn();
//! system.grant(rogue, Vanish)?;
//! system.activate(rogue, Vanish, &())?;
//! assert!(system.has_tag(rogue, tags::Status::Hidden));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | Feature | Adds |
//! |---|---|
//! | `save` | Saves that survive patches |
//! | `net` | Servers, and clients that predict |
//! | `files` | Unreal's tag lists and tuning tables, at compile time and at run time |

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
