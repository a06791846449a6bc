//! The colliders of actors.
//!
//! avian's tree has them where its last step left them. A tick's movement, a replay and a shot at
//! the past all need them elsewhere, so they are placed here from their actors' `Transform`s.

use std::cell::{Cell, OnceCell};

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_prowess::{Actor, Spawned, TransformGame};
use prowess::ActorId;
use prowess::target::{Hit, OverlapQuery, SpatialIndex, TraceQuery};

use super::avian::collision::collider::contact_query::time_of_impact;
use super::avian::math::Vector;
use super::avian::prelude::*;
use super::ray::{Contact, height, keep_first};
use super::{TargetLayers, ball, from_avian, rotation, to_avian};

/// One collider of an actor.
struct Part {
    actor: ActorId,
    entity: Entity,
    /// From the actor to the collider.
    offset: Transform,
    /// In 2D, how far it reaches from the plane: half its narrower side, so a lob can pass over it.
    half_height: f32,
}

#[derive(Default)]
struct Parts {
    all: Vec<Part>,
    /// By place in `all`, as they stand now.
    index: SpatialIndex<usize>,
}

/// Parts are gathered for a batch's first query, into the buffers of the batch before.
#[derive(Default)]
struct Cache {
    stale: Cell<Parts>,
    fresh: OnceCell<Parts>,
}

type ColliderData = (&'static Collider, &'static CollisionLayers, Has<Sensor>);
type MayHaveParts = (With<Actor>, Or<(With<Collider>, With<Children>)>);

#[derive(SystemParam)]
pub(super) struct ActorColliders<'w, 's> {
    actors: Query<'w, 's, (Entity, Option<&'static Spawned>), MayHaveParts>,
    colliders: Query<'w, 's, ColliderData, Without<ColliderDisabled>>,
    children: Query<'w, 's, &'static Children>,
    offsets: Query<'w, 's, Option<&'static Transform>, Without<Actor>>,
    cache: Local<'s, Cache>,
}

/// A part where a query sees it.
struct Placed<'a> {
    collider: &'a Collider,
    position: Vector,
    rotation: Rotation,
    half_height: f32,
}

impl ActorColliders<'_, '_> {
    pub(super) fn forget(&mut self) {
        if let Some(parts) = self.cache.fresh.take() {
            self.cache.stale.set(parts);
        }
    }

    pub(super) fn trace(
        &self,
        game: &TransformGame,
        query: &TraceQuery<'_>,
        layers: TargetLayers,
    ) -> Option<Hit> {
        let (mut first, swept) = (None, OnceCell::new());
        let search = |index| SpatialIndex::along(index, query);
        self.near(game, (query.asker, query.seen_at), layers, search, |actor, part| {
            let swept = || swept.get_or_init(|| ball(query.radius));
            if query.stops_at(actor)
                && let Some(contact) = part.meet(query, swept)
            {
                let (point, normal) = contact.on(query);
                keep_first(query, &mut first, Hit::on_actor(actor, point, normal));
            }
        });
        first
    }

    pub(super) fn overlap(
        &self,
        game: &TransformGame,
        query: &OverlapQuery,
        layers: TargetLayers,
        found: &mut dyn FnMut(ActorId),
    ) {
        let search = |index| SpatialIndex::around(index, query);
        self.near(game, (query.asker, query.seen_at), layers, search, |actor, part| {
            if part.distance_to(query.center.into()) <= query.radius {
                found(actor);
            }
        });
    }

