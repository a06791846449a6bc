#[path = "shared/mod.rs"]
mod shared;

use avian2d as avian;
use avian2d::prelude::Collider;
use bevy::prelude::*;
use bevy_prowess::{Aim, TargetSpace};
use prowess::target::{ActorQuery, TraceQuery};
use prowess_avian::dim2 as plugin;
use shared::rig::*;

use crate::game::{Blast, Shoot};

fn ball(radius: f32) -> Collider {
    Collider::circle(radius)
}

fn block(width: f32, height: f32) -> Collider {
    Collider::rectangle(width, height)
}

/// A wall with no depth, which faces along X.
fn sheet() -> Collider {
    Collider::polyline(vec![vec2(0.0, -5.0), vec2(0.0, 5.0)], None)
}

fn pieces(each: Collider, places: &[f32]) -> Collider {
    Collider::compound(places.iter().map(|&x| (Vec2::X * x, 0.0, each.clone())).collect())
}

#[test]
fn z_only_orders_sprites() {
    let mut range = Range::new();
    let foe = range.fighter((Transform::from_xyz(5.0, 0.0, 40.0), ball(1.0)));
    assert_eq!(range.struck(0.0), Some(foe));
    assert_eq!(range.around(Vec3::X * 3.5, 1.0), [foe]);
    let position =
        range.ask(|prowess, game, _| game.position(&ActorQuery::new(prowess.actor(foe).unwrap())));
    assert_eq!(position, Some([5.0, 0.0, 0.0]));
}

#[test]
fn a_view_from_the_side_has_y_up_and_still_ignores_z() {
    let mut range = Range::new();
    let mut side = TargetSpace::THREE_D;
    side.forward = Dir3::X;
    range.app.insert_resource(side);
    range.edit(range.hero).insert(Transform::from_xyz(0.0, 0.0, 9.0)).remove::<Aim>();
    let foe = range.fighter((Transform::from_xyz(5.0, 0.0, 40.0), ball(1.0)));
    range.cast(Shoot);
    range.cast(Blast);
    assert_eq!(range.health(foe), 80.0);
    assert_eq!(range.ask(|_, game, _| game.up()), [0.0, 1.0, 0.0]);
}

#[test]
fn a_lob_passes_over_actors_and_not_over_walls_and_lands_on_the_plane() {
    let mut range = Range::new();
    let foe = range.fighter((at(5.0, 0.0), ball(1.0)));
    range.spawn((at(10.0, 0.0), block(2.0, 2.0)));
    let cast = |origin, direction| {
        range.ask(|_, game, hero| game.trace(&TraceQuery::new(hero, origin, direction, 50.0)))
    };
    let over = cast([0.0, 0.0, 3.0], [1.0, 0.0, 0.0]).unwrap();
    assert_eq!(over.actor, None);
    assert_near(over.point, [9.0, 0.0, 3.0]);
    let onto = cast([5.0, 0.0, 3.0], [0.0, 0.0, -1.0]).unwrap();
    assert_eq!(range.entity(onto), Some(foe));
    assert_near(onto.point, [5.0, 0.0, 1.0]);
    assert_near(cast([2.0, 0.0, 3.0], [0.0, 0.0, -1.0]).unwrap().point, [2.0, 0.0, 0.0]);
    assert_near(cast([6.0, 0.0, 3.0], [0.6, 0.0, 0.8]).unwrap().point, [9.0, 0.0, 7.0]);
}
