//! The result of targeting.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::vector::{Vector, canonical, is_finite};
use crate::id::data::Data;
use crate::id::{ActorId, GameData};
use crate::store::outline::Outline;

/// Where a trace struck something.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Hit {
    /// The actor that was struck, or `None` for scenery.
    pub actor: Option<ActorId>,
    /// The place of the impact.
    pub point: [f32; 3],
    /// The direction out of the surface there, at length 1.
    pub normal: [f32; 3],
}

impl Hit {
    /// A hit on an actor.
    pub const fn on_actor(actor: ActorId, point: [f32; 3], normal: [f32; 3]) -> Self {
        Self { actor: Some(actor), point, normal }
    }

    /// A hit on a wall, the ground or anything else that is no actor.
    pub const fn on_scenery(point: [f32; 3], normal: [f32; 3]) -> Self {
        Self { actor: None, point, normal }
    }

    pub(super) fn is_finite(&self) -> bool {
        is_finite(&self.point) && is_finite(&self.normal)
    }
}

/// Actors, hits, points and the game's own entries. Empty data is a valid result.
///
/// Up to eight actors, two hits and two points are kept without allocating.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(from = "Unchecked")]
pub struct TargetData {
    /// Distinct, and including the actor of each impact.
    actors: SmallVec<[ActorId; 8]>,
    impacts: SmallVec<[Hit; 2]>,
    points: SmallVec<[Vector; 2]>,
    origin: Option<Vector>,
    /// Sorted.
    pub(crate) left: SmallVec<[ActorId; 2]>,
    pub(crate) custom: Vec<Data>,
}

clone_in_place!(TargetData { actors, impacts, points, origin, custom, left });

/// Data as a save or a packet has it, which may name an actor twice or only in an impact.
#[derive(Deserialize)]
#[serde(rename = "TargetData")]
struct Unchecked {
    actors: SmallVec<[ActorId; 8]>,
    impacts: SmallVec<[Hit; 2]>,
    points: SmallVec<[Vector; 2]>,
    origin: Option<Vector>,
    #[serde(default)]
    left: SmallVec<[ActorId; 2]>,
    custom: Vec<Data>,
}

impl From<Unchecked> for TargetData {
    fn from(Unchecked { actors, impacts, points, origin, custom, left }: Unchecked) -> Self {
        let struck = impacts.iter().filter_map(|hit| hit.actor);
        let actors = Self::from_iter(actors.into_iter().chain(struck)).actors;
        Self { actors, impacts, points, origin, custom, left }
    }
}

impl TargetData {
    /// Data that names one actor.
    pub fn from_actor(actor: ActorId) -> Self {
        Self::from_iter([actor])
    }

    /// Data that names one place.
    pub fn from_point(point: [f32; 3]) -> Self {
        let mut data = Self::default();
        data.push_point(point);
        data
    }

    /// Data that holds one hit.
    pub fn from_hit(hit: Hit) -> Self {
        let mut data = Self::default();
        data.push_hit(hit);
        data
    }

    /// Each actor once, in the order added.
    pub fn actors(&self) -> impl ExactSizeIterator<Item = ActorId> + Clone {
        self.actors.iter().copied()
    }

    /// The actors that have left a [`Zone`](super::Zone). Some may have been despawned.
    pub fn left(&self) -> impl ExactSizeIterator<Item = ActorId> + Clone {
        self.left.iter().copied()
    }

    /// The first actor.
    pub fn actor(&self) -> Option<ActorId> {
        self.actors.first().copied()
    }

    /// Every hit, on actors and on scenery. Two pellets in one actor are two hits.
    pub fn hits(&self) -> &[Hit] {
        &self.impacts
    }

    /// The place of each hit, then each plain point, such as the end of a trace that missed.
    pub fn points(&self) -> impl Iterator<Item = [f32; 3]> + Clone {
        self.impacts.iter().map(|hit| hit.point).chain(self.points.iter().copied())
    }

    /// The first of the [points](Self::points).
    pub fn point(&self) -> Option<[f32; 3]> {
        self.points().next()
    }

    /// Where the targeter looked from.
    pub fn origin(&self) -> Option<[f32; 3]> {
        self.origin
    }

    /// The game's own entries of type `T`.
    pub fn custom<T: GameData>(&self) -> impl Iterator<Item = &T> {
        self.custom.iter().filter_map(Data::get)
    }

