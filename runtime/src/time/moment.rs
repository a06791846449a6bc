//! Exact points in time. A tick has a million parts, so that microseconds and ticks both add up
//! without rounding and no period drifts.

use std::num::NonZeroU64;

use serde::{Deserialize, Serialize};

use super::scale::ActorClock;
use super::span::{InvalidSpan, Span, Unit, ticks, turns};

pub(crate) const PARTS: u64 = 1_000_000;
const TURN_BIT: u64 = 1 << 63;
/// Always set, so that an optional timer takes no more room than a timer.
const SPARE_BIT: NonZeroU64 = NonZeroU64::new(1 << 62).unwrap();
/// Sums stop here, thousands of years away, rather than overflow.
const FOREVER: u64 = (1 << 62) - 1;

/// When something that is never due is due.
pub(crate) const NEVER: u64 = u64::MAX;

/// An exact length on the tick clock or the turn clock.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Marked", from = "Marked")]
pub(crate) struct Length(NonZeroU64);

/// The `$` keys let a loader find every time in a save when the tick rate has changed.
#[derive(Debug, Serialize, Deserialize)]
enum Marked {
    #[serde(rename = "$time")]
    Time(u64),
    #[serde(rename = "$turn")]
    Turn(u64),
}

impl From<Length> for Marked {
    fn from(length: Length) -> Self {
        if length.is_turns() { Self::Turn(length.parts()) } else { Self::Time(length.parts()) }
    }
}

impl From<Marked> for Length {
    fn from(marked: Marked) -> Self {
        match marked {
            Marked::Time(parts) => Self::new(parts, false),
            Marked::Turn(parts) => Self::new(parts, true),
        }
    }
}

impl Default for Length {
    fn default() -> Self {
        Self::ZERO
    }
}

impl std::fmt::Debug for Length {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Marked::from(*self).fmt(f)
    }
}

impl Length {
    pub(crate) const ZERO: Self = Self(SPARE_BIT);
    /// It is over on the next step in which the actor's time passes, whatever its scale by then.
    pub(crate) const LEAST: Self = Self(SPARE_BIT.saturating_add(1));

    #[inline]
    fn new(parts: u64, in_turns: bool) -> Self {
        Self(SPARE_BIT | parts.min(FOREVER) | if in_turns { TURN_BIT } else { 0 })
    }

    #[inline]
    fn parts(self) -> u64 {
        self.0.get() & FOREVER
    }

    #[inline]
    fn with_parts(self, parts: u64) -> Self {
        Self::new(parts, self.is_turns())
    }

    #[inline]
    pub(crate) fn is_turns(self) -> bool {
        self.0.get() & TURN_BIT != 0
    }

    #[inline]
    pub(crate) fn is_zero(self) -> bool {
        self.parts() == 0
    }

    /// Whether it would come more than a thousand times a tick.
    #[inline]
    pub(crate) fn is_too_short_to_repeat(self) -> bool {
        self.parts() < PARTS / 1000
    }

    pub(crate) fn times(self, factor: f64) -> Self {
        self.with_parts((self.parts() as f64 * factor + 0.5) as u64)
    }

    /// As [`Self::times`], for a factor that was an `f32`. Its error must not push a timer on to the
    /// next tick. Turns are rounded to the nearest.
    pub(crate) fn scaled(self, factor: f64) -> Self {
        let exact = self.times(factor).parts();
        let whole = (exact + PARTS / 2) / PARTS * PARTS;
        let is_whole = self.is_turns() || exact.abs_diff(whole) <= exact >> 22;
        self.with_parts(if is_whole { whole } else { exact })
    }

    /// Itself or, if rounding errors have put it just over one, a whole number of ticks or turns.
    pub(crate) fn snapped(self) -> Self {
        const MAX_ERROR: u64 = 100;
        let over = self.parts() % PARTS;
        self.with_parts(self.parts() - if over <= MAX_ERROR { over } else { 0 })
    }

    /// `other` must be on the same clock.
    pub(crate) fn plus(self, other: Self) -> Self {
        self.with_parts(self.parts() + other.parts())
    }

    pub(crate) fn minus(self, other: Self) -> Self {
        self.with_parts(self.parts().saturating_sub(other.parts()))
    }

    /// Changes it as a number of seconds, at `rate` ticks a second, or of turns.
    pub(crate) fn map_count(self, rate: u32, change: impl FnOnce(f32) -> f32) -> Self {
        let unit = self.with_parts(PARTS * if self.is_turns() { 1 } else { u64::from(rate) });
        let old = (self.parts() as f64 / unit.parts() as f64) as f32;
        let new = change(old);
        if new == old { self } else { unit.scaled(new.into()) }
    }
}

/// A point in one actor's time, or in its turns. It stays right when a save changes the tick rate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "MarkedMoment", from = "MarkedMoment")]
pub struct Moment(Length);

/// Moments, unlike lengths, shift when an actor is loaded into a system at another tick.
#[derive(Serialize, Deserialize)]
struct MarkedMoment {
    #[serde(rename = "$at")]
    at: Length,
}

impl From<Moment> for MarkedMoment {
    fn from(Moment(at): Moment) -> Self {
        Self { at }
    }
}

impl From<MarkedMoment> for Moment {
    fn from(MarkedMoment { at }: MarkedMoment) -> Self {
        Self(at)
    }
}

impl Moment {
    #[inline]
    pub(crate) fn at_tick(tick: u64) -> Self {
        Self(Length::new(tick.saturating_mul(PARTS), false))
    }

    /// `length` must be on this moment's clock.
    #[inline]
    pub(crate) fn plus(self, length: Length) -> Self {
        Self(self.0.with_parts(self.0.parts() + length.parts()))
    }

