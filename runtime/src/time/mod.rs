//! Ticks, turns and spans of either.
//!
//! Time is a tick counter that only a step advances. A thing fires on the first tick at or after
//! the moment that it is due.

mod moment;
mod scale;
mod span;

pub use moment::{Elapsed, Moment, Progress};
pub(crate) use moment::{Length, NEVER, Now, PARTS};
pub(crate) use scale::ActorClock;
pub use scale::{InvalidTimeScale, MAX_TIME_SCALE};
pub use span::{InvalidSpan, Span, micros, millis, per_minute, secs, ticks, turns};
