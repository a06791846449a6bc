//! For avian3d.

#[path = "shared/mod.rs"]
mod shared;

use avian3d as avian;
use avian3d::prelude::{Collider, Rotation};
use bevy::math::{Dir3 as Dir, Quat, Vec3};
use bevy_prowess::TargetSpace;
pub use shared::{ProwessAvianPlugin, TargetLayers};

const SPACE: TargetSpace = TargetSpace::THREE_D;

fn to_avian(vector: Vec3) -> Vec3 {
    vector
}

fn from_avian(vector: Vec3) -> Vec3 {
    vector
}

fn rotation(quat: Quat) -> Rotation {
    Rotation(quat)
}

fn ball(radius: f32) -> Collider {
    Collider::sphere(radius)
}
