//! The server's end of every connection.

mod congestion;
mod connection;
mod inbox;
mod sender;
mod traffic;

use std::collections::{BTreeMap, VecDeque};
use std::fmt;

use connection::Connection;
use inbox::Inbox;
use sender::Sender;

use super::config::ServerConfig;
use super::packet::{MAX_DATAGRAM, MIN_DATAGRAM, Traffic, chunk_size, fragment_size};
use crate::id::{ActorId, GameData, StaleActor};
use crate::random::Secret;
use crate::replica::manifest::Manifest;
use crate::replica::message::Departure;
use crate::replica::server::{Arrears, ClientId, ReplicaServer, ServerEvent};
use crate::system::{AbilitySystem, MissingRows};
use crate::tuning::Tuning;

/// How one client's connection is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PeerStats {
    /// Datagrams and bytes.
    pub traffic: Traffic,
    /// Datagrams that it did not acknowledge in time.
    pub lost: u64,
    /// Commands performed.
    pub commands: u64,
    /// Of those, the ones that came after their tick.
    pub late_commands: u64,
    /// Commands that were unreadable or not its to give.
    pub refused_commands: u64,
    /// Whether its link cannot carry all that it should be sent. See [`ServerEvent::Congested`].
    pub is_congested: bool,
    /// How many bytes each send may carry at present.
    pub allowance: usize,
    /// How many bytes are waiting to be sent, or sent again.
    pub backlog: usize,
    /// How many ticks old the latest checkpoint is that it has acknowledged.
    pub checkpoint_age: u64,
    /// How many of the actors that it watches have changes waiting for room.
    pub waiting_actors: usize,
    /// The one-off cues and hits that were dropped for lack of room.
    pub dropped_cues_and_hits: u64,
}

/// The server's side of every connection.
///
/// On each tick: [`receive`](Self::receive) what has come, call [`before_step`](Self::before_step),
/// move the world, step the system, call [`after_step`](Self::after_step), then send what
/// [`poll_transmit`](Self::poll_transmit) gives.
///
/// # Examples
/// `arrived` and `send` stand for the game's transport. To test abilities without one, use a
/// [`Rig`](crate::net::Rig).
///
/// ```
/// # use prowess::prelude::*;
/// use prowess::net::{ClientId, Server, ServerConfig, ServerEvent};
///
/// let (mut system, game) = (AbilitySystem::new(60), Sandbox::default());
/// let mut server = Server::new(&mut system, ServerConfig::default());
/// // When the transport lets a client in:
/// server.connect(&mut system, ClientId(1));
///
/// // On each tick:
/// # let (arrived, send) = (Vec::<(ClientId, Vec<u8>)>::new(), |_: ClientId, _: Vec<u8>| ());
/// for (client, datagram) in arrived {
///     server.receive(client, &datagram).ok();
/// }
/// server.before_step(&mut system, &game);
/// while let Some(event) = server.poll_event() {
///     if let ServerEvent::Joined { client, .. } = event {
///         let hero = system.spawn();
///         server.set_owner(&mut system, hero, client)?;
///     }
/// }
/// system.step(&game);
/// server.after_step(&mut system);
/// while let Some((client, datagram)) = server.poll_transmit() {
///     send(client, datagram);
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Server {
    replica: ReplicaServer,
    manifest: Manifest,
    datagrams_per_send: usize,
    connections: BTreeMap<ClientId, Connection>,
    /// How many sessions there have been.
    sessions: u64,
    datagrams: VecDeque<(ClientId, Vec<u8>)>,
}

impl Server {
    /// Makes `system` the authority. Pass the same system to every other call.
    ///
    /// Draws that no client predicts become secret. The secret comes from the operating system,
    /// unless the game has given one to [`with_secret`](AbilitySystem::with_secret). No load or
    /// restore changes it.
    ///
    /// # Panics
    /// On `wasm32-unknown-unknown`, which has no randomness, if the game has given no secret.
    pub fn new(system: &mut AbilitySystem, config: ServerConfig) -> Self {
        let given = (system.secret() != 0).then(|| Secret::from_seed(system.secret()));
        let secret = given.or_else(Secret::from_os).expect(
            "this platform gives a server no randomness; \
             pass a random number to `AbilitySystem::with_secret`",
        );
        let manifest = Manifest::of_this_build(system.tick_rate());
        let ServerConfig { rules, datagrams_per_send, max_rewind, relevant_by_default } = config;
        let rules = (rules, manifest.codec());
        Self {
            replica: ReplicaServer::new(system, secret, rules, relevant_by_default, max_rewind),
            manifest,
            datagrams_per_send,
            connections: BTreeMap::new(),
            sessions: 0,
            datagrams: VecDeque::new(),
        }
    }

    /// Lets clients set `T` on their actors with [`set_input`](AbilitySystem::set_input).
    ///
    /// `check` sees each value first. It should clamp what is too great and return false for what
    /// is senseless, such as NaN.
    pub fn accept_input<T: GameData>(
        &mut self,
        check: impl Fn(&mut T) -> bool + Send + Sync + 'static,
    ) {
        self.replica.accept_input(check);
    }

    /// Expects a handshake from a client that the transport has let in. One that is connected
    /// already starts afresh.
    pub fn connect(&mut self, system: &mut AbilitySystem, client: ClientId) {
        self.connect_with_datagram_size(system, client, MAX_DATAGRAM);
    }

