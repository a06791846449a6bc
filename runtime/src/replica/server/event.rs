//! What a server tells the game.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::id::ActorId;
use crate::replica::codec::EncodeError;
use crate::replica::manifest::Mismatch;
use crate::replica::message::Departure;

/// The transport's name for a client. It must not be one that the client can choose.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ClientId(pub u64);

impl fmt::Display for ClientId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "client {}", self.0)
    }
}

/// Something that happened to a [`Server`](crate::net::Server).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum ServerEvent {
    /// A client's build matches, and it is being sent the world.
    #[non_exhaustive]
    Joined {
        /// Which.
        client: ClientId,
    },
    /// A client's build does not match. It is told how, and then times out.
    #[non_exhaustive]
    Refused {
        /// Which.
        client: ClientId,
        /// What differs.
        mismatch: Mismatch,
    },
    /// A client is gone and its input is released. It still owns its actors, should it come back.
    #[non_exhaustive]
    Left {
        /// Which.
        client: ClientId,
        /// Why.
        reason: Departure,
    },
    /// A client's link cannot carry all that it should be sent. Its own actors go first, and the
    /// rest come less often, by their priority.
    #[non_exhaustive]
    Congested {
        /// Which.
        client: ClientId,
    },
    /// A client that was congested has caught up.
    #[non_exhaustive]
    Relieved {
        /// Which.
        client: ClientId,
    },
    /// The system was loaded or restored, and the clients are following. Those whose actors are
    /// gone own nothing, and an actor that has come back has no owner.
    Restored,
    /// The content of [`plan_content`](crate::net::Server::plan_content) was due.
    #[cfg(feature = "content")]
    #[non_exhaustive]
    Reloaded {
        /// What was patched, or why the old content stays in force.
        outcome: Result<crate::save::LoadReport, crate::content::ReloadError>,
    },
    /// Part of an actor's state, or something that happened to it, cannot be sent. The rest is.
    #[non_exhaustive]
    Unsendable {
        /// Which.
        actor: ActorId,
        /// Why.
        error: EncodeError,
    },
}
