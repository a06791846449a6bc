//! Abilities, effects, projectiles and client prediction for any Rust game, checked at compile time.
//!
//! Prowess runs the rules of a fight: who may cast what, what it costs, whom it hits, and how long
//! the burn lasts. You declare those rules on structs, and write each ability's behaviour as an
//! `async fn`. A running ability is plain data, so the same code works offline, predicted on a
//! client, rolled back, and saved in mid-cast. Prowess has no renderer, physics or sockets, and
//! needs no particular engine.
//!
//! The repository's `docs` folder is the manual. `docs/tutorial.md` builds a whole game.
//!
//! # A first ability
//!
//! ```
//! use prowess::prelude::*;
//!
//! #[gameplay_tags]
//! mod tags {
//!     enum Status { Hidden, Stunned }
//! }
//!
//! #[ability(
//!     grants = [tags::Status::Hidden],
//!     blocked_by = [tags::Status::Stunned],
//!     cooldown = secs(10.0),
//! )]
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
//! let mut system = AbilitySystem::new(60); // 60 ticks a second
//! let rogue = system.spawn();
//! system.grant(rogue, Vanish)?;
//! system.activate(rogue, Vanish, &())?; // `()` is a game with no world
//! assert!(system.has_tag(rogue, tags::Status::Hidden));
//!
//! (0..180).for_each(|_| system.step(&()));
//! assert!(!system.has_tag(rogue, tags::Status::Hidden));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! # The concepts, in order
//!
//! 1. **The system.** One [`AbilitySystem`] holds all the gameplay state. The game calls
//!    [`step`](AbilitySystem::step) once for each tick, and [`time`] has the units.
//! 2. **Actors.** An [`ActorId`] from [`spawn`](AbilitySystem::spawn) stands for a character, an
//!    item or a projectile. It can hold the game's own types, marked with [`game_data`].
//! 3. **Tags.** A [`Tag`](tag::Tag) is a dotted name such as `Status.Stunned`, which most rules
//!    are written in terms of. Declare them with [`gameplay_tags`].
//! 4. **Attributes.** An [`Attribute`](attribute::Attribute) is a number on an actor, such as
//!    health. Declare a set with [`attributes`], and give it with
//!    [`add_attributes`](AbilitySystem::add_attributes).
//! 5. **Effects.** An [`effect`](macro@effect) changes attributes and gives tags, at once or for a
//!    while. The game or a script [applies](AbilitySystem::apply) it, and
//!    [the module](mod@effect) has the modifiers and the ways to stack.
//! 6. **Abilities.** An [`ability`](macro@ability) declares its costs, cooldown and conditions.
//!    The game [grants](AbilitySystem::grant) it to an actor, and starts it with
//!    [`activate`](AbilitySystem::activate) or a [`press`](AbilitySystem::press) of its [`input`].
//!    A [`Refusal`](ability::Refusal) says why one cannot start.
//! 7. **Scripts.** A [`script`](macro@script) is an ability's behaviour. Through its
//!    [`AbilityContext`] it [waits](mod@wait), [aims](AbilityContext::wait_target),
//!    [applies effects](RunContext::apply) and [spawns projectiles](AbilityContext::spawn).
//! 8. **The world.** Scripts see the game's world only through the [`Game`](target::Game) trait.
//!    [`Sandbox`](target::Sandbox) is a ready one, and [`target`] has the ways to aim.
//! 9. **Events and cues.** After a step, the game [takes](AbilitySystem::take_events) each
//!    [`Event`] that has happened, and each [`Cue`](cue::Cue) for a sound or a spark. Always log
//!    [`Event::Fault`], which reports a mistake that no call could return.
//!
//! Beyond those, [`init`] puts an actor's start-up in order, [`tuning`] keeps numbers in tables,
//! [`snapshot`] serves rollback, and [`inspect`] says why an actor is as it is. The [`prelude`]
//! has the names that most games need.
//!
//! # Cargo features
//!
//! All are off by default. Each adds the module of its name.
//!
//! | Feature | Adds | Start at |
//! |---|---|---|
//! | `save` | Saves that survive patches | `AbilitySystem::save` |
//! | `net` | Servers, and clients that predict | `net::Server`, `net::Client`, `net::Rig` |
//! | `files` | Unreal's tag lists, and tuning tables from spreadsheets | `files::load_tuning` |
//! | `content` | Effects, abilities and mods from files, with `files` and `save` | `content::Content` |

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
