//! The targeters that most games need.

/// The setters that every stock targeter has, and the methods of `Targeter` that read them.
macro_rules! shared {
    (setters) => {
        /// Sets which actors can be targets. By default, all but the owner.
        pub fn filter(mut self, filter: super::Filter) -> Self {
            self.shared.filter = filter;
            self
        }

        /// Sets which machine's selection counts.
        pub fn produced_by(mut self, producer: super::Producer) -> Self {
            self.shared.producer = producer;
            self
        }

        /// Sets how far a client's claim may be off, in the game's units. By default, 0.25.
        pub fn tolerance(mut self, tolerance: f32) -> Self {
            self.shared.tolerance = tolerance;
            self
        }
    };
    (getters) => {
        fn actor_filter(&self) -> &super::Filter {
            &self.shared.filter
        }

        fn producer(&self) -> super::Producer {
            self.shared.producer
        }
    };
}

mod area;
mod flight;
mod ground;
mod line;
mod zone;

use serde::{Deserialize, Serialize};

pub use area::{ConeOverlap, Hitbox, SphereOverlap};
pub use flight::Flight;
pub use ground::GroundPoint;
pub use line::LineTrace;
pub use zone::Zone;

use super::claim::require;
use super::scene::is_size;
use super::{ClaimCheck, Filter, Producer, TargetError};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Shared {
    filter: Filter,
    producer: Producer,
    tolerance: f32,
}

impl Shared {
    const fn new(producer: Producer) -> Self {
        Self { filter: Filter::others(), producer, tolerance: ClaimCheck::TOLERANCE }
    }

    /// Refuses a targeter that was configured with a negative or non-finite size.
    fn check(&self, sizes: &[f32]) -> Result<(), TargetError> {
        let sound = sizes.iter().chain([&self.tolerance]).all(|&size| is_size(size));
        require(sound, TargetError::InvalidNumber)
    }
}
