//! Cuts a client's requests into fragments, and sends each again until the server has it.

use std::collections::VecDeque;
use std::time::Duration;

use super::Client;
use crate::net::packet::{COMMAND_WINDOW, ClientPacket, Fragment, Hello, OVERHEAD, Up, chunk_size};
use crate::replica::client::{Encoded, Stage};

const MAX_PER_TICK: u32 = 8;

struct Unacked {
    fragment: Fragment,
    /// The ticks to wait after each send.
    gap: u64,
    next_send: u64,
}

#[derive(Default)]
pub(super) struct Uplink {
    unacked: VecDeque<Unacked>,
    fragments: u32,
    performed: u32,
    number: u32,
    /// The tick of the wall clock on which it last sent, and how many datagrams it sent then.
    last_send: Option<(u64, u32)>,
    /// Whether a datagram has come since then.
    pub(super) owes_ack: bool,
}

impl Uplink {
    pub(super) fn push(&mut self, Encoded { stamp, bytes, gap }: Encoded, size: usize) {
        let mut parts = bytes.chunks(size).peekable();
        while let Some(part) = parts.next() {
            let (number, is_last) = (self.fragments, parts.peek().is_none());
            let fragment = Fragment { number, stamp, is_last, bytes: part.to_vec() };
            self.unacked.push_back(Unacked { fragment, gap, next_send: 0 });
            self.fragments += 1;
        }
    }

    /// How many more fragments the server would take.
    pub(super) fn room(&self) -> usize {
        COMMAND_WINDOW.saturating_sub(self.fragments - self.performed) as usize
    }

    pub(super) fn has_sent(&self, fragments: u64) -> bool {
        fragments <= self.fragments.into()
    }

    pub(super) fn acknowledge(&mut self, performed: u32, waiting: u32) {
        self.performed = self.performed.max(performed);
        self.unacked.retain(|unacked| unacked.fragment.number >= performed + waiting);
    }

    fn due_fragments(&mut self, tick: u64, room: usize) -> Vec<Fragment> {
        let (mut size, limit) = (0, self.performed.saturating_add(COMMAND_WINDOW));
        let due = self
            .unacked
            .iter_mut()
            .filter(|unacked| unacked.next_send <= tick && unacked.fragment.number < limit);
        let fitting = due.take_while(|unacked| {
            size += unacked.fragment.bytes.len() + OVERHEAD;
            size <= room + OVERHEAD
        });
        let sent = fitting.map(|unacked| {
            unacked.next_send = tick + unacked.gap.max(1);
            unacked.gap += u64::from((1..6).contains(&unacked.gap));
            unacked.fragment.clone()
        });
        sent.collect()
    }
}

impl Client {
    /// The next datagram to send.
    pub fn poll_transmit(&mut self, now: Duration) -> Option<Vec<u8>> {
        // Rounded, so that with one frame a tick, jitter never puts two frames in the same tick.
        let tick = (now.as_secs_f64() * f64::from(self.replica.rate) + 0.5) as u64;
        self.last_received.get_or_insert(now);
        let uplink = &mut self.uplink;
        let (idle, count) = uplink
            .last_send
            .map_or((u64::MAX, 0), |(last, count)| (tick.saturating_sub(last), count));
        let count = if idle == 0 { count + 1 } else { 1 };
        if self.replica.stage == Stage::Closed || count > MAX_PER_TICK {
            return None;
        }
        let fragments = uplink.due_fragments(tick, chunk_size(self.replica.rules.datagram_size));
        let heartbeat = (u64::from(self.replica.rate) / 20).max(1);
        if fragments.is_empty()
            && idle < if uplink.owes_ack || self.session.is_none() { 1 } else { heartbeat }
        {
            return None;
        }
        (uplink.last_send, uplink.owes_ack) = (Some((tick, count)), false);
        let up = if self.session.is_none() {
            Up::Hello(
                Hello { epoch: self.epoch, digest: self.replica.manifest.digest },
                self.replica.files,
            )
        } else {
            uplink.number += 1;
            self.time_sync.note_sent(uplink.number, now);
            Up::Packet(ClientPacket { number: uplink.number, acks: self.acks, fragments })
        };
        let datagram = up.write(self.session.unwrap_or(0));
        self.traffic.count_sent(&datagram);
        Some(datagram)
    }
}
