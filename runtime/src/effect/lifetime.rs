//! An effect's timers, and how long it has to live.

use serde::{Deserialize, Serialize};

use super::definition::EffectDef;
use crate::time::{Length, Moment, NEVER, Now, Progress};

/// A timer of this `length` that fires at `at`.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub(crate) struct Timer {
    pub(crate) at: Moment,
    pub(crate) length: Length,
}

impl Timer {
    #[inline(always)]
    pub(super) fn starting(now: Now, length: Length) -> Self {
        Self { at: now.after(length), length }
    }

    /// Gives it another length on the same clock, from the same start.
    pub(super) fn resize(&mut self, length: Length) {
        if length.is_turns() == self.length.is_turns() {
            *self = Self { at: self.at.plus(length).minus(self.length), length };
        }
    }

    /// Whether both count time, or both turns. A patch may have changed the declaration's clock.
    pub(super) fn is_on_clock_of(self, other: Self) -> bool {
        self.length.is_turns() == other.length.is_turns()
    }
}

/// An effect's duration. Its `length` is that of the latest application, and more may be left.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum Lifetime {
    Infinite,
    /// On the actor's clock, or in its turns.
    Timed(Timer),
    /// On the system's clock, or an effect that stops time would never end.
    Unscaled(Timer),
    /// It stands still until each of `count` freezes is over.
    Frozen {
        left: Length,
        length: Length,
        count: u32,
    },
}

impl Lifetime {
    #[inline]
    pub(super) fn new(def: &EffectDef, now: Now, length: Option<Length>) -> Self {
        length.map_or(Self::Infinite, |length| Self::running(def, now, length, length))
    }

    #[inline]
    fn running(def: &EffectDef, now: Now, left: Length, length: Length) -> Self {
        if def.scales_time && !length.is_turns() {
            Self::Unscaled(Timer { at: now.unscaled().after(left), length })
        } else {
            Self::Timed(Timer { at: now.after(left), length })
        }
    }

    pub(crate) fn length(self) -> Option<Length> {
        match self {
            Self::Infinite => None,
            Self::Timed(timer) | Self::Unscaled(timer) => Some(timer.length),
            Self::Frozen { length, .. } => Some(length),
        }
    }

    #[inline]
    pub(super) fn left(self, now: Now) -> Option<Length> {
        match self {
            Self::Infinite => None,
            Self::Timed(timer) => Some(now.until(timer.at)),
            Self::Unscaled(timer) => Some(now.unscaled().until(timer.at)),
            Self::Frozen { left, .. } => Some(left),
        }
    }

    #[inline]
    pub(crate) fn is_over(self, now: Now) -> bool {
        self.left(now).is_some_and(Length::is_zero)
    }

    pub(super) fn freezes(self) -> u32 {
        if let Self::Frozen { count, .. } = self { count } else { 0 }
    }

    pub(super) fn progress(self, now: Now) -> Option<Progress> {
        let left = self.left(now)?;
        Some(now.progress(self.length()?.max(left), now.after(left)))
    }

    /// When it ends on the actor's own clock.
    #[inline]
    pub(super) fn end(self) -> Option<Moment> {
        if let Self::Timed(timer) = self { Some(timer.at) } else { None }
    }

    pub(super) fn unscaled_expiry(self) -> u64 {
        if let Self::Unscaled(timer) = self { timer.at.tick() } else { NEVER }
    }

    /// Leaves it frozen if it is.
    #[inline]
    pub(super) fn set(&mut self, def: &EffectDef, now: Now, left: Length, length: Length) {
        *self = match self.freezes() {
            0 => Self::running(def, now, left, length),
            count => Self::Frozen { left, length, count },
        };
    }

    pub(super) fn set_freezes(&mut self, def: &EffectDef, now: Now, count: u32) {
        let Some((left, length)) = self.left(now).zip(self.length()) else { return };
        *self = Self::Frozen { left, length, count };
        self.set(def, now, left, length);
    }

    /// Starts it again from the moment at which it ended.
    pub(super) fn repeat(&mut self) {
        match self {
            Self::Infinite => {}
            Self::Timed(timer) | Self::Unscaled(timer) => timer.at = timer.at.plus(timer.length),
            Self::Frozen { left, length, .. } => *left = *length,
        }
    }

    /// Whether its parts count the same thing. One from outside may not.
    #[cfg(any(feature = "net", feature = "save"))]
    pub(crate) fn is_sound(self) -> bool {
        match self {
            Self::Infinite => true,
            Self::Timed(timer) => timer.at.is_turns() == timer.length.is_turns(),
            Self::Unscaled(timer) => !timer.at.is_turns() && !timer.length.is_turns(),
            Self::Frozen { left, length, count } => {
                count > 0 && left.is_turns() == length.is_turns()
            }
        }
    }
}
