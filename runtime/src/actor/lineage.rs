//! What an actor was spawned by, and what it has spawned.

use std::borrow::Cow;
use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::Actor;
use crate::effect::Capture;
use crate::id::{ActorId, Key};
use crate::init::{Controller, Role};
use crate::input::Activation;
use crate::store::Shared;
use crate::target::{Presence, Team};
use crate::time::{Elapsed, Moment, Now};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Lineage {
    /// Only a spawn has one.
    pub(crate) origin: Option<Origin>,
    /// Oldest first.
    pub(crate) spawns: VecDeque<Made>,
    /// No save or checksum has them.
    #[serde(skip)]
    pub(crate) leases: Leases,
}

clone_in_place!(Lineage { origin, spawns, leases });
blank!(Lineage);

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Origin {
    /// The name of its set.
    pub(crate) kind: Cow<'static, str>,
    /// How many spawns stand between it and its instigator.
    pub(crate) depth: u32,
    pub(crate) ends: Option<Moment>,
    /// Whether it is despawned as soon as no script is executing.
    pub(crate) is_going: bool,
    pub(crate) capture: Shared<Capture>,
    pub(crate) presence: Presence,
}

/// A spawn, as its maker lists it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Made {
    pub(crate) id: ActorId,
    /// The run that it ends with.
    pub(crate) holder: Option<Key>,
}

/// What a server and the owner's client need to give a spawn the same id.
#[derive(Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Leases {
    /// The ids that the server keeps for predicted spawns. One that has been used is `None`.
    pub(crate) ids: Vec<Option<Lease>>,
    /// Each run that may spawn, with how often its input had been pressed when it began.
    pub(crate) presses: Vec<(Key, u32)>,
}

clone_in_place!(Leases { ids, presses });

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Lease {
    pub(crate) id: ActorId,
    /// The first tick on which it may be used, by when the client has heard of it.
    pub(crate) from: u64,
}

impl Actor {
    #[inline]
    pub(crate) fn origin(&self) -> Option<&Origin> {
        self.lineage.used()?.origin.as_ref()
    }

    /// Whether it is a spawn that no player commands. A client may predict one all the same.
    #[inline]
    pub(crate) fn is_unmanned(&self) -> bool {
        self.origin().is_some() && matches!(self.controller, Controller::None | Controller::Bot)
    }

    /// On a client, whether it is only watched, or is on a flight that only the server runs.
    pub(crate) fn is_moved_by_server(&self) -> bool {
        let course = self.origin().and_then(|origin| origin.presence.course);
        self.role == Role::Proxy
            || course.is_some_and(|course| self.abilities.runs.get(course.run.0).is_none())
    }

    /// Whether its abilities have all run, and nothing will start one again.
    pub(crate) fn is_spent(&self) -> bool {
        let own = &*self.abilities;
        let mut grants = own.grants.iter();
        let is_idle = own.runs.is_empty() && own.tasks.is_empty() && !own.grants.is_empty();
        is_idle
            && grants.all(|grant| {
                // A client cannot tell whether a run that it does not predict is over.
                let (def, is_known) = (grant.def, grant.def.may_start(self.ownership()));
                def.activation == Activation::OnSpawn && def.triggers.is_empty() && is_known
            })
    }
}

/// An actor that a script has made. [`AbilitySystem::spawned`](crate::AbilitySystem::spawned) gives
/// one, on every machine that sees the actor.
#[derive(Clone, Copy)]
pub struct SpawnView<'a> {
    pub(crate) origin: &'a Origin,
    pub(crate) now: Now,
}

impl<'a> SpawnView<'a> {
    /// The name of the set, or of the one ability, that it was made from.
    pub fn kind(self) -> &'a str {
        &self.origin.kind
    }

    /// The actor whose script made it, which may be a spawn too. It may be gone.
    pub fn maker(self) -> ActorId {
        self.origin.presence.maker
    }

    /// The first of its makers that is no spawn, and the source of its effects. It may be gone.
    pub fn instigator(self) -> ActorId {
        self.origin.presence.instigator
    }

    /// The team that its maker had.
    pub fn team(self) -> Option<Team> {
        self.origin.presence.team
    }

    /// Whether it can be targeted, once the game has given it a body.
    pub fn has_body(self) -> bool {
        self.origin.presence.has_body
    }

    /// Where it was made, or where its flight has taken it.
    pub fn position(self) -> Option<[f32; 3]> {
        self.position_after(0.0)
    }

    /// Where its flight will have taken it in this many seconds, for drawing between two steps.
    pub fn position_after(self, seconds: f32) -> Option<[f32; 3]> {
        let path = self.origin.presence.path.as_ref()?;
        Some(path.point(path.time(self.now) + seconds * self.now.clock.scale()))
    }

    /// Which way it faces, at length 1.
    pub fn direction(self) -> Option<[f32; 3]> {
        let path = self.origin.presence.path.as_ref()?;
        path.direction(path.time(self.now))
    }

    /// Whether a flight is moving it.
    pub fn is_flying(self) -> bool {
        self.origin.presence.path.is_some_and(|path| path.moves_at(path.time(self.now)))
    }

    /// How much of its life is left, if it was given one.
    pub fn life_left(self) -> Option<Elapsed> {
        self.origin.ends.map(|end| self.now.elapsed(self.now.until(end)))
    }
}

impl std::fmt::Debug for SpawnView<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let mut out = f.debug_struct(self.kind());
        out.field("instigator", &self.instigator()).field("position", &self.position());
        out.finish_non_exhaustive()
    }
}
