//! The server's socket.

use std::net::SocketAddr;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, fs, io};

use bevy::prelude::*;
use bevy_replicon::prelude::RepliconChannels;
use bevy_replicon_renet::{RenetReceive, RenetSend, RenetServer, RenetServerPlugin};
use renetcode::{
    ConnectToken, NETCODE_KEY_BYTES, NetcodeServer, ServerAuthentication, ServerConfig,
    ServerResult,
};

use super::socket::{Socket, survives};
use super::token::time_of_day;
use super::{Token, connection_config};

/// It is the same for every game, since a token suits only the host whose key sealed it.
const PROTOCOL: u64 = u64::from_le_bytes(*b"prowess1");
const TOKEN_LIFE: Duration = Duration::from_secs(600);
/// A token file is kept young, so that a copy of it lasts nearly its whole life.
const RENEWAL: Duration = Duration::from_secs(60);
const TIMEOUT_SECONDS: i32 = 10;
/// Renetcode panics at more.
const MAX_GUESTS: usize = 1024;

/// Insert it to run replicon's server, and remove it to stop. It has a random key of its own, and
/// admits only the holders of its tokens.
#[derive(Resource)]
pub struct Host {
    socket: Socket,
    netcode: NetcodeServer,
    key: [u8; NETCODE_KEY_BYTES],
    address: SocketAddr,
    invited: u64,
    file: Option<TokenFile>,
}

struct TokenFile {
    path: PathBuf,
    bytes: Vec<u8>,
    renew_at: Duration,
}

/// Why a [`Host`] cannot start.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum HostError {
    /// The port is taken, or the address is not this machine's.
    #[error("cannot listen on {0}: {1}")]
    Bind(SocketAddr, #[source] io::Error),
    /// A token must say where the host is, and an address such as `0.0.0.0` does not.
    #[error("guests cannot reach {0}; give the address that they should use")]
    Unreachable(SocketAddr),
    /// It was asked to take too many.
    #[error("a host takes at most {MAX_GUESTS} guests")]
    TooManyGuests,
    /// The token's file cannot be written.
    #[error("cannot write the token to {0}: {1}")]
    TokenFile(PathBuf, #[source] io::Error),
}

impl Host {
    /// Listens on `address`, for at most `guests` at a time. Port 0 takes any that is free.
    ///
    /// # Errors
    /// If it cannot listen there, or the address is one that guests cannot use.
    pub fn bind(address: SocketAddr, guests: usize) -> Result<Self, HostError> {
        Self::bind_behind(address, address, guests)
    }

    /// Listens on `local` for guests that send to `public`, as behind a router.
    ///
    /// # Errors
    /// As [`bind`](Self::bind).
    pub fn bind_behind(
        local: SocketAddr,
        mut public: SocketAddr,
        guests: usize,
    ) -> Result<Self, HostError> {
        if public.ip().is_unspecified() {
            return Err(HostError::Unreachable(public));
        }
        if guests > MAX_GUESTS {
            return Err(HostError::TooManyGuests);
        }
        let socket = Socket::bind(local).map_err(|error| HostError::Bind(local, error))?;
        if public.port() == 0 {
            public.set_port(socket.address().map_err(|it| HostError::Bind(local, it))?.port());
        }
        let key = renetcode::generate_random_bytes();
        let netcode = NetcodeServer::new(ServerConfig {
            current_time: time_of_day(),
            max_clients: guests,
            protocol_id: PROTOCOL,
            public_addresses: vec![public],
            authentication: ServerAuthentication::Secure { private_key: key },
        });
        Ok(Self { socket, netcode, key, address: public, invited: 0, file: None })
    }

    /// Keeps an unused token in a file, as [`Token::write`] makes it. The file gets a new token when
    /// a guest has called and once a minute, and is removed when the host stops.
    ///
    /// # Errors
    /// If it cannot be written.
    pub fn with_token_file(mut self, path: impl Into<PathBuf>) -> Result<Self, HostError> {
        let path = path.into();
        self.file = Some(TokenFile { path: path.clone(), bytes: Vec::new(), renew_at: default() });
        self.renew_file().map_err(|error| HostError::TokenFile(path, error))?;
        Ok(self)
    }

    /// Where guests reach it.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// Makes a token for one more guest.
    pub fn invite(&mut self) -> Token {
        self.invited += 1;
        let (now, life) = (self.netcode.current_time().max(time_of_day()), TOKEN_LIFE.as_secs());
        let (id, at) = (self.invited, vec![self.address]);
        let sealed =
            ConnectToken::generate(now, PROTOCOL, life, id, TIMEOUT_SECONDS, at, None, &self.key);
        Token { sealed: Box::new(sealed.expect("it has one address")), host: self.address }
    }

    fn renew_file(&mut self) -> io::Result<()> {
        let now = self.netcode.current_time();
        let Some(mut file) = self.file.take_if(|file| file.renew_at <= now) else { return Ok(()) };
        let token = self.invite();
        let written = token.write(&file.path).map(|()| file.bytes = token.to_bytes());
        self.file = Some(TokenFile { renew_at: now + RENEWAL, ..file });
        written
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        for guest in self.netcode.clients_id() {
            if let ServerResult::ClientDisconnected { addr, payload: Some(payload), .. } =
                self.netcode.disconnect(guest)
            {
                self.socket.send(addr, payload);
            }
        }
        // Another host may have taken the file over.
        if let Some(TokenFile { path, bytes, .. }) = &self.file
            && Token::read(path).is_ok_and(|token| token.to_bytes() == *bytes)
        {
            fs::remove_file(path).ok();
        }
    }
}

/// It leaves the key out.
impl fmt::Debug for Host {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Host").field("address", &self.address).finish_non_exhaustive()
    }
}

