//! A ready game for tests, tools and headless servers.

use std::any::{Any, TypeId};
use std::array::from_fn;
use std::collections::VecDeque;
use std::sync::Arc;

use super::vector::{Vector, minus, scaled};
use super::{ActorQuery, Game, Hit, OverlapQuery, SpatialIndex, Team, TraceQuery};
use crate::id::ActorId;
use crate::store::IdMap;

/// A world of balls for actors, boxes for walls, and flat ground. Up is +Y.
///
/// An actor has a body once it is placed, with a radius of 0.5 and aiming along +X. Bodies and
/// walls are kept in a [`SpatialIndex`], so a query looks only at those near it.
#[derive(Clone, Debug, Default)]
pub struct Sandbox {
    bodies: IdMap<ActorId, Body>,
    /// Each placed body, where it is now.
    present: SpatialIndex,
    /// Each recorded body, as a box around everywhere that it has been.
    past: SpatialIndex,
    /// How many times it has recorded.
    records: usize,
    walls: Vec<[Vector; 2]>,
    /// By place in `walls`.
    scenery: SpatialIndex<usize>,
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
    /// The lowest and highest corners of a box that holds at least those positions.
    roamed: Option<[Vector; 2]>,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            position: None,
            aim: [1.0, 0.0, 0.0],
            radius: 0.5,
            team: None,
            history: VecDeque::new(),
            roamed: None,
        }
    }
}

impl Body {
    /// The record that answers for `seen_at`, or `None` if the present does.
    fn record_for(&self, seen_at: Option<u64>) -> Option<Option<Vector>> {
        let tick = seen_at?;
        (tick <= self.history.back()?.0).then(|| {
            let later = self.history.partition_point(|&(recorded, _)| recorded <= tick);
            self.history[later.saturating_sub(1)].1
        })
    }

    fn index_past(&self, actor: ActorId, past: &mut SpatialIndex) {
        let Some([low, high]) = self.roamed else { return past.remove(actor) };
        let radius = self.radius.abs();
        past.insert_box(actor, low.map(|part| part - radius), high.map(|part| part + radius));
    }
}

/// The corners of a box that also holds `point`.
fn enclose(corners: Option<[Vector; 2]>, point: Vector) -> Option<[Vector; 2]> {
    let [low, high] = corners.unwrap_or([point; 2]);
    Some([from_fn(|axis| low[axis].min(point[axis])), from_fn(|axis| high[axis].max(point[axis]))])
}

impl Sandbox {
    /// How many [recorded](Self::record) ticks are kept.
    pub const HISTORY: usize = 128;

    /// Puts an actor's body at `position`.
    #[inline]
    pub fn place(&mut self, actor: ActorId, position: [f32; 3]) {
        let body = self.bodies.entry(actor).or_default();
        body.position = Some(position);
        self.present.insert_ball(actor, position, body.radius);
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
        let body = self.bodies.entry(actor).or_default();
        body.radius = radius;
        if let Some(position) = body.position {
            self.present.insert_ball(actor, position, radius);
        }
        body.index_past(actor, &mut self.past);
    }

    /// Puts an actor on a team, or on none.
    pub fn set_team(&mut self, actor: ActorId, team: impl Into<Option<Team>>) {
        self.body(actor).team = team.into();
    }

    /// Forgets an actor, with its history.
    pub fn remove(&mut self, actor: ActorId) {
        self.bodies.remove(&actor);
        self.present.remove(actor);
        self.past.remove(actor);
    }

    /// Where an actor is now.
    pub fn position_of(&self, actor: ActorId) -> Option<[f32; 3]> {
        self.position(&ActorQuery::new(actor))
    }

    /// Adds an axis-aligned box with these opposite corners. It blocks traces and sight.
    pub fn add_wall(&mut self, corner: [f32; 3], opposite: [f32; 3]) {
        self.scenery.insert_box(self.walls.len(), corner, opposite);
        self.walls.push([corner, opposite]);
    }

    /// Removes every wall.
    pub fn clear_walls(&mut self) {
        self.walls.clear();
        self.scenery.clear();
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
        self.records = self.records.wrapping_add(1);
        for (&actor, body) in &mut self.bodies {
            let Body { position, history, roamed, .. } = body;
            history.truncate(history.partition_point(|&(recorded, _)| recorded < tick));
            if history.len() == Self::HISTORY {
                history.pop_front();
            }
            history.push_back((tick, *position));
            // Shrinking a box takes the whole history, so the bodies take turns.
            *roamed = if self.records % Self::HISTORY == actor.index() % Self::HISTORY {
                history.iter().filter_map(|&(_, position)| position).fold(None, enclose)
            } else {
                position.iter().copied().fold(*roamed, enclose)
            };
            body.index_past(actor, &mut self.past);
        }
    }

    fn body(&mut self, actor: ActorId) -> &mut Body {
        self.bodies.entry(actor).or_default()
    }

    /// Visits each actor that `search` finds where it was seen, once, with its centre and radius.
    /// The asker sees itself in the present.
    fn balls<'a, Found: Iterator<Item = ActorId>>(
        &'a self,
        asker: ActorId,
        seen_at: Option<u64>,
        search: impl Fn(&'a SpatialIndex) -> Found,
        mut visit: impl FnMut(ActorId, Vector, f32),
    ) {
        let look_up = |actor| {
            let body = &self.bodies[&actor];
            (body, body.record_for(seen_at.filter(|_| actor != asker)))
        };
        for actor in search(&self.present) {
            if let (&Body { position: Some(center), radius, .. }, None) = look_up(actor) {
                visit(actor, center, radius);
            }
        }
        if seen_at.is_some() {
            for actor in search(&self.past) {
                if let (body, Some(Some(center))) = look_up(actor) {
                    visit(actor, center, body.radius);
                }
            }
        }
    }
}

impl Game for Sandbox {
    fn position(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        let body = self.bodies.get(&query.actor)?;
        body.record_for(query.seen_at).unwrap_or(body.position)
    }

    fn aim_direction(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        Some(self.bodies.get(&query.actor)?.aim)
    }

    fn trace(&self, query: &TraceQuery<'_>) -> Option<Hit> {
        let up = self.up();
        let ground = self.ground.and_then(|height| query.against_plane(scaled(up, height), up));
        let wall = self.scenery.trace(&query.with_radius(0.0), |wall| {
            let [corner, opposite] = self.walls[wall];
            query.against_box(corner, opposite)
        });
        let mut first = query.nearest(wall.into_iter().chain(ground));
        if query.is_for_scenery() {
            return first;
        }
        let search = |index| SpatialIndex::along(index, query);
        self.balls(query.asker, query.seen_at, search, |actor, center, radius| {
            if let Some(hit) = query.against_ball(actor, center, radius) {
                first = query.nearest(first.into_iter().chain([hit]));
            }
        });
        first
    }

    fn overlap(&self, query: &OverlapQuery, found: &mut dyn FnMut(ActorId)) {
        let search = |index| SpatialIndex::around(index, query);
        self.balls(query.asker, query.seen_at, search, |actor, center, radius| {
            if query.touches_ball(center, radius) {
                found(actor);
            }
        });
    }

    fn team(&self, query: &ActorQuery) -> Option<Team> {
        self.bodies.get(&query.actor)?.team
    }

    fn lend(&self, part: TypeId) -> Option<&dyn Any> {
        let parts = self.parts.iter().map(|part| &**part as &dyn Any);
        parts.chain([self as &dyn Any]).find(|lent| (**lent).type_id() == part)
    }
}
