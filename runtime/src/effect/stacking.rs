//! What happens when an effect meets itself, or is interrupted.

use super::active::ActiveEffect;
use super::check::Numbers;
use super::lifetime::{Lifetime, Timer};
use super::spec::EffectSpec;
use crate::time::{Length, Now};

/// How applications of one effect pile up. Without this, each is independent.
#[derive(Clone, Copy, Debug)]
pub struct Stacking {
    pub(super) by_source: bool,
    pub(super) limit: u32,
    pub(super) refresh: Refresh,
    pub(super) restarts_period: bool,
    pub(super) expiry: StackExpiry,
    pub(super) overflow: StackOverflow,
}

/// What a new application does to the running duration.
#[derive(Clone, Copy, Debug)]
pub(super) enum Refresh {
    Restart,
    Keep,
    KeepLonger,
    /// Adds what was left, up to this share of the new duration.
    CarryOver(f32),
}

impl Refresh {
    /// The time to go on with, unless the running duration stays as it is.
    #[inline]
    fn time_left(self, old: Length, new: Length) -> Option<Length> {
        match self {
            Self::Keep => None,
            // A patch may have changed the declaration's clock.
            _ if old.is_turns() != new.is_turns() => Some(new),
            Self::Restart => Some(new),
            Self::KeepLonger => (new > old).then_some(new),
            Self::CarryOver(share) => Some(new.plus(old.min(new.scaled(share.into())))),
        }
    }
}

/// What the end of its duration does to a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StackExpiry {
    /// Removes all of it.
    Clear,
    /// Removes one and starts the duration again.
    DropOne,
    /// Only starts the duration again.
    Restart,
}

/// What an application does to a full stack, besides applying the `on_overflow` effects.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StackOverflow {
    /// Refreshes it.
    Refresh,
    /// Fails, and leaves it as it is.
    Deny,
    /// Fails, and removes it.
    Clear,
}

impl Stacking {
    /// One stack on each target, of at most `limit`. A limit of 0 means none.
    pub const fn by_target(limit: u32) -> Self {
        Self {
            by_source: false,
            limit: if limit == 0 { u32::MAX } else { limit },
            refresh: Refresh::Restart,
            restarts_period: true,
            expiry: StackExpiry::Clear,
            overflow: StackOverflow::Refresh,
        }
    }

    /// One stack for each source, of at most `limit`. A limit of 0 means none.
    pub const fn by_source(limit: u32) -> Self {
        Self { by_source: true, ..Self::by_target(limit) }
    }

    setters! {
        /// A new application leaves the running duration alone.
        keep_duration() => refresh = Refresh::Keep;
        /// A new application restarts the duration only if that leaves more time.
        keep_longer() => refresh = Refresh::KeepLonger;
        /// A new application adds the time that was left to its own, up to `share` of its own.
        carry_over(share: f32) => refresh = Refresh::CarryOver(share);
        /// A new application leaves the running period alone.
        keep_period() => restarts_period = false;
        /// What the end of the duration does. The default clears the stack.
        expiry(expiry: StackExpiry) => expiry = expiry;
        /// What an application does to a full stack. The default refreshes it.
        overflow(overflow: StackOverflow) => overflow = overflow;
    }

    /// Merges a new application into its stack.
    #[inline(always)]
    pub(super) fn merge(
        self,
        stack: &mut ActiveEffect,
        spec: &EffectSpec,
        new: &Numbers,
        tenure: Tenure,
        now: Now,
    ) {
        stack.claims.add(tenure, stack.stacks >= self.limit);
        stack.stacks = stack.stacks.saturating_add(1).min(self.limit);
        stack.amounts.clone_from(&new.amounts);
        match (stack.life.left(now), new.duration) {
            (Some(old), Some(length)) => {
                if let Some(left) = self.refresh.time_left(old, length) {
                    stack.life.set(spec.def(), now, left, length);
                }
            }
            (_, length) => stack.life = Lifetime::new(spec.def(), now, length),
        }
        stack.hit = match (stack.hit, new.hit) {
            // The coming hit keeps its time, and the new period counts from it.
            (Some(kept), Some(new)) if !self.restarts_period && kept.is_on_clock_of(new) => {
                Some(Timer { at: kept.at, ..new })
            }
            (_, new) => new,
        };
        stack.spec.clone_from(spec);
    }

    /// How many of `stacks` go when the duration ends, or `None` if the whole effect does.
    pub(super) fn expiring(self, stacks: u32) -> Option<u32> {
        match self.expiry {
            StackExpiry::Restart => Some(0),
            StackExpiry::DropOne if stacks > 1 => Some(1),
            StackExpiry::DropOne | StackExpiry::Clear => None,
        }
    }
}

/// Whether whoever applies an effect will take it back.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Tenure {
    Applied,
    /// A run or a set releases it later.
    Held,
}

/// Who keeps a stack up. A full stack may have more holders than stacks, and one that lets go must
/// not take the stack of another.
#[derive(Clone, Copy, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Claims {
    /// How many holds have yet to be released.
    pub(crate) holds: u32,
    /// How many holds and applications there are beyond the stacks.
    pub(crate) surplus: u32,
}

impl Claims {
    /// Counts one more application, which has either added a stack or found the stack full.
    pub(super) fn add(&mut self, tenure: Tenure, was_full: bool) {
        self.holds = self.holds.saturating_add((tenure == Tenure::Held).into());
        // Plain applications fill the stack at most once over, so only holds make a surplus.
        self.surplus = self.surplus.saturating_add(was_full.into()).min(self.holds);
    }

    /// Counts in the holds of a save that was written without claims.
    #[cfg(feature = "save")]
    pub(crate) fn raise_to(&mut self, holds: u32, stacks: u32) {
        if holds > self.holds {
            *self = Self { holds, surplus: holds.saturating_sub(stacks) };
        }
    }

    /// Ends one hold, and says whether a stack goes with it.
    pub(super) fn release(&mut self) -> bool {
        let takes_stack = self.surplus == 0;
        self.holds = self.holds.saturating_sub(1);
        self.surplus = self.surplus.saturating_sub(1);
        takes_stack
    }

    /// Notes that `count` of `stacks` are taken away. The holders still hold those that are left.
    pub(super) fn drop_stacks(&mut self, stacks: u32, count: u32) {
        let applied = stacks.saturating_add(self.surplus).saturating_sub(self.holds);
        let claims = self.holds.saturating_add(applied.saturating_sub(count));
        self.surplus = claims.saturating_sub(stacks - count);
    }
}

/// What a periodic effect does when it stops being inhibited.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Resume {
    /// Hits when it would have anyway.
    KeepPhase,
    /// Starts a new period.
    Restart,
    /// Hits at once and starts a new period.
    HitAndRestart,
}

/// What happens to the abilities that an effect granted when it goes or is inhibited.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Revoke {
    /// They go at once, ending any run.
    AtOnce,
    /// They go when their runs end.
    WhenEnded,
    /// They stay.
    Never,
}
