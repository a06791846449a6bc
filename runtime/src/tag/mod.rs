//! Gameplay tags: dotted names such as `Status.Stunned`, with sets, counts and queries over them.
//!
//! Declare tags with [`gameplay_tags`](crate::gameplay_tags). A tag *matches* itself and each of
//! its ancestors, so whoever holds `Status.Stunned` also has `Status`.

mod counts;
mod error;
mod node;
mod query;
mod registry;
mod requirement;
mod set;
mod table;

pub use counts::TagCounts;
pub use error::{InvalidTagName, TagClash, TagError, TagOverflow};
pub use node::{Tag, Tagged};
pub use query::{OwnedTagQuery, TagQuery};

#[cfg(feature = "content")]
pub(crate) use registry::StagedTags;
#[cfg(any(feature = "files", feature = "net"))]
pub(crate) use registry::all;
pub(crate) use registry::clashes;
#[cfg(feature = "files")]
pub(crate) use registry::{add_all, redirects};
pub use requirement::TagRequirement;
pub use set::{HasTags, TagSet};
pub use table::TagTable;

pub(crate) mod support {
    pub use super::node::TagNode;
    pub use super::table::{AmbiguousTag, TagRegistration};
}
