//! Who may see a value, which attributes, effects and cues all say.

/// Which machines are sent a value.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Replication {
    /// It never leaves the server.
    Server,
    /// The client that owns the actor.
    Owner,
    /// Every client that sees the actor.
    #[default]
    Everyone,
}

impl Replication {
    /// Whichever of the two reaches fewer machines.
    pub(crate) fn stricter(self, other: Self) -> Self {
        match (self, other) {
            (Self::Server, _) | (_, Self::Everyone) => self,
            _ => other,
        }
    }
}
