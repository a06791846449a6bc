//! A client's socket.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};
use std::{fmt, io};

use bevy::prelude::*;
use bevy_prowess::ClientNotice;
use bevy_replicon::prelude::{ProtocolMismatch, RepliconChannels};
use bevy_replicon_renet::{RenetClient, RenetClientPlugin, RenetReceive, RenetSend};
use prowess::net::ClientEvent;
use renetcode::{ClientAuthentication, DisconnectReason, NetcodeClient};

use super::socket::{Socket, survives};
use super::token::time_of_day;
use super::{Token, connection_config};

/// Insert it to connect replicon's client, and remove it to leave. If the connection fails or ends,
/// the plugin removes it and sends [`Disconnected`].
#[derive(Resource)]
pub struct Guest {
    socket: Socket,
    netcode: NetcodeClient,
    has_started: bool,
    /// Why it must end. That waits for the next frame, so that the last messages are read.
    ending: Option<Disconnected>,
}

/// Why a [`Guest`]'s connection failed or ended. Read it as a message, or observe it.
#[derive(Message, Event, Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Disconnected {
    /// A host ignores a token that is not its own or is spent, so this may mean that too.
    #[error("the host does not answer: it is not running, or the token is spent")]
    NoAnswer,
    /// The host has as many guests as it takes.
    #[error("the host is full")]
    Full,
    /// The token ran out before the host answered.
    #[error("the token has expired")]
    Expired,
    /// The two builds differ, in the way that it says.
    #[error("the host runs another build: {0}")]
    OtherBuild(String),
    /// The host stopped, or sent this guest away.
    #[error("the host closed the connection")]
    Closed,
    /// The host fell silent, or sent what makes no sense.
    #[error("the connection to the host is lost")]
    Lost,
}

impl Guest {
    /// Opens a socket to the token's host. For a host on loopback, it listens only there.
    ///
    /// # Errors
    /// If the system gives no socket.
    pub fn new(token: Token) -> io::Result<Self> {
        let local: IpAddr = match token.host.ip() {
            ip if ip.is_loopback() => ip,
            IpAddr::V4(_) => Ipv4Addr::UNSPECIFIED.into(),
            IpAddr::V6(_) => Ipv6Addr::UNSPECIFIED.into(),
        };
        let socket = Socket::bind((local, 0).into())?;
        let authentication = ClientAuthentication::Secure { connect_token: *token.sealed };
        let netcode =
            NetcodeClient::new(time_of_day(), authentication).map_err(io::Error::other)?;
        Ok(Self { socket, netcode, has_started: false, ending: None })
    }

    fn end(&mut self, reason: Disconnected) {
        // A host of another build also closes the connection, which says less.
        if self.ending.is_none() || matches!(reason, Disconnected::OtherBuild(_)) {
            self.ending = Some(reason);
        }
    }
}

impl Drop for Guest {
    fn drop(&mut self) {
        if self.netcode.is_connected()
            && let Ok((to, packet)) = self.netcode.disconnect()
        {
            self.socket.send(to, packet);
        }
    }
}

/// It leaves the keys out.
impl fmt::Debug for Guest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Guest").field("host", &self.netcode.server_addr()).finish_non_exhaustive()
    }
}

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Disconnected>()
        .add_systems(First, (finish, follow_resource).chain())
        .add_systems(
            PreUpdate,
            receive.in_set(RenetReceive).after(RenetClientPlugin::update_system),
        )
        .add_systems(PostUpdate, send.in_set(RenetSend))
        .add_systems(Last, stop.run_if(on_message::<AppExit>))
        .add_observer(hear_replicon)
        .add_observer(hear_prowess);
}

fn finish(guest: If<Res<Guest>>, mut commands: Commands) {
    if let Some(reason) = &guest.ending {
        commands.remove_resource::<Guest>();
        commands.write_message(reason.clone());
        commands.trigger(reason.clone());
    }
}

/// A guest that replaces another starts a frame after that has left, so that replicon sees both.
fn follow_resource(
    guest: Option<ResMut<Guest>>,
    channels: Res<RepliconChannels>,
    mut is_running: Local<bool>,
    mut commands: Commands,
) {
    match guest {
        Some(guest) if guest.has_started => {}
        _ if std::mem::take(&mut *is_running) => commands.remove_resource::<RenetClient>(),
        Some(mut guest) => {
            (guest.has_started, *is_running) = (true, true);
            commands.insert_resource(RenetClient::new(connection_config(&channels)));
        }
        None => {}
    }
}

/// An app that exits may never drop its world.
fn stop(mut commands: Commands) {
    commands.remove_resource::<Guest>();
}

fn hear_replicon(_: On<ProtocolMismatch>, mut guest: If<ResMut<Guest>>) {
    guest.end(Disconnected::OtherBuild("it replicates other components or messages".into()));
}

fn hear_prowess(notice: On<ClientNotice>, mut guest: If<ResMut<Guest>>) {
    match &notice.0 {
        ClientEvent::Refused { mismatch, .. } => {
            guest.end(Disconnected::OtherBuild(mismatch.to_string()));
        }
        ClientEvent::Lost { .. } => guest.end(Disconnected::Lost),
        _ => {}
    }
}

fn receive(
    mut guest: If<ResMut<Guest>>,
    mut client: If<ResMut<RenetClient>>,
    time: Res<Time<Real>>,
) {
    let Guest { socket, netcode, .. } = &mut **guest;
    let mut is_sound = true;
    socket.receive(|from, packet| {
        if is_sound
            && from == netcode.server_addr()
            && let Some(payload) = netcode.process_packet(packet)
        {
            is_sound = survives(|| client.process_packet(payload));
        }
    });
    if netcode.is_connected() {
        client.set_connected();
    }
    if !netcode.is_disconnected()
        && let Some((packet, to)) = netcode.update(time.delta())
    {
        socket.send(to, packet);
    }
    let reason = match netcode.disconnect_reason() {
        None if is_sound && !client.is_disconnected() => return,
        Some(DisconnectReason::ConnectionDenied) => Disconnected::Full,
        Some(DisconnectReason::ConnectTokenExpired) => Disconnected::Expired,
        Some(DisconnectReason::DisconnectedByServer) => Disconnected::Closed,
        Some(
            DisconnectReason::ConnectionRequestTimedOut
            | DisconnectReason::ConnectionResponseTimedOut,
        ) => Disconnected::NoAnswer,
        _ => Disconnected::Lost,
    };
    guest.end(reason);
}

fn send(mut guest: If<ResMut<Guest>>, mut client: If<ResMut<RenetClient>>) {
    let Guest { socket, netcode, .. } = &mut **guest;
    if !netcode.is_connected() {
        return;
    }
    for payload in client.get_packets_to_send() {
        if let Ok((to, packet)) = netcode.generate_payload_packet(&payload) {
            socket.send(to, packet);
        }
    }
}
