//! An actor's own clock, which may run faster or slower than the system's.

use serde::{Deserialize, Serialize};

use super::moment::{NEVER, PARTS};

/// The greatest time scale. Effects that would give more give this.
pub const MAX_TIME_SCALE: f32 = 100.0;

/// A time scale was negative, not finite, or over [`MAX_TIME_SCALE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a time scale must be a number from 0 to {MAX_TIME_SCALE}")]
#[non_exhaustive]
pub struct InvalidTimeScale;

/// Reads `offset + tick × pace`, in parts of a tick. So it costs nothing from tick to tick, and
/// clocks that agree have equal fields.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct ActorClock {
    pub(crate) offset: i64,
    /// The parts that pass on each step.
    pub(crate) pace: u32,
}

impl ActorClock {
    /// The system's own.
    pub(crate) const UNSCALED: Self = Self { offset: 0, pace: PARTS as u32 };

    /// The clock that reads `parts` on `tick`.
    pub(crate) fn reading(parts: u64, tick: u64, pace: u32) -> Self {
        Self { offset: parts.wrapping_sub(tick.wrapping_mul(pace.into())).cast_signed(), pace }
    }

    /// Goes on from what it reads on `tick`, at another scale.
    pub(crate) fn rescaled(self, tick: u64, scale: f32) -> Self {
        let pace = f64::from(scale.clamp(0.0, MAX_TIME_SCALE)) * PARTS as f64;
        Self::reading(self.read(tick), tick, (pace + 0.5) as u32)
    }

    pub(crate) fn scale(self) -> f32 {
        (f64::from(self.pace) / PARTS as f64) as f32
    }

    /// Before its latest change of scale, this is an estimate.
    #[inline]
    pub(crate) fn read(self, tick: u64) -> u64 {
        // The product may wrap, but the sum never does.
        self.offset.wrapping_add_unsigned(tick.wrapping_mul(self.pace.into())).max(0) as u64
    }

    /// The first tick, from `now` on, on which it reads `due` or more.
    #[inline]
    pub(crate) fn tick_of(self, due: u64, now: u64) -> u64 {
        match due.saturating_sub(self.read(now)) {
            0 => now,
            _ if due == NEVER || self.pace == 0 => NEVER,
            left => now.saturating_add(left.div_ceil(self.pace.into())),
        }
    }
}
