//! The game's own code inside an effect.

use prowess::prelude::*;

use crate::rig::*;

#[effect(execution, modifiers = [add(Stats::ARMOUR, -4.0)], cues = [tags::Fx::Hit])]
struct Drain;

impl Execution for Drain {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let amount = cx.source_value(Stats::POWER) * 3.0 - cx.target_value(Stats::ARMOUR);
        let lost = -cx.add_to_target(Stats::HEALTH, -amount);
        cx.add_to_source(Stats::MANA, lost);
        cx.set_cue_magnitude(lost);
        if lost == 0.0 {
            cx.suppress_cues();
        } else if cx.target_value(Stats::HEALTH) == 0.0 {
            cx.apply(cx.target(), Lasting);
        }
    }
}

#[test]
fn an_execution_runs_after_the_modifiers_and_writes_to_both_sides() {
    let (mut rig, _, foe) = rig();
    rig.give(EffectSpec::new(Drain).with_source(foe));
    assert_eq!((rig.get(Stats::HEALTH), rig.foe_has(Stats::MANA)), (76.0, 54.0));
    assert_eq!(rig.cues()[0].magnitude, 24.0);
}

#[test]
fn an_execution_learns_what_really_changed() {
    let (mut rig, hero, foe) = rig();
    rig.set(Stats::HEALTH, 5.0);
    for _ in 0..2 {
        rig.give(EffectSpec::new(Drain).with_source(foe));
    }
    assert_eq!(rig.foe_has(Stats::MANA), 35.0);
    assert_eq!(
        (rig.cues().len(), rig.stacks(hero, EffectQuery::of(Lasting).from_source(foe))),
        (1, 1)
    );
}

#[effect(infinite, period = secs(1.0), stacking = Stacking::by_target(3), execution)]
struct Gnaw {
    per_stack: bool,
}

impl Execution for Gnaw {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        if !self.per_stack {
            cx.take_stacks();
        }
        cx.add_to_target(Stats::HEALTH, -cx.source_value(Stats::POWER));
    }
}

#[test]
fn writes_scale_with_the_stacks_unless_the_execution_opts_out() {
    for (per_stack, health) in [(true, 70.0), (false, 90.0)] {
        let (mut rig, _, foe) = rig();
        for _ in 0..3 {
            rig.give(EffectSpec::new(Gnaw { per_stack }).with_source(foe));
        }
        rig.despawn(foe).unwrap();
        rig.until(1.0);
        assert_eq!(rig.get(Stats::HEALTH), health);
    }
}

#[test]
fn what_an_execution_applies_lands_within_the_call_though_nothing_listens() {
    #[effect(execution)]
    struct Relay;

    impl Execution for Relay {
        fn execute(&self, cx: &mut ExecutionContext<'_>) {
            cx.apply(cx.target(), Lasting);
        }
    }

    let mut system = AbilitySystem::new(10);
    let actor = system.spawn();
    system.apply(actor, Relay).unwrap();
    assert_eq!(system.stacks(actor, Lasting), 1);
}

#[test]
fn each_hit_draws_afresh_and_a_clone_draws_the_same() {
    #[effect(infinite, period = ticks(1), execution)]
    struct Flicker;

    impl Execution for Flicker {
        fn execute(&self, cx: &mut ExecutionContext<'_>) {
            if cx.chance(0.5) {
                cx.add_to_target(Stats::SPEED, 1.0);
            }
        }
    }

    let (mut rig, hero, _) = rig();
    rig.give(Flicker);
    let mut copy = rig.clone();
    rig.until(20.0);
    (0..200).for_each(|_| copy.step(&()));
    assert!((170.0..230.0).contains(&rig.get(Stats::SPEED)));
    assert_eq!(copy.value(hero, Stats::SPEED), Ok(rig.get(Stats::SPEED)));
}

#[effect(execution)]
struct Gamble {
    stake: f32,
}

impl Execution for Gamble {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.add_to_target(Stats::HEALTH, -self.stake * cx.random());
    }
}

#[ability]
struct Wager {
    inline: bool,
}

#[script]
impl Ability for Wager {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        if self.inline {
            cx.apply(cx.actor(), Gamble { stake: cx.random_in(10.0..20.0) });
            cx.wait(secs(cx.random())).await;
        } else {
            let (stake, pause) = (cx.random_in(10.0..20.0), cx.random());
            cx.apply(cx.actor(), Gamble { stake });
            cx.wait(secs(pause)).await;
        }
        cx.emit(cx.random());
        Ok(())
    }
}

#[test]
fn a_draw_within_a_calls_arguments_is_the_same_as_one_before_it() {
    let [inline, before] = [true, false].map(|inline| {
        let (mut rig, ..) = rig();
        rig.start(Wager { inline });
        rig.until(2.0);
        (rig.get(Stats::HEALTH), rig.heard::<f32>())
    });
    assert_eq!(inline, before);
    assert!(inline.0 > 80.0 && inline.0 < 100.0 && inline.1.len() == 1);
}
