//! Targeters that take the actors in a volume.

use serde::{Deserialize, Serialize};

use super::Shared;
use crate::id::ActorId;
use crate::target::claim::require;
use crate::target::scene::Nearby;
use crate::target::vector::{Vector, along, cos_degrees, dot, is_finite, minus, unit};
use crate::target::{
    ClaimCheck, Producer, Rejection, Scene, TargetData, TargetError, Targeter, Verdict,
};
use crate::time::Span;

/// The ball that each volume lies within, and how actors are taken from it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Ball {
    radius: f32,
    at_most: u32,
    needs_sight: bool,
}

impl Ball {
    const fn new(radius: f32) -> Self {
        Self { radius, at_most: u32::MAX, needs_sight: true }
    }

    fn gather(
        &self,
        shared: &Shared,
        scene: &Scene<'_>,
        center: Vector,
        targets: &mut TargetData,
        keep: impl Fn(ActorId, Vector) -> bool,
    ) -> Result<(), TargetError> {
        shared.check(&[self.radius])?;
        require(is_finite(&center), TargetError::InvalidNumber)?;
        let mut nearby = Nearby::new();
        scene.find_nearby(center, self.radius, &shared.filter, &mut nearby);
        let found = nearby
            .iter()
            .filter(|&&(_, actor, at)| keep(actor, at))
            .filter(|&&(_, _, at)| !self.needs_sight || scene.in_sight(center, at));
        targets.extend(found.map(|&(_, actor, _)| actor).take(self.at_most as usize));
        targets.set_origin(center);
        Ok(())
    }

    fn check<'a>(&self, targeter: &'a impl Targeter, shared: &Shared) -> ClaimCheck<'a> {
        let check = ClaimCheck::of(targeter).tolerance(shared.tolerance);
        check.needs_sight(self.needs_sight).at_most(self.at_most as usize)
    }
}

macro_rules! area_setters {
    () => {
        /// Takes only this many actors, the nearest.
        pub fn nearest(mut self, count: u32) -> Self {
            self.ball.at_most = count;
            self
        }

        /// Also takes actors behind scenery.
        pub fn through_walls(mut self) -> Self {
            self.ball.needs_sight = false;
            self
        }

        shared!(setters);
    };
}

/// The actors in sight that touch a ball, nearest first. The server produces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct SphereOverlap {
    ball: Ball,
    center: Option<Vector>,
    shared: Shared,
}

impl SphereOverlap {
    /// A ball around the owner.
    pub const fn new(radius: f32) -> Self {
        Self { ball: Ball::new(radius), center: None, shared: Shared::new(Producer::Server) }
    }

    /// Puts the ball at a fixed place, such as where a grenade landed.
    pub fn at(self, center: [f32; 3]) -> Self {
        Self { center: Some(center), ..self }
    }

    area_setters!();

    fn center(&self, scene: &Scene<'_>) -> Result<Vector, TargetError> {
        self.center.map_or_else(|| scene.position(), Ok)
    }
}

impl Targeter for SphereOverlap {
    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError> {
        self.ball.gather(&self.shared, scene, self.center(scene)?, targets, |_, _| true)?;
        Ok(Verdict::Ready)
    }

    fn range(&self) -> f32 {
        self.ball.radius
    }

    shared!(getters);

    fn validate(&self, scene: &Scene<'_>, claim: &mut TargetData) -> Result<(), Rejection> {
        let center = self.center(scene).map_err(|_| Rejection::Implausible)?;
        self.ball.check(self, &self.shared).origin(center).run(scene, claim)
    }
}

/// The actors in sight and in range whose positions lie within an angle of the owner's aim, nearest
/// first. The server produces it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct ConeOverlap {
    ball: Ball,
    half_angle: f32,
    shared: Shared,
}

impl ConeOverlap {
    /// A cone that opens `half_angle` degrees to each side of the aim.
    pub const fn new(range: f32, half_angle: f32) -> Self {
        Self { ball: Ball::new(range), half_angle, shared: Shared::new(Producer::Server) }
    }

    area_setters!();
}

impl Targeter for ConeOverlap {
    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError> {
        self.shared.check(&[self.half_angle])?;
        let (eye, aim) = (scene.eye()?, scene.aim()?);
        // The margin keeps an actor that stands exactly on the edge, as on a grid.
        let least = cos_degrees(self.half_angle.min(180.0)) - 1e-6;
        let inside = |_, at| unit(minus(at, eye)).is_none_or(|toward| dot(toward, aim) >= least);
        self.ball.gather(&self.shared, scene, eye, targets, inside)?;
        Ok(Verdict::Ready)
    }

    fn range(&self) -> f32 {
        self.ball.radius
    }

    shared!(getters);

    fn validate(&self, scene: &Scene<'_>, claim: &mut TargetData) -> Result<(), Rejection> {
        self.ball.check(self, &self.shared).run(scene, claim)
    }
}

/// A ball that moves with the owner and confirms itself when an actor touches it. When its life
/// is over it gives up with [`TargetError::NoTarget`]. The server produces it.
///
/// Under [`CustomMulti`](crate::target::Confirmation::CustomMulti) it strikes each actor once.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[must_use]
pub struct Hitbox {
    ball: Ball,
    life: Span,
    ahead: f32,
    shared: Shared,
}

impl Hitbox {
    /// A ball around the owner that lasts for `life`, which cannot count turns.
    pub const fn new(radius: f32, life: Span) -> Self {
        Self { ball: Ball::new(radius), life, ahead: 0.0, shared: Shared::new(Producer::Server) }
    }

    /// Holds the ball this far along the owner's aim, or up to a wall that is nearer.
    pub fn ahead(self, distance: f32) -> Self {
        Self { ahead: distance, ..self }
    }

    area_setters!();
}

impl Targeter for Hitbox {
    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError> {
        self.shared.check(&[self.ahead])?;
        require(!scene.has_lasted(self.life)?, TargetError::NoTarget)?;
        let mut center = scene.position()?;
        if self.ahead > 0.0 {
            let aim = scene.aim()?;
            center = match scene.trace_scenery(center, aim, self.ahead) {
                Some(wall) if self.ball.needs_sight => along(wall.point, wall.normal, 0.01),
                _ => along(center, aim, self.ahead),
            };
        }
        let fresh = |actor, _| !scene.was_targeted(actor);
        self.ball.gather(&self.shared, scene, center, targets, fresh)?;
        Ok(if targets.is_empty() { Verdict::Searching } else { Verdict::Confirm })
    }

    fn range(&self) -> f32 {
        self.ahead + self.ball.radius
    }

    shared!(getters);

    fn validate(&self, scene: &Scene<'_>, claim: &mut TargetData) -> Result<(), Rejection> {
        if let Some(again) = claim.actors().find(|&actor| scene.was_targeted(actor)) {
            return Err(Rejection::Filtered(again));
        }
        require(scene.has_lasted(self.life) == Ok(false), Rejection::Implausible)?;
        let position = scene.position().map_err(|_| Rejection::Implausible)?;
        self.ball.check(self, &self.shared).origin(position).run(scene, claim)
    }
}
