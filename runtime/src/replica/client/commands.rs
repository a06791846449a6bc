//! A client's commands, kept until the server has performed them and resent until it has them.

use std::collections::VecDeque;
use std::time::Duration;

use super::{ReplicaClient, Stage};
use crate::id::ActorId;
use crate::net::packet::{
    self, COMMAND_WINDOW, ClientPacket, Fragment, Hello, MAX_COMMAND, MAX_FRAGMENT, MAX_PAYLOAD,
    Request,
};
use crate::replica::codec::{self, EncodeError};
use crate::system::Command;

/// Commands up to this size, such as presses and releases, are resent on every tick.
const SMALL: usize = 48;
/// What a fragment takes besides its bytes.
const OVERHEAD: usize = 20;
const MAX_PER_TICK: u32 = 8;

pub(super) struct Pending {
    pub(super) stamp: u64,
    pub(super) actor: ActorId,
    pub(super) command: Command,
    /// The number of the fragment after its last one.
    end: u32,
}

struct Unacked {
    fragment: Fragment,
    /// The ticks to wait after each send.
    gap: u64,
    next_send: u64,
}

#[derive(Default)]
pub(super) struct Uplink {
    pub(super) pending: VecDeque<Pending>,
    unacked: VecDeque<Unacked>,
    fragments: u32,
    performed: u32,
    number: u32,
    /// The tick of the wall clock on which it last sent, and how many datagrams it sent then.
    last_send: Option<(u64, u32)>,
    /// Whether a datagram has come since then.
    pub(super) owes_ack: bool,
}

fn encode(actor: ActorId, command: &Command) -> Result<Vec<u8>, EncodeError> {
    if let Command::Claim(claim) = command {
        claim.result.iter().flat_map(|data| &data.custom).try_for_each(codec::check_data)?;
    }
    let request = match command {
        Command::Input(data) => {
            let name = data.declaration.name;
            codec::check_data(data)?;
            Request::Input(actor, name.to_owned(), codec::try_encode(data.value(), name)?)
        }
        _ => Request::Command(actor, command.clone()),
    };
    let bytes = codec::try_encode(&request, "TargetData")?;
    if bytes.len() <= MAX_COMMAND { Ok(bytes) } else { Err(EncodeError::TooLarge) }
}

impl Uplink {
    pub(super) fn push(
        &mut self,
        stamp: u64,
        actor: ActorId,
        command: Command,
    ) -> Result<(), EncodeError> {
        let bytes = encode(actor, &command)?;
        let gap = match command {
            Command::Input(_) => 2,
            Command::Claim(_) => 3,
            _ if bytes.len() > SMALL => 2,
            _ => 0,
        };
        let mut parts = bytes.chunks(MAX_FRAGMENT).peekable();
        while let Some(part) = parts.next() {
            let (number, is_last) = (self.fragments, parts.peek().is_none());
            let fragment = Fragment { number, stamp, is_last, bytes: part.to_vec() };
            self.unacked.push_back(Unacked { fragment, gap, next_send: 0 });
            self.fragments += 1;
        }
        self.pending.push_back(Pending { stamp, actor, command, end: self.fragments });
        Ok(())
    }

    /// The stamp of the oldest command that the server's state lacks, or `u64::MAX` if none.
    pub(super) fn awaited(&self) -> u64 {
        self.pending.front().map_or(u64::MAX, |pending| pending.stamp)
    }

    pub(super) fn has_sent(&self, fragments: u64) -> bool {
        fragments <= self.fragments.into()
    }

    pub(super) fn acknowledge(&mut self, performed: u32, waiting: u32) {
        self.performed = self.performed.max(performed);
        self.unacked.retain(|unacked| unacked.fragment.number >= performed + waiting);
    }

    /// Forgets the commands that the server's state already includes.
    pub(super) fn forget(&mut self, performed: u32) {
        while self.pending.pop_front_if(|pending| pending.end <= performed).is_some() {}
    }

    fn due_fragments(&mut self, tick: u64) -> Vec<Fragment> {
        let (mut size, limit) = (0, self.performed.saturating_add(COMMAND_WINDOW));
        let due = self
            .unacked
            .iter_mut()
            .filter(|unacked| unacked.next_send <= tick && unacked.fragment.number < limit);
        let fitting = due.take_while(|unacked| {
            size += unacked.fragment.bytes.len() + OVERHEAD;
            size <= MAX_PAYLOAD
        });
        let sent = fitting.map(|unacked| {
            unacked.next_send = tick + unacked.gap.max(1);
            unacked.gap += u64::from((1..6).contains(&unacked.gap));
            unacked.fragment.clone()
        });
        sent.collect()
    }
}

impl ReplicaClient {
    /// The next datagram to send.
    pub fn poll_transmit(&mut self, now: Duration) -> Option<Vec<u8>> {
        // Rounded, so that with one frame a tick, jitter never puts two frames in the same tick.
        let tick = (now.as_secs_f64() * f64::from(self.rate) + 0.5) as u64;
        self.last_received.get_or_insert(now);
        let uplink = &mut self.commands;
        let (idle, count) = uplink
            .last_send
            .map_or((u64::MAX, 0), |(last, count)| (tick.saturating_sub(last), count));
        let count = if idle == 0 { count + 1 } else { 1 };
        if self.stage == Stage::Closed || count > MAX_PER_TICK {
            return None;
        }
        let fragments = uplink.due_fragments(tick);
        let heartbeat = (u64::from(self.rate) / 20).max(1);
        if fragments.is_empty()
            && idle < if uplink.owes_ack || self.acks.latest == 0 { 1 } else { heartbeat }
        {
            return None;
        }
        (uplink.last_send, uplink.owes_ack) = (Some((tick, count)), false);
        let datagram = if self.acks.latest == 0 {
            Hello { epoch: self.epoch, digest: self.manifest.digest }.write()
        } else {
            uplink.number += 1;
            self.time_sync.note_sent(uplink.number, now);
            let names = (self.stage == Stage::Playing).then_some(&self.names[..]);
            let packet = ClientPacket { number: uplink.number, acks: self.acks, fragments };
            packet::write(&packet, self.epoch, names)
        };
        self.stats.traffic.count_sent(&datagram);
        Some(datagram)
    }
}
