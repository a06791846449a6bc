//! What the stock targeters select.

use prowess::prelude::*;
use prowess::target::Hit;

use crate::targeting::rig::*;

#[test]
fn a_line_hits_the_first_actor_on_its_surface_and_never_the_owner() {
    let mut rig = Rig::new();
    let (_far, near, _behind) =
        (rig.spawn([9.0, 0.0, 0.0]), rig.spawn([5.0, 0.0, 0.0]), rig.spawn([-1.0, 0.0, 0.0]));
    let data = rig.select(LineTrace::new(30.0).filter(Filter::anyone())).unwrap();
    assert_eq!(data.hits(), [Hit::on_actor(near, [4.5, 0.0, 0.0], [-1.0, 0.0, 0.0])]);
    assert_eq!((data.actor(), data.origin()), (Some(near), Some([0.0; 3])));
}

#[test]
fn a_line_that_misses_gives_its_end_point() {
    let mut rig = Rig::new();
    rig.spawn([10.6, 0.0, 0.0]);
    let data = rig.select(LineTrace::new(10.0)).unwrap();
    assert_eq!((data.actor(), data.point()), (None, Some([10.0, 0.0, 0.0])));
    assert!(data.hits().is_empty());
}

#[test]
fn a_wall_stops_a_line() {
    let mut rig = Rig::new();
    rig.spawn([5.0, 0.0, 0.0]);
    rig.game.add_wall([3.0, 1.0, -1.0], [2.0, -1.0, 1.0]);
    let data = rig.select(LineTrace::new(30.0)).unwrap();
    assert_eq!(data.hits(), [Hit::on_scenery([2.0, 0.0, 0.0], [-1.0, 0.0, 0.0])]);
}

#[test]
fn spread_fills_its_cone_evenly_and_repeats_in_a_replay() {
    let rig = Rig::new();
    let shotgun = LineTrace::new(100.0).spread(5.0).pellets(250);
    let data = rig.select(shotgun.clone()).unwrap();
    let angles: Vec<_> = data.points().map(|[x, y, z]| y.hypot(z).atan2(x).to_degrees()).collect();
    assert_eq!(angles.len(), 250);
    assert!(angles.iter().all(|&angle| angle <= 5.001));
    // Half of the radius holds a quarter of the area.
    assert!((40..85).contains(&angles.iter().filter(|&&angle| angle < 2.5).count()));
    assert_eq!(rig.select(shotgun), Ok(data));
}

#[test]
fn spread_differs_between_shots_but_not_with_the_time_spent_aiming() {
    let shots = |patience| {
        let mut rig = Rig::new();
        let gun = aim(LineTrace::new(10.0).spread(3.0), Confirmation::UserConfirmed);
        rig.start(Aim { results: 2, ..gun });
        for _ in 0..2 {
            rig.step(patience);
            assert_eq!(
                rig.system.preview(rig.hero).unwrap().targets.point(),
                Some([10.0, 0.0, 0.0])
            );
            rig.confirm();
        }
        rig.log()
    };
    assert_eq!(shots(1), shots(17));
    assert_ne!(shots(1)[0], shots(1)[1]);
}

#[test]
fn a_sphere_takes_those_that_touch_it_nearest_first_then_by_id() {
    let mut rig = Rig::new();
    let [edge, left, right, near, _out] =
        [5.4, -3.0, 3.0, 1.0, 5.6].map(|x| rig.spawn([x, 0.0, 0.0]));
    assert_eq!(rig.selected(SphereOverlap::new(5.0)), [near, left, right, edge]);
    assert_eq!(rig.selected(SphereOverlap::new(5.0).nearest(2)), [near, left]);
    assert_eq!(rig.selected(SphereOverlap::new(1.0).at([-3.0, 1.0, 0.0])), [left]);
}

#[test]
fn a_wall_shelters_from_a_sphere_unless_it_is_told_to_pass() {
    let mut rig = Rig::new();
    let sheltered = rig.spawn([3.0, 0.0, 0.0]);
    rig.game.add_wall([1.0, -1.0, -1.0], [1.1, 1.0, 1.0]);
    assert!(rig.select(SphereOverlap::new(5.0)).unwrap().is_empty());
    assert_eq!(rig.selected(SphereOverlap::new(5.0).through_walls()), [sheltered]);
}

#[test]
fn a_cone_takes_those_within_its_angle_and_range() {
    let mut rig = Rig::new();
    let (ahead, on_edge) = (rig.spawn([2.0, 0.0, 0.0]), rig.spawn([3.0, 0.0, 3.0]));
    let [wide, behind, _far] =
        [[3.0, 0.0, 3.2], [-5.0, 0.0, 0.0], [9.0, 0.0, 0.0]].map(|at| rig.spawn(at));
    assert_eq!(rig.selected(ConeOverlap::new(6.0, 45.0)), [ahead, on_edge]);
    assert_eq!(rig.selected(ConeOverlap::new(6.0, 180.0)), [ahead, on_edge, wide, behind]);
}

