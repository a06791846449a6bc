//! A back end for replicon: renet over UDP, where only the holder of a [`Token`] can connect.
//!
//! Add [`UdpPlugin`], then insert a [`Host`] or a [`Guest`]. It takes the place of renet's own
//! transport, which a stranger can panic with one datagram.

mod guest;
mod host;
mod socket;
mod token;

use bevy::prelude::*;
use bevy_replicon_renet::renet::ConnectionConfig;
use bevy_replicon_renet::{RenetChannelsExt, RepliconRenetPlugins};
pub use guest::{Disconnected, Guest};
pub use host::{Host, HostError};
pub use token::{Token, TokenError};

/// Runs the app's [`Host`] or [`Guest`], when it has one. It adds `RepliconRenetPlugins`.
#[derive(Clone, Copy, Debug, Default)]
pub struct UdpPlugin;

impl Plugin for UdpPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((RepliconRenetPlugins, host::plugin, guest::plugin));
    }
}

fn connection_config(channels: &bevy_replicon::prelude::RepliconChannels) -> ConnectionConfig {
    ConnectionConfig {
        server_channels_config: channels.server_configs(),
        client_channels_config: channels.client_configs(),
        ..default()
    }
}
