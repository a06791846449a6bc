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

#[attributes]
struct Frame {
    #[attribute(default = 100.0, max = Self::MAX_HEALTH)]
    health: f32,
    #[attribute(default = 100.0)]
    max_health: f32,
    vitality: f32,
    #[attribute(default = 1.0)]
    scale: f32,
    #[attribute(from = [Self::VITALITY, Self::SCALE], derive = |vitality, scale| vitality * scale)]
    might: f32,
}

#[effect(infinite, modifiers = [add(Frame::VITALITY, of_target(Stats::POWER).live())])]
struct Hale;

#[effect(infinite, modifiers = [add(Frame::MAX_HEALTH, of_target(Frame::VITALITY).live())])]
struct Stout;

#[effect(infinite, modifiers = [add(Frame::MAX_HEALTH, of_target(Stats::POWER).times(-1.0).live())])]
struct Strained;

#[test]
fn a_chain_of_live_modifiers_settles_from_its_oldest_link_to_its_newest() {
    let (mut system, [hero]) = cast();
    system.add_attributes(hero, Frame::default()).unwrap();
    for effect in [EffectSpec::new(Hale), Stout.into(), Strained.into()] {
        system.apply(hero, effect).unwrap();
    }
    system.set_base(hero, Stats::POWER, 60.0).unwrap();
    assert_eq!(system.value(hero, Frame::HEALTH), Ok(100.0));
}

#[effect(infinite, modifiers = [add(Frame::VITALITY, 10.0).for_tags(&[tags::Kind::Spell])])]
struct Attuned;

#[effect(infinite, tags = [tags::Kind::Spell], modifiers = [add(Stats::ARMOUR, of_target(Frame::MIGHT).live())])]
struct Spellguard;

#[test]
fn a_live_modifier_follows_a_value_for_its_tags_while_the_plain_value_stays() {
    let (mut system, [hero]) = cast();
    system.add_attributes(hero, Frame::default()).unwrap();
    system.apply(hero, Attuned).unwrap();
    system.apply(hero, Spellguard).unwrap();
    system.set_base(hero, Frame::SCALE, 2.0).unwrap();
    assert_eq!(system.value(hero, Stats::ARMOUR), Ok(25.0));
    system
        .apply(hero, EffectSpec::new(Might).with_modifier(multiply(Frame::VITALITY, 2.0)))
        .unwrap();
    assert_eq!(system.value(hero, Stats::ARMOUR), Ok(45.0));
}

#[effect(infinite, stacking = Stacking::by_target(1))]
struct Rooted;

#[test]
fn a_factor_that_goes_from_zero_to_negative_zero_leaves_with_its_effect() {
    let (mut system, [hero]) = cast();
    for zero in [0.0, -0.0] {
        system
            .apply(hero, EffectSpec::new(Rooted).with_modifier(multiply(Stats::SPEED, zero)))
            .unwrap();
    }
    system.remove_effects(hero, Rooted);
    assert_eq!(system.value(hero, Stats::SPEED), Ok(1.0));
}
