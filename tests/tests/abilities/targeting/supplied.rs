//! Target data from an AI.

use prowess::prelude::*;
use prowess::target::{MAX_QUEUED, SupplyError};

use crate::targeting::rig::*;

#[test]
fn data_given_with_the_activation_answers_any_type_of_wait_unchecked() {
    use Confirmation::{Custom, CustomMulti, Instant, UserConfirmed};
    for confirmation in [Instant, UserConfirmed, Custom, CustomMulti] {
        let mut rig = Rig::new();
        let (_aimed_at, chosen) = (rig.spawn([2.0, 0.0, 0.0]), rig.spawn([0.0, 0.0, 99.0]));
        rig.system.grant(rig.hero, aim(LineTrace::new(5.0), confirmation)).unwrap();
        let data = TargetData::from_actor(chosen);
        rig.system.activate_with_targets(rig.hero, Aim, data, &()).unwrap();
        assert_eq!(rig.actors(), [Ok(vec![chosen])]);
    }
}

#[test]
fn early_data_waits_in_order_is_taken_once_and_loses_despawned_actors() {
    let mut rig = Rig::new();
    let [a, b, gone] = [(); 3].map(|()| rig.system.spawn());
    let line = aim(LineTrace::new(5.0), Confirmation::UserConfirmed);
    let run = rig.start(Aim { results: 9, pause: Some(ticks(5)), ..line });
    rig.system.supply_targets(run, TargetData::from_actor(a)).unwrap();
    rig.system.supply_targets(run, TargetData::from_iter([gone, b])).unwrap();
    rig.step(1);
    rig.system.despawn(gone).unwrap();
    rig.step(50);
    assert_eq!(rig.actors(), [Ok(vec![a]), Ok(vec![b])]);
}

#[test]
fn data_that_is_not_finite_or_one_too_many_is_refused_and_loses_nothing() {
    let mut rig = Rig::new();
    let run = rig.start(Aim { results: 999, ..aim(LineTrace::new(5.0), Confirmation::Custom) });
    let mut supply = |x| rig.system.supply_targets(run, TargetData::from_point([x, 0.0, 0.0]));
    assert_eq!(supply(f32::NAN), Err(SupplyError::NotFinite));
    (0..MAX_QUEUED).for_each(|index| supply(index as f32).unwrap());
    assert_eq!(supply(-1.0), Err(SupplyError::Full));
    rig.step(1);
    let taken = rig.log().into_iter().map(|got| got.unwrap().point().unwrap()[0] as usize);
    assert!(taken.eq(0..MAX_QUEUED));
}

#[test]
fn an_activation_with_bad_data_or_a_refusal_leaves_nothing_behind() {
    let mut rig = Rig::new();
    let point = |x| TargetData::from_point([x, 0.0, 0.0]);
    assert!(rig.system.activate_with_targets(rig.hero, Aim, point(1.0), &rig.game).is_err());
    rig.system.grant(rig.hero, aim(LineTrace::new(5.0), Confirmation::Instant)).unwrap();
    assert!(rig.system.activate_with_targets(rig.hero, Aim, point(f32::NAN), &rig.game).is_err());
    assert_eq!(rig.log(), []);
    rig.system.activate(rig.hero, Aim, &rig.game).unwrap();
    assert_eq!(rig.log()[0].as_ref().unwrap().point(), Some([5.0, 0.0, 0.0]));
}