    /// Visits at least the parts that a query touches. The index knows only the present.
    fn near<'a, Found: Iterator<Item = usize>>(
        &'a self,
        game: &TransformGame,
        (asker, seen_at): (ActorId, Option<u64>),
        layers: TargetLayers,
        search: impl FnOnce(&'a SpatialIndex<usize>) -> Found,
        mut visit: impl FnMut(ActorId, Placed<'_>),
    ) {
        let Parts { all, index } = self.cache.fresh.get_or_init(|| self.gather(game));
        let offer = |part: &Part| {
            if let Ok((collider, on, is_sensor)) = self.colliders.get(part.entity)
                && layers.meets(on, is_sensor)
                && let Some(place) = game.transform_seen(part.actor, asker, seen_at)
            {
                visit(part.actor, part.placed(collider, place));
            }
        };
        match seen_at {
            None => search(index).map(|place| &all[place]).for_each(offer),
            Some(_) => all.iter().for_each(offer),
        }
    }

    fn gather(&self, game: &TransformGame) -> Parts {
        let Parts { mut all, mut index } = self.cache.stale.take();
        let (before, mut below) = (all.len(), Vec::new());
        all.clear();
        for (root, spawned) in &self.actors {
            let actor = game.actor(root).filter(|_| spawned.is_none_or(Spawned::has_body));
            let Some(actor) = actor else { continue };
            let Some(place) = game.transform_seen(actor, actor, None) else { continue };
            below.push((root, Transform::IDENTITY));
            while let Some((entity, offset)) = below.pop() {
                if let Ok((collider, ..)) = self.colliders.get(entity) {
                    let size = collider.aabb(Vector::ZERO, Rotation::IDENTITY).size();
                    let part =
                        Part { actor, entity, offset, half_height: size.min_element() / 2.0 };
                    let [low, high] = part.placed(collider, place).bounds();
                    index.insert_box(all.len(), low.into(), high.into());
                    all.push(part);
                }
                // What is under another actor is that one's.
                for &child in self.children.get(entity).into_iter().flatten() {
                    if let Ok(local) = self.offsets.get(child) {
                        below.push((child, offset * local.copied().unwrap_or_default()));
                    }
                }
            }
        }
        (all.len()..before).for_each(|place| index.remove(place));
        Parts { all, index }
    }
}

impl Part {
    fn placed<'a>(&self, collider: &'a Collider, actor: Transform) -> Placed<'a> {
        let place = actor * self.offset;
        let (position, rotation) = (to_avian(place.translation), rotation(place.rotation));
        Placed { collider, position, rotation, half_height: self.half_height }
    }
}

impl Placed<'_> {
    fn bounds(&self) -> [Vec3; 2] {
        let ColliderAabb { min, max } = self.collider.aabb(self.position, self.rotation);
        let up = Vec3::Z * height(Vec3::Z * self.half_height);
        [from_avian(min) - up, from_avian(max) + up]
    }

    fn distance_to(&self, point: Vec3) -> f32 {
        let across =
            self.collider.distance_to_point(self.position, self.rotation, to_avian(point), true);
        vec2(across, (height(point).abs() - self.half_height).max(0.0)).length()
    }

    /// Where the middle of the query's ball is as it touches. One that starts inside does so at once.
    fn meet<'b>(
        &self,
        query: &TraceQuery<'_>,
        swept: impl FnOnce() -> &'b Collider,
    ) -> Option<Contact> {
        let (from, to) = self.level_stretch(query)?;
        let direction = to_avian(query.direction.into());
        let start = to_avian(query.origin.into()) + direction * from;
        let Self { collider, position, rotation, .. } = *self;
        let (distance, normal) =
            if self.collider.distance_to_point(position, rotation, start, true) <= query.radius {
                (0.0, Vector::ZERO)
            } else if query.radius > 0.0 {
                let (still, moving) = (LinearVelocity::ZERO, LinearVelocity(direction));
                let (ball, unturned) = (swept(), Rotation::IDENTITY);
                let impact = time_of_impact(
                    collider,
                    position,
                    rotation,
                    still,
                    ball,
                    start,
                    unturned,
                    moving,
                    to - from,
                );
                impact.ok()?.map(|it| (it.time_of_impact, rotation * it.normal1))?
            } else {
                collider.cast_ray(position, rotation, start, direction, to - from, true)?
            };
        Some(Contact { distance: from + distance, normal })
    }

    /// The distances between which a trace is neither above nor below it.
    fn level_stretch(&self, query: &TraceQuery<'_>) -> Option<(f32, f32)> {
        let (start, climb) = (height(query.origin.into()), height(query.direction.into()));
        let reach = self.half_height + query.radius;
        if climb == 0.0 {
            return (start.abs() <= reach).then_some((0.0, query.range));
        }
        let (one, other) = ((-reach - start) / climb, (reach - start) / climb);
        let (from, to) = (one.min(other).max(0.0), one.max(other).min(query.range));
        (from <= to).then_some((from, to))
    }
}
