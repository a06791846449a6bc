//! A client's connection follows replicon's.

use bevy::prelude::*;
use bevy_prowess::ProwessClient;
use bevy_replicon::prelude::*;

use crate::datagram::Channels;
use crate::link;

pub(crate) fn plugin(app: &mut App) {
    let receive = receive.after(ClientSystems::ReceivePackets).before(ClientSystems::Receive);
    app.add_systems(
        OnEnter(ClientState::Connected),
        ProwessClient::start.before(ClientSystems::Receive),
    )
    .add_systems(OnExit(ClientState::Connected), (link::unshare, ProwessClient::stop).chain())
    .add_systems(PreUpdate, receive)
    .add_systems(PostUpdate, send.in_set(ClientSystems::Send));
}

fn receive(
    mut client: If<ResMut<ProwessClient>>,
    mut messages: If<ResMut<ClientMessages>>,
    channels: Res<Channels>,
) {
    for datagram in messages.drain_received(channels.down) {
        client.receive(&datagram).ok();
    }
}

fn send(
    mut client: If<ResMut<ProwessClient>>,
    mut messages: If<ResMut<ClientMessages>>,
    channels: Res<Channels>,
) {
    while let Some(datagram) = client.poll_transmit() {
        messages.send(channels.up, datagram);
    }
}
