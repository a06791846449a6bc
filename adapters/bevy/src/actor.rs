//! Ties entities to actors.

use bevy_ecs::entity::EntityHashMap;
use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_platform::collections::HashMap;
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use prowess::{ActorId, ChangeMark};

use crate::stand_in::StandIn;
use crate::{ActorAttributes, ActorTags, Prowess, SharedWith};

/// Makes its entity an actor. Removing it, or despawning the entity, ends the actor's abilities
/// and effects.
///
/// The tie holds both ways: an actor that the system gains, from a save or a server, gets a new
/// entity with this component, and one that it loses has its entity despawned. The
/// actors among that entity's descendants stay.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Default))]
#[require(ActorTags, ActorAttributes)]
#[component(on_add = join, on_remove = leave)]
pub struct Actor;

fn join(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let Some(mut prowess) = world.get_resource_mut::<Prowess>() else {
        log::error!("{entity} cannot be an `Actor`: add `ProwessPlugin` first");
        return;
    };
    match prowess.actor(entity) {
        Ok(_) => {}
        Err(_) if prowess.is_client => {
            log::error!(
                "{entity} cannot be an `Actor`: on a client, only the server spawns actors"
            );
        }
        Err(_) => {
            let actor = prowess.system.spawn();
            prowess.actors_mut().link(actor, entity);
        }
    }
}

fn leave(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    let is_shared = world.get::<SharedWith>(entity).is_some();
    if let Some(mut prowess) = world.get_resource_mut::<Prowess>()
        && let Some(actor) = prowess.actors_mut().unlink(entity)
    {
        if !prowess.is_clearing && is_shared && prowess.is_client {
            let tick = prowess.system.tick();
            prowess.sharing.withdrawn.insert(actor, tick);
        } else if !prowess.is_clearing {
            // If the system lost the actor first, there is nothing left to end.
            prowess.system.despawn(actor).ok();
        } else if prowess.system.contains(actor) {
            // It was only tied to a lost entity. Looking at every actor again finds it a new one.
            prowess.mirrored = ChangeMark::default();
        }
    }
    world.commands().entity(entity).try_remove::<(ActorTags, ActorAttributes)>();
}

/// An entity is despawned, or has no [`Actor`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("entity {entity} is not an actor: it is despawned, or has no `Actor` yet")]
#[non_exhaustive]
pub struct NotAnActor {
    /// Which entity.
    pub entity: Entity,
}

/// Which entity is which actor. A script borrows it with `cx.game::<Actors>()`.
#[derive(Debug, Default)]
pub struct Actors {
    by_entity: EntityHashMap<ActorId>,
    by_actor: HashMap<ActorId, Entity>,
    /// Those that are gone, until their last events have been published.
    departed: HashMap<ActorId, Entity>,
}

impl Actors {
    /// An entity's actor. It also takes the stand-in that a script finds for an `Entity` in the
    /// state of a synced component.
    ///
    /// # Errors
    /// If it has none.
    pub fn actor(&self, entity: Entity) -> Result<ActorId, NotAnActor> {
        let actor = match StandIn::decode(entity) {
            Some(StandIn::Actor(actor)) => self.entity(actor).map(|_| actor),
            _ => self.by_entity.get(&entity).copied(),
        };
        actor.ok_or(NotAnActor { entity })
    }

    /// An actor's entity, unless it is gone.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.by_actor.get(&actor).copied()
    }

    pub(crate) fn last_entity(&self, actor: ActorId) -> Option<Entity> {
        self.entity(actor).or_else(|| self.departed.get(&actor).copied())
    }

    pub(crate) fn all(&self) -> impl Iterator<Item = (ActorId, Entity)> {
        self.by_actor.iter().map(|(&actor, &entity)| (actor, entity))
    }

    pub(crate) fn link(&mut self, actor: ActorId, entity: Entity) {
        self.by_entity.insert(entity, actor);
        self.by_actor.insert(actor, entity);
    }

    pub(crate) fn unlink(&mut self, entity: Entity) -> Option<ActorId> {
        let actor = self.by_entity.remove(&entity)?;
        self.by_actor.remove(&actor);
        self.departed.insert(actor, entity);
        Some(actor)
    }

    pub(crate) fn forget_departed(&mut self) {
        if !self.departed.is_empty() {
            self.departed.clear();
        }
    }
}
