//! Gameplay tags, init states, abilities, targeting, effects and prediction for any Rust game.
//!
//! Declare a kit with [`gameplay_tags`], [`attributes`], [`effect`](macro@effect),
//! [`ability`](macro@ability) and [`script`](macro@script), give it to the actors of an [`AbilitySystem`], and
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
//! | `content` | Packs of effects, abilities and sets in TOML files and sheets, with `files` and `save` |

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

mod event;

pub mod effect;

pub mod ability;

mod actor;

pub mod script;
mod system;

pub mod snapshot;

#[cfg(feature = "files")]
pub mod files;
#[cfg(feature = "save")]
pub mod save;

#[cfg(feature = "content")]
pub mod content;

#[cfg(feature = "net")]
mod replica;

pub mod inspect;
#[cfg(feature = "net")]
pub mod net;

mod convert;
pub mod prelude;
pub mod wait;

#[doc(hidden)]
#[path = "private.rs"]
pub mod __private;

pub use ability::feature::GameFeature;
pub use ability::grant::{Grant, GrantError};
pub use ability::pawn::{PawnData, PawnError};
pub use ability::recharge::CooldownError;
pub use ability::set::{AbilitySet, SetId};
pub use ability::spawn::{MAX_SPAWN_DEPTH, MAX_SPAWNS, SpawnSpec};
pub use actor::{AbilityView, RunView, SpawnView, TagHolder, TimelineView};
pub use effect::breakdown::{Breakdown, BreakdownPart};
pub use effect::parameters::FieldError;
pub use effect::time_scale::TimeScaleError;
pub use event::{EndReason, Event, Fault, HitChange, HitChanges, SendError};
pub use id::{
    AbilityRef, ActorId, DeclarationKind, Declared, EffectId, EffectRef, FeatureRef, GameData,
    GrantId, Key, NameClash, NameError, Names, NotLoaded, RunId, Saveable, StaleActor, register,
    register_packed_ids,
};
pub use prowess_macros::{
    ability, attributes, effect, game_data, gameplay_tags, init_feature, init_group, init_states,
    script, tag, tagged, transition,
};
pub use script::ability::{Ability, CheckContext};
pub use script::context::{AbilityContext, RunContext, Targets};
pub use script::feature::{EnterResult, Feature, FeatureContext, GuardContext, GuardResult};
pub use script::outcome::{Abort, Outcome};
pub use system::{
    AbilitySystem, AddTagError, ChangeMark, Emitted, Forecast, Giver, InvalidTimelineRate,
    MissingRows, TargetedRefusal,
};
pub use trigger::GameplayEvent;
