//! What a seed decides.

use std::ops::Range;
use std::time::Duration;

use proptest::prelude::Rng as _;
use proptest::test_runner::{RngAlgorithm, TestRng};
use prowess::net::{LinkConditions, ServerConfig};
use prowess::prelude::*;

use super::kit::{Freight, Mileage};

pub struct Dice(TestRng);

impl Dice {
    /// Each `purpose` has draws of its own.
    pub fn new(seed: u64, purpose: u64) -> Self {
        let seed = [seed, purpose, 0, 0].map(u64::to_le_bytes).concat();
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &seed))
    }

    pub fn within(&mut self, range: Range<u64>) -> u64 {
        range.start + self.0.next_u64() % (range.end - range.start)
    }

    pub fn one_in(&mut self, count: u64) -> bool {
        self.within(0..count) == 0
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.within(0..choices.len() as u64) as usize]
    }

    pub fn millis(&mut self, range: Range<u64>) -> Duration {
        Duration::from_millis(self.within(range))
    }

    /// From 1 to `most`, with each order of magnitude as likely as the next.
    fn magnitude(&mut self, most: usize) -> usize {
        (most as f64).powf(self.within(0..1001) as f64 / 1000.0).round() as usize
    }

    /// Text that packs badly.
    pub fn noise(&mut self, length: usize) -> String {
        let mut bytes = vec![0; length];
        self.0.fill_bytes(&mut bytes);
        bytes.iter_mut().for_each(|byte| *byte &= 0x7f);
        String::from_utf8(bytes).unwrap()
    }
}

/// How much of a large state changes on each tick.
#[derive(Clone, Copy, Debug)]
pub enum Churn {
    None,
    TwoPages,
    Everything,
}

impl Churn {
    pub const ALL: [Self; 3] = [Self::None, Self::TwoPages, Self::Everything];
}

/// What the first player owns. Any other has a hero or two.
#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub actors: usize,
    /// Whether every actor moves on every tick.
    pub marches: bool,
    /// The state of the first actor.
    pub bytes: usize,
    pub churn: Churn,
}

impl Size {
    pub fn up_to(seed: u64, actors: usize, bytes: usize) -> Self {
        let mut dice = Dice::new(seed, 0);
        let (actors, bytes) = (dice.magnitude(actors), dice.magnitude(bytes));
        Self { actors, marches: dice.one_in(2), bytes, churn: dice.pick(&Churn::ALL) }
    }

    /// About what it takes to send it all once.
    fn wire_bytes(self) -> u64 {
        (self.actors * 200 + self.bytes) as u64
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Plan {
    pub seed: u64,
    pub size: Size,
    pub rate: u32,
    pub players: u64,
    pub round_trip: Duration,
    /// Whether other players are sent the large state.
    pub shows_freight: bool,
    /// Whether anything happens that an owner cannot foresee: the server's own doings, its
    /// abilities, commands that come late, and reconnects.
    pub is_contested: bool,
}

impl Plan {
    pub fn contested(seed: u64, size: Size) -> Self {
        let mut dice = Dice::new(seed, 1);
        // Large matches are slow in a debug build.
        let is_large = size.wire_bytes() > 20_000;
        Self {
            seed,
            size,
            rate: if is_large { 20 } else { dice.pick(&[20, 30, 60]) },
            players: dice.within(1..if is_large { 3 } else { 4 }),
            round_trip: dice.millis(0..if is_large { 120 } else { 300 }),
            shows_freight: dice.one_in(2),
            is_contested: true,
        }
    }

    pub fn uncontested(seed: u64, size: Size) -> Self {
        Self { is_contested: false, ..Self::contested(seed, size) }
    }

    pub fn config(self) -> ServerConfig {
        let audience = if self.shows_freight { Replication::Everyone } else { Replication::Owner };
        let config = ServerConfig::default()
            .replicate_state::<Mileage>(Replication::Everyone)
            .replicate_state::<Freight>(audience);
        // A debug build takes too long to compare an army twenty times a second.
        match self.size.actors {
            ..=100 => config,
            _ => config.with_send_interval(millis(400)).with_datagrams_per_send(64),
        }
    }

    pub fn good_link(self) -> LinkConditions {
        LinkConditions::default().round_trip(self.round_trip, self.round_trip / 20)
    }

    /// It is bad, but never so bad that a client could not go on.
    pub fn bad_link(self, dice: &mut Dice) -> LinkConditions {
        let link = self
            .good_link()
            .loss(dice.pick(&[0.0, 0.05, 0.2]))
            .bursts(dice.pick(&[1.0, 4.0]))
            .repeats(dice.pick(&[0.0, 0.1]))
            .reordering(dice.pick(&[0.0, 0.1]), dice.millis(10..150));
        let bandwidth = 4000 + self.size.wire_bytes() / dice.within(1..8);
        if dice.one_in(2) { link.bandwidth(bandwidth as u32, dice.millis(50..300)) } else { link }
    }
}
