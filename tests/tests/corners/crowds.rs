//! Very many live modifiers, multipliers and events give the results that a few do.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use prowess::Event;

use super::*;

fn seeded() -> Config {
    Config {
        cases: 64,
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..Config::default()
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Scribe;

#[script]
impl Ability for Scribe {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            let (Either::First(event) | Either::Second(event)) =
                cx.wait_event(tags::Swing::Hit).or(cx.wait_event(tags::Swing::Step)).await;
            // Waits that are over at once must not add up to a runaway.
            cx.wait_tag_removed(tags::Status::Hidden).await;
            note(cx, event.magnitude() as u64);
        }
    }
}

#[test]
fn a_loop_drains_a_burst_of_70_000_events_in_order_and_without_a_fault() {
    let (mut system, [scribe]) = cast();
    system.grant(scribe, Scribe).unwrap();
    system.settle(&());
    for nth in 0..70_000 {
        let tag = [tags::Swing::Hit, tags::Swing::Step][nth % 2];
        system.send_event(scribe, GameplayEvent::new(tag).with_magnitude(nth as f32)).unwrap();
        system.take_events(&mut Vec::new());
    }
    system.settle(&());
    let mut events = Vec::new();
    system.take_events(&mut events);
    assert!(!events.iter().any(|event| matches!(event, Event::Fault { .. })), "{events:?}");
    // The first wait of a race wins while it has anything.
    let expected = (0..70_000).step_by(2).chain((1..70_000).step_by(2));
    assert!(notes(&system, scribe).iter().copied().eq(expected));
}

#[effect(infinite, modifiers = [add(Stats::ARMOUR, of_source(Stats::POWER).live())])]
struct Tribute;

#[effect(infinite, stacking = Stacking::by_target(1), modifiers = [add(Stats::ARMOUR, of_source(Stats::POWER).live())])]
struct Patronage;

#[effect(infinite, modifiers = [add(Stats::SPEED, of_target(Stats::ARMOUR).live())])]
struct Momentum;

#[test]
fn a_stack_follows_only_the_source_of_its_newest_application() {
    let (mut system, [first, second, ward]) = cast();
    for patron in [first, second] {
        system.apply(ward, EffectSpec::new(Patronage).with_source(patron)).unwrap();
    }
    system.set_base(first, Stats::POWER, 100.0).unwrap();
    assert_eq!(system.value(ward, Stats::ARMOUR), Ok(15.0));
    system.set_base(second, Stats::POWER, 20.0).unwrap();
    assert_eq!(system.value(ward, Stats::ARMOUR), Ok(25.0));
}

#[test]
fn a_forecast_counts_the_live_modifiers_that_its_target_has() {
    let (mut system, [patron, ward]) = cast();
    system.apply(ward, Momentum).unwrap();
    let forecast = system.forecast(ward, EffectSpec::new(Tribute).with_source(patron)).unwrap();
    assert!(forecast.values.contains(&(Stats::SPEED, 6.0, 16.0)), "{forecast:?}");
}

#[attributes]
struct Gait {
    #[attribute(default = 100.0)]
    free: f32,
    #[attribute(default = 100.0, worst_penalty_only)]
    guarded: f32,
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn live_modifiers_follow_their_sources_through_changes_removals_and_rollbacks(
        moves in prop::collection::vec((0..8_u8, 0..4_usize, 0..4_usize, 0..100_u8), 0..300),
    ) {
        let (mut system, actors) = cast::<4>();
        actors.iter().for_each(|&actor| _ = system.apply(actor, Momentum).unwrap());
        let (mut applied, mut snapshot) = (Vec::new(), Snapshot::default());
        for (kind, source, target, number) in moves {
            let (source, target) = (actors[source], actors[target]);
            match kind {
                0..5 => {
                    let spec = EffectSpec::new(Tribute).with_source(source);
                    applied.push((system.apply(target, spec).unwrap(), source, target));
                }
                5 if !applied.is_empty() => {
                    system.snapshot(&mut snapshot);
                    let (effect, ..) = applied[usize::from(number) % applied.len()];
                    system.remove_effect(effect).unwrap();
                    system.set_base(source, Stats::POWER, 1.0).unwrap();
                    if number % 2 == 0 {
                        system.restore(&snapshot).unwrap();
                    } else {
                        applied.retain(|it| it.0 != effect);
                    }
                }
                _ => _ = system.set_base(source, Stats::POWER, number.into()).unwrap(),
            }
            let power = |it: &(_, ActorId, _)| system.value(it.1, Stats::POWER).unwrap();
            for actor in actors {
                let armour = 5.0 + applied.iter().filter(|it| it.2 == actor).map(power).sum::<f32>();
                prop_assert_eq!(system.value(actor, Stats::ARMOUR), Ok(armour));
                prop_assert_eq!(system.value(actor, Stats::SPEED), Ok(1.0 + armour));
            }
        }
    }

    #[test]
    fn multipliers_give_the_same_bits_whatever_came_and_went_before(
        factors in prop::collection::vec((0.8_f32..1.25, any::<bool>()), 0..150),
    ) {
        let (mut system, [churned, fresh]) = cast();
        let scale = |system: &mut AbilitySystem, actor, factor| {
            let spec = EffectSpec::new(Might).with_modifier(multiply(Gait::FREE, factor));
            system.apply(actor, spec.with_modifier(multiply(Gait::GUARDED, factor))).unwrap()
        };
        for actor in [churned, fresh] {
            system.add_attributes(actor, Gait::default()).unwrap();
        }
        let all: Vec<_> = factors.iter().map(|it| (scale(&mut system, churned, it.0), it.1)).collect();
        all.iter().filter(|it| !it.1).for_each(|it| system.remove_effect(it.0).unwrap());
        let kept = || factors.iter().filter(|it| it.1).map(|it| it.0);
        kept().rev().for_each(|factor| _ = scale(&mut system, fresh, factor));

        let product = |factors: &mut dyn Iterator<Item = f32>| factors.map(f64::from).product::<f64>();
        let worst = kept().fold(1.0, f32::min);
        let guarded = product(&mut kept().filter(|&it| it >= 1.0).chain([worst]));
        for (attribute, factor) in [(Gait::FREE, product(&mut kept())), (Gait::GUARDED, guarded)] {
            let value = system.value(fresh, attribute).unwrap();
            prop_assert_eq!(system.value(churned, attribute), Ok(value));
            prop_assert!((f64::from(value) / (100.0 * factor) - 1.0).abs() < 1e-6);
        }
    }
}
