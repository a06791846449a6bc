//! Why a feature does not move, and why a call about features is refused.

use std::borrow::Cow;
use std::fmt;

use crate::id::{FeatureRef, NameClash, StaleActor};
use crate::tag::Tag;

/// One thing that keeps a feature from its next state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Blocker {
    /// The actor has no avatar.
    NoAvatar,
    /// The game has not provided this fact.
    Fact(Tag),
    /// Another feature has not reached a state.
    #[non_exhaustive]
    Feature {
        /// The other feature.
        feature: FeatureRef,
        /// The state that it must reach.
        state: Tag,
    },
    /// The feature that it waits for has been removed.
    Removed(FeatureRef),
    /// Only an explicit transition enters the state.
    Transition,
    /// The feature's guard refuses, for this reason.
    Guard(Cow<'static, str>),
    /// The feature's handler is running, and has asked about its own feature.
    Entering,
    /// The feature's guard or handler failed, and it rests until the game retries it.
    Fault,
}

impl fmt::Display for Blocker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoAvatar => f.write_str("the actor has no avatar"),
            Self::Fact(fact) => write!(f, "{fact} is not provided"),
            Self::Feature { feature, state } => write!(f, "{feature} has not reached {state}"),
            Self::Removed(feature) => write!(f, "{feature} has been removed"),
            Self::Transition => f.write_str("it takes an explicit transition"),
            Self::Guard(reason) => f.write_str(reason),
            Self::Entering => f.write_str("its handler is running"),
            Self::Fault => f.write_str("its guard or handler failed"),
        }
    }
}

/// A feature that cannot enter its next state, and everything that it waits for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stall {
    /// The feature.
    pub feature: FeatureRef,
    /// The state that it would enter next.
    pub next: Tag,
    /// What is in the way. There is at least one.
    pub blockers: Vec<Blocker>,
}

impl fmt::Display for Stall {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} cannot enter {}: {}", self.feature, self.next, joined(&self.blockers, "; "))
    }
}

fn joined(items: &[impl ToString], separator: &str) -> String {
    items.iter().map(ToString::to_string).collect::<Vec<_>>().join(separator)
}

/// Features could not be added or moved.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InitError {
    /// The actor does not exist.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// The avatar has another feature of the same name.
    #[error(transparent)]
    Clash(#[from] NameClash),
    /// A new feature waits for one that the avatar lacks.
    #[error("{feature} waits for {awaited}, which the avatar lacks; add that first")]
    #[non_exhaustive]
    AwaitsAbsent {
        /// The new feature.
        feature: FeatureRef,
        /// The feature that it waits for.
        awaited: FeatureRef,
    },
    /// The features would wait for each other for ever.
    #[error("a wait cycle runs through {}", joined(features, ", "))]
    #[non_exhaustive]
    Cycle {
        /// Each waits for the next, and the last for the first.
        features: Vec<FeatureRef>,
    },
    /// The avatar does not have the feature.
    #[error("the avatar lacks the feature {0}")]
    NoSuchFeature(FeatureRef),
    /// The feature is not in the state that the transition leaves.
    #[error("{feature} is in {}, not {expected}", actual.map_or("no state", Tag::name))]
    #[non_exhaustive]
    WrongState {
        /// The feature.
        feature: FeatureRef,
        /// The state that the transition leaves.
        expected: Tag,
        /// The state that it is in.
        actual: Option<Tag>,
    },
    /// A wait or the guard holds the feature back, or its handler failed.
    #[error("{0}")]
    Stalled(Stall),
}
