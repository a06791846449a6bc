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
            // Removing duplicates first keeps the list bounded by the number of slots.
            self.sort_and_dedup();
            self.slots.reserve(self.slots.len().max(1));
        }
        self.slots.push(slot as u32);
    }

    fn sort_and_dedup(&mut self) {
        self.slots.sort_unstable();
        self.slots.dedup();
    }

    /// Shows each slot to `keep` once, in rising order.
    pub(crate) fn retain(&mut self, mut keep: impl FnMut(usize) -> bool) {
        self.sort_and_dedup();
        self.slots.retain(|&slot| keep(slot as usize));
    }

    pub(crate) fn remove(&mut self, slot: usize) {
        self.slots.retain(|&listed| listed as usize != slot);
    }

    pub(crate) fn clear(&mut self) {
        self.slots.clear();
    }

    /// Empties it into `slots`, in place of what that held.
    pub(crate) fn move_into(&mut self, slots: &mut Vec<u32>) {
        self.sort_and_dedup();
        slots.clone_from(&self.slots);
        self.slots.clear();
    }
}
