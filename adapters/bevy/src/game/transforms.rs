//! The game that needs no set-up.

use std::any::{Any, TypeId};
use std::fmt;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;
use prowess::ActorId;
use prowess::target::{ActorQuery, Game, Hit, OverlapQuery, SpatialIndex, Team, TraceQuery};

use super::bodies::{Ball, Bodies};
use super::obstacles::Obstacles;
use super::trail::Trail;
use super::{Aim, Lender, OnTeam, TargetSpace};
use crate::Actors;
use crate::hierarchy::in_world;

/// The world as scripts see it: each actor with a `Transform` is a ball, and each
/// [`Obstacle`](super::Obstacle) a box. It reads entities as they are at that moment, so a tick's
/// first few traces and overlaps look at every one, as do those about a past tick. The rest share
/// one update of a [`SpatialIndex`].
///
/// It lends scripts the `World` (without the `Prowess` resource) and [`Actors`].
pub struct TransformGame<'a> {
    pub(super) world: &'a World,
    pub(super) actors: &'a Actors,
    pub(super) space: TargetSpace,
    pub(super) lenders: &'a [Lender],
    pub(super) bodies: Bodies<'a>,
    pub(super) obstacles: Obstacles<'a>,
}

impl TransformGame<'_> {
    /// An entity's actor, if it has one.
    pub fn actor(&self, entity: Entity) -> Option<ActorId> {
        self.actors.actor(entity).ok()
    }

    /// An actor's entity, unless it is gone.
    pub fn entity(&self, actor: ActorId) -> Option<Entity> {
        self.actors.entity(actor)
    }

    /// An actor's `Transform` in the world, as `asker` saw it on the tick `seen_at`. This is lag
    /// compensation: only a server remembers past ticks, and an asker sees itself in the present.
    pub fn transform_seen(
        &self,
        actor: ActorId,
        asker: ActorId,
        seen_at: Option<u64>,
    ) -> Option<Transform> {
        self.place_on(self.entity(actor)?, seen_at.filter(|_| actor != asker))
    }

    /// The first [`Obstacle`](super::Obstacle) or ground along a ray, through every actor.
    pub fn trace_scenery(&self, query: &TraceQuery<'_>) -> Option<Hit> {
        let (up, query) = (*self.space.up, &self.level(query));
        let ground = self.space.ground.map(|height| (up * height).into());
        let ground = ground.and_then(|point| query.against_plane(point, up.into()));
        query.nearest(self.obstacles.trace(self, query).into_iter().chain(ground))
    }

    /// In two dimensions, keeps a ray that starts on the plane there. Spread would otherwise send
    /// half of all shots into the ground.
    fn level<'a>(&self, query: &TraceQuery<'a>) -> TraceQuery<'a> {
        let (origin, direction) = (Vec3::from(query.origin), Vec3::from(query.direction));
        let (mut query, level) = (*query, self.space.place(direction));
        if level != direction && self.space.place(origin) == origin {
            query.direction = level.normalize_or(direction).into();
        }
        query
    }

    fn component<C: Component>(&self, actor: ActorId) -> Option<&C> {
        self.world.get(self.entity(actor)?)
    }

    pub(super) fn center(&self, entity: Entity) -> Option<Vec3> {
        Some(self.place_on(entity, None)?.translation)
    }

    fn place_on(&self, entity: Entity, tick: Option<u64>) -> Option<Transform> {
        let past = tick.and_then(|tick| self.world.get::<Trail>(entity)?.on(tick));
        let place = past.or_else(|| in_world(self.world, entity))?;
        Some(place.with_translation(self.space.place(place.translation)))
    }

    /// The first actor along a trace, through any scenery.
    pub(super) fn first_actor(&self, query: &TraceQuery<'_>) -> Option<Hit> {
        let (origin, query) = (Vec3::from(query.origin), &self.level(query));
        // An endless ray along an axis would otherwise end at 0 times infinity.
        let end = origin + Vec3::from(query.direction) * query.range.min(f32::MAX);
        let corners = [origin.min(end) - query.radius, origin.max(end) + query.radius];
        let search = |index| SpatialIndex::along(index, query);
        let mut first = None;
        self.balls(query.asker, query.seen_at, corners, search, |actor, center, radius| {
            if let Some(hit) = query.against_ball(actor, center, radius) {
                first = query.nearest(first.into_iter().chain([hit]));
            }
        });
        first
    }

    /// Visits at least the actors [near](Bodies::near) a query.
    fn balls<'a, Found: Iterator<Item = Entity>>(
        &'a self,
        asker: ActorId,
        seen_at: Option<u64>,
        corners: [Vec3; 2],
        search: impl FnOnce(&'a SpatialIndex<Entity>) -> Found,
        mut visit: impl FnMut(ActorId, [f32; 3], f32),
    ) {
        let offer = |ball: Ball| {
            if let Some(actor) = self.actor(ball.entity) {
                let past = seen_at.and_then(|_| self.transform_seen(actor, asker, seen_at));
                visit(actor, past.map_or(ball.center, |it| it.translation).into(), ball.radius);
            }
        };
        match seen_at {
            None => self.bodies.near(self, corners, search, offer),
            Some(_) => self.bodies.each(self, offer),
        }
    }
}

impl fmt::Debug for TransformGame<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("TransformGame").field("space", &self.space).finish_non_exhaustive()
    }
}

impl Game for TransformGame<'_> {
    fn position(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        Some(self.place_on(self.entity(query.actor)?, query.seen_at)?.translation.into())
    }

    fn aim_direction(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        let direction = match self.component::<Aim>(query.actor) {
            Some(&Aim(direction)) if direction != Vec3::ZERO => direction,
            _ => in_world(self.world, self.entity(query.actor)?)?.rotation * *self.space.forward,
        };
        Some(direction.into())
    }

    fn trace(&self, query: &TraceQuery<'_>) -> Option<Hit> {
        let actor = if query.is_for_scenery() { None } else { self.first_actor(query) };
        query.nearest(self.trace_scenery(query).into_iter().chain(actor))
    }

    fn overlap(&self, query: &OverlapQuery, found: &mut dyn FnMut(ActorId)) {
        let center = Vec3::from(query.center);
        let corners = [center - query.radius, center + query.radius];
        let search = |index| SpatialIndex::around(index, query);
        self.balls(query.asker, query.seen_at, corners, search, |actor, center, radius| {
            if query.touches_ball(center, radius) {
                found(actor);
            }
        });
    }

    fn team(&self, query: &ActorQuery) -> Option<Team> {
        self.component::<OnTeam>(query.actor).map(|team| Team(team.0))
    }

    fn up(&self) -> [f32; 3] {
        self.space.up.to_array()
    }

    fn lend(&self, part: TypeId) -> Option<&dyn Any> {
        if part == TypeId::of::<World>() {
            Some(self.world)
        } else if part == TypeId::of::<Actors>() {
            Some(self.actors)
        } else {
            let (_, lend) = self.lenders.iter().find(|(lent, _)| *lent == part)?;
            lend(self.world)
        }
    }
}
