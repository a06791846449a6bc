//! Where actors were, so that a server checks a shot against what the shooter saw.

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use bevy_transform::components::Transform;

/// Each tick on which an actor had moved, with its place, oldest first. Only a server keeps it.
#[derive(Component, Default)]
pub(super) struct Trail(VecDeque<(u64, Transform)>);

impl Trail {
    /// The latest record up to `tick`, or else the oldest.
    pub(super) fn on(&self, tick: u64) -> Option<Transform> {
        let later = self.0.partition_point(|&(recorded, _)| recorded <= tick);
        self.0.get(later.saturating_sub(1)).map(|&(_, place)| place)
    }
}

#[cfg(feature = "net")]
pub(crate) use recording::{TrailQuery, record_trails};

#[cfg(feature = "net")]
mod recording {
    use bevy_ecs::system::SystemState;

    use super::*;
    use crate::Prowess;
    use crate::disabled::including_disabled;
    use crate::hierarchy::in_world;
    use crate::spawn::IsBody;

    /// Twice the rewind that a server allows by default.
    const SECONDS_KEPT: u64 = 2;

    /// A child moves with its parent, and its own `Transform` does not say so.
    type Moved = (IsBody, Or<(Changed<Transform>, With<ChildOf>)>);

    #[derive(Resource)]
    pub(crate) struct TrailQuery {
        moved: SystemState<Query<'static, 'static, Entity, Moved>>,
        entities: Vec<Entity>,
    }

    impl FromWorld for TrailQuery {
        fn from_world(world: &mut World) -> Self {
            Self { moved: including_disabled(world, SystemState::new), entities: Vec::new() }
        }
    }

    pub(crate) fn record_trails(world: &mut World) {
        world.resource_scope(|world, mut query: Mut<TrailQuery>| record(world, &mut query));
    }

    fn record(world: &mut World, TrailQuery { moved, entities }: &mut TrailQuery) {
        let system = &world.resource::<Prowess>().system;
        let tick = system.tick();
        let long_ago = tick.saturating_sub(SECONDS_KEPT * u64::from(system.tick_rate()));
        entities.extend(moved.get(world).iter().flatten());
        for entity in entities.drain(..) {
            let Some(transform) = in_world(world, entity) else { continue };
            let mut entity = world.entity_mut(entity);
            let trail = &mut entity.entry::<Trail>().or_default().into_mut().into_inner().0;
            // The last record before the span is still in force at its start.
            while trail.get(1).is_some_and(|&(recorded, _)| recorded <= long_ago) {
                trail.pop_front();
            }
            // A load can turn the clock back.
            trail.truncate(trail.partition_point(|&(recorded, _)| recorded < tick));
            trail.push_back((tick, transform));
        }
    }
}
