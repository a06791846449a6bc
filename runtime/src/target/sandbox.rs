//! A ready game for tests, tools and headless servers.

use std::any::{Any, TypeId};
use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::vector::{Vector, minus, scaled};
use super::{ActorQuery, Game, Hit, OverlapQuery, Team, TraceQuery};
use crate::id::ActorId;

/// A world of balls for actors, boxes for walls, and flat ground. Up is +Y.
///
/// An actor has a body once it is placed, with a radius of 0.5 and aiming along +X. A query looks
/// at every body, so a large game should answer from its own spatial index.
#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    bodies: BTreeMap<ActorId, Body>,
    walls: Vec<[Vector; 2]>,
    ground: Option<f32>,
    parts: Vec<Arc<dyn Any + Send + Sync>>,
}

#[derive(Clone, Debug)]
struct Body {
    position: Option<Vector>,
    aim: Vector,
    radius: f32,
    team: Option<Team>,
    /// Recorded positions, oldest first.
    history: VecDeque<(u64, Option<Vector>)>,
}

impl Body {
    fn position(&self, seen_at: Option<u64>) -> Option<Vector> {
        match (seen_at, self.history.back()) {
            (Some(tick), Some(&(newest, _))) if tick <= newest => {
                let later = self.history.partition_point(|&(recorded, _)| recorded <= tick);
                self.history[later.saturating_sub(1)].1
            }
            _ => self.position,
        }
    }
}

impl Sandbox {
    /// How many [recorded](Self::record) ticks are kept.
    pub const HISTORY: usize = 128;

    /// Puts an actor's body at `position`.
    pub fn place(&mut self, actor: ActorId, position: [f32; 3]) {
        self.body(actor).position = Some(position);
    }

    /// Turns an actor to aim along `direction`, which may have any length.
    pub fn aim(&mut self, actor: ActorId, direction: [f32; 3]) {
        self.body(actor).aim = direction;
    }

    /// Turns an actor to aim at `point` from where it is now.
    pub fn aim_at(&mut self, actor: ActorId, point: [f32; 3]) {
        let body = self.body(actor);
        body.aim = minus(point, body.position.unwrap_or_default());
    }

    /// Sets the radius of an actor's body.
    pub fn set_radius(&mut self, actor: ActorId, radius: f32) {
        self.body(actor).radius = radius;
    }

    /// Puts an actor on a team, or on none.
    pub fn set_team(&mut self, actor: ActorId, team: impl Into<Option<Team>>) {
        self.body(actor).team = team.into();
    }

    /// Forgets an actor, with its history.
    pub fn remove(&mut self, actor: ActorId) {
        self.bodies.remove(&actor);
    }

    /// Where an actor is now.
    pub fn position_of(&self, actor: ActorId) -> Option<[f32; 3]> {
        self.position(&ActorQuery::new(actor))
    }

    /// Adds an axis-aligned box with these opposite corners. It blocks traces and sight.
    pub fn add_wall(&mut self, corner: [f32; 3], opposite: [f32; 3]) {
        self.walls.push([corner, opposite]);
    }

    /// Removes every wall.
    pub fn clear_walls(&mut self) {
        self.walls.clear();
    }

    /// Lays endless flat ground at this height, or takes it away. At first there is none.
    pub fn set_ground(&mut self, height: impl Into<Option<f32>>) {
        self.ground = height.into();
    }

    /// Lends `part` to scripts, in place of any other of its type. The sandbox also lends itself.
    pub fn insert_part<T: Any + Send + Sync>(&mut self, part: T) {
        self.parts.retain(|other| !other.is::<T>());
        self.parts.push(Arc::new(part));
    }

    /// Remembers where every actor is on `tick`, in place of any record from that tick on.
    ///
    /// A query about a past tick gets the latest record up to it, or else the oldest one kept.
    pub fn record(&mut self, tick: u64) {
        for Body { position, history, .. } in self.bodies.values_mut() {
            history.truncate(history.partition_point(|&(recorded, _)| recorded < tick));
            if history.len() == Self::HISTORY {
                history.pop_front();
            }
            history.push_back((tick, *position));
        }
    }

    fn body(&mut self, actor: ActorId) -> &mut Body {
        self.bodies.entry(actor).or_insert_with(|| Body {
            position: None,
            aim: [1.0, 0.0, 0.0],
            radius: 0.5,
            team: None,
            history: VecDeque::new(),
        })
    }

    /// Each placed actor, with its centre and radius. The asker sees itself in the present.
    fn balls(
        &self,
        asker: ActorId,
        seen_at: Option<u64>,
    ) -> impl Iterator<Item = (ActorId, Vector, f32)> {
        self.bodies.iter().filter_map(move |(&actor, body)| {
            Some((actor, body.position(seen_at.filter(|_| actor != asker))?, body.radius))
        })
    }
}

impl Game for Sandbox {
    fn position(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        self.bodies.get(&query.actor)?.position(query.seen_at)
    }

    fn aim_direction(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        Some(self.bodies.get(&query.actor)?.aim)
    }

    fn trace(&self, query: &TraceQuery<'_>) -> Option<Hit> {
        let up = self.up();
        let ground = self.ground.and_then(|height| query.against_plane(scaled(up, height), up));
        let walls = self.walls.iter().filter_map(|&[a, b]| query.against_box(a, b));
        let actors = self
            .balls(query.asker, query.seen_at)
            .filter_map(|(actor, center, radius)| query.against_ball(actor, center, radius));
        query.nearest(actors.chain(walls).chain(ground))
    }

    fn overlap(&self, query: &OverlapQuery, found: &mut dyn FnMut(ActorId)) {
        self.balls(query.asker, query.seen_at)
            .filter(|&(_, center, radius)| query.touches_ball(center, radius))
            .for_each(|(actor, ..)| found(actor));
    }

    fn team(&self, query: &ActorQuery) -> Option<Team> {
        self.bodies.get(&query.actor)?.team
    }

    fn lend(&self, part: TypeId) -> Option<&dyn Any> {
        let parts = self.parts.iter().map(|part| &**part as &dyn Any);
        parts.chain([self as &dyn Any]).find(|lent| (**lent).type_id() == part)
    }
}
