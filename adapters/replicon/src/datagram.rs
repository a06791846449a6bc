//! The channels that carry the datagrams.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

/// Never sent. Only a message can open a channel, and the datagrams then go on it as they are, so
/// that each may fill `ConnectedClient::max_size`.
#[derive(Message, Serialize, Deserialize)]
struct Datagram<const IS_UP: bool>;

#[derive(Resource)]
pub(crate) struct Channels {
    /// From a client.
    pub(crate) up: usize,
    /// From the server.
    pub(crate) down: usize,
}

pub(crate) fn plugin(app: &mut App) {
    let channels = app.world().resource::<RepliconChannels>();
    let (up, down) = (channels.client_channels().len(), channels.server_channels().len());
    app.insert_resource(Channels { up, down })
        .add_client_message::<Datagram<true>>(Channel::Unreliable)
        .add_server_message::<Datagram<false>>(Channel::Unreliable)
        .make_message_independent::<Datagram<false>>();
}
