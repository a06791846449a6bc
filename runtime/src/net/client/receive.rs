//! Takes the server's datagrams in. The system sees none of it until the next tick.

use std::time::Duration;

use super::Client;
use crate::net::packet::{Down, PacketError};
use crate::replica::client::{ClientEvent, Stage};
use crate::replica::message::MAX_TICK;

impl Client {
    /// Takes a datagram from the server.
    ///
    /// # Errors
    /// If it was dropped. A game can ignore this.
    pub fn receive(&mut self, now: Duration, datagram: &[u8]) -> Result<(), PacketError> {
        let outcome = self.read_datagram(now, datagram);
        self.traffic.count_received(datagram, outcome.is_err());
        outcome
    }

    fn read_datagram(&mut self, now: Duration, datagram: &[u8]) -> Result<(), PacketError> {
        if self.replica.stage == Stage::Closed {
            return Err(PacketError::NotConnected);
        }
        let (greeting, incoming) = match Down::read(datagram, self.epoch, self.session)? {
            Down::Packet(greeting, incoming) => (greeting, incoming),
            Down::OtherProtocol(server) => {
                let mismatch = server.digest.compare(self.replica.manifest.digest);
                self.replica.end(ClientEvent::Refused { mismatch });
                return Ok(());
            }
        };
        if !self.acks.is_new(incoming.number) {
            return Err(PacketError::Stale);
        }
        let acked = u64::from(incoming.performed) + u64::from(incoming.waiting);
        if incoming.tick > MAX_TICK || !self.uplink.has_sent(acked) {
            return Err(PacketError::Malformed);
        }

        self.session = self.session.or(greeting.map(|greeting| greeting.session));
        if incoming.number > self.acks.latest && incoming.is_congested != self.is_congested {
            self.is_congested = incoming.is_congested;
            self.replica.report(match self.is_congested {
                true => ClientEvent::Congested,
                false => ClientEvent::Relieved,
            });
        }
        self.acks.note(incoming.number);
        self.last_received = Some(now);
        self.uplink.owes_ack = true;
        self.uplink.acknowledge(incoming.performed, incoming.waiting);
        if let Some((number, held)) = incoming.echo {
            self.time_sync.note_echo(number, held, incoming.tick, now);
        }
        self.replica.note_tick(incoming.tick);
        let mut message = 0_u64;
        for chunk in incoming.chunks {
            message = message.wrapping_add_signed(chunk.message);
            if let Some(bytes) = self.receiver.insert(message, &chunk).filter(|it| !it.is_empty()) {
                self.replica.receive(incoming.tick.saturating_sub(chunk.age.into()), &bytes);
            }
        }
        Ok(())
    }
}
