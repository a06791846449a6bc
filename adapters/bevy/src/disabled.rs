//! Entities that queries pass over, by Bevy's `Disabled` or by a marker of the game's.
//!
//! A disabled entity is still an actor, so the plugin's bookkeeping must see it.

use bevy_ecs::entity_disabling::DefaultQueryFilters;
use bevy_ecs::prelude::*;

/// The queries that `make` creates also match disabled entities.
pub(crate) fn including_disabled<T>(world: &mut World, make: impl FnOnce(&mut World) -> T) -> T {
    world.resource_scope(|world, _: Mut<DefaultQueryFilters>| make(world))
}

pub(crate) fn is_disabled(world: &World, entity: EntityRef) -> bool {
    world.resource::<DefaultQueryFilters>().disabling_ids().any(|marker| entity.contains_id(marker))
}