    /// As [`connect`](Self::connect), over a link whose datagrams may have no more than `bytes`, in
    /// either direction. Less than [`MIN_DATAGRAM`] counts as that.
    pub fn connect_with_datagram_size(
        &mut self,
        system: &mut AbilitySystem,
        client: ClientId,
        bytes: usize,
    ) {
        self.disconnect(system, client);
        let bytes = bytes.clamp(MIN_DATAGRAM, self.replica.rules.datagram_size.into());
        self.open(client, bytes as u16);
    }

    fn open(&mut self, client: ClientId, datagram_size: u16) {
        let ReplicaServer { tick, rate, .. } = self.replica;
        let inbox = Inbox::new(fragment_size(datagram_size));
        let sender = Sender::new(tick, rate, chunk_size(datagram_size), self.datagrams_per_send);
        self.connections.insert(client, Connection::new(tick, datagram_size, inbox, sender));
        self.replica.add(client);
    }

    /// Forgets a client's connection and releases its input.
    pub fn disconnect(&mut self, system: &mut AbilitySystem, client: ClientId) {
        self.close(system, client, Departure::Closed);
    }

    fn close(&mut self, system: &mut AbilitySystem, client: ClientId, reason: Departure) {
        self.connections.remove(&client);
        self.replica.remove(system, client, reason);
    }

    /// The clients that are connected.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.connections.keys().copied()
    }

    /// Gives an actor to a client, which then commands and predicts it, or takes it back. Give a
    /// client its hero's items too.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn set_owner(
        &mut self,
        system: &mut AbilitySystem,
        actor: ActorId,
        owner: impl Into<Option<ClientId>>,
    ) -> Result<(), StaleActor> {
        self.replica.set_owner(system, actor, owner.into())
    }

    /// The client that owns an actor.
    pub fn owner(&self, actor: ActorId) -> Option<ClientId> {
        self.replica.owner(actor)
    }

    /// Says whether a client is sent an actor. It is always sent its own. One that stops being
    /// relevant is despawned there. A spawn follows its maker, until this is called for the spawn
    /// and that client.
    ///
    /// Like ownership, this can be set before the client connects, and outlasts its connection.
    pub fn set_relevant(&mut self, actor: ActorId, client: ClientId, relevant: bool) {
        self.replica.set_relevant(actor, client, relevant);
    }

    /// Hides an actor from a client that does not own it, whatever its relevance, or stops hiding
    /// it. It lets a second source of rules, such as the transport's, overrule
    /// [`set_relevant`](Self::set_relevant) without undoing it. The actor's spawns follow it.
    pub fn set_hidden(&mut self, actor: ActorId, client: ClientId, hidden: bool) {
        self.replica.set_hidden(actor, client, hidden);
    }

    /// Forgets all that [`set_relevant`](Self::set_relevant) and [`set_hidden`](Self::set_hidden)
    /// have said about a client, such as one that will not come back.
    pub fn reset_relevance(&mut self, client: ClientId) {
        self.replica.reset_relevance(client);
    }

    /// Says how soon an actor's changes are sent when not all fit. The default is 1; one at 2 waits
    /// half as long. A client's own actors always go first.
    pub fn set_priority(&mut self, actor: ActorId, priority: f32) {
        self.replica.set_priority(actor, priority);
    }

    /// Replaces the tuning a second from now, here and on every client, on the same tick. Returns
    /// that tick. [`set_tuning`](AbilitySystem::set_tuning) reaches clients too, but late.
    ///
    /// # Errors
    /// If a declaration names a row that `tuning` lacks. Nothing changes.
    pub fn plan_tuning(&mut self, tuning: Tuning) -> Result<u64, MissingRows> {
        self.replica.plan_tuning(tuning)
    }

    /// Replaces the content a second from now, here and on every client, on the same tick. Returns
    /// that tick. [`ServerEvent::Reloaded`] then has the report.
    /// [`set_content`](AbilitySystem::set_content) reaches clients too, but late.
    ///
    /// # Errors
    /// If a formula names a row that the tuning will then lack. Nothing changes.
    #[cfg(feature = "content")]
    pub fn plan_content(&mut self, content: &crate::content::Content) -> Result<u64, MissingRows> {
        self.replica.plan_content(content.0.clone())
    }

    /// The next datagram to send, and to whom.
    pub fn poll_transmit(&mut self) -> Option<(ClientId, Vec<u8>)> {
        self.datagrams.pop_front()
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.replica.events.pop_front()
    }

    /// How a client's connection is doing, if it is connected.
    pub fn stats(&self, client: ClientId) -> Option<PeerStats> {
        let Connection { stats, sender, pressure, .. } = self.connections.get(&client)?;
        let Arrears { checkpoint_age, waiting_actors, dropped } = self.replica.arrears(client);
        Some(PeerStats {
            lost: sender.lost,
            is_congested: pressure.is_congested,
            allowance: sender.allowance(),
            backlog: sender.backlog(),
            checkpoint_age,
            waiting_actors,
            dropped_cues_and_hits: dropped,
            ..*stats
        })
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("tick", &self.replica.tick)
            .field("clients", &self.connections.len())
            .finish_non_exhaustive()
    }
}
