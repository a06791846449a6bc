//! The resource that owns the ability system.

use std::fmt;
use std::sync::Arc;

use bevy_ecs::change_detection::Tick;
use bevy_ecs::prelude::*;
use prowess::snapshot::Snapshot;
use prowess::{AbilitySystem, ActorId, ChangeMark, StaleActor};

use crate::input::InputQueue;
use crate::journal::Journal;
use crate::shared::Sharing;
use crate::{Actors, NotAnActor};

/// The ability system, addressed by [`Entity`].
///
/// Read it with `Res<Prowess>`, and change it with [`Abilities`](crate::Abilities). The common
/// calls are here; [`system`](Self::system) and [`actor`](Self::actor) reach the rest.
#[derive(Resource)]
pub struct Prowess {
    pub(crate) system: AbilitySystem,
    /// Shared with the game while scripts run.
    pub(crate) actors: Arc<Actors>,
    pub(crate) input: InputQueue,
    /// What [`ActorTags`](crate::ActorTags) and its kin have caught up with.
    pub(crate) mirrored: ChangeMark,
    /// What synced components have caught up with.
    pub(crate) fetched: ChangeMark,
    /// How often the system has been replaced.
    pub(crate) restores: u32,
    /// Whether entities have yet to follow the last replacement.
    pub(crate) is_restoring: bool,
    /// The entities whose actors that replacement lacks.
    pub(crate) lost: Vec<Entity>,
    /// Whether entities are going because of a load, a rollback or the server's word, which say
    /// themselves what actors there are.
    pub(crate) is_clearing: bool,
    pub(crate) is_replaying: bool,
    pub(crate) is_client: bool,
    /// Present under [rollback](crate::rollback).
    pub(crate) journal: Option<Journal>,
    pub(crate) sharing: Sharing,
    /// On a server: when the latest tick ended, for as long as it is unsent.
    pub(crate) unsent_since: Option<Tick>,
}

impl fmt::Debug for Prowess {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Prowess").field("system", &self.system).finish_non_exhaustive()
    }
}

impl Prowess {
    pub(crate) fn new(system: AbilitySystem) -> Self {
        Self {
            system,
            actors: Arc::default(),
            input: InputQueue::default(),
            mirrored: ChangeMark::default(),
            fetched: ChangeMark::default(),
            restores: 0,
            is_restoring: false,
            lost: Vec::new(),
            is_clearing: false,
            is_replaying: false,
            is_client: false,
            journal: None,
            sharing: Sharing::default(),
            unsent_since: None,
        }
    }

    /// The whole runtime, addressed by [`ActorId`].
    pub fn system(&self) -> &AbilitySystem {
        &self.system
    }

    /// The whole runtime, to change. Leave stepping it and taking its events to the plugin, and
    /// restore and load it through this resource, so that entities follow.
    pub fn system_mut(&mut self) -> &mut AbilitySystem {
        &mut self.system
    }

    /// Whether this app is a client, whose actors are the server's to change.
    pub fn is_client(&self) -> bool {
        self.is_client
    }

    /// Whether a [rollback](crate::rollback) library runs the frames, so that every peer must make
    /// each change.
    pub fn has_rollback(&self) -> bool {
        self.journal.is_some()
    }

    /// An entity's actor.
    ///
    /// # Errors
    /// If it has none.
    pub fn actor(&self, entity: Entity) -> Result<ActorId, NotAnActor> {
        self.actors.actor(entity)
    }

    /// An actor's entity, unless it is gone.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.actors.entity(actor)
    }

    /// Goes back to a snapshot of the [`system`](Self::system), and drops queued input.
    ///
    /// By the end of the frame, entities whose actors it lacks are despawned, actors without an
    /// entity get one, and [`Restored`](crate::Restored) is sent.
    ///
    /// # Errors
    /// As [`AbilitySystem::restore`]. Nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StaleActor> {
        self.system.restore(snapshot)?;
        self.follow_replacement();
        Ok(())
    }

    pub(crate) fn actors_mut(&mut self) -> &mut Actors {
        Arc::get_mut(&mut self.actors).expect("it is shared only while the world is")
    }

    pub(crate) fn follow_replacement(&mut self) {
        // Their ids are free at once, so the ties cannot wait for the entities to go.
        let mut lost: Vec<_> =
            self.actors.all().filter(|&(actor, _)| !self.system.contains(actor)).collect();
        lost.sort_unstable();
        for (_, entity) in lost {
            self.actors_mut().unlink(entity);
            self.lost.push(entity);
        }
        self.input.clear();
        self.sharing.withdrawn.clear();
        self.mirrored = ChangeMark::default();
        self.fetched = ChangeMark::default();
        self.restores = self.restores.wrapping_add(1);
        self.is_restoring = true;
    }
}
