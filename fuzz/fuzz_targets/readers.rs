//! Gives any bytes to every file reader, and checks whatever they accept.
#![no_main]

#[path = "../../tests/tests/files/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::check_every_reader(bytes));
