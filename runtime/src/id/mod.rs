//! Handles, stable names and the registry that finds a declaration by its name.

pub(crate) mod arena;
pub(crate) mod catalog;
pub(crate) mod data;
pub(crate) mod declaration;
mod handle;
pub(crate) mod hash;
pub(crate) mod lookup;
pub(crate) mod message;
pub(crate) mod order;
mod packed;
pub(crate) mod reading;
pub(crate) mod registry;
pub(crate) mod replication;

pub use catalog::NotLoaded;
pub use data::{GameData, Saveable};
pub use declaration::{AbilityRef, DeclarationKind, Declared, EffectRef, FeatureRef, Names};
pub use handle::{ActorId, EffectId, GrantId, Key, RunId, StaleActor};
pub use packed::register_packed_ids;
pub use registry::{NameClash, NameError, register};