    /// `length` must be on this moment's clock.
    pub(crate) fn minus(self, length: Length) -> Self {
        Self(self.0.minus(length))
    }

    pub(crate) fn since(self, earlier: Self) -> Length {
        self.0.minus(earlier.0)
    }

    #[inline]
    pub(crate) fn is_turns(self) -> bool {
        self.0.is_turns()
    }

    /// What its actor's clock reads when it comes, or [`NEVER`] if it counts turns.
    #[inline]
    pub(crate) fn due(self) -> u64 {
        if self.is_turns() { NEVER } else { self.0.parts() }
    }

    pub(crate) fn snapped(self) -> Self {
        Self(self.0.snapped())
    }

    /// The tick that [`Self::at_tick`] was given.
    pub(crate) fn tick(self) -> u64 {
        self.0.parts().div_ceil(PARTS)
    }
}

impl Span {
    /// At `rate` ticks a second.
    #[inline(always)]
    pub(crate) fn length(self, rate: u32) -> Result<Length, InvalidSpan> {
        match self.0 {
            Unit::Micros(count) => Ok(Length::new(count.saturating_mul(rate.into()), false)),
            Unit::Ticks(count) => Ok(Length::new(count.saturating_mul(PARTS), false)),
            Unit::Turns(count) => Ok(Length::new(count.saturating_mul(PARTS), true)),
            Unit::Invalid => Err(InvalidSpan),
        }
    }
}

/// The present, as one actor sees it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Now {
    pub(crate) tick: u64,
    pub(crate) turn: u64,
    pub(crate) rate: u32,
    pub(crate) clock: ActorClock,
}

impl Now {
    /// The same present, on the system's clock.
    pub(crate) fn unscaled(self) -> Self {
        Self { clock: ActorClock::UNSCALED, ..self }
    }

    /// What the actor's clock reads.
    #[inline]
    pub(crate) fn reading(self) -> u64 {
        self.clock.read(self.tick)
    }

    /// The first tick, from this one on, on which the actor's clock reads `due`.
    #[inline]
    pub(crate) fn tick_of(self, due: u64) -> u64 {
        self.clock.tick_of(due, self.tick)
    }

    /// How far the actor's clock moves in a step, up to one tick.
    pub(crate) fn one_step(self) -> Length {
        Length::new(u64::from(self.clock.pace).clamp(1, PARTS), false)
    }

    #[inline]
    pub(crate) fn length(self, span: Span) -> Result<Length, InvalidSpan> {
        span.length(self.rate)
    }

    /// The present in the actor's turns, or else in its time.
    #[inline]
    pub(crate) fn on(self, turn_clock: bool) -> Moment {
        let parts = if turn_clock { self.turn.saturating_mul(PARTS) } else { self.reading() };
        Moment(Length::new(parts, turn_clock))
    }

    #[inline]
    pub(crate) fn after(self, length: Length) -> Moment {
        self.on(length.is_turns()).plus(length)
    }

    #[inline]
    pub(crate) fn has_reached(self, moment: Moment) -> bool {
        moment <= self.on(moment.is_turns())
    }

    /// Whether `moment` came on an earlier tick or turn than this one.
    pub(crate) fn has_passed(self, moment: Moment) -> bool {
        let step = if moment.is_turns() { PARTS } else { PARTS.max(self.clock.pace.into()) };
        moment.0.parts() + step <= self.on(moment.is_turns()).0.parts()
    }

    pub(crate) fn until(self, moment: Moment) -> Length {
        moment.since(self.on(moment.is_turns()))
    }

    pub(crate) fn elapsed(self, length: Length) -> Elapsed {
        Elapsed { length, rate: self.rate }
    }

    pub(crate) fn since(self, moment: Moment) -> Elapsed {
        self.elapsed(self.on(moment.is_turns()).since(moment))
    }

    pub(crate) fn progress(self, total: Length, end: Moment) -> Progress {
        Progress { left: self.elapsed(self.until(end)), total: self.elapsed(total) }
    }
}

/// A measured length of time, or of turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Elapsed {
    length: Length,
    #[serde(rename = "$rate")]
    rate: u32,
}

impl Elapsed {
    fn whole(self) -> u64 {
        self.length.parts().div_ceil(PARTS)
    }

    /// In ticks, rounded up; 0 if it counts turns.
    pub fn ticks(self) -> u64 {
        if self.length.is_turns() { 0 } else { self.whole() }
    }

    /// In turns, rounded up; 0 if it counts time.
    pub fn turns(self) -> u64 {
        if self.length.is_turns() { self.whole() } else { 0 }
    }

    /// In seconds; 0 if it counts turns.
    pub fn secs(self) -> f32 {
        let parts = if self.length.is_turns() { 0 } else { self.length.parts() };
        (parts as f64 / PARTS as f64 / f64::from(self.rate.max(1))) as f32
    }
}

impl From<Elapsed> for Span {
    fn from(elapsed: Elapsed) -> Self {
        if elapsed.length.is_turns() { turns(elapsed.turns()) } else { ticks(elapsed.ticks()) }
    }
}

impl std::fmt::Display for Elapsed {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.length.is_turns() {
            Span::from(*self).fmt(f)
        } else {
            write!(f, "{:.2} s", self.secs())
        }
    }
}

/// How far a cooldown, an effect or a cast has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What is still to come.
    pub left: Elapsed,
    /// The whole length.
    pub total: Elapsed,
}

impl Progress {
    /// From 0 at the start to 1 at the end.
    pub fn fraction(self) -> f32 {
        match self.total.length.parts() {
            0 => 1.0,
            total => (1.0 - self.left.length.parts() as f64 / total as f64).max(0.0) as f32,
        }
    }
}
