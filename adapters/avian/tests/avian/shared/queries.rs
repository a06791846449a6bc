use std::f32::consts::{FRAC_1_SQRT_2, FRAC_PI_2, FRAC_PI_4};

use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy_prowess::prelude::*;

use super::avian::prelude::{ColliderDisabled, CollisionLayers, LayerMask, RigidBody, Sensor};
use super::plugin::{ProwessAvianPlugin, TargetLayers};
use super::rig::*;
use super::{ball, block, pieces, sheet};
use crate::game::*;

fn on_layer(layer: u32) -> CollisionLayers {
    CollisionLayers::new(layer, LayerMask::NONE)
}

#[test]
fn a_trace_meets_the_shape_of_the_first_collider() {
    let mut range = Range::new();
    range.fighter(at(2.0, 0.0));
    let foe = range.fighter((at(10.0, 3.0), block(2.0, 8.0), RigidBody::Kinematic));
    let hit = range.trace(0.0).unwrap();
    assert_eq!(range.entity(hit), Some(foe));
    assert_near(hit.point, [9.0, 0.0, 0.0]);
    assert_near(hit.normal, [-1.0, 0.0, 0.0]);

    range.spawn((at(5.0, 0.0), block(1.0, 1.0), RigidBody::Static));
    let hit = range.trace(0.0).unwrap();
    assert_eq!(hit.actor, None);
    assert_near(hit.point, [4.5, 0.0, 0.0]);
    assert_near(hit.normal, [-1.0, 0.0, 0.0]);
}

#[test]
fn a_radius_widens_a_trace_for_actors_and_not_for_scenery() {
    let mut range = Range::new();
    range.spawn((at(3.0, 0.8), block(1.0, 1.0)));
    let foe = range.fighter((at(10.0, 1.2), ball(1.0)));
    assert_eq!(range.trace(0.0), None);
    let hit = range.trace(1.0).unwrap();
    assert_eq!(range.entity(hit), Some(foe));
    assert_near(hit.point, [8.4, 0.0, 0.0]);
    assert_near(hit.normal, [-0.8, -0.6, 0.0]);
}

#[test]
fn a_sweep_gives_the_normal_of_a_turned_collider() {
    let mut range = Range::new();
    range.fighter((at(10.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_4)), block(2.0, 9.0)));
    assert_near(range.trace(0.5).unwrap().normal, [-FRAC_1_SQRT_2, -FRAC_1_SQRT_2, 0.0]);
}

#[test]
fn a_collider_belongs_to_the_nearest_actor_above_it() {
    let mut range = Range::new();
    range.spawn((ChildOf(range.hero), at(1.0, 0.0), ball(0.3)));
    let turned = at(10.0, -4.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2));
    let mount = range.fighter((turned, RigidBody::Kinematic));
    let neck = range.spawn((ChildOf(mount), at(3.0, 0.0)));
    range.spawn((ChildOf(neck), at(1.0, 0.0), ball(0.5)));
    range.frames(2);
    assert_eq!(range.struck(0.0), Some(mount));
    assert_near(range.trace(0.0).unwrap().point, [9.5, 0.0, 0.0]);

    let rider = range.fighter((ChildOf(mount), at(4.0, 2.0)));
    range.spawn((ChildOf(rider), at(0.0, 0.0), ball(0.5)));
    assert_eq!(range.struck(0.0), Some(rider));
    assert_eq!(range.around(Vec3::X * 8.0, 0.1), [rider]);
    assert_eq!(range.around(Vec3::X, 0.1), [range.hero]);
}

#[test]
fn a_collider_grows_with_its_transform() {
    let mut range = Range::new();
    range.fighter((at(10.0, 0.0).with_scale(Vec3::splat(3.0)), ball(1.0)));
    range.frames(2);
    assert_near(range.trace(0.0).unwrap().point, [7.0, 0.0, 0.0]);
}

#[test]
fn an_actor_is_found_where_its_transform_is_before_avian_steps() {
    let mut range = Range::new();
    let foe = range.fighter((at(10.0, 20.0), ball(1.0), RigidBody::Kinematic));
    range.frames(2);
    assert_eq!(range.trace(0.0), None);
    range.edit(foe).insert(at(10.0, 0.0));
    assert_eq!(range.struck(0.0), Some(foe));
    range.frames(2);
    range.edit(foe).insert(at(10.0, 20.0));
    assert_eq!(range.trace(0.0), None);
}

#[test]
fn sensors_and_disabled_colliders_are_passed_through() {
    let mut range = Range::new();
    range.spawn((at(2.0, 0.0), ball(0.5), Sensor));
    range.spawn((at(4.0, 0.0), ball(0.5), ColliderDisabled));
    let door = range.spawn((at(6.0, 0.0), ball(0.5)));
    range.edit(door).insert(Disabled);
    range.fighter((at(8.0, 0.0), ball(0.5), Sensor));
    range.fighter((at(10.0, 0.0), ball(0.5), ColliderDisabled));
    let hidden = range.fighter((at(12.0, 0.0), children![(at(0.0, 0.0), ball(0.5))]));
    range.edit(hidden).insert(Disabled);
    range.frames(2);
    assert_eq!(range.trace(0.0), None);
    assert_eq!(range.trace(0.3), None);
    assert_eq!(range.around(Vec3::X * 8.0, 7.0), []);
    range.edit(hidden).remove::<Disabled>();
    assert_eq!(range.struck(0.0), Some(hidden));
}

