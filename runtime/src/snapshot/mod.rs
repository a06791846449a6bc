//! Copies of a system's state, for rollback: snapshots, checksums and diffs.

mod checksum;
mod diff;
mod hasher;

pub use diff::Difference;
#[cfg(any(feature = "net", feature = "save"))]
pub(crate) use hasher::checksum_of;

use std::fmt;
use std::sync::OnceLock;

use crate::actor::Actor;
use crate::effect::World;
use crate::id::arena::Slot;
use crate::id::catalog::Catalog;
use crate::id::{ActorId, StaleActor};
use crate::system::{AbilitySystem, Globals, Versions};

/// A copy of a whole system, or of some of its actors, running scripts included.
///
/// It is a buffer: make one with `default()` and fill it again and again. Once it has held state of
/// the same shape, filling and restoring it allocate nothing. Unread events, cues and messages are
/// not state, so they are neither copied nor changed.
#[derive(Default)]
pub struct Snapshot {
    tick: u64,
    /// In the order of their slots. A whole system's has every slot.
    entries: Vec<Entry>,
    is_whole: bool,
    /// The content that its records were made under.
    catalog: Catalog,
    /// Kept while `is_whole` is false, for its buffers.
    shared: Option<Globals>,
    versions: Versions,
    /// Kept, so that asking an old snapshot again does not displace the hashes of the present.
    checksum: OnceLock<u64>,
}

clone_in_place!(Snapshot { tick, entries, is_whole, catalog, shared, versions, checksum });

struct Entry {
    /// Without a record, the id that the slot gives next.
    id: ActorId,
    record: Option<Actor>,
}

clone_in_place!(Entry { id, record });

impl Snapshot {
    /// The tick on which it was taken.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// The actors that it holds, in the order of their indexes.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.entries.iter().filter(|entry| entry.record.is_some()).map(|entry| entry.id)
    }

    fn whole(&self) -> Option<&Globals> {
        self.shared.as_ref().filter(|_| self.is_whole)
    }

    fn entry(&self, actor: ActorId) -> Option<&Entry> {
        let at = if self.is_whole {
            actor.index()
        } else {
            self.entries.partition_point(|entry| entry.id < actor)
        };
        self.entries.get(at).filter(|entry| entry.id == actor && entry.record.is_some())
    }

    fn slots(entries: &[Entry]) -> impl Iterator<Item = usize> {
        entries.iter().map(|entry| entry.id.index())
    }

    /// Copies the records of the ids that the entries already have.
    fn fill(&mut self, system: &AbilitySystem) {
        assert!(system.executing().is_none(), "a script cannot take a snapshot");
        self.checksum.take();
        system.copy_versions(Self::slots(&self.entries), &mut self.versions);
        self.tick = system.world().tick;
        self.catalog.clone_from(&system.world().catalog);
        for entry in &mut self.entries {
            entry.record.clone_from(&system.world().actors.slots[entry.id.index()].record);
        }
    }

    /// Gives the entries these ids, and leaves each its old record to be overwritten.
    fn relabel(&mut self, ids: impl Iterator<Item = ActorId>) {
        let mut count = 0;
        for id in ids {
            match self.entries.get_mut(count) {
                Some(entry) => entry.id = id,
                None => self.entries.push(Entry { id, record: None }),
            }
            count += 1;
        }
        self.entries.truncate(count);
    }
}

impl fmt::Debug for Snapshot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Snapshot")
            .field("tick", &self.tick)
            .field("actors", &self.actors().count())
            .finish_non_exhaustive()
    }
}

