//! Prowess as a Bevy plugin.
//!
//! Add [`ProwessPlugin`], put [`Actor`] on an entity, and grant it abilities through
//! [`ProwessCommands`] or [`Abilities`]. The guide is `docs/bevy.md` in the repository.

mod actor;
mod app;
#[cfg(feature = "files")]
mod assets;
mod calls;
mod commands;
mod disabled;
mod drawn;
mod events;
mod game;
mod hierarchy;
mod input;
mod journal;
mod mirror;
#[cfg(feature = "net")]
mod net;
mod plugin;
#[cfg(feature = "reflect")]
mod reflect;
mod resource;
pub mod rollback;
#[cfg(feature = "save")]
mod save;
mod shared;
mod spawn;
mod stand_in;
mod synced;
mod tick;

mod sealed {
    /// Keeps the extension traits to Bevy's own types, so that they can gain methods.
    #[allow(unreachable_pub, reason = "a public trait's supertrait must be `pub`")]
    pub trait Sealed {}

    impl Sealed for bevy_app::App {}
    impl Sealed for bevy_ecs::system::EntityCommands<'_> {}
    impl Sealed for bevy_ecs::world::World {}
}

pub use actor::{Actor, Actors, NotAnActor};
pub use app::ProwessApp;
#[cfg(feature = "files")]
pub use assets::TuningAsset;
#[cfg(feature = "content")]
pub use assets::content::{ContentError, ContentEvent, ContentPacks, ContentPlugin};
#[cfg(feature = "files")]
pub use assets::tuning::{TuningError, TuningEvent, TuningFiles, TuningPlugin};
pub use calls::CallError;
pub use commands::{Abilities, ProwessCommands};
pub use events::{AbilityMessage, ActorEvent, CallFailed, CueEvent, FaultEvent, Restored};
pub use game::{Aim, Hurtbox, Obstacle, OnTeam, Physics, ProwessWorld, TargetSpace, TransformGame};
pub use input::{AxisSource, ButtonSource, InputAxes, InputBindings};
pub use mirror::{ActorAttributes, ActorTags, unparent_actors};
#[cfg(feature = "net")]
pub use net::{
    ClientNotice, ClientPlugin, LocalServer, OwnedBy, Predicted, ProwessClient, ProwessServer,
    ServerNotice, ServerPlugin, Smoothing,
};
pub use plugin::{ProwessPlugin, ProwessSystems};
pub use resource::Prowess;
pub use shared::SharedWith;
pub use spawn::Spawned;
pub use synced::{Pose, SyncTransform};
pub use tick::{ProwessTick, TickSystems, replaying};

/// The names that most games need, with `prowess::prelude`. None clashes with Bevy's prelude.
pub mod prelude {
    pub use prowess::prelude::*;

    pub use crate::{
        Abilities, AbilityMessage, Actor, ActorAttributes, ActorEvent, ActorTags, Aim, AxisSource,
        CallFailed, CueEvent, FaultEvent, Hurtbox, InputAxes, InputBindings, Obstacle, OnTeam,
        Prowess, ProwessApp, ProwessCommands, ProwessPlugin, ProwessSystems, ProwessTick,
        ProwessWorld, Restored, Spawned, SyncTransform, TargetSpace, TickSystems, replaying,
    };
    #[cfg(feature = "net")]
    pub use crate::{
        ClientNotice, ClientPlugin, LocalServer, OwnedBy, Predicted, ProwessClient, ProwessServer,
        ServerNotice, ServerPlugin, Smoothing,
    };
    #[cfg(feature = "content")]
    pub use crate::{ContentEvent, ContentPacks, ContentPlugin};
    #[cfg(feature = "files")]
    pub use crate::{TuningEvent, TuningFiles, TuningPlugin};
}

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod guide {}
