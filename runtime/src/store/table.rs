//! Rows in the order they came, found by key, by group or by when they are due.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::rows::Rows;

/// Up to this many rows, a scan beats an index and allocates nothing.
const SCANNED: usize = 64;

pub(crate) trait Row {
    /// Unique within the table.
    fn key(&self) -> u64;

    /// Shared by rows that are looked up together.
    fn group(&self) -> u64 {
        0
    }

    /// The next tick on which it needs attention, or `u64::MAX`.
    fn due(&self) -> u64 {
        u64::MAX
    }

    /// Whether dropping it would do nothing.
    fn owns_nothing(&self) -> bool
    where
        Self: Sized,
    {
        !std::mem::needs_drop::<Self>()
    }
}

pub(crate) struct Table<T> {
    /// Only an indexed table has holes, and never at its end.
    rows: Rows<T>,
    index: Option<Box<Index>>,
}

clone_in_place!(Table<T> { rows, index });

#[derive(Clone, Default)]
struct Index {
    by_key: BTreeMap<u64, usize>,
    by_group: BTreeSet<(u64, usize)>,
    by_due: BTreeSet<(u64, usize)>,
}

// Kept out of line, so that the scans which most tables use stay small enough to inline.
impl Index {
    #[inline(never)]
    fn position(&self, key: u64) -> Option<usize> {
        self.by_key.get(&key).copied()
    }

    #[inline(never)]
    fn next_in_group(&self, group: u64, from: usize) -> Option<usize> {
        Some(self.by_group.range((group, from)..=(group, usize::MAX)).next()?.1)
    }

    #[inline(never)]
    fn next_due(&self) -> u64 {
        self.by_due.first().map_or(u64::MAX, |&(due, _)| due)
    }

    #[inline(never)]
    fn move_due(&mut self, at: usize, old: u64, new: u64) {
        self.by_due.remove(&(old, at));
        self.by_due.insert((new, at));
    }

    #[inline(never)]
    fn insert(&mut self, row: &impl Row, at: usize) {
        self.by_key.insert(row.key(), at);
        self.by_group.insert((row.group(), at));
        self.by_due.insert((row.due(), at));
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { rows: Rows::default(), index: None }
    }
}

