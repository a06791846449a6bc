//! Loads any contents under a sound header. What loads must play, and save and load again.

#![no_main]

use std::sync::LazyLock;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use prowess::prelude::*;
use prowess::save::{FORMAT_VERSION, LoadOptions};

#[allow(dead_code)]
#[path = "../../examples/src/duel/mod.rs"]
mod duel;

use duel::Duel;

const HEADER: usize = 24;

/// The contents of real saves, since random bytes never get past the field names.
static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let mut duel = Duel::new().unwrap();
    let saves = (0..40).flat_map(|_| {
        duel.play(23).unwrap();
        [duel.system.save(), duel.system.save_actor(duel.players[0])]
    });
    saves.map(|save| save.unwrap().split_off(HEADER)).collect()
});

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let fresh = &SEEDS[seed as usize / 16 % SEEDS.len()];
    if seed.is_multiple_of(16) && fresh.len() <= most {
        data[..fresh.len()].copy_from_slice(fresh);
        return fuzzer_mutate(data, fresh.len(), most);
    }
    fuzzer_mutate(data, size, most)
});

fuzz_target!(|contents: &[u8]| {
    let (length, crc) = (contents.len() as u64, crc32fast::hash(contents));
    let (version, length) = (FORMAT_VERSION.to_le_bytes(), length.to_le_bytes());
    let bytes = [&b"PROWESS\0"[..], &version, &length, &crc.to_le_bytes(), contents].concat();

    let (mut duel, options) = (Duel::new().unwrap(), LoadOptions::new().drop_unknown());
    let before = duel.system.checksum();
    if duel.system.load(&bytes, &options).is_err()
        && duel.system.load_actor(&bytes, &options).is_err()
    {
        return assert_eq!(duel.system.checksum(), before);
    }
    // The game may miss an actor or an attribute. Only a panic is a fault here.
    duel.play(10).ok();
    (0..40).for_each(|_| duel.system.step(&Sandbox::default()));
    AbilitySystem::new(60).load(&duel.system.save().unwrap(), &options).unwrap();
});
