//! A set that is patched between the save and the load.

use prowess::SetId;
use prowess::prelude::*;
use prowess::save::{LoadError, LoadOptions};

use crate::bytes::{spliced, spots};
use crate::run;

#[gameplay_tags]
mod tags {
    enum Kit {
        Calm,
        Left,
        Right,
    }
}

#[attributes]
struct Temper {
    #[attribute(default = 10.0)]
    limit: f32,
    #[attribute(max = Self::LIMIT)]
    rage: f32,
}

#[attributes]
struct Savings {
    gold: f32,
}

#[effect(infinite, modifiers = [add(Temper::LIMIT, Self::AMOUNT)])]
struct Fury {
    amount: f32,
}

#[effect(infinite, modifiers = [add(Temper::LIMIT, 20.0)])]
struct Frenzy;

#[effect(infinite, grants = [tags::Kit::Calm])]
struct Serene;

#[effect(infinite, blocked_by = [tags::Kit::Calm])]
struct Restless;

#[effect(duration = ticks(5))]
struct Fresh;

#[effect(modifiers = [add(Savings::GOLD, 50.0)])]
struct Stipend;

#[ability]
struct Roar;

#[script]
impl Ability for Roar {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(9.0)).await;
        Ok(())
    }
}

fn kit() -> AbilitySet {
    AbilitySet::new("kit")
}

fn angry() -> AbilitySet {
    kit().with_attributes(Temper::default()).with_effect(Fury { amount: 5.0 })
}

fn granted(set: &AbilitySet) -> (AbilitySystem, ActorId, SetId) {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    let id = system.grant_set(hero, set).unwrap();
    (system, hero, id)
}

/// Loads, and gives the report's lines. A second load must find nothing to do.
fn load(system: &mut AbilitySystem, bytes: &[u8], sets: &[AbilitySet]) -> Vec<String> {
    let options = sets.iter().cloned().fold(LoadOptions::new(), LoadOptions::with_set);
    let report = system.load(bytes, &options).unwrap();
    let mut again = AbilitySystem::new(60);
    assert_eq!(again.load(&system.save().unwrap(), &options).unwrap().changes(), []);
    assert_eq!(again.diff(system), None);
    report.changes().iter().map(|change| change.to_string().replace("actor 0v1: ", "")).collect()
}

fn patch(system: &mut AbilitySystem, set: AbilitySet) -> Vec<String> {
    load(system, &system.save().unwrap(), &[set])
}

/// The save as a build that kept no listings wrote it.
fn without_listings(system: &AbilitySystem) -> Vec<u8> {
    let save = system.save().unwrap();
    let sets = spots(&save).into_iter().rfind(|spot| spot.path == ".actors.sets").unwrap().bytes;
    spliced(&save, sets.start - 1 - "sets".len()..sets.end, &[])
}

#[test]
fn a_set_gives_what_it_has_gained_and_can_still_be_taken_back() {
    let (mut system, hero, id) = granted(&kit());
    assert_eq!(
        patch(&mut system, angry().with_ability(Roar)),
        ["gained `Temper.limit`", "gained `Temper.rage`", "gained `Fury`", "gained `Roar`"]
    );
    assert_eq!(system.value(hero, Temper::LIMIT), Ok(15.0));
    system.revoke_set(id).unwrap();
    let left = system.values(hero).count() + system.effects(hero).count();
    assert_eq!(left + system.abilities(hero).count(), 0);
}

#[test]
fn a_set_takes_back_what_it_no_longer_lists_and_nothing_else() {
    let (mut system, hero, _) = granted(&angry().with_ability(Roar));
    system.activate(hero, Roar, &Sandbox::default()).unwrap();
    let own = system.grant(hero, Roar).unwrap();
    for save in [system.save().unwrap(), without_listings(&system)] {
        assert_eq!(
            load(&mut system, &save, &[kit()]),
            ["lost `Roar`", "`Fury` was removed", "lost `Temper.limit`", "lost `Temper.rage`"]
        );
        assert_eq!(system.abilities(hero).map(|grant| grant.id()).collect::<Vec<_>>(), [own]);
        let left = system.values(hero).count() + system.effects(hero).count();
        assert_eq!(left + system.runs(hero).count(), 0);
    }
}

