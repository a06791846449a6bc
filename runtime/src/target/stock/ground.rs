//! Choosing a spot on the ground.

use serde::{Deserialize, Serialize};

use super::Shared;
use crate::target::claim::require;
use crate::target::vector::{Vector, along, cos_degrees, distance, dot, length, minus, scaled};
use crate::target::{
    Filter, Hit, Producer, Rejection, Scene, TargetData, TargetError, Targeter, Verdict,
};

/// How far off a surface a trace starts, so that rounding cannot put it inside.
const LIFT: f32 = 0.01;

/// The ground that the owner aims at, or the ground beneath where the aim ends.
///
/// It looks through actors, and refuses a confirm where there is no ground in sight, the ground
/// is too steep, or the spot is not clear. The client produces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct GroundPoint {
    range: f32,
    max_slope: f32,
    area: Option<f32>,
    clearance: Option<f32>,
    shared: Shared,
}

impl GroundPoint {
    /// A spot up to `range` along the aim, and up to `range` below that.
    pub const fn new(range: f32) -> Self {
        let shared = Shared::new(Producer::Client);
        Self { range, max_slope: 45.0, area: None, clearance: None, shared }
    }

    /// Sets the steepest slope that counts as ground, in degrees. By default, 45.
    pub fn max_slope(self, degrees: f32) -> Self {
        Self { max_slope: degrees, ..self }
    }

    /// Also takes the actors within `radius` and in sight of the spot, nearest first.
    pub fn area(self, radius: f32) -> Self {
        Self { area: Some(radius), ..self }
    }

    /// Refuses a spot with any actor within `radius`, as when placing a building.
    pub fn clearance(self, radius: f32) -> Self {
        Self { clearance: Some(radius), ..self }
    }

    shared!(setters);

    fn is_level(&self, scene: &Scene<'_>, hit: &Hit) -> bool {
        dot(hit.normal, scene.up()) >= cos_degrees(self.max_slope.min(180.0))
    }

    fn judge(&self, scene: &Scene<'_>, eye: Vector, spot: &Hit) -> Result<(), Rejection> {
        require(scene.in_sight(eye, along(spot.point, spot.normal, LIFT)), Rejection::OutOfSight)?;
        let is_clear = |radius| scene.overlap(spot.point, radius, &Filter::anyone()).count() == 0;
        let fits = self.is_level(scene, spot) && self.clearance.is_none_or(is_clear);
        require(fits, Rejection::Implausible)
    }

    fn fill(&self, scene: &Scene<'_>, spot: Hit, targets: &mut TargetData) {
        targets.push_hit(spot);
        if let Some(radius) = self.area {
            let above = along(spot.point, spot.normal, LIFT);
            let near = scene.overlap(spot.point, radius, &self.shared.filter);
            targets
                .extend(near.filter(|&(_, at)| scene.in_sight(above, at)).map(|(actor, _)| actor));
        }
    }
}

fn beneath(scene: &Scene<'_>, point: Vector, depth: f32) -> Option<Hit> {
    scene.trace_scenery(point, scaled(scene.up(), -1.0), depth)
}

impl Targeter for GroundPoint {
    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError> {
        let [area, clearance] = [self.area, self.clearance].map(Option::unwrap_or_default);
        self.shared.check(&[self.range, self.max_slope, area, clearance])?;
        let (eye, aim) = (scene.eye()?, scene.aim()?);
        let first = scene.trace_scenery(eye, aim, self.range);
        let end =
            first.map_or(along(eye, aim, self.range), |hit| along(hit.point, hit.normal, LIFT));
        let level = first.filter(|hit| self.is_level(scene, hit));
        targets.set_origin(eye);
        let Some(spot) = level.or_else(|| beneath(scene, end, self.range)) else {
            targets.push_point(end);
            return Ok(Verdict::Refuse);
        };
        self.fill(scene, spot, targets);
        Ok(if self.judge(scene, eye, &spot).is_ok() { Verdict::Ready } else { Verdict::Refuse })
    }

    fn range(&self) -> f32 {
        self.range
    }

    shared!(getters);

    /// Trusts only the claimed spot, and looks up the actors around it again.
    fn validate(&self, scene: &Scene<'_>, claim: &mut TargetData) -> Result<(), Rejection> {
        let (Ok(eye), Some(point)) = (scene.eye(), claim.point()) else {
            return Err(Rejection::Implausible);
        };
        let (up, slack) = (scene.up(), self.shared.tolerance);
        let offset = minus(point, eye);
        // The aim may have ended above the spot, by as much as the range.
        let fall = (-dot(offset, up)).clamp(0.0, self.range.max(0.0));
        require(length(along(offset, up, fall)) <= self.range + slack, Rejection::OutOfRange)?;
        let found = beneath(scene, along(point, up, slack + LIFT), 2.0 * (slack + LIFT));
        let mut spot = found.ok_or(Rejection::Implausible)?;
        if distance(spot.point, point) < LIFT {
            // Keep an honest claim bit for bit, so that the client's prediction matches.
            spot.point = point;
        }
        self.judge(scene, eye, &spot)?;
        let origin = claim.origin().filter(|&claimed| distance(claimed, eye) <= slack);
        claim.clear();
        claim.set_origin(origin.unwrap_or(eye));
        self.fill(scene, spot, claim);
        Ok(())
    }
}
