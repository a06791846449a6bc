//! A count for each tag hash.

/// How many entries a small list grows by. Most actors have few tags, so doubling wastes memory.
const STEP: usize = 4;
const SMALL: usize = 64;

#[derive(Clone, Copy)]
#[repr(Rust, packed(4))]
struct Total {
    hash: u64,
    count: u32,
}

#[derive(Default)]
pub(super) struct Totals {
    /// Sorted by hash. No count is zero.
    entries: Vec<Total>,
}

clone_in_place!(Totals { entries });

impl Totals {
    #[inline]
    fn position(&self, hash: u64) -> Result<usize, usize> {
        self.entries.binary_search_by_key(&hash, |entry| entry.hash)
    }

    #[inline]
    pub(super) fn get(&self, hash: u64) -> u32 {
        self.position(hash).map_or(0, |at| self.entries[at].count)
    }

    /// Returns the old count.
    pub(super) fn raise(&mut self, hash: u64, by: u32) -> u32 {
        let at = self.position(hash).unwrap_or_else(|at| {
            if self.entries.len() == self.entries.capacity() && self.entries.len() < SMALL {
                self.entries.reserve_exact(STEP);
            }
            self.entries.insert(at, Total { hash, count: 0 });
            at
        });
        self.entries[at].count += by;
        self.entries[at].count - by
    }

    /// Returns the old count, which must be at least `by`.
    pub(super) fn lower(&mut self, hash: u64, by: u32) -> u32 {
        let Ok(at) = self.position(hash) else { return 0 };
        let old = self.entries[at].count;
        self.entries[at].count -= by;
        if old == by {
            self.entries.remove(at);
        }
        old
    }
}
