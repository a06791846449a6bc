//! Puts off updating an index until enough queries have come to pay for it.

use std::cell::{Cell, OnceCell};

/// An update costs about this many scans, so a tick with more queries than this updates.
const SCANS_BEFORE_UPDATING: u32 = 12;

/// An index that was right for an earlier state of the world.
pub(super) struct LazyIndex<T> {
    scans: Cell<u32>,
    stale: Cell<T>,
    fresh: OnceCell<T>,
}

impl<T: Default> LazyIndex<T> {
    pub(super) fn new(stale: T) -> Self {
        Self { scans: Cell::new(0), stale: Cell::new(stale), fresh: OnceCell::new() }
    }

    pub(super) fn into_inner(self) -> T {
        self.fresh.into_inner().unwrap_or(self.stale.into_inner())
    }

    /// The index, up to date, or `None` if this query should scan.
    pub(super) fn get(&self, update: impl FnOnce(&mut T)) -> Option<&T> {
        if self.scans.get() < SCANS_BEFORE_UPDATING {
            self.scans.set(self.scans.get() + 1);
            return None;
        }
        Some(self.fresh.get_or_init(|| {
            let mut index = self.stale.take();
            update(&mut index);
            index
        }))
    }
}
