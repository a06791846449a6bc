//! Saves that are loaded by the declarations that wrote them.

mod bad_input;
mod bytes;
mod drawing;
mod format;
mod fuzzing;
mod museum;
mod mutations;
mod read_back;
mod round_trip;
mod sets;
mod transfer;
mod waiting_room;

use prowess::prelude::*;
use prowess_examples::duel::Duel;

fn duel_at(tick: u32) -> Duel {
    let mut duel = Duel::new().unwrap();
    duel.play(tick).unwrap();
    duel
}

fn run(system: &mut AbilitySystem, ticks: u32) {
    (0..ticks).for_each(|_| system.step(&Sandbox::default()));
}
