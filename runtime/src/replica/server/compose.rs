//! Makes one client's messages for one send.

use std::collections::BTreeMap;
use std::mem::take;

use super::ClientId;
use super::feed::Feed;
use super::images::Images;
use super::subscriber::Subscriber;
use super::tracked::Tracked;
use crate::id::ActorId;
use crate::replica::codec::Codec;
use crate::replica::delta::Base;
use crate::replica::message::{Checkpoint, Entry, Head, Timeline};
use crate::replica::rules::{Audience, Rules};
use crate::system::AbilitySystem;

/// Messages that wait for the link queue apart, so that a large one holds up none of another kind.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lane {
    Notices,
    Checkpoints,
    Updates,
    /// Updates of one actor that would take a large share of a send.
    Bulk,
}

/// What a client's link can take, in bytes.
#[derive(Clone, Copy)]
pub(crate) struct Room {
    /// A message up to this long needs one datagram.
    pub(crate) chunk: usize,
    /// How much one send can carry.
    pub(crate) budget: usize,
    /// How much of earlier messages is waiting, in each lane.
    pub(crate) backlog: [usize; 4],
    /// How much more of updates may be on its way.
    pub(crate) window: usize,
}

/// What the transport hands back once the client has a message.
pub(crate) struct Receipt {
    pub(crate) lane: Lane,
    pub(crate) tick: u64,
    pub(super) send: u64,
    pub(super) slots: Vec<u32>,
    /// How many bytes of notices it holds, besides content.
    pub(super) notices: usize,
}

impl Receipt {
    /// It may be kept for a long time.
    pub(crate) fn shrink_to_fit(&mut self) {
        self.slots.shrink_to_fit();
    }
}

pub(crate) struct Outgoing {
    pub(crate) bytes: Vec<u8>,
    pub(crate) receipt: Receipt,
    /// The slot of its latest entry.
    slot: u32,
}

/// A change to another's actor, or its happenings, waiting for a place in an update.
#[derive(Clone, Copy)]
pub(super) enum Item {
    State(u32),
    Happenings(ActorId),
}

/// All that every client's messages are made from.
pub(super) struct Composer<'a> {
    pub(super) system: &'a AbilitySystem,
    pub(super) rules: &'a Rules,
    pub(super) codec: &'a Codec,
    pub(super) relevant_by_default: bool,
    pub(super) priorities: &'a BTreeMap<ActorId, f32>,
    pub(super) images: &'a mut Images,
    pub(super) feed: &'a Feed,
    pub(super) tick: u64,
    /// The number of this send, and for how many a happening may wait.
    pub(super) send: u64,
    pub(super) shelf_life: u64,
    pub(super) timeline: Timeline,
}