#[test]
fn a_ground_point_is_where_the_aim_meets_the_ground_or_beneath_where_it_ends() {
    let mut rig = Rig::new();
    rig.game.set_ground(-2.0);
    rig.spawn([2.0, -1.0, 0.0]);
    assert_near(rig.select(GroundPoint::new(10.0)).unwrap().point(), [10.0, -2.0, 0.0]);
    rig.game.add_wall([7.0, -2.0, -1.0], [8.0, 5.0, 1.0]);
    assert_near(rig.select(GroundPoint::new(10.0)).unwrap().point(), [7.0, -2.0, 0.0]);
    rig.game.aim_at(rig.hero, [4.0, -2.0, 0.0]);
    assert_near(rig.select(GroundPoint::new(10.0)).unwrap().point(), [4.0, -2.0, 0.0]);
}

#[test]
fn a_ground_point_can_take_the_actors_around_it_or_demand_room() {
    let mut rig = Rig::new();
    rig.game.set_ground(-1.0);
    let (near, _far) = (rig.spawn([10.0, 0.0, 1.0]), rig.spawn([10.0, 0.0, 5.0]));
    assert_eq!(rig.selected(GroundPoint::new(10.0).area(3.0)), [near]);
    assert_eq!(rig.select(GroundPoint::new(10.0).clearance(1.0)), Err(TargetError::Refused));
    assert!(rig.select(GroundPoint::new(10.0).clearance(0.5)).is_ok());
}

#[test]
fn an_actor_despawned_but_left_in_the_game_is_never_a_target() {
    let mut rig = Rig::new();
    let (gone, alive) = (rig.spawn([2.0, 0.0, 0.0]), rig.spawn([4.0, 0.0, 0.0]));
    rig.system.despawn(gone).unwrap();
    assert_eq!(rig.selected(LineTrace::new(9.0)), [alive]);
    assert_eq!(
        rig.selected(SphereOverlap::new(9.0).filter(Filter::only_self().inverted())),
        [alive]
    );
}

#[test]
fn senseless_sizes_end_the_wait_with_an_error() {
    let rig = Rig::new();
    for bad in [f32::NAN, f32::INFINITY, -1.0] {
        let targeters: [Stock; 7] = [
            LineTrace::new(bad).into(),
            LineTrace::new(1.0).spread(bad).into(),
            SphereOverlap::new(bad).into(),
            SphereOverlap::new(1.0).tolerance(bad).into(),
            ConeOverlap::new(1.0, bad).into(),
            GroundPoint::new(1.0).area(bad).into(),
            Hitbox::new(1.0, secs(bad)).into(),
        ];
        for targeter in targeters {
            assert_eq!(rig.select(targeter), Err(TargetError::InvalidNumber));
        }
    }
}

#[test]
fn an_owner_with_no_usable_place_or_aim_gets_an_error_and_does_not_hang() {
    let mut rig = Rig::new();
    rig.game.aim(rig.hero, [0.0; 3]);
    assert_eq!(rig.select(LineTrace::new(5.0)), Err(TargetError::Unplaced));
    rig.game.place(rig.hero, [f32::NAN; 3]);
    assert_eq!(rig.select(SphereOverlap::new(5.0)), Err(TargetError::Unplaced));
    rig.game.remove(rig.hero);
    assert_eq!(rig.select(GroundPoint::new(5.0)), Err(TargetError::Unplaced));
}

#[test]
fn a_body_or_wall_at_no_real_place_is_not_hit() {
    let mut rig = Rig::new();
    rig.spawn([f32::NAN, 0.0, 0.0]);
    rig.spawn([f32::INFINITY, 0.0, 0.0]);
    rig.game.add_wall([1.0, f32::NAN, -1.0], [2.0, 1.0, 1.0]);
    let real = rig.spawn([4.0, 0.0, 0.0]);
    assert_eq!(rig.selected(LineTrace::new(9.0)), [real]);
    assert_eq!(rig.selected(SphereOverlap::new(9.0)), [real]);
}

#[test]
fn precise_aim_is_the_clients_to_produce_and_volumes_are_the_servers() {
    use prowess::target::Producer::{Client, Server};
    assert_eq!([LineTrace::new(1.0).producer(), GroundPoint::new(1.0).producer()], [Client; 2]);
    assert_eq!(SphereOverlap::new(1.0).producer(), Server);
    assert_eq!(LineTrace::new(1.0).produced_by(Server).producer(), Server);
}
