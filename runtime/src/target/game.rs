//! What the system asks of the game's world.

use std::any::{Any, TypeId};
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Hit;
use crate::id::ActorId;

/// A read-only view of the game's world. Implement the methods that your abilities need.
///
/// Each query carries `seen_at`: the past tick that the asker saw, or `None` for the present. A
/// game that keeps no history ignores it. `()` is a game with no world.
#[expect(unused_variables, reason = "the names document the provided methods")]
pub trait Game {
    /// Where an actor is, or `None` if it has no body.
    fn position(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        None
    }

    /// Where an actor aims from. By default, its position.
    fn eye(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        self.position(query)
    }

    /// The direction in which an actor aims, at any length.
    fn aim_direction(&self, query: &ActorQuery) -> Option<[f32; 3]> {
        None
    }

    /// The first thing along a ray: scenery, or an actor that the query
    /// [stops at](TraceQuery::stops_at).
    fn trace(&self, query: &TraceQuery<'_>) -> Option<Hit> {
        None
    }

    /// Calls `found` with each actor that touches a ball. Order and repeats do not matter.
    fn overlap(&self, query: &OverlapQuery, found: &mut dyn FnMut(ActorId)) {}

    /// An actor's team.
    fn team(&self, query: &ActorQuery) -> Option<Team> {
        None
    }

    /// How `asker` regards the queried actor. By default an actor is an ally of itself and of its
    /// team, an enemy of other teams, and neutral where either has no team.
    fn attitude(&self, asker: ActorId, other: &ActorQuery) -> Attitude {
        let own = self.team(&ActorQuery::new(asker));
        Attitude::between((asker, own), (other.actor, self.team(other)))
    }

    /// The direction away from the ground, at length 1. By default, +Y.
    fn up(&self) -> [f32; 3] {
        [0.0, 1.0, 0.0]
    }

    /// The part of the game that has this type, for a script's `cx.game::<T>()`.
    fn lend(&self, part: TypeId) -> Option<&dyn Any> {
        None
    }
}

impl Game for () {}

/// The part of type `T` that `game` lends.
pub(crate) fn part<T: Any>(game: &dyn Game) -> Option<&T> {
    game.lend(TypeId::of::<T>())?.downcast_ref()
}

/// A side, by the game's own numbering.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Team(pub u32);

/// How one actor regards another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Attitude {
    /// On the same side.
    Ally,
    /// On neither side.
    Neutral,
    /// On an opposing side.
    Enemy,
}

impl Attitude {
    pub(super) fn between(own: (ActorId, Option<Team>), other: (ActorId, Option<Team>)) -> Self {
        match (own.1, other.1) {
            _ if own.0 == other.0 => Self::Ally,
            (Some(own), Some(theirs)) if own == theirs => Self::Ally,
            (Some(_), Some(_)) => Self::Enemy,
            _ => Self::Neutral,
        }
    }
}

/// A question about one actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ActorQuery {
    /// The actor.
    pub actor: ActorId,
    /// The past tick that is meant, or `None` for the present.
    pub seen_at: Option<u64>,
}

impl ActorQuery {
    /// A question about the present.
    pub const fn new(actor: ActorId) -> Self {
        Self { actor, seen_at: None }
    }
}

/// A ray. Its methods do the geometry for a game that has no physics engine.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct TraceQuery<'a> {
    /// The actor that asks.
    pub asker: ActorId,
    /// Where the ray starts.
    pub origin: [f32; 3],
    /// Where it goes, at length 1.
    pub direction: [f32; 3],
    /// How far it goes.
    pub range: f32,
    /// How far beside it an actor can be and still be struck. Scenery meets only the ray itself.
    pub radius: f32,
    /// The past tick that the asker saw, or `None` for the present.
    pub seen_at: Option<u64>,
    /// `None` passes through every actor.
    pub(super) solid: Option<&'a dyn Fn(ActorId) -> bool>,
}

impl TraceQuery<'_> {
    /// A ray in the present that stops at every actor but `asker`. `direction` has length 1.
    pub const fn new(asker: ActorId, origin: [f32; 3], direction: [f32; 3], range: f32) -> Self {
        Self { asker, origin, direction, range, radius: 0.0, seen_at: None, solid: Some(&|_| true) }
    }

    /// Makes it a ball of this radius, as far as actors are concerned.
    #[must_use]
    pub const fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Whether the ray stops at `actor`. It passes through the others, and always the asker.
    pub fn stops_at(&self, actor: ActorId) -> bool {
        actor != self.asker && self.solid.is_some_and(|solid| solid(actor))
    }

    /// Whether it passes through every actor, as a test of sight does, so that a game need not
    /// search them.
    pub const fn is_for_scenery(&self) -> bool {
        self.solid.is_none()
    }
}

impl fmt::Debug for TraceQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { asker, origin, direction, range, seen_at, .. } = self;
        write!(f, "{asker} traces {range} along {direction:?} from {origin:?} at {seen_at:?}")
    }
}

/// A ball in which to look for actors.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct OverlapQuery {
    /// The actor that asks. It is reported like any other.
    pub asker: ActorId,
    /// The middle of the ball.
    pub center: [f32; 3],
    /// Its radius.
    pub radius: f32,
    /// The past tick that the asker saw, or `None` for the present.
    pub seen_at: Option<u64>,
}

impl OverlapQuery {
    /// A ball in the present.
    pub const fn new(asker: ActorId, center: [f32; 3], radius: f32) -> Self {
        Self { asker, center, radius, seen_at: None }
    }
}
