//! Changing one set for another.

use prowess::GrantError;

use crate::rig::*;

#[effect(infinite, modifiers = [add(Stats::MAX_MANA, Self::MANA)])]
struct Gem {
    mana: f32,
}

fn ring(mana: f32) -> AbilitySet {
    AbilitySet::new("Ring").with_effect(Gem { mana })
}

#[test]
fn nothing_is_clamped_or_reported_between_two_rings() {
    for (old, new, mana) in [(24.0, 14.0, 114.0), (14.0, 24.0, 114.0), (-20.0, -10.0, 80.0)] {
        let (mut fight, [hero, ..]) = fight();
        let worn = fight.grant_set(hero, &ring(old)).unwrap();
        fight.set_base(hero, Stats::MANA, 999.0).unwrap();
        fight.swap_set(worn, &ring(new)).unwrap();
        fight.run(10);
        assert_eq!(
            [Stats::MANA, Stats::MAX_MANA].map(|it| fight.get(hero, it)),
            [mana, 100.0 + new]
        );
        let change = format!("Stats.max_mana {} -> {}", 100.0 + old, 100.0 + new);
        assert_eq!(fight.lines(hero, "Stats.max_mana")[1..], [change]);
    }
}

#[attributes]
struct Rage {
    rage: f32,
}

#[effect(modifiers = [set_to(Stats::MANA, of_target(Stats::MAX_MANA))])]
struct Refill;

#[test]
fn attributes_that_both_list_keep_their_values_and_instant_effects_see_the_new_set() {
    let (mut fight, [hero, ..]) = fight();
    let form = |name| AbilitySet::new(name).with_attributes(Rage::default());
    let bear = fight.grant_set(hero, &form("Bear")).unwrap();
    fight.set_base(hero, Rage::RAGE, 7.0).unwrap();
    let wolf = fight
        .swap_set(bear, &form("Wolf").with_effect(Refill).with_effect(Gem { mana: 50.0 }))
        .unwrap();
    assert_eq!([Rage::RAGE, Stats::MANA].map(|it| fight.get(hero, it)), [7.0, 150.0]);
    fight.revoke_set(wolf).unwrap();
    assert!(fight.value(hero, Rage::RAGE).is_err());
}

#[test]
fn a_swap_that_is_refused_changes_nothing() {
    let (mut fight, [hero, ..]) = fight();
    let worn = fight.grant_set(hero, &ring(24.0)).unwrap();
    let before = fight.checksum();
    assert_eq!(fight.swap_set(worn, &ring(f32::NAN)), Err(GrantError::NotFinite("Gem")));
    assert_eq!(fight.checksum(), before);
    fight.revoke_set(worn).unwrap();
    assert!(matches!(fight.swap_set(worn, &ring(1.0)), Err(GrantError::Revoked(_))));
}
