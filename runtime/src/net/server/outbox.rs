//! What one client has been sent of each slot, and what it has acknowledged.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::net::packet::{Acks, Delta, ServerPacket};
use crate::net::stream::Sender;

/// A slot's encoded view. An empty one means that the client should have nothing there.
pub(super) type State = Arc<[u8]>;

/// After this many sends of a slot with no acknowledgement, the client may have dropped its base.
const MAX_UNACKED: u32 = 64;
const MAX_IN_FLIGHT: usize = 1024;

#[derive(Default)]
struct SlotHistory {
    /// The newest state that it has acknowledged, with the number of the datagram that carried it.
    base: Option<(u32, State)>,
    /// The newest state that it was sent, unless that was lost.
    sent: Option<(u32, State)>,
    /// The number of the last datagram that carried the slot at all.
    latest: u32,
    unacked: u32,
    /// While a large state is in the stream, how many chunks must be acknowledged to complete it.
    streaming: Option<u32>,
}

struct SentPacket {
    number: u32,
    tick: u64,
    states: Vec<(u32, State)>,
    chunks: Vec<u32>,
    is_lost: bool,
}

/// Whether the client has a slot's current state.
#[derive(PartialEq, Eq)]
pub(super) enum SendState {
    /// The client is known to have this state.
    Acked,
    /// This state is on its way.
    InFlight,
    /// It must wait for a large state to get through.
    Blocked,
    Unsent,
}

#[derive(Default)]
pub(super) struct Outbox {
    pub(super) stream: Sender,
    known: BTreeMap<u32, SlotHistory>,
    /// The slots that may differ from what it has acknowledged, with how many sends they have waited.
    pub(super) dirty: BTreeMap<u32, u32>,
    in_flight: VecDeque<SentPacket>,
    /// The number of the last datagram.
    pub(super) number: u32,
    /// The smoothed round-trip time, in ticks.
    round_trip: Option<u64>,
    pub(super) lost: u64,
}

impl Outbox {
    pub(super) fn mark_dirty(&mut self, slot: u32) {
        self.dirty.entry(slot).or_default();
    }

    pub(super) fn send_state(&mut self, slot: u32, state: &State) -> SendState {
        let Some(known) = self.known.get_mut(&slot) else {
            return if state.is_empty() { SendState::Acked } else { SendState::Unsent };
        };
        if known.streaming.take_if(|end| self.stream.through() >= *end).is_some() {
            known.base.clone_from(&known.sent);
        }
        let is_it = |version: &Option<(u32, State)>| {
            version.as_ref().is_some_and(|(number, old)| *number == known.latest && old == state)
        };
        match known.streaming {
            Some(_) => SendState::Blocked,
            None if is_it(&known.base) => {
                if state.is_empty() {
                    self.known.remove(&slot);
                }
                SendState::Acked
            }
            None if is_it(&known.sent) => SendState::InFlight,
            None => SendState::Unsent,
        }
    }

    /// The delta, and the number of the datagram that carried its base.
    pub(super) fn pack(&self, slot: u32, state: &State) -> (Delta, Option<u32>) {
        let known = self.known.get(&slot).filter(|known| known.unacked < MAX_UNACKED);
        match known.and_then(|known| known.base.as_ref()).filter(|(_, base)| !base.is_empty()) {
            Some((number, base)) => (Delta::pack(slot, state, base), Some(*number)),
            None => (Delta::pack(slot, state, &[]), None),
        }
    }

    pub(super) fn note_sent(
        &mut self,
        slot: u32,
        state: State,
        number: u32,
        streaming: Option<u32>,
    ) {
        let known = self.known.entry(slot).or_default();
        if known.unacked >= MAX_UNACKED {
            known.base = None;
        }
        (known.sent, known.latest, known.streaming) = (Some((number, state)), number, streaming);
        known.unacked = if streaming.is_some() { 0 } else { known.unacked + 1 };
        self.dirty.insert(slot, 0);
    }

    pub(super) fn record_packet(&mut self, packet: &ServerPacket, states: Vec<(u32, State)>) {
        let ServerPacket { number, tick, .. } = *packet;
        let chunks: Vec<u32> = packet.chunks.iter().map(|chunk| chunk.0).collect();
        chunks.iter().for_each(|&chunk| self.stream.set_in_flight(chunk, true));
        states.iter().for_each(|(slot, state)| self.note_sent(*slot, state.clone(), number, None));
        self.in_flight.push_back(SentPacket { number, tick, states, chunks, is_lost: false });
        if self.in_flight.len() > MAX_IN_FLIGHT {
            self.mark_lost(0);
            self.in_flight.pop_front();
        }
    }

    pub(super) fn acknowledge(&mut self, acks: Acks, tick: u64) {
        for packet in self.in_flight.iter().filter(|packet| acks.has(packet.number)) {
            let sample = tick.saturating_sub(packet.tick);
            self.round_trip =
                Some(self.round_trip.map_or(sample, |usual| (usual * 3 + sample).div_ceil(4)));
            packet.chunks.iter().for_each(|&chunk| self.stream.acknowledge(chunk));
            for (slot, state) in &packet.states {
                if let Some(known) = self.known.get_mut(slot)
                    && known.base.as_ref().is_none_or(|(base, _)| *base < packet.number)
                {
                    (known.base, known.unacked) = (Some((packet.number, state.clone())), 0);
                }
            }
        }
        self.in_flight.retain(|packet| !acks.has(packet.number));
    }

    /// Takes what should have been acknowledged by now as lost, so that it is sent again. A late
    /// acknowledgement still counts.
    pub(super) fn detect_loss(&mut self, tick: u64, rate: u32) {
        let timeout = self.round_trip.map_or(u64::from(rate) / 3, |usual| usual + usual / 8 + 2);
        for index in 0..self.in_flight.len() {
            if self.in_flight[index].tick + timeout < tick {
                self.mark_lost(index);
            }
        }
        let forgotten = tick.saturating_sub(u64::from(rate) * 3);
        let is_forgotten = |packet: &mut SentPacket| packet.is_lost && packet.tick < forgotten;
        while self.in_flight.pop_front_if(is_forgotten).is_some() {}
    }

    fn mark_lost(&mut self, index: usize) {
        let packet = &mut self.in_flight[index];
        if std::mem::replace(&mut packet.is_lost, true) {
            return;
        }
        self.lost += 1;
        packet.chunks.iter().for_each(|&chunk| self.stream.set_in_flight(chunk, false));
        for (slot, _) in &packet.states {
            if let Some(known) = self.known.get_mut(slot) {
                known.sent.take_if(|(number, _)| *number == packet.number);
            }
        }
    }
}