#[test]
fn what_was_spent_has_expired_or_was_removed_is_not_given_again() {
    let set = angry().with_attributes(Savings::default()).with_ability(Roar);
    let set = set.with_effect(Stipend).with_effect(Fresh).with_effect(Serene);
    let (mut system, hero, _) = granted(&set);
    let serene = system.effects(hero).last().unwrap().id();
    system.remove_effect(serene).unwrap();
    system.revoke(system.ability(hero, Roar).unwrap().id()).unwrap();
    run(&mut system, 9);
    let before = system.clone();
    for save in [system.save().unwrap(), without_listings(&system)] {
        // Through a load that is not given the set.
        system.load(&save, &LoadOptions::new()).unwrap();
        assert_eq!(patch(&mut system, set.clone()), [""; 0]);
        assert_eq!(system.diff(&before), None);
    }
}

#[test]
fn a_new_instant_effect_is_applied_once() {
    let set = kit().with_attributes(Savings::default()).with_effect(Stipend);
    let (mut system, hero, _) = granted(&set);
    assert_eq!(patch(&mut system, set.with_effect(Stipend)), ["gained `Stipend`"]);
    assert_eq!(system.value(hero, Savings::GOLD), Ok(100.0));
}

#[test]
fn without_a_listing_a_new_effect_is_still_told_from_one_that_has_expired() {
    let (mut system, ..) = granted(&kit().with_effect(Fresh));
    run(&mut system, 9);
    let (save, set) = (without_listings(&system), kit().with_effect(Serene).with_effect(Fresh));
    assert_eq!(load(&mut system, &save, &[set]), ["gained `Serene`"]);
}

#[test]
fn an_effect_that_replaces_another_is_neither_kept_out_nor_lets_a_maximum_dip() {
    let (mut system, hero, _) = granted(&angry().with_effect(Serene));
    system.set_base(hero, Temper::RAGE, 15.0).unwrap();
    let set = kit().with_attributes(Temper::default()).with_effect(Frenzy).with_effect(Restless);
    assert_eq!(
        patch(&mut system, set),
        ["gained `Frenzy`", "`Fury` was removed", "`Serene` was removed", "gained `Restless`"]
    );
    assert_eq!(
        system.values(hero).collect::<Vec<_>>(),
        [(Temper::LIMIT, 30.0), (Temper::RAGE, 15.0)]
    );
}

#[test]
fn attributes_that_move_to_another_set_keep_their_values() {
    let (mut system, hero, _) = granted(&kit().with_attributes(Savings { gold: 7.0 }));
    let bank = system.grant_set(hero, &AbilitySet::new("bank")).unwrap();
    let sets = [kit(), AbilitySet::new("bank").with_attributes(Savings::default())];
    let save = system.save().unwrap();
    assert_eq!(load(&mut system, &save, &sets), [""; 0]);
    assert_eq!(system.value(hero, Savings::GOLD), Ok(7.0));
    system.revoke_set(bank).unwrap();
    assert_eq!(system.values(hero).count(), 0);
}

#[test]
fn of_two_of_a_kind_the_one_that_is_still_listed_stays() {
    let [left, right] =
        [tags::Kit::Left, tags::Kit::Right].map(|key| Grant::new(Roar).with_input(key));
    let both = angry().with_effect(Fury { amount: 1.0 }).with_ability(left);
    let (mut system, hero, _) = granted(&both.with_ability(right.clone()));
    let set = kit().with_attributes(Temper::default()).with_effect(Fury { amount: 1.0 });
    assert_eq!(patch(&mut system, set.with_ability(right)), ["lost `Roar`", "`Fury` was removed"]);
    assert_eq!(system.value(hero, Temper::LIMIT), Ok(11.0));
    assert_eq!(system.ability(hero, Roar).unwrap().input(), Some(tags::Kit::Right));
}

#[test]
fn a_moved_actors_set_is_patched_with_its_own_item() {
    let mut system = AbilitySystem::new(60);
    let (hero, axe) = (system.spawn(), system.spawn());
    system.grant_set(hero, &kit().with_item(axe)).unwrap();
    let options = LoadOptions::new().with_set(angry().with_ability(Roar).with_item(axe));
    let (copy, report) = system.load_actor(&system.save_actor(hero).unwrap(), &options).unwrap();
    assert_eq!(system.effects(copy).next().unwrap().spec().item(), report.new_id(axe));
    assert_eq!(system.ability(copy, Roar).unwrap().item(), report.new_id(axe));
    assert_eq!(system.abilities(hero).count(), 0);
}

#[test]
fn a_set_that_could_not_be_granted_is_refused() {
    let (mut system, ..) = granted(&kit());
    let options = LoadOptions::new().with_set(kit().with_effect(Fury { amount: f32::NAN }));
    let error = system.load(&system.save().unwrap(), &options).unwrap_err();
    assert!(matches!(error, LoadError::InvalidSet { name: "kit", .. }));
}
