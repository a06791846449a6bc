//! Stacks, overflow and expiry.

use prowess::effect::EffectError;
use prowess::prelude::*;

use crate::rig::*;

#[effect(infinite, stacking = Stacking::by_target(0), grants = [tags::Status::Enraged])]
struct Pile;

#[test]
fn applications_are_independent_unless_they_stack() {
    let (mut rig, hero, _) = rig();
    assert_ne!(rig.give(Lasting), rig.give(Lasting));
    let ids: Vec<_> = (0..300).map(|_| rig.give(Pile)).collect();
    assert!(ids.iter().all(|&id| id == ids[0]));
    assert_eq!((rig.effects(hero).count(), rig.stacks(hero, Pile)), (3, 300));
    assert_eq!(rig.tags(hero).unwrap().count(tags::Status::Enraged), 1);
}

#[test]
fn each_source_may_have_a_stack_of_its_own() {
    #[effect(infinite, stacking = Stacking::by_source(2))]
    struct Mark;

    let (mut rig, hero, foe) = rig();
    for source in [hero, foe, hero, hero] {
        rig.give(EffectSpec::new(Mark).with_source(source));
    }
    let stacks: Vec<_> =
        rig.effects(hero).map(|mark| (mark.spec().source(), mark.stacks())).collect();
    assert_eq!(stacks, [(Some(hero), 2), (Some(foe), 1)]);
}

#[test]
fn stacks_repeat_a_modifier() {
    let thrice = |modifier| {
        let (mut rig, ..) = rig();
        for _ in 0..3 {
            rig.give(with(Pile, &[modifier]));
        }
        rig.get(Stats::SPEED)
    };
    assert_eq!(thrice(add(Stats::SPEED, 5.0)), 115.0);
    assert_eq!(thrice(add_percent(Stats::SPEED, 10.0)), 130.0);
    assert_eq!(thrice(multiply(Stats::SPEED, 1.1)), 133.1);
    assert_eq!(thrice(set_to(Stats::SPEED, 7.0)), 7.0);
}

#[test]
fn the_newest_spec_stands_for_the_whole_stack() {
    let (mut rig, ..) = rig();
    rig.give(with(Pile, &[add(Stats::SPEED, 5.0)]));
    rig.give(with(Pile, &[add(Stats::SPEED, 8.0)]));
    assert_eq!(rig.get(Stats::SPEED), 116.0);
}

#[test]
fn restacking_a_maximum_does_not_clamp_what_follows_it() {
    let (mut rig, ..) = rig();
    let vigour = with(Pile, &[add(Stats::MAX_HEALTH, 50.0)]);
    rig.give(&vigour);
    rig.set(Stats::HEALTH, 150.0);
    rig.give(&vigour);
    assert_eq!(rig.get(Stats::HEALTH), 150.0);
}

#[effect(duration = secs(10.0), period = secs(3.0), hit_on_apply, stacking = Stacking::by_target(5))]
struct Renewed;

#[effect(
    duration = secs(10.0),
    period = secs(3.0),
    hit_on_apply,
    stacking = Stacking::by_target(5).keep_duration().keep_period(),
)]
struct Steady;

#[test]
fn restacking_restarts_the_duration_and_the_period_unless_told_not_to() {
    let twice = |effect: EffectSpec| {
        let (mut rig, ..) = rig();
        rig.give(&effect);
        let mut hits = rig.hits_until(4.0);
        let id = rig.give(effect);
        let end = 4.0 + rig.effect(id).unwrap().progress().unwrap().left.secs();
        hits.extend(rig.hits_until(end - 0.5));
        assert!(rig.effect(id).is_some());
        rig.until(end);
        assert!(rig.effect(id).is_none());
        (hits, end)
    };
    assert_eq!(twice(Renewed.into()), (vec![0.0, 3.0, 4.0, 7.0, 10.0, 13.0], 14.0));
    assert_eq!(twice(Steady.into()), (vec![0.0, 3.0, 6.0, 9.0], 10.0));
}

#[effect(duration = secs(5.0), stacking = Stacking::by_target(3))]
struct Clears;

