//! Modifiers that follow attributes.

use prowess::effect::EffectError;

use super::*;

#[effect(infinite, modifiers = [
    add(Stats::POWER, of_target(Stats::ARMOUR).live()),
    add(Stats::ARMOUR, of_target(Stats::POWER).live()),
])]
struct Feedback;

#[test]
fn two_modifiers_of_one_effect_cannot_follow_each_other() {
    let (mut system, [hero]) = cast();
    assert!(matches!(system.apply(hero, Feedback), Err(EffectError::Cycle(_))));
    assert_eq!(system.value(hero, Stats::POWER), Ok(10.0));
}

#[effect(infinite, modifiers = [
    add(Stats::POWER, of_target(Stats::POWER)),
    add(Stats::ARMOUR, of_target(Stats::SPEED).live()),
])]
struct Doubling;

#[test]
fn a_frozen_modifier_beside_a_live_one_may_read_what_it_changes() {
    let (mut system, [hero]) = cast();
    system.apply(hero, Doubling).unwrap();
    assert_eq!(system.value(hero, Stats::POWER), Ok(20.0));
}

#[effect(infinite, modifiers = [add(
    Stats::ARMOUR,
    computed(|cx| cx.source_value(Stats::POWER) * cx.target_value(Stats::SPEED)).live(),
)])]
struct Ward;

#[test]
fn live_code_keeps_its_last_value_once_its_source_is_gone() {
    let (mut system, [mage, hero]) = cast();
    system.apply(hero, EffectSpec::new(Ward).with_source(mage)).unwrap();
    system.apply(mage, Might).unwrap();
    assert_eq!(system.value(hero, Stats::ARMOUR), Ok(16.0));
    system.despawn(mage).unwrap();
    system.set_base(hero, Stats::SPEED, 3.0).unwrap();
    assert_eq!(system.value(hero, Stats::ARMOUR), Ok(16.0));
}

#[attributes]
struct Pool {
    #[attribute(default = 10.0)]
    mana: f32,
}

#[effect(infinite, modifiers = [add(Stats::ARMOUR, of_source(Pool::MANA).live())])]
struct ManaShield;

#[test]
fn a_followed_attribute_that_is_removed_counts_as_zero_at_once() {
    let (mut system, [mage, hero]) = cast();
    system.add_attributes(mage, Pool::default()).unwrap();
    system.apply(hero, EffectSpec::new(ManaShield).with_source(mage)).unwrap();
    assert_eq!(system.value(hero, Stats::ARMOUR), Ok(15.0));
    system.remove_attributes::<Pool>(mage).unwrap();
    assert_eq!(system.value(hero, Stats::ARMOUR), Ok(5.0));
}
