//! Lengths of time as a game writes them.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A length of time: whole microseconds, ticks, or one actor's turns.
///
/// A span made from a negative or non-finite number is invalid. A declaration that holds one does
/// not compile, and a call that is given one refuses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Span(pub(super) Unit);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) enum Unit {
    Micros(u64),
    Ticks(u64),
    Turns(u64),
    Invalid,
}

/// A span was made from a negative or non-finite number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a span of time must be finite and not negative")]
#[non_exhaustive]
pub struct InvalidSpan;

const fn round(value: f64) -> Option<u64> {
    if value.is_finite() && value >= 0.0 { Some((value + 0.5) as u64) } else { None }
}

/// A span of seconds.
pub const fn secs(seconds: f32) -> Span {
    let exact = seconds as f64 * 1e6;
    let Some(whole_millis) = round(exact / 1e3) else {
        return Span(Unit::Invalid);
    };
    // An `f32` cannot hold 20.1. Its error must not push a timer on to the next tick.
    if (whole_millis as f64 / 1e3) as f32 == seconds {
        return millis(whole_millis);
    }
    from_micros(exact)
}

const fn from_micros(exact: f64) -> Span {
    match round(exact) {
        Some(whole) => micros(whole),
        None => Span(Unit::Invalid),
    }
}

/// A span of milliseconds.
pub const fn millis(milliseconds: u64) -> Span {
    micros(milliseconds.saturating_mul(1000))
}

/// A span of microseconds.
pub const fn micros(microseconds: u64) -> Span {
    Span(Unit::Micros(microseconds))
}

/// The time between two of `count` things a minute, such as a gun's rounds.
pub const fn per_minute(count: f32) -> Span {
    from_micros(60e6 / count as f64)
}

/// A span of ticks, whatever the tick rate.
pub const fn ticks(count: u64) -> Span {
    Span(Unit::Ticks(count))
}

/// A span of one actor's turns: those of an effect's target, or of an ability's owner.
pub const fn turns(count: u64) -> Span {
    Span(Unit::Turns(count))
}

impl Span {
    /// Whether it was made from a finite number that is not negative.
    pub const fn is_valid(self) -> bool {
        !matches!(self.0, Unit::Invalid)
    }

    /// Whether it has no length.
    pub const fn is_zero(self) -> bool {
        matches!(self.0, Unit::Micros(0) | Unit::Ticks(0) | Unit::Turns(0))
    }

    /// Whether it counts turns.
    pub const fn is_turns(self) -> bool {
        matches!(self.0, Unit::Turns(_))
    }

    /// This span times `factor`, rounded to the nearest whole microsecond, tick or turn.
    #[must_use]
    pub const fn times(self, factor: f32) -> Self {
        let (Unit::Micros(count) | Unit::Ticks(count) | Unit::Turns(count)) = self.0 else {
            return self;
        };
        let Some(scaled) = round(count as f64 * factor as f64) else {
            return Self(Unit::Invalid);
        };
        match self.0 {
            Unit::Ticks(_) => ticks(scaled),
            Unit::Turns(_) => turns(scaled),
            _ if factor == 1.0 => self,
            _ => secs((count as f64 * factor as f64 / 1e6) as f32),
        }
    }
}

impl From<std::time::Duration> for Span {
    fn from(duration: std::time::Duration) -> Self {
        micros(duration.as_micros().try_into().unwrap_or(u64::MAX))
    }
}

impl fmt::Display for Span {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Unit::Micros(count) => write!(f, "{} s", count as f64 / 1e6),
            Unit::Ticks(1) => f.write_str("1 tick"),
            Unit::Ticks(count) => write!(f, "{count} ticks"),
            Unit::Turns(1) => f.write_str("1 turn"),
            Unit::Turns(count) => write!(f, "{count} turns"),
            Unit::Invalid => f.write_str("an invalid span"),
        }
    }
}