#[effect(duration = secs(5.0), stacking = Stacking::by_target(3).expiry(StackExpiry::DropOne))]
struct Fades;

#[effect(duration = secs(5.0), stacking = Stacking::by_target(3).expiry(StackExpiry::Restart))]
struct Lingers;

#[test]
fn expiry_clears_a_stack_drops_one_or_only_restarts() {
    let stacks = |effect: EffectSpec| {
        let (mut rig, hero, _) = rig();
        for _ in 0..3 {
            rig.give(&effect);
        }
        [4.9, 5.0, 10.0, 14.9, 15.0].map(|seconds| {
            rig.until(seconds);
            rig.stacks(hero, EffectQuery::any())
        })
    };
    assert_eq!(stacks(Clears.into()), [3, 0, 0, 0, 0]);
    assert_eq!(stacks(Fades.into()), [3, 2, 1, 1, 0]);
    assert_eq!(stacks(Lingers.into()), [3; 5]);
}

#[effect(duration = secs(5.0), stacking = Stacking::by_target(2), on_overflow = [Hurt { amount: 10.0 }])]
struct Refreshes;

#[effect(
    duration = secs(5.0),
    stacking = Stacking::by_target(2).overflow(StackOverflow::Deny),
    on_overflow = [Hurt { amount: 10.0 }],
)]
struct Denies;

#[effect(
    duration = secs(5.0),
    stacking = Stacking::by_target(2).overflow(StackOverflow::Clear),
    on_overflow = [Hurt { amount: 10.0 }],
)]
struct Bursts;

#[test]
fn a_full_stack_overflows_and_then_refreshes_denies_or_clears() {
    let overflow = |effect: EffectSpec| {
        let (mut rig, hero, _) = rig();
        let [_, id] = [(); 2].map(|()| rig.give(&effect));
        rig.until(2.0);
        let error = rig.apply(hero, effect).err();
        assert_eq!(rig.get(Stats::HEALTH), 90.0);
        (error, rig.effect(id).map(|full| (full.stacks(), full.progress().unwrap().left.secs())))
    };
    assert_eq!(overflow(Refreshes.into()), (None, Some((2, 5.0))));
    assert_eq!(overflow(Denies.into()), (Some(EffectError::StackFull), Some((2, 3.0))));
    assert_eq!(overflow(Bursts.into()), (Some(EffectError::StackFull), None));
}

#[test]
fn removal_takes_some_stacks_or_all() {
    let (mut rig, hero, _) = rig();
    let [id, ..] = [(); 5].map(|()| rig.give(with(Pile, &[add(Stats::SPEED, 1.0)])));
    rig.remove_stacks(id, 2).unwrap();
    assert_eq!(rig.remove_stacks_of(hero, Pile, 1), 1);
    assert_eq!(rig.get(Stats::SPEED), 102.0);
    rig.remove_stacks(id, 9).unwrap();
    assert!(!rig.has_tag(hero, tags::Status::Enraged));
}

#[test]
fn a_run_lets_go_of_only_the_stacks_that_it_held() {
    #[ability]
    struct Focus;

    #[script]
    impl Ability for Focus {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            cx.hold(Pile);
            cx.wait(secs(1.0)).await;
            Ok(())
        }
    }

    let (mut rig, hero, _) = rig();
    rig.give(Pile);
    rig.start(Focus);
    assert_eq!(rig.stacks(hero, Pile), 2);
    rig.until(1.0);
    assert_eq!(rig.stacks(hero, Pile), 1);
}

#[test]
fn each_restack_rolls_its_follow_ups_afresh_though_no_tick_passes() {
    #[effect(chance = 0.5, modifiers = [add(Stats::SPEED, 1.0)])]
    struct Spark;

    #[effect(infinite, stacking = Stacking::by_target(0), on_apply = [Spark])]
    struct Static;

    let (mut rig, ..) = rig();
    for _ in 0..200 {
        rig.give(Static);
    }
    assert!((170.0..230.0).contains(&rig.get(Stats::SPEED)), "{}", rig.get(Stats::SPEED));
}
