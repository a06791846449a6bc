//! A client: it runs ahead of the server, predicts its own actors, and replays when it was wrong.

mod commands;
mod confirm;
mod cues;
mod diff;
mod happenings;
mod mirror;
mod predict;
mod receive;
mod received;
mod replay;
mod time_sync;

use std::collections::VecDeque;
use std::time::Duration;

use crate::ability::Refusal;
use crate::id::{AbilityRef, ActorId, RunId};
use crate::net::packet::{Acks, Departure, Traffic};
use crate::net::stream::Receiver;
use crate::replica::codec::EncodeError;
use crate::replica::happening::Happening;
use crate::replica::manifest::{Manifest, Mismatch};
use crate::replica::rules::Rules;
use crate::system::{AbilitySystem, Predicting, Remote};

/// Something that happened to a [`Client`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// The server accepted the handshake.
    Joined,
    /// The server is another build. The connection is over.
    #[non_exhaustive]
    Refused {
        /// What differs.
        mismatch: Mismatch,
    },
    /// The server fell silent, or sent what cannot be read. The connection is over.
    #[non_exhaustive]
    Lost {
        /// Which of the two.
        reason: Departure,
    },
    /// An actor is now in the system. When it leaves, the system reports it despawned.
    #[non_exhaustive]
    Appeared {
        /// Which.
        actor: ActorId,
    },
    /// This client now commands and predicts the actor.
    #[non_exhaustive]
    Gained {
        /// Which.
        actor: ActorId,
    },
    /// This client now only watches the actor.
    #[non_exhaustive]
    Yielded {
        /// Which.
        actor: ActorId,
    },
    /// The server began a run that was predicted.
    #[non_exhaustive]
    Confirmed {
        /// The prediction's key.
        run: RunId,
        /// Which ability.
        ability: AbilityRef,
    },
    /// The server did not begin a run that was predicted. All that it did is undone.
    #[non_exhaustive]
    Rejected {
        /// The prediction's key.
        run: RunId,
        /// Which ability.
        ability: AbilityRef,
        /// The server's reason, or [`Refusal::Network`] if it gave none.
        refusal: Refusal,
    },
    /// The prediction for `tick` was wrong, and the ticks since are being replayed.
    #[non_exhaustive]
    Corrected {
        /// The tick of the server's state.
        tick: u64,
    },
    /// An actor's state could not be read, as when it has a tag made at run time that this
    /// machine lacks. What was there before stays.
    #[non_exhaustive]
    Unreadable {
        /// The actor's [`index`](ActorId::index).
        index: usize,
    },
    /// A command was not sent.
    #[non_exhaustive]
    Unsendable {
        /// Whom it was for.
        actor: ActorId,
        /// Why.
        error: EncodeError,
    },
}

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
}

/// A tick that the game must simulate: move the world, then step the system once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Tick {
    number: u64,
    replay: bool,
}

impl Tick {
    /// What the system's tick will be after the step.
    pub fn number(self) -> u64 {
        self.number
    }

    /// Whether it has been simulated before. If so, read no new input and draw nothing.
    pub fn is_replay(self) -> bool {
        self.replay
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Connecting,
    Playing,
    Closed,
}

/// One connection to a [`Server`](super::Server).
///
/// On each frame: [`receive`](Self::receive) what has come, simulate ticks for as long as
/// [`next_tick`](Self::next_tick) gives them, then send what [`poll_transmit`](Self::poll_transmit)
/// gives. `now` is any clock that only goes forward.
///
/// The game presses, activates and confirms on the system just as it does offline.
pub struct ReplicaClient {
    stage: Stage,
    epoch: u32,
    rate: u32,
    manifest: Manifest,
    names: Vec<u8>,
    rules: Rules,
    last_received: Option<Duration>,
    acks: Acks,
    stream: Receiver,
    time_sync: time_sync::TimeSync,
    commands: commands::Uplink,
    received: received::Replica,
    prediction: predict::Prediction,
    starts: confirm::PredictedStarts,
    cues: cues::CueHistory,
    /// What has happened on the server and has yet to be given to the game, with the ticks.
    happenings: Vec<(u64, ActorId, Happening)>,
    seen: Option<u64>,
    events: VecDeque<ClientEvent>,
    stats: ClientStats,
}

impl ReplicaClient {
    /// Makes `system` a mirror of a server's, despawning all that it holds. From now on only the
    /// server spawns actors. Pass the same system to every other call.
    ///
    /// `epoch` must differ from that of this client's last connection, whose stray datagrams are
    /// then dropped. A counter or the time of day will do.
    pub fn new(system: &mut AbilitySystem, epoch: u32) -> Self {
        let cues = mirror::clear(system);
        system.change_world(|world| world.secret = None);
        let predicting = Some(Predicting { cues, ..Predicting::default() });
        system.set_remote(Remote { predicting, ..Remote::default() });
        let manifest = Manifest::of_this_build(system.tick_rate());
        Self {
            stage: Stage::Connecting,
            epoch,
            rate: system.tick_rate(),
            names: manifest.names(),
            manifest,
            rules: Rules::default(),
            last_received: None,
            acks: Acks::default(),
            stream: Receiver::default(),
            time_sync: time_sync::TimeSync::new(system.tick_rate()),
            commands: commands::Uplink::default(),
            received: received::Replica::default(),
            prediction: predict::Prediction::default(),
            starts: confirm::PredictedStarts::default(),
            cues: cues::CueHistory::default(),
            happenings: Vec::new(),
            seen: None,
            events: VecDeque::new(),
            stats: ClientStats::default(),
        }
    }

    /// Whether the handshake is done and the connection is not over.
    pub fn is_connected(&self) -> bool {
        self.stage == Stage::Playing
    }

    /// The tick of the latest state that has come. Other actors are as they were then.
    pub fn server_tick(&self) -> u64 {
        self.received.tick
    }

    /// The actors that this client predicts.
    pub fn owned(&self) -> impl Iterator<Item = ActorId> {
        self.prediction.owned.iter().copied()
    }

    /// For a game that draws others some way behind [`server_tick`](Self::server_tick): says which
    /// tick the player sees, so that the server checks shots against that one.
    pub fn set_seen_tick(&mut self, tick: impl Into<Option<u64>>) {
        self.seen = tick.into();
    }

    /// The next thing that has happened.
    pub fn poll_event(&mut self) -> Option<ClientEvent> {
        self.events.pop_front()
    }

    /// How the connection is doing.
    pub fn stats(&self) -> ClientStats {
        ClientStats { round_trip: self.time_sync.round_trip, ..self.stats }
    }

    fn report(&mut self, event: ClientEvent) {
        const MAX_UNREAD: usize = 1 << 20;
        if self.events.len() == MAX_UNREAD {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    fn end(&mut self, why: ClientEvent) {
        if std::mem::replace(&mut self.stage, Stage::Closed) != Stage::Closed {
            self.report(why);
        }
    }
}

impl std::fmt::Debug for ReplicaClient {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ReplicaClient")
            .field("connected", &self.is_connected())
            .field("stats", &self.stats())
            .finish_non_exhaustive()
    }
}
