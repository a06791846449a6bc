//! A client's commands, kept until the server has performed them and resent until it has them.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Client, ClientEvent, Stage};
use crate::id::ActorId;
use crate::net::codec::{self, EncodeError};
use crate::net::packet::{
    self, COMMAND_WINDOW, Hello, MAX_COMMAND, PIECE, Piece, ROOM, Request, Up,
};
use crate::system::Command;

/// A press or a release is this small, and matters enough to be in every datagram.
const SMALL: usize = 48;
/// What a piece takes besides its bytes.
const OVERHEAD: usize = 20;
const MAX_PER_TICK: u32 = 8;

pub(super) struct Pending {
    pub(super) stamp: u64,
    pub(super) actor: ActorId,
    pub(super) command: Command,
    /// How many pieces there have been up to its end.
    end: u32,
}

struct Unheard {
    piece: Piece,
    /// The ticks to wait after each send.
    gap: u64,
    next_send: u64,
}

#[derive(Default)]
pub(super) struct Uplink {
    pub(super) pending: VecDeque<Pending>,
    unheard: VecDeque<Unheard>,
    pieces: u32,
    performed: u32,
    number: u32,
    /// The tick of the wall clock on which it last sent, and how many datagrams it sent then.
    last_send: Option<(u64, u32)>,
    /// Whether a datagram has come since then.
    pub(super) owes_receipt: bool,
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
        let mut parts = bytes.chunks(PIECE).peekable();
        while let Some(part) = parts.next() {
            let piece = Piece {
                number: self.pieces,
                stamp,
                is_last: parts.peek().is_none(),
                bytes: part.to_vec(),
            };
            self.unheard.push_back(Unheard { piece, gap, next_send: 0 });
            self.pieces += 1;
        }
        self.pending.push_back(Pending { stamp, actor, command, end: self.pieces });
        Ok(())
    }

    pub(super) fn has_sent(&self, pieces: u64) -> bool {
        pieces <= self.pieces.into()
    }

    pub(super) fn note_heard(&mut self, performed: u32, waiting: u32) {
        self.performed = self.performed.max(performed);
        while self
            .unheard
            .pop_front_if(|unheard| unheard.piece.number < performed + waiting)
            .is_some()
        {}
    }

    /// Forgets the commands that a state of the server's has taken in.
    pub(super) fn forget(&mut self, performed: u32) {
        while self.pending.pop_front_if(|pending| pending.end <= performed).is_some() {}
    }

    fn due_pieces(&mut self, tick: u64) -> Vec<Piece> {
        let (mut size, limit) = (0, self.performed.saturating_add(COMMAND_WINDOW));
        let due = self
            .unheard
            .iter_mut()
            .filter(|unheard| unheard.next_send <= tick && unheard.piece.number < limit);
        let fitting = due.take_while(|unheard| {
            size += unheard.piece.bytes.len() + OVERHEAD;
            size <= ROOM
        });
        let sent = fitting.map(|unheard| {
            unheard.next_send = tick + unheard.gap.max(1);
            unheard.gap += u64::from((1..6).contains(&unheard.gap));
            unheard.piece.clone()
        });
        sent.collect()
    }
}

impl Client {
    /// The next datagram to send.
    pub fn poll_transmit(&mut self, now: Duration) -> Option<Vec<u8>> {
        // Rounded, so that a game whose frames are ticks never finds two within one.
        let tick = (now.as_secs_f64() * f64::from(self.rate) + 0.5) as u64;
        self.heard.get_or_insert(now);
        let uplink = &mut self.uplink;
        let (idle, count) = uplink
            .last_send
            .map_or((u64::MAX, 0), |(last, count)| (tick.saturating_sub(last), count));
        let count = if idle == 0 { count + 1 } else { 1 };
        if self.stage == Stage::Over || count > MAX_PER_TICK {
            return None;
        }
        let pieces = uplink.due_pieces(tick);
        let heartbeat = (u64::from(self.rate) / 20).max(1);
        if pieces.is_empty()
            && idle < if uplink.owes_receipt || self.receipts.latest == 0 { 1 } else { heartbeat }
        {
            return None;
        }
        (uplink.last_send, uplink.owes_receipt) = (Some((tick, count)), false);
        let datagram = if self.receipts.latest == 0 {
            Hello { epoch: self.epoch, digest: self.manifest.digest }.write()
        } else {
            uplink.number += 1;
            self.clock.note_sent(uplink.number, now);
            let names = (self.stage == Stage::Playing).then_some(&self.names[..]);
            packet::write(
                &Up { number: uplink.number, receipts: self.receipts, pieces },
                self.epoch,
                names,
            )
        };
        self.stats.traffic.count_sent(&datagram);
        Some(datagram)
    }

    pub(super) fn send(&mut self, journal: Vec<(u64, ActorId, Command)>) {
        for (stamp, actor, command) in journal {
            if let Err(error) = self.uplink.push(stamp, actor, command) {
                self.report(ClientEvent::Unsendable { actor, error });
            }
        }
    }
}