#[test]
fn layers_choose_the_colliders_and_an_actor_may_have_its_own() {
    let (glass, hull, hurtbox) = (0b10, 0b100, 0b1000);
    let mut range =
        Range::with(ProwessAvianPlugin::new(TargetLayers::new(1).with_sensors(hurtbox)));
    range.spawn((at(3.0, 0.0), block(1.0, 1.0), on_layer(glass)));
    let foe = range.fighter((at(10.0, 0.0), ball(2.0), on_layer(hull)));
    range.spawn((ChildOf(foe), at(0.0, 0.0), ball(0.5), Sensor, on_layer(hurtbox)));
    range.spawn((ChildOf(foe), at(0.0, 0.0), ball(5.0), Sensor));
    assert_eq!(range.struck(0.0), Some(foe));
    assert_near(range.trace(0.0).unwrap().point, [9.5, 0.0, 0.0]);
    assert_eq!(range.around(Vec3::X * 8.0, 1.0), []);

    range.edit(range.hero).insert(TargetLayers::new(glass | hull));
    assert_near(range.trace(0.0).unwrap().point, [2.5, 0.0, 0.0]);
    assert_eq!(range.around(Vec3::X * 8.0, 1.0), [foe]);
}

#[test]
fn a_blast_reaches_the_colliders_that_it_touches_and_sees() {
    let mut range = Range::new();
    let wide = range.fighter((at(9.0, 0.0), block(8.0, 1.0)));
    let behind_an_actor = range.fighter((at(3.0, 0.0), ball(0.5)));
    let far = range.fighter((at(0.0, 7.0), ball(0.5)));
    let sheltered = range.fighter((at(-4.0, 0.0), ball(0.5)));
    range.spawn((at(-2.0, 0.0), sheet()));
    range.cast(Blast);
    let health = [wide, behind_an_actor, far, sheltered].map(|it| range.health(it));
    assert_eq!(health, [90.0, 90.0, 100.0, 100.0]);
}

#[test]
fn a_ray_leaves_the_scenery_that_it_starts_in_and_meets_its_next_piece() {
    let mut range = Range::new();
    range.spawn((at(0.0, 0.0), pieces(block(2.0, 2.0), &[0.0, 2.0, 8.0])));
    assert_near(range.trace(0.0).unwrap().point, [7.0, 0.0, 0.0]);
}

#[test]
fn ties_fall_the_same_way_in_any_order() {
    let hits = [[1.0, -1.0], [-1.0, 1.0]].map(|sides| {
        let mut range = Range::new();
        let foes = [(); 2].map(|()| range.fighter(at(10.0, 0.0)));
        for foe in if sides[0] > 0.0 { foes } else { [foes[1], foes[0]] } {
            sides.iter().for_each(|&y| _ = range.spawn((ChildOf(foe), at(0.0, y), ball(2.0))));
        }
        assert_eq!(range.struck(0.0), Some(foes[0]));
        let actor = range.trace(0.0);
        sides.iter().for_each(|&y| _ = range.spawn((at(5.0, y), ball(2.0))));
        [actor.unwrap(), range.trace(0.0).unwrap()]
    });
    assert_eq!(hits[0], hits[1]);
}

#[test]
fn a_fast_projectile_strikes_a_thin_actor_between_two_ticks() {
    let mut range = Range::new();
    let foe = range.fighter((at(34.0, 0.6), block(0.02, 1.0)));
    range.cast(Shoot);
    assert_eq!(range.health(foe), 90.0);
}

#[test]
fn a_fast_projectile_rebounds_from_a_wall_with_no_depth_wherever_a_tick_ends() {
    let mut range = Range::new();
    let wall = range.spawn((at(0.0, 50.0), sheet(), RigidBody::Static));
    let beyond = range.fighter((at(40.0, 0.0), ball(0.5)));
    let behind = range.fighter((at(-5.0, 0.0), ball(0.5)));
    let places = [14.0, 20.0_f32.next_down(), 20.0, 20.0_f32.next_up(), 30.0001];
    for x in places {
        range.edit(wall).insert(at(x, 0.0));
        range.frames(2);
        range.cast(Shoot);
    }
    assert_eq!([range.health(beyond), range.health(behind)], [100.0, 50.0]);
}

#[test]
fn a_spawns_collider_counts_only_if_it_has_a_body() {
    let mut range = Range::new();
    range.app.add_observer(|added: On<Add, Spawned>, mut commands: Commands| {
        commands.entity(added.entity).insert(ball(0.5));
    });
    range.cast(Place);
    let hit = range.trace(0.0).unwrap();
    assert!(hit.actor.is_some());
    assert_near(hit.point, [5.5, 0.0, 0.0]);
}

#[test]
fn a_shared_entity_whose_actor_is_not_there_is_no_wall() {
    let mut range = Range::new();
    let mut prowess = range.app.world_mut().resource_mut::<Prowess>();
    let absent = prowess.system_mut().spawn();
    prowess.system_mut().despawn(absent).unwrap();
    range.spawn((at(4.0, 0.0), ball(0.5), bevy_prowess::SharedWith(Some(absent))));
    let foe = range.fighter((at(8.0, 0.0), ball(0.5)));
    range.frames(2);
    assert_eq!(range.struck(0.0), Some(foe));
}
