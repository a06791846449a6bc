//! Which attributes an actor has, and how they depend on each other. Actors with the same sets
//! share one layout, and keep only their values.

use std::sync::{Arc, LazyLock};

use super::definition::{AttributeDef, Bound};
use super::{Attribute, AttributeError};

/// One end of a range.
#[derive(Clone, Copy)]
pub(super) struct Limit {
    /// The position of the attribute that it follows, or one past any.
    pub(super) follows: u32,
    /// Its value if it follows none.
    pub(super) fixed: f32,
}

impl Limit {
    const fn fixed(value: f32) -> Self {
        Self { follows: u32::MAX, fixed: value }
    }
}

/// What the layout knows of one attribute.
#[derive(Clone, Copy)]
pub(super) struct Entry {
    identity: u64,
    pub(super) def: &'static AttributeDef,
    pub(super) min: Limit,
    pub(super) max: Limit,
    /// Greater than that of every attribute that it reads.
    pub(super) depth: u32,
    /// Whether another attribute's range or formula reads this one.
    pub(super) is_followed: bool,
    pub(super) worst_penalty_only: bool,
}

/// A `Vec`, so that each actor keeps one word for it.
#[derive(Clone)]
pub(super) struct Layout(Arc<Vec<Entry>>);

impl Default for Layout {
    fn default() -> Self {
        static EMPTY: LazyLock<Layout> = LazyLock::new(|| Layout(Arc::default()));
        EMPTY.clone()
    }
}

impl std::ops::Deref for Layout {
    type Target = [Entry];

    #[inline]
    fn deref(&self) -> &[Entry] {
        &self.0
    }
}

fn position(entries: &[Entry], attribute: Attribute) -> Option<usize> {
    entries.iter().position(|entry| entry.identity == attribute.identity())
}

impl Layout {
    /// Refuses a cycle that spans several sets. Those within one set do not compile.
    pub(super) fn new(
        defs: impl Iterator<Item = &'static AttributeDef>,
    ) -> Result<Self, AttributeError> {
        let mut entries: Vec<_> = defs.map(Entry::alone).collect();
        for at in 0..entries.len() {
            let def = entries[at].def;
            entries[at].min = limit(&entries, def.min, f32::MIN);
            entries[at].max = limit(&entries, def.max, f32::MAX);
            for source in def.sources() {
                let Some(followed) = position(&entries, source) else { continue };
                entries[followed].is_followed = true;
                let other_set = source.set().identity != def.attribute.set().identity;
                if other_set && reaches(&entries, followed, at, &mut vec![false; entries.len()]) {
                    return Err(AttributeError::Cycle(def.attribute));
                }
            }
        }
        measure_depths(&mut entries);
        Ok(Self(entries.into()))
    }

    #[inline]
    pub(super) fn find(&self, attribute: Attribute) -> Option<(usize, &Entry)> {
        // The attributes of an actor's first set lie at their own indexes.
        match self.get(attribute.index()) {
            Some(entry) if entry.identity == attribute.identity() => {
                Some((attribute.index(), entry))
            }
            _ => {
                std::hint::cold_path();
                self.iter().enumerate().find(|(_, entry)| entry.identity == attribute.identity())
            }
        }
    }

    pub(super) fn defs(&self) -> impl Iterator<Item = &'static AttributeDef> + Clone {
        self.iter().map(|entry| entry.def)
    }

    /// As `clone_from`, but skips the reference count when the layouts are the same, as is usual.
    pub(super) fn share(&mut self, other: &Self) {
        if !Arc::ptr_eq(&self.0, &other.0) {
            self.0 = Arc::clone(&other.0);
        }
    }
}

impl Entry {
    fn alone(def: &'static AttributeDef) -> Self {
        Self {
            identity: def.attribute.identity(),
            def,
            min: Limit::fixed(f32::MIN),
            max: Limit::fixed(f32::MAX),
            depth: 0,
            is_followed: false,
            worst_penalty_only: def.worst_penalty_only,
        }
    }
}

/// A bound that follows a missing attribute is `open`.
fn limit(entries: &[Entry], bound: Bound, open: f32) -> Limit {
    match bound {
        Bound::Fixed(value) => Limit::fixed(value.clamp(f32::MIN, f32::MAX)),
        Bound::Follows(other) => Limit {
            follows: position(entries, other).map_or(u32::MAX, |at| at as u32),
            fixed: open,
        },
    }
}

fn sources(entries: &[Entry], at: usize) -> impl Iterator<Item = usize> {
    entries[at].def.sources().filter_map(|source| position(entries, source))
}

fn reaches(entries: &[Entry], from: usize, goal: usize, seen: &mut [bool]) -> bool {
    from == goal
        || !std::mem::replace(&mut seen[from], true)
            && sources(entries, from).any(|at| reaches(entries, at, goal, seen))
}

/// There must be no cycle.
fn measure_depths(entries: &mut [Entry]) {
    let mut settled = false;
    while !std::mem::replace(&mut settled, true) {
        for at in 0..entries.len() {
            let depth = sources(entries, at).map(|from| entries[from].depth + 1).max().unwrap_or(0);
            settled &= std::mem::replace(&mut entries[at].depth, depth) == depth;
        }
    }
}

/// The layouts that a system has made. They are not state.
#[derive(Default)]
pub(crate) struct Layouts(Vec<Layout>);

impl Layouts {
    /// Past this many, further layouts work but are not shared.
    const MAX: usize = 256;

    pub(super) fn find(
        &mut self,
        defs: impl Iterator<Item = &'static AttributeDef> + Clone,
    ) -> Result<Layout, AttributeError> {
        // Two versions of a loaded attribute have one identity.
        let wanted = || defs.clone().map(std::ptr::from_ref);
        let fits = |layout: &&Layout| layout.defs().map(std::ptr::from_ref).eq(wanted());
        if let Some(layout) = self.0.iter().find(fits) {
            return Ok(layout.clone());
        }
        let layout = Layout::new(defs)?;
        if self.0.len() < Self::MAX {
            self.0.push(layout.clone());
        }
        Ok(layout)
    }
}
