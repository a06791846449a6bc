//! The authority: it performs clients' commands and sends them what has changed.

mod commands;
mod inbox;
mod outbox;
mod peer;
mod publish;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;

use commands::InputCheck;
use peer::{Peer, Stage};
use serde::{Deserialize, Serialize};

use super::packet::{Departure, Message, PacketError, Traffic, decode};
use crate::id::data::Data;
use crate::id::{ActorId, GameData, StaleActor};
use crate::init::Controller;
use crate::random::Secret;
use crate::replica::codec::EncodeError;
use crate::replica::manifest::{Manifest, Mismatch};
use crate::replica::rules::{ServerConfig, in_ticks};
use crate::system::{AbilitySystem, ChangeMark, MissingRows, Remote, Serving};
use crate::time::secs;
use crate::tuning::Tuning;

/// The transport's name for a client. It must not be one that the client can choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClientId(pub u64);

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "client {}", self.0)
    }
}

/// Something that happened to a [`Server`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A client's build matches, and it is being sent the world.
    #[non_exhaustive]
    Joined {
        /// Which.
        client: ClientId,
    },
    /// A client's build does not match. It is told how, and then times out.
    #[non_exhaustive]
    Refused {
        /// Which.
        client: ClientId,
        /// What differs.
        mismatch: Mismatch,
    },
    /// A client is gone and its input is released. It still owns its actors, should it come back.
    #[non_exhaustive]
    Left {
        /// Which.
        client: ClientId,
        /// Why.
        reason: Departure,
    },
    /// An actor's state cannot be sent.
    #[non_exhaustive]
    Unsendable {
        /// Which.
        actor: ActorId,
        /// Why.
        error: EncodeError,
    },
}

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
}

/// The server's side of every connection.
///
/// On each tick: [`receive`](Self::receive) what has come, call [`before_step`](Self::before_step),
/// move the world, step the system, call [`after_step`](Self::after_step), then send what
/// [`poll_transmit`](Self::poll_transmit) gives.
pub struct Server {
    config: ServerConfig,
    manifest: Manifest,
    names: Vec<u8>,
    tick: u64,
    rate: u32,
    peers: BTreeMap<ClientId, Peer>,
    owners: BTreeMap<ActorId, ClientId>,
    /// For an actor, the clients to which its relevance is not the default, connected or not.
    exceptions: BTreeMap<ActorId, BTreeSet<ClientId>>,
    priorities: BTreeMap<ActorId, f32>,
    inputs: BTreeMap<&'static str, InputCheck>,
    views: publish::Views,
    mark: ChangeMark,
    next_send: u64,
    /// The tuning that clients have, and those that they have been told are coming.
    tuning: Tuning,
    planned: VecDeque<(u64, Tuning)>,
    datagrams: VecDeque<(ClientId, Vec<u8>)>,
    events: VecDeque<ServerEvent>,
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
        system.change_world(|world| world.secret = Some(secret));
        let (patience, serving) = (Some(config.rules.patience), Some(Serving::default()));
        system.set_remote(Remote { patience, serving, ..Remote::default() });
        let manifest = Manifest::of_this_build(system.tick_rate());
        Self {
            config,
            names: manifest.names(),
            manifest,
            tick: system.tick(),
            rate: system.tick_rate(),
            peers: BTreeMap::new(),
            owners: BTreeMap::new(),
            exceptions: BTreeMap::new(),
            priorities: BTreeMap::new(),
            inputs: BTreeMap::new(),
            views: publish::Views::default(),
            mark: ChangeMark::default(),
            next_send: 0,
            tuning: system.tuning().clone(),
            planned: VecDeque::new(),
            datagrams: VecDeque::new(),
            events: VecDeque::new(),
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
        let read = move |bytes: &[u8]| {
            let mut value = decode::<T>(bytes).ok()?;
            check(&mut value).then(|| Data::new(value))
        };
        self.inputs.insert(T::NAME, Box::new(read));
    }

    /// Expects a handshake from a client that the transport has let in. One that is connected
    /// already starts afresh.
    pub fn connect(&mut self, system: &mut AbilitySystem, client: ClientId) {
        self.disconnect(system, client);
        let mut peer = Peer::new(self.tick);
        peer.owned.extend(
            self.owners.iter().filter(|(_, owner)| **owner == client).map(|(&actor, _)| actor),
        );
        peer.exceptions.extend(self.exceptions_for(client));
        self.peers.insert(client, peer);
    }

    /// Forgets a client's connection and releases its input.
    pub fn disconnect(&mut self, system: &mut AbilitySystem, client: ClientId) {
        self.drop_peer(system, client, Departure::Closed);
    }

    fn drop_peer(&mut self, system: &mut AbilitySystem, client: ClientId, reason: Departure) {
        if let Some(peer) = self.peers.remove(&client) {
            peer.owned.iter().for_each(|&actor| self.release_input(system, actor));
            self.events.push_back(ServerEvent::Left { client, reason });
        }
    }

    /// Releases the buttons, targeting and input values that a client set on an actor.
    fn release_input(&self, system: &mut AbilitySystem, actor: ActorId) {
        system.release_all(actor).ok();
        system.cancel_targeting(actor).ok();
        system.change_world(|world| {
            if let Some(state) = world.actors.edit(actor).ok().and_then(|it| it.state.used_mut()) {
                state.values.retain(|data| !self.inputs.contains_key(data.declaration.name));
            }
        });
        if let Some((remote, _)) = system.remote_mut() {
            remote.claims.forget(actor, None);
        }
    }

