//! The client's end of a connection.

mod receive;
mod receiver;
mod time_sync;
mod uplink;

use std::time::Duration;

use super::packet::{Acks, Traffic, fragment_size};
use crate::id::{ActorId, GameData};
use crate::replica::client::{ClientEvent, ReplicaClient, Stage, Tick};
use crate::replica::message::Departure;
use crate::replica::rules::in_ticks;
use crate::system::AbilitySystem;
use crate::target::Game;

/// How a client's connection is doing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ClientStats {
    /// Datagrams and bytes.
    pub traffic: Traffic,
    /// The time to the server and back.
    pub round_trip: Duration,
    /// How many ticks it is ahead of the latest state that it has heard of.
    pub lead: u64,
    /// How often a prediction was wrong.
    pub corrections: u64,
    /// The ticks simulated again for those.
    pub replayed_ticks: u64,
    /// The latest tick for which the prediction was found right.
    pub agreed_tick: u64,
    /// How many checkpoints have come: the server's state of all its own actors on one tick.
    pub checkpoints: u64,
    /// The tick of the latest of those.
    pub checkpoint_tick: u64,
    /// Whether the link cannot carry all that it should be sent. See [`ClientEvent::Congested`].
    pub is_congested: bool,
    /// How many values of [`set_input`](AbilitySystem::set_input) are waiting for room.
    pub deferred_inputs: usize,
}

/// One connection to a [`Server`](super::Server).
///
/// On each frame: [`receive`](Self::receive) what has come, simulate ticks for as long as
/// [`next_tick`](Self::next_tick) gives them, then send what [`poll_transmit`](Self::poll_transmit)
/// gives. `now` is any clock that only goes forward.
///
/// The game presses, activates and confirms on the system just as it does offline.
///
/// # Examples
/// `arrived` and `send` stand for the game's transport.
///
/// ```
/// # use prowess::prelude::*;
/// use prowess::net::Client;
///
/// let (mut system, game) = (AbilitySystem::new(60), Sandbox::default());
/// let mut client = Client::new(&mut system, 1); // another number for each connection
/// let start = std::time::Instant::now();
///
/// // On each frame:
/// # let (arrived, send) = (Vec::<Vec<u8>>::new(), |_: Vec<u8>| ());
/// let now = start.elapsed();
/// for datagram in arrived {
///     client.receive(now, &datagram).ok();
/// }
/// while let Some(tick) = client.next_tick(now, &mut system, &game) {
///     if !tick.is_replay() {
///         // Press and release here, for the actors in `client.owned()`.
///     }
///     system.step(&game);
/// }
/// while let Some(datagram) = client.poll_transmit(now) {
///     send(datagram);
/// }
/// ```
pub struct Client {
    replica: ReplicaClient,
    epoch: u32,
    /// The key of the datagrams, once the server has said it.
    session: Option<u32>,
    last_received: Option<Duration>,
    acks: Acks,
    receiver: receiver::Receiver,
    time_sync: time_sync::TimeSync,
    uplink: uplink::Uplink,
    traffic: Traffic,
    is_congested: bool,
}

impl Client {
    /// Makes `system` a mirror of a server's, despawning all that it holds. From now on only the
    /// server spawns actors. Pass the same system to every other call.
    ///
    /// `epoch` must differ from that of this client's last connection, whose stray datagrams are
    /// then dropped. A counter or the time of day will do.
    pub fn new(system: &mut AbilitySystem, epoch: u32) -> Self {
        Self {
            replica: ReplicaClient::new(system),
            epoch,
            session: None,
            last_received: None,
            acks: Acks::default(),
            receiver: receiver::Receiver::default(),
            time_sync: time_sync::TimeSync::new(system.tick_rate()),
            uplink: uplink::Uplink::default(),
            traffic: Traffic::default(),
            is_congested: false,
        }
    }

    /// The next tick to simulate, if one is due. Call it until it gives none, and for each tick
    /// move the world and then step the system exactly once.
    ///
    /// This is where the server's state reaches the system. After a wrong prediction it restores
    /// the client's own actors and hands out the ticks since then again, so movement that keeps its
    /// state in the system is replayed too.
    pub fn next_tick(
        &mut self,
        now: Duration,
        system: &mut AbilitySystem,
        game: &dyn Game,
    ) -> Option<Tick> {
        let ReplicaClient { rate, ref rules, .. } = self.replica;
        let timeout = in_ticks(rules.timeout, rate) as f64 / f64::from(rate);
        if now.saturating_sub(self.last_received.unwrap_or(now)).as_secs_f64() > timeout {
            self.replica.end(ClientEvent::Lost { reason: Departure::TimedOut });
        }
        self.replica.set_room(self.uplink.room());
        let tick = self.replica.next_tick(system, game, self.time_sync.target(now));
        let size = fragment_size(self.replica.rules.datagram_size);
        self.replica.take_requests().for_each(|request| self.uplink.push(request, size));
        tick
    }

    /// Whether the handshake is done and the connection is not over.
    pub fn is_connected(&self) -> bool {
        self.replica.stage == Stage::Playing
    }

    /// The tick of the latest state that has come. Other actors are as they were then.
    pub fn server_tick(&self) -> u64 {
        self.replica.server_tick()
    }

    /// The server's tick on which another's actor had the `T` that it has now. Ask after
    /// [`next_tick`](Self::next_tick). It is before [`server_tick`](Self::server_tick) if the state
    /// has not changed since, or if later news of it is lost or waiting.
    pub fn state_tick<T: GameData>(&self, actor: ActorId) -> Option<u64> {
        self.replica.state_tick::<T>(actor)
    }

    /// How many ticks the server lets pass between two sends.
    pub fn send_interval(&self) -> u64 {
        in_ticks(self.replica.rules.send_interval, self.replica.rate)
    }

    /// The actors that this client predicts.
    pub fn owned(&self) -> impl Iterator<Item = ActorId> {
        self.replica.owned()
    }

    /// For a game that draws others some way behind [`server_tick`](Self::server_tick): says which
    /// tick the player sees, so that the server checks shots against that one.
    pub fn set_seen_tick(&mut self, tick: impl Into<Option<u64>>) {
        self.replica.seen = tick.into();
    }

    /// The tick that the player sees: the one that was [set](Self::set_seen_tick), or else
    /// [`server_tick`](Self::server_tick).
    pub fn seen_tick(&self) -> u64 {
        self.replica.seen_tick()
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.replica.events.pop_front()
    }

    /// How the connection is doing.
    pub fn stats(&self) -> ClientStats {
        let counts = self.replica.stats;
        ClientStats {
            traffic: self.traffic,
            round_trip: self.time_sync.round_trip,
            lead: counts.lead,
            corrections: counts.corrections,
            replayed_ticks: counts.replayed_ticks,
            agreed_tick: counts.agreed_tick,
            checkpoints: counts.checkpoints,
            checkpoint_tick: counts.checkpoint_tick,
            is_congested: self.is_congested,
            deferred_inputs: self.replica.deferred_inputs(),
        }
    }
}

impl std::fmt::Debug for Client {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Client")
            .field("connected", &self.is_connected())
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