pub(super) fn plugin(app: &mut App) {
    let receive = receive
        .in_set(RenetReceive)
        .after(RenetServerPlugin::update_system)
        .before(RenetServerPlugin::emit_server_events_system);
    app.add_systems(First, follow_resource)
        .add_systems(PreUpdate, receive)
        .add_systems(PostUpdate, send.in_set(RenetSend))
        .add_systems(Last, stop.run_if(on_message::<AppExit>));
}

/// A host that replaces another starts a frame after that has stopped, so that replicon sees both.
fn follow_resource(
    host: Option<Res<Host>>,
    channels: Res<RepliconChannels>,
    mut running: Local<Option<[u8; NETCODE_KEY_BYTES]>>,
    mut commands: Commands,
) {
    let wanted = host.map(|host| host.key);
    if running.take_if(|key| wanted != Some(*key)).is_some() {
        commands.remove_resource::<RenetServer>();
    } else if running.is_none() && wanted.is_some() {
        *running = wanted;
        commands.insert_resource(RenetServer::new(connection_config(&channels)));
    }
}

/// An app that exits may never drop its world.
fn stop(mut commands: Commands) {
    commands.remove_resource::<Host>();
}

fn receive(mut host: If<ResMut<Host>>, mut server: If<ResMut<RenetServer>>, time: Res<Time<Real>>) {
    let Host { socket, netcode, file, .. } = &mut **host;
    netcode.update(time.delta());
    socket.receive(|from, packet| {
        let result = netcode.process_packet(from, packet);
        // Only a call with a sound token is answered, and that token is now spent.
        if let (ServerResult::PacketToSend { .. }, Some(file)) = (&result, &mut *file) {
            file.renew_at = Duration::ZERO;
        }
        carry_out(result, socket, &mut server);
    });
    for guest in netcode.clients_id() {
        carry_out(netcode.update_client(guest), socket, &mut server);
    }
    for guest in server.disconnections_id() {
        carry_out(netcode.disconnect(guest), socket, &mut server);
    }
    if let Err(error) = host.renew_file() {
        log::error!("the token's file cannot be renewed: {error}");
    }
}

fn carry_out(result: ServerResult, socket: &Socket, server: &mut RenetServer) {
    match result {
        ServerResult::None => {}
        ServerResult::PacketToSend { addr, payload } => socket.send(addr, payload),
        ServerResult::Payload { client_id, payload } => {
            if !survives(|| _ = server.process_packet_from(payload, client_id)) {
                server.disconnect(client_id);
            }
        }
        ServerResult::ClientConnected { client_id, addr, payload, .. } => {
            server.add_connection(client_id);
            socket.send(addr, payload);
        }
        ServerResult::ClientDisconnected { client_id, addr, payload } => {
            server.remove_connection(client_id);
            payload.into_iter().for_each(|payload| socket.send(addr, payload));
        }
    }
}

fn send(mut host: If<ResMut<Host>>, mut server: If<ResMut<RenetServer>>) {
    let Host { socket, netcode, .. } = &mut **host;
    for guest in server.clients_id() {
        for payload in server.get_packets_to_send(guest).unwrap_or_default() {
            if let Ok((to, packet)) = netcode.generate_payload_packet(guest, &payload) {
                socket.send(to, packet);
            }
        }
    }
}
