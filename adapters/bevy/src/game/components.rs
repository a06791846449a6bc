//! What a game may add to `Transform` to refine targeting.

use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Vec3};
#[cfg(feature = "reflect")]
use bevy_reflect::prelude::*;
use bevy_transform::components::Transform;

/// The ball that traces and overlaps hit. An actor without one has a radius of 0.5.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Default))]
#[non_exhaustive]
pub struct Hurtbox {
    /// In world units: the `Transform`'s scale does not apply.
    pub radius: f32,
}

impl Hurtbox {
    /// A ball of this radius.
    pub const fn new(radius: f32) -> Self {
        Self { radius }
    }
}

impl Default for Hurtbox {
    fn default() -> Self {
        Self { radius: 0.5 }
    }
}

/// The direction in which an actor aims, in world space and at any length. An actor without one,
/// or with a zero one, aims where its `Transform` faces.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component, Default))]
pub struct Aim(pub Vec3);

/// An actor's team. An actor without one is neutral to all.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component))]
pub struct OnTeam(pub u32);

/// An axis-aligned box of scenery, which blocks traces and sight.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Component))]
#[require(Transform)]
#[non_exhaustive]
pub struct Obstacle {
    /// From the middle to a corner, in world units: rotation and scale do not apply.
    pub half_size: Vec3,
}

impl Obstacle {
    /// A box that reaches this far from its middle.
    pub const fn new(half_size: Vec3) -> Self {
        Self { half_size }
    }
}

/// How targeting reads a `Transform`. The default is [`THREE_D`](Self::THREE_D).
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(Reflect), reflect(Resource, Default))]
#[non_exhaustive]
pub struct TargetSpace {
    /// Away from the ground.
    pub up: Dir3,
    /// Where an actor that is not rotated faces.
    pub forward: Dir3,
    /// The height of endless flat ground, if there is any.
    pub ground: Option<f32>,
    /// Whether everything counts as being at height 0, as when height only orders sprites.
    pub flat: bool,
}

impl TargetSpace {
    /// Bevy's 3D convention: +Y is up and actors face -Z. There is no ground.
    pub const THREE_D: Self = Self { up: Dir3::Y, forward: Dir3::NEG_Z, ground: None, flat: false };

    /// A 2D game on the XY plane, which is also the ground. Actors face +X, and Z is ignored.
    pub const TWO_D: Self = Self { up: Dir3::Z, forward: Dir3::X, ground: Some(0.0), flat: true };

    /// Lays endless flat ground at this height.
    #[must_use]
    pub const fn with_ground(self, height: f32) -> Self {
        Self { ground: Some(height), ..self }
    }

    pub(crate) fn place(&self, point: Vec3) -> Vec3 {
        if self.flat { point.reject_from_normalized(*self.up) } else { point }
    }
}

impl Default for TargetSpace {
    fn default() -> Self {
        Self::THREE_D
    }
}
