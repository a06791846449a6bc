//! Loads any contents under a sound header. What loads must play, and save and load again.
#![no_main]
#![allow(dead_code)]

#[path = "../../tests/tests/save/bytes.rs"]
mod bytes;
#[path = "../../tests/tests/save/fuzzing.rs"]
mod fuzzing;
#[path = "../../tests/tests/save/museum.rs"]
mod museum;
mod seeding;

use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};

fuzz_mutator!(|data: &mut [u8], size: usize, most: usize, seed: u32| {
    let edited = (!seed.is_multiple_of(4)).then(|| fuzzing::edit(&data[..size], seed / 4));
    match edited.flatten().filter(|edited| edited.len() <= most) {
        Some(edited) => {
            data[..edited.len()].copy_from_slice(&edited);
            edited.len()
        }
        None => fuzzer_mutate(data, size, most),
    }
});

fuzz_target!(
    init: seeding::sow("saves", fuzzing::seeds()),
    |contents: &[u8]| fuzzing::play(contents)
);
