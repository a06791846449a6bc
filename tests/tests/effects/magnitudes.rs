//! Where numbers come from, and when they are read.

use prowess::prelude::*;

use crate::rig::*;

#[test]
fn a_curve_is_linear_between_its_keys_and_flat_beyond() {
    #[effect(modifiers = [set_to(Stats::SPEED, by_level(&[(1.0, 10.0), (3.0, 30.0)]).times(2.0))])]
    struct Scaled;

    let (mut rig, ..) = rig();
    for (level, expected) in [(2.0, 40.0), (0.0, 20.0), (9.0, 60.0)] {
        rig.give(EffectSpec::new(Scaled).with_level(level));
        assert_eq!(rig.get(Stats::SPEED), expected);
    }
}

#[test]
fn a_magnitude_reads_the_current_value_the_base_or_the_bonus() {
    #[effect(modifiers = [
        set_to(Stats::SPEED, of_target(Stats::POWER).base().plus(1.0).times(2.0).plus(3.0)),
        set_to(Stats::MANA, of_target(Stats::POWER)),
        set_to(Stats::ARMOUR, of_target(Stats::POWER).bonus()),
        set_to(Stats::HASTE, computed(|cx| cx.level() * 10.0).plus(1.0).times(2.0).plus(3.0)),
    ])]
    struct Readings;

    let (mut rig, ..) = rig();
    rig.give(with(Lasting, &[add(Stats::POWER, 4.0)]));
    rig.give(Readings);
    let read = [Stats::SPEED, Stats::MANA, Stats::ARMOUR, Stats::HASTE].map(|which| rig.get(which));
    assert_eq!(read, [25.0, 14.0, 4.0, 25.0]);
}

#[test]
fn fields_give_magnitudes_and_durations() {
    #[effect(duration = Self::SECONDS, modifiers = [add(Stats::SPEED, Self::BONUS)])]
    struct Tonic {
        bonus: i32,
        seconds: f32,
    }

    let (mut rig, ..) = rig();
    let id = rig.give(Tonic { bonus: -7, seconds: 1.5 });
    assert_eq!(rig.effect(id).unwrap().spec().fields::<Tonic>().unwrap().bonus, -7);
    rig.until(1.4);
    assert_eq!(rig.get(Stats::SPEED), 93.0);
    rig.until(1.5);
    assert_eq!(rig.get(Stats::SPEED), 100.0);
}

#[test]
fn a_duration_scales_by_level_and_by_an_attribute() {
    #[effect(duration = by_level(&[(1.0, 4.0), (5.0, 8.0)]), duration_scale = of_source(Stats::HASTE))]
    struct Hex;

    let (mut rig, hero, foe) = rig();
    rig.apply(foe, with(Lasting, &[add_percent(Stats::HASTE, 50.0)])).unwrap();
    let hex = EffectSpec::new(Hex).with_level(3.0);
    rig.give(hex.clone().with_source(foe));
    rig.give(hex.with_source(hero).with_duration_scale(1.5));
    rig.until(8.9);
    assert_eq!(rig.stacks(hero, Hex), 2);
    rig.until(9.0);
    assert_eq!(rig.stacks(hero, Hex), 0);
}

#[effect(infinite, modifiers = [
    add(Stats::SPEED, of_source(Stats::POWER)),
    add(Stats::MANA, of_target(Stats::POWER)),
    add(Stats::ARMOUR, 1.0).when_source(&[tags::Status::Enraged]),
])]
struct Snapshot;

#[test]
fn the_source_is_frozen_with_the_spec_and_the_target_on_application() {
    let (mut rig, _, foe) = rig();
    rig.add_tag(foe, tags::Status::Enraged).unwrap();
    let spec = rig.spec(foe, Snapshot).unwrap();
    rig.remove_tag(foe, tags::Status::Enraged).unwrap();
    rig.set_base(foe, Stats::POWER, 99.0).unwrap();
    rig.set(Stats::POWER, 20.0);
    rig.give(spec);
    rig.set(Stats::POWER, 77.0);
    let read = [Stats::SPEED, Stats::MANA, Stats::ARMOUR].map(|which| rig.get(which));
    assert_eq!(read, [110.0, 50.0, 11.0]);
}

#[test]
fn a_spec_survives_its_source_and_a_round_trip() {
    let (mut rig, _, foe) = rig();
    let spec = rig.spec(foe, with(Snapshot, &[add(Stats::SPEED, 3.0)])).unwrap();
    let saved = serde_json::to_string(&spec).unwrap();
    rig.despawn(foe).unwrap();
    let id = rig.give(serde_json::from_str::<EffectSpec>(&saved).unwrap());
    assert_eq!(rig.get(Stats::SPEED), 113.0);
    assert_eq!(rig.effect(id).unwrap().spec().source(), Some(foe));
}

#[test]
fn an_item_named_after_the_spec_was_made_is_read() {
    #[effect(modifiers = [add(Stats::SPEED, of_item(Stats::POWER))])]
    struct Wielded;

    let (mut rig, hero, foe) = rig();
    rig.set_base(foe, Stats::POWER, 3.0).unwrap();
    let spec = rig.spec(hero, EffectSpec::new(Wielded).with_item(hero)).unwrap();
    rig.give(spec.with_item(foe));
    assert_eq!(rig.get(Stats::SPEED), 103.0);
}

#[test]
fn a_live_magnitude_follows_its_source_and_keeps_its_last_value() {
    #[effect(infinite, modifiers = [add(Stats::SPEED, of_source(Stats::POWER).live())])]
    struct Tether;

    let (mut rig, _, foe) = rig();
    let spec = rig.spec(foe, Tether).unwrap();
    rig.give(spec);
    rig.set_base(foe, Stats::POWER, 25.0).unwrap();
    assert_eq!(rig.get(Stats::SPEED), 125.0);
    rig.apply(foe, with(Lasting, &[multiply(Stats::POWER, 2.0)])).unwrap();
    assert_eq!(rig.get(Stats::SPEED), 150.0);
    rig.despawn(foe).unwrap();
    rig.set(Stats::MANA, 1.0);
    assert_eq!(rig.get(Stats::SPEED), 150.0);
}

#[test]
fn a_live_periodic_magnitude_is_read_on_each_hit() {
    #[effect(infinite, period = secs(1.0), modifiers = [
        add(Stats::HEALTH, of_target(Stats::HEALTH).live().times(-0.5)),
    ])]
    struct HalfLife;

    let (mut rig, ..) = rig();
    rig.give(HalfLife);
    rig.until(3.0);
    assert_eq!(rig.get(Stats::HEALTH), 12.5);
}

#[test]
fn a_script_lends_its_actor_item_and_level() {
    #[effect(modifiers = [set_to(Stats::SPEED, computed(|cx| {
        cx.source_value(Stats::POWER) + cx.item_value(Stats::POWER) * cx.level()
    }))])]
    struct Lent;

    #[ability]
    struct Lend;

    #[script]
    impl Ability for Lend {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            cx.apply_to_self(Lent);
            Ok(())
        }
    }

    let (mut rig, _, item) = rig();
    rig.set_base(item, Stats::POWER, 2.0).unwrap();
    rig.start(Grant::new(Lend).with_item(item).with_level(3.0));
    assert_eq!(rig.get(Stats::SPEED), 16.0);
}
