//! The default validation of target data from an untrusted machine.

use smallvec::SmallVec;

use super::vector::{Vector, along, distance, length, minus, unit};
use super::{Filter, Rejection, Scene, TargetData, Targeter};
use crate::id::ActorId;

/// The most actors, hits, points or custom entries that a claim may hold.
pub const MAX_CLAIMED: usize = 256;

/// Checks claimed data for range, line of sight and filter, and that each hit touches its actor.
///
/// It does not check the direction of aim, which a client is free to choose.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct ClaimCheck<'a> {
    range: f32,
    filter: &'a Filter,
    origin: Option<Vector>,
    tolerance: f32,
    at_most: usize,
    needs_sight: bool,
    allows_custom: bool,
}

impl<'a> ClaimCheck<'a> {
    /// How far a claim may be off by default: 0.25 units, which suits a world in metres.
    pub const TOLERANCE: f32 = 0.25;

    /// A check by the range and filter of `targeter`, from the owner's eye.
    pub fn of(targeter: &'a impl Targeter) -> Self {
        Self {
            range: targeter.range(),
            filter: targeter.actor_filter(),
            origin: None,
            tolerance: Self::TOLERANCE,
            at_most: usize::MAX,
            needs_sight: true,
            allows_custom: false,
        }
    }

    /// Measures range and sight from `origin`.
    pub fn origin(self, origin: [f32; 3]) -> Self {
        Self { origin: Some(origin), ..self }
    }

    /// Sets how far a claim may be off, in the game's units.
    pub fn tolerance(self, tolerance: f32) -> Self {
        Self { tolerance, ..self }
    }

    /// Limits the hits, points, custom entries and actors without a hit, taken together.
    pub fn at_most(self, count: usize) -> Self {
        Self { at_most: count, ..self }
    }

    /// Sets whether scenery must not be in the way. By default it must not.
    pub fn needs_sight(self, needs_sight: bool) -> Self {
        Self { needs_sight, ..self }
    }

    /// Lets custom entries through, for a caller that checks them itself.
    pub fn allow_custom(self) -> Self {
        Self { allows_custom: true, ..self }
    }

    /// Checks `claim`, and corrects its origin if that is off.
    ///
    /// # Errors
    /// The first thing wrong with it.
    pub fn run(&self, scene: &Scene<'_>, claim: &mut TargetData) -> Result<(), Rejection> {
        let origin = self.origin.or_else(|| scene.eye().ok()).ok_or(Rejection::Implausible)?;
        let reach = self.range + self.tolerance;
        require(claim.count() <= self.at_most, Rejection::TooMany)?;
        require(self.allows_custom || claim.custom.is_empty(), Rejection::Implausible)?;
        for actor in claim.actors() {
            require(self.filter.accepts(scene, actor), Rejection::Filtered(actor))?;
        }
        for point in claim.points() {
            require(distance(origin, point) <= reach, Rejection::OutOfRange)?;
            self.check_sight(scene, origin, point)?;
        }
        for hit in claim.hits() {
            require(length(hit.normal) <= 1.01, Rejection::Implausible)?;
            if let Some(actor) = hit.actor {
                let there = touching(scene, hit.point, self.tolerance).contains(&actor);
                require(there, Rejection::Missed(actor))?;
            }
        }
        let mut in_reach = None;
        for (actor, _) in claim.places().filter(|(_, place)| place.is_none()) {
            let near = in_reach.get_or_insert_with(|| touching(scene, origin, reach));
            let position = scene.position_of(actor).filter(|_| near.contains(&actor));
            self.check_sight(scene, origin, position.ok_or(Rejection::OutOfRange)?)?;
        }
        if !claim.origin().is_some_and(|claimed| distance(claimed, origin) <= self.tolerance) {
            claim.set_origin(origin);
        }
        Ok(())
    }

    fn check_sight(&self, scene: &Scene<'_>, from: Vector, to: Vector) -> Result<(), Rejection> {
        // Only a little slack, or a thin wall could be shot through.
        let slack = (self.tolerance * 0.1).min(distance(from, to));
        let to = unit(minus(from, to)).map_or(to, |back| along(to, back, slack));
        require(!self.needs_sight || scene.in_sight(from, to), Rejection::OutOfSight)
    }
}

fn touching(scene: &Scene<'_>, center: Vector, radius: f32) -> SmallVec<[ActorId; 32]> {
    let mut actors = SmallVec::new();
    scene.touching(center, radius, &mut |actor| actors.push(actor));
    actors
}

pub(super) fn require<E>(holds: bool, otherwise: E) -> Result<(), E> {
    if holds { Ok(()) } else { Err(otherwise) }
}
