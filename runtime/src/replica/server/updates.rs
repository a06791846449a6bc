//! Fills what is left of a send with the actors that a client only watches, most urgent first.

use super::ClientId;
use super::compose::{Composer, Item, Lane, Outgoing, Room};
use super::subscriber::Subscriber;
use super::tracked::Tracked;
use crate::id::ActorId;
use crate::replica::codec::put;
use crate::replica::message::{Entry, Head};

/// Packs entries into messages that each fit a datagram if they can, so that losing one holds up
/// no other.
struct Packer<'a> {
    /// The tick and the number of the send.
    when: (u64, u64),
    room: Room,
    /// How many more bytes the updates may take. The last entry may overrun it.
    left: usize,
    open: Option<Outgoing>,
    out: &'a mut Vec<Outgoing>,
}

impl Packer<'_> {
    /// The message for an entry of this size.
    fn reserve(&mut self, size: usize) -> &mut Outgoing {
        let is_full =
            |open: &mut Outgoing| open.bytes.len() + Entry::OVERHEAD + size > self.room.chunk;
        self.out.extend(self.open.take_if(is_full));
        self.open.get_or_insert_with(|| {
            Outgoing::new(Lane::Updates, &Head::Update, self.when, self.room.chunk)
        })
    }

    fn is_bulk_full(&self) -> bool {
        self.room.backlog[Lane::Bulk as usize] >= self.room.budget
    }

    fn add_state(&mut self, slot: u32, entry: Entry, delta: &[u8], tracked: &mut Tracked) {
        tracked.is_bulky = delta.len() > self.room.chunk.max(self.room.budget / 4);
        if !tracked.is_bulky {
            self.left = self.left.saturating_sub(delta.len() + 1);
            self.reserve(delta.len()).add_state(slot, entry, delta, tracked);
        } else if !self.is_bulk_full() {
            self.room.backlog[Lane::Bulk as usize] += delta.len();
            let message = self.out.push_mut(Outgoing::new(Lane::Bulk, &Head::Update, self.when, 0));
            message.add_state(slot, entry, delta, tracked);
        }
    }

    fn add_happenings<'a>(&mut self, actor: ActorId, happenings: impl Iterator<Item = &'a [u8]>) {
        let (mut happenings, chunk) = (happenings.peekable(), self.room.chunk);
        while let Some(first) = happenings.peek() {
            let message = self.reserve(first.len());
            let start = message.bytes.len();
            message.add_entry(actor.index() as u32, Entry::Happenings);
            put(&mut message.bytes, actor.generation().get() as usize);
            while let Some(bytes) = happenings.next() {
                let end = message.bytes.len() + Entry::OVERHEAD + bytes.len();
                let is_last = happenings.peek().is_none_or(|next| end + next.len() > chunk);
                put(&mut message.bytes, bytes.len() << 1 | usize::from(is_last));
                message.bytes.extend_from_slice(bytes);
                if is_last {
                    break;
                }
            }
            let size = message.bytes.len() - start;
            self.left = self.left.saturating_sub(size);
        }
    }
}

/// How many of the oldest happenings must go for the rest to fit `quota`. The newest always stays.
fn excess<'a>(happenings: impl DoubleEndedIterator<Item = &'a [u8]>, quota: usize) -> usize {
    let totals = happenings.rev().scan(0, |total, bytes| {
        *total += bytes.len() + 1;
        Some(*total)
    });
    totals.skip(1).filter(|&total| total > quota).count()
}

impl Composer<'_> {
    /// Says whether any item had to wait.
    pub(super) fn updates(
        &mut self,
        (client, subscriber): (ClientId, &mut Subscriber),
        items: Vec<(f32, Item)>,
        room: Room,
        out: &mut Vec<Outgoing>,
    ) -> bool {
        let [notices, checkpoints, updates, bulk] = room.backlog;
        // The client's own go first, but never take all.
        let share = room.budget.saturating_sub(notices + checkpoints + bulk).max(room.budget / 4);
        let left = share.saturating_sub(updates).min(room.window);
        let mut packer = Packer { when: (self.tick, self.send), room, left, open: None, out };
        // An actor that has had to wait gets only so much, that all have a turn before theirs expire.
        let turns = self.shelf_life as usize;
        let quota = share.saturating_mul(turns) / subscriber.unheard.len().max(1);
        let mut has_waited = false;
        for (_, item) in items {
            match item {
                Item::State(slot) => {
                    let Some(tracked) = subscriber.slots.get_mut(slot) else { continue };
                    let is_blocked =
                        tracked.must_wait(self.send) || tracked.is_bulky && packer.is_bulk_full();
                    if packer.left > 0 && !is_blocked {
                        let (entry, delta) = self.entry(slot, tracked);
                        packer.add_state(slot, entry, delta, tracked);
                    }
                    if tracked.due_since.is_some() {
                        subscriber.dirty.push(slot);
                        has_waited = true;
                    }
                }
                Item::Happenings(_) if packer.left == 0 => has_waited = true,
                Item::Happenings(actor) => {
                    let since = subscriber.unheard.remove(&actor).unwrap_or(self.send);
                    let mut happenings = self.feed.since(since, actor, client);
                    if since < self.send {
                        let dropped = excess(happenings.clone(), quota);
                        subscriber.dropped += happenings.by_ref().take(dropped).count() as u64;
                    }
                    packer.add_happenings(actor, happenings);
                }
            }
        }
        packer.out.extend(packer.open);
        has_waited
    }
}
