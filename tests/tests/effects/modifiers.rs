//! How modifiers combine.

use prowess::prelude::*;

use crate::rig::*;

const SPEED: Attribute = Stats::SPEED;

/// The speed, from a base of 100, under one lasting effect for each modifier.
fn lasting(modifiers: &[Plain]) -> f32 {
    let (mut rig, ..) = rig();
    for &modifier in modifiers {
        rig.give(with(Lasting, &[modifier]));
    }
    rig.get(SPEED)
}

fn executed(modifiers: &[Plain]) -> f32 {
    let (mut rig, ..) = rig();
    rig.give(with(Once, modifiers));
    rig.get(SPEED)
}

#[test]
fn lasting_modifiers_follow_one_formula_in_any_order() {
    let mut all = [
        add(SPEED, 20.0),
        add_percent(SPEED, 50.0),
        divide(SPEED, 2.0),
        multiply(SPEED, 1.1),
        add_final(SPEED, 5.0),
    ];
    for _ in 0..all.len() {
        assert_eq!(lasting(&all), 104.0);
        all.rotate_left(1);
    }
}

#[test]
fn multipliers_compound_and_percentages_sum() {
    assert_eq!(lasting(&[multiply(SPEED, 1.5); 2]), 225.0);
    assert_eq!(lasting(&[multiply(SPEED, 0.5); 2]), 25.0);
    assert_eq!(lasting(&[divide(SPEED, 2.0); 2]), 25.0);
    assert_eq!(lasting(&[add_percent(SPEED, 50.0); 2]), 200.0);
    assert_eq!(lasting(&[add_percent(SPEED, -50.0); 2]), 0.0);
}

#[test]
fn a_divisor_of_zero_is_skipped() {
    assert_eq!(lasting(&[divide(SPEED, 0.0), add(SPEED, 1.0)]), 101.0);
    assert_eq!(executed(&[divide(SPEED, 0.0), add(SPEED, 1.0)]), 101.0);
}

#[test]
fn the_newest_override_wins_whatever_is_removed() {
    let (mut rig, ..) = rig();
    let [first, second, third] =
        [10.0, 20.0, 5.0].map(|value| rig.give(with(Lasting, &[set_to(SPEED, value)])));
    rig.give(with(Lasting, &[add_final(SPEED, 1.0)]));
    for (removed, before) in [(first, 5.0), (third, 5.0), (second, 20.0)] {
        assert_eq!(rig.get(SPEED), before);
        rig.remove_effect(removed).unwrap();
    }
    assert_eq!(rig.get(SPEED), 101.0);
}

#[test]
fn executed_modifiers_hit_the_base_in_their_order() {
    assert_eq!(executed(&[add(SPEED, 10.0), multiply(SPEED, 2.0)]), 220.0);
    assert_eq!(executed(&[multiply(SPEED, 2.0), add(SPEED, 10.0)]), 210.0);
    assert_eq!(executed(&[set_to(SPEED, 8.0), add_percent(SPEED, 50.0), divide(SPEED, 4.0)]), 3.0);
}

#[test]
fn a_huge_modifier_leaves_no_rounding_behind() {
    let (mut rig, ..) = rig();
    rig.give(with(Lasting, &[add(SPEED, 0.25)]));
    for amount in [1e9, 1e30, -1e30] {
        let huge = rig.give(with(Lasting, &[add(SPEED, amount)]));
        rig.remove_effect(huge).unwrap();
        assert_eq!(rig.get(SPEED), 100.25);
    }
}

#[test]
fn an_attribute_may_count_only_its_worst_penalty() {
    #[attributes]
    struct Stride {
        #[attribute(default = 100.0, worst_penalty_only)]
        pace: f32,
    }

    let (mut rig, hero, _) = rig();
    rig.add_attributes(hero, Stride::default()).unwrap();
    let [_, worst, _] =
        [-10.0, -30.0, 5.0].map(|amount| rig.give(with(Lasting, &[add(Stride::PACE, amount)])));
    assert_eq!(rig.get(Stride::PACE), 75.0);
    rig.remove_effect(worst).unwrap();
    assert_eq!(rig.get(Stride::PACE), 95.0);
}

#[test]
fn tag_conditions_on_lasting_modifiers_are_live() {
    #[effect(infinite, modifiers = [
        add(SPEED, 50.0).when(&[tags::Status::Wet]),
        add(SPEED, 1.0).unless(&[tags::Status::Wet]),
    ])]
    struct Fins;

    let (mut rig, hero, _) = rig();
    rig.give(Fins);
    assert_eq!(rig.get(SPEED), 101.0);
    rig.add_tag(hero, tags::Status::Wet).unwrap();
    assert_eq!(rig.get(SPEED), 150.0);
    rig.remove_tag(hero, tags::Status::Wet).unwrap();
    assert_eq!(rig.get(SPEED), 101.0);
}

#[test]
fn tag_conditions_are_tested_on_each_hit() {
    #[effect(infinite, period = secs(1.0), modifiers = [
        add(Stats::HEALTH, -5.0).unless(&[tags::Status::Wet]),
    ])]
    struct Smoulder;

    let (mut rig, hero, _) = rig();
    rig.give(Smoulder);
    rig.until(2.0);
    rig.add_tag(hero, tags::Status::Wet).unwrap();
    rig.until(5.0);
    assert_eq!(rig.get(Stats::HEALTH), 90.0);
}

#[test]
fn a_unique_effect_removed_and_applied_in_one_tick_counts_once() {
    #[effect(infinite, stacking = Stacking::by_target(1), modifiers = [add(Stats::ARMOUR, 20.0)])]
    struct Plate;

    let (mut rig, hero, _) = rig();
    let first = rig.give(Plate);
    rig.remove_effect(first).unwrap();
    rig.give(Plate);
    rig.step(&());
    assert_eq!((rig.effects(hero).count(), rig.get(Stats::ARMOUR)), (1, 30.0));
    assert!(rig.remove_effect(first).is_err());
}
