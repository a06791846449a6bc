//! What the server has sent of each slot.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use super::editions::Editions;
use crate::actor::Actor;
use crate::id::{ActorId, GameData};
use crate::replica::codec::take_number;
use crate::replica::delta::{self, Copied, Copies};
use crate::replica::message::Entry;
use crate::replica::parts::{self, Part};
use crate::replica::rules::Rules;
use crate::replica::view::{View, is_same};

#[derive(Default)]
struct Slot {
    /// The connection's tick of the latest message that replaced it whole.
    replaced: u64,
    copies: Copies,
    /// Kept so that only the parts which change are decoded again.
    decoded: BTreeMap<u32, Part>,
}

impl Slot {
    /// Says whether every changed part could be read. One that could not stays as it was.
    fn decode(&mut self, editions: &Editions) -> bool {
        let mut is_readable = true;
        self.decoded.retain(|index, part| {
            self.copies.get(index).is_some_and(|copy| part.is_kind_of(&copy.bytes))
        });
        for (&index, Copied { bytes, is_changed, tick, .. }) in self.copies.range_mut(1..) {
            if std::mem::take(is_changed) && !bytes.is_empty() {
                let part = editions.on(*tick).and_then(|edition| edition.decode(bytes));
                let part = part.inspect(|part: &Part| _ = part.version());
                is_readable &= part.is_some();
                self.decoded.extend(part.map(|part| (index, part)));
            }
        }
        is_readable
    }

    /// The list may be older or newer than any part. So that none comes or goes twice, a part counts
    /// until it is emptied, or a list as new as itself lacks it.
    fn view(&mut self) -> Option<View> {
        let Copied { bytes, tick, .. } = self.copies.get(&0)?;
        let (mut list, tick) = (&bytes[..], *tick);
        let mut order: Vec<u32> =
            std::iter::from_fn(|| take_number(&mut list)).map(|index| index as u32).collect();
        let listed: BTreeSet<u32> = order.iter().copied().collect();
        for (&index, copy) in self.copies.range_mut(1..).filter(|(it, _)| !listed.contains(it)) {
            copy.unlisted = tick;
            order.push(index);
        }
        order.retain(|index| self.copies.get(index).is_some_and(|copy| copy.tick > copy.unlisted));
        // A part may come back at another index before its old one is emptied.
        let mut keys = BTreeSet::new();
        let parts = order.iter().filter_map(|index| self.decoded.get(index));
        parts::join(parts.filter(|part| keys.insert(part.key())).cloned())
    }
}

#[derive(Default)]
pub(super) struct Received {
    slots: BTreeMap<u32, Slot>,
    /// The slots whose bytes are newer than their views.
    changed: BTreeSet<u32>,
    /// Slots whose latest state the system has yet to be given. `None` is an empty one.
    pub(super) arrived: BTreeMap<u32, Option<View>>,
    /// The server's latest state of each of the client's own actors.
    pub(super) own: BTreeMap<u32, View>,
    /// For each of those, the predicted record that it was last found to equal.
    matched: BTreeMap<u32, Arc<Actor>>,
}

impl Received {
    pub(super) fn own_record(&self, actor: ActorId) -> Option<&Actor> {
        let view = self.own.get(&(actor.index() as u32))?;
        (view.id == actor).then_some(&view.record)
    }

    /// What the system was last given of a watched actor, unless it is about to be given more.
    pub(super) fn given(&mut self, index: u32) -> Option<View> {
        if self.own.contains_key(&index) || self.arrived.contains_key(&index) {
            return None;
        }
        let view = self.slots.get_mut(&index)?.view()?;
        (view.id.index() == index as usize && !view.is_owned()).then_some(view)
    }

    /// The connection's tick of the latest message that held an actor's `T`.
    pub(super) fn state_tick<T: GameData>(&self, actor: ActorId) -> Option<u64> {
        let Slot { decoded, copies, .. } = self.slots.get(&(actor.index() as u32))?;
        decoded.values().find(|part| matches!(part, Part::Rest(view) if view.id == actor))?;
        let is_wanted =
            |part: &Part| matches!(part, Part::State(data) if data.get::<T>().is_some());
        let wanted = decoded.iter().filter(|(_, part)| is_wanted(part));
        wanted.filter_map(|(index, _)| Some(copies.get(index)?.tick)).max()
    }

    /// Takes an entry's delta off the front of `input`, and applies it where no later one has come.
    pub(super) fn apply(
        &mut self,
        tick: u64,
        index: u32,
        entry: Entry,
        input: &mut &[u8],
    ) -> Option<()> {
        let slot = self.slots.entry(index).or_default();
        let is_current = tick > slot.replaced;
        if is_current {
            self.changed.insert(index);
            if entry != Entry::Delta {
                slot.replaced = tick;
                slot.copies.retain(|_, copy| copy.tick > tick);
                slot.decoded.retain(|index, _| slot.copies.contains_key(index));
            }
        }
        let copies = is_current.then_some(&mut slot.copies);
        if entry == Entry::Gone { Some(()) } else { delta::apply(input, tick, copies) }
    }

    /// Makes views of the slots that have changed. Returns those that could not be read whole.
    pub(super) fn decode(&mut self, editions: &Editions) -> Vec<u32> {
        let mut unreadable = Vec::new();
        for index in std::mem::take(&mut self.changed) {
            let Some(slot) = self.slots.get_mut(&index) else { continue };
            let is_readable = slot.decode(editions);
            let view = slot.view().filter(|view| view.id.index() == index as usize);
            let is_lost = view.is_none() && !slot.copies.is_empty();
            unreadable.extend((is_lost || !is_readable).then_some(index));
            self.matched.remove(&index);
            match view {
                None if is_lost => {}
                Some(view) if view.is_owned() => {
                    self.arrived.remove(&index);
                    self.own.insert(index, view);
                }
                other => {
                    self.own.remove(&index);
                    self.arrived.insert(index, other);
                }
            }
        }
        unreadable
    }

    /// Whether the client's own actors were predicted as the server has them. It is `None` if those
    /// on both sides were, but an actor or a new lease is on one side only. A spawn that is on one
    /// side only shows in its maker. An actor that has changed on neither side is not compared again.
    pub(super) fn agrees_with(
        &mut self,
        predicted: &BTreeMap<ActorId, Arc<Actor>>,
        rules: &Rules,
    ) -> Option<bool> {
        let mut is_whole = predicted.len() == self.own.len();
        for (&slot, view) in &self.own {
            let Some(record) = predicted.get(&view.id) else {
                is_whole = false;
                continue;
            };
            if self.matched.get(&slot).is_some_and(|matched| Arc::ptr_eq(matched, record)) {
                continue;
            }
            if !is_same(view.id, record, &view.record, rules) {
                return Some(false);
            }
            if record.lineage.leases == view.record.lineage.leases {
                self.matched.insert(slot, Arc::clone(record));
            } else {
                is_whole = false;
            }
        }
        is_whole.then_some(true)
    }
}
