//! Cuts messages into chunks, and sends each again until it is acknowledged.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use smallvec::SmallVec;

use super::congestion::Congestion;
use crate::net::packet::{Acks, Chunk, HEADER, OVERHEAD, ServerPacket};
use crate::replica::server::{Lane, Outgoing, Receipt, Room};

/// The lanes take turns in this order, a chunk at a time.
const TURNS: [Lane; 6] =
    [Lane::Notices, Lane::Checkpoints, Lane::Updates, Lane::Notices, Lane::Checkpoints, Lane::Bulk];
/// No new message is made while this many are unacknowledged.
const MAX_MESSAGES: usize = 512;
/// How many datagrams are remembered. An acknowledgement of an older one is ignored.
const MAX_IN_FLIGHT: usize = 1024;
/// After this many seconds with no acknowledgement, new messages would only grow stale.
const MAX_SILENCE: u64 = 2;

/// A message's number, and a position in it.
type ChunkId = (u64, u32);

struct Message {
    bytes: Box<[u8]>,
    receipt: Receipt,
    is_acked: SmallVec<[bool; 16]>,
    unacked: usize,
}

impl Message {
    fn chunk(&self, position: u32, size: usize) -> &[u8] {
        self.bytes.chunks(size).nth(position as usize).unwrap_or_default()
    }
}

struct SentPacket {
    number: u32,
    tick: u64,
    size: usize,
    chunks: SmallVec<[ChunkId; 3]>,
    is_lost: bool,
}

pub(super) struct Sender {
    rate: u64,
    chunk_size: usize,
    datagrams_per_send: usize,
    messages: BTreeMap<u64, Message>,
    next_message: u64,
    /// The bytes of each lane's messages.
    unacked: [usize; 4],
    /// The number of the newest checkpoint that the client has.
    newest_checkpoint: u64,
    /// For each lane, the chunks that are unsent or lost, and their bytes.
    queues: [BTreeSet<ChunkId>; 4],
    backlog: [usize; 4],
    turn: usize,
    /// By how many bytes the earlier sends have overrun their allowance.
    debt: usize,
    in_flight: VecDeque<SentPacket>,
    congestion: Congestion,
    /// The ticks on which the latest acknowledgement came, and the newest datagram in any was sent.
    last_ack: u64,
    newest_acked: u64,
    /// The number of the last datagram.
    pub(super) number: u32,
    pub(super) lost: u64,
}

impl Sender {
    pub(super) fn new(tick: u64, rate: u32, chunk_size: usize, datagrams_per_send: usize) -> Self {
        Self {
            rate: rate.into(),
            chunk_size,
            datagrams_per_send,
            messages: BTreeMap::new(),
            next_message: 0,
            unacked: [0; 4],
            newest_checkpoint: 0,
            queues: Default::default(),
            backlog: [0; 4],
            turn: 0,
            debt: 0,
            in_flight: VecDeque::new(),
            congestion: Congestion::new(rate, chunk_size.saturating_mul(datagrams_per_send)),
            last_ack: tick,
            newest_acked: 0,
            number: 0,
            lost: 0,
        }
    }

    /// How many bytes are waiting to be sent, or sent again.
    pub(super) fn backlog(&self) -> usize {
        self.backlog.iter().sum()
    }

    pub(super) fn allowance(&self) -> usize {
        self.congestion.allowance
    }

    /// Begins a send. Gives the room for new messages, unless there should be none.
    pub(super) fn begin(&mut self, tick: u64) -> Option<Room> {
        self.congestion.note_send(tick);
        // Jitter seldom lets a datagram pass one that was sent this much earlier.
        let passed = self.newest_acked.saturating_sub((self.rate / 20).saturating_sub(1));
        let deadline = tick.saturating_sub(self.congestion.timeout()).max(passed);
        let overdue = self.in_flight.iter().take_while(|packet| packet.tick < deadline).count();
        let excess = self.in_flight.len().saturating_sub(MAX_IN_FLIGHT);
        (0..overdue.max(excess)).for_each(|index| self.mark_lost(index));
        // A late acknowledgement still counts, and shows how slow the link is.
        let forgotten = deadline.saturating_sub(2 * self.rate);
        let old = self.in_flight.iter().take_while(|packet| packet.tick < forgotten).count();
        self.in_flight.drain(..old.max(excess));
        if self.messages.is_empty() {
            self.last_ack = tick;
        }
        let is_open =
            self.messages.len() < MAX_MESSAGES && tick <= self.last_ack + MAX_SILENCE * self.rate;
        let window = self.congestion.window().saturating_sub(self.unacked[Lane::Updates as usize]);
        let (chunk, budget, backlog) = (self.chunk_size, self.allowance(), self.backlog);
        is_open.then_some(Room { chunk, budget, backlog, window })
    }

    fn mark_lost(&mut self, index: usize) {
        let packet = &mut self.in_flight[index];
        if std::mem::replace(&mut packet.is_lost, true) {
            return;
        }
        self.lost += 1;
        self.congestion.note_loss();
        packet.chunks.clone().into_iter().for_each(|chunk| self.queue(chunk));
    }

