//! For each slot, the slots that may care about each thing that happens to it.

use super::{IdMap, Worklist};

/// A watcher that has lost interest stays listed until its list is next read.
pub(crate) struct Watchers<Subject> {
    by_slot: IdMap<usize, Vec<(Subject, Worklist)>>,
}

impl<Subject> Default for Watchers<Subject> {
    fn default() -> Self {
        Self { by_slot: IdMap::default() }
    }
}

impl<Subject: Copy + PartialEq> Clone for Watchers<Subject> {
    fn clone(&self) -> Self {
        Self { by_slot: self.by_slot.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.clear();
        for (&slot, lists) in &source.by_slot {
            for (subject, watchers) in lists {
                self.list(slot, *subject).clone_from(watchers);
            }
        }
    }
}

impl<Subject: Copy + PartialEq> Watchers<Subject> {
    pub(crate) fn add(&mut self, slot: usize, subject: Subject, watcher: usize) {
        self.list(slot, subject).add(watcher);
    }

    fn list(&mut self, slot: usize, subject: Subject) -> &mut Worklist {
        let lists = self.by_slot.entry(slot).or_default();
        match lists.iter().position(|list| list.0 == subject) {
            Some(at) => &mut lists[at].1,
            None => &mut lists.push_mut((subject, Worklist::default())).1,
        }
    }

    /// Forgets every watcher, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        self.by_slot.values_mut().flatten().for_each(|(_, watchers)| watchers.clear());
    }

    /// Whether anyone is listed for the chosen subjects.
    #[inline(always)]
    pub(crate) fn has_any(&self, slot: usize, is_chosen: impl Fn(Subject) -> bool) -> bool {
        if self.by_slot.is_empty() {
            return false;
        }
        let mut lists = self.by_slot.get(&slot).map_or(&[][..], Vec::as_slice).iter();
        lists.any(|(subject, watchers)| is_chosen(*subject) && !watchers.is_empty())
    }

    /// Shows `cares` each watcher of each chosen subject, and forgets those that it refuses.
    pub(crate) fn retain(
        &mut self,
        slot: usize,
        is_chosen: impl Fn(Subject) -> bool,
        mut cares: impl FnMut(usize, Subject) -> bool,
    ) {
        let lists = self.by_slot.get_mut(&slot).into_iter().flatten();
        for (subject, watchers) in lists.filter(|list| is_chosen(list.0)) {
            watchers.retain(|watcher| cares(watcher, *subject));
        }
    }
}