impl Composer<'_> {
    /// Adds to `out`, and says whether anything had to wait for a later send.
    pub(super) fn compose(
        &mut self,
        (client, subscriber): (ClientId, &mut Subscriber),
        mut room: Room,
        out: &mut Vec<Outgoing>,
    ) -> bool {
        let first = out.len();
        out.extend(self.notices(subscriber));
        if !subscriber.is_welcome || subscriber.lacks_content(self.tick) {
            return false;
        }
        let (own, items) = self.find_changes(subscriber);
        let is_clear = subscriber.large_checkpoint.is_none()
            && room.backlog[Lane::Checkpoints as usize] <= room.budget / 4;
        out.extend(is_clear.then(|| self.checkpoint(subscriber, &own, room)));
        subscriber.dirty.extend(own);
        for message in &out[first..] {
            room.backlog[message.receipt.lane as usize] += message.bytes.len();
        }
        self.updates((client, subscriber), items, room, out) || !is_clear
    }

    fn notices(&self, subscriber: &mut Subscriber) -> Option<Outgoing> {
        let notices = Some(take(&mut subscriber.notices)).filter(|bytes| !bytes.is_empty())?;
        let mut message = Outgoing::new(
            Lane::Notices,
            &Head::Notices(subscriber.notices_sent),
            (self.tick, self.send),
            0,
        );
        message.receipt.notices = notices.len() - subscriber.note_sent(self.send);
        message.bytes.extend(notices);
        subscriber.notices_sent += 1;
        subscriber.is_told_of_drop = false;
        Some(message)
    }

    /// The slots that the next checkpoint needs, and the rest of what is due, most urgent first.
    fn find_changes(&mut self, subscriber: &mut Subscriber) -> (Vec<u32>, Vec<(f32, Item)>) {
        let (mut own, mut items) =
            (Vec::new(), Vec::with_capacity(subscriber.dirty.len() + subscriber.unheard.len()));
        // The longer that something has waited, the more urgent it is, so that nothing starves.
        let urgency = |actor: Option<ActorId>, since: u64| {
            let priority = actor.and_then(|actor| self.priorities.get(&actor));
            (self.send - since + 1) as f32 * priority.unwrap_or(&1.0)
        };
        for slot in subscriber.dirty.drain(..) {
            let actor = self.system.world().actors.id_at(slot as usize);
            let shown = actor.and_then(|actor| match subscriber.owned.contains(&actor) {
                true => Some((actor, Audience::Owner)),
                false => (subscriber.exceptions.contains(&actor) != self.relevant_by_default)
                    .then_some((actor, Audience::Everyone)),
            });
            if shown.is_none() && subscriber.slots.get(slot).is_none_or(Tracked::is_unused) {
                continue;
            }
            let (tracked, audience) = (subscriber.slots.edit(slot), shown.unzip().1);
            tracked.show(audience);
            let changed = shown.map_or(1, |it| {
                self.images.current(it, self.system, (self.rules, self.codec), self.send).changed
            });
            // A checkpoint stands alone, so it repeats what is on its way. An update need not.
            if tracked.is_checked {
                own.extend((tracked.base.acked < changed).then_some(slot));
            } else if tracked.base.sent < changed {
                let since = *tracked.due_since.get_or_insert(self.send);
                items.push((urgency(actor, since), Item::State(slot)));
            }
        }
        for (&actor, &since) in &subscriber.unheard {
            items.push((urgency(Some(actor), since), Item::Happenings(actor)));
        }
        items.sort_by(|a, b| b.0.total_cmp(&a.0));
        (own, items)
    }

    /// The entry that brings a client up to date on a slot, and the bytes that follow it.
    pub(super) fn entry(&mut self, slot: u32, tracked: &Tracked) -> (Entry, &[u8]) {
        let Base { acked, sent } = tracked.base;
        let base = Base { acked, sent: if tracked.is_checked { acked } else { sent } };
        match tracked.audience.and_then(|it| self.images.delta(slot as usize, it, base)) {
            Some((bytes, true)) => (Entry::Whole, bytes),
            Some((bytes, false)) => (Entry::Delta, bytes),
            None => (Entry::Gone, &[]),
        }
    }

    fn checkpoint(&mut self, subscriber: &mut Subscriber, own: &[u32], room: Room) -> Outgoing {
        let (performed, notices) = (subscriber.controls.performed, subscriber.notices_sent);
        let head = Head::Checkpoint(Checkpoint { timeline: self.timeline, performed, notices });
        let mut message =
            Outgoing::new(Lane::Checkpoints, &head, (self.tick, self.send), 64 * own.len().min(16));
        for &slot in own {
            let Some(tracked) = subscriber.slots.get_mut(slot) else { continue };
            let (entry, bytes) = self.entry(slot, tracked);
            message.add_state(slot, entry, bytes, tracked);
        }
        subscriber.large_checkpoint = (message.bytes.len() > room.budget).then_some(self.tick);
        message
    }
}

impl Outgoing {
    pub(super) fn new(lane: Lane, head: &Head, (tick, send): (u64, u64), capacity: usize) -> Self {
        let bytes = postcard::to_extend(head, Vec::with_capacity(capacity));
        let receipt =
            Receipt { lane, tick, send, slots: Vec::with_capacity(capacity / 8), notices: 0 };
        Self { bytes: bytes.expect("a head holds only numbers"), receipt, slot: 0 }
    }

    pub(super) fn add_entry(&mut self, slot: u32, entry: Entry) {
        entry.write(slot, &mut self.slot, &mut self.bytes);
    }

    pub(super) fn add_state(
        &mut self,
        slot: u32,
        entry: Entry,
        delta: &[u8],
        tracked: &mut Tracked,
    ) {
        self.add_entry(slot, entry);
        self.bytes.extend_from_slice(delta);
        self.receipt.slots.push(slot);
        tracked.note_sent(self.receipt.send);
    }
}
