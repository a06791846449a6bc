//! Unsound numbers, cycles and stale ids are refused or cut, and poison nothing.

use prowess::Fault;
use prowess::attribute::AttributeError;
use prowess::effect::{EffectError, MagnitudeError};
use prowess::prelude::*;

use crate::rig::*;

const UNSOUND: [f32; 3] = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY];
const NOT_FINITE: EffectError = EffectError::Magnitude(MagnitudeError::NotFinite);

/// Applies `spec`, which must fail and leave no trace.
#[track_caller]
fn refusal(spec: impl Into<EffectSpec>) -> EffectError {
    let (mut rig, hero, _) = rig();
    let before: Vec<_> = rig.values(hero).collect();
    let error = rig.apply(hero, spec).unwrap_err();
    assert_eq!(rig.values(hero).collect::<Vec<_>>(), before);
    assert!(rig.events().is_empty() && rig.effects(hero).next().is_none());
    error
}

#[test]
fn a_number_that_is_not_finite_is_refused_anywhere_in_a_spec() {
    for bad in UNSOUND {
        let hurt = || EffectSpec::new(Hurt { amount: 1.0 });
        assert_eq!(refusal(Hurt { amount: bad }), NOT_FINITE);
        assert_eq!(refusal(hurt().with_level(bad)), NOT_FINITE);
        assert_eq!(refusal(hurt().with_place([0.0, bad, 0.0])), NOT_FINITE);
        assert_eq!(refusal(hurt().with_modifier(add(Stats::SPEED, bad))), NOT_FINITE);
        assert_eq!(refusal(EffectSpec::new(Lasting).with_duration_scale(bad)), NOT_FINITE);
    }
}

#[test]
fn a_base_that_is_not_finite_is_refused() {
    let (mut rig, hero, _) = rig();
    let newcomer = rig.spawn();
    for bad in UNSOUND {
        let error = AttributeError::NotFinite(Stats::SPEED);
        assert_eq!(rig.set_base(hero, Stats::SPEED, bad), Err(error));
        assert_eq!(
            rig.add_attributes(newcomer, Stats { speed: bad, ..Stats::default() }),
            Err(error)
        );
    }
    assert_eq!((rig.get(Stats::SPEED), rig.values(newcomer).count()), (100.0, 0));
}

#[test]
fn a_computed_magnitude_that_fails_applies_no_part_of_its_effect() {
    #[effect(modifiers = [add(Stats::MANA, 1.0), add(Stats::SPEED, computed(|cx| 1.0 / (cx.level() - 1.0)))])]
    struct Ratio;

    #[effect(modifiers = [add(Stats::SPEED, computed(|_| panic!("no formula")))])]
    struct Broken;

    #[effect(modifiers = [add(Stats::SPEED, row("No.Such"))])]
    struct Untuned;

    assert_eq!(refusal(Ratio), NOT_FINITE);
    assert!(refusal(Broken).to_string().contains("no formula"));
    assert!(refusal(Untuned).to_string().contains("No.Such"));
}

#[effect(duration = Self::SECONDS, period = Self::EVERY, modifiers = [add(Stats::SPEED, 1.0)])]
struct Timed {
    seconds: f32,
    every: f32,
}

#[test]
fn a_negative_duration_or_a_zero_period_is_refused() {
    let invalid = |error| matches!(error, EffectError::Magnitude(MagnitudeError::InvalidSpan(_)));
    let sound = Timed { seconds: 1.0, every: 1.0 };
    assert!(invalid(refusal(Timed { seconds: -1.0, ..sound })));
    assert!(invalid(refusal(Timed { every: -1.0, ..sound })));
    assert!(invalid(refusal(EffectSpec::new(sound).with_duration_scale(-1.0))));
    assert!(invalid(refusal(
        EffectSpec::new(Timed { seconds: -1.0, ..sound }).with_duration_scale(-1.0)
    )));
    assert_eq!(refusal(Timed { every: 0.0, ..sound }), EffectError::PeriodTooShort);
    assert_eq!(refusal(Timed { every: 1e-6, ..sound }), EffectError::PeriodTooShort);
}

#[test]
fn the_shortest_and_longest_durations_work() {
    let (mut rig, ..) = rig();
    let brief = rig.give(Timed { seconds: 0.0, every: 1.0 });
    let endless = rig.give(Timed { seconds: f32::MAX, every: f32::MAX });
    rig.step(&());
    assert!(rig.effect(brief).is_none() && rig.effect(endless).is_some());
    assert_eq!(rig.get(Stats::SPEED), 100.0);
}

