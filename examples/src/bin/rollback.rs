//! A two-player fight under the sync test of `ggrs`: every tick is rolled back and played again.

use std::error::Error;

use prowess_examples::duel::{Duel, TICKS};
use prowess_examples::sync_test::sync_test;

fn main() -> Result<(), Box<dyn Error>> {
    let verdict = sync_test(Duel::new()?, TICKS)?;
    println!("ticks={}", verdict.ticks);
    println!("mismatches={}", verdict.mismatches);
    println!("checksum={:016x}", verdict.checksum);
    verdict.difference.map_or(Ok(()), |difference| Err(difference.to_string().into()))
}
