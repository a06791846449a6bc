//! What a system does differently as a server or a client. The `net` module drives it.
//!
//! None of this is an actor's state: it is never saved, compared or rolled back.
#![cfg_attr(not(feature = "net"), allow(dead_code, unused_imports))]

mod claims;
mod command;
mod device;
mod history;
mod hits;
mod intent;
mod leases;
mod notes;
#[cfg(feature = "net")]
mod relay;
mod secrecy;

pub(crate) use claims::{Claim, Claims, Supply};
pub(crate) use command::Command;
pub(crate) use leases::Birth;
pub(crate) use notes::Note;

use std::collections::{BTreeMap, BTreeSet};

use super::AbilitySystem;
use super::activity::Shown;
use crate::ability::{AbilityDef, Backdating, NetPolicy, Refusal};
use crate::actor::Actor;
use crate::cue::Cue;
use crate::effect::World;
use crate::id::{AbilityRef, ActorId, GrantId, Key, RunId};
use crate::init::{Controller, Role};
use crate::input::InputState;
use crate::time::Span;
use crate::trigger::GameplayEvent;

#[derive(Clone, Default)]
pub(crate) struct Remote {
    /// How long a wait on a client may last if it has no timeout of its own.
    pub(crate) patience: Option<Span>,
    pub(crate) claims: Claims,
    pub(crate) backdating: Backdating,
    pub(crate) intents: intent::Intents,
    pub(crate) serving: Option<Serving>,
    pub(crate) predicting: Option<Predicting>,
}

#[derive(Clone, Default)]
pub(crate) struct Serving {
    /// How many of the unread cues are among the notes.
    pub(crate) cues_copied: usize,
    pub(crate) notes: Vec<Note>,
    pub(crate) refusals: Vec<(ActorId, AbilityRef, Refusal)>,
    /// The number of the client that owns each actor.
    pub(crate) owners: BTreeMap<ActorId, u64>,
    /// The predicted runs that clients' actors have begun, each with that client's number.
    pub(crate) starts: Vec<(u64, Start)>,
    /// What the server last wrote here, so that it notices a copy of the system. A load or a
    /// restore takes it away.
    pub(crate) stamp: Option<u64>,
    /// The actors whose records have been loaded or restored since the server last looked.
    pub(crate) replaced: Vec<ActorId>,
    pub(crate) calls: secrecy::Calls,
    /// Each actor that has leases, with each id that is leased to it.
    pub(crate) leased: BTreeSet<(ActorId, ActorId)>,
    /// The spawns that have been made since the server last looked.
    pub(crate) births: Vec<Birth>,
}

#[derive(Clone, Default)]
pub(crate) struct Predicting {
    pub(crate) replaying: bool,
    /// Whether the server has loaded or restored since the last replay.
    pub(crate) has_new_timeline: bool,
    /// The tick of the others' state that the player is looking at.
    pub(crate) seen: u64,
    /// New commands, each with the tick that it is for.
    pub(crate) journal: Vec<(u64, ActorId, Command)>,
    pub(crate) starts: Vec<Start>,
    /// The spawns that have been predicted since the client last looked.
    pub(crate) spawned: Vec<ActorId>,
    /// Configs and actions stay on this machine. Only the presses that they make are predicted.
    pub(crate) devices: BTreeMap<ActorId, InputState>,
    /// The messages that the game has had, with their ticks, so that a replay repeats none.
    pub(crate) posted: BTreeMap<(RunId, Key), u64>,
    /// The gameplay events that the game has had and the server has yet to send, with their ticks.
    pub(crate) events: Vec<(u64, ActorId, GameplayEvent)>,
    pub(crate) hits: hits::PredictedHits,
    pub(crate) shown: BTreeMap<ActorId, Shown>,
    /// The actors whose timelines may differ from what the game has been told.
    pub(crate) unannounced: BTreeSet<ActorId>,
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

impl AbilitySystem {
    /// Whether a client is simulating ticks again after a correction. Input is ignored meanwhile,
    /// and there are no events or cues to take.
    #[inline]
    pub fn is_replaying(&self) -> bool {
        self.predicting().is_some_and(|client| client.replaying)
    }

    /// Makes it a server or a client.
    pub(crate) fn set_remote(&mut self, remote: Remote) {
        self.remote = Some(Box::new(remote));
    }

    /// Its part as a server or a client, beside the actors that this is about.
    pub(crate) fn remote_mut(&mut self) -> Option<(&mut Remote, &World<Actor>)> {
        Some((self.remote.as_deref_mut()?, &self.world))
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

    /// Whether the actor has been despawned. A client may simply not have been sent it yet.
    pub(crate) fn is_gone(&self, actor: ActorId) -> bool {
        let slot = self.world.actors.slots.get(actor.index());
        let is_ahead = slot.is_none_or(|slot| slot.generation <= actor.generation());
        !(self.contains(actor) || is_ahead && self.predicting().is_some())
    }

    /// Whether this is a server, and a client owns the actor.
    pub(crate) fn serves(&self, actor: ActorId) -> bool {
        let serving = self.remote.as_ref().is_some_and(|remote| remote.serving.is_some());
        serving && self.controller(actor) == Ok(Controller::RemotePlayer)
    }

    /// Whether this is a server, and a client owns the actor or predicts it as one of its spawns.
    fn is_predicted_remotely(&self, actor: ActorId) -> bool {
        let server = self.remote.as_ref().and_then(|remote| remote.serving.as_ref());
        server.is_some_and(|server| self.serves(actor) || server.owners.contains_key(&actor))
    }

    /// The timeout of a wait for the player that has none of its own.
    pub(crate) fn patience(&self, actor: ActorId, def: &AbilityDef) -> Option<Span> {
        let waits_on_client =
            self.serves(actor) || self.predicts(actor) && def.net != NetPolicy::Local;
        self.remote.as_ref()?.patience.filter(|_| waits_on_client && !self.is_unmanned(actor))
    }

    /// Keeps a run that a client predicts, so that it can be told whether the server began it.
    #[inline]
    pub(super) fn note_start(&mut self, run: RunId, grant: GrantId) {
        if self.remote.is_none() || self.is_unmanned(run.actor) {
            return;
        }
        self.keep_press_count(run, grant);
        let Some(remote) = self.remote.as_deref_mut() else { return };
        let granted = self.world.granted(grant).filter(|it| it.def.net == NetPolicy::Predicted);
        let Some(it) = granted else { return };
        let (ability, count, tick) = (it.def.ability, it.activations, self.world.tick);
        let start = Start { run, ability, grant: grant.key, count, tick };
        remote.predicting.iter_mut().for_each(|client| client.starts.push(start));
        if let Some(server) = &mut remote.serving {
            server.starts.extend(server.owners.get(&run.actor).map(|&owner| (owner, start)));
        }
    }

    pub(crate) fn note_refusal(&mut self, actor: ActorId, ability: AbilityRef, refusal: Refusal) {
        if self.serves(actor)
            && let Some(server) = self.serving_mut()
        {
            server.refusals.push((actor, ability, refusal));
        }
    }
}