impl<T: Row> Table<T> {
    #[inline]
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.rows.iter().filter_map(Option::as_ref)
    }

    #[inline(always)]
    pub(crate) fn newest(&self) -> Option<&T> {
        self.rows.newest().map(|(_, row)| row)
    }

    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.rows.len == 0
    }

    /// For changes that may move due ticks, unless the table is so large that it has an index.
    #[inline]
    pub(crate) fn scan_mut(&mut self) -> Option<impl Iterator<Item = &mut T>> {
        self.index.is_none().then(|| self.iter_mut())
    }

    #[inline(always)]
    pub(crate) fn sole(&self) -> Option<&T> {
        if self.rows.len == 1 { self.newest() } else { None }
    }

    #[inline(always)]
    pub(crate) fn prefetch(&self) {
        super::prefetch_list(&self.rows);
    }

    /// Asks for the place of the next row.
    #[inline(always)]
    pub(crate) fn prefetch_room(&self) {
        super::prefetch_list(self.rows.next_place());
    }

    /// So few rows never have an index, so its due tick may be moved.
    #[inline(always)]
    pub(crate) fn sole_mut(&mut self) -> Option<&mut T> {
        if self.rows.len == 1 { self.at_mut(0) } else { None }
    }

    /// For changes that leave keys, groups and due ticks alone.
    #[inline]
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.rows.iter_mut().filter_map(Option::as_mut)
    }

    /// Where the row with `key` is, until the table next gains or loses a row.
    #[inline(always)]
    pub(crate) fn position(&self, key: u64) -> Option<usize> {
        self.find(key).map(|(at, _)| at)
    }

    #[inline(always)]
    fn find(&self, key: u64) -> Option<(usize, &T)> {
        // The newest row is the one most asked for.
        let (at, newest) = self.rows.newest()?;
        if newest.key() == key { Some((at, newest)) } else { self.search(key) }
    }

    #[cold]
    #[inline(never)]
    fn search(&self, key: u64) -> Option<(usize, &T)> {
        match &self.index {
            Some(index) => index.position(key).and_then(|at| Some((at, self.rows[at].as_ref()?))),
            None => self.iter().enumerate().find(|(_, row)| row.key() == key),
        }
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: u64) -> Option<&T> {
        self.find(key).map(|(_, row)| row)
    }

    /// For changes that leave the key, the group and the due tick alone.
    #[inline(always)]
    pub(crate) fn get_mut(&mut self, key: u64) -> Option<&mut T> {
        let (at, newest) = self.rows.newest()?;
        if newest.key() == key { self.at_mut(at) } else { self.search_mut(key) }
    }

    #[cold]
    #[inline(never)]
    fn search_mut(&mut self, key: u64) -> Option<&mut T> {
        self.at_mut(self.search(key)?.0)
    }

    /// As [`Self::get_mut`], by position.
    #[inline(always)]
    pub(crate) fn at_mut(&mut self, at: usize) -> Option<&mut T> {
        self.rows.at_mut(at)
    }

    /// For changes that may move the due tick.
    #[inline]
    pub(crate) fn update<U>(&mut self, key: u64, change: impl FnOnce(&mut T) -> U) -> Option<U> {
        self.update_at(self.position(key)?, change)
    }

    /// As [`Self::update`], by position.
    #[inline(always)]
    pub(crate) fn update_at<U>(
        &mut self,
        at: usize,
        change: impl FnOnce(&mut T) -> U,
    ) -> Option<U> {
        let row = self.rows.at_mut(at)?;
        let old = self.index.is_some().then(|| row.due());
        let result = change(row);
        if let (Some(index), Some(old)) = (&mut self.index, old) {
            index.move_due(at, old, row.due());
        }
        Some(result)
    }

    /// The row's key must be new.
    #[inline(always)]
    pub(crate) fn push(&mut self, row: T) {
        self.push_with(|| row);
    }

    /// As [`Self::push`]. A large row is built where it will lie, and is not copied.
    #[inline(always)]
    pub(crate) fn push_with(&mut self, make: impl FnOnce() -> T) -> &mut T {
        if self.index.is_some() || self.rows.len >= SCANNED || self.rows.is_full() {
            return self.push_rare(make());
        }
        self.rows.fill(make)
    }

    #[cold]
    #[inline(never)]
    fn push_rare(&mut self, row: T) -> &mut T {
        if let Some(index) = &mut self.index {
            index.insert(&row, self.rows.len);
        }
        self.rows.push(row);
        if self.index.is_none() && self.rows.len > SCANNED {
            self.compact();
        }
        self.rows.at_mut(self.rows.len - 1).expect("a row was just added")
    }

    /// Takes the newest row away, if it passes `test`, owns nothing and is in no index.
    #[inline(always)]
    pub(crate) fn abandon_newest_if(&mut self, test: impl FnOnce(&T) -> bool) -> bool {
        let can = self.index.is_none()
            && self.newest().is_some_and(|row| test(row) && row.owns_nothing());
        if can {
            self.rows.abandon_last();
        }
        can
    }

    #[inline]
    pub(crate) fn remove(&mut self, key: u64) {
        if let Some(at) = self.position(key) {
            self.remove_at(at);
        }
    }

    #[inline(always)]
    pub(crate) fn remove_at(&mut self, at: usize) {
        if !(at + 1 == self.rows.len && self.abandon_newest_if(|_| true)) {
            self.remove_within(at);
        }
    }

    #[cold]
    #[inline(never)]
    fn remove_within(&mut self, at: usize) {
        let Some(index) = &mut self.index else {
            self.rows[at..].rotate_left(1);
            return self.rows.pop();
        };
        let Some(row) = self.rows[at].take() else { return };
        index.by_key.remove(&row.key());
        index.by_group.remove(&(row.group(), at));
        index.by_due.remove(&(row.due(), at));
        while self.rows.last().is_some_and(Option::is_none) {
            self.rows.pop();
        }
        if index.by_key.len() <= (self.rows.len / 2).max(SCANNED / 2) {
            self.compact();
        }
    }

    #[cold]
    fn compact(&mut self) {
        self.rows.close_holes();
        self.index = (self.rows.len > SCANNED).then(|| {
            let mut index = Box::<Index>::default();
            self.iter().enumerate().for_each(|(at, row)| index.insert(row, at));
            index
        });
    }

    /// The rows of a group, oldest first.
    #[inline]
    pub(crate) fn in_group(&self, group: u64) -> impl Iterator<Item = &T> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let at = match &self.index {
                Some(index) => index.next_in_group(group, from)?,
                None => {
                    from + self.rows[from..]
                        .iter()
                        .position(|row| row.as_ref().is_some_and(|row| row.group() == group))?
                }
            };
            from = at + 1;
            self.rows[at].as_ref()
        })
    }

    #[inline]
    pub(crate) fn first_in_group(&self, group: u64) -> Option<&T> {
        self.in_group(group).next()
    }

    /// The keys of the rows that are due by `tick`, oldest row first.
    #[inline]
    pub(crate) fn due_by(&self, tick: u64) -> SmallVec<[u64; 8]> {
        match &self.index {
            Some(index) => self.due_by_index(index, tick),
            None => self.keys_where(|row| row.due() <= tick),
        }
    }

    #[inline(never)]
    fn due_by_index(&self, index: &Index, tick: u64) -> SmallVec<[u64; 8]> {
        let due = index.by_due.range(..=(tick, usize::MAX));
        let mut due: SmallVec<[usize; 8]> = due.map(|&(_, at)| at).collect();
        due.sort_unstable();
        due.into_iter().filter_map(|at| self.rows[at].as_ref()).map(Row::key).collect()
    }

    /// Keys rather than rows, so that the caller is free to change the table.
    #[inline]
    pub(crate) fn keys_where(&self, mut test: impl FnMut(&T) -> bool) -> SmallVec<[u64; 8]> {
        let mut keys = SmallVec::new();
        self.iter().filter(|row| test(row)).for_each(|row| keys.push(row.key()));
        keys
    }

    #[inline]
    pub(crate) fn next_due(&self) -> u64 {
        match &self.index {
            Some(index) => index.next_due(),
            None => {
                let mut due = u64::MAX;
                for row in self.iter() {
                    due = due.min(row.due());
                }
                due
            }
        }
    }

    /// `wanted`, or the first key after it that is free.
    #[inline]
    pub(crate) fn free_key(&self, mut wanted: u64) -> u64 {
        while self.position(wanted).is_some() {
            wanted = wanted.wrapping_add(1);
        }
        wanted
    }
}

impl<T: Row + Serialize> Serialize for Table<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut rows = serializer.serialize_seq(Some(self.iter().count()))?;
        self.iter().try_for_each(|row| rows.serialize_element(row))?;
        rows.end()
    }
}

impl<'de, T: Row + Deserialize<'de>> Deserialize<'de> for Table<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut table = Self::default();
        for row in Vec::<T>::deserialize(deserializer)? {
            if table.position(row.key()).is_some() {
                return Err(serde::de::Error::custom("two rows have the same key"));
            }
            table.push(row);
        }
        Ok(table)
    }
}
