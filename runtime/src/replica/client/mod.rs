//! A client: it runs ahead of the server, predicts its own actors, and replays when it was wrong.

mod commands;
mod confirm;
mod cues;
mod diff;
mod editions;
mod event;
mod happenings;
mod local;
mod messages;
mod mirror;
mod predict;
mod received;
mod replay;
mod runs;
mod spawns;

use std::collections::{BTreeSet, VecDeque};

pub(crate) use commands::Encoded;
pub use event::{ClientEvent, Tick};

use super::codec::Codec;
use super::edition::hash_files;
use super::manifest::Manifest;
use super::rules::Rules;
use crate::id::{ActorId, GameData};
use crate::system::{AbilitySystem, ChangeMark, Predicting, Remote};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stage {
    Connecting,
    Playing,
    Closed,
}

/// The statistics that do not concern datagrams.
#[derive(Clone, Copy, Default)]
pub(crate) struct Counts {
    pub(crate) lead: u64,
    pub(crate) corrections: u64,
    pub(crate) replayed_ticks: u64,
    pub(crate) agreed_tick: u64,
    pub(crate) checkpoints: u64,
    pub(crate) checkpoint_tick: u64,
}

pub(crate) struct ReplicaClient {
    pub(crate) stage: Stage,
    pub(crate) rate: u32,
    pub(crate) manifest: Manifest,
    /// The hash of the files of the content that the system had at the start.
    pub(crate) files: Option<u64>,
    pub(crate) rules: Rules,
    /// Numbers the names that this build declares.
    build: Codec,
    editions: editions::Editions,
    commands: commands::Commands,
    inbox: messages::Inbox,
    received: received::Received,
    /// When the actors that are only watched were last as the server has them.
    mirrored: ChangeMark,
    /// The spawns whose state has come since lags were last set.
    arrived_spawns: BTreeSet<ActorId>,
    prediction: predict::Prediction,
    starts: confirm::PredictedStarts,
    cues: cues::CueHistory,
    /// What has happened on the server and has yet to be given to the game.
    happenings: Vec<happenings::Arrived>,
    pub(crate) seen: Option<u64>,
    pub(crate) events: VecDeque<ClientEvent>,
    pub(crate) stats: Counts,
}

impl ReplicaClient {
    pub(crate) fn new(system: &mut AbilitySystem) -> Self {
        let cues = mirror::clear(system);
        system.change_world(|world| world.secret = None);
        let predicting = Some(Predicting { cues, ..Predicting::default() });
        system.set_remote(Remote { predicting, ..Remote::default() });
        let manifest = Manifest::of_this_build(system.tick_rate());
        let (build, catalog) = (manifest.codec(), system.world().catalog.clone());
        Self {
            stage: Stage::Connecting,
            rate: system.tick_rate(),
            files: hash_files(&catalog),
            rules: Rules::default(),
            editions: editions::Editions::new(catalog, &build),
            build,
            manifest,
            commands: commands::Commands::default(),
            inbox: messages::Inbox::default(),
            received: received::Received::default(),
            mirrored: ChangeMark::default(),
            arrived_spawns: BTreeSet::new(),
            prediction: predict::Prediction::default(),
            starts: confirm::PredictedStarts::default(),
            cues: cues::CueHistory::default(),
            happenings: Vec::new(),
            seen: None,
            events: VecDeque::new(),
            stats: Counts::default(),
        }
    }

    /// The system's tick of the latest state that has come.
    pub(crate) fn server_tick(&self) -> u64 {
        self.prediction.timeline.system_tick(self.inbox.tick)
    }

    pub(crate) fn seen_tick(&self) -> u64 {
        self.seen.unwrap_or(self.server_tick())
    }

    pub(crate) fn state_tick<T: GameData>(&self, actor: ActorId) -> Option<u64> {
        let tick = self.received.state_tick::<T>(actor)?;
        Some(self.prediction.timeline.system_tick(tick))
    }

    pub(crate) fn owned(&self) -> impl Iterator<Item = ActorId> {
        self.prediction.owned.difference(&self.prediction.spawns).copied()
    }

    pub(crate) fn report(&mut self, event: ClientEvent) {
        const MAX_UNREAD: usize = 1 << 20;
        if self.events.len() == MAX_UNREAD {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    pub(crate) fn end(&mut self, why: ClientEvent) {
        if std::mem::replace(&mut self.stage, Stage::Closed) != Stage::Closed {
            self.report(why);
        }
    }
}
