//! Hitscan.

use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};

use super::Shared;
use crate::target::vector::{Vector, along, cross, scaled, unit};
use crate::target::{
    ClaimCheck, Producer, Rejection, Scene, TargetData, TargetError, Targeter, Verdict,
};

/// A ray along the owner's aim. It gives a hit, or its end point if it meets nothing.
///
/// It passes through the owner and through actors that the filter refuses. The client produces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct LineTrace {
    range: f32,
    spread: f32,
    pellets: u8,
    shared: Shared,
}

impl LineTrace {
    /// One straight ray of this length.
    pub const fn new(range: f32) -> Self {
        Self { range, spread: 0.0, pellets: 1, shared: Shared::new(Producer::Client) }
    }

    /// Turns each ray at random, by up to this many degrees from the aim. The preview stays
    /// straight.
    pub fn spread(self, degrees: f32) -> Self {
        Self { spread: degrees, ..self }
    }

    /// Casts this many rays for one result, as a shotgun does.
    pub fn pellets(self, pellets: u8) -> Self {
        Self { pellets, ..self }
    }

    shared!(setters);

    /// A direction drawn evenly from the cone of spread around `aim`.
    fn scatter(&self, scene: &Scene<'_>, aim: Vector) -> Vector {
        // From the sine of half the angle, since the cosine of a small angle rounds to 1.
        let half_sin =
            libm::sinf(self.spread.min(180.0).to_radians() / 2.0) * scene.random().sqrt();
        let cos = 1.0 - 2.0 * half_sin * half_sin;
        let sin = 2.0 * half_sin * (1.0 - half_sin * half_sin).sqrt();
        let (up, right) = libm::sincosf(scene.random() * TAU);
        let apart = if aim[0].abs() < 0.5 { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] };
        let side = unit(cross(aim, apart)).unwrap_or_default();
        along(along(scaled(aim, cos), side, sin * right), cross(aim, side), sin * up)
    }
}

impl Targeter for LineTrace {
    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError> {
        self.shared.check(&[self.range, self.spread])?;
        let (eye, aim) = (scene.eye()?, scene.aim()?);
        let (rays, scatters) =
            if scene.is_confirming() { (self.pellets, self.spread > 0.0) } else { (1, false) };
        targets.set_origin(eye);
        for _ in 0..rays {
            let direction = if scatters { self.scatter(scene, aim) } else { aim };
            match scene.trace(eye, direction, self.range, &self.shared.filter) {
                Some(hit) => targets.push_hit(hit),
                None => targets.push_point(along(eye, direction, self.range)),
            }
        }
        Ok(Verdict::Ready)
    }

    fn range(&self) -> f32 {
        self.range
    }

    shared!(getters);

    fn validate(&self, scene: &Scene<'_>, claim: &mut TargetData) -> Result<(), Rejection> {
        if claim.actors().any(|actor| actor == scene.actor()) {
            return Err(Rejection::Filtered(scene.actor()));
        }
        let check = ClaimCheck::of(self).tolerance(self.shared.tolerance);
        check.at_most(self.pellets.into()).run(scene, claim)
    }
}
