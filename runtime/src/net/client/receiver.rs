//! Joins chunks into the server's messages, and gives each once.

use std::collections::{BTreeMap, BTreeSet};

use crate::net::packet::Chunk;

#[derive(Default)]
struct Partial {
    chunks: BTreeMap<u32, Vec<u8>>,
    /// Known once the last chunk has come.
    count: Option<usize>,
}

#[derive(Default)]
pub(super) struct Receiver {
    partial: BTreeMap<u64, Partial>,
    /// Every message before this one has been given, and so have those in `given`.
    next: u64,
    given: BTreeSet<u64>,
}

impl Receiver {
    /// Returns the message numbered `number`, if this chunk makes it whole.
    pub(super) fn insert(&mut self, number: u64, chunk: &Chunk<'_>) -> Option<Vec<u8>> {
        if number < self.next || self.given.contains(&number) {
            return None;
        }
        let (partial, position) = (self.partial.entry(number).or_default(), chunk.position >> 1);
        partial.chunks.insert(position, chunk.bytes.to_vec());
        if chunk.position & 1 != 0 {
            partial.count = Some(position as usize + 1);
        }
        if partial.count != Some(partial.chunks.len()) {
            return None;
        }
        self.given.insert(number);
        while self.given.remove(&self.next) {
            self.next += 1;
        }
        Some(self.partial.remove(&number)?.chunks.into_values().collect::<Vec<_>>().concat())
    }
}
