//! Owns the actors and runs a tick. It coordinates; the rules live in the modules before it.

mod abilities;
mod actor;
mod actors;
mod attributes;
mod context;
mod crowd;
mod effects;
mod event;
mod init;
mod input;
mod interest;
mod lookahead;
mod outbox;
mod periods;
mod react;
mod remote;
pub(crate) mod restore;
mod run;
mod script;
mod step;
mod tags;
mod targeting;
mod tuning;
mod waits;

pub use abilities::*;
pub(crate) use actor::Actor;
pub use actors::ChangeMark;
pub use attributes::{Breakdown, BreakdownPart};
pub use context::{AbilityContext, RunContext, Targets};
pub use event::{Event, Fault};
pub use init::*;
pub use outbox::Emitted;
pub use run::Topic;
pub(crate) use run::{Held, Run, Wake};
pub use script::{Either, IntoCursor, ListCursor, Race, Script, Wait};
pub(crate) use step::Agenda;
pub use tags::*;
pub use targeting::*;
pub use tuning::*;
pub use waits::*;
#[cfg(feature = "net")]
pub(crate) use {
    actor::Task,
    remote::{Command, Predicting, Remote, Serving, Start},
};

use crate::effect::World;
use crate::id::hash::mix;
use crate::id::registry;
use crate::random::Secret;

pub(crate) mod support {
    pub use super::abilities::support::*;
    pub use super::init::support::*;
    pub use super::script::support::*;
}

/// All of a game's actors, with their tags, attributes, effects and running abilities.
///
/// Only [`step`](Self::step), [`settle`](Self::settle) and the other calls that take the game run
/// scripts. The rest change state at once, and queue any script that they wake. The same calls give
/// the same state, bit for bit, and a clone carries on exactly as the original would.
pub struct AbilitySystem {
    pub(crate) world: World<Actor>,
    pub(crate) seed: u64,
    /// The secret seed that the game gave, or 0.
    pub(crate) secret: u64,
    pub(crate) agenda: step::Agenda,
    pub(crate) messages: outbox::Messages,
    pub(crate) queue_limit: usize,
    pub(crate) remote: Option<Box<remote::Remote>>,
    spares: run::Spares,
}

clone_in_place!(AbilitySystem {
    world,
    seed,
    secret,
    agenda,
    messages,
    queue_limit,
    remote,
    spares
});

impl AbilitySystem {
    /// An empty system that takes `tick_rate` steps a second.
    ///
    /// If two declarations share a name, or two tags differ only in case, its first events are
    /// faults that say so.
    ///
    /// # Panics
    /// If `tick_rate` is zero.
    pub fn new(tick_rate: u32) -> Self {
        assert!(tick_rate > 0, "a system needs at least one tick a second");
        let mut system = Self {
            world: World::new(tick_rate),
            seed: 0,
            secret: 0,
            agenda: step::Agenda::default(),
            messages: outbox::Messages::default(),
            queue_limit: outbox::DEFAULT_LIMIT,
            remote: None,
            spares: run::Spares::default(),
        };
        let names = registry::clashes().into_iter().map(Fault::NameClash);
        for fault in names.chain(crate::tag::clashes().into_iter().map(Fault::TagClash)) {
            system.fault(None, fault);
        }
        system.react();
        system
    }

    /// Sets the seed of the actors that are spawned from now on. The default is 0.
    #[must_use]
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets the seed of [`RunContext::secret_random`]. A server that is given one uses it for all
    /// its secret draws, in place of one of its own, so a match can be played again. Whoever knows
    /// or guesses it can foresee them.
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
