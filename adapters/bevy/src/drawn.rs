//! Keeps the places where actors are drawn out of the simulation.

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

/// The actors whose `Transform` is for drawing until the next fixed step, each with the one that
/// the simulation has and the one that is drawn.
#[derive(Resource, Default)]
pub(crate) struct Drawn(Vec<(Entity, Transform, Transform)>);

/// Shows an entity at `place` until [`undraw`].
#[cfg(feature = "net")]
pub(crate) fn draw(world: &mut World, entity: Entity, place: Transform) {
    let Some(&simulated) = world.get::<Transform>(entity) else { return };
    replace(world, entity, simulated, place);
    world.resource_mut::<Drawn>().0.push((entity, simulated, place));
}

/// Puts every entity back where the simulation has it.
#[cfg(feature = "net")]
pub(crate) fn undraw(world: &mut World) {
    let mut drawn = lift(world);
    drawn.clear();
    world.resource_mut::<Drawn>().0 = drawn;
}

/// Runs `work` with every entity where the simulation has it.
pub(crate) fn as_simulated<T>(world: &mut World, work: impl FnOnce(&mut World) -> T) -> T {
    if world.resource::<Drawn>().0.is_empty() {
        return work(world);
    }
    let drawn = lift(world);
    let result = work(world);
    drawn.iter().for_each(|&(entity, simulated, shown)| replace(world, entity, simulated, shown));
    world.resource_mut::<Drawn>().0 = drawn;
    result
}

fn lift(world: &mut World) -> Vec<(Entity, Transform, Transform)> {
    let drawn = std::mem::take(&mut world.resource_mut::<Drawn>().0);
    drawn.iter().for_each(|&(entity, simulated, shown)| replace(world, entity, shown, simulated));
    drawn
}

/// A translation or a rotation that is no longer `old` is the game's or a script's, and stays.
fn replace(world: &mut World, entity: Entity, old: Transform, new: Transform) {
    let Some(mut present) = world.get_mut::<Transform>(entity) else { return };
    let mut next = *present;
    if next.translation == old.translation {
        next.translation = new.translation;
    }
    if next.rotation == old.rotation {
        next.rotation = new.rotation;
    }
    present.set_if_neq(next);
}