    fn queue(&mut self, id @ (number, position): ChunkId) {
        let message = self.messages.get_mut(&number);
        let Some(message) = message.filter(|it| !it.is_acked[position as usize]) else { return };
        let lane = message.receipt.lane as usize;
        if self.queues[lane].insert(id) {
            // A checkpoint that a later one has replaced need only keep its place in the count.
            if message.receipt.lane == Lane::Checkpoints
                && number < self.newest_checkpoint
                && message.is_acked.len() == 1
            {
                self.unacked[lane] -= std::mem::take(&mut message.bytes).len();
            }
            self.backlog[lane] += message.chunk(position, self.chunk_size).len();
        }
    }

    pub(super) fn push(&mut self, Outgoing { bytes, mut receipt, .. }: Outgoing) {
        receipt.shrink_to_fit();
        let (number, unacked) = (self.next_message, bytes.len().div_ceil(self.chunk_size));
        self.unacked[receipt.lane as usize] += bytes.len();
        let is_acked = SmallVec::from_elem(false, unacked);
        self.messages.insert(number, Message { bytes: bytes.into(), receipt, is_acked, unacked });
        self.next_message += 1;
        (0..unacked as u32).for_each(|position| self.queue((number, position)));
    }

    /// Hands back the receipt of each message that is now whole on the client.
    pub(super) fn acknowledge(&mut self, acks: Acks, tick: u64, mut done: impl FnMut(Receipt)) {
        self.in_flight.retain(|packet| {
            if !acks.has(packet.number) {
                return true;
            }
            (self.last_ack, self.newest_acked) = (tick, self.newest_acked.max(packet.tick));
            self.congestion.note_ack(tick - packet.tick, packet.size, packet.is_lost);
            for id @ (number, position) in &packet.chunks {
                let Some(message) = self.messages.get_mut(number) else { continue };
                if std::mem::replace(&mut message.is_acked[*position as usize], true) {
                    continue;
                }
                let lane = message.receipt.lane as usize;
                if self.queues[lane].remove(id) {
                    self.backlog[lane] -= message.chunk(*position, self.chunk_size).len();
                }
                message.unacked -= 1;
                if message.unacked == 0
                    && let Some(Message { receipt, bytes, .. }) = self.messages.remove(number)
                {
                    self.unacked[lane] -= bytes.len();
                    if receipt.lane == Lane::Checkpoints {
                        self.newest_checkpoint = self.newest_checkpoint.max(*number);
                    }
                    done(receipt);
                }
            }
            false
        });
    }

    /// Fills this send's datagrams, of which there is always one, and gives each to `write`.
    pub(super) fn send(
        &mut self,
        header: ServerPacket<'_>,
        mut write: impl FnMut(ServerPacket<'_>),
    ) {
        for (size, chunks) in self.pack() {
            self.number += 1;
            let (number, tick, mut previous) = (self.number, header.tick, 0);
            let chunk = |&(number, position): &ChunkId| {
                let message = &self.messages[&number];
                let is_last = position as usize + 1 == message.is_acked.len();
                Chunk {
                    message: number.cast_signed()
                        - std::mem::replace(&mut previous, number.cast_signed()),
                    age: (tick - message.receipt.tick) as u32,
                    position: position << 1 | u32::from(is_last),
                    bytes: message.chunk(position, self.chunk_size),
                }
            };
            write(ServerPacket { number, chunks: chunks.iter().map(chunk).collect(), ..header });
            self.in_flight.push_back(SentPacket {
                number,
                tick,
                size: size + HEADER,
                chunks,
                is_lost: false,
            });
        }
    }

    /// Takes chunks from the queues, and puts each in the first datagram that has room for it.
    fn pack(&mut self) -> Vec<(usize, SmallVec<[ChunkId; 3]>)> {
        let (mut packets, mut spent) = (vec![(0, SmallVec::new())], self.debt);
        while spent < self.allowance() && !self.queues.iter().all(BTreeSet::is_empty) {
            let lane = TURNS[self.turn] as usize;
            if let Some(&id @ (number, position)) = self.queues[lane].first() {
                let size = self.messages[&number].chunk(position, self.chunk_size).len();
                let roomy = packets.iter().position(|(used, _)| used + size <= self.chunk_size);
                let (used, chunks) = match roomy {
                    Some(at) => &mut packets[at],
                    None if packets.len() < self.datagrams_per_send => {
                        packets.push_mut(Default::default())
                    }
                    None => break,
                };
                chunks.push(id);
                *used += size + OVERHEAD;
                spent += size;
                self.queues[lane].pop_first();
                self.backlog[lane] -= size;
            }
            self.turn = (self.turn + 1) % TURNS.len();
        }
        self.debt = spent.saturating_sub(self.allowance());
        if self.backlog() == 0 {
            self.turn = 0;
        }
        packets
    }
}
