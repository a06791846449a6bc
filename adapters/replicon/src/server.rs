//! The server's connections follow replicon's.

use bevy::prelude::*;
use bevy_prowess::{Prowess, ProwessServer, ProwessSystems, ServerNotice};
use bevy_replicon::prelude::*;
use bevy_replicon::server::server_tick::ServerTick;
use prowess::net::ServerEvent;

use crate::datagram::Channels;
use crate::visibility::{self, Hidden};

/// What Prowess calls one of replicon's client entities. It is the server's own choice, and is new
/// for each connection.
pub fn client_id(client: Entity) -> prowess::net::ClientId {
    prowess::net::ClientId(client.to_bits())
}

/// The entity of the client that a [`ServerNotice`] names. It is despawned once the client has left.
pub fn client_entity(client: prowess::net::ClientId) -> Entity {
    Entity::try_from_bits(client.0).unwrap_or(Entity::PLACEHOLDER)
}

pub(crate) fn plugin(app: &mut App) {
    let receive = receive.after(ServerSystems::ReceivePackets).before(ServerSystems::Receive);
    // Visibility is final once replicon has sent, so a frame's last tick ends after that.
    let reveal =
        (connect, visibility::reveal).chain().run_if(resource_exists_and_changed::<ServerTick>);
    let end_frame = (reveal, visibility::follow, ProwessServer::end_tick, send)
        .chain()
        .after(ProwessSystems::Publish)
        .after(ServerSystems::Send)
        .before(ServerSystems::SendPackets);
    let end_earlier_tick = (visibility::follow, ProwessServer::end_tick).chain();
    app.add_systems(PreStartup, |mut server: If<ResMut<ProwessServer>>| {
        server.set_sends_late(true)
    })
    .add_systems(PreUpdate, receive)
    .add_systems(FixedFirst, end_earlier_tick.run_if(is_tick_open))
    .add_systems(PostUpdate, end_frame)
    .add_observer(disconnect)
    .add_observer(drop_departed);
}

fn is_tick_open(server: Option<Res<ProwessServer>>) -> bool {
    server.is_some_and(|server| server.is_tick_open())
}

type IsWaiting = (With<AuthorizedClient>, Without<Hidden>);

fn connect(
    clients: Query<(Entity, &ConnectedClient), IsWaiting>,
    mut server: If<ResMut<ProwessServer>>,
    mut prowess: ResMut<Prowess>,
    mut commands: Commands,
) {
    for (client, link) in &clients {
        server.connect_with_datagram_size(prowess.system_mut(), client_id(client), link.max_size);
        commands.entity(client).insert(Hidden::default());
    }
}

fn disconnect(
    removed: On<Remove, AuthorizedClient>,
    mut server: If<ResMut<ProwessServer>>,
    mut prowess: ResMut<Prowess>,
    mut commands: Commands,
) {
    server.disconnect(&mut prowess, client_id(removed.entity));
    server.reset_relevance(client_id(removed.entity));
    commands.entity(removed.entity).try_remove::<Hidden>();
}

/// A client that Prowess has given up on must not keep its place.
fn drop_departed(
    notice: On<ServerNotice>,
    clients: Query<(), With<Hidden>>,
    server: Res<ProwessServer>,
    mut requests: MessageWriter<DisconnectRequest>,
) {
    if let ServerEvent::Left { client, .. } = notice.0
        && server.stats(client).is_none()
        && clients.contains(client_entity(client))
    {
        requests.write(DisconnectRequest { client: client_entity(client) });
    }
}

fn receive(
    mut server: If<ResMut<ProwessServer>>,
    mut messages: If<ResMut<ServerMessages>>,
    channels: Res<Channels>,
) {
    for (client, datagram) in messages.drain_received(channels.up) {
        server.receive(client_id(client), &datagram).ok();
    }
}

fn send(
    mut server: If<ResMut<ProwessServer>>,
    mut messages: If<ResMut<ServerMessages>>,
    channels: Res<Channels>,
    clients: Query<(), With<Hidden>>,
) {
    while let Some((client, datagram)) = server.poll_transmit() {
        // A back end may panic on a message for a client that has left.
        if clients.contains(client_entity(client)) {
            messages.send(client_entity(client), channels.down, datagram);
        }
    }
}
