//! The table of rows.

use std::fmt;
use std::sync::Arc;

use super::curve::{self, Interpolation, Keys};
use super::row::{Row, id_of};
use super::{InvalidTuning, MissingRow};
use crate::id::hash::{hash_name, mix};
use crate::id::registry::nearest;

/// In a saved tuning, the entry that lists the rows which are not linear.
pub(super) const INTERPOLATIONS: &str = "#interpolation";

/// Named values and curves. It never changes once made, and a clone shares its rows.
///
/// ```
/// use prowess::prelude::*;
///
/// let tuning = Tuning::from_curves([("Fireball.Damage", [(1.0, 10.0), (5.0, 18.0)])])?
///     .merge(&Tuning::from_values([("Dash.Distance", 6.0)])?)?;
/// assert_eq!(tuning.value(row("Fireball.Damage"), 3.0)?, 14.0);
/// assert_eq!(tuning.value(row("Dash.Distance"), 3.0)?, 6.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq)]
pub struct Tuning(Arc<Table>);

#[derive(Default, PartialEq)]
struct Table {
    /// First, so that tables which differ are told apart at once.
    hash: u64,
    /// Sorted by name.
    entries: Vec<Entry>,
    /// Each entry's id and place, sorted by id.
    index: Vec<(u64, usize)>,
}

/// Every key is finite. This also lets `Arc` compare clones by their address alone.
impl Eq for Table {}

#[derive(Clone, PartialEq)]
struct Entry {
    name: String,
    keys: Keys,
    interpolation: Interpolation,
}

impl Tuning {
    /// Rows that each have one value at every level.
    ///
    /// # Errors
    /// If a value is not finite, or a name is given twice.
    pub fn from_values(
        rows: impl IntoIterator<Item = (impl Into<String>, f32)>,
    ) -> Result<Self, InvalidTuning> {
        Self::from_curves(rows.into_iter().map(|(name, value)| (name, [(1.0, value)])))
    }

    /// Linear curves that each have `(level, value)` keys, in any order.
    ///
    /// # Errors
    /// If a number is not finite, a curve is empty, or a name or a level is given twice.
    pub fn from_curves(
        rows: impl IntoIterator<Item = (impl Into<String>, impl Into<Vec<(f32, f32)>>)>,
    ) -> Result<Self, InvalidTuning> {
        Self::from_rows(
            rows.into_iter().map(|(name, keys)| (name.into(), keys.into(), Interpolation::Linear)),
        )
    }

    /// The same rows, with every curve interpolated in this way. It is the choice that Unreal
    /// offers when it imports a curve table.
    #[must_use]
    pub fn with_interpolation(&self, interpolation: Interpolation) -> Self {
        Self::from_rows(self.rows().map(|(name, keys)| (name.into(), keys.into(), interpolation)))
            .expect("the rows were checked before")
    }

    pub(crate) fn from_rows(
        rows: impl Iterator<Item = (String, Vec<(f32, f32)>, Interpolation)>,
    ) -> Result<Self, InvalidTuning> {
        let entries = rows.map(|(name, keys, interpolation)| {
            if name == INTERPOLATIONS {
                return Err(InvalidTuning::ReservedName { row: name });
            }
            // A plain value has one form, so that equal tunings have equal hashes.
            let interpolation = if keys.len() > 1 { interpolation } else { Interpolation::Linear };
            Ok(Entry { keys: curve::checked(&name, keys)?, name, interpolation })
        });
        Self::from_entries(entries.collect::<Result<_, _>>()?)
    }

    fn from_entries(mut entries: Vec<Entry>) -> Result<Self, InvalidTuning> {
        entries.sort_by(|a, b| a.name.cmp(&b.name));
        let mut index: Vec<_> = entries.iter().map(|entry| id_of(&entry.name)).zip(0..).collect();
        index.sort_unstable();
        if let Some(pair) = index.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(InvalidTuning::RepeatedRow { row: entries.swap_remove(pair[1].1).name });
        }
        let hash = entries.iter().fold(0, |hash, entry| {
            let hash = entry.interpolation.mix_into(mix(hash, hash_name(&entry.name)));
            entry.keys.iter().fold(hash, |hash, (level, value)| {
                mix(hash, u64::from(level.to_bits()) << 32 | u64::from(value.to_bits()))
            })
        });
        Ok(Self(Arc::new(Table { entries, index, hash })))
    }

    /// The rows of both tables.
    ///
    /// # Errors
    /// If both have a row. To let one win, use [`Self::overridden_by`].
    pub fn merge(&self, other: &Self) -> Result<Self, InvalidTuning> {
        Self::from_entries(self.0.entries.iter().chain(&other.0.entries).cloned().collect())
    }

    /// The rows of both tables. Where both have a row, `patch` wins: a hard mode, or a hotfix.
    #[must_use]
    pub fn overridden_by(&self, patch: &Self) -> Self {
        let kept = self.0.entries.iter().filter(|entry| patch.find(id_of(&entry.name)).is_none());
        Self::from_entries(kept.chain(&patch.0.entries).cloned().collect())
            .expect("no row is in both")
    }

    /// The value of `row` at `level`: interpolated between its keys, and flat beyond them.
    ///
    /// # Errors
    /// If there is no such row.
    pub fn value(&self, row: Row, level: f32) -> Result<f32, MissingRow> {
        let entry = self.find(row.id).ok_or_else(|| {
            let nearest = nearest(row.name(), self.rows().map(|(name, _)| name));
            MissingRow { row: row.name(), nearest: nearest.map(Box::from) }
        })?;
        Ok(entry.interpolation.value(&entry.keys, level))
    }

    /// The `(level, value)` keys of the row with this name, sorted by level.
    pub fn keys(&self, name: &str) -> Option<&[(f32, f32)]> {
        self.find(id_of(name)).map(|entry| &*entry.keys)
    }

    /// How the row with this name goes from key to key. A plain value counts as linear.
    pub fn interpolation(&self, name: &str) -> Option<Interpolation> {
        self.find(id_of(name)).map(|entry| entry.interpolation)
    }

    /// The rows that are not linear, sorted by name.
    pub(super) fn interpolations(&self) -> impl Iterator<Item = (&str, Interpolation)> {
        let all = self.0.entries.iter().map(|entry| (&*entry.name, entry.interpolation));
        all.filter(|&(_, interpolation)| interpolation != Interpolation::Linear)
    }

    /// Every row's name and keys, sorted by name. A plain value is one key at level 1.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = (&str, &[(f32, f32)])> {
        self.0.entries.iter().map(|entry| (&*entry.name, &*entry.keys))
    }

    /// A hash of all names, keys and interpolations, the same on every machine. It is computed once.
    pub fn content_hash(&self) -> u64 {
        self.0.hash
    }

    fn find(&self, id: u64) -> Option<&Entry> {
        let Table { entries, index, .. } = &*self.0;
        let place = index.binary_search_by_key(&id, |&(id, _)| id).ok()?;
        Some(&entries[index[place].1])
    }
}

impl fmt::Debug for Tuning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.rows()).entries(self.interpolations()).finish()
    }
}
