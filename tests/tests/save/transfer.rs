use std::collections::BTreeMap;

use prowess::prelude::*;
use prowess::save::{LoadChange, LoadOptions};
use prowess_examples::duel::kit::{Burn, Hit, Leech, Slow, Vitals};

use crate::run;

#[game_data]
#[derive(Default)]
struct Bag {
    contents: Vec<ActorId>,
}

/// Charges for a second, then pays from its item and hurts `foe` by the time that it took.
#[ability(cooldown = secs(2.0))]
struct Charge {
    foe: ActorId,
}

#[script]
impl Ability for Charge {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let began = cx.now();
        cx.hold_on(self.foe, Slow);
        cx.wait(secs(1.0)).await;
        let (change, item) = (-cx.since(began).secs(), cx.item().ok_or(Abort::Failed)?);
        cx.apply_to(item, Hit { change });
        cx.apply_to(self.foe, Hit { change });
        Ok(())
    }
}

struct Level {
    system: AbilitySystem,
    hero: ActorId,
    gun: ActorId,
    foe: ActorId,
}

fn living(system: &mut AbilitySystem) -> ActorId {
    let actor = system.spawn();
    system.add_attributes(actor, Vitals::default()).unwrap();
    actor
}

/// The hero is burning, and half way through a charge.
fn level() -> Level {
    let mut system = AbilitySystem::new(60);
    let [foe, gun, hero] = [(); 3].map(|()| living(&mut system));
    run(&mut system, 1000);
    system.grant(hero, Grant::new(Charge { foe }).with_item(gun)).unwrap();
    system.activate(hero, Charge, &Sandbox::default()).unwrap();
    system.apply(hero, Burn).unwrap();
    run(&mut system, 30);
    Level { system, hero, gun, foe }
}

fn health(system: &AbilitySystem, actor: ActorId) -> f32 {
    system.value(actor, Vitals::HEALTH).unwrap()
}

#[test]
fn an_actor_moves_mid_cast_with_its_item_to_a_system_at_another_tick_and_rate() {
    let Level { system, hero, gun, foe } = level();
    let mut next = AbilitySystem::new(30).starting_at(77);
    let locals = [(); 4].map(|()| living(&mut next));
    let bytes = system.save_actor(hero).unwrap();
    let (new_hero, report) = next.load_actor(&bytes, &LoadOptions::new()).unwrap();
    assert!(matches!(report.changes(), [LoadChange::TickRateConverted { old: 60, new: 30, .. }]));
    let new_gun = report.new_id(gun).unwrap();
    assert_eq!((report.new_id(foe), next.actors().count()), (None, 6));

    let charge = next.ability(new_hero, Charge).unwrap();
    assert_eq!((charge.item(), charge.cooldown().unwrap().left.secs()), (Some(new_gun), 1.5));
    assert!(!next.contains(charge.fields::<Charge>().unwrap().foe));
    run(&mut next, 14);
    assert!(next.is_running(new_hero, Charge));
    run(&mut next, 31);
    assert_eq!((health(&next, new_hero), health(&next, new_gun)), (94.0, 99.0));
    assert_eq!(locals.map(|local| health(&next, local)), [100.0; 4]);
}

#[test]
fn a_link_points_an_old_id_at_an_actor_that_is_already_there() {
    let Level { system, hero, foe, .. } = level();
    let mut next = AbilitySystem::new(60).starting_at(system.tick());
    let [_, rival] = [(); 2].map(|()| living(&mut next));
    let options = LoadOptions::new().with_link(foe, rival);
    next.load_actor(&system.save_actor(hero).unwrap(), &options).unwrap();
    run(&mut next, 30);
    assert_eq!(health(&next, rival), 99.0);
}

#[test]
fn a_moment_before_the_first_tick_is_reported() {
    let Level { system, hero, .. } = level();
    let mut next = AbilitySystem::new(60);
    let (hero, report) =
        next.load_actor(&system.save_actor(hero).unwrap(), &LoadOptions::new()).unwrap();
    assert!(
        matches!(report.changes(), [LoadChange::PastShortened { actor, .. }] if *actor == hero)
    );
    run(&mut next, 29);
    assert!(next.is_running(hero, Charge));
    run(&mut next, 1);
    assert!(!next.is_running(hero, Charge));
}

#[test]
fn an_effect_held_by_a_run_left_behind_is_released() {
    let Level { mut system, foe, .. } = level();
    let bytes = system.save_actor(foe).unwrap();
    let (twin, report) = system.load_actor(&bytes, &LoadOptions::new()).unwrap();
    assert_eq!(report.to_string(), "actor 3v1: `DuelSlow` was removed\n");
    assert_eq!((system.stacks(twin, Slow), system.stacks(foe, Slow)), (0, 1));
}

#[test]
fn actors_saved_together_keep_their_ids_for_each_other_and_go_on_watching() {
    let Level { mut system, hero, gun, foe } = level();
    system.state_mut::<Bag>(hero).unwrap().contents = vec![gun, foe];
    system.grant(hero, Leech { prey: foe }).unwrap();
    system.set_base(hero, Vitals::MANA, 0.0).unwrap();
    run(&mut system, 1);

    let mut next = AbilitySystem::new(60).starting_at(500);
    let gap = next.spawn();
    next.despawn(gap).unwrap();
    let bytes = system.save_actor_with(hero, &[foe]).unwrap();
    let (hero, report) = next.load_actor(&bytes, &LoadOptions::new()).unwrap();
    let [gun, foe] = [gun, foe].map(|id| report.new_id(id).unwrap());
    assert_eq!((report.changes(), next.contains(gap)), (&[][..], false));
    assert_eq!(next.state::<Bag>(hero).unwrap().contents, [gun, foe]);
    next.apply(foe, Hit { change: -1.0 }).unwrap();
    run(&mut next, 1);
    assert_eq!(next.value(hero, Vitals::MANA), Ok(4.0));
    assert!(![hero, gun, foe].contains(&next.spawn()));
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Ledger {
    pages: Vec<Option<BTreeMap<String, u64>>>,
    letters: BTreeMap<Option<char>, u8>,
    aiming: BTreeMap<String, BTreeMap<String, Vec<ActorId>>>,
}

#[test]
fn the_games_own_keys_are_never_taken_for_the_formats() {
    let mut system = AbilitySystem::new(60);
    let [hero, pet] = [(); 2].map(|()| system.spawn());
    let keys = ["$time", "$rate", "$some", "$actor", "$at", "$", "$$", "$$time"];
    let ledger = |ids: Vec<ActorId>| Ledger {
        pages: keys.map(|key| Some([(key.into(), 600)].into())).into(),
        letters: [(Some('$'), 1), (None, 2)].into(),
        aiming: [("series".into(), [("targeted".into(), ids)].into())].into(),
    };
    *system.state_mut(hero).unwrap() = ledger(vec![pet, hero]);

    let (mut next, save) = (AbilitySystem::new(30), system.save_actor_with(hero, &[pet]).unwrap());
    let (hero, report) = next.load_actor(&save, &LoadOptions::new()).unwrap();
    assert_eq!(next.state(hero), Some(&ledger(vec![report.new_id(pet).unwrap(), hero])));
}
