//! What one run keeps about its targeting, outside its script.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::claim::require;
use super::{Confirmation, MAX_CLAIMED, SeriesKind, SupplyError, TargetData};
use crate::id::ActorId;
use crate::store::Sparse;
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
blank!(Preview);

/// Of two answers to one wait the greater counts, so a cancel beats a confirm.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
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
    pub(crate) targeted: SmallVec<[ActorId; 8]>,
    /// Confirms that no wait has taken yet. A cancel comes after them.
    pub(crate) confirms: u32,
    pub(crate) cancelled: bool,
    pub(crate) kind: SeriesKind,
}

impl Series {
    pub(crate) fn targeted(&self) -> &[ActorId] {
        &self.targeted
    }

    fn next_answer(&mut self) -> Option<Answer> {
        let Some(left) = self.confirms.checked_sub(1) else {
            return self.cancelled.then_some(Answer::Cancel);
        };
        self.confirms = left;
        Some(Answer::Confirm)
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Aiming {
    /// Oldest first. Each is taken once.
    pub(crate) orders: VecDeque<Order>,
    /// The player's answer, for the wait that was open when it came.
    pub(crate) player: Option<Answer>,
    /// The game's answer, for the wait that was open when it came.
    pub(crate) game: Option<Answer>,
    pub(crate) series: Option<Series>,
    /// How many of the run's waits for targets have finished. It numbers the next result.
    pub(crate) finished: u32,
    /// Not saved: it depends on the world, and differs from machine to machine.
    #[serde(skip)]
    pub(crate) preview: Sparse<Preview>,
    /// Whether `preview` is that of an open wait. Its box is kept either way.
    #[serde(skip)]
    pub(crate) has_preview: bool,
}

clone_in_place!(Aiming { orders, player, game, series, finished, preview, has_preview });

impl Aiming {
    /// Begins a wait, forgetting answers meant for an earlier one. Says when its targeting began.
    pub(crate) fn open(&mut self, now: Moment, series: Option<SeriesKind>) -> Moment {
        (self.player, self.game) = (None, None);
        self.series.take_if(|earlier| Some(earlier.kind) != series);
        let Some(kind) = series else { return now };
        let fresh =
            Series { started: now, targeted: SmallVec::new(), confirms: 0, cancelled: false, kind };
        self.series.get_or_insert(fresh).started
    }

    /// Ends a wait for targets. Only a result of the series keeps the series going.
    pub(crate) fn finish(&mut self, of_series: Option<&TargetData>) {
        self.finished = self.finished.wrapping_add(1);
        (self.player, self.game, self.has_preview) = (None, None, false);
        match (&mut self.series, of_series) {
            (Some(Series { targeted, .. }), Some(result)) => {
                targeted.retain(|actor| result.left.binary_search(actor).is_err());
                targeted.extend(result.actors());
                targeted.sort_unstable();
                targeted.dedup();
            }
            _ => self.series = None,
        }
    }

    pub(crate) fn hear_player(&mut self, answer: Answer) {
        self.player = self.player.max(Some(answer));
    }

    pub(crate) fn hear_game(&mut self, answer: Answer) -> Result<(), SupplyError> {
        match (&mut self.series, answer) {
            (None, _) => self.game = self.game.max(Some(answer)),
            (Some(series), Answer::Cancel) => series.cancelled = true,
            (Some(series), Answer::Confirm) if !series.cancelled => {
                require((series.confirms as usize) < MAX_QUEUED, SupplyError::Full)?;
                series.confirms += 1;
            }
            (Some(_), Answer::Confirm) => {}
        }
        Ok(())
    }

    pub(crate) fn queue(&mut self, order: Order) -> Result<(), SupplyError> {
        order.check()?;
        require(self.orders.len() < MAX_QUEUED, SupplyError::Full)?;
        self.orders.push_back(order);
        Ok(())
    }

    /// Takes what a wait for targets should act on now.
    pub(crate) fn next_order(&mut self, confirmation: Confirmation) -> Option<Order> {
        self.orders.pop_front().or_else(|| {
            let player = self.player.take_if(|_| confirmation == Confirmation::UserConfirmed);
            let live = player.max(self.game.take());
            live.or_else(|| self.series.as_mut()?.next_answer()).map(Order::Answer)
        })
    }

    /// Takes what a wait for a bare confirm should act on now. Data is left for a later wait.
    pub(crate) fn next_answer(&mut self) -> Option<Answer> {
        match self.orders.pop_front_if(|order| matches!(order, Order::Answer(_))) {
            Some(Order::Answer(early)) => Some(early),
            _ => self.player.take().max(self.game.take()),
        }
    }
}
