//! Takes the server's datagrams in. The system sees none of it until the next tick.

use std::time::Duration;

use super::{ClientEvent, ReplicaClient, Stage};
use crate::net::packet::{self, Delta, Departure, Message, PacketError, ServerPacket};

/// Ticks past this would overflow the arithmetic of time.
const MAX_TICK: u64 = 1 << 40;

impl ReplicaClient {
    /// Takes a datagram from the server.
    ///
    /// # Errors
    /// If it was dropped. A game can ignore this.
    pub fn receive(&mut self, now: Duration, datagram: &[u8]) -> Result<(), PacketError> {
        let outcome = self.read_datagram(now, datagram);
        self.stats.traffic.count_received(datagram, outcome.is_err());
        outcome
    }

    fn read_datagram(&mut self, now: Duration, datagram: &[u8]) -> Result<(), PacketError> {
        if self.stage == Stage::Closed {
            return Err(PacketError::NotConnected);
        }
        let incoming: ServerPacket = packet::read(datagram, self.epoch, &self.names)?;
        if !self.acks.is_new(incoming.number) {
            return Err(PacketError::Stale);
        }
        let acked = u64::from(incoming.performed) + u64::from(incoming.waiting);
        if incoming.tick > MAX_TICK
            || !self.commands.has_sent(acked)
            || !incoming.chunks.iter().all(|chunk| self.stream.accepts(chunk.0))
        {
            return Err(PacketError::Malformed);
        }
        let states: Vec<_> = incoming
            .deltas
            .iter()
            .map(|delta| self.received.unpack(incoming.number, delta))
            .collect::<Result<_, _>>()?;

        let has_gap = self.acks.latest.checked_add(1) != Some(incoming.number);
        self.received.some_lost |= has_gap || incoming.cues_dropped;
        for (actor, bytes) in incoming.cues {
            self.happenings
                .extend(packet::decode(&bytes).ok().map(|it| (incoming.tick, actor, it)));
        }
        self.acks.note(incoming.number);
        self.last_received = Some(now);
        self.commands.owes_ack = true;
        self.commands.acknowledge(incoming.performed, incoming.waiting);
        if let Some((number, held)) = incoming.echo {
            self.time_sync.note_echo(number, held, incoming.tick, now);
        }
        incoming.chunks.into_iter().for_each(|(number, bytes)| self.stream.insert(number, bytes));
        if self.read_stream().is_err() {
            self.end(ClientEvent::Lost { reason: Departure::Misbehaved });
        }
        for (delta, state) in incoming.deltas.iter().zip(states) {
            self.store(incoming.number, incoming.tick, delta, state);
        }
        self.received.note_header(incoming.tick, incoming.own, incoming.performed);
        Ok(())
    }

    fn store(&mut self, number: u32, tick: u64, delta: &Delta, state: Vec<u8>) {
        if !self.received.store(number, tick, delta, state) {
            self.report(ClientEvent::Unreadable { index: delta.slot as usize });
        }
    }

    fn read_stream(&mut self) -> Result<(), PacketError> {
        while let Some(message) = self.stream.next_message()? {
            match message {
                Message::Refused(manifest) => {
                    self.end(ClientEvent::Refused { mismatch: self.manifest.compare(&manifest) })
                }
                Message::Welcome { rules, tuning } if self.stage == Stage::Connecting => {
                    (self.stage, self.rules) = (Stage::Playing, rules);
                    self.prediction.tunings.insert(0, tuning);
                    self.report(ClientEvent::Joined);
                }
                Message::Welcome { .. } => return Err(PacketError::Malformed),
                Message::Tuning { tick, tuning } => {
                    _ = self.prediction.tunings.insert(tick, tuning)
                }
                Message::Large { number, tick, delta } => {
                    let state = self.received.unpack(number, &delta)?;
                    self.store(number, tick, &delta, state);
                }
                Message::Refusal(refusal) => self.starts.refusals.push(refusal),
            }
        }
        Ok(())
    }
}
