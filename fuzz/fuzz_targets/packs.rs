//! Reads any bytes as a pack and its mod. What loads must play, reload and save.
#![no_main]
#![allow(dead_code)]

#[path = "../../tests/tests/content/fuzzing.rs"]
mod fuzzing;
#[path = "../../tests/tests/content/kit.rs"]
mod kit;
mod seeding;

libfuzzer_sys::fuzz_target!(
    init: seeding::sow("packs", fuzzing::pack_seeds()),
    |bytes: &[u8]| {
        fuzzing::play_pack(bytes);
    }
);
