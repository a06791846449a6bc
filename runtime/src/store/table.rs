//! Rows in the order they came, found by key, by group or by when they are due.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

/// Up to this many rows, a scan beats an index and allocates nothing.
const SCANNED: usize = 64;
const TINY: usize = 8;

pub(crate) trait Row {
    /// Unique within the table.
    fn key(&self) -> u64;

    /// Shared by rows that are looked up together.
    fn group(&self) -> u64 {
        0
    }

    /// When it next needs attention, on its actor's clock, or `u64::MAX`.
    fn due(&self) -> u64 {
        u64::MAX
    }
}

pub(crate) struct Table<T> {
    /// Only an indexed table has holes, and never at its end.
    rows: Vec<Option<T>>,
    index: Option<Box<Index>>,
}

clone_in_place!(Table<T> { rows, index });

#[derive(Clone, Default)]
struct Index {
    by_key: BTreeMap<u64, usize>,
    by_group: BTreeSet<(u64, usize)>,
    /// Without the rows that are never due.
    by_due: BTreeSet<(u64, usize)>,
}

// Kept out of line, so that the scans of small tables are inlined.
impl Index {
    #[inline(never)]
    fn insert(&mut self, row: &impl Row, at: usize) {
        self.by_key.insert(row.key(), at);
        self.by_group.insert((row.group(), at));
        self.move_due(at, u64::MAX, row.due());
    }

    #[inline(never)]
    fn remove(&mut self, row: &impl Row, at: usize) {
        self.by_key.remove(&row.key());
        self.by_group.remove(&(row.group(), at));
        self.move_due(at, row.due(), u64::MAX);
    }

    #[inline(never)]
    fn move_due(&mut self, at: usize, old: u64, new: u64) {
        if old != new {
            self.by_due.remove(&(old, at));
            self.by_due.extend((new != u64::MAX).then_some((new, at)));
        }
    }

    #[inline(never)]
    fn position(&self, key: u64) -> Option<usize> {
        self.by_key.get(&key).copied()
    }

    #[inline(never)]
    fn next_due(&self) -> u64 {
        self.by_due.first().map_or(u64::MAX, |&(due, _)| due)
    }
}

impl<T> Default for Table<T> {
    fn default() -> Self {
        Self { rows: Vec::new(), index: None }
    }
}

impl<T: Row> Table<T> {
    /// Oldest first.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = &T> {
        self.rows.iter().filter_map(Option::as_ref)
    }

    /// As [`Self::iter`], for a table that may not be there.
    #[inline]
    pub(crate) fn iter_of(table: Option<&Self>) -> impl Iterator<Item = &T> {
        table.map_or(&[][..], |table| &table.rows).iter().filter_map(Option::as_ref)
    }

    /// For changes that leave keys, groups and due times alone.
    #[cfg_attr(not(any(feature = "net", feature = "save")), allow(dead_code))]
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.rows.iter_mut().filter_map(Option::as_mut)
    }

    /// Oldest first.
    #[cfg(feature = "net")]
    pub(crate) fn into_rows(self) -> impl Iterator<Item = T> {
        self.rows.into_iter().flatten()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    fn position(&self, key: u64) -> Option<usize> {
        match &self.index {
            Some(index) => index.position(key),
            // The newest rows are the ones most asked for.
            None => {
                self.rows.iter().rposition(|row| row.as_ref().is_some_and(|it| it.key() == key))
            }
        }
    }

    #[inline]
    pub(crate) fn get(&self, key: u64) -> Option<&T> {
        match &self.index {
            Some(index) => self.rows[index.position(key)?].as_ref(),
            None => self.iter().rfind(|row| row.key() == key),
        }
    }

    /// For changes that leave the key, the group and the due time alone.
    #[inline]
    pub(crate) fn get_mut(&mut self, key: u64) -> Option<&mut T> {
        match &self.index {
            Some(index) => self.rows[index.position(key)?].as_mut(),
            None => self.rows.iter_mut().filter_map(Option::as_mut).rfind(|row| row.key() == key),
        }
    }

    /// For changes that may move the due time.
    #[inline]
    pub(crate) fn update<U>(&mut self, key: u64, change: impl FnOnce(&mut T) -> U) -> Option<U> {
        let at = self.position(key)?;
        let row = self.rows[at].as_mut()?;
        let old = self.index.is_some().then(|| row.due());
        let result = change(row);
        if let Some((index, old)) = self.index.as_mut().zip(old) {
            index.move_due(at, old, row.due());
        }
        Some(result)
    }

    /// The row's key must be new.
    #[inline]
    pub(crate) fn push(&mut self, row: T) -> &mut T {
        if self.index.is_none() && self.rows.len() == SCANNED {
            self.build_index();
        }
        if let Some(index) = &mut self.index {
            index.insert(&row, self.rows.len());
        }
        // Most tables stay tiny, so they grow by what they need.
        if self.rows.len() < TINY {
            self.rows.reserve_exact(1);
        }
        self.rows.push_mut(Some(row)).as_mut().expect("it was just pushed")
    }

    pub(crate) fn remove(&mut self, key: u64) -> Option<T> {
        let at = self.position(key)?;
        let Some(index) = &mut self.index else {
            return if at + 1 == self.rows.len() { self.rows.pop()? } else { self.rows.remove(at) };
        };
        let row = self.rows[at].take()?;
        index.remove(&row, at);
        while self.rows.pop_if(|last| last.is_none()).is_some() {}
        if index.by_key.len() <= (self.rows.len() / 2).max(SCANNED / 2) {
            self.rows.retain(Option::is_some);
            self.index = None;
            if self.rows.len() > SCANNED {
                self.build_index();
            }
        }
        Some(row)
    }

    /// There must be no holes.
    fn build_index(&mut self) {
        let mut index = Box::<Index>::default();
        self.iter().enumerate().for_each(|(at, row)| index.insert(row, at));
        self.index = Some(index);
    }

    /// The rows of a group, oldest first.
    #[inline]
    pub(crate) fn in_group(&self, group: u64) -> impl Iterator<Item = &T> {
        let mut from = 0;
        std::iter::from_fn(move || {
            let is_member = |row: &Option<T>| row.as_ref().is_some_and(|row| row.group() == group);
            let at = match &self.index {
                Some(index) => index.by_group.range((group, from)..=(group, usize::MAX)).next()?.1,
                None => from + self.rows[from..].iter().position(is_member)?,
            };
            from = at + 1;
            self.rows[at].as_ref()
        })
    }

    /// The keys of the rows that are due by `time`, oldest row first.
    #[inline]
    pub(crate) fn due_by(&self, time: u64) -> SmallVec<[u64; 8]> {
        let Some(index) = &self.index else { return self.keys_where(|row| row.due() <= time) };
        let due = index.by_due.range(..=(time, usize::MAX));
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
            None => self.iter().map(Row::due).fold(u64::MAX, u64::min),
        }
    }

    /// `wanted`, or the first key after it that is free.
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
