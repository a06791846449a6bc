//! Validation of data from a machine that is not trusted.

use proptest::prelude::{ProptestConfig, prop_assert_eq, proptest};
use proptest::test_runner::RngSeed;
use prowess::prelude::*;
use prowess::target::{Hit, MAX_CLAIMED, Rejection, SupplyError};

use crate::targeting::data::Tile;
use crate::targeting::rig::*;

fn hit(actor: ActorId, point: [f32; 3]) -> TargetData {
    TargetData::from_hit(Hit::on_actor(actor, point, [-1.0, 0.0, 0.0]))
}

fn rejected(why: Rejection) -> Got {
    Err(TargetError::Rejected(why))
}

#[test]
fn a_claim_is_checked_for_range_sight_and_filter() {
    let mut rig = Rig::new();
    let [far, walled, hidden, fair] =
        [[20.0, 0.0, 0.0], [-5.0, 0.0, 0.0], [0.0, 0.0, 5.0], [5.0, 0.0, 0.0]]
            .map(|at| rig.spawn(at));
    rig.game.add_wall([-2.0, -1.0, -1.0], [-2.01, 1.0, 1.0]);
    rig.system.add_tag(hidden, tags::Hidden).unwrap();
    let gun = LineTrace::new(10.0).filter(Filter::anyone().without(tags::Hidden));
    let cases = [
        (far, Some(Rejection::OutOfRange)),
        (walled, Some(Rejection::OutOfSight)),
        (hidden, Some(Rejection::Filtered(hidden))),
        (rig.hero, Some(Rejection::Filtered(rig.hero))),
        (fair, None),
    ];
    for (actor, why) in cases {
        let at = rig.game.position_of(actor).unwrap();
        for claim in [hit(actor, at), TargetData::from_actor(actor)] {
            assert_eq!(rig.claim(gun.clone(), claim, None).err(), why.map(TargetError::Rejected));
        }
    }
}

#[test]
fn a_hit_is_judged_by_where_its_actor_was_on_the_tick_that_the_shooter_saw() {
    let mut rig = Rig::new();
    let runner = rig.spawn([10.0, 0.0, 0.0]);
    for tick in 0..30 {
        rig.game.place(runner, [10.0, 0.0, tick as f32 * 0.1]);
        rig.game.record(tick);
        rig.step(1);
    }
    let shoot = |z, seen_at| rig.claim(LineTrace::new(30.0), hit(runner, [9.5, 0.0, z]), seen_at);
    assert_eq!(shoot(1.0, Some(10)).unwrap().actor(), Some(runner));
    assert_eq!(shoot(1.0, None), rejected(Rejection::Missed(runner)));
    assert_eq!(shoot(2.0, Some(10)), rejected(Rejection::Missed(runner)));
    assert!(shoot(2.9, Some(u64::MAX)).is_ok(), "the future is the present");
}

#[test]
fn the_sandbox_keeps_a_bounded_history() {
    let mut rig = Rig::new();
    let runner = rig.spawn([0.0; 3]);
    let last = Sandbox::HISTORY as u64 + 9;
    for tick in 0..=last {
        rig.game.place(runner, [tick as f32 * 2.0, 0.0, 0.0]);
        rig.game.record(tick);
        rig.step(1);
    }
    let shoot = |x| rig.claim(LineTrace::new(99.0), hit(runner, [x, 0.0, 0.0]), Some(3));
    assert_eq!(shoot(6.0), rejected(Rejection::Missed(runner)));
    assert!(shoot(20.0).is_ok(), "the oldest record stands in");
}

