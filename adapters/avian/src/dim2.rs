//! For avian2d, whose world is the XY plane.

#[path = "shared/mod.rs"]
mod shared;

use avian2d as avian;
use avian2d::prelude::{Collider, Rotation};
use bevy::math::{Dir2 as Dir, Quat, Vec2, Vec3};
use bevy_prowess::TargetSpace;
pub use shared::{ProwessAvianPlugin, TargetLayers};

const SPACE: TargetSpace = TargetSpace::TWO_D;

/// The part of a vector that avian knows.
fn to_avian(vector: Vec3) -> Vec2 {
    vector.truncate()
}

fn from_avian(vector: Vec2) -> Vec3 {
    vector.extend(0.0)
}

/// With no trigonometry, which differs between platforms.
fn rotation(quat: Quat) -> Rotation {
    let Vec2 { x: cos, y: sin } = to_avian(quat * Vec3::X).normalize_or(Vec2::X);
    Rotation { cos, sin }
}

fn ball(radius: f32) -> Collider {
    Collider::circle(radius)
}
