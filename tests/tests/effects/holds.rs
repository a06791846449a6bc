//! Several runs and sets that hold one stack.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use prowess::prelude::*;

use crate::rig::{Rig, rig};

#[effect(infinite, stacking = Stacking::by_target(1))]
struct Chill;

#[effect(infinite, stacking = Stacking::by_target(3))]
struct Frost;

#[ability]
struct Zone {
    over: ActorId,
    effect: EffectSpec,
}

#[script]
impl Ability for Zone {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold_on(self.over, &self.effect);
        cx.wait(secs(60.0)).await;
        Ok(())
    }
}

/// A new actor holds `effect` on the hero.
fn zone(rig: &mut Rig, effect: impl Into<EffectSpec>) -> RunId {
    let (caster, over) = (rig.spawn(), rig.hero);
    rig.activate_once(caster, Zone { over, effect: effect.into() }, &()).unwrap()
}

#[test]
fn an_effect_that_two_runs_hold_lasts_until_both_have_ended() {
    let (mut rig, hero, _) = rig();
    for (run, left) in [(zone(&mut rig, Chill), 1), (zone(&mut rig, Chill), 0)] {
        rig.cancel_run(run);
        assert_eq!(rig.stacks(hero, Chill), left);
    }
}

#[test]
fn an_effect_that_two_sets_give_lasts_until_both_are_revoked() {
    let (mut rig, hero, _) = rig();
    let ring = AbilitySet::new("ring").with_effect(Chill);
    for left in [1, 0].map(|left| (rig.grant_set(hero, &ring).unwrap(), left)) {
        rig.revoke_set(left.0).unwrap();
        assert_eq!(rig.stacks(hero, Chill), left.1);
    }
}

#[test]
fn a_holder_leaves_what_was_applied_before_or_after_it() {
    for is_applied_first in [true, false] {
        let (mut rig, hero, _) = rig();
        is_applied_first.then(|| rig.give(Chill));
        let run = zone(&mut rig, Chill);
        (!is_applied_first).then(|| rig.give(Chill));
        rig.cancel_run(run);
        assert_eq!(rig.stacks(hero, Chill), 1);
    }
}

#[test]
fn the_stacks_that_a_dispel_leaves_are_still_held() {
    let (mut rig, hero, _) = rig();
    let runs = [(); 4].map(|()| zone(&mut rig, Frost));
    rig.remove_stacks_of(hero, Frost, 1);
    let left = runs.map(|run| {
        rig.cancel_run(run);
        rig.stacks(hero, Frost)
    });
    assert_eq!(left, [2, 2, 1, 0]);
}

proptest! {
    #![proptest_config(Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    })]

    #[test]
    fn a_stack_counts_its_holders_and_applications_up_to_its_limit(
        moves in prop::collection::vec(0..7, 0..40),
    ) {
        let (mut rig, hero, _) = rig();
        let (mut runs, mut applied) = (Vec::new(), 0);
        for choice in moves {
            match choice {
                0 => applied += u32::from(rig.apply(hero, Frost).is_ok()),
                1..4 => runs.push(zone(&mut rig, Frost)),
                _ if runs.is_empty() => {}
                _ => _ = rig.cancel_run(runs.remove(choice as usize % runs.len())),
            }
            prop_assert_eq!(rig.stacks(hero, Frost), (runs.len() as u32 + applied).min(3));
        }
    }
}
