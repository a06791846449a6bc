//! What a spawn takes from its maker, and when it goes.

use prowess::save::LoadOptions;
use prowess::{MAX_SPAWN_DEPTH, MAX_SPAWNS};

use crate::stage::tags::Kind;
use crate::stage::*;

fn totem() -> SpawnSpec {
    SpawnSpec::new(AbilitySet::new("Totem"))
}

abilities! { spawned
    Sentry |cx| {
        while cx.value(Stats::HEALTH) > 0.0 {
            cx.every(secs(1.0)).await;
            let around = SphereOverlap::new(9.0).filter(Filter::enemies()).nearest(1);
            let found = cx.wait_target(around, Confirmation::Instant).await?;
            if let Some(point) = found.actor().and_then(|foe| cx.position_of(foe)) {
                cx.spawn(SpawnSpec::of(Missile { flight: Flight::straight(50.0, 9.0) }).toward(point));
            }
        }
    }
    Split |cx| { (0..2).for_each(|_| _ = cx.spawn(SpawnSpec::of(Split))); }
    Breed |cx| {
        cx.next_tick().await;
        cx.spawn(SpawnSpec::of(Breed));
    }
    Ranked |cx| { cx.emit([cx.level(), cx.value(Stats::POWER)]); }
}

abilities! { cast
    Build |cx| {
        let turret = AbilitySet::new("Turret").with_attributes(Stats { health: 50.0, power: 3.0 });
        cx.spawn(SpawnSpec::new(turret.with_ability(Sentry)).at([0.0, 0.0, 95.0]).lasting(secs(3.5)).with_body());
    }
    Plant |cx| { cx.spawn(totem().at_most(2)); }
    Channel |cx| {
        cx.hold_spawn(totem());
        cx.spawn(totem());
        cx.wait(secs(1.0)).await;
    }
    Reap |cx| {
        let totems = cx.spawns("Totem");
        totems.iter().for_each(|&totem| cx.recall(totem));
        if totems.is_empty() {
            (0..3).for_each(|_| _ = cx.spawn(totem()));
        }
    }
    Bomb |cx| { cx.spawn(SpawnSpec::of(Split)); }
    Chain |cx| { cx.spawn(SpawnSpec::of(Breed)); }
    Flood |cx| { while cx.spawn(totem()).is_some() {} }
    Misplace |cx| { cx.spawn(totem().at([f32::NAN; 3])); }
    Forget |cx| { cx.spawn(SpawnSpec::of(Plant)); }
    Inherit |cx| { cx.spawn(SpawnSpec::of(Ranked)); }
    Count |cx| {
        let near = cx.wait_target(SphereOverlap::new(5.0), Confirmation::Instant).await?;
        cx.emit(near.actors().count());
    }
}

#[test]
fn a_turrets_bolts_have_its_stats_and_its_builders_credit_until_its_life_is_over() {
    in_every_mode(|stage| {
        let (hero, foe) = (stage.hero, stage.foes[0]);
        stage.equip(Build);
        stage.cast();
        stage.place(stage.alive()[0], [0.0, 0.0, 95.0]);
        stage.run(5000);
        assert_eq!((stage.hits(), stage.lost(foe)), (vec![(foe, Some(hero)); 3], 9.0));
        assert_eq!(stage.alive(), []);
    });
}

#[test]
fn a_cap_recalls_the_oldest() {
    in_every_mode(|stage| {
        stage.equip(Plant);
        (0..3).for_each(|_| stage.cast());
        let listed: Vec<_> = stage.rig.system.spawns(stage.hero).collect();
        assert_eq!((&listed[..], stage.alive().len()), (&stage.born(0)[1..], 2));
    });
}

#[test]
fn a_held_spawn_ends_with_the_run_and_another_outlives_its_maker() {
    in_every_mode(|stage| {
        let hero = stage.hero;
        stage.equip(Channel);
        stage.cast();
        stage.run(1000);
        assert_eq!(stage.alive(), stage.born(0)[1..]);
        stage.cast();
        stage.system().despawn(hero).unwrap();
        stage.run(50);
        assert_eq!(stage.alive().len(), 2);
    });
}

