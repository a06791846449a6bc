//! When a selection becomes a result.

use Confirmation::{Custom, CustomMulti, Instant, UserConfirmed};
use prowess::prelude::*;
use prowess_tests::Unread;

use crate::targeting::rig::*;

fn with_goblin() -> (Rig, ActorId) {
    let mut rig = Rig::new();
    let goblin = rig.spawn([5.0, 0.0, 0.0]);
    (rig, goblin)
}

fn line(confirmation: Confirmation) -> Aim {
    aim(LineTrace::new(30.0), confirmation)
}

#[test]
fn instant_confirms_at_the_start_and_empty_data_is_a_result() {
    let mut rig = Rig::new();
    rig.start(aim(SphereOverlap::new(3.0), Instant));
    assert_eq!(rig.actors(), [Ok(vec![])]);
    assert!(!rig.system.is_aiming(rig.hero));
}

#[test]
fn user_confirmed_takes_what_is_aimed_at_on_the_confirm() {
    let (mut rig, _) = with_goblin();
    let other = rig.spawn([0.0, 0.0, 5.0]);
    rig.start(line(UserConfirmed));
    rig.step(100);
    assert_eq!(rig.actors(), []);
    rig.game.aim(rig.hero, [0.0, 0.0, 1.0]);
    rig.confirm();
    assert_eq!(rig.actors(), [Ok(vec![other])]);
    assert_eq!(rig.system.preview(rig.hero), None);
}

#[test]
fn a_confirm_reaches_only_a_wait_that_is_open_and_only_once() {
    let (mut rig, goblin) = with_goblin();
    rig.system.confirm(rig.hero).unwrap();
    rig.start(Aim { results: 3, pause: Some(ticks(5)), ..line(UserConfirmed) });
    rig.step(1);
    assert_eq!(rig.actors(), []);
    rig.system.confirm(rig.hero).unwrap();
    rig.confirm();
    rig.confirm(); // during the pause
    rig.step(20);
    assert_eq!(rig.actors(), [Ok(vec![goblin])]);
}

#[test]
fn the_players_confirm_and_cancel_do_not_reach_custom_targeting() {
    for confirmation in [Custom, CustomMulti] {
        let (mut rig, goblin) = with_goblin();
        let run = rig.start(line(confirmation));
        rig.confirm();
        rig.system.cancel_targeting(rig.hero).unwrap();
        rig.step(1);
        assert_eq!(rig.actors(), []);
        rig.system.confirm_run(run).unwrap();
        rig.step(1);
        assert_eq!(rig.actors(), [Ok(vec![goblin])]);
    }
}

#[test]
fn confirm_all_confirms_every_type() {
    for confirmation in [UserConfirmed, Custom, CustomMulti] {
        let (mut rig, goblin) = with_goblin();
        rig.start(line(confirmation));
        rig.system.confirm_all(rig.hero).unwrap();
        rig.step(1);
        assert_eq!(rig.actors(), [Ok(vec![goblin])]);
    }
}

#[test]
fn a_series_keeps_the_confirms_that_come_between_its_waits_and_ends_on_a_cancel() {
    let (mut rig, goblin) = with_goblin();
    let run = rig.start(Aim { results: 9, pause: Some(ticks(5)), ..line(CustomMulti) });
    for _ in 0..3 {
        rig.system.confirm_run(run).unwrap();
        rig.step(1);
    }
    rig.system.cancel_run_targeting(run).unwrap();
    rig.step(30);
    let hit = Ok(vec![goblin]);
    assert_eq!(rig.actors(), [hit.clone(), hit.clone(), hit, Err(TargetError::Cancelled)]);
}

#[test]
fn custom_targeting_ends_after_one_result() {
    let (mut rig, goblin) = with_goblin();
    let run = rig.start(Aim { results: 9, pause: Some(ticks(5)), ..line(Custom) });
    for _ in 0..3 {
        rig.system.confirm_run(run).unwrap();
        rig.step(1);
    }
    rig.step(30);
    assert_eq!(rig.actors(), [Ok(vec![goblin])]);
}

#[ability]
struct SecondChance;

#[script]
impl Ability for SecondChance {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for _ in 0..3 {
            let got = cx.wait_target(LineTrace::new(30.0), UserConfirmed).timeout(secs(1.0)).await;
            log(cx, got);
        }
        Ok(())
    }
}

#[test]
fn the_ability_carries_on_after_a_cancel_or_a_timeout() {
    let (mut rig, goblin) = with_goblin();
    rig.start(SecondChance);
    rig.system.cancel_targeting(rig.hero).unwrap();
    rig.step(60);
    assert_eq!(rig.actors(), [Err(TargetError::Cancelled)]);
    rig.step(1);
    assert_eq!(rig.actors()[1..], [Err(TargetError::TimedOut)]);
    rig.step(59);
    rig.confirm(); // on the very tick of the timeout
    assert_eq!(rig.actors()[2..], [Ok(vec![goblin])]);
}

