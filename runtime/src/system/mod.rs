//! Owns the actors and runs a tick: the order of a step, one reaction loop, and thin calls. The rules
//! live in the modules before it.

mod abilities;
mod activity;
mod actors;
mod attributes;
mod digests;
mod effects;
mod features;
mod forecast;
mod givers;
mod init;
mod input;
mod outbox;
mod pawn;
mod react;
mod remote;
mod restore;
mod spawns;
mod step;
mod tags;
mod targeting;
mod time;
mod tuning;

pub use actors::ChangeMark;
pub(crate) use digests::{Digest, Versions};
#[cfg(feature = "save")]
pub(crate) use features::Features;
pub use forecast::Forecast;
pub use givers::Giver;
pub use outbox::Emitted;
#[cfg(feature = "net")]
pub(crate) use remote::Birth;
#[cfg(feature = "net")]
pub(crate) use remote::Command;
#[cfg(feature = "net")]
pub(crate) use remote::Predicting;
#[cfg(feature = "net")]
pub(crate) use remote::Remote;
#[cfg(feature = "net")]
pub(crate) use remote::Serving;
#[cfg(feature = "net")]
pub(crate) use remote::Start;
pub(crate) use remote::{Note, Supply};
pub(crate) use restore::Globals;
pub use tags::AddTagError;
pub use targeting::TargetedRefusal;
pub use time::InvalidTimelineRate;
pub use tuning::MissingRows;

use crate::ability::listen::Topic;
use crate::actor::Actor;
use crate::effect::World;
use crate::event::Fault;
use crate::id::hash::mix;
use crate::id::{RunId, registry};
use crate::random::Secret;
use crate::store::Watchers;

/// All of a game's actors, with their tags, attributes, effects and running abilities.
///
/// Only [`step`](Self::step), [`settle`](Self::settle) and the other calls that take the game run
/// scripts. The rest change state at once, and queue any script that they wake. The same calls give
/// the same state, bit for bit, and a clone carries on exactly as the original would.
pub struct AbilitySystem {
    world: World<Actor>,
    seed: u64,
    /// The secret seed that the game gave, or 0.
    secret: u64,
    features: features::Features,
    agenda: step::Agenda,
    /// The actors whose runs may listen to each topic on another actor.
    listeners: Watchers<Topic>,
    reactions: react::Buffers,
    messages: outbox::Messages,
    queue_limit: usize,
    remote: Option<Box<remote::Remote>>,
    scratch: forecast::Scratch,
    digests: digests::Digests,
}

// The digests come first: a checksum on another thread must not leave them with a later epoch than
// the copy of the world has.
clone_in_place!(AbilitySystem {
    digests,
    world,
    seed,
    secret,
    features,
    agenda,
    listeners,
    reactions,
    messages,
    queue_limit,
    remote,
    scratch
});

impl AbilitySystem {
    /// An empty system that takes `tick_rate` steps a second.
    ///
    /// If two declarations share a name, or two tags differ only in case, its first events are
    /// faults that say so.
    ///
    /// # Panics
    /// If `tick_rate` is zero.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// let mut system = AbilitySystem::new(60);
    /// (0..30).for_each(|_| system.step(&())); // half a second
    /// assert_eq!(system.tick(), 30);
    /// ```
    pub fn new(tick_rate: u32) -> Self {
        assert!(tick_rate > 0, "a system needs at least one tick a second");
        let mut system = Self {
            world: World::new(tick_rate),
            seed: 0,
            secret: 0,
            features: features::Features::default(),
            agenda: step::Agenda::default(),
            listeners: Watchers::default(),
            reactions: react::Buffers::default(),
            messages: outbox::Messages::default(),
            queue_limit: outbox::DEFAULT_LIMIT,
            remote: None,
            scratch: forecast::Scratch::default(),
            digests: digests::Digests::default(),
        };
        let names = registry::clashes().into_iter().map(Fault::NameClash);
        for fault in names.chain(crate::tag::clashes().into_iter().map(Fault::TagClash)) {
            system.fault(None, fault);
        }
        system
    }

    /// Sets the seed of the actors that are spawned from now on. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the seed of [`secret_random`](crate::RunContext::secret_random). A server that is given
    /// one uses it for all its secret draws, in place of one of its own, so a match can be played
    /// again. Whoever knows or guesses it can foresee them.
    #[must_use]
    pub fn with_secret(mut self, secret: u64) -> Self {
        self.secret = mix(secret, 0);
        self.world.secret = self.world.secret.and(Some(Secret::from_seed(self.secret)));
        self
    }

    /// How many steps there have been.
    pub fn tick(&self) -> u64 {
        self.world.tick
    }

    /// How many steps make a second.
    pub fn tick_rate(&self) -> u32 {
        self.world.rate
    }

    /// For reading. Every change goes through [`Self::change_world`] or [`Self::cast`].
    #[inline]
    pub(crate) fn world(&self) -> &World<Actor> {
        &self.world
    }

    pub(crate) fn seed(&self) -> u64 {
        self.seed
    }

    /// The secret seed that the game gave, or 0.
    pub(crate) fn secret(&self) -> u64 {
        self.secret
    }

    /// The run whose script is executing.
    pub(crate) fn executing(&self) -> Option<RunId> {
        self.agenda.executing
    }
}

impl std::fmt::Debug for AbilitySystem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let actors = self.actors().count();
        f.debug_struct("AbilitySystem")
            .field("tick", &self.tick())
            .field("actors", &actors)
            .finish_non_exhaustive()
    }
}