#[test]
fn a_maker_lists_and_recalls_its_spawns() {
    in_every_mode(|stage| {
        stage.equip(Reap);
        let counts = [(); 2].map(|()| {
            stage.cast();
            stage.alive().len()
        });
        assert_eq!(counts, [3, 0]);
    });
}

#[effect(infinite, modifiers = [add(Stats::POWER, 5.0).for_tags(&[Kind::Fire])])]
struct Pyromancy;

#[test]
fn a_spawn_has_the_level_of_its_run_and_the_values_for_that_abilitys_tags() {
    let mut stage = Stage::new(Mode::Offline);
    stage.rig.system.apply(stage.hero, Pyromancy).unwrap();
    stage.equip(Grant::from(Inherit).with_level(4.0).with_tag(Kind::Fire));
    stage.cast();
    assert_eq!(stage.system().messages::<[f32; 2]>(), [[4.0, 15.0]]);
}

#[test]
fn only_a_spawn_with_a_body_is_a_target() {
    let mut stage = Stage::new(Mode::Offline);
    stage.equip(Build);
    stage.equip(Plant);
    stage.cast();
    stage.alive().into_iter().for_each(|spawn| stage.place(spawn, [1.0; 3]));
    stage.equip(Count);
    stage.rig.system.activate(stage.hero, Count, &stage.rig.game).unwrap();
    assert_eq!(stage.system().messages::<usize>(), [1]);
}

#[test]
fn a_maker_that_is_saved_with_its_spawns_still_has_them() {
    let mut stage = Stage::new(Mode::Offline);
    stage.shoot(Flight::straight(10.0, 30.0));
    stage.run(1000);
    let bytes = stage.rig.system.save_actor_with(stage.hero, &stage.alive()).unwrap();
    let mut other = AbilitySystem::new(60);
    (0..600).for_each(|_| other.step(&()));
    other.spawn();
    other.load_actor(&bytes, &LoadOptions::new()).unwrap();
    (0..60).for_each(|_| other.step(&()));
    let bolt = other.spawned(spawns_in(&other)[0]).unwrap();
    assert_eq!((bolt.position(), other.spawns(bolt.maker()).count()), (Some([20.0, 0.0, 0.0]), 1));
}

#[test]
fn spawns_that_spawn_without_end_are_cut_with_a_fault() {
    let mut stage = Stage::new(Mode::Offline);
    stage.equip(Chain);
    stage.cast();
    stage.run(5000);
    assert_eq!((stage.born(0).len(), stage.alive()), (MAX_SPAWN_DEPTH as usize, vec![]));
    assert!(stage.faults()[0].contains("`Breed` spawns without end"));

    let mut stage = Stage::new(Mode::Offline);
    let hero = stage.hero;
    stage.equip(Bomb);
    stage.rig.system.activate(hero, Bomb, &()).unwrap();
    stage.run(100);
    let is_cut = |it: &Event| matches!(it, Event::Fault { fault, .. } if !matches!(**fault, Fault::Overflow(_)));
    assert!(stage.count(0, is_cut) > 0);
    assert_eq!(stage.alive(), []);
}

#[test]
fn a_system_holds_only_so_many_spawns() {
    let mut stage = Stage::new(Mode::Offline);
    stage.equip(Flood);
    stage.rig.system.activate(stage.hero, Flood, &()).unwrap();
    stage.run(50);
    assert_eq!(stage.alive().len(), MAX_SPAWNS);
    assert!(stage.faults().iter().any(|fault| fault.contains("`Flood` spawns without end")));
}

#[test]
fn a_place_that_is_not_finite_is_a_fault_and_makes_nothing() {
    let mut stage = Stage::new(Mode::Offline);
    stage.equip(Misplace);
    stage.cast();
    assert!(stage.faults()[0].contains("spawns `Totem`, but its place or its aim is not finite"));
    assert_eq!(stage.born(0), []);
}

#[test]
fn a_spawn_of_an_ability_that_nothing_starts_is_a_fault() {
    let mut stage = Stage::new(Mode::Offline);
    stage.equip(Forget);
    stage.cast();
    assert!(stage.faults()[0].contains("Activation::OnSpawn"));
}
