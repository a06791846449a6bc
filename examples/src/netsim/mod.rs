//! Scenes that measure the network layer, at 60 ticks a second.

pub mod aiming;
pub mod battle;
pub mod fairness;
pub mod joining;

use std::time::Duration;

use prowess::net::{LinkConditions, Rig};

const TICK_RATE: u32 = 60;

/// A round trip of 200 ± 30 ms.
fn lossless() -> LinkConditions {
    LinkConditions::default().round_trip(Duration::from_millis(200), Duration::from_millis(30))
}

/// The same, with 5% loss in bursts of four.
fn lossy() -> LinkConditions {
    lossless().loss(0.05).bursts(4.0)
}

fn idle(rig: &mut Rig, ticks: u64) {
    (0..ticks).for_each(|_| rig.step());
}
