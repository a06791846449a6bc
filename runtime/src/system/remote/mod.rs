//! What a system does differently as a server or a client. The `net` module drives it.
//!
//! None of this is an actor's state: it is never saved, compared or rolled back.
#![cfg_attr(not(feature = "net"), allow(dead_code, unused_imports))]

mod claims;
mod command;
mod secrecy;

use std::collections::BTreeMap;

pub(crate) use claims::{Claim, Claims, Supply};
pub(crate) use command::Command;

use super::{AbilitySystem, Actor};
use crate::ability::{AbilityDef, NetPolicy, Refusal, Subject};
use crate::cue::Cue;
use crate::id::{AbilityRef, ActorId, Key, RunId};
use crate::init::{Controller, Role};
use crate::input::InputState;
use crate::time::{Moment, Span};

#[derive(Clone, Default)]
pub(crate) struct Remote {
    /// How long a wait on a client may last if it has no timeout of its own.
    pub(crate) patience: Option<Span>,
    pub(crate) claims: Claims,
    /// For an actor whose commands are running late on this tick, the tick that they were meant for.
    pub(crate) late: BTreeMap<ActorId, u64>,
    pub(crate) serving: Option<Serving>,
    pub(crate) predicting: Option<Predicting>,
}

#[derive(Clone, Default)]
pub(crate) struct Serving {
    /// Copies of the cues, since the game takes the originals.
    pub(crate) cues: Vec<Cue>,
    pub(crate) cues_copied: usize,
    pub(crate) refusals: Vec<(ActorId, AbilityRef, Refusal)>,
    /// When each cooldown last gave a charge back. A late command is never dated before that, so
    /// false stamps gain no rate.
    pub(crate) recovered: BTreeMap<(ActorId, u64), Moment>,
    /// The number of the client that owns each actor.
    pub(crate) owners: BTreeMap<ActorId, u64>,
    calls: secrecy::Calls,
}

#[derive(Clone, Default)]
pub(crate) struct Predicting {
    pub(crate) replaying: bool,
    /// The tick of the others' state that the player is looking at.
    pub(crate) seen: u64,
    /// New commands, each with the tick that it is for.
    pub(crate) journal: Vec<(u64, ActorId, Command)>,
    pub(crate) starts: Vec<Start>,
    /// Configs and actions stay on this machine. Only the presses that they make are predicted.
    pub(crate) devices: BTreeMap<ActorId, InputState>,
    /// The messages that the game has had, with their ticks, so that a replay repeats none.
    pub(crate) posted: BTreeMap<(RunId, Key), u64>,
    /// Cues that the game may take: the system's own, less the repeats, and the server's.
    pub(crate) cues: Vec<Cue>,
    /// Lasting cues whose causes this machine is not sent.
    pub(crate) foreign_cues: BTreeMap<ActorId, Vec<Cue>>,
}

/// A run that a client has predicted.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    pub(crate) run: RunId,
    pub(crate) ability: AbilityRef,
    pub(crate) grant: Key,
    /// Which activation of the grant it is.
    pub(crate) count: u32,
    pub(crate) tick: u64,
}

impl Actor {
    /// Whether this machine may begin a run of `def` by itself.
    #[inline]
    pub(crate) fn may_start(&self, def: &AbilityDef) -> bool {
        def.may_start(self.role, self.controller)
    }

    /// Whether the actor's player may begin a run of `def` here.
    pub(crate) fn input_may_start(&self, def: &AbilityDef) -> bool {
        /// A client cannot pile up more runs than this on an actor.
        const MOST_RUNS: usize = 256;
        let is_barred =
            || def.only_server_starts || self.abilities.runs.iter().nth(MOST_RUNS - 1).is_some();
        self.may_start(def) && !(self.controller == Controller::RemotePlayer && is_barred())
    }
}

impl AbilitySystem {
    /// Whether a client is simulating ticks again after a correction. Input is ignored meanwhile,
    /// and there are no events or cues to take.
    #[inline]
    pub fn is_replaying(&self) -> bool {
        self.predicting().is_some_and(|client| client.replaying)
    }

    #[inline]
    pub(crate) fn predicting(&self) -> Option<&Predicting> {
        self.remote.as_ref()?.predicting.as_ref()
    }

    #[inline]
    pub(crate) fn predicting_mut(&mut self) -> Option<&mut Predicting> {
        self.remote.as_mut()?.predicting.as_mut()
    }

    #[inline]
    pub(crate) fn serving_mut(&mut self) -> Option<&mut Serving> {
        self.remote.as_mut()?.serving.as_mut()
    }

    /// Whether this is a client that predicts the actor.
    #[inline]
    pub(crate) fn predicts(&self, actor: ActorId) -> bool {
        self.predicting().is_some() && self.role(actor) == Ok(Role::Owner)
    }

    /// Whether this is a server, and a client owns the actor.
    pub(crate) fn serves(&self, actor: ActorId) -> bool {
        let serving = self.remote.as_ref().is_some_and(|remote| remote.serving.is_some());
        serving && self.controller(actor) == Ok(Controller::RemotePlayer)
    }

    /// The timeout of a wait for the player that has none of its own.
    pub(crate) fn patience(&self, actor: ActorId, def: &AbilityDef) -> Option<Span> {
        let waits_on_client =
            self.serves(actor) || self.predicts(actor) && def.net != NetPolicy::Local;
        self.remote.as_ref()?.patience.filter(|_| waits_on_client)
    }

    /// When a cooldown that starts now counts from.
    #[inline]
    pub(crate) fn cooldown_date(&self, actor: ActorId, subject: Subject, now: Moment) -> Moment {
        let Some(remote) = self.remote.as_ref().filter(|_| !now.is_turns()) else { return now };
        let recovered = remote
            .serving
            .as_ref()
            .and_then(|server| server.recovered.get(&(actor, subject.key())));
        remote.late.get(&actor).map_or(now, |&meant| match recovered {
            Some(&recovered) if meant <= recovered.tick() => recovered.min(now),
            _ => Moment::at_tick(meant).min(now),
        })
    }

    #[inline]
    pub(crate) fn note_recovery(&mut self, actor: ActorId, subject: Subject, at: Moment) {
        if self.serves(actor) {
            self.serving_mut().map(|server| server.recovered.insert((actor, subject.key()), at));
        }
    }

    #[inline]
    pub(crate) fn note_start(&mut self, run: RunId, def: &AbilityDef, grant: Key, count: u32) {
        let tick = self.tick();
        if let Some(client) = self.predicting_mut().filter(|_| def.net == NetPolicy::Predicted) {
            client.starts.push(Start { run, ability: def.ability, grant, count, tick });
        }
    }

    pub(crate) fn note_refusal(&mut self, actor: ActorId, ability: AbilityRef, refusal: Refusal) {
        if self.serves(actor)
            && let Some(server) = self.serving_mut()
        {
            server.refusals.push((actor, ability, refusal));
        }
    }

    /// Keeps a copy of the cues that a server has not seen yet.
    #[inline]
    pub(crate) fn copy_cues(&mut self) {
        if let Some(server) = self.remote.as_mut().and_then(|remote| remote.serving.as_mut()) {
            server.cues.extend(self.world.cues.iter().skip(server.cues_copied));
            server.cues_copied = self.world.cues.len();
        }
    }
}
