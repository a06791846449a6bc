//! What one run keeps about its targeting, outside its script.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::claim::require;
use super::{MAX_CLAIMED, SupplyError, TargetData};
use crate::id::ActorId;
use crate::time::Moment;

/// The most results and confirms that can wait for one run to take them.
pub const MAX_QUEUED: usize = 64;

/// What is aimed at now, for drawing a reticle or an outline.
#[derive(Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Preview {
    /// What a confirm would give, before any random spread.
    pub targets: TargetData,
    /// Whether the targeter would accept a confirm.
    pub can_confirm: bool,
}

clone_in_place!(Preview { targets, can_confirm });

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Answer {
    Confirm,
    Cancel,
}

/// Something that a run's next wait for targets acts on, however early it came.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    Answer(Answer),
    /// Trusted data, such as an AI's.
    Supplied(TargetData),
    /// Untrusted data, to be validated against the tick that its sender saw.
    Claimed {
        data: TargetData,
        seen_at: Option<Moment>,
    },
}

impl Order {
    /// Refuses what no wait could use.
    pub(crate) fn check(&self) -> Result<(), SupplyError> {
        match self {
            Self::Answer(_) => Ok(()),
            Self::Claimed { data, .. } if data.longest_list() > MAX_CLAIMED => {
                Err(SupplyError::TooLarge)
            }
            Self::Supplied(data) | Self::Claimed { data, .. } => {
                require(data.is_finite(), SupplyError::NotFinite)
            }
        }
    }
}

/// What lasts from one result of `CustomMulti` targeting to the next.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Series {
    pub(crate) started: Moment,
    /// The actors of its results so far, sorted.
    pub(crate) targeted: SmallVec<[ActorId; 4]>,
}

impl Series {
    pub(crate) fn note(&mut self, result: &TargetData) {
        self.targeted.extend(result.actors());
        self.targeted.sort_unstable();
        self.targeted.dedup();
    }
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Aiming {
    /// Oldest first. Each is taken once.
    orders: VecDeque<Order>,
    /// The player's answer, for a wait that was open to it when it came.
    pub(crate) input: Option<Answer>,
    /// The game's answer, for a wait of any type that was open when it came.
    pub(crate) direct: Option<Answer>,
    pub(crate) series: Option<Series>,
    /// How many of the run's waits for targets have finished. It numbers the next result.
    pub(crate) finished: u32,
    /// Not saved: it depends on the world, and differs from machine to machine.
    #[serde(skip)]
    pub(crate) preview: Option<Preview>,
}

clone_in_place!(Aiming { orders, input, direct, series, finished, preview });
blank!(Aiming);

impl Aiming {
    pub(crate) fn queue(&mut self, order: Order) -> Result<(), SupplyError> {
        order.check()?;
        require(self.orders.len() < MAX_QUEUED, SupplyError::Full)?;
        self.orders.push_back(order);
        Ok(())
    }

    pub(crate) fn next_order(&mut self) -> Option<Order> {
        self.orders.pop_front()
    }

    /// Makes it ready for another run, keeping its buffers.
    pub(crate) fn clear(&mut self) {
        self.clone_from(&Self::default());
    }
}
