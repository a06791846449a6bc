//! Takes the server's datagrams in. The system sees none of it until the next tick.

use std::time::Duration;

use super::{Client, ClientEvent, Stage};
use crate::net::packet::{self, Delta, Departure, Down, Message, PacketError};

/// Ticks past this would overflow the arithmetic of time.
const MAX_TICK: u64 = 1 << 40;

impl Client {
    /// Takes a datagram from the server.
    ///
    /// # Errors
    /// If it was dropped. A game can ignore this.
    pub fn receive(&mut self, now: Duration, datagram: &[u8]) -> Result<(), PacketError> {
        let outcome = self.take_in(now, datagram);
        self.stats.traffic.count_received(datagram, outcome);
        outcome
    }

    fn take_in(&mut self, now: Duration, datagram: &[u8]) -> Result<(), PacketError> {
        if self.stage == Stage::Over {
            return Err(PacketError::NotConnected);
        }
        let down: Down = packet::read(datagram, self.epoch, &self.names)?;
        if !self.receipts.is_news(down.number) {
            return Err(PacketError::Stale);
        }
        let heard_of = u64::from(down.performed) + u64::from(down.waiting);
        if down.tick > MAX_TICK
            || !self.uplink.has_sent(heard_of)
            || !down.chunks.iter().all(|chunk| self.stream.accepts(chunk.0))
        {
            return Err(PacketError::Malformed);
        }
        let states: Vec<_> = down
            .deltas
            .iter()
            .map(|delta| self.replica.unpack(down.number, delta))
            .collect::<Result<_, _>>()?;

        let has_gap = self.receipts.latest.checked_add(1) != Some(down.number);
        self.cues.hear(down.cues, down.tick, has_gap || down.cues_dropped);
        self.receipts.note(down.number);
        self.heard = Some(now);
        self.uplink.owes_receipt = true;
        self.uplink.note_heard(down.performed, down.waiting);
        if let Some((number, held)) = down.echo {
            self.clock.note_echo(number, held, down.tick, now);
        }
        down.chunks.into_iter().for_each(|(number, bytes)| self.stream.insert(number, bytes));
        if self.read_stream().is_err() {
            self.end(ClientEvent::Lost { reason: Departure::Misbehaved });
        }
        for (delta, state) in down.deltas.iter().zip(states) {
            self.store(down.number, down.tick, delta, state);
        }
        self.replica.note_header(down.tick, down.own, down.performed);
        Ok(())
    }

    fn store(&mut self, number: u32, tick: u64, delta: &Delta, state: Vec<u8>) {
        if !self.replica.store(number, tick, delta, state) {
            self.report(ClientEvent::Unreadable { index: delta.slot as usize });
        }
    }

    fn read_stream(&mut self) -> Result<(), PacketError> {
        while let Some(message) = self.stream.next_message()? {
            match message {
                Message::Refused(manifest) => {
                    self.end(ClientEvent::Refused { mismatch: self.manifest.compare(&manifest) })
                }
                Message::Welcome { rules, tuning } if self.stage == Stage::Greeting => {
                    (self.stage, self.rules) = (Stage::Playing, rules);
                    self.prediction.plan_tuning(0, tuning);
                    self.report(ClientEvent::Joined);
                }
                Message::Welcome { .. } => return Err(PacketError::Malformed),
                Message::Tuning { tick, tuning } => self.prediction.plan_tuning(tick, tuning),
                Message::Large { number, tick, delta } => {
                    let state = self.replica.unpack(number, &delta)?;
                    self.store(number, tick, &delta, state);
                }
                Message::Refusal { actor, ability, tick, activations, reason } => {
                    let refusal = reason.into_refusal(ability.0.definition());
                    self.verdicts.hear(super::verdict::Heard {
                        actor,
                        ability,
                        tick,
                        activations,
                        refusal,
                    });
                }
            }
        }
        Ok(())
    }
}
