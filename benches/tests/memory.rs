//! Counts allocations and bytes in the benchmarks' workloads. Nothing here is timed.

use allocation_counter::measure;
use prowess::content::{Content, Pack};
use prowess::files::Source;
use prowess::prelude::*;
use prowess_benches::barrage::{Barrage, PlainBarrage};
use prowess_benches::battle::{Battle, spawn_fighter};
use prowess_benches::kit::{Boots, Burn, Cleave, FastPoison, Haste, Stats, Timed, tags};
use prowess_benches::workload::{HELD, RATE, leaf_names};

/// The heap that a system holds for each actor, its slot and its timer included.
fn bytes_each(spawn: impl Fn(&mut AbilitySystem)) -> i64 {
    // The vector of slots doubles, so it has no spare room at a power of two.
    const ACTORS: i64 = 4096;
    let mut system = AbilitySystem::new(RATE);
    let held = measure(|| {
        for _ in 0..ACTORS {
            spawn(&mut system);
            system.take_events(&mut Vec::new());
        }
    });
    println!("{} bytes an actor", held.bytes_current / ACTORS);
    held.bytes_current / ACTORS
}

#[test]
fn an_empty_actor_takes_at_most_256_bytes() {
    let bytes = bytes_each(|system| _ = system.spawn());
    assert!(bytes <= 256, "{bytes} bytes");
}

#[test]
fn an_actor_with_8_attributes_8_tags_5_abilities_and_3_effects_takes_at_most_2000_bytes() {
    let names: Vec<_> = leaf_names().collect();
    let held = HELD.map(|leaf| Tag::create(&names[leaf]).unwrap());
    let bytes = bytes_each(|system| {
        let actor = spawn_fighter(system);
        held.iter().for_each(|&tag| system.add_tag(actor, tag).unwrap());
        for effect in [EffectSpec::new(Boots), Timed.into(), FastPoison.into()] {
            system.apply(actor, effect).unwrap();
        }
    });
    assert!(bytes <= 2000, "{bytes} bytes");
}

#[test]
fn a_warm_battle_allocates_nothing() {
    let mut battle = Battle::new(200);
    let before = battle.play(4 * Battle::ROUND_SECS);
    let mut after = before;
    let counted = measure(|| after = battle.play(4 * Battle::ROUND_SECS));
    assert_eq!(counted.count_total, 0);
    assert_eq!(after.actions - before.actions, 3200);
    assert!(after.finished > before.finished && after.messages > before.messages);
    assert!(after.hits > before.hits && after.expiries > before.expiries);
    assert!(after.cues > before.cues);
}

#[test]
fn warm_projectiles_fly_and_hit_without_allocating() {
    const PROJECTILES: usize = 1000;
    let mut barrage = Barrage::new(PROJECTILES);
    for _ in 0..2 {
        barrage.launch();
        barrage.fly();
        barrage.land();
    }
    let mut hits = 0;
    let made = measure(|| barrage.launch());
    let flown = measure(|| hits = barrage.fly());
    let landed = measure(|| barrage.land());
    let each = |total: u64| total as f64 / PROJECTILES as f64;
    let (count, bytes) = (each(made.count_total), each(made.bytes_total));
    println!("{count} allocations of {bytes} bytes in all to make a spawn, and {hits} hits");
    assert_eq!((flown.count_total, landed.count_total), (0, 0));

    let mut plain = PlainBarrage::new(PROJECTILES);
    plain.launch();
    assert!(hits > PROJECTILES);
    assert_eq!(hits, plain.fly(), "the hand-written loop does the same work");
}

#[test]
fn memory_stays_flat_over_a_million_ticks_of_spawning_and_despawning() {
    let (mut system, game) = (AbilitySystem::new(RATE), Sandbox::default());
    let mut living: std::collections::VecDeque<_> = (0..8).map(|_| system.spawn()).collect();
    let (mut events, mut cues) = (Vec::new(), Vec::new());
    let mut churn = |ticks| {
        for tick in 0..ticks {
            // Most come and go bare. Some leave in mid-cast, with timers and a source.
            let actor = if tick % 100 == 0 { spawn_fighter(&mut system) } else { system.spawn() };
            if system.value(actor, Stats::HEALTH).is_ok() {
                let burn = system.spec(living[0], Burn).unwrap();
                system.apply(actor, burn).unwrap();
                system.apply(actor, Haste).unwrap();
                system.activate(actor, Cleave, &game).unwrap();
                system.add_tag(actor, tags::Status::Stunned).unwrap();
            }
            living.push_back(actor);
            system.despawn(living.pop_front().unwrap()).unwrap();
            system.step(&game);
            system.take_events(&mut events);
            system.take_cues(&mut cues);
            events.clear();
            cues.clear();
        }
    };
    churn(10_000);
    let grown = measure(|| churn(1_000_000));
    assert_eq!(grown.bytes_current, 0);
}

#[test]
fn memory_stays_flat_over_10_000_reloads_that_alternate_between_two_versions() {
    let version = |amount: u8| {
        let text = format!(
            "[tags]
            Cursed{amount} = ''
            [attributes.Soul]
            dread = 0
            [effect.Curse]
            infinite = true
            period = '3 ticks'
            grants = ['Cursed{amount}']
            modifiers = [{{ set_to = 'Soul.dread', amount = '{amount} * level + 1' }}]
            [ability.Hack]
            extends = 'Cleave'
            cooldown = '{amount}s'
            [set.Doom]
            attributes = ['Soul']
            effects = ['Curse']
            abilities = ['Hack']"
        );
        Content::parse([Pack::new("pack", [Source::new("pack.toml", text)])]).unwrap().value
    };
    let (mut system, game) = (AbilitySystem::new(RATE), Sandbox::default());
    let (actor, first) = (system.spawn(), version(1));
    system.add_attributes(actor, Stats::default()).unwrap();
    system.set_content(&first).unwrap();
    system.grant_set(actor, first.set("Doom").unwrap()).unwrap();
    let (dread, hack) = (first.attribute("Soul.dread").unwrap(), first.ability("Hack").unwrap());
    let (mut events, mut cues, mut casts) = (Vec::new(), Vec::new(), 0);
    let mut reload = |times: u32| {
        for (left, amount) in (0..times).rev().zip([2, 1].into_iter().cycle()) {
            // The files are read anew each time, as a watcher would.
            system.set_content(&version(amount)).unwrap();
            // The last cast and its cooldown are over before the bytes are counted.
            casts += u32::from(left > 100 && system.activate(actor, hack, &game).is_ok());
            (0..3).for_each(|_| system.step(&game));
            assert_eq!(system.value(actor, dread), Ok(f32::from(amount + 1)));
            system.take_events(&mut events);
            system.take_cues(&mut cues);
            events.clear();
            cues.clear();
        }
    };
    reload(300);
    let grown = measure(|| reload(10_000));
    assert_eq!(grown.bytes_current, 0);
    assert!(casts > 100, "{casts} casts");
}
