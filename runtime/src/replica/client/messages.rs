//! Takes the server's messages in. The system sees none of it until the next tick.

use std::collections::BTreeMap;
use std::num::NonZeroU32;
use std::sync::Arc;

use super::happenings::Arrived;
use super::{ClientEvent, ReplicaClient, Stage};
use crate::id::ActorId;
use crate::replica::codec::take_number;
use crate::replica::edition::Edition;
use crate::replica::happening::Happening;
use crate::replica::message::{Checkpoint, Departure, Entry, Head, MAX_TICK, Notice};

/// The server may use slots below this.
const MAX_SLOTS: u32 = 1 << 20;
/// How many happenings may wait for a game that has stopped ticking.
const MAX_WAITING: usize = 1 << 20;

/// Its ticks are the connection's.
#[derive(Default)]
pub(super) struct Inbox {
    /// The latest tick that has been heard of.
    pub(super) tick: u64,
    /// The latest checkpoint, and whether it has yet to be checked.
    checkpoint: Option<(u64, Checkpoint)>,
    is_unchecked: bool,
    /// How many messages of notices have been heard, and those that have come before their turn.
    notices: u32,
    early: BTreeMap<u32, (u64, Vec<u8>)>,
    /// A checkpoint's tick, and how many messages of notices came before it.
    awaited: Option<(u64, u32)>,
    /// All of the client's own happenings up to this tick have come, or have been dropped.
    pub(super) heard_through: u64,
    pub(super) some_dropped: bool,
}

impl Inbox {
    pub(super) fn take_checkpoint(&mut self) -> Option<(u64, Checkpoint)> {
        self.checkpoint.filter(|_| std::mem::take(&mut self.is_unchecked))
    }

    fn update_heard(&mut self) {
        // The awaited one is kept, or a steady backlog would move the goal for ever.
        let latest = self.checkpoint.map(|(tick, checkpoint)| (tick, checkpoint.notices));
        for (tick, notices) in [self.awaited.take(), latest].into_iter().flatten() {
            if notices > self.notices {
                self.awaited = Some((tick, notices));
                return;
            }
            self.heard_through = tick;
        }
    }
}

impl ReplicaClient {
    pub(crate) fn note_tick(&mut self, tick: u64) {
        self.inbox.tick = self.inbox.tick.max(tick);
    }

    /// Takes a message that was made on `tick`.
    pub(crate) fn receive(&mut self, tick: u64, message: &[u8]) {
        if self.read_message(tick, message).is_none() {
            self.end(ClientEvent::Lost { reason: Departure::Misbehaved });
        }
        self.inbox.update_heard();
    }

    fn read_message(&mut self, tick: u64, mut input: &[u8]) -> Option<()> {
        match self.build.take(&mut input)? {
            Head::Notices(number) => {
                self.inbox.early.insert(number, (tick, input.to_vec()));
                while let Some((tick, notices)) = self.inbox.early.remove(&self.inbox.notices) {
                    self.inbox.notices += 1;
                    let mut input = &notices[..];
                    while !input.is_empty() && self.stage != Stage::Closed {
                        self.read_notice(tick, &mut input)?;
                    }
                }
                return Some(());
            }
            Head::Checkpoint(checkpoint) => {
                tick.checked_add_signed(checkpoint.timeline.offset).filter(|&it| it <= MAX_TICK)?;
                if self.inbox.checkpoint.is_none_or(|(latest, _)| latest < tick) {
                    (self.inbox.checkpoint, self.inbox.is_unchecked) =
                        (Some((tick, checkpoint)), true);
                    self.stats.checkpoints += 1;
                    self.stats.checkpoint_tick = checkpoint.timeline.system_tick(tick);
                }
            }
            Head::Update => {}
        }
        let mut slot = 0;
        while !input.is_empty() {
            match Entry::read(&mut input, &mut slot).filter(|_| slot < MAX_SLOTS)? {
                Entry::Happenings => self.read_happenings(tick, slot, &mut input)?,
                entry => self.received.apply(tick, slot, entry, &mut input)?,
            }
        }
        Some(())
    }

    fn read_notice(&mut self, tick: u64, input: &mut &[u8]) -> Option<()> {
        let edition = Arc::clone(&self.editions.of_notices);
        match edition.codec.take(input)? {
            Notice::Refused(manifest) => {
                self.end(ClientEvent::Refused { mismatch: self.manifest.compare(&manifest) })
            }
            Notice::Welcome { rules, tuning } if self.stage == Stage::Connecting => {
                self.rules = rules;
                self.stage = Stage::Playing;
                self.prediction.tunings.insert(0, tuning);
                self.report(ClientEvent::Joined);
            }
            Notice::Welcome { .. } => return None,
            Notice::Tuning { tick, tuning } => _ = self.prediction.tunings.insert(tick, tuning),
            Notice::Refusal(bytes) => self.starts.refusals.extend(edition.decode(&bytes)),
            Notice::Happening(actor, bytes) => {
                self.keep_happening((tick, &edition), actor, true, &bytes)
            }
            Notice::Activated(grant, count) => _ = self.starts.activated.insert(grant, count),
            Notice::Dropped => self.inbox.some_dropped = true,
            Notice::Content { tick, packs } => self.add_edition(tick, &packs),
            Notice::Edition(tick) => self.editions.of_notices = Arc::clone(self.editions.on(tick)?),
        }
        Some(())
    }

    fn read_happenings(&mut self, tick: u64, slot: u32, input: &mut &[u8]) -> Option<()> {
        let actor = ActorId::new(slot, NonZeroU32::new(take_number(input)? as u32)?);
        let edition = self.editions.on(tick).cloned();
        loop {
            let head = take_number(input)?;
            let bytes = input.split_off(..head >> 1)?;
            edition.iter().for_each(|it| self.keep_happening((tick, it), actor, false, bytes));
            if head & 1 != 0 {
                return Some(());
            }
        }
    }

    fn keep_happening(
        &mut self,
        (tick, edition): (u64, &Edition),
        actor: ActorId,
        is_notice: bool,
        bytes: &[u8],
    ) {
        match edition.catalog.scope(|| Happening::decode(bytes, actor, &edition.codec)) {
            Some(_) if self.happenings.len() >= MAX_WAITING => self.inbox.some_dropped = true,
            Some(happening) => self.happenings.push(Arrived { tick, actor, is_notice, happening }),
            None => self.report(ClientEvent::Unreadable { index: actor.index() }),
        }
    }
}
