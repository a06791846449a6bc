//! The work that a command causes is bounded by its size, whatever the game's types.

use std::cell::Cell;
use std::collections::{BTreeMap, HashMap};

use prowess::GameData;
use prowess::prelude::*;
use serde::{Deserialize, Deserializer, Serialize};

use crate::wire::{Forger, Request, custom_claim, encode};
use crate::world::Shot;

thread_local! {
    static DECODED: Cell<usize> = const { Cell::new(0) };
}

/// Takes no bytes, and counts how often it is decoded.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize)]
struct Jump;

impl<'de> Deserialize<'de> for Jump {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        DECODED.set(DECODED.get() + 1);
        <()>::deserialize(input).map(|()| Self)
    }
}

#[game_data]
struct Jumps(Vec<Jump>);

#[game_data]
struct Combos(Vec<Vec<Jump>>);

#[game_data]
struct Links(BTreeMap<Jump, Jump>);

#[game_data]
struct Grids(Vec<[[Jump; 32]; 32]>);

#[game_data]
struct Tree(HashMap<u8, Tree>);

/// Whether the server accepts these bytes as a `T`. Its work on them must be bounded.
fn accepts<T: GameData>(bytes: Vec<u8>) -> bool {
    let mut forger = Forger::join();
    let (hero, most) = (forger.host.cast.hero, 1024 + 16 * bytes.len());
    forger.host.server.accept_input::<T>(|_| true);
    forger.send_bytes(0, &encode(&Request::Input(hero, T::NAME, bytes)));
    DECODED.set(0);
    let held = allocation_counter::measure(|| forger.wait(1)).bytes_max;
    assert!(DECODED.get() <= most, "{} values were decoded", DECODED.get());
    assert!(held < 256 << 10, "{held} bytes were held");
    forger.host.system.state::<T>(hero).is_some()
}

#[test]
fn an_input_cannot_claim_more_values_than_its_bytes_pay_for() {
    let endless = || encode(&u64::from(u32::MAX));
    assert!(accepts::<Jumps>(encode(&200_u64)));
    assert!(!accepts::<Jumps>(endless()));
    assert!(!accepts::<Links>(endless()));
    assert!(!accepts::<Grids>(encode(&100_u64)));
    // Each inner list is short enough by itself.
    assert!(!accepts::<Combos>(encode(&vec![1000_u64; 1000])));
}

#[test]
fn a_false_length_reserves_no_room() {
    assert!(!accepts::<Tree>(encode(&(u32::MAX, 0_u8)).repeat(50)));
}

#[test]
fn a_claim_cannot_hold_more_values_than_its_bytes_pay_for() {
    let mut forger = Forger::join();
    let bytes = custom_claim::<Jumps>(forger.start(Shot), &encode(&u32::MAX));
    forger.send_bytes(0, &bytes);
    forger.wait(1);
    assert_eq!(forger.stats().refused_commands, 1);
    assert!((1..=1024 + 16 * bytes.len()).contains(&DECODED.get()));
}
