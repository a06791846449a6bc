//! The floor and its walls. A unit is a pixel of a window that has not been resized.

use bevy::math::vec2;
use bevy::prelude::*;
use bevy_prowess::prelude::*;

pub const FLOOR: Rect = Rect { min: vec2(-530.0, -250.0), max: vec2(530.0, 250.0) };

pub const WALL_HEIGHT: f32 = 50.0;

pub const WALLS: [Rect; 6] = [
    wall(vec2(-170.0, 120.0), vec2(60.0, 16.0)),
    wall(vec2(170.0, 120.0), vec2(60.0, 16.0)),
    wall(vec2(-170.0, -120.0), vec2(60.0, 16.0)),
    wall(vec2(170.0, -120.0), vec2(60.0, 16.0)),
    wall(vec2(-390.0, 0.0), vec2(16.0, 56.0)),
    wall(vec2(390.0, 0.0), vec2(16.0, 56.0)),
];

/// Where each hero starts, and comes back.
pub const STARTS: [Vec2; 4] = [Vec2::ZERO, vec2(0.0, 130.0), vec2(0.0, -130.0), vec2(130.0, 60.0)];

/// Where bots come in.
pub const GATES: [Vec2; 8] = [
    vec2(-280.0, 0.0),
    vec2(280.0, 0.0),
    vec2(-460.0, 190.0),
    vec2(460.0, -190.0),
    vec2(0.0, 210.0),
    vec2(-460.0, -190.0),
    vec2(460.0, 190.0),
    vec2(0.0, -210.0),
];

const fn wall(center: Vec2, half: Vec2) -> Rect {
    Rect {
        min: vec2(center.x - half.x, center.y - half.y),
        max: vec2(center.x + half.x, center.y + half.y),
    }
}

pub fn build_walls(mut commands: Commands) {
    for wall in WALLS {
        let obstacle = Obstacle::new(wall.half_size().extend(WALL_HEIGHT));
        commands.spawn((obstacle, Transform::from_translation(wall.center().extend(0.0))));
    }
}

/// The nearest place to `wanted` where a ball fits.
pub fn fit(wanted: Vec2, radius: f32) -> Vec2 {
    let inside = wanted.clamp(FLOOR.min + radius, FLOOR.max - radius);
    WALLS.iter().fold(inside, |place, wall| {
        let nearest = place.clamp(wall.min, wall.max);
        let (away, distance) = (place - nearest).normalize_and_length();
        if distance < radius { nearest + away * radius } else { place }
    })
}

/// How far a ray goes before it meets a wall, up to `range`.
pub fn clear_distance(from: Vec2, direction: Dir2, range: f32) -> f32 {
    use bevy::math::bounding::{Aabb2d, RayCast2d};
    let ray = RayCast2d::new(from, direction, range);
    let hit = |wall: &Rect| ray.aabb_intersection_at(&Aabb2d { min: wall.min, max: wall.max });
    WALLS.iter().filter_map(hit).fold(range, f32::min)
}
