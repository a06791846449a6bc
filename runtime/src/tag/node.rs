//! One tag, and all that can be asked of it without the registry.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

use serde::de::{self, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::id::hash::{hash_name, mix};

/// What a [`Tag`] points to. The macros make one a tag.
// Equality is derived, and so structural, because only then can a tag be a `match` pattern.
#[derive(PartialEq, Eq)]
pub struct TagNode {
    hash: u64,
    name: &'static str,
    parent: Option<Tag>,
}

impl TagNode {
    /// `name` is the whole dotted path: the parent's name, a dot and one more segment.
    pub const fn new(name: &'static str, parent: Option<Tag>) -> Self {
        // Only the last segment is hashed, as the compiler interprets this for every tag.
        let hash = match parent {
            Some(parent) => mix(parent.0.hash, hash_name(name.split_at(parent.0.name.len()).1)),
            None => hash_name(name),
        };
        // Never zero, which marks a free slot among an actor's counts.
        Self { hash: hash | 1 << 63, name, parent }
    }

    /// As [`Self::new`] with a parent, in fewer tokens.
    pub const fn child(name: &'static str, parent: Tag) -> Self {
        Self::new(name, Some(parent))
    }

    /// The tag of this node.
    pub const fn tag(&'static self) -> Tag {
        Tag(self)
    }
}

/// A gameplay tag: a dotted name such as `Status.Stunned`.
///
/// A tag is one word, works in constants and as a `match` pattern, and equals every tag of the same
/// name, whichever crate declares it. Tags sort by name, and are saved by name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Tag(&'static TagNode);

impl Tag {
    /// The whole dotted name.
    #[inline]
    pub const fn name(self) -> &'static str {
        self.0.name
    }

    /// `A.B` for `A.B.C`, and `None` for `A`.
    #[inline]
    pub const fn parent(self) -> Option<Tag> {
        self.0.parent
    }

    /// This tag, then each ancestor, nearest first.
    #[inline]
    pub fn lineage(self) -> impl Iterator<Item = Tag> + Clone {
        std::iter::successors(Some(self), |tag| tag.parent())
    }

    /// Whether this is exactly `other`. It is `==`, but faster, and works in constants.
    #[inline]
    pub const fn is(self, other: Tag) -> bool {
        self.0.hash == other.0.hash
    }

    /// Whether this is `ancestor` or lies below it: `A.B` matches `A`, but not the reverse.
    #[inline]
    pub const fn matches(self, ancestor: Tag) -> bool {
        let mut tag = self;
        while !tag.is(ancestor) {
            match tag.parent() {
                Some(parent) => tag = parent,
                None => return false,
            }
        }
        true
    }

    /// A hash of the name: never zero, and the same in every build.
    #[inline]
    pub(crate) const fn hash_bits(self) -> u64 {
        self.0.hash
    }
}

/// A type whose every value stands for a tag, such as an enum of movement modes.
///
/// [`tagged`](crate::tagged) implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` does not map to tags",
    note = "put `#[tagged]` on the enum, and `#[tag(…)]` on each variant"
)]
pub trait Tagged {
    /// Every tag that a value can stand for.
    const TAGS: &'static [Tag];

    /// The tag of this value.
    fn tag(&self) -> Tag;
}

impl Ord for Tag {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.name().cmp(other.name())
    }
}

impl PartialOrd for Tag {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Hash for Tag {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.hash_bits());
    }
}

impl fmt::Display for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Tag {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Tag {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct("Tag", self.name())
    }
}

/// Looks the name up as [`Tag::find`] does. It never creates a tag.
impl<'de> Deserialize<'de> for Tag {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct("Tag", KnownName)
    }
}

struct KnownName;

impl<'de> Visitor<'de> for KnownName {
    type Value = Tag;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a tag's name")
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Tag, D::Error> {
        inner.deserialize_str(self)
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Tag, E> {
        Tag::find(name).map_err(|error| crate::id::lookup::failed(name, error))
    }
}
