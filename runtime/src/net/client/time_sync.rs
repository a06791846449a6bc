//! Says which tick a client should be at, so that its commands reach the server just in time.
//!
//! Each echo gives the server tick on which a datagram arrived, and the client knows when it sent
//! that datagram. The offset depends on the link alone and not on the current lead, so the
//! correction cannot oscillate.

use std::collections::VecDeque;
use std::time::Duration;

/// Ticks to spare, beyond the slowest recent datagram.
const MARGIN: f64 = 2.5;
const SAMPLES: usize = 64;
const MAX_SENT: usize = 1024;
/// The share of its speed that the clock gives up while it is too far ahead.
const SLOWDOWN: f64 = 0.02;

#[derive(Default)]
pub(super) struct TimeSync {
    rate: f64,
    sent: VecDeque<(u32, Duration)>,
    /// For recent datagrams, the server's tick on arrival less our time of sending, in ticks.
    offsets: VecDeque<f64>,
    slowest: Option<f64>,
    /// The offset in use, and when it was last steered.
    offset: Option<(f64, Duration)>,
    pub(super) round_trip: Duration,
}

impl TimeSync {
    pub(super) fn new(rate: u32) -> Self {
        Self { rate: rate.into(), ..Self::default() }
    }

    pub(super) fn note_sent(&mut self, number: u32, now: Duration) {
        self.sent.push_back((number, now));
        if self.sent.len() > MAX_SENT {
            self.sent.pop_front();
        }
    }

    /// The datagram `number` came `held` ticks before the server's `tick`.
    pub(super) fn note_echo(&mut self, number: u32, held: u32, tick: u64, now: Duration) {
        let Some(at) = self.sent.iter().position(|sent| sent.0 == number) else { return };
        let Some((_, sent)) = self.sent.drain(..=at).next_back() else { return };
        let trip = now
            .saturating_sub(sent)
            .saturating_sub(Duration::from_secs_f64(f64::from(held) / self.rate));
        self.round_trip =
            if self.offsets.is_empty() { trip } else { self.round_trip / 8 * 7 + trip / 8 };
        self.offsets
            .push_back(tick.saturating_sub(held.into()) as f64 - sent.as_secs_f64() * self.rate);
        if self.offsets.len() > SAMPLES {
            self.offsets.pop_front();
        }
        // Outliers more than a quarter of a second past the median are ignored.
        let mut sorted = Vec::from(self.offsets.clone());
        sorted.sort_by(f64::total_cmp);
        let limit = sorted[(sorted.len() - 1) / 2] + self.rate / 4.0;
        self.slowest = sorted.into_iter().rfind(|&offset| offset <= limit);
    }

    /// The tick to have simulated by `now`, once there has been an echo.
    pub(super) fn target(&mut self, now: Duration) -> Option<u64> {
        let wanted = self.slowest? + MARGIN;
        let offset = match self.offset {
            // Catch up at once, since being behind makes commands late. Being ahead only adds lag.
            Some((offset, then)) if offset > wanted && offset - wanted < self.rate / 4.0 => {
                (offset - now.saturating_sub(then).as_secs_f64() * self.rate * SLOWDOWN).max(wanted)
            }
            _ => wanted,
        };
        self.offset = Some((offset, now));
        Some((now.as_secs_f64() * self.rate + offset) as u64)
    }
}