    /// The clients that are connected.
    pub fn clients(&self) -> impl Iterator<Item = ClientId> {
        self.peers.keys().copied()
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
        let owner = owner.into();
        system.controller(actor)?;
        if self.owner(actor) == owner {
            return Ok(());
        }
        self.release_input(system, actor);
        if let Some(peer) = self.owners.remove(&actor).and_then(|old| self.peers.get_mut(&old)) {
            peer.owned.remove(&actor);
            peer.outbox.mark_dirty(actor.index() as u32);
        }
        self.owners.extend(owner.map(|owner| (actor, owner)));
        if let Some(serving) = system.serving_mut() {
            serving.owners.remove(&actor);
            serving.owners.extend(owner.map(|owner| (actor, owner.0)));
        }
        if let Some(peer) = owner.and_then(|owner| self.peers.get_mut(&owner)) {
            peer.owned.insert(actor);
            peer.outbox.mark_dirty(actor.index() as u32);
        }
        system.set_controller(
            actor,
            if owner.is_some() { Controller::RemotePlayer } else { Controller::None },
        )
    }

    /// The client that owns an actor.
    pub fn owner(&self, actor: ActorId) -> Option<ClientId> {
        self.owners.get(&actor).copied()
    }

    /// Says whether a client is sent an actor. It is always sent its own. One that stops being
    /// relevant is despawned there.
    ///
    /// Like ownership, this can be set before the client connects, and outlasts its connection.
    pub fn set_relevant(&mut self, actor: ActorId, client: ClientId, relevant: bool) {
        let is_exception = relevant != self.config.relevant_by_default;
        if is_exception {
            self.exceptions.entry(actor).or_default().insert(client);
        } else if let Some(clients) = self.exceptions.get_mut(&actor) {
            clients.remove(&client);
        }
        let Some(peer) = self.peers.get_mut(&client) else { return };
        if if is_exception { peer.exceptions.insert(actor) } else { peer.exceptions.remove(&actor) }
        {
            peer.outbox.mark_dirty(actor.index() as u32);
        }
    }

    /// Forgets all that [`set_relevant`](Self::set_relevant) has said about a client, such as one
    /// that will not come back.
    pub fn reset_relevance(&mut self, client: ClientId) {
        for actor in self.exceptions_for(client).collect::<Vec<_>>() {
            self.set_relevant(actor, client, self.config.relevant_by_default);
        }
    }

    fn exceptions_for(&self, client: ClientId) -> impl Iterator<Item = ActorId> {
        let named = self.exceptions.iter().filter(move |(_, clients)| clients.contains(&client));
        named.map(|(&actor, _)| actor)
    }

    /// Says how soon an actor's changes are sent when not all fit. The default is 1; one at 2 waits
    /// half as long. A client's own actors always go first.
    pub fn set_priority(&mut self, actor: ActorId, priority: f32) {
        self.priorities.insert(actor, priority.max(f32::MIN_POSITIVE));
    }

    /// Replaces the tuning a second from now, here and on every client, on the same tick. Returns
    /// that tick. [`set_tuning`](AbilitySystem::set_tuning) reaches clients too, but late.
    ///
    /// # Errors
    /// If a declaration names a row that `tuning` lacks. Nothing changes.
    pub fn plan_tuning(&mut self, tuning: Tuning) -> Result<u64, MissingRows> {
        MissingRows::check(&tuning)?;
        let tick = self.tick + in_ticks(secs(1.0), self.rate);
        self.broadcast(&Message::Tuning { tick, tuning: tuning.clone() });
        self.planned.push_back((tick, tuning));
        Ok(tick)
    }

    fn broadcast(&mut self, message: &Message) {
        for peer in self.peers.values_mut().filter(|peer| peer.is_playing()) {
            peer.outbox.stream.push(message);
        }
    }

    /// Takes a datagram from a client.
    ///
    /// # Errors
    /// If it was dropped. A game can ignore this.
    pub fn receive(&mut self, client: ClientId, datagram: &[u8]) -> Result<(), PacketError> {
        let peer = self.peers.get_mut(&client).ok_or(PacketError::NotConnected)?;
        let outcome = peer.receive(datagram, self.tick, self.rate, &self.names);
        peer.stats.traffic.count_received(datagram, outcome.is_err());
        let Some(hello) = outcome? else { return Ok(()) };

        let matches = hello.digest == self.manifest.digest;
        peer.epoch = hello.epoch;
        peer.stage = if matches { Stage::Joining } else { Stage::Refused };
        if !matches {
            peer.outbox.stream.push(&Message::Refused(self.manifest.clone()));
            let mismatch = self.manifest.digest.compare(hello.digest);
            self.events.push_back(ServerEvent::Refused { client, mismatch });
            return Ok(());
        }
        peer.outbox.stream.push(&Message::Welcome {
            rules: self.config.rules.clone(),
            tuning: self.tuning.clone(),
        });
        for (tick, tuning) in self.planned.iter().cloned() {
            peer.outbox.stream.push(&Message::Tuning { tick, tuning });
        }
        self.events.push_back(ServerEvent::Joined { client });
        Ok(())
    }

    /// The next datagram to send, and to whom.
    pub fn poll_transmit(&mut self) -> Option<(ClientId, Vec<u8>)> {
        self.datagrams.pop_front()
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<ServerEvent> {
        self.events.pop_front()
    }

    /// How a client's connection is doing, if it is connected.
    pub fn stats(&self, client: ClientId) -> Option<PeerStats> {
        self.peers.get(&client).map(|peer| PeerStats { lost: peer.outbox.lost, ..peer.stats })
    }
}

impl fmt::Debug for Server {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Server")
            .field("tick", &self.tick)
            .field("clients", &self.peers.len())
            .finish_non_exhaustive()
    }
}
