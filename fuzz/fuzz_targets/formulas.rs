//! Reads any text as a formula. What loads must come to the same, folded or not.
#![no_main]
#![allow(dead_code)]

#[path = "../../tests/tests/content/fuzzing.rs"]
mod fuzzing;
#[path = "../../tests/tests/content/kit.rs"]
mod kit;
mod seeding;

libfuzzer_sys::fuzz_target!(
    init: seeding::sow("formulas", fuzzing::formula_seeds()),
    |bytes: &[u8]| {
        fuzzing::play_formula(bytes);
    }
);
