//! Slots that need a visit, served in rising order however they were added.

#[derive(Default)]
pub(crate) struct Worklist {
    slots: Vec<u32>,
}

clone_in_place!(Worklist { slots });

impl Worklist {
    #[inline]
    pub(crate) fn is_empty(&self) -> bool {
        self.slots.is_empty()
    }

    #[inline]
    pub(crate) fn add(&mut self, slot: usize) {
        if self.slots.len() == self.slots.capacity() {
            return self.add_to_full(slot);
        }
        self.slots.push(slot as u32);
    }

    pub(crate) fn add_all(&mut self, slots: &[u32]) {
        if self.slots.capacity() - self.slots.len() < slots.len() {
            return slots.iter().for_each(|&slot| self.add(slot as usize));
        }
        self.slots.extend_from_slice(slots);
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        self.slots.retain(|&listed| listed as usize != slot);
    }

    /// Repeats must not grow the list, however long it goes unserved.
    #[cold]
    fn add_to_full(&mut self, slot: usize) {
        self.tidy();
        self.slots.reserve(self.slots.len().max(1));
        self.slots.push(slot as u32);
    }

    fn tidy(&mut self) {
        // With no early way out, this compares several slots at once.
        let pairs = self.slots.iter().zip(self.slots.iter().skip(1));
        if pairs.fold(false, |is_untidy, (earlier, later)| is_untidy | (earlier >= later)) {
            self.slots.sort_unstable();
            self.slots.dedup();
        }
    }

    /// Empties it into `slots`, in place of what that held.
    pub(crate) fn move_into(&mut self, slots: &mut Vec<u32>) {
        self.tidy();
        slots.clone_from(&self.slots);
        self.slots.clear();
    }
}