#[test]
fn an_overflow_never_makes_a_value_infinite() {
    let (mut rig, ..) = rig();
    let huge = rig.give(with(Lasting, &[multiply(Stats::SPEED, 1e30); 20]));
    assert_eq!(rig.get(Stats::SPEED), f32::MAX);
    rig.remove_effect(huge).unwrap();
    rig.give(with(Once, &[multiply(Stats::SPEED, f32::MAX)]));
    assert_eq!(rig.faults(), [Fault::Attribute(AttributeError::NotFinite(Stats::SPEED))]);
    assert_eq!(rig.get(Stats::SPEED), 100.0);
}

#[test]
fn a_cycle_of_live_captures_is_refused_by_name() {
    #[effect(infinite, modifiers = [add(Stats::POWER, of_source(Stats::POWER).live())])]
    struct Mimic;

    #[effect(infinite, modifiers = [add(Stats::MAX_HEALTH, of_target(Stats::HEALTH).live())])]
    struct Swell;

    let (mut rig, hero, foe) = rig();
    rig.give(EffectSpec::new(Mimic).with_source(foe));
    let back = rig.apply(foe, EffectSpec::new(Mimic).with_source(hero));
    assert_eq!(back, Err(EffectError::Cycle(Stats::POWER)));
    assert_eq!((rig.get(Stats::POWER), rig.foe_has(Stats::POWER)), (20.0, 10.0));
    assert_eq!(refusal(Swell), EffectError::Cycle(Stats::MAX_HEALTH));
}

#[test]
fn a_cycle_hidden_in_code_is_cut_and_leaves_nothing_once_removed() {
    #[effect(infinite, modifiers = [add(Stats::POWER, computed(|cx| cx.target_value(Stats::POWER)).live())])]
    struct Feedback;

    let (mut rig, ..) = rig();
    let id = rig.give(Feedback);
    assert_eq!(rig.faults(), [Fault::RunawayEffects]);
    assert!(rig.get(Stats::POWER).is_finite());
    rig.remove_effect(id).unwrap();
    assert_eq!(rig.get(Stats::POWER), 10.0);
}

#[test]
fn effects_that_breed_for_ever_are_cut() {
    #[effect(on_apply = [Hydra, Hydra])]
    struct Hydra;

    let (mut rig, ..) = rig();
    rig.give(Hydra);
    assert_eq!(rig.faults(), [Fault::RunawayEffects]);
}

#[attributes]
struct Frail {
    #[attribute(default = 1.0)]
    divisor: f32,
    #[attribute(from = [Self::DIVISOR], derive = |divisor| 8.0 / divisor)]
    quotient: f32,
    #[attribute(before = |_| Some(f32::NAN))]
    spoilt: f32,
    #[attribute(after = |cx, _| _ = cx.add(Self::PONG, 1.0))]
    ping: f32,
    #[attribute(after = |cx, _| _ = cx.add(Self::PING, 1.0))]
    pong: f32,
}

#[test]
fn unsound_formulas_and_hooks_are_reported_and_keep_finite_values() {
    let (mut rig, hero, _) = rig();
    rig.add_attributes(hero, Frail::default()).unwrap();
    rig.set(Frail::DIVISOR, 0.0);
    assert_eq!(rig.faults(), [Fault::Attribute(AttributeError::NotFinite(Frail::QUOTIENT))]);
    assert_eq!(rig.get(Frail::QUOTIENT), 8.0);
    assert_eq!(
        rig.set_base(hero, Frail::SPOILT, 1.0),
        Err(AttributeError::NotFinite(Frail::SPOILT))
    );
    rig.set(Frail::PING, 1.0);
    assert!(matches!(rig.faults()[..], [Fault::Attribute(AttributeError::Cycle(_))]));
}

#[test]
fn a_cycle_across_sets_is_refused_when_the_second_is_added() {
    #[attributes]
    struct Hen {
        #[attribute(max = Egg::SIZE)]
        size: f32,
    }

    #[attributes]
    struct Egg {
        #[attribute(max = Hen::SIZE)]
        size: f32,
    }

    let (mut rig, hero, _) = rig();
    rig.add_attributes(hero, Hen::default()).unwrap();
    assert!(matches!(rig.add_attributes(hero, Egg::default()), Err(AttributeError::Cycle(_))));
    assert!(rig.value(hero, Egg::SIZE).is_err());
}

