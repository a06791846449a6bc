//! Tag rules that an actor lays over its abilities' own.

use serde::{Deserialize, Serialize};

use crate::tag::{Tag, TagSet};

/// Rules for every ability that has one tag, or a tag under it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Relationship {
    pub(crate) tag: Tag,
    pub(crate) blocks: TagSet,
    pub(crate) cancels: TagSet,
    pub(crate) requires: TagSet,
    pub(crate) blocked_by: TagSet,
}

macro_rules! lists {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub fn $name(mut self, tags: impl IntoIterator<Item = Tag>) -> Self {
            self.$name.extend(tags);
            self
        }
    )*};
}

impl Relationship {
    /// No rules yet, for the abilities tagged `tag`.
    pub fn new(tag: Tag) -> Self {
        let [blocks, cancels, requires, blocked_by] = Default::default();
        Self { tag, blocks, cancels, requires, blocked_by }
    }

    lists! {
        /// While they run, abilities with any of these tags cannot start.
        blocks;
        /// When they start, abilities with any of these tags are cancelled.
        cancels;
        /// They start only if the owner has all of these tags.
        requires;
        /// They do not start if the owner has any of these tags.
        blocked_by;
    }
}

/// A list of [`Relationship`]s, which actors share. All that match an ability hold for it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TagRelationships {
    rows: Option<std::sync::Arc<Vec<Relationship>>>,
}

impl TagRelationships {
    /// The mapping with these rows.
    pub fn new(rows: impl IntoIterator<Item = Relationship>) -> Self {
        Self { rows: Some(Vec::from_iter(rows).into()) }
    }

    #[inline]
    pub(crate) fn rows(&self) -> &[Relationship] {
        self.rows.as_deref().map_or(&[], Vec::as_slice)
    }
}
