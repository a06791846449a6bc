//! Finds how many bytes a link can carry, from its acknowledgements.
//!
//! A full link shows as a standing queue, in which even the quickest datagram is slow, or as the
//! loss of most datagrams. Lesser loss is taken for noise, since sending less would not mend it.

/// The least that a send may carry, in bytes.
const MIN_ALLOWANCE: usize = 256;
/// A delay that stays the same through this many cuts is a longer route, not a queue.
const MAX_CUTS: u32 = 2;
/// Fewer losses than this may be one burst of noise.
const MIN_LOST: usize = 12;

/// What has come of the datagrams since the allowance was last reviewed.
#[derive(Clone, Copy, Default)]
struct Period {
    start: u64,
    sends: usize,
    acked: usize,
    acked_bytes: usize,
    lost: usize,
    quickest: Option<u64>,
}

impl Period {
    fn is_mostly_lost(&self) -> bool {
        self.lost > self.acked && self.lost >= MIN_LOST
    }
}

pub(super) struct Congestion {
    rate: u64,
    max: usize,
    /// How many bytes each send may carry.
    pub(super) allowance: usize,
    /// The smoothed round trip, in ticks.
    round_trip: Option<f32>,
    /// The round trip of the empty link.
    base: u64,
    cuts: u32,
    period: Period,
    previous: Period,
}

impl Congestion {
    pub(super) fn new(rate: u32, max: usize) -> Self {
        let (rate, (period, previous)) = (rate.into(), Default::default());
        Self {
            rate,
            max,
            allowance: max,
            round_trip: None,
            base: u64::MAX,
            cuts: 0,
            period,
            previous,
        }
    }

    /// After how many ticks a datagram counts as lost, if no later one has passed it. It is long,
    /// since silence more often means that acknowledgements were lost.
    pub(super) fn timeout(&self) -> u64 {
        let ticks = self.round_trip.map_or(0, |usual| (2.0 * usual) as u64);
        ticks.clamp(self.rate / 3, 2 * self.rate)
    }

    /// How many bytes of updates may be unacknowledged. More would be stale before they arrived.
    pub(super) fn window(&self) -> usize {
        self.allowance.saturating_mul(3)
            + 2 * self.period.acked_bytes.max(self.previous.acked_bytes)
    }

    pub(super) fn note_ack(&mut self, ticks: u64, bytes: usize, was_lost: bool) {
        self.period.lost = self.period.lost.saturating_sub(was_lost.into());
        let sample = ticks as f32;
        self.round_trip =
            Some(self.round_trip.map_or(sample, |usual| usual + (sample - usual) / 8.0));
        self.base = self.base.min(ticks);
        self.period.acked += 1;
        self.period.acked_bytes += bytes;
        self.period.quickest = Some(self.period.quickest.map_or(ticks, |old| old.min(ticks)));
    }

    pub(super) fn note_loss(&mut self) {
        self.period.lost += 1;
    }

    pub(super) fn note_send(&mut self, tick: u64) {
        self.period.sends += 1;
        if tick < self.period.start + (self.timeout() / 2).max(self.rate / 2) {
            return;
        }
        let period =
            std::mem::replace(&mut self.period, Period { start: tick, ..Period::default() });
        let previous = std::mem::replace(&mut self.previous, period);
        // Silence is an outage, which says nothing of the link's width.
        let Some(quickest) = period.quickest else { return };
        let is_queued = quickest > self.base + self.rate / 10;
        let loses = |share: usize| period.lost * share > period.lost + period.acked;
        let is_steady = previous.quickest.is_some_and(|it| it.abs_diff(quickest) <= self.rate / 30);
        self.cuts = if is_queued && is_steady && !loses(3) { self.cuts + 1 } else { 0 };
        if self.cuts > MAX_CUTS {
            (self.base, self.cuts) = (quickest, 0);
        }
        let (carried, old) = (period.acked_bytes / period.sends, self.allowance);
        let wanted = match is_queued {
            // A queue that overflows leaves no doubt. A hitch may look like one that does not.
            true if loses(3) => (carried - carried / 4).min(old),
            true => (carried - carried / 4).clamp(old / 2, old),
            false if period.is_mostly_lost() && previous.is_mostly_lost() => {
                (2 * carried).clamp(old / 2, old)
            }
            false => old + old / 4,
        };
        self.allowance = wanted.max(MIN_ALLOWANCE).min(self.max);
    }
}
