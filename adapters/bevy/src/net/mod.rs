//! Multiplayer. Bytes go in and come out, so any transport can carry them.

mod client;
mod local;
mod server;
mod smoothing;
mod tick_input;

use bevy_app::{App, MainScheduleOrder};
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::ScheduleLabel;
pub use client::{ClientNotice, ClientPlugin, Predicted, ProwessClient};
pub use local::LocalServer;
pub use server::{OwnedBy, ProwessServer, ServerNotice, ServerPlugin};
pub use smoothing::Smoothing;
pub(crate) use tick_input::TickInput;

#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Start;

/// Runs `start` once the game has set the app up, and before any of its systems. `PreStartup` is
/// too late, as the first `OnEnter` comes before it.
fn on_start(app: &mut App, start: impl Fn(&mut World) + Send + Sync + 'static) {
    app.world_mut().resource_mut::<MainScheduleOrder>().startup_labels.insert(0, Start.intern());
    app.add_systems(Start, move |world: &mut World| start(world));
}
