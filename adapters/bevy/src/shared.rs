//! A client's entities that another replication crate keeps too.

use bevy_ecs::lifecycle::HookContext;
use bevy_ecs::prelude::*;
use bevy_ecs::world::DeferredWorld;
use bevy_platform::collections::HashMap;
use prowess::{ActorId, ChangeMark};

use crate::Prowess;

/// For how long an actor whose shared entity was despawned goes without one. By then the server has
/// taken the actor away too, unless it means it to stay.
const WITHDRAWAL_SECONDS: u64 = 5;

/// On a client: marks an entity that another replication crate keeps, so that an actor and the
/// other crate's entity are one.
///
/// The actor that it names gets this entity, at once or when it comes. If the actor goes first, the
/// entity loses only [`Actor`](crate::Actor) and its synced components. If the entity goes first,
/// the actor waits for another, or for the server to take it away.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq)]
#[component(immutable, clone_behavior = Ignore, on_insert = reserve, on_discard = release)]
pub struct SharedWith(pub Option<ActorId>);

#[derive(Default)]
pub(crate) struct Sharing {
    pub(crate) reserved: HashMap<ActorId, Entity>,
    /// The actors whose shared entities were despawned, and on which tick.
    pub(crate) withdrawn: HashMap<ActorId, u64>,
}

fn reserve(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(&SharedWith(Some(actor))) = world.get(entity)
        && let Some(mut prowess) = world.get_resource_mut::<Prowess>().filter(|it| it.is_client)
    {
        prowess.sharing.reserved.insert(actor, entity);
        prowess.sharing.withdrawn.remove(&actor);
        if prowess.system.contains(actor) && prowess.entity(actor) != Some(entity) {
            prowess.mirrored = ChangeMark::default();
        }
    }
}

fn release(mut world: DeferredWorld, HookContext { entity, .. }: HookContext) {
    if let Some(&SharedWith(Some(actor))) = world.get(entity)
        && let Some(mut prowess) = world.get_resource_mut::<Prowess>()
        && prowess.sharing.reserved.get(&actor) == Some(&entity)
    {
        prowess.sharing.reserved.remove(&actor);
    }
}

/// Forgets the withdrawn actors that have gone, and finds entities for those that have stayed.
pub(crate) fn review_withdrawn(world: &mut World) {
    let prowess = world.resource::<Prowess>();
    if prowess.sharing.withdrawn.is_empty() || prowess.is_replaying {
        return;
    }
    let Prowess { system, sharing, mirrored, .. } = &mut *world.resource_mut::<Prowess>();
    let patience = WITHDRAWAL_SECONDS * u64::from(system.tick_rate());
    sharing.withdrawn.retain(|&actor, since| {
        let is_overdue = system.tick().abs_diff(*since) > patience;
        if is_overdue {
            *mirrored = ChangeMark::default();
        }
        system.contains(actor) && !is_overdue
    });
}
