//! `--host` and `--join`: real UDP, through replicon and renet.

use std::net::SocketAddr;
use std::path::Path;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use prowess_replicon::ProwessRepliconPlugin;
use prowess_replicon::udp::{Disconnected, Guest, Host, Token, UdpPlugin};

use crate::host::seats::MOST_GUESTS;
use crate::notice::Notice;

/// Why this window is no longer in the host's game.
#[derive(Resource)]
pub struct Farewell(pub String);

pub fn listen(address: SocketAddr, token: &Path) -> Result<Host, String> {
    let host = Host::bind(address, MOST_GUESTS).and_then(|host| host.with_token_file(token));
    host.map_err(|error| error.to_string())
}

pub fn call(path: &Path) -> Result<Guest, String> {
    let token = Token::read(path).map_err(|error| format!("{error} ({})", path.display()))?;
    Guest::new(token).map_err(|error| format!("cannot open a socket: {error}"))
}

pub fn plugin(app: &mut App) {
    app.add_plugins((RepliconPlugins, UdpPlugin, ProwessRepliconPlugin))
        .add_systems(OnEnter(ServerState::Running), announce)
        .add_observer(say_farewell);
}

fn announce(host: Res<Host>, mut notices: MessageWriter<Notice>) {
    notices.write(Notice::news(format!("Hosting on {}", host.address())));
}

fn say_farewell(reason: On<Disconnected>, mut commands: Commands) {
    let text = format!("Disconnected: {}", *reason);
    warn!("{text}");
    commands.insert_resource(Farewell(text));
}
