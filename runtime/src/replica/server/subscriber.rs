//! What a server knows of one client: which actors it sees, and which tick it has of each.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::commands::Controls;
use super::compose::{Lane, Receipt};
use super::tracked::Slots;
use crate::id::{ActorId, GrantId};
use crate::replica::codec::Codec;
use crate::replica::message::Notice;

/// Past this many bytes of notices that a client has not acknowledged, it is sent no more refusals,
/// cues or hits.
const MAX_OPTIONAL_NOTICES: usize = 192 << 10;
/// Past this many, it has stopped taking what it must be sent.
const MAX_NOTICES: usize = 32 << 20;

/// A notice of content.
struct Download {
    /// The tick from which the content holds.
    tick: u64,
    bytes: usize,
    /// The send that carried it, once one has.
    send: Option<u64>,
}

#[derive(Default)]
pub(super) struct Subscriber {
    /// Whether its build matches, and it is being sent the world.
    pub(super) is_welcome: bool,
    pub(super) owned: BTreeSet<ActorId>,
    /// The actors whose relevance is not the default.
    pub(super) exceptions: BTreeSet<ActorId>,
    pub(super) controls: Controls,
    /// The grants that its actors have lately activated, with the count and the tick.
    pub(super) starts: BTreeMap<GrantId, (u32, u64)>,
    pub(super) slots: Slots,
    /// The slots that it may not have as they are, in any order and with repeats.
    pub(super) dirty: Vec<u32>,
    /// Whether every slot is dirty.
    pub(super) is_new: bool,
    /// The actors that have happenings for it in the feed, each with the send of the first.
    pub(super) unheard: BTreeMap<ActorId, u64>,
    /// The tick of a checkpoint that is too large to be repeated before it is acknowledged.
    pub(super) large_checkpoint: Option<u64>,
    /// The tick of the latest checkpoint that it has acknowledged.
    pub(super) checkpoint: u64,
    /// The notices for the next message, and how many messages of notices there have been.
    pub(super) notices: Vec<u8>,
    pub(super) notices_sent: u32,
    unacked_notices: usize,
    /// The sends of the messages of notices that it has not acknowledged, oldest first.
    unacked_sends: VecDeque<u64>,
    /// The content that it may not have read yet, oldest first.
    downloads: VecDeque<Download>,
    /// Whether the next message of notices says that some were dropped.
    pub(super) is_told_of_drop: bool,
    /// How many happenings it was never sent.
    pub(super) dropped: u64,
}

impl Subscriber {
    pub(super) fn sees(&self, actor: ActorId, by_default: bool) -> bool {
        self.exceptions.contains(&actor) != by_default || self.owned.contains(&actor)
    }

    /// Call it when the actor's owner or relevance has changed.
    pub(super) fn reconsider(&mut self, actor: ActorId, by_default: bool) {
        self.dirty.push(actor.index() as u32);
        if !self.sees(actor, by_default) {
            self.unheard.remove(&actor);
        }
    }

    pub(super) fn notify(&mut self, notice: &Notice, codec: &Codec) {
        let before = self.notices.len();
        codec.append(&mut self.notices, notice, "Notice").expect("a notice holds no game's type");
        self.unacked_notices += self.notices.len() - before;
    }

    /// For a notice that the client can do without. Says whether it is sent.
    pub(super) fn notify_if_room(&mut self, notice: &Notice, codec: &Codec) -> bool {
        let has_room = self.unacked_notices < MAX_OPTIONAL_NOTICES;
        if has_room {
            self.notify(notice, codec);
        }
        has_room
    }

    pub(super) fn drop_own_happening(&mut self, codec: &Codec) {
        self.dropped += 1;
        if !std::mem::replace(&mut self.is_told_of_drop, true) {
            self.notify(&Notice::Dropped, codec);
        }
    }

    /// Adds an encoded notice of content. Its size costs the client no other notice.
    pub(super) fn announce(&mut self, tick: u64, notice: &[u8]) {
        self.notices.extend_from_slice(notice);
        self.downloads.push_back(Download { tick, bytes: notice.len(), send: None });
    }

    /// The notices have gone into a message. Returns how many of its bytes are content.
    pub(super) fn note_sent(&mut self, send: u64) -> usize {
        self.unacked_sends.push_back(send);
        let mut bytes = 0;
        for download in self.downloads.iter_mut().filter(|it| it.send.is_none()) {
            download.send = Some(send);
            bytes += download.bytes;
        }
        bytes
    }

    /// Whether it may lack the content that the state on this tick names.
    pub(super) fn lacks_content(&self, tick: u64) -> bool {
        self.downloads.iter().any(|download| download.tick <= tick)
    }

    /// One download may be as large as packs can be.
    pub(super) fn is_overrun(&self) -> bool {
        let sizes = self.downloads.iter().map(|download| download.bytes);
        self.unacked_notices + sizes.clone().sum::<usize>() - sizes.max().unwrap_or(0) > MAX_NOTICES
    }

    /// The client has the whole of a message.
    pub(super) fn acknowledge(&mut self, receipt: Receipt) {
        let Receipt { lane, tick, send, slots, notices } = receipt;
        self.unacked_notices -= notices;
        if lane == Lane::Notices {
            self.unacked_sends.retain(|&it| it != send);
            // Notices are read in order, so one is known to be read only when all before it are.
            let oldest = self.unacked_sends.front().copied().unwrap_or(u64::MAX);
            self.downloads.retain(|download| download.send.is_none_or(|send| send >= oldest));
        }
        if lane == Lane::Checkpoints {
            self.large_checkpoint.take_if(|large| *large == tick);
            self.checkpoint = self.checkpoint.max(tick);
        }
        for slot in slots {
            self.slots.edit(slot).acknowledge(send, lane == Lane::Checkpoints);
        }
    }
}
