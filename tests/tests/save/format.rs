//! The format is pinned by two saves with one of everything. A missing file is written anew.

use prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::bytes::spots;
use crate::museum::{game, scene};

fn fixture(name: &str, fresh: &[u8]) -> Vec<u8> {
    let path = format!("{}/fixtures/saves/{name}.v1.save", env!("CARGO_MANIFEST_DIR"));
    std::fs::read(&path).unwrap_or_else(|_| {
        std::fs::write(&path, fresh).unwrap();
        panic!("wrote {path}; commit it")
    })
}

#[test]
fn a_version_1_save_of_everything_loads_as_it_was_and_plays_on_alike() {
    let (mut system, _) = scene().unwrap();
    let mut loaded = AbilitySystem::new(60);
    let bytes = fixture("everything", &system.save().unwrap());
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
    let fresh = system.save_actor(hero).unwrap();
    let [old, new] = [fixture("actor", &fresh), fresh].map(|bytes| {
        let mut next = AbilitySystem::new(60).starting_at(1000);
        assert_eq!(next.load_actor(&bytes, &LoadOptions::new()).unwrap().1.changes(), []);
        next
    });
    assert_eq!(old.diff(&new), None);
}

/// A field may be added, with a default. None may go or be written otherwise.
#[test]
fn every_value_of_version_1_is_still_written_as_it_was() {
    let fresh = scene().unwrap().0.save().unwrap();
    let pinned = fixture("everything", &fresh);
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
