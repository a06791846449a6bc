//! A count for each tag hash, in a cuckoo table.
//!
//! A hash can only be in one of four slots, so a look-up takes at most four comparisons,
//! even in a table that is four fifths full. The layout depends on history, and never shows.

const FIRST_SIZE: usize = 4;
/// How many entries an insertion may displace before the table grows.
const MAX_MOVES: u64 = 64;
const FREE: u64 = 0;

#[derive(Clone, Copy, Default)]
struct Bucket {
    hashes: [u64; 2],
    counts: [u32; 2],
}

#[derive(Default)]
pub(super) struct Totals {
    /// Empty, or a power of two long.
    buckets: Box<[Bucket]>,
}

impl Totals {
    /// The two buckets where `hash` may be. In an empty table both are out of range.
    #[inline]
    fn homes(&self, hash: u64) -> [usize; 2] {
        let mask = self.buckets.len().wrapping_sub(1);
        [hash as usize & mask, (hash >> 32) as usize & mask]
    }

    #[inline]
    pub(super) fn contains(&self, hash: u64) -> bool {
        if self.buckets.is_empty() {
            return false;
        }
        let [first, second] = self.homes(hash);
        let ([a, b], [c, d]) = (self.buckets[first].hashes, self.buckets[second].hashes);
        [a, b, c, d].contains(&hash)
    }

    #[inline]
    pub(super) fn is_empty(&self) -> bool {
        self.buckets.is_empty()
    }

    /// The bucket and slot that hold `wanted`, among the homes of `hash`.
    #[inline]
    fn slot(&self, hash: u64, wanted: u64) -> Option<(usize, usize)> {
        let [first, second] = self.homes(hash);
        let [a, b] = self.buckets.get(first)?.hashes;
        if a == wanted || b == wanted {
            return Some((first, usize::from(a != wanted)));
        }
        let [c, d] = self.buckets.get(second)?.hashes;
        (c == wanted || d == wanted).then_some((second, usize::from(c != wanted)))
    }

    #[inline]
    pub(super) fn get(&self, hash: u64) -> u32 {
        self.slot(hash, hash).map_or(0, |(home, slot)| self.buckets[home].counts[slot])
    }

    /// Returns the count from before.
    #[inline]
    pub(super) fn raise(&mut self, hash: u64, by: u32) -> u32 {
        let Some((home, slot)) = self.slot(hash, hash) else {
            self.insert(hash, by);
            return 0;
        };
        let count = &mut self.buckets[home].counts[slot];
        std::mem::replace(count, *count + by)
    }

    /// Returns the count from before, which is at least `by`.
    #[inline]
    pub(super) fn lower(&mut self, hash: u64, by: u32) -> u32 {
        let (home, slot) = self.slot(hash, hash).expect("a held tag's lineage is counted");
        let bucket = &mut self.buckets[home];
        let old = bucket.counts[slot];
        bucket.counts[slot] = old - by;
        if old == by {
            bucket.hashes[slot] = FREE;
        }
        old
    }

    #[inline]
    fn insert(&mut self, hash: u64, count: u32) {
        if !self.fill_free_slot(hash, count) {
            self.displace(hash, count);
        }
    }

    #[inline]
    fn fill_free_slot(&mut self, hash: u64, count: u32) -> bool {
        let Some((home, slot)) = self.slot(hash, FREE) else { return false };
        self.buckets[home].hashes[slot] = hash;
        self.buckets[home].counts[slot] = count;
        true
    }

    #[cold]
    fn displace(&mut self, mut hash: u64, mut count: u32) {
        let moves = if self.buckets.is_empty() { 0 } else { MAX_MOVES };
        let mut left = usize::MAX;
        for turn in 0..moves {
            let [first, second] = self.homes(hash);
            left = if first == left { second } else { first };
            // Varied, so that the walk does not circle.
            let slot = (hash >> (turn % 61)) as usize & 1;
            std::mem::swap(&mut hash, &mut self.buckets[left].hashes[slot]);
            std::mem::swap(&mut count, &mut self.buckets[left].counts[slot]);
            if self.fill_free_slot(hash, count) {
                return;
            }
        }
        let size = (self.buckets.len() * 2).max(FIRST_SIZE);
        let old = std::mem::replace(self, Self { buckets: vec![Bucket::default(); size].into() });
        self.insert_all(&old);
        self.insert(hash, count);
    }

    fn insert_all(&mut self, source: &Self) {
        let entries = source.buckets.iter().flat_map(|b| b.hashes.into_iter().zip(b.counts));
        for (hash, count) in entries.filter(|&(hash, _)| hash != FREE) {
            self.insert(hash, count);
        }
    }
}

impl Clone for Totals {
    fn clone(&self) -> Self {
        Self { buckets: self.buckets.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        // A larger table is kept, so that rolling back and playing on need not allocate.
        if self.buckets.len() > source.buckets.len() {
            self.buckets.fill(Bucket::default());
            self.insert_all(source);
        } else {
            self.buckets.clone_from(&source.buckets);
        }
    }
}
