//! What one client has been sent of each slot, and has acknowledged.

use crate::replica::rules::Audience;

const PAGE: usize = 16;

/// What a client has of one slot.
#[derive(Default)]
pub(super) struct Tracked {
    /// Whose image it is being sent. `None` if it should have no actor there.
    pub(super) audience: Option<Audience>,
    /// The ticks of the first and the latest message since the audience last changed.
    pub(super) sent: Option<(u64, u64)>,
    /// The latest of those messages that it has acknowledged.
    pub(super) acked: Option<u64>,
    /// Whether the slot goes in checkpoints: while the client owns it, and until it knows that it
    /// no longer does.
    pub(super) is_checked: bool,
    /// The tick since which a change has waited for room.
    pub(super) due_since: Option<u64>,
    /// Whether its latest delta was too large for an update.
    pub(super) is_bulky: bool,
}

impl Tracked {
    pub(super) fn note_sent(&mut self, tick: u64) {
        self.sent = Some((self.sent.map_or(tick, |(first, _)| first), tick));
        self.due_since = None;
    }

    /// Whether the client has nothing there, and knows it.
    pub(super) fn is_unused(&self) -> bool {
        self.audience.is_none()
            && self.sent.is_none()
            && self.due_since.is_none()
            && !self.is_checked
    }

    pub(super) fn acknowledge(&mut self, tick: u64) {
        if self.sent.is_some_and(|(first, _)| first <= tick) {
            self.acked = self.acked.max(Some(tick));
            if self.audience.is_none() {
                *self = Self::default();
            }
        }
    }

    pub(super) fn is_in_flight(&self) -> bool {
        self.sent.map(|(_, latest)| latest) != self.acked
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
