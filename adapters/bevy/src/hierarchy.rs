//! Between an entity's own `Transform` and the world's space.
//!
//! `GlobalTransform` will not do: it is a frame old during a fixed step.

use std::iter::successors;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

/// Deeper than any scene, so that only a cycle of parents reaches it.
const MAX_ANCESTORS: usize = 256;

/// The `Transform`s above an entity, nearest first, as far as a parent without one.
pub(crate) fn ancestors(world: &World, entity: Entity) -> impl Iterator<Item = &Transform> {
    let parent = |&child: &Entity| world.get::<ChildOf>(child).map(ChildOf::parent);
    successors(parent(&entity), parent).map_while(|above| world.get(above)).take(MAX_ANCESTORS)
}

/// Where an entity is in the world.
pub(crate) fn in_world(world: &World, entity: Entity) -> Option<Transform> {
    Some(to_world(world, entity, *world.get(entity)?))
}

/// Where an entity would be in the world, if `local` were its `Transform`.
pub(crate) fn to_world(world: &World, entity: Entity, local: Transform) -> Transform {
    ancestors(world, entity).fold(local, |below, parent| parent.mul_transform(below))
}

/// The `Transform` that puts an entity at `place`. Under a parent with no size there is none.
pub(crate) fn to_local(world: &World, entity: Entity, place: Transform) -> Option<Transform> {
    let parents: Vec<_> = ancestors(world, entity).collect();
    parents.into_iter().try_rfold(place, |place, parent| {
        let unturn = parent.rotation.inverse();
        let local = Transform {
            translation: unturn * (place.translation - parent.translation) / parent.scale,
            rotation: unturn * place.rotation,
            scale: place.scale / parent.scale,
        };
        local.is_finite().then_some(local)
    })
}

/// Takes an entity from its parent, and leaves it where it is in the world.
pub(crate) fn detach_in_place(world: &mut World, entity: Entity) {
    let place = in_world(world, entity);
    let Ok(mut entity) = world.get_entity_mut(entity) else { return };
    if let Some((mut transform, place)) = entity.get_mut::<Transform>().zip(place) {
        *transform = place;
    }
    entity.remove::<ChildOf>();
}
