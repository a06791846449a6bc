//! One client's connection.

use super::PeerStats;
use super::inbox::Inbox;
use super::sender::Sender;
use crate::net::packet::{Acks, ClientPacket, PacketError};
use crate::replica::rules::{MAX_LEAD, in_ticks};
use crate::replica::server::Receipt;

/// How many datagrams a client may send within one of the server's ticks.
const MAX_PER_TICK: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Expected,
    /// It speaks another protocol.
    Foreign,
    /// It is another build.
    Refused,
    Playing,
}

/// Says whether a client is congested, without flickering.
#[derive(Default)]
pub(super) struct Pressure {
    pub(super) is_congested: bool,
    /// The tick since which every send has said otherwise.
    since: Option<u64>,
}

impl Pressure {
    /// Says whether the verdict has changed. It takes half a second of being behind, or a second of
    /// keeping up.
    pub(super) fn note(&mut self, is_behind: bool, tick: u64, rate: u32) -> bool {
        self.since = (is_behind != self.is_congested).then(|| self.since.unwrap_or(tick));
        let needed = u64::from(if is_behind { rate / 2 } else { rate });
        let has_changed = self.since.take_if(|since| tick >= *since + needed).is_some();
        self.is_congested ^= has_changed;
        has_changed
    }
}

pub(super) struct Connection {
    pub(super) stage: Stage,
    pub(super) datagram_size: u16,
    /// The key of its datagrams.
    pub(super) session: u32,
    /// The epoch of its latest hello, until it has answered under the session's key.
    pub(super) epoch: Option<u32>,
    /// The tick on which its latest valid datagram came.
    pub(super) last_received: u64,
    /// A tick, and how many datagrams have come on it.
    burst: (u64, u32),
    acks: Acks,
    /// Its latest datagram, and the tick on which that came.
    pub(super) echo: Option<(u32, u64)>,
    pub(super) inbox: Inbox,
    pub(super) sender: Sender,
    pub(super) pressure: Pressure,
    pub(super) violations: u32,
    pub(super) stats: PeerStats,
}

impl Connection {
    pub(super) fn new(tick: u64, datagram_size: u16, inbox: Inbox, sender: Sender) -> Self {
        Self {
            stage: Stage::Expected,
            datagram_size,
            session: 0,
            epoch: None,
            last_received: tick,
            burst: (tick, 0),
            acks: Acks::default(),
            echo: None,
            inbox,
            sender,
            pressure: Pressure::default(),
            violations: 0,
            stats: PeerStats::default(),
        }
    }

    /// Counts a datagram that has come on `tick`.
    pub(super) fn admit(&mut self, tick: u64) -> Result<(), PacketError> {
        self.burst = (tick, if self.burst.0 == tick { self.burst.1.saturating_add(1) } else { 1 });
        if self.burst.1 <= MAX_PER_TICK { Ok(()) } else { Err(PacketError::TooFast) }
    }

    /// `done` is given the receipt of each message that the client now has.
    pub(super) fn receive(
        &mut self,
        incoming: ClientPacket,
        (tick, rate): (u64, u32),
        done: impl FnMut(Receipt),
    ) -> Result<(), PacketError> {
        if !self.acks.is_new(incoming.number) {
            return Err(PacketError::Stale);
        }
        if incoming.acks.latest > self.sender.number
            || !incoming.fragments.iter().all(|fragment| self.inbox.accepts(fragment))
        {
            return Err(PacketError::Malformed);
        }
        self.acks.note(incoming.number);
        self.sender.acknowledge(incoming.acks, tick, done);
        self.epoch = None;
        if self.stage == Stage::Playing {
            self.last_received = tick;
            self.echo = Some((incoming.number, tick));
            let latest = tick + in_ticks(MAX_LEAD, rate);
            incoming.fragments.into_iter().for_each(|fragment| self.inbox.insert(fragment, latest));
        }
        Ok(())
    }
}
