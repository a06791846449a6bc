//! What the save fuzzer plays, the saves that it starts from, and how it edits them.

use std::ops::Range;

use minicbor::Decoder;
use minicbor::data::Type;
use prowess::prelude::*;
use prowess::save::{LoadError, LoadOptions};

use super::bytes::{HEADER, seal};
use super::museum::{game, scene};

/// Loads any contents under a sound header. Panics if a refusal changes the system, or if what
/// loads cannot be played, saved and loaded again.
pub fn play(contents: &[u8]) {
    let (save, options) = (seal(contents), LoadOptions::new().drop_unknown());
    // Half of the inputs have their times converted.
    let mut system = AbilitySystem::new(if contents.len().is_multiple_of(2) { 60 } else { 25 });
    system.spawn();
    let before = system.checksum();
    let loaded = match system.load(&save, &options) {
        Err(LoadError::WrongKind) => system.load_actor(&save, &options).map(drop),
        other => other.map(drop),
    };
    if loaded.is_err() {
        return assert_eq!(system.checksum(), before);
    }
    let actors: Vec<_> = system.actors().take(8).collect();
    let game = game(actors.iter().copied());
    for _ in 0..3 {
        (0..10).for_each(|_| system.step(&game));
        for &actor in &actors {
            system.confirm_all(actor).ok();
            system.end_turn(actor).ok();
        }
    }
    match system.save() {
        Ok(save) => _ = AbilitySystem::new(system.tick_rate()).load(&save, &options).unwrap(),
        Err(error) => assert_eq!(error.to_string(), "cannot save: a clock has run out"),
    }
    actors.into_iter().for_each(|actor| _ = system.despawn(actor));
    system.step(&game);
}

/// The contents of real saves, since random bytes never get past the field names.
pub fn seeds() -> Vec<Vec<u8>> {
    let (mut system, _) = scene().unwrap();
    let (game, mut saves) = (game(system.actors()), Vec::new());
    for ticks in [1, 200, 600, 0] {
        saves.push(system.save());
        saves.extend(system.actors().map(|actor| system.save_actor(actor)));
        (0..ticks).for_each(|_| system.step(&game));
    }
    saves.into_iter().map(|save| save.unwrap().split_off(HEADER)).collect()
}

/// Where each value is, keys included, with its first byte's major type.
fn values(contents: &[u8]) -> Option<Vec<(Range<usize>, u8)>> {
    let (mut input, mut open, mut found) = (Decoder::new(contents), Vec::new(), Vec::new());
    while input.position() < contents.len() {
        let at = input.position();
        let start = match input.datatype().ok()? {
            Type::ArrayIndef | Type::MapIndef => {
                open.push(at);
                input.set_position(at + 1);
                continue;
            }
            Type::Break => {
                input.set_position(at + 1);
                open.pop()?
            }
            _ => input.skip().map(|()| at).ok()?,
        };
        found.push((start..input.position(), contents[start] >> 5));
    }
    Some(found)
}

/// Removes, repeats or replaces one whole value, so that the contents stay CBOR.
pub fn edit(contents: &[u8], seed: u32) -> Option<Vec<u8>> {
    const EDGES: [u64; 8] = [0, 1, 2, 1 << 20, u32::MAX as u64, 1 << 41, 1 << 62, u64::MAX];
    const FLOATS: [f32; 8] = [0.0, -0.0, -1.0, 1e-40, 1e9, f32::MAX, f32::INFINITY, f32::NAN];
    let mut state = u64::from(seed);
    let mut draw = |limit: usize| {
        state =
            state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 33) as usize % limit.max(1)
    };
    let all = values(contents)?;
    let major = [0, 0, 0, 7, 7, 3, 4, 5, 5][draw(9)];
    let alike: Vec<_> = all.into_iter().filter(|it| it.1 == major).map(|it| it.0).collect();
    let (range, other) = (alike.get(draw(alike.len()))?.clone(), &alike[draw(alike.len())]);
    let old = &contents[range.clone()];
    let new = match (old[0], draw(4)) {
        (_, 0) => contents[other.clone()].to_vec(),
        (0..0x20, _) => minicbor::to_vec(EDGES[draw(EDGES.len())]).ok()?,
        (0xfa, _) => minicbor::to_vec(FLOATS[draw(FLOATS.len())]).ok()?,
        (flag @ (0xf4 | 0xf5), _) => vec![flag ^ 1],
        (0xbf, 1) => old.repeat(2),
        (0xbf, 2) => Vec::new(),
        (0x9f, 1 | 2) => vec![0x9f, 0xff],
        (0xbf | 0x9f, _) => vec![0xf6],
        _ => contents[other.clone()].to_vec(),
    };
    Some([&contents[..range.start], &new, &contents[range.end..]].concat())
}

#[test]
fn the_fuzzers_seeds_play_cleanly_as_they_are_and_edited() {
    for (seed, first) in seeds().iter().step_by(3).zip((0..).step_by(4)) {
        play(seed);
        (first..first + 4).filter_map(|choice| edit(seed, choice)).for_each(|it| play(&it));
    }
}
