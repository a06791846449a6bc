//! Why an ability cannot start.

use std::fmt;
use std::sync::Arc;

use super::MagnitudeError;
use crate::attribute::Attribute;
use crate::id::StaleActor;
use crate::tag::Tag;
use crate::time::Elapsed;

/// A reason why an ability cannot start or commit. They are checked in this order.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Refusal {
    /// The actor is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// The actor does not have the ability, or it is about to be revoked.
    #[error("the ability is not granted")]
    NotGranted,
    /// A client asked for an ability that no input starts, and that lacks `client_starts`.
    #[error("a client may not start it; bind it to an input, or declare it with `client_starts`")]
    ClosedToClients,
    /// A client asked for an ability that only an input starts, while input is blocked.
    #[error("the actor's input is blocked")]
    InputBlocked,
    /// The actor has no avatar.
    #[error("the actor has no avatar")]
    NoAvatar,
    /// This machine may not start it.
    #[error("the ability may not be started from this machine")]
    Network,
    /// The game has suspended all of the actor's abilities.
    #[error("the actor's abilities are suspended")]
    Suspended,
    /// Its own cooldown is running, and it has no charge left.
    #[error("on cooldown for {left}")]
    #[non_exhaustive]
    OnCooldown {
        /// Until the next charge.
        left: Elapsed,
    },
    /// The actor has the tag of one of its shared cooldowns.
    #[error("on the shared cooldown `{0}`")]
    OnSharedCooldown(Tag),
    /// A cost cannot be paid.
    #[error("needs {needed} {price} but has {available}")]
    #[non_exhaustive]
    CannotAfford {
        /// What it costs.
        price: Price,
        /// How much, all costs of that kind summed.
        needed: f32,
        /// How much can be spent.
        available: f32,
    },
    /// A cost or a cooldown could not be worked out, or `can_activate` or a currency panicked.
    // This is the only variant with a destructor, which keeps dropping a list of events cheap.
    #[error(transparent)]
    Faulted(Arc<MagnitudeError>),
    /// The actor lacks a required tag.
    #[error("requires the tag `{0}`")]
    MissingTag(Tag),
    /// The actor has a tag that forbids it.
    #[error("blocked by the tag `{0}`")]
    BlockedByTag(Tag),
    /// The actor's tags do not match `requires_query`.
    #[error("the actor's tags do not match the ability's query")]
    QueryUnmet,
    /// A running ability or an effect blocks abilities with this tag.
    #[error("abilities tagged `{0}` are blocked")]
    AbilityBlocked(Tag),
    /// The event's instigator has the wrong tags.
    #[error("the event's instigator has the wrong tags")]
    SourceUnmet,
    /// The event's target has the wrong tags.
    #[error("the event's target has the wrong tags")]
    TargetUnmet,
    /// The ability's own `can_activate` refused, for this reason.
    #[error("refused with `{0}`")]
    Custom(Tag),
    /// An exclusive, blocking ability is running.
    #[error("an exclusive ability is running")]
    GroupBlocked,
    /// It is running, and is neither `concurrent` nor `retrigger`.
    #[error("the ability is running already")]
    AlreadyRunning,
    /// `commit` was called, but the ability paid when it started.
    #[error("`commit` needs `manual_commit` in the ability's declaration")]
    NotManual,
}

impl Refusal {
    pub(crate) fn panicked(message: Box<str>) -> Self {
        MagnitudeError::Panicked(message).into()
    }
}

impl From<MagnitudeError> for Refusal {
    fn from(error: MagnitudeError) -> Self {
        Self::Faulted(error.into())
    }
}

/// What a cost is paid in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Price {
    /// An attribute of the owner.
    Attribute(Attribute),
    /// An attribute of the grant's item.
    ItemAttribute(Attribute),
    /// Stacks of a tag that the game added to the owner.
    Tag(Tag),
    /// Stacks of a tag that the game added to the grant's item.
    ItemTag(Tag),
    /// A [`Currency`](crate::ability::Currency), by its name.
    Currency(&'static str),
}

impl fmt::Display for Price {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attribute(attribute) => write!(f, "`{attribute}`"),
            Self::ItemAttribute(attribute) => write!(f, "of its item's `{attribute}`"),
            Self::Tag(tag) => write!(f, "`{tag}`"),
            Self::ItemTag(tag) => write!(f, "of its item's `{tag}`"),
            Self::Currency(name) => f.write_str(name),
        }
    }
}
