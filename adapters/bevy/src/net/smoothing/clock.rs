//! Chooses the moment of the server's past at which other actors are drawn.

use std::collections::VecDeque;

/// How long the link's worst moment is remembered, in periods of half a second.
const PERIODS: usize = 8;
/// The most seconds that drawing lags the news, since the server rewinds only so far for a shot.
const MAX_DELAY: f64 = 0.3;
/// The share by which the clock may run fast or slow.
const SLEW: f64 = 0.1;

/// What a frame knows, in ticks.
#[derive(Clone, Copy)]
pub(super) struct Reading {
    /// The client's own time.
    pub(super) now: f64,
    /// The server's latest tick that has been heard of.
    pub(super) heard: f64,
    /// Between two of the server's sends.
    pub(super) interval: f64,
    /// In a second.
    pub(super) rate: f64,
}

/// The range of `heard - now` over half a second.
struct Period {
    began: f64,
    stalest: f64,
    freshest: f64,
}

/// It runs steadily, and far enough behind the news that the next pose has nearly always come.
#[derive(Default)]
pub(super) struct Clock {
    /// The tick that is drawn, and the client's own time then.
    last: Option<(f64, f64)>,
    periods: VecDeque<Period>,
}

impl Clock {
    pub(super) fn drawn(&self) -> Option<f64> {
        self.last.map(|(drawn, _)| drawn)
    }

    pub(super) fn advance(&mut self, reading: Reading) {
        let Reading { now, heard, interval, rate } = reading;
        // A load on the server can turn its clock back.
        if self.drawn().is_some_and(|drawn| heard < drawn) {
            *self = Self::default();
        }
        let (stalest, freshest) = self.note(reading);
        // Even on a clean link there is room for one lost update.
        let least = 2.0 * interval + 1.0;
        let most = least.max(MAX_DELAY * rate);
        let wanted = now + (stalest - 1.0).clamp(freshest - most, freshest - least);
        let steady = self.last.map(|(drawn, then)| {
            let passed = (now - then).max(0.0);
            drawn + passed + (wanted - drawn - passed).clamp(-SLEW * passed, SLEW * passed)
        });
        // After an outage, catching up would take too long.
        let drawn = steady.filter(|drawn| heard - drawn < 2.0 * most).unwrap_or(wanted);
        self.last = Some((drawn.clamp(0.0, heard), now));
    }

    /// Gives the stalest news of the last few seconds, and the freshest of the last one.
    fn note(&mut self, Reading { now, heard, rate, .. }: Reading) -> (f64, f64) {
        let offset = heard - now;
        match self.periods.front_mut().filter(|period| now < period.began + rate / 2.0) {
            Some(period) => {
                period.stalest = period.stalest.min(offset);
                period.freshest = period.freshest.max(offset);
            }
            None => {
                self.periods.truncate(PERIODS - 1);
                self.periods.push_front(Period { began: now, stalest: offset, freshest: offset });
            }
        }
        let stalest = self.periods.iter().map(|period| period.stalest).fold(offset, f64::min);
        (stalest, self.periods.iter().take(2).map(|period| period.freshest).fold(offset, f64::max))
    }
}
