//! The colliders that belong to no actor. avian's own tree finds them.

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prowess::{SharedWith, TransformGame};
use prowess::target::{Hit, TraceQuery};

use super::avian::math::Vector;
use super::avian::prelude::*;
use super::ray::{Contact, keep_first};
use super::{Dir, TargetLayers, to_avian};

/// How many touching pieces of one collider a ray can leave.
const MAX_PIECES: usize = 16;

type Data = (
    &'static Collider,
    &'static Position,
    &'static Rotation,
    &'static CollisionLayers,
    Has<Sensor>,
);

#[derive(SystemParam)]
pub(super) struct Scenery<'w, 's> {
    spatial: SpatialQuery<'w, 's>,
    colliders: Query<'w, 's, Data>,
    parents: Query<'w, 's, &'static ChildOf, Allow<Disabled>>,
    shared: Query<'w, 's, &'static SharedWith, Allow<Disabled>>,
}

impl Scenery<'_, '_> {
    pub(super) fn trace(
        &self,
        game: &TransformGame,
        query: &TraceQuery<'_>,
        layers: TargetLayers,
    ) -> Option<Hit> {
        let origin = to_avian(query.origin.into());
        // In 2D a wall has no top, and a ray that climbs covers less of the plane.
        let (direction, pace) = Dir::new_and_length(to_avian(query.direction.into())).ok()?;
        // A flight's next stretch starts where this one ends. Looking a little further keeps
        // rounding from putting a surface between the two.
        let range = query.range * pace + skin(origin);
        let filter = SpatialQueryFilter::from_mask(layers.solid | layers.sensors);
        let mut first = None;
        self.spatial.ray_hits_callback(origin, direction, range, true, &filter, |found| {
            if let Ok((collider, &position, &rotation, on, is_sensor)) =
                self.colliders.get(found.entity)
                && layers.meets(on, is_sensor)
                && !self.is_of_actor(game, found.entity)
                && let Some(Contact { distance, normal }) = match found.distance {
                    0.0 => reenter((collider, position, rotation), origin, *direction, range),
                    distance => Some(Contact { distance, normal: found.normal }),
                }
            {
                // Stopping short leaves a blast at the hit on the near side of a wall with no depth.
                let short = distance - 2.0 * skin(origin + direction * distance);
                let distance = (short / pace).clamp(0.0, query.range);
                let (point, normal) = Contact { distance, normal }.on(query);
                keep_first(query, &mut first, Hit::on_scenery(point, normal));
            }
            true
        });
        first
    }

    fn is_of_actor(&self, game: &TransformGame, collider: Entity) -> bool {
        let mut line = std::iter::once(collider).chain(self.parents.iter_ancestors(collider));
        // On a client, an actor's entity may come before the actor does, or outlast it.
        let awaits_actor = |entity| self.shared.get(entity).is_ok_and(|it| it.0.is_some());
        line.any(|entity| game.actor(entity).is_some() || awaits_actor(entity))
    }
}

/// A distance that is small, and still more than the rounding at `point`.
fn skin(point: Vector) -> f32 {
    1e-4 + point.abs().max_element() * 2.0 * f32::EPSILON
}

/// A ray leaves the scenery that it starts in, as it does an `Obstacle`. One collider may be a whole
/// level, so this finds where it meets the same one again.
fn reenter(
    (collider, position, rotation): (&Collider, Position, Rotation),
    origin: Vector,
    direction: Vector,
    range: f32,
) -> Option<Contact> {
    let cast = |from: f32, is_solid| {
        let start = origin + direction * from;
        collider.cast_ray(position, rotation, start, direction, range - from, is_solid)
    };
    let mut covered = 0.0;
    for _ in 0..MAX_PIECES {
        covered += cast(covered, false)?.0;
        covered += skin(origin + direction * covered);
        let (distance, normal) = cast(covered, true)?;
        if distance > 0.0 {
            return Some(Contact { distance: covered + distance, normal });
        }
    }
    None
}
