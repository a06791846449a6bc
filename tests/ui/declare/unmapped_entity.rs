// These two stand for Bevy's.
use std::fmt::Debug as Component;

use prowess::prelude::*;

#[game_data]
#[derive(Debug)]
struct Entity(u64);

#[game_data]
#[derive(Component)]
struct Leash {
    holder: Option<Entity>,
}

fn main() {
    let _ = Leash { holder: None }.clone();
}
