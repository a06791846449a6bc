//! What follows a grant's level.

use crate::rig::*;

#[effect(infinite, abilities = [Bite], modifiers = [add(Stats::POWER, by_level(&[(1.0, 10.0), (3.0, 30.0)]))])]
struct Training;

abilities! {
    Passive(activation = Activation::OnSpawn) |cx| {
        let training = cx.hold(Training).ok_or(Abort::Failed)?;
        cx.hold(EffectSpec::new(Training).with_level(3.0));
        cx.wait_effect_removed(training).await;
    }
    Bite() |_cx| {}
}

#[test]
fn a_held_effect_follows_its_grants_level_unless_it_has_its_own() {
    let (mut fight, [hero, ..]) = fight();
    let passive = fight.grant(hero, Passive).unwrap();
    fight.run(10);
    fight.set_level(passive, 2.0).unwrap();
    fight.run(10);
    assert!(fight.effects(hero).map(|it| it.spec().level()).eq([2.0, 3.0]));
    assert!(fight.abilities(hero).map(|it| it.level()).eq([2.0, 2.0, 3.0]));
    assert_eq!(
        fight.lines(hero, "Stats.power").pop().unwrap(),
        format!("Stats.power 140 -> 150 by {hero}")
    );
    assert_eq!(fight.times(hero, "Passive at level 2"), [10]);
}

fn level(fight: &Fight, hero: ActorId) -> Option<f32> {
    Some(fight.ability(hero, Bite)?.level())
}

#[test]
fn a_form_gives_an_ability_back_at_the_level_that_it_had() {
    let (mut fight, [hero, ..]) = fight();
    let (wolf, human) = (AbilitySet::new("Wolf").with_ability(Bite), AbilitySet::new("Human"));
    let form = fight.grant_set(hero, &wolf).unwrap();
    let bite = fight.ability(hero, Bite).unwrap().id();
    [2.0, 3.0].into_iter().for_each(|level| fight.set_level(bite, level).unwrap());
    let form = fight.swap_set(form, &human).unwrap();
    fight.run(10);
    assert_eq!(level(&fight, hero), None);
    let form = fight.swap_set(form, &wolf).unwrap();
    assert_eq!(level(&fight, hero), Some(3.0));

    let alpha = AbilitySet::new("Alpha").with_ability(Grant::new(Bite).with_level(5.0));
    let form = fight.swap_set(form, &alpha).unwrap();
    assert_eq!(level(&fight, hero), Some(5.0));
    fight.revoke_set(form).unwrap();
    fight.grant(hero, Bite).unwrap();
    assert_eq!(level(&fight, hero), Some(1.0));
}
