//! Counts the bytes that loading and writing a save hold at their peak. Nothing here is timed.
//!
//! `ACTORS=100000` sets the size of the systems, and `--nocapture` shows the figures.

use allocation_counter::measure;
use prowess::content::{Content, Pack};
use prowess::files::Source;
use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess_benches::battle::spawn_fighter;
use prowess_benches::kit::{Boots, Cleave, FastPoison, Stats, Timed};
use prowess_benches::workload::RATE;

/// By default just past a power of two, where a vector that doubles has most room to spare.
fn actors() -> usize {
    std::env::var("ACTORS").map_or(260, |count| count.parse().expect("ACTORS is a number"))
}

fn crowd(content: Option<&Content>, spawn: impl Fn(&mut AbilitySystem)) -> AbilitySystem {
    let mut system = AbilitySystem::new(RATE);
    content.into_iter().for_each(|content| _ = system.set_content(content).unwrap());
    for _ in 0..actors() {
        spawn(&mut system);
        system.take_events(&mut Vec::new());
    }
    system
}

fn spawn_in_mid_cast(system: &mut AbilitySystem) -> ActorId {
    let actor = spawn_fighter(system);
    for effect in [EffectSpec::new(Boots), Timed.into(), FastPoison.into()] {
        system.apply(actor, effect).unwrap();
    }
    system.activate(actor, Cleave, &Sandbox::default()).unwrap();
    actor
}

fn curse(amount: u8) -> Content {
    let text = format!(
        "[attributes.Soul]
        dread = 0
        [effect.Curse]
        infinite = true
        modifiers = [{{ add = 'Soul.dread', amount = {amount} }}]
        [ability.Hack]
        extends = 'Cleave'
        [set.Doom]
        attributes = ['Soul']
        effects = ['Curse']
        abilities = ['Hack']"
    );
    Content::parse([Pack::new("pack", [Source::new("pack.toml", text)])]).unwrap().value
}

fn cursed_crowd() -> AbilitySystem {
    let content = curse(1);
    crowd(Some(&content), |system| {
        let actor = spawn_in_mid_cast(system);
        system.grant_set(actor, content.set("Doom").unwrap()).unwrap();
    })
}

/// Checks the peak beyond what `into` holds afterwards, so the report counts against the limit.
/// Gives the number of changes.
#[track_caller]
fn check_load(name: &str, saved: &AbilitySystem, mut into: AbilitySystem) -> usize {
    let (bytes, mut changes) = (saved.save_with_size_limit(u64::MAX).unwrap(), 0);
    let options = LoadOptions::new().drop_unknown().with_size_limit(u64::MAX);
    let counted = measure(|| changes = into.load(&bytes, &options).unwrap().changes().len());
    let times = (counted.bytes_max as i64 - counted.bytes_current) as f64 / bytes.len() as f64;
    println!("{name}: {times:.2} times a save of {} bytes", bytes.len());
    assert!(times <= 2.0, "{times} times");
    assert!(into.actors().eq(saved.actors()));
    changes
}

#[test]
fn loading_fighters_takes_at_most_twice_the_save_beyond_the_system() {
    let saved = crowd(None, |system| _ = spawn_in_mid_cast(system));
    assert_eq!(check_load("fighters", &saved, AbilitySystem::new(RATE)), 0);
}

#[test]
fn so_does_loading_actors_that_hold_little_or_are_gone() {
    let mut saved = crowd(None, |system| _ = system.spawn());
    check_load("empty actors", &saved, AbilitySystem::new(RATE));
    let actors: Vec<_> = saved.actors().collect();
    actors.iter().for_each(|&actor| saved.add_attributes(actor, Stats::default()).unwrap());
    check_load("attributes alone", &saved, AbilitySystem::new(RATE));
    actors.iter().for_each(|&actor| saved.despawn(actor).unwrap());
    check_load("empty slots", &saved, AbilitySystem::new(RATE));
}

#[test]
fn so_does_a_load_that_converts_and_repairs_every_actor() {
    let (saved, mut patched) = (cursed_crowd(), AbilitySystem::new(RATE * 2));
    patched.set_content(&curse(2)).unwrap();
    assert!(check_load("an edited pack", &saved, patched) > actors());
    assert!(check_load("a missing pack", &saved, AbilitySystem::new(RATE)) > 3 * actors());
}

#[test]
fn writing_takes_little_more_than_a_growing_vector_does() {
    let (system, mut bytes) = (crowd(None, |system| _ = spawn_in_mid_cast(system)), Vec::new());
    let counted = measure(|| bytes = system.save_with_size_limit(u64::MAX).unwrap());
    let times = counted.bytes_max as f64 / bytes.len() as f64;
    println!("writing: {times:.2} times a save of {} bytes, itself included", bytes.len());
    // The counter takes a reallocation for a copy, so a vector that doubles counts up to 3 times.
    assert!(times <= 3.1, "{times} times");
}
