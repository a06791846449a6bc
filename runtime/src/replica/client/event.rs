//! What a client tells the game.

use crate::ability::Refusal;
use crate::id::{AbilityRef, ActorId, RunId};
use crate::replica::codec::EncodeError;
use crate::replica::manifest::Mismatch;
use crate::replica::message::Departure;

/// Something that happened to a [`Client`](crate::net::Client).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ClientEvent {
    /// The server accepted the handshake.
    Joined,
    /// The server is another build, or has packs that this one cannot load. The connection is over.
    #[non_exhaustive]
    Refused {
        /// What differs.
        mismatch: Mismatch,
    },
    /// The server fell silent, or sent what cannot be read. The connection is over.
    #[non_exhaustive]
    Lost {
        /// Which of the two.
        reason: Departure,
    },
    /// An actor is now in the system. When it leaves, the system reports it despawned.
    #[non_exhaustive]
    Appeared {
        /// Which.
        actor: ActorId,
    },
    /// This client now commands and predicts the actor.
    #[non_exhaustive]
    Gained {
        /// Which.
        actor: ActorId,
    },
    /// This client now only watches the actor.
    #[non_exhaustive]
    Yielded {
        /// Which.
        actor: ActorId,
    },
    /// The server began a run that was predicted. The run may still go otherwise there, which is
    /// then [`Corrected`](Self::Corrected).
    #[non_exhaustive]
    Confirmed {
        /// The prediction's key.
        run: RunId,
        /// Which ability.
        ability: AbilityRef,
    },
    /// The server did not begin a run that was predicted. All that it did is undone.
    #[non_exhaustive]
    Rejected {
        /// The prediction's key.
        run: RunId,
        /// Which ability.
        ability: AbilityRef,
        /// The server's reason, or [`Refusal::Network`] if it gave none.
        refusal: Refusal,
    },
    /// The prediction for `tick` was wrong, and the ticks since are being replayed.
    #[non_exhaustive]
    Corrected {
        /// The tick of the server's state.
        tick: u64,
    },
    /// The server has loaded or restored its system. The tick and the actors are now as they are
    /// there, and nothing that was predicted before will be confirmed.
    Restored,
    /// The system now has other content, which is the server's. The actors' own events tell what
    /// that has changed in them.
    Reloaded,
    /// The link cannot carry all that this client should be sent. It goes on ticking. Its own
    /// actors come first, and the others less often.
    Congested,
    /// The link has caught up.
    Relieved,
    /// Part of an actor's state could not be read, as when it has a tag made at run time that this
    /// machine lacks. That part stays as it was. A message or an event that cannot be read is skipped.
    #[non_exhaustive]
    Unreadable {
        /// The actor's [`index`](ActorId::index).
        index: usize,
    },
    /// A command was not sent.
    #[non_exhaustive]
    Unsendable {
        /// Whom it was for.
        actor: ActorId,
        /// Why.
        error: EncodeError,
    },
}

/// A tick that the game must simulate: move the world, then step the system once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[must_use]
pub struct Tick {
    pub(super) number: u64,
    pub(super) replay: bool,
}

impl Tick {
    /// What the system's tick will be after the step.
    pub fn number(self) -> u64 {
        self.number
    }

    /// Whether it has been simulated before. If so, read no new input and draw nothing.
    pub fn is_replay(self) -> bool {
        self.replay
    }
}