impl AbilitySystem {
    /// Copies the whole system into `snapshot`, in place of what that held.
    ///
    /// # Panics
    /// If a script calls it, since that script's own state is in use.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// let mut system = AbilitySystem::new(60);
    /// let hero = system.spawn();
    /// let mut snapshot = Snapshot::default(); // keep it, and fill it again
    /// system.snapshot(&mut snapshot);
    ///
    /// system.despawn(hero)?;
    /// system.restore(&snapshot)?;
    /// assert!(system.actors().eq([hero]));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn snapshot(&self, snapshot: &mut Snapshot) {
        snapshot.relabel(self.world().slots().map(|(id, _)| id));
        snapshot.fill(self);
        snapshot.is_whole = true;
        self.copy_globals(snapshot.shared.get_or_insert_default());
    }

    /// Copies some actors into `snapshot`, in place of what that held. An item is an actor of its
    /// own, so list it too.
    ///
    /// # Errors
    /// If one of them is gone. The snapshot is left as it was.
    ///
    /// # Panics
    /// If a script calls it, since that script's own state is in use.
    pub fn snapshot_actors(
        &self,
        actors: &[ActorId],
        snapshot: &mut Snapshot,
    ) -> Result<(), StaleActor> {
        actors.iter().try_for_each(|&actor| self.world().actors.get(actor).map(drop))?;
        let mut ids = smallvec::SmallVec::<[ActorId; 64]>::new();
        if actors.is_sorted_by(|a, b| a < b) {
            snapshot.relabel(actors.iter().copied());
        } else {
            ids.extend_from_slice(actors);
            ids.sort_unstable();
            ids.dedup();
            snapshot.relabel(ids.into_iter());
        }
        snapshot.fill(self);
        snapshot.is_whole = false;
        Ok(())
    }

    /// Goes back to a snapshot. It sends no events, and marks what it restores as changed.
    ///
    /// A whole system's brings back the tick, the seeds, the tuning, the content, the game features
    /// and the ids that are given next.
    /// One of some actors restores each as [`restore_actor`](Self::restore_actor) does.
    ///
    /// # Errors
    /// Only for a snapshot of some actors: if another has taken the place of one, or the content has
    /// changed since. Nothing changes.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StaleActor> {
        let Some(shared) = snapshot.whole() else {
            snapshot.actors().try_for_each(|actor| self.check_place(actor))?;
            return snapshot.actors().try_for_each(|actor| self.restore_actor(actor, snapshot));
        };
        // In a batch, so that no reaction changes a record before it has its version.
        self.batch(|system| {
            let entries = &snapshot.entries;
            system.change_world(|World { actors, catalog, .. }| {
                catalog.clone_from(&snapshot.catalog);
                entries.iter().for_each(|entry| actors.put_copy(entry.id, entry.record.as_ref()));
                actors.forget_from(entries.len());
            });
            system.restore_versions(entries.len(), &snapshot.versions);
        });
        self.restore_globals(snapshot.tick, shared);
        Ok(())
    }

    /// Puts one actor back as a snapshot has it, even if it has been despawned since. The cost does
    /// not depend on how many actors there are.
    ///
    /// The tick and the other actors stay as they are, so what came due in between happens on the
    /// next step.
    ///
    /// # Errors
    /// If the snapshot lacks the actor, another has taken its place, or the content has changed
    /// since. Nothing changes.
    pub fn restore_actor(&mut self, actor: ActorId, snapshot: &Snapshot) -> Result<(), StaleActor> {
        let entry = snapshot
            .entry(actor)
            .filter(|_| snapshot.catalog.hash() == self.world().catalog.hash());
        let entry = entry.ok_or(StaleActor { actor })?;
        self.check_place(actor)?;
        self.change_world(|world| world.actors.put_copy(actor, entry.record.as_ref()));
        self.reindex(actor);
        self.wake_waits_on_missing(actor);
        self.follow_features(actor);
        Ok(())
    }

    /// Refuses an actor whose slot has been given out since, as its ids would be given twice.
    fn check_place(&self, actor: ActorId) -> Result<(), StaleActor> {
        let is_unused = match self.world().actors.slots.get(actor.index()) {
            Some(Slot { generation, record: Some(_), .. }) => *generation == actor.generation(),
            Some(Slot { generation, .. }) => *generation <= actor.generation().saturating_add(1),
            None => true,
        };
        if is_unused { Ok(()) } else { Err(StaleActor { actor }) }
    }
}
