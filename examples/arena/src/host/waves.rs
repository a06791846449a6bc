//! Sends the next wave once the last has fallen.

use bevy::prelude::*;

use crate::rules::fighter::{Class, Fighter};
use crate::rules::map::GATES;
use crate::rules::{Match, TICK_RATE};

const CALM_TICKS: u32 = 2 * TICK_RATE;

pub fn send_waves(
    mut state: Single<&mut Match>,
    fighters: Query<&Fighter>,
    mut commands: Commands,
) {
    if fighters.iter().any(|fighter| !fighter.is_hero()) {
        return;
    }
    state.calm += 1;
    if state.calm < CALM_TICKS {
        return;
    }
    state.calm = 0;
    state.wave += 1;
    for (&class, gate) in roster(state.wave).iter().zip(GATES) {
        state.bots += 1;
        Fighter { class, number: state.bots }.spawn(gate, &mut commands);
    }
}

fn roster(wave: u32) -> &'static [Class] {
    use Class::{Bomber, Gunner, Turret};
    match wave {
        1 => &[Turret, Turret],
        2 => &[Gunner, Gunner, Gunner],
        3 => &[Turret, Turret, Bomber, Bomber],
        4 => &[Gunner, Gunner, Gunner, Gunner, Bomber],
        5 => &[Gunner, Gunner, Bomber, Bomber, Turret, Gunner],
        6 => &[Bomber, Bomber, Gunner, Gunner, Turret, Gunner, Gunner],
        _ => &[Gunner, Gunner, Bomber, Bomber, Turret, Gunner, Bomber, Turret],
    }
}
