//! Why an attribute could not be read or written.

use super::Attribute;
use crate::id::StaleActor;

/// An attribute could not be added, read or written. Nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum AttributeError {
    /// The actor is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// The actor lacks the attribute.
    #[error("the actor has no `{0}`; add its set with `add_attributes`")]
    Missing(Attribute),
    /// The actor has the attribute's set already.
    #[error("the actor has `{0}` already")]
    AlreadyAdded(Attribute),
    /// The value was NaN or infinite.
    #[error("`{0}` was given a value that is not a finite number")]
    NotFinite(Attribute),
    /// The attribute's base comes from its formula.
    #[error("`{0}` is derived from other attributes; change those, or give it a lasting modifier")]
    Derived(Attribute),
    /// Ranges, formulas or hooks lead from the attribute back to itself.
    #[error("`{0}` depends on itself through ranges, formulas or hooks")]
    Cycle(Attribute),
}
