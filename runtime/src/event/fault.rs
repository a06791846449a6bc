//! Mistakes that no call could return.

use super::error::EffectError;
use crate::attribute::AttributeError;
use crate::id::{AbilityRef, EffectRef, FeatureRef, NameClash, StaleActor};
use crate::tag::{Tag, TagClash};

/// A mistake that the system has contained.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// The game's code panicked. A script's run is ended.
    #[error("`{culprit}` panicked: {message}")]
    #[non_exhaustive]
    Panicked {
        /// The name of the ability, effect, attribute or feature.
        culprit: &'static str,
        /// The panic's message.
        message: Box<str>,
    },
    /// An ability kept starting, waking or looping within one tick, and was stopped.
    #[error("`{0}` is in a chain that does not end within the tick; add a wait or a cooldown")]
    RunawayAbility(AbilityRef),
    /// Effects kept causing or changing one another, and the chain was cut.
    #[error("effects keep causing or changing one another; the chain was cut")]
    RunawayEffects,
    /// Spawns kept making spawns, or there were too many. The run that asked for more was ended.
    #[error("`{0}` spawns without end; give its spawns a life or a cap, and end their chain")]
    RunawaySpawns(AbilityRef),
    /// The game called `spawn` on a client's system. No other machine has that actor.
    #[error(
        "`spawn` was called on a client, so the server lacks this actor; spawn it on the server"
    )]
    SpawnedOnClient,
    /// An ability did something that cannot be done.
    #[error("`{ability}` {problem}")]
    #[non_exhaustive]
    Ability {
        /// The ability.
        ability: AbilityRef,
        /// What it did.
        problem: Box<str>,
    },
    /// An init feature's handler failed. The feature rests until the game retries it.
    #[error("`{feature}` {problem}")]
    #[non_exhaustive]
    Feature {
        /// The feature.
        feature: FeatureRef,
        /// What went wrong.
        problem: Box<str>,
    },
    /// An effect could not be applied or worked out.
    #[error("`{0}` failed: {1}")]
    Effect(EffectRef, EffectError),
    /// A script, an execution or a hook could not send an event.
    #[error(transparent)]
    Send(SendError),
    /// A write was refused.
    #[error(transparent)]
    Attribute(AttributeError),
    /// A queue passed its limit unread, and lost this many of its oldest entries.
    #[error("{0} unread events, cues or messages were dropped; take them after each step")]
    Overflow(usize),
    /// Two declarations share a name.
    #[error(transparent)]
    NameClash(NameClash),
    /// Two tags differ only in case.
    #[error(transparent)]
    TagClash(TagClash),
}

/// A gameplay event could not be sent. Nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SendError {
    /// The actor is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// The magnitude of the event with this tag is NaN or infinite.
    #[error("the event `{0}` has a magnitude that is not a finite number")]
    NotFinite(Tag),
}
