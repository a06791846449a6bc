//! What each version of the format stores, and the migrations from one version to the next.

mod convert;
pub(super) mod v1;

use serde::de::DeserializeOwned;

pub(super) use self::convert::{Deferred, Salvaged, Stores};
/// The version that this build writes. Only its types convert to the runtime's.
pub(super) use self::v1 as latest;
use super::LoadError;
use super::recovery::{Losses, Recovery};
use super::tree::Node;

/// The contents, an entry or a record, in the form that they have had since some version of the format.
pub(super) trait Versioned: DeserializeOwned {
    /// The first version with this form.
    const SINCE: u32;
    /// The form that it replaced. In version 1 that is `Self`.
    type Previous: Versioned;

    fn migrate(previous: Self::Previous) -> Self;

    /// Decodes `node` in the form of `version`, and migrates it step by step to this form.
    fn decode<'t>(
        version: u32,
        node: &'t Node<'t>,
        recovery: &Recovery<'t>,
    ) -> Result<(Self, Losses), LoadError> {
        if version >= Self::SINCE {
            return recovery.decode(node);
        }
        let (previous, losses) = Self::Previous::decode(version, node, recovery)?;
        Ok((Self::migrate(previous), losses))
    }
}

#[cfg(test)]
mod tests;
