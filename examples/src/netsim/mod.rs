//! Scenes that measure the network layer, at 60 ticks a second.

pub mod aiming;
pub mod battle;
pub mod fairness;
pub mod joining;
pub mod running;
pub mod spawning;

use std::time::Duration;

use prowess::net::{LinkConditions, Rig, Seat};

const TICK_RATE: u32 = 60;

/// A round trip of 200 ± 30 ms.
fn lossless() -> LinkConditions {
    LinkConditions::default().round_trip(Duration::from_millis(200), Duration::from_millis(30))
}

/// The same, with 5% loss in bursts of four.
fn lossy() -> LinkConditions {
    lossless().loss(0.05).bursts(4.0)
}

/// The bytes that each client's links had been given by some tick: down, then up.
struct Traffic {
    tick: u64,
    bytes: Vec<[u64; 2]>,
}

impl Traffic {
    fn since(rig: &Rig) -> Self {
        let bytes = |seat: &Seat| [&seat.down, &seat.up].map(|link| link.stats().bytes_sent);
        Self { tick: rig.system.tick(), bytes: rig.seats.iter().map(bytes).collect() }
    }

    /// The most thousands of bytes a second on any one link since then: down, then up.
    fn most_kb_per_s(&self, rig: &Rig) -> [f64; 2] {
        let now = Self::since(rig);
        [0, 1].map(|way| {
            let sent = self.bytes.iter().zip(&now.bytes).map(|(then, now)| now[way] - then[way]);
            let most = sent.max().unwrap_or(0);
            most as f64 / 1000.0 * f64::from(TICK_RATE) / (now.tick - self.tick) as f64
        })
    }
}

fn idle(rig: &mut Rig, ticks: u64) {
    (0..ticks).for_each(|_| rig.step());
}