#[test]
fn a_refused_confirm_leaves_the_wait_open() {
    let mut rig = Rig::new();
    rig.start(aim(GroundPoint::new(10.0), UserConfirmed));
    assert!(!rig.system.preview(rig.hero).unwrap().can_confirm);
    rig.confirm();
    rig.game.set_ground(-1.0);
    rig.step(5);
    assert_eq!(rig.log(), []);
    assert!(rig.system.preview(rig.hero).unwrap().can_confirm);
    rig.confirm();
    assert_near(rig.log()[0].as_ref().unwrap().point(), [10.0, -1.0, 0.0]);
}

#[test]
fn the_preview_follows_the_aim_and_loses_a_despawned_target() {
    let (mut rig, goblin) = with_goblin();
    let previewed = |rig: &Rig| rig.system.preview(rig.hero).unwrap().targets.actor();
    rig.game.aim(rig.hero, [0.0, 1.0, 0.0]);
    rig.start(line(UserConfirmed));
    assert_eq!(previewed(&rig), None);
    rig.game.aim(rig.hero, [1.0, 0.0, 0.0]);
    rig.step(1);
    assert_eq!(previewed(&rig), Some(goblin));
    rig.system.despawn(goblin).unwrap();
    assert_eq!(previewed(&rig), None);
    rig.confirm();
    assert_eq!(rig.actors(), [Ok(vec![])]);
}

#[test]
fn ending_the_run_ends_its_targeting_and_leaves_nothing_for_the_next() {
    let (mut rig, goblin) = with_goblin();
    let run = rig.start(line(UserConfirmed));
    rig.system.confirm(rig.hero).unwrap();
    rig.system.supply_targets(run, TargetData::from_actor(goblin)).unwrap();
    assert!(rig.system.cancel_run(run));
    assert_eq!(rig.system.preview(rig.hero), None);
    rig.step(1);
    rig.system.activate(rig.hero, Aim, &rig.game).unwrap();
    rig.step(5);
    assert_eq!(rig.actors(), []);
}

#[ability(name = "AimedCharge")]
struct Charge;

#[script]
impl Ability for Charge {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let charged = cx.wait(ticks(30));
        let got = cx.wait_target(GroundPoint::new(10.0), Custom).confirm_when(charged).await;
        log(cx, got);
        cx.confirm_targeting();
        let got = cx.wait_target(LineTrace::new(10.0), Custom).await;
        log(cx, got);
        Ok(())
    }
}

#[test]
fn an_ability_confirms_its_own_targeting() {
    for (ground, first) in [(Some(-1.0), Ok(vec![])), (None, Err(TargetError::Refused))] {
        let (mut rig, goblin) = with_goblin();
        rig.game.set_ground(ground);
        rig.start(Charge);
        rig.step(29);
        assert_eq!(rig.actors(), []);
        rig.step(1);
        assert_eq!(rig.actors(), [first, Ok(vec![goblin])]);
    }
}

#[ability]
struct Impatient;

#[script]
impl Ability for Impatient {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(ticks(3)).or(cx.wait_target(LineTrace::new(9.0), UserConfirmed)).await;
        cx.wait(ticks(3)).await;
        let answer = cx.wait_confirm().timeout(ticks(50)).await;
        log(cx, answer.map(|()| TargetData::default()));
        Ok(())
    }
}

#[test]
fn a_wait_that_lost_a_race_shows_no_preview_and_passes_on_no_confirm() {
    let mut rig = Rig::new();
    rig.start(Impatient);
    rig.step(2);
    assert!(rig.system.preview(rig.hero).is_some());
    rig.confirm(); // ties with the timer, which comes first
    assert_eq!(rig.system.preview(rig.hero), None);
    rig.step(20);
    assert_eq!((rig.system.preview(rig.hero), rig.actors()), (None, vec![]));
}

#[test]
fn a_bare_wait_for_the_player_is_confirmed_cancelled_or_timed_out() {
    let after = |act: fn(&mut Rig)| {
        let mut rig = Rig::new();
        rig.start(Impatient);
        rig.step(10);
        act(&mut rig);
        rig.step(60);
        rig.actors()
    };
    assert_eq!(after(Rig::confirm), [Ok(vec![])]);
    let cancel = |rig: &mut Rig| rig.system.cancel_targeting(rig.hero).unwrap();
    assert_eq!(after(cancel), [Err(TargetError::Cancelled)]);
    assert_eq!(after(|_| ()), [Err(TargetError::TimedOut)]);
}

