//! What one client has been sent of each slot, and what it has acknowledged.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use crate::net::packet::{Delta, Receipts};
use crate::net::stream::Sender;

/// A slot's encoded view. An empty one means that the client should have nothing there.
pub(super) type State = Arc<[u8]>;

/// After this many sends of a slot with no acknowledgement, the client may have dropped its base.
const MAX_UNANSWERED: u32 = 64;
const MAX_IN_FLIGHT: usize = 1024;

#[derive(Default)]
struct Known {
    /// The newest state that it has acknowledged, with the number of the datagram that carried it.
    base: Option<(u32, State)>,
    /// The newest state that it was sent, unless that was lost.
    sent: Option<(u32, State)>,
    /// The number of the last datagram that carried the slot at all.
    latest: u32,
    unanswered: u32,
    /// While a large state is in the stream, the chunks that must be through.
    streaming: Option<u32>,
}

struct Flight {
    number: u32,
    tick: u64,
    states: Vec<(u32, State)>,
    chunks: Vec<u32>,
    given_up: bool,
}

/// What a slot needs.
#[derive(PartialEq, Eq)]
pub(super) enum Need {
    /// The client is known to have this state.
    Nothing,
    /// This state is on its way.
    Patience,
    /// It must wait for a large state to get through.
    Blocked,
    Sending,
}

#[derive(Default)]
pub(super) struct Outbox {
    pub(super) stream: Sender,
    known: BTreeMap<u32, Known>,
    /// The slots that may differ from what it has acknowledged, with how many sends they have waited.
    pub(super) unsettled: BTreeMap<u32, u32>,
    flights: VecDeque<Flight>,
    /// The number of the last datagram.
    pub(super) number: u32,
    /// The usual ticks from sending to hearing back.
    round_trip: Option<u64>,
    pub(super) lost: u64,
}

impl Outbox {
    pub(super) fn touch(&mut self, slot: u32) {
        self.unsettled.entry(slot).or_default();
    }

    pub(super) fn has_sent(&self, number: u32) -> bool {
        number <= self.number
    }

    pub(super) fn need(&mut self, slot: u32, state: &State) -> Need {
        let Some(known) = self.known.get_mut(&slot) else {
            return if state.is_empty() { Need::Nothing } else { Need::Sending };
        };
        if known.streaming.take_if(|end| self.stream.through() >= *end).is_some() {
            known.base.clone_from(&known.sent);
        }
        let is_it = |version: &Option<(u32, State)>| {
            version.as_ref().is_some_and(|(number, old)| *number == known.latest && old == state)
        };
        match known.streaming {
            Some(_) => Need::Blocked,
            None if is_it(&known.base) => {
                if state.is_empty() {
                    self.known.remove(&slot);
                }
                Need::Nothing
            }
            None if is_it(&known.sent) => Need::Patience,
            None => Need::Sending,
        }
    }

    /// The delta, and the number of the datagram that carried its base.
    pub(super) fn pack(&self, slot: u32, state: &State) -> (Delta, Option<u32>) {
        let known = self.known.get(&slot).filter(|known| known.unanswered < MAX_UNANSWERED);
        let base = known.and_then(|known| known.base.as_ref()).filter(|(_, base)| !base.is_empty());
        (
            Delta::pack(slot, state, base.map_or(&[], |(_, base)| base)),
            base.map(|(number, _)| *number),
        )
    }

    pub(super) fn note_sent(
        &mut self,
        slot: u32,
        state: State,
        number: u32,
        streaming: Option<u32>,
    ) {
        let known = self.known.entry(slot).or_default();
        if known.unanswered >= MAX_UNANSWERED {
            known.base = None;
        }
        (known.sent, known.latest, known.streaming) = (Some((number, state)), number, streaming);
        known.unanswered = if streaming.is_some() { 0 } else { known.unanswered + 1 };
        self.unsettled.insert(slot, 0);
    }

    pub(super) fn launch(
        &mut self,
        number: u32,
        tick: u64,
        states: Vec<(u32, State)>,
        chunks: Vec<u32>,
    ) {
        chunks.iter().for_each(|&chunk| self.stream.set_in_flight(chunk, true));
        states.iter().for_each(|(slot, state)| self.note_sent(*slot, state.clone(), number, None));
        self.flights.push_back(Flight { number, tick, states, chunks, given_up: false });
        if self.flights.len() > MAX_IN_FLIGHT {
            self.give_up(0);
            self.flights.pop_front();
        }
    }

    pub(super) fn acknowledge(&mut self, receipts: Receipts, tick: u64) {
        let mut index = 0;
        while let Some(flight) =
            self.flights.get(index).filter(|flight| flight.number <= receipts.latest)
        {
            if !receipts.has(flight.number) {
                index += 1;
                continue;
            }
            let Some(Flight { number, tick: sent, states, chunks, .. }) =
                self.flights.remove(index)
            else {
                break;
            };
            let sample = tick.saturating_sub(sent);
            self.round_trip =
                Some(self.round_trip.map_or(sample, |usual| (usual * 3 + sample).div_ceil(4)));
            chunks.into_iter().for_each(|chunk| self.stream.acknowledge(chunk));
            for (slot, state) in states {
                let known = self.known.get_mut(&slot);
                if let Some(known) =
                    known.filter(|known| known.base.as_ref().is_none_or(|(base, _)| *base < number))
                {
                    (known.base, known.unanswered) = (Some((number, state)), 0);
                }
            }
        }
    }

    /// Takes what should have been acknowledged by now as lost, so that it is sent again. A late
    /// acknowledgement still counts.
    pub(super) fn detect_loss(&mut self, tick: u64, rate: u32) {
        let patience = self.round_trip.map_or(u64::from(rate) / 3, |usual| usual + usual / 8 + 2);
        for index in 0..self.flights.len() {
            if self.flights[index].tick + patience < tick {
                self.give_up(index);
            }
        }
        let forgotten = tick.saturating_sub(u64::from(rate) * 3);
        while self
            .flights
            .pop_front_if(|flight| flight.given_up && flight.tick < forgotten)
            .is_some()
        {}
    }

    fn give_up(&mut self, index: usize) {
        let flight = &mut self.flights[index];
        if std::mem::replace(&mut flight.given_up, true) {
            return;
        }
        self.lost += 1;
        flight.chunks.iter().for_each(|&chunk| self.stream.set_in_flight(chunk, false));
        for (slot, _) in &flight.states {
            if let Some(known) = self.known.get_mut(slot) {
                known.sent.take_if(|(number, _)| *number == flight.number);
            }
        }
    }
}
