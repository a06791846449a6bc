//! One actor's counted tags.

mod totals;

use std::fmt;

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use self::totals::Totals;
use super::{HasTags, Tag, TagOverflow, TagSet};
use crate::store::Sparse;

/// The limit of the game's own counts. The rest of a `u32` is reserved for effects and runs, so
/// that adding one of their tags cannot overflow.
const LOOSE_LIMIT: u32 = u32::MAX / 2;
/// The limit of a loaded count, which includes those of effects and runs.
const LOADED_LIMIT: u32 = u32::MAX / 4 * 3;
/// Up to this many explicit tags, comparing every hash beats bisecting by name.
const SCAN_LIMIT: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
struct Explicit {
    tag: Tag,
    /// Held by effects, runs and cooldowns.
    held: u32,
    /// Added by the game itself.
    loose: u32,
}

/// The tags that an actor holds, and how many times.
///
/// Ancestors are counted too: with `A.B` twice and `A.C` once, `A` counts 3.
#[derive(Default)]
pub struct TagCounts {
    /// Sorted by name. No entry is all zeroes.
    explicit: Sparse<Vec<Explicit>>,
    /// Derived from `explicit`: every tag and ancestor.
    totals: Totals,
    /// A Bloom filter of those hashes, which answers most misses. It may keep bits of removed tags.
    filter: u64,
}

#[inline]
fn filter_bit(tag: Tag) -> u64 {
    1 << (tag.hash_bits() % 64)
}

blank!(Vec<Explicit>);
clone_in_place!(TagCounts { explicit, totals, filter });

impl TagCounts {
    /// Whether `tag` or one of its descendants is held.
    #[inline]
    pub fn has(&self, tag: Tag) -> bool {
        self.filter & filter_bit(tag) != 0 && self.count(tag) > 0
    }

    /// How many times `tag` and its descendants are held.
    #[inline]
    pub fn count(&self, tag: Tag) -> u32 {
        self.totals.get(tag.hash_bits())
    }

    /// How many times `tag` itself is held.
    #[inline]
    pub fn count_exact(&self, tag: Tag) -> u32 {
        self.entry(tag).map_or(0, |entry| entry.held + entry.loose)
    }

