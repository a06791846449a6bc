//! The MOBA tells its story, and plays alike when it is saved or online.

use prowess::prelude::*;
use prowess::save::{LoadError, LoadOptions};
use prowess_examples::moba::{Crowd, TICK_RATE, check, packs, start_with_guests, story};

#[test]
fn the_story_is_told_as_it_was() {
    let told = story().unwrap().join("\n");
    let expected = include_str!("moba.txt");
    assert_eq!(told.lines().collect::<Vec<_>>(), expected.lines().collect::<Vec<_>>());
}

#[test]
fn a_fight_that_is_saved_and_loaded_on_every_tick_plays_the_same() {
    assert_eq!(check::saved(11, 15).unwrap(), [""; 0]);
}

#[test]
fn clients_on_a_bad_link_come_to_agree_with_the_server() {
    assert_eq!(check::online(11, 4).unwrap(), [""; 0]);
}

#[test]
fn a_save_made_with_the_mod_names_it_when_loaded_without() {
    let (modded, champions) = start_with_guests(0, &packs::load(packs::MODDED).unwrap()).unwrap();
    assert_eq!(champions[4].name, "Thistle");
    let mut plain = AbilitySystem::new(TICK_RATE);
    plain.set_content(&packs::load(packs::BASE).unwrap()).unwrap();
    let error = plain.load(&modded.save().unwrap(), &LoadOptions::new()).unwrap_err();
    assert!(matches!(&error, LoadError::MissingPacks { packs, .. } if packs == &["thistle"]));
    assert!(error.to_string().contains("`thistle`"), "{error}");
}

#[test]
fn two_hundred_champions_allocate_nothing_once_their_buffers_have_grown() {
    let (mut crowd, mut start) = (Crowd::new(200).unwrap(), Snapshot::default());
    crowd.play(5 * TICK_RATE).unwrap();
    crowd.system.snapshot(&mut start);
    // Random play keeps finding a buffer that it has never filled so far, so one stretch is repeated.
    let mut play = || {
        crowd.system.restore(&start).unwrap();
        let mut totals = None;
        let counted = allocation_counter::measure(|| totals = crowd.play(5 * TICK_RATE).ok());
        (counted.count_total, totals.unwrap())
    };
    let mut counts = Vec::new();
    while !counts.ends_with(&[0; 3]) {
        assert!(counts.len() < 150, "it goes on allocating: {counts:?}");
        let (count, totals) = play();
        assert!(totals.starts > 300 && totals.hits > 1000 && totals.spawns > 100, "{totals:?}");
        counts.push(count);
    }
    println!("Allocations in each play: {counts:?}");
}
