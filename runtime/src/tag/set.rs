//! Sets of tags, and the questions that every holder of tags answers.

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize};
use smallvec::SmallVec;

use super::Tag;

/// Something that holds tags. Only the holder expands: `{A.B}` has `A`, but `{A}` has no `A.B`.
pub trait HasTags {
    /// Whether `tag` or one of its descendants is held.
    fn has(&self, tag: Tag) -> bool;

    /// Whether `tag` itself is held.
    fn has_exact(&self, tag: Tag) -> bool;

    /// Whether it [has](Self::has) one of `tags`. False for an empty list.
    #[inline]
    fn has_any(&self, tags: &[Tag]) -> bool {
        tags.iter().any(|&tag| self.has(tag))
    }

    /// Whether it [has](Self::has) each of `tags`. True for an empty list.
    #[inline]
    fn has_all(&self, tags: &[Tag]) -> bool {
        tags.iter().all(|&tag| self.has(tag))
    }

    /// Whether one of `tags` is itself held. False for an empty list.
    #[inline]
    fn has_any_exact(&self, tags: &[Tag]) -> bool {
        tags.iter().any(|&tag| self.has_exact(tag))
    }

    /// Whether each of `tags` is itself held. True for an empty list.
    #[inline]
    fn has_all_exact(&self, tags: &[Tag]) -> bool {
        tags.iter().all(|&tag| self.has_exact(tag))
    }
}

impl HasTags for [Tag] {
    #[inline]
    fn has(&self, tag: Tag) -> bool {
        self.iter().any(|held| held.matches(tag))
    }

    #[inline]
    fn has_exact(&self, tag: Tag) -> bool {
        self.iter().any(|held| held.is(tag))
    }
}

macro_rules! forward_has_tags {
    ($([$($generics:tt)*] $holder:ty => $inner:ty;)*) => {$(
        impl<$($generics)*> HasTags for $holder {
            #[inline]
            fn has(&self, tag: Tag) -> bool {
                <$inner>::has(self, tag)
            }

            #[inline]
            fn has_exact(&self, tag: Tag) -> bool {
                <$inner>::has_exact(self, tag)
            }
        }
    )*};
}

forward_has_tags! {
    [T: HasTags + ?Sized] &T => T;
    [const N: usize] [Tag; N] => [Tag];
    [] Vec<Tag> => [Tag];
    [] TagSet => [Tag];
}

/// A set of explicit tags, sorted by name. It derefs to a slice, and two tags fit without a heap.
#[derive(Default, PartialEq, Eq, Hash, Serialize)]
#[serde(transparent)]
pub struct TagSet {
    tags: SmallVec<[Tag; 2]>,
}

clone_in_place!(TagSet { tags });

impl TagSet {
    /// An empty set.
    pub const fn new() -> Self {
        Self { tags: SmallVec::new_const() }
    }

    /// Adds `tag`, and says whether it is new.
    pub fn insert(&mut self, tag: Tag) -> bool {
        self.tags.binary_search(&tag).map_err(|place| self.tags.insert(place, tag)).is_err()
    }

    /// Takes out exactly `tag`, and says whether it was there. Its descendants stay.
    pub fn remove(&mut self, tag: Tag) -> bool {
        self.tags.binary_search(&tag).map(|place| self.tags.remove(place)).is_ok()
    }

    /// Keeps only the tags that `keep` accepts.
    pub fn retain(&mut self, mut keep: impl FnMut(Tag) -> bool) {
        self.tags.retain(|tag| keep(*tag));
    }

    /// Takes out every tag, and keeps the buffer.
    #[inline]
    pub fn clear(&mut self) {
        self.tags.clear();
    }

    /// The explicit tags, by name.
    #[inline]
    pub fn iter(&self) -> std::iter::Copied<std::slice::Iter<'_, Tag>> {
        self.tags.iter().copied()
    }

    /// The explicit tags, by name.
    #[inline]
    pub fn as_slice(&self) -> &[Tag] {
        &self.tags
    }

    pub(crate) fn reserve(&mut self, total: usize) {
        self.tags.reserve(total.saturating_sub(self.tags.len()));
    }

    /// Replaces the contents with tags that are already sorted and distinct.
    #[inline]
    pub(super) fn set_sorted(&mut self, tags: impl Iterator<Item = Tag>) {
        self.tags.clear();
        self.tags.extend(tags);
    }
}

impl std::ops::Deref for TagSet {
    type Target = [Tag];

    #[inline]
    fn deref(&self) -> &[Tag] {
        &self.tags
    }
}

impl Extend<Tag> for TagSet {
    fn extend<I: IntoIterator<Item = Tag>>(&mut self, tags: I) {
        let before = self.tags.len();
        self.tags.extend(tags);
        if self.tags.len() > before {
            self.tags.sort_unstable();
            self.tags.dedup_by(|a, b| a.is(*b));
        }
    }
}

impl<'a> Extend<&'a Tag> for TagSet {
    fn extend<I: IntoIterator<Item = &'a Tag>>(&mut self, tags: I) {
        self.extend(tags.into_iter().copied());
    }
}

impl FromIterator<Tag> for TagSet {
    fn from_iter<I: IntoIterator<Item = Tag>>(tags: I) -> Self {
        let mut set = Self::new();
        set.extend(tags);
        set
    }
}

impl From<&[Tag]> for TagSet {
    fn from(tags: &[Tag]) -> Self {
        tags.iter().copied().collect()
    }
}

impl<const N: usize> From<[Tag; N]> for TagSet {
    fn from(tags: [Tag; N]) -> Self {
        tags.into_iter().collect()
    }
}

impl<'a> IntoIterator for &'a TagSet {
    type Item = Tag;
    type IntoIter = std::iter::Copied<std::slice::Iter<'a, Tag>>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}

impl fmt::Debug for TagSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self).finish()
    }
}

impl fmt::Display for TagSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl<'de> Deserialize<'de> for TagSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Sorted again, as redirects may have reordered or merged the names.
        Vec::<Tag>::deserialize(deserializer).map(Self::from_iter)
    }
}