    /// Whether it holds no actor, hit, point or custom entry.
    pub fn is_empty(&self) -> bool {
        self.actors.is_empty()
            && self.point().is_none()
            && self.custom.is_empty()
            && self.left.is_empty()
    }

    /// Adds an actor, unless it is there already.
    pub fn push_actor(&mut self, actor: ActorId) {
        if !self.actors.contains(&actor) {
            self.actors.push(actor);
        }
    }

    /// Adds a hit, and its actor.
    pub fn push_hit(&mut self, hit: Hit) {
        if let Some(actor) = hit.actor {
            self.push_actor(actor);
        }
        self.impacts.push(Hit {
            point: canonical(hit.point),
            normal: canonical(hit.normal),
            ..hit
        });
    }

    /// Adds a place.
    pub fn push_point(&mut self, point: [f32; 3]) {
        self.points.push(canonical(point));
    }

    /// Adds an entry of the game's own, such as a tile or a card.
    pub fn push_custom(&mut self, entry: impl GameData) {
        self.custom.push(Data::new(entry));
    }

    /// Sets where the targeter looked from.
    pub fn set_origin(&mut self, origin: [f32; 3]) {
        self.origin = Some(canonical(origin));
    }

    /// Drops the actors that `keep` refuses, and the hits on them.
    pub fn retain_actors(&mut self, mut keep: impl FnMut(ActorId) -> bool) {
        let before = self.actors.len();
        self.actors.retain(|actor| keep(*actor));
        if self.actors.len() < before {
            self.impacts.retain(|hit| hit.actor.is_none_or(|actor| self.actors.contains(&actor)));
        }
    }

    /// Empties it, keeping its buffers.
    pub fn clear(&mut self) {
        self.actors.clear();
        self.impacts.clear();
        self.points.clear();
        self.custom.clear();
        self.left.clear();
        self.origin = None;
    }

    /// Each actor once, with the place where it was first hit.
    pub(crate) fn places(&self) -> impl Iterator<Item = (ActorId, Option<[f32; 3]>)> {
        self.actors().map(|actor| {
            (actor, self.impacts.iter().find(|hit| hit.actor == Some(actor)).map(|hit| hit.point))
        })
    }

    pub(crate) fn is_finite(&self) -> bool {
        self.impacts.iter().all(Hit::is_finite)
            && self.points.iter().chain(&self.origin).all(is_finite)
    }

    /// How many things it names. An actor with hits counts once for each hit.
    pub(super) fn count(&self) -> usize {
        let unstruck = self.places().filter(|(_, place)| place.is_none()).count();
        unstruck + self.impacts.len() + self.points.len() + self.custom.len() + self.left.len()
    }

    pub(super) fn longest_list(&self) -> usize {
        let lists = [self.actors.len(), self.impacts.len(), self.points.len(), self.custom.len()];
        lists.into_iter().fold(self.left.len(), usize::max)
    }
}

impl PartialEq for TargetData {
    fn eq(&self, other: &Self) -> bool {
        self.actors == other.actors
            && self.impacts == other.impacts
            && self.points == other.points
            && self.origin == other.origin
            && self.left == other.left
            && self.custom.iter().map(Outline::of).eq(other.custom.iter().map(Outline::of))
    }
}

impl Extend<ActorId> for TargetData {
    /// Adds each actor that is not there already.
    fn extend<I: IntoIterator<Item = ActorId>>(&mut self, actors: I) {
        // Past this many, a search for each actor would make a crowd quadratic.
        const FEW: usize = 64;
        let mut actors = actors.into_iter().fuse();
        while self.actors.len() < FEW {
            let Some(actor) = actors.next() else { return };
            self.push_actor(actor);
        }
        let mut seen: std::collections::BTreeSet<_> = self.actors().collect();
        self.actors.extend(actors.filter(|&actor| seen.insert(actor)));
    }
}

impl FromIterator<ActorId> for TargetData {
    fn from_iter<I: IntoIterator<Item = ActorId>>(actors: I) -> Self {
        let mut data = Self::default();
        data.extend(actors);
        data
    }
}

impl IntoIterator for TargetData {
    type Item = ActorId;
    type IntoIter = IntoActors;

    fn into_iter(self) -> IntoActors {
        IntoActors(self.actors.into_iter())
    }
}

/// The actors of a [`TargetData`], by value.
#[derive(Clone, Debug)]
pub struct IntoActors(smallvec::IntoIter<[ActorId; 8]>);

impl Iterator for IntoActors {
    type Item = ActorId;

    fn next(&mut self) -> Option<ActorId> {
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}
