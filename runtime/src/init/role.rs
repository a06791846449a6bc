//! What this machine is to an actor, and who controls it.

use serde::{Deserialize, Serialize};

/// This machine's part in simulating an actor.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Role {
    /// The server, or a game with no network.
    #[default]
    Authority,
    /// The client that owns the actor, and predicts it.
    Owner,
    /// A client that only watches the actor.
    Proxy,
}

/// Who controls an actor, as this machine sees it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Controller {
    /// Nobody, or nobody that this machine knows of.
    #[default]
    None,
    /// A player at this machine.
    LocalPlayer,
    /// A player at another machine.
    RemotePlayer,
    /// The game's own code.
    Bot,
}

/// An actor's role and controller, which decide what this machine may do for it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Ownership {
    pub(crate) role: Role,
    pub(crate) controller: Controller,
}
