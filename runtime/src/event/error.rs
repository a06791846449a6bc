//! Why an effect was not applied.

use crate::attribute::Attribute;
use crate::id::{EffectId, EffectRef, StaleActor};
use crate::tag::Tag;
use crate::time::{InvalidSpan, InvalidTimeScale};
use crate::tuning::MissingRow;

/// A number in a declaration could not be worked out.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MagnitudeError {
    /// A magnitude, field or level was NaN or infinite.
    #[error("a magnitude, field or level is not a finite number")]
    NotFinite,
    /// A duration, period or cooldown was negative or not finite.
    #[error(transparent)]
    InvalidSpan(#[from] InvalidSpan),
    /// The tuning lacks a row.
    #[error(transparent)]
    MissingRow(Box<MissingRow>),
    /// A modifier would multiply a time scale by a negative number, or set it to one.
    #[error(transparent)]
    InvalidTimeScale(#[from] InvalidTimeScale),
    /// The ability's `numbers` lack this one.
    #[error("the ability has no number `{0}`; add it to `numbers`")]
    MissingNumber(Tag),
    /// The game's code panicked, with this message.
    #[error("a computed magnitude or a check panicked: {0}")]
    Panicked(Box<str>),
}

/// An effect was not applied.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum EffectError {
    /// The target is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// This effect on the target makes it immune.
    #[error("the target is immune, through `{0}`")]
    Immune(EffectRef),
    /// A tag requirement or the effect's condition was not met.
    #[error("the effect's requirements are not met")]
    Unmet,
    /// The effect's chance did not come up.
    #[error("the effect missed its chance")]
    Unlucky,
    /// This effect on the target intercepted it, and blocked it.
    #[error("`{0}` blocked it")]
    Blocked(EffectRef),
    /// Interceptors kept passing it on to each other.
    #[error("interceptors keep redirecting it to one another")]
    RedirectLoop,
    /// The stack is full and denies more.
    #[error("the stack is full")]
    StackFull,
    /// A number could not be worked out.
    #[error(transparent)]
    Magnitude(#[from] MagnitudeError),
    /// The period came to zero, or to less than a thousandth of a tick.
    #[error("the period is zero, or under a thousandth of a tick")]
    PeriodTooShort,
    /// A live modifier would make this attribute depend on itself.
    #[error("a live modifier would make `{0}` depend on itself")]
    Cycle(Attribute),
    /// It is from a pack that the system does not have.
    #[error(transparent)]
    NotLoaded(#[from] crate::id::NotLoaded),
}

impl EffectError {
    /// Whether it shows a mistake in the game, rather than an ordinary turn of play.
    pub(crate) fn is_fault(&self) -> bool {
        matches!(
            self,
            Self::Magnitude(_)
                | Self::PeriodTooShort
                | Self::Cycle(_)
                | Self::RedirectLoop
                | Self::NotLoaded(_)
        )
    }
}

/// The effect has ended, or was instant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the effect is no longer on {}", id.actor())]
#[non_exhaustive]
pub struct StaleEffect {
    /// The stale id.
    pub id: EffectId,
}

/// An effect's timer could not be changed. Nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimerError {
    /// The effect has ended.
    #[error(transparent)]
    Stale(#[from] StaleEffect),
    /// The effect is infinite.
    #[error("the effect has no duration")]
    Infinite,
    /// The span is negative or not finite.
    #[error(transparent)]
    InvalidSpan(#[from] InvalidSpan),
    /// The span counts turns and the duration counts time, or the other way round.
    #[error("the span and the effect's duration must both count time, or both count turns")]
    WrongClock,
}
