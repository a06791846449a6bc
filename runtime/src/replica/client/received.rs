//! What the server has sent of each slot.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::actor::Actor;
use crate::id::ActorId;
use crate::net::packet::{Delta, PacketError, decode};
use crate::replica::rules::Rules;
use crate::replica::view::{View, comparable};

/// The server may use slots below this.
const MAX_SLOTS: u32 = 1 << 20;
/// How many states of a slot are kept for the server to pack against.
const MAX_KEPT: usize = 128;
/// How many are kept from before the latest base, for datagrams that were overtaken.
const LEEWAY: usize = 4;

#[derive(Default)]
struct Slot {
    /// By the number of the datagram that carried them.
    states: BTreeMap<u32, Vec<u8>>,
    /// The newest of those that the server has packed against.
    base: u32,
}

/// A tick for which all of the client's own actors are known.
#[derive(Clone, Copy)]
pub(super) struct Checkpoint {
    pub(super) tick: u64,
    pub(super) performed: u32,
}

#[derive(Default)]
pub(super) struct Replica {
    slots: BTreeMap<u32, Slot>,
    /// The latest tick that has been heard of.
    pub(super) tick: u64,
    /// Slots whose latest state the system has yet to be given. `None` is an empty one.
    pub(super) arrived: BTreeMap<u32, Option<View>>,
    /// The server's latest state of each of the client's own actors.
    pub(super) own: BTreeMap<u32, View>,
    /// For each of those, the predicted record that it was last found to equal.
    matched: BTreeMap<u32, Arc<Actor>>,
    /// A tick, and how many of the client's own actors have come for it.
    counted: (u64, u32),
    pub(super) checkpoint: Option<Checkpoint>,
    pub(super) some_lost: bool,
}

impl Replica {
    pub(super) fn own_record(&self, actor: ActorId) -> Option<&Actor> {
        let view = self.own.get(&(actor.index() as u32))?;
        (view.id == actor).then_some(&view.record)
    }

    /// The state that `delta` stands for. Nothing changes.
    pub(super) fn unpack(&self, number: u32, delta: &Delta) -> Result<Vec<u8>, PacketError> {
        let base = number
            .checked_sub(delta.base_age)
            .filter(|_| delta.slot < MAX_SLOTS)
            .ok_or(PacketError::Malformed)?;
        if delta.base_age == 0 {
            return delta.unpack(&[]);
        }
        let base = self.slots.get(&delta.slot).and_then(|slot| slot.states.get(&base));
        delta.unpack(base.ok_or(PacketError::Stale)?)
    }

    /// Keeps an unpacked state. Says whether it could be read.
    pub(super) fn store(&mut self, number: u32, tick: u64, delta: &Delta, state: Vec<u8>) -> bool {
        let slot = self.slots.entry(delta.slot).or_default();
        let is_latest = slot.states.last_key_value().is_none_or(|(&latest, _)| latest < number);
        let view = (is_latest && !state.is_empty()).then(|| read(delta.slot, &state));
        slot.states.insert(number, state);
        if delta.base_age > 0 {
            slot.base = slot.base.max(number - delta.base_age);
        }
        while slot.states.range(..slot.base).count() > LEEWAY {
            slot.states.pop_first();
        }
        if slot.states.len() > MAX_KEPT
            && let Some(&oldest) = slot.states.keys().find(|&&kept| kept != slot.base)
        {
            slot.states.remove(&oldest);
        }
        self.matched.remove(&delta.slot);
        match view {
            _ if !is_latest => {}
            Some(None) => return false,
            Some(Some(view)) if view.is_owned() => {
                self.checkpoint.take_if(|checkpoint| checkpoint.tick < tick);
                self.count(tick, 1);
                self.arrived.remove(&delta.slot);
                self.own.insert(delta.slot, view);
            }
            other => {
                self.own.remove(&delta.slot);
                self.arrived.insert(delta.slot, other.flatten());
            }
        }
        true
    }

    /// Whether the client's own actors were predicted as the server has them, or `None` if the
    /// prediction is of other actors. One that has changed on neither side is not compared again.
    pub(super) fn agrees_with(
        &mut self,
        predicted: &BTreeMap<ActorId, Arc<Actor>>,
        rules: &Rules,
    ) -> Option<bool> {
        if !predicted.keys().eq(self.own.values().map(|view| &view.id)) {
            return None;
        }
        for ((&slot, view), record) in self.own.iter().zip(predicted.values()) {
            if self.matched.get(&slot).is_some_and(|matched| Arc::ptr_eq(matched, record)) {
                continue;
            }
            if comparable(view.id, record, rules) != comparable(view.id, &view.record, rules) {
                return Some(false);
            }
            self.matched.insert(slot, Arc::clone(record));
        }
        Some(true)
    }

    fn count(&mut self, tick: u64, more: u32) {
        if tick > self.counted.0 {
            self.counted = (tick, 0);
        }
        self.counted.1 += if tick == self.counted.0 { more } else { 0 };
    }

    /// Notes a datagram's header, after its deltas.
    pub(super) fn note_header(&mut self, tick: u64, own: Option<u32>, performed: u32) {
        self.tick = self.tick.max(tick);
        self.count(tick, 0);
        if own.is_some_and(|own| self.counted == (tick, own)) {
            self.checkpoint = Some(Checkpoint { tick, performed });
        }
    }
}

fn read(slot: u32, state: &[u8]) -> Option<View> {
    let mut view: View = decode(state).ok()?;
    let is_sound =
        view.id.index() == slot as usize && view.record.role != crate::init::Role::Authority;
    (is_sound && view.record.rebuild().is_ok()).then_some(view)
}
