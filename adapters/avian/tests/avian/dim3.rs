#[path = "shared/mod.rs"]
mod shared;

use avian3d as avian;
use avian3d::prelude::Collider;
use bevy::prelude::*;
use prowess_avian::dim3 as plugin;
use shared::rig::*;

fn ball(radius: f32) -> Collider {
    Collider::sphere(radius)
}

fn block(width: f32, height: f32) -> Collider {
    Collider::cuboid(width, height, 4.0)
}

/// A wall with no depth, which faces along X.
fn sheet() -> Collider {
    let corners = vec![vec3(0.0, -9.0, -9.0), vec3(0.0, -9.0, 9.0), vec3(0.0, 9.0, 0.0)];
    Collider::trimesh(corners, vec![[0, 1, 2]])
}

fn pieces(each: Collider, places: &[f32]) -> Collider {
    let piece = |&x| (Vec3::X * x, Quat::IDENTITY, each.clone());
    Collider::compound(places.iter().map(piece).collect())
}

#[test]
fn z_counts() {
    let mut range = Range::new();
    let foe = range.fighter((Transform::from_xyz(5.0, 0.0, 2.0), ball(1.0)));
    assert_eq!(range.struck(0.0), None);
    assert_eq!(range.struck(1.1), Some(foe));
    assert_eq!(range.around(Vec3::X * 5.0, 0.9), []);
    assert_eq!(range.around(Vec3::X * 5.0, 1.1), [foe]);
}
