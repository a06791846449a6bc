//! Messages that must arrive in order, cut into chunks and resent until they have.

use std::collections::BTreeMap;

use super::packet::{MAX_FRAGMENT, MAX_MESSAGE, Message, PacketError, decode, encode};

/// How many chunks may be on their way.
const WINDOW: u32 = 512;

struct Chunk {
    bytes: Vec<u8>,
    in_flight: bool,
}

#[derive(Default)]
pub(crate) struct Sender {
    /// Those that have not been acknowledged.
    chunks: BTreeMap<u32, Chunk>,
    next: u32,
}

impl Sender {
    /// Returns how many chunks must be acknowledged before the message is complete.
    pub(crate) fn push(&mut self, message: &Message) -> u32 {
        let body = encode(message);
        for bytes in [&(body.len() as u32).to_le_bytes(), &body[..]].concat().chunks(MAX_FRAGMENT) {
            self.chunks.insert(self.next, Chunk { bytes: bytes.to_vec(), in_flight: false });
            self.next += 1;
        }
        self.next
    }

    /// How many chunks have been acknowledged without a gap.
    pub(crate) fn through(&self) -> u32 {
        self.chunks.keys().next().copied().unwrap_or(self.next)
    }

    pub(crate) fn backlog(&self) -> usize {
        self.chunks.len()
    }

    /// The chunks that are neither acknowledged nor in flight.
    pub(crate) fn unsent(&self) -> impl Iterator<Item = (u32, &[u8])> {
        let window = self.chunks.range(..self.through().saturating_add(WINDOW));
        window
            .filter(|(_, chunk)| !chunk.in_flight)
            .map(|(&number, chunk)| (number, &chunk.bytes[..]))
    }

    pub(crate) fn set_in_flight(&mut self, number: u32, in_flight: bool) {
        if let Some(chunk) = self.chunks.get_mut(&number) {
            chunk.in_flight = in_flight;
        }
    }

    pub(crate) fn acknowledge(&mut self, number: u32) {
        self.chunks.remove(&number);
    }
}

#[derive(Default)]
pub(crate) struct Receiver {
    early: BTreeMap<u32, Vec<u8>>,
    next: u32,
    bytes: Vec<u8>,
}

impl Receiver {
    pub(crate) fn accepts(&self, number: u32) -> bool {
        number < self.next.saturating_add(WINDOW)
    }

    pub(crate) fn insert(&mut self, number: u32, bytes: Vec<u8>) {
        if number >= self.next {
            self.early.insert(number, bytes);
        }
        while let Some(bytes) = self.early.remove(&self.next) {
            self.bytes.extend(bytes);
            self.next += 1;
        }
    }

    pub(crate) fn next_message(&mut self) -> Result<Option<Message>, PacketError> {
        let Some((&length, rest)) = self.bytes.split_first_chunk() else { return Ok(None) };
        let length = u32::from_le_bytes(length) as usize;
        if length > MAX_MESSAGE {
            return Err(PacketError::Malformed);
        }
        let Some(body) = rest.get(..length) else { return Ok(None) };
        let message = decode(body);
        self.bytes.drain(..4 + length);
        message.map(Some)
    }
}