#[test]
fn an_execution_that_misbehaves_is_a_fault() {
    #[effect(execution)]
    struct Wild;

    impl Execution for Wild {
        fn execute(&self, cx: &mut ExecutionContext<'_>) {
            cx.add_to_target(Stats::HEALTH, f32::NAN);
            panic!("out of its depth");
        }
    }

    let (mut rig, ..) = rig();
    rig.give(Wild);
    assert!(matches!(
        rig.faults()[..],
        [Fault::Attribute(_), Fault::Panicked { culprit: "Wild", .. }]
    ));
    assert_eq!(rig.get(Stats::HEALTH), 100.0);
}

#[test]
fn a_cue_never_carries_a_magnitude_that_is_not_finite() {
    #[effect(execution, cues = [tags::Fx::Hit])]
    struct Garish;

    impl Execution for Garish {
        fn execute(&self, cx: &mut ExecutionContext<'_>) {
            cx.set_cue_magnitude(f32::NAN);
        }
    }

    let (mut rig, ..) = rig();
    rig.give(Garish);
    assert_eq!(
        (rig.faults(), rig.cues()),
        (vec![Fault::Effect(Garish.into(), NOT_FINITE)], vec![])
    );
}

#[test]
fn an_event_whose_magnitude_is_not_finite_reaches_no_one() {
    fn unsound() -> GameplayEvent {
        GameplayEvent::new(tags::Signal::Marker).with_magnitude(f32::NAN)
    }

    #[effect(execution)]
    struct Blurt;

    impl Execution for Blurt {
        fn execute(&self, cx: &mut ExecutionContext<'_>) {
            cx.send_event(cx.target(), unsound());
        }
    }

    #[ability]
    struct Babble;

    #[script]
    impl Ability for Babble {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            let heard = cx.wait_event(tags::Signal::Marker);
            cx.send_event(cx.actor(), unsound());
            heard.await;
            Ok(())
        }
    }

    let (mut rig, hero, _) = rig();
    let error = prowess::SendError::NotFinite(tags::Signal::Marker);
    rig.grant(hero, Babble).unwrap();
    assert_eq!(
        rig.activate_with_event(hero, Babble, unsound(), &()),
        Err(MagnitudeError::NotFinite.into())
    );
    rig.cast(Babble).unwrap();
    assert_eq!(rig.send_event(hero, unsound()), Err(error));
    rig.give(Blurt);
    rig.step(&());
    assert_eq!(rig.faults(), [Fault::Send(error), Fault::Send(error)]);
    assert!(rig.is_running(hero, Babble));
}

#[test]
fn an_unsound_cost_or_cooldown_refuses_the_ability() {
    #[ability(cost = [spend(Stats::MANA, computed(|_| f32::NAN))])]
    struct Priceless;

    #[ability(cost = [spend(Stats::MANA, 1.0)], cooldown = of_source(Stats::POWER).times(-1.0))]
    struct Backwards;

    instant!(Priceless, Backwards);

    let (mut rig, hero, _) = rig();
    for ability in [Grant::new(Priceless), Grant::new(Backwards)] {
        let grant = rig.grant(hero, ability).unwrap();
        assert!(matches!(rig.cast(grant), Err(Refusal::Faulted(_))));
        assert!(rig.reduce_cooldown(hero, grant, secs(-1.0)).is_err());
    }
    assert_eq!(rig.get(Stats::MANA), 30.0);
}

#[test]
fn a_stale_id_is_an_error_even_when_its_slot_is_reused() {
    let (mut rig, hero, _) = rig();
    let id = rig.give(Lasting);
    rig.despawn(hero).unwrap();
    let heir = rig.spawn();
    rig.apply(heir, Lasting).unwrap();
    assert!(matches!(rig.apply(hero, Lasting), Err(EffectError::Stale(_))));
    assert!(matches!(rig.value(hero, Stats::HEALTH), Err(AttributeError::Stale(_))));
    assert!(rig.remove_effect(id).is_err() && rig.end_turn(hero).is_err());
    assert_eq!((rig.stacks(hero, Lasting), rig.stacks(heir, Lasting)), (0, 1));
}
