//! What happens when an effect meets itself, or is interrupted.

/// How applications of one effect pile up. Without this, each is independent.
#[derive(Clone, Copy, Debug)]
pub struct Stacking {
    pub(super) by_source: bool,
    pub(super) limit: u32,
    pub(super) restarts_duration: bool,
    pub(super) restarts_period: bool,
    pub(super) expiry: StackExpiry,
    pub(super) overflow: StackOverflow,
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
            restarts_duration: true,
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
        keep_duration() => restarts_duration = false;
        /// A new application leaves the running period alone.
        keep_period() => restarts_period = false;
        /// What the end of the duration does. The default clears the stack.
        expiry(expiry: StackExpiry) => expiry = expiry;
        /// What an application does to a full stack. The default refreshes it.
        overflow(overflow: StackOverflow) => overflow = overflow;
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
