//! What one client has been sent of each slot, and has acknowledged.

use crate::replica::delta::Base;
use crate::replica::rules::Audience;

const PAGE: usize = 16;

/// What a client has of one slot. It counts in sends, which are numbered from 1.
#[derive(Default)]
pub(super) struct Tracked {
    /// Whose image it is being sent. `None` if it should have no actor there.
    pub(super) audience: Option<Audience>,
    /// Both are 0 when the audience has just changed.
    pub(super) base: Base,
    /// The first send since then.
    first: u64,
    /// Bit `n` stands for the send `base.sent - n`: whether it had the slot, and whether that has yet
    /// to be acknowledged.
    carried: u64,
    unacked: u64,
    /// Whether the slot goes in checkpoints: while the client owns it, and until it knows that it
    /// no longer does.
    pub(super) is_checked: bool,
    /// The send since which a change has waited for room.
    pub(super) due_since: Option<u64>,
    /// Whether its latest delta was too large for an update.
    pub(super) is_bulky: bool,
}

impl Tracked {
    /// Starts afresh if the client is now to be shown another image.
    pub(super) fn show(&mut self, audience: Option<Audience>) {
        if self.audience != audience {
            let Self { is_checked, due_since, .. } = *self;
            *self = Self { audience, is_checked, due_since, ..Self::default() };
        }
        if audience == Some(Audience::Owner) {
            self.is_checked = true;
        } else if self.is_checked && self.base.acked > 0 {
            // A checkpoint that is on its way may be replaced by one that lacks the slot.
            (self.base.sent, self.carried, self.unacked) = (self.base.acked, 1, 0);
            self.is_checked = false;
        }
    }

    /// Whether the client has nothing there, and knows it.
    pub(super) fn is_unused(&self) -> bool {
        self.audience.is_none() && self.carried == 0 && self.due_since.is_none() && !self.is_checked
    }

    /// Whether an update must wait for an acknowledgement: of a bulky one, which it might repeat, or
    /// of one that is so old that it would be lost track of.
    pub(super) fn must_wait(&self, send: u64) -> bool {
        self.unacked != 0
            && (self.is_bulky || send - self.base.sent > self.unacked.leading_zeros().into())
    }

    pub(super) fn note_sent(&mut self, send: u64) {
        if self.base.sent == 0 {
            self.first = send;
        }
        let gap = (send - self.base.sent).min(64) as u32;
        self.carried = self.carried.unbounded_shl(gap) | 1;
        self.unacked = self.unacked.unbounded_shl(gap) | 1;
        (self.base.sent, self.due_since) = (send, None);
    }

    /// A message that stands alone makes up for all those before it.
    pub(super) fn acknowledge(&mut self, send: u64, stands_alone: bool) {
        if stands_alone && self.is_checked && (self.first..self.base.sent).contains(&send) {
            self.base.acked = self.base.acked.max(send);
        }
        let Some(age @ 0..64) = self.base.sent.checked_sub(send) else { return };
        if self.unacked >> age & 1 == 0 {
            return;
        }
        self.unacked &= !((if stands_alone { u64::MAX } else { 1 }) << age);
        let oldest = u64::BITS - self.unacked.leading_zeros();
        let before = self.carried.unbounded_shr(oldest);
        if before != 0 {
            let whole = self.base.sent - u64::from(oldest + before.trailing_zeros());
            self.base.acked = self.base.acked.max(whole);
        }
        if self.audience.is_none() {
            *self = Self::default();
        }
    }
}

/// In pages, so that a look-up is an index and yet a client that sees few actors costs little.
#[derive(Default)]
pub(super) struct Slots(Vec<Option<Box<[Tracked; PAGE]>>>);

impl Slots {
    pub(super) fn get(&self, slot: u32) -> Option<&Tracked> {
        Some(&self.0.get(slot as usize / PAGE)?.as_ref()?[slot as usize % PAGE])
    }

    pub(super) fn get_mut(&mut self, slot: u32) -> Option<&mut Tracked> {
        Some(&mut self.0.get_mut(slot as usize / PAGE)?.as_mut()?[slot as usize % PAGE])
    }

    pub(super) fn edit(&mut self, slot: u32) -> &mut Tracked {
        let page = slot as usize / PAGE;
        self.0.resize_with(self.0.len().max(page + 1), || None);
        &mut self.0[page].get_or_insert_default()[slot as usize % PAGE]
    }

    pub(super) fn in_use(&self) -> impl Iterator<Item = u32> {
        let all = 0..(self.0.len() * PAGE) as u32;
        all.filter(|&slot| self.get(slot).is_some_and(|tracked| !tracked.is_unused()))
    }
}