#[test]
fn a_claim_cannot_hold_more_than_the_targeter_makes() {
    let mut rig = Rig::new();
    let [a, b] = [2.0, 4.0].map(|x| rig.spawn([x, 0.0, 0.0]));
    let mut twice = hit(a, [1.5, 0.0, 0.0]);
    twice.push_hit(twice.hits()[0]);
    let too_many = rejected(Rejection::TooMany);
    assert_eq!(rig.claim(LineTrace::new(9.0), twice.clone(), None), too_many);
    assert!(rig.claim(LineTrace::new(9.0).pellets(2), twice, None).is_ok());
    let both = TargetData::from_iter([a, b]);
    assert_eq!(rig.claim(SphereOverlap::new(9.0).nearest(1), both, None), too_many);
    let mut custom = TargetData::default();
    custom.push_custom(Tile::Square { x: 0, y: 0 });
    assert_eq!(rig.claim(LineTrace::new(9.0), custom, None), rejected(Rejection::Implausible));
}

#[test]
fn a_false_origin_is_corrected_and_a_despawned_actor_is_dropped() {
    let mut rig = Rig::new();
    let gone = rig.spawn([2.0, 0.0, 0.0]);
    rig.system.despawn(gone).unwrap();
    let mut claim = hit(gone, [1.5, 0.0, 0.0]);
    claim.set_origin([50.0; 3]);
    let data = rig.claim(LineTrace::new(9.0), claim, None).unwrap();
    assert_eq!((data.is_empty(), data.origin()), (true, Some([0.0; 3])));
}

#[test]
fn of_a_ground_claim_only_the_spot_is_believed() {
    let mut rig = Rig::new();
    rig.game.set_ground(-1.0);
    let (near, far) = (rig.spawn([5.0, 0.0, 1.0]), rig.spawn([0.0, 0.0, 8.0]));
    let throw = |point| {
        let mut claim = TargetData::from_point(point);
        claim.push_actor(far);
        rig.claim(GroundPoint::new(10.0).area(2.0), claim, None)
    };
    assert!(throw([5.0, -1.0, 0.0]).unwrap().actors().eq([near]));
    assert_eq!(throw([5.0, 2.0, 0.0]), rejected(Rejection::Implausible));
    assert_eq!(throw([11.0, -1.0, 0.0]), rejected(Rejection::OutOfRange));
}

#[test]
fn an_oversized_or_non_finite_claim_is_refused_at_the_door() {
    let mut rig = Rig::new();
    let run = rig.start(aim(SphereOverlap::new(9.0), Confirmation::Custom));
    let crowd = (0..=MAX_CLAIMED).map(|_| rig.system.spawn()).collect();
    assert_eq!(rig.system.claim_targets(run, crowd, None), Err(SupplyError::TooLarge));
    let nowhere = hit(rig.hero, [f32::INFINITY; 3]);
    assert_eq!(rig.system.claim_targets(run, nowhere, None), Err(SupplyError::NotFinite));
    rig.step(1);
    assert_eq!(rig.log(), []);
}

fn place() -> impl proptest::strategy::Strategy<Value = [f32; 3]> {
    [-6.0..6.0_f32, -1.0..2.0, -6.0..6.0]
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 300,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whatever_a_stock_targeter_selects_passes_its_validation_unchanged(
        actors in proptest::collection::vec(place(), 0..12),
        walls in proptest::collection::vec((place(), 0.05..3.0_f32), 0..4),
        toward in place(),
    ) {
        let mut rig = Rig::new();
        rig.game.set_ground(-1.5);
        rig.game.aim(rig.hero, toward);
        for at in actors {
            rig.spawn(at);
        }
        for (at, size) in walls {
            rig.game.add_wall(at, at.map(|part| part + size));
        }
        let targeters: [Stock; 4] = [
            LineTrace::new(7.0).spread(20.0).pellets(8).into(),
            SphereOverlap::new(5.0).into(),
            ConeOverlap::new(6.0, 50.0).nearest(3).into(),
            GroundPoint::new(6.0).area(3.0).into(),
        ];
        for targeter in targeters {
            if let Ok(honest) = rig.select(targeter.clone()) {
                prop_assert_eq!(rig.claim(targeter, honest.clone(), None), Ok(honest));
            }
        }
    }
}
