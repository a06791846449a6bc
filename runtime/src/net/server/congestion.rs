//! Finds how many bytes a link can carry, from its acknowledgements.
//!
//! A full link shows as a standing queue, in which even the quickest datagram is slow, or as the
//! loss of most datagrams. Lesser loss is taken for noise, since sending less would not mend it.

/// The least that a send may carry, in bytes.
const MIN_ALLOWANCE: usize = 256;
/// A delay that lasts through this many cuts is a longer route, not a queue.
const MAX_CUTS: u32 = 4;
/// Fewer datagrams than this say little about loss.
const MIN_SAMPLE: usize = 16;

/// What has come of the datagrams since the allowance was last reviewed.
#[derive(Default)]
struct Period {
    start: u64,
    sends: usize,
    acked: usize,
    acked_bytes: usize,
    lost: usize,
    quickest: Option<u64>,
}

pub(super) struct Congestion {
    rate: u64,
    max: usize,
    /// How many bytes each send may carry.
    pub(super) allowance: usize,
    /// The smoothed round trip and its mean deviation, in ticks.
    round_trip: Option<(f32, f32)>,
    /// The round trip of the empty link.
    base: u64,
    cuts: u32,
    period: Period,
}

impl Congestion {
    pub(super) fn new(rate: u32, max: usize) -> Self {
        let (rate, period) = (rate.into(), Period::default());
        Self { rate, max, allowance: max, round_trip: None, base: u64::MAX, cuts: 0, period }
    }

    /// After how many ticks a datagram counts as lost.
    pub(super) fn timeout(&self) -> u64 {
        let ticks = self.round_trip.map(|(usual, deviation)| (usual + 3.0 * deviation) as u64 + 2);
        ticks.unwrap_or(self.rate / 2).min(2 * self.rate)
    }

    pub(super) fn note_ack(&mut self, ticks: u64, bytes: usize) {
        let sample = ticks as f32;
        self.round_trip = Some(self.round_trip.map_or((sample, 1.0), |(usual, deviation)| {
            let error = sample - usual;
            (usual + error / 8.0, deviation + (error.abs() - deviation) / 8.0)
        }));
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
        if tick < self.period.start + self.timeout().max(self.rate / 2) {
            return;
        }
        let period =
            std::mem::replace(&mut self.period, Period { start: tick, ..Period::default() });
        // Silence is an outage, which says nothing of the link's width.
        let Some(quickest) = period.quickest else { return };
        let is_queued = quickest > self.base + self.rate / 10;
        let is_lossy = period.lost > period.acked && period.lost + period.acked >= MIN_SAMPLE;
        self.cuts = if is_queued { self.cuts + 1 } else { 0 };
        if self.cuts > MAX_CUTS {
            (self.base, self.cuts) = (quickest, 0);
        }
        let carried = period.acked_bytes / period.sends;
        let wanted = match (is_queued, is_lossy) {
            (true, _) => (carried - carried / 4).min(self.allowance),
            (_, true) => (2 * carried).min(self.allowance),
            _ => self.allowance + self.allowance / 4,
        };
        self.allowance = wanted.max(self.allowance / 2).max(MIN_ALLOWANCE).min(self.max);
    }
}
