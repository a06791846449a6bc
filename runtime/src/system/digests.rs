//! Keeps the hash of each slot from one checksum to the next, for a system and its snapshots.
//!
//! What a slot holds has a version, which a snapshot copies and a restore brings back. A hash is
//! kept under its version, so whichever of them is asked first does the work for the others.
//! Changes are found from the arena's marks, and only once a checksum has been asked for.

use std::iter::repeat;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use super::AbilitySystem;
use crate::actor::Actor;
use crate::id::arena::Arena;

/// No slot has one version for two contents, in any system of the process. None is 0.
fn new_version() -> u64 {
    static NEXT: AtomicU64 = AtomicU64::new(1);
    NEXT.fetch_add(1, Relaxed)
}

/// The game's `Serialize` may panic under a lock, but never leaves an entry half written.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The hash of a slot.
pub(crate) struct Digest {
    pub(crate) hash: u64,
    /// Whether the slot can change without being marked again, so that the hash must not be kept.
    pub(crate) is_volatile: bool,
}

/// The latest hash of each slot, shared by a system and its snapshots.
#[derive(Default)]
struct Cache {
    is_used: AtomicBool,
    /// A version and its hash.
    kept: Mutex<Vec<(u64, u64)>>,
}

impl Cache {
    /// Adds up the hashes of some slots, each given with its version. `digest` is asked for those
    /// that are not kept, by their place among `slots`.
    fn sum(
        &self,
        slots: impl Iterator<Item = (usize, u64)>,
        digest: impl Fn(usize) -> Digest,
    ) -> u64 {
        self.is_used.store(true, Relaxed);
        let mut kept = lock(&self.kept);
        let hashes = slots.enumerate().map(|(place, (slot, version))| match kept.get(slot) {
            Some(&(known, hash)) if known == version => hash,
            _ => {
                let Digest { hash, is_volatile } = digest(place);
                if kept.len() <= slot {
                    kept.resize(slot + 1, (0, 0));
                }
                kept[slot] = (if is_volatile { 0 } else { version }, hash);
                hash
            }
        });
        hashes.fold(0, u64::wrapping_add)
    }
}

/// The versions of a snapshot's entries.
#[derive(Default)]
pub(crate) struct Versions {
    /// Empty if no checksum had been asked for.
    each: Vec<u64>,
    /// The version of the entries that `each` lacks.
    rest: u64,
    cache: Option<Arc<Cache>>,
}

clone_in_place!(Versions { each, rest, cache });

impl Versions {
    fn iter(&self) -> impl Iterator<Item = u64> {
        self.each.iter().copied().chain(repeat(self.rest))
    }

    /// Adds up the hashes of the entries, which are copies of `slots`.
    pub(crate) fn sum(
        &self,
        slots: impl Iterator<Item = usize>,
        digest: impl Fn(usize) -> Digest,
    ) -> u64 {
        self.cache.as_ref().map_or(0, |cache| cache.sum(slots.zip(self.iter()), digest))
    }
}

/// The versions of a system's slots.
#[derive(Default)]
struct Tracker {
    each: Vec<u64>,
    /// The arena's epoch when `each` was last right.
    since: u64,
    cache: Option<Arc<Cache>>,
}

impl Tracker {
    fn used_cache(&self) -> Option<&Cache> {
        self.cache.as_deref().filter(|cache| cache.is_used.load(Relaxed))
    }

    fn catch_up(&mut self, actors: &Arena<Actor>) {
        let version = new_version();
        self.each.resize(actors.slots.len(), version);
        actors.changed_since(self.since).for_each(|slot| self.each[slot] = version);
        self.since = actors.mark();
    }
}

/// Behind a lock, since checksums and snapshots only borrow the system.
#[derive(Default)]
pub(super) struct Digests(Mutex<Tracker>);

impl Clone for Digests {
    fn clone(&self) -> Self {
        let mut copy = Self::default();
        copy.clone_from(self);
        copy
    }

    /// The copy has a cache of its own, so that two systems never wait for each other.
    fn clone_from(&mut self, source: &Self) {
        let (mut own, source) = (lock(&self.0), lock(&source.0));
        own.each.clone_from(&source.each);
        own.since = source.since;
        if let Some(theirs) = source.used_cache() {
            let cache = own.cache.get_or_insert_default();
            cache.is_used.store(true, Relaxed);
            lock(&cache.kept).clone_from(&lock(&theirs.kept));
        }
    }
}

impl AbilitySystem {
    /// Adds up the hashes of all slots. `digest` is asked for those that have changed.
    pub(crate) fn sum_slots(&self, digest: impl Fn(usize) -> Digest) -> u64 {
        let tracker = &mut *lock(&self.digests.0);
        tracker.catch_up(&self.world.actors);
        tracker.cache.get_or_insert_default().sum(tracker.each.iter().copied().enumerate(), digest)
    }

    /// Notes the versions of the slots that a snapshot has copied.
    pub(crate) fn copy_versions(&self, slots: impl Iterator<Item = usize>, copy: &mut Versions) {
        let mut tracker = lock(&self.digests.0);
        copy.each.clear();
        copy.rest = new_version();
        copy.cache = Some(Arc::clone(tracker.cache.get_or_insert_default()));
        if tracker.used_cache().is_some() {
            tracker.catch_up(&self.world.actors);
            copy.each.extend(slots.map(|slot| tracker.each[slot]));
        }
    }

    /// Says that the first `count` slots have just been overwritten with a whole snapshot's.
    pub(crate) fn restore_versions(&mut self, count: usize, copy: &Versions) {
        let mut tracker = lock(&self.digests.0);
        if tracker.used_cache().is_some() {
            tracker.each.clear();
            tracker.each.extend(copy.iter().take(count));
            tracker.since = self.world.actors.mark();
        }
    }
}
