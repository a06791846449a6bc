//! Holds a record for each actor, and remembers which have changed.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::num::NonZeroU32;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::{ActorId, StaleActor};

const NONE: u32 = u32::MAX;

pub(crate) struct Slot<T> {
    /// That of the living actor, or else that of the next one.
    pub(crate) generation: NonZeroU32,
    pub(crate) record: Option<T>,
    /// The epoch of its last change. Slots are linked from the newest change to the oldest.
    changed: u64,
    newer: u32,
    older: u32,
    listed_free: bool,
    /// Whether its next id is kept for a spawn that a client will predict.
    is_leased: bool,
}

clone_in_place!(Slot<T> { generation, record, changed, newer, older, listed_free, is_leased });

/// A record, which is a spawn's or not for as long as it is in its slot.
pub(crate) trait Resident {
    fn is_spawn(&self) -> bool;
}

pub(crate) struct Arena<T> {
    pub(crate) slots: Vec<Slot<T>>,
    /// The lowest free slot is used first, so the next id depends on no history but the slots.
    free: BinaryHeap<Reverse<u32>>,
    newest: u32,
    epoch: Epoch,
    /// How many of the records are spawns'.
    pub(crate) spawns: usize,
}

clone_in_place!(Arena<T> { slots, free, newest, epoch, spawns });

/// It is atomic so that a checksum, which only borrows the arena, can start a new one.
struct Epoch(AtomicU64);

impl Epoch {
    #[inline]
    fn get(&mut self) -> u64 {
        *self.0.get_mut()
    }
}

impl Clone for Epoch {
    fn clone(&self) -> Self {
        Self(self.0.load(Relaxed).into())
    }
}

impl<T> Default for Arena<T> {
    fn default() -> Self {
        let epoch = Epoch(1.into());
        Self { slots: Vec::new(), free: BinaryHeap::new(), newest: NONE, epoch, spawns: 0 }
    }
}

impl<T> Slot<T> {
    /// A slot whose generations have run out is retired.
    fn is_free(&self) -> bool {
        self.record.is_none() && !self.is_leased && self.generation < NonZeroU32::MAX
    }
}

impl<T: Resident> Arena<T> {
    /// The id that the next [`Self::put`] of a new actor should use.
    pub(crate) fn next_id(&mut self) -> ActorId {
        while let Some(&Reverse(index)) = self.free.peek() {
            match self.slots.get_mut(index as usize) {
                Some(slot) if slot.is_free() => return ActorId::new(index, slot.generation),
                Some(slot) => slot.listed_free = false,
                None => {}
            }
            self.free.pop();
        }
        ActorId::new(self.slots.len() as u32, NonZeroU32::MIN)
    }

    /// An id that [`Self::next_id`] will not give, until anything is put in its slot.
    #[cfg(feature = "net")]
    pub(crate) fn lease(&mut self) -> ActorId {
        let id = self.next_id();
        self.put(id, None);
        self.slots[id.index()].is_leased = true;
        id
    }

    pub(crate) fn is_leased(&self, id: ActorId) -> bool {
        self.slots.get(id.index()).is_some_and(|it| it.is_leased && id.is_of(it.generation))
    }

    /// Frees a leased slot. The id is skipped, since a client may have used it.
    pub(crate) fn end_lease(&mut self, id: ActorId) {
        if self.is_leased(id) {
            self.put(ActorId::new(id.index() as u32, id.generation().saturating_add(1)), None);
        }
    }

    /// Sets the slot of `id`, whatever it held. Without a record, `id` is the slot's next id.
    pub(crate) fn put(&mut self, id: ActorId, record: Option<T>) -> Option<T> {
        while self.slots.len() <= id.index() {
            self.free.push(Reverse(self.slots.len() as u32));
            let (generation, record) = (NonZeroU32::MIN, None);
            self.slots.push(Slot {
                generation,
                record,
                changed: 0,
                newer: NONE,
                older: NONE,
                listed_free: true,
                is_leased: false,
            });
        }
        self.touch(id.index());
        let slot = &mut self.slots[id.index()];
        (slot.generation, slot.is_leased) = (id.generation(), false);
        self.spawns += usize::from(record.as_ref().is_some_and(T::is_spawn));
        self.spawns -= usize::from(slot.record.as_ref().is_some_and(T::is_spawn));
        if record.is_none() && !std::mem::replace(&mut slot.listed_free, true) {
            self.free.push(Reverse(id.index() as u32));
        }
        std::mem::replace(&mut slot.record, record)
    }