#[test]
fn a_hitbox_confirms_itself_when_the_first_actor_enters() {
    for confirmation in [Instant, Custom] {
        let mut rig = Rig::new();
        let [a, b] = [9.0, -9.0].map(|x| rig.spawn([x, 0.0, 0.0]));
        rig.start(aim(Hitbox::new(1.0, secs(2.0)), confirmation));
        rig.step(41);
        assert_eq!(rig.actors(), []);
        rig.game.place(a, [1.0, 0.0, 0.0]);
        rig.step(1); // 0.7 s
        assert_eq!(rig.actors(), [Ok(vec![a])]);
        rig.step(11);
        rig.game.place(b, [-1.0, 0.0, 0.0]);
        rig.step(100);
        assert_eq!(rig.actors(), [Ok(vec![a])]);
    }
}

#[test]
fn a_hitbox_that_nobody_enters_gives_up_when_its_life_is_over() {
    let mut rig = Rig::new();
    rig.start(aim(Hitbox::new(1.0, secs(2.0)), Custom));
    rig.step(119);
    assert_eq!(rig.actors(), []);
    rig.step(1);
    assert_eq!(rig.actors(), [Err(TargetError::NoTarget)]);
}

#[test]
fn a_series_of_a_hitbox_strikes_each_actor_once_within_one_life() {
    let mut rig = Rig::new();
    let [a, b] = [3.0, 9.0].map(|x| rig.spawn([x, 0.0, 0.0]));
    rig.start(Aim { results: 9, ..aim(Hitbox::new(1.0, secs(1.0)).ahead(2.0), CustomMulti) });
    rig.step(30);
    rig.game.place(b, [2.0, 0.0, 0.0]);
    rig.step(30);
    assert_eq!(rig.actors(), [Ok(vec![a]), Ok(vec![b]), Err(TargetError::NoTarget)]);
}

#[test]
fn a_copy_made_while_aiming_goes_on_alike() {
    let (mut rig, goblin) = with_goblin();
    rig.start(line(UserConfirmed));
    rig.system.confirm(rig.hero).unwrap();
    let mut copy = rig.clone();
    copy.step(1);
    assert_eq!((copy.actors(), rig.actors()), (vec![Ok(vec![goblin])], vec![]));
}

#[test]
fn a_stale_actor_is_an_error_and_has_no_preview() {
    let mut rig = Rig::new();
    let run = rig.start(line(UserConfirmed));
    let Rig { mut system, hero, .. } = rig;
    system.despawn(hero).unwrap();
    let answers = [system.confirm(hero), system.cancel_targeting(hero), system.confirm_all(hero)];
    assert!(answers.iter().all(|answer| answer.is_err_and(|stale| stale.actor == hero)));
    assert_eq!(system.confirm_run(run), Err(prowess::target::SupplyError::Ended));
    assert_eq!((system.preview(hero), system.is_aiming(hero)), (None, false));
}

#[test]
fn each_refused_confirm_is_reported_once() {
    let mut rig = Rig::new();
    let aiming = rig.start(aim(GroundPoint::new(10.0), UserConfirmed));
    let refused = |rig: &mut Rig| {
        let is_refusal = |event: &_| matches!(*event, prowess::Event::ConfirmRefused { run, .. } if run == aiming);
        rig.system.events().into_iter().filter(is_refusal).count()
    };
    rig.step(3);
    assert_eq!(refused(&mut rig), 0);
    rig.confirm();
    rig.step(3);
    assert_eq!(refused(&mut rig), 1);
    rig.game.set_ground(-1.0);
    rig.confirm();
    assert_eq!(refused(&mut rig), 0);
}

fn refusals(rig: &mut Rig) -> usize {
    let events = rig.system.events();
    events.iter().filter(|event| matches!(event, prowess::Event::ConfirmRefused { .. })).count()
}

#[test]
fn a_refusal_that_fails_its_wait_is_reported_once() {
    for (ground, clearance, count) in [(None, 0.0, 1), (Some(-1.0), 20.0, 1), (Some(-1.0), 0.0, 0)]
    {
        let mut rig = Rig::new();
        rig.game.set_ground(ground);
        rig.start(aim(GroundPoint::new(10.0).clearance(clearance), Instant));
        rig.step(3);
        assert_eq!((refusals(&mut rig), rig.system.is_aiming(rig.hero)), (count, false));
    }

    let mut rig = Rig::new();
    rig.start(Charge);
    rig.step(40);
    assert_eq!(refusals(&mut rig), 1);
}

#[test]
fn a_rejected_claim_is_reported_once() {
    for (x, count) in [(5.0, 0), (50.0, 1)] {
        let mut rig = Rig::new();
        rig.game.set_ground(-1.0);
        let run = rig.start(aim(GroundPoint::new(10.0), Custom));
        rig.system.claim_targets(run, TargetData::from_point([x, -1.0, 0.0]), None).unwrap();
        rig.step(3);
        assert_eq!((refusals(&mut rig), rig.log().len()), (count, 1));
    }
}
