//! The format is pinned by saves that version 0.1.0 wrote.
//!
//! `everything` and `actor` hold the scene of `museum`. For the `waits` files, a program built
//! against that version called `waiting_room::scene`, then `save` and `save_actor_with`, and wrote
//! what `waiting_room::finish` returned to `waits.v1.txt`.

use prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::bytes::{spliced, spots};
use crate::museum::{game, scene};
use crate::waiting_room;

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/fixtures/saves/{name}.v1.save", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// A new save without the two things that version 0.1.0 did not know: the tags of a spec's ability,
/// and which waits for input are for a press.
fn as_then(mut save: Vec<u8>) -> Vec<u8> {
    const EMPTY_LIST: &[u8] = &[0x9f, 0xff];
    let [press, input] = ["Press", "Input"].map(|topic| minicbor::to_vec(topic).unwrap());
    let is_list = |at: usize| save[at] == EMPTY_LIST[0];
    let edits = spots(&save).into_iter().filter_map(|spot| match spot.path.rsplit('.').next()? {
        "ability_tags" if is_list(spot.bytes.start) => Some((spot.bytes, EMPTY_LIST)),
        "On" if save[spot.bytes.clone()] == press => Some((spot.bytes, &input[..])),
        _ => None,
    });
    for (range, new) in edits.collect::<Vec<_>>().into_iter().rev() {
        save = spliced(&save, range, new);
    }
    save
}

const WAIT_RESULTS: &str = include_str!("../../fixtures/saves/waits.v1.txt");

#[test]
fn a_run_saved_at_any_stock_wait_resumes_to_the_same_result_on_the_same_tick() {
    let (system, actors) = waiting_room::scene().unwrap();
    for bytes in [fixture("waits"), system.save().unwrap()] {
        let mut loaded = AbilitySystem::new(60);
        assert_eq!(loaded.load(&bytes, &LoadOptions::new()).unwrap().changes(), []);
        assert_eq!(waiting_room::finish(&mut loaded, actors).unwrap(), WAIT_RESULTS);
    }
}

#[test]
fn a_run_at_any_stock_wait_resumes_alike_under_new_ids_and_another_clock() {
    let (system, actors @ [hero, other]) = waiting_room::scene().unwrap();
    for bytes in [fixture("waits_actor"), system.save_actor_with(hero, &[other]).unwrap()] {
        let mut next = AbilitySystem::new(60).starting_at(1000);
        next.spawn();
        let (_, report) = next.load_actor(&bytes, &LoadOptions::new()).unwrap();
        assert_eq!(report.changes(), []);
        let moved = actors.map(|actor| report.new_id(actor).unwrap());
        assert_eq!(waiting_room::finish(&mut next, moved).unwrap(), WAIT_RESULTS);
    }
}

#[test]
fn a_version_1_save_of_everything_loads_as_it_was_and_plays_on_alike() {
    let (mut system, _) = scene().unwrap();
    system.load(&as_then(system.save().unwrap()), &LoadOptions::new()).unwrap();
    let mut loaded = AbilitySystem::new(60);
    let bytes = fixture("everything");
    assert_eq!(loaded.load(&bytes, &LoadOptions::new()).unwrap().changes(), []);
    assert_eq!(loaded.diff(&system), None);

    let game = game(system.actors());
    for _ in 0..600 {
        system.step(&game);
        loaded.step(&game);
    }
    assert_eq!(loaded.diff(&system), None);
}

#[test]
fn a_version_1_save_of_one_actor_loads_as_a_new_one_does() {
    let (system, hero) = scene().unwrap();
    let fresh = as_then(system.save_actor(hero).unwrap());
    let [old, new] = [fixture("actor"), fresh].map(|bytes| {
        let mut next = AbilitySystem::new(60).starting_at(1000);
        assert_eq!(next.load_actor(&bytes, &LoadOptions::new()).unwrap().1.changes(), []);
        next
    });
    assert_eq!(old.diff(&new), None);
}

/// A field may be added, with a default. None may go or be written otherwise.
#[test]
fn every_value_of_version_1_is_still_written_as_it_was() {
    let fresh = as_then(scene().unwrap().0.save().unwrap());
    let pinned = fixture("everything");
    let leaves = |save: &[u8]| {
        let has_parts = |first: u8| matches!(first, 0x9f | 0xbf);
        let leaves = spots(save).into_iter().filter(|spot| !has_parts(save[spot.bytes.start]));
        leaves.map(|spot| (spot.path, save[spot.bytes].to_vec())).collect::<Vec<_>>()
    };
    let mut written = leaves(&fresh).into_iter();
    for leaf in leaves(&pinned) {
        assert!(written.any(|other| other == leaf), "`{}` has changed", leaf.0);
    }
}
