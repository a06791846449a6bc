//! Our cases. Each uses the public API, takes its events and checks its result.

mod actions;
mod frames;
mod growth;
mod scaling;
mod tags;

pub use actions::*;
pub use frames::*;
pub use growth::*;
pub use scaling::*;
pub use tags::*;

use prowess::Event;
use prowess::prelude::*;

use crate::kit::Stats;
use crate::workload::RATE;

/// A system, and the buffer that a game would keep for its events.
struct Rig {
    system: AbilitySystem,
    events: Vec<Event>,
}

impl Rig {
    fn new() -> Self {
        Self { system: AbilitySystem::new(RATE), events: Vec::new() }
    }

    fn spawn(&mut self) -> ActorId {
        let actor = self.system.spawn();
        self.system.add_attributes(actor, Stats::default()).unwrap();
        actor
    }

    /// Takes the events, and counts them.
    #[inline]
    fn take_events(&mut self) -> usize {
        self.events.clear();
        self.system.take_events(&mut self.events);
        std::hint::black_box(&self.events).len()
    }
}