    /// As [`Self::put`], with a copy that reuses the buffers of the record which is there.
    #[inline]
    pub(crate) fn put_copy(&mut self, id: ActorId, record: Option<&T>)
    where
        T: Clone,
    {
        match (self.slots.get_mut(id.index()), record) {
            (Some(Slot { generation, record: Some(old), .. }), Some(record)) => {
                self.spawns =
                    self.spawns + usize::from(record.is_spawn()) - usize::from(old.is_spawn());
                old.clone_from(record);
                *generation = id.generation();
                self.touch(id.index());
            }
            _ => drop(self.put(id, record.cloned())),
        }
    }

    /// Allocates for `count` slots in all at once, since growing holds two copies for a moment.
    #[cfg(feature = "save")]
    pub(crate) fn make_room(&mut self, count: usize) {
        self.slots.reserve(count.saturating_sub(self.slots.len()));
        self.free.reserve(count.saturating_sub(self.slots.len()));
    }

    /// Makes the slots from `first` on as if they had never been used.
    pub(crate) fn forget_from(&mut self, first: usize) {
        for index in first..self.slots.len() {
            self.put(ActorId::new(index as u32, NonZeroU32::MIN), None);
        }
    }

    pub(crate) fn remove(&mut self, id: ActorId) -> Option<T> {
        self.get(id).ok()?;
        self.put(ActorId::new(id.index() as u32, id.generation().saturating_add(1)), None)
    }

    #[inline]
    pub(crate) fn get(&self, actor: ActorId) -> Result<&T, StaleActor> {
        let slot = self.slots.get(actor.index()).filter(|slot| actor.is_of(slot.generation));
        slot.and_then(|slot| slot.record.as_ref()).ok_or(StaleActor { actor })
    }

    /// Marks the actor as changed.
    #[inline]
    pub(crate) fn edit(&mut self, actor: ActorId) -> Result<&mut T, StaleActor> {
        let (index, stale) = (actor.index(), StaleActor { actor });
        let slot = self.slots.get(index).filter(|slot| actor.is_of(slot.generation));
        if slot.ok_or(stale)?.changed != self.epoch.get() {
            return self.touch_and_edit(index).ok_or(stale);
        }
        self.slots[index].record.as_mut().ok_or(stale)
    }

    #[cold]
    fn touch_and_edit(&mut self, index: usize) -> Option<&mut T> {
        self.slots[index].record.as_ref()?;
        self.move_to_front(index);
        self.slots[index].record.as_mut()
    }

    /// The actor that lives in a slot.
    #[inline]
    pub(crate) fn id_at(&self, index: usize) -> Option<ActorId> {
        let slot = self.slots.get(index).filter(|slot| slot.record.is_some())?;
        Some(ActorId::new(index as u32, slot.generation))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = ActorId> {
        (0..self.slots.len()).filter_map(|index| self.id_at(index))
    }

    #[inline]
    fn touch(&mut self, index: usize) {
        if self.slots[index].changed != self.epoch.get() {
            self.move_to_front(index);
        }
    }

    #[cold]
    fn move_to_front(&mut self, index: usize) {
        let Slot { newer, older, .. } = self.slots[index];
        self.slots[index].changed = self.epoch.get();
        if self.newest == index as u32 {
            return;
        }
        if let Some(slot) = self.slots.get_mut(newer as usize) {
            slot.older = older;
        }
        if let Some(slot) = self.slots.get_mut(older as usize) {
            slot.newer = newer;
        }
        if let Some(slot) = self.slots.get_mut(self.newest as usize) {
            slot.newer = index as u32;
        }
        (self.slots[index].newer, self.slots[index].older) = (NONE, self.newest);
        self.newest = index as u32;
    }

    /// Starts a new epoch and returns it.
    pub(crate) fn mark(&self) -> u64 {
        self.epoch.0.fetch_add(1, Relaxed) + 1
    }

    /// The slots changed in `epoch` or later, emptied ones too.
    pub(crate) fn changed_since(&self, epoch: u64) -> impl Iterator<Item = usize> {
        let mut next = self.newest as usize;
        std::iter::from_fn(move || {
            let slot = self.slots.get(next).filter(|slot| slot.changed >= epoch)?;
            Some(std::mem::replace(&mut next, slot.older as usize))
        })
    }
}