    /// Whether no tag is held.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.explicit.used().is_none_or(Vec::is_empty)
    }

    /// Each explicitly held tag with its exact count, by name.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (Tag, u32)> + Clone {
        self.explicit.iter().map(|entry| (entry.tag, entry.held + entry.loose))
    }

    /// How many times the game itself added exactly `tag`.
    pub(crate) fn loose(&self, tag: Tag) -> u32 {
        self.entry(tag).map_or(0, |entry| entry.loose)
    }

    /// The tags that the game itself added, with their counts, by name.
    pub(crate) fn loose_tags(&self) -> impl Iterator<Item = (Tag, u32)> {
        self.explicit.iter().filter(|entry| entry.loose > 0).map(|entry| (entry.tag, entry.loose))
    }

    /// Replaces the contents of `set` with the explicit tags.
    #[inline]
    pub(crate) fn explicit_into(&self, set: &mut TagSet) {
        set.set_sorted(self.explicit.iter().map(|entry| entry.tag));
    }

    /// Adds a count for an effect, run or cooldown. Here and below, `on_change` gets the old and
    /// new count of the tag, then of each ancestor.
    #[inline]
    pub(crate) fn add(&mut self, tag: Tag, on_change: impl FnMut(Tag, u32, u32)) {
        self.raise(Explicit { tag, held: 1, loose: 0 }, on_change);
    }

    /// Takes back a count that [`Self::add`] gave, if there is one.
    #[inline]
    pub(crate) fn remove(&mut self, tag: Tag, on_change: impl FnMut(Tag, u32, u32)) {
        self.lower(Explicit { tag, held: 1, loose: 0 }, on_change);
    }

    /// Adds such a count if it is `held`, or else takes one back.
    #[inline]
    pub(crate) fn hold(&mut self, tag: Tag, held: bool, on_change: impl FnMut(Tag, u32, u32)) {
        if held { self.add(tag, on_change) } else { self.remove(tag, on_change) }
    }

    #[inline]
    pub(crate) fn add_loose(
        &mut self,
        tag: Tag,
        count: u32,
        on_change: impl FnMut(Tag, u32, u32),
    ) -> Result<(), TagOverflow> {
        self.check_room(tag, count, LOOSE_LIMIT)?;
        self.raise(Explicit { tag, held: 0, loose: count }, on_change);
        Ok(())
    }

    /// Takes up to `count` of the game's own counts, and returns how many it took.
    #[inline]
    pub(crate) fn remove_loose(
        &mut self,
        tag: Tag,
        count: u32,
        on_change: impl FnMut(Tag, u32, u32),
    ) -> u32 {
        self.lower(Explicit { tag, held: 0, loose: count }, on_change)
    }

    #[inline]
    fn check_room(&self, tag: Tag, count: u32, limit: u32) -> Result<(), TagOverflow> {
        // No count is larger than its root's.
        let root = tag.lineage().last().unwrap_or(tag);
        if count > limit.saturating_sub(self.count(root)) {
            Err(TagOverflow { tag })
        } else {
            Ok(())
        }
    }

    #[inline]
    fn position(&self, tag: Tag) -> Option<usize> {
        if !self.has(tag) {
            None
        } else if self.explicit.len() <= SCAN_LIMIT {
            self.explicit.iter().position(|entry| entry.tag.is(tag))
        } else {
            self.explicit.binary_search_by_key(&tag, |entry| entry.tag).ok()
        }
    }

    #[inline]
    fn entry(&self, tag: Tag) -> Option<&Explicit> {
        self.position(tag).map(|place| &self.explicit[place])
    }

    #[inline]
    fn raise(&mut self, more: Explicit, mut on_change: impl FnMut(Tag, u32, u32)) {
        let by = more.held + more.loose;
        if by == 0 {
            return;
        }
        if let Some(place) = self.position(more.tag) {
            self.explicit[place].held += more.held;
            self.explicit[place].loose += more.loose;
        } else {
            let place = self.explicit.partition_point(|entry| entry.tag < more.tag);
            self.explicit.insert(place, more);
        }
        for tag in more.tag.lineage() {
            self.filter |= filter_bit(tag);
            let old = self.totals.raise(tag.hash_bits(), by);
            on_change(tag, old, old + by);
        }
    }

    #[inline]
    fn lower(&mut self, less: Explicit, mut on_change: impl FnMut(Tag, u32, u32)) -> u32 {
        let Some(place) = self.position(less.tag) else { return 0 };
        let entry = &mut self.explicit[place];
        let (held, loose) = (less.held.min(entry.held), less.loose.min(entry.loose));
        let by = held + loose;
        if by == 0 {
            return 0;
        }
        entry.held -= held;
        entry.loose -= loose;
        if entry.held == 0 && entry.loose == 0 {
            self.explicit.remove(place);
            self.tidy_filter();
        }
        for tag in less.tag.lineage() {
            let old = self.totals.lower(tag.hash_bits(), by);
            on_change(tag, old, old - by);
        }
        by
    }

    /// Drops the bits of tags that have gone, once they may be many.
    #[inline]
    fn tidy_filter(&mut self) {
        const BITS_FOR_EACH: usize = 4;
        if self.filter.count_ones() as usize > BITS_FOR_EACH * self.explicit.len() {
            let all = self.explicit.iter().flat_map(|entry| entry.tag.lineage());
            self.filter = all.fold(0, |filter, tag| filter | filter_bit(tag));
        }
    }
}

impl HasTags for TagCounts {
    #[inline]
    fn has(&self, tag: Tag) -> bool {
        Self::has(self, tag)
    }

    #[inline]
    fn has_any(&self, tags: &[Tag]) -> bool {
        self.filter != 0 && tags.iter().any(|&tag| self.has(tag))
    }

    #[inline]
    fn has_exact(&self, tag: Tag) -> bool {
        self.position(tag).is_some()
    }
}

impl PartialEq for TagCounts {
    fn eq(&self, other: &Self) -> bool {
        *self.explicit == *other.explicit
    }
}

impl Eq for TagCounts {}

impl fmt::Debug for TagCounts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.iter()).finish()
    }
}

impl Serialize for TagCounts {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.explicit.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for TagCounts {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // Entries add up, as redirects may lead several names to one tag.
        let mut entries = Vec::<Explicit>::deserialize(deserializer)?;
        entries.sort_by_key(|entry| entry.tag);
        let mut counts = Self::default();
        for entry in entries {
            let count = entry.held.saturating_add(entry.loose);
            counts.check_room(entry.tag, count, LOADED_LIMIT).map_err(de::Error::custom)?;
            counts.raise(entry, |_, _, _| {});
        }
        Ok(counts)
    }
}

#[cfg(test)]
mod tests;
