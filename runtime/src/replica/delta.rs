//! The bytes of an actor's parts, and deltas between them.
//!
//! A server stamps each block with the number of the send at which it last changed. A part's delta
//! since some send holds the present bytes of every block with a later stamp. So it is right for any
//! copy of that send or a later one, and neither side keeps old states.
//!
//! A delta is a series of parts. Each is `index << 2 | is_resized << 1 | is_last`, its new length
//! if it is resized, and a series of runs. Each of those is `skipped << 4 | length << 1 | is_last`,
//! the rest of a length of 7 or more, and the bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::codec::{put, take_number};

/// A part up to this long is stamped byte by byte, and a longer one in blocks.
const SMALL: usize = 256;
const BLOCK: usize = 16;
/// The longest run whose length fits in its first number.
const SHORT_RUN: usize = 7;

fn block_size(length: usize) -> usize {
    if length <= SMALL { 1 } else { BLOCK }
}

/// One part on a server. An index that is not in use has no bytes.
#[derive(Default)]
pub(crate) struct Stamped {
    bytes: Vec<u8>,
    stamps: Vec<u64>,
    resized: u64,
    changed: u64,
}

impl Stamped {
    pub(crate) fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub(crate) fn changed(&self) -> u64 {
        self.changed
    }

    pub(crate) fn set(&mut self, bytes: &[u8], send: u64) {
        if self.bytes == bytes {
            return;
        }
        let size = block_size(bytes.len());
        if size != block_size(self.bytes.len()) {
            self.stamps.clear();
        }
        self.stamps.resize(bytes.len().div_ceil(size), send);
        let blocks = bytes.chunks(size).zip(self.bytes.chunks(size));
        for ((new, old), stamp) in blocks.zip(&mut self.stamps) {
            // A call of `memcmp` for each byte would take most of the time.
            if new[0] != old[0] || size > 1 && new != old {
                *stamp = send;
            }
        }
        if bytes.len() != self.bytes.len() {
            self.resized = send;
        }
        self.changed = send;
        bytes.clone_into(&mut self.bytes);
        if self.bytes.capacity() > 2 * self.bytes.len().max(SMALL) {
            self.bytes.shrink_to_fit();
            self.stamps.shrink_to_fit();
        }
    }

    /// The bytes that have changed after the send `since`.
    fn runs(&self, since: u64) -> impl Iterator<Item = Range<usize>> {
        let (size, mut at) = (block_size(self.bytes.len()), 0);
        std::iter::from_fn(move || {
            let start = at + self.stamps[at..].iter().position(|&stamp| stamp > since)?;
            at = start + self.stamps[start..].iter().take_while(|&&stamp| stamp > since).count();
            Some(start * size..self.bytes.len().min(at * size))
        })
    }
}

/// What a client has of an image, as numbers of sends. The default is nothing.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Base {
    /// It has every part as of this send, or a later one.
    pub(crate) acked: u64,
    /// It will get every part as of this one.
    pub(crate) sent: u64,
}

/// Writes the parts that have changed since they were sent, of which there must be one.
pub(crate) fn write(parts: &[Stamped], Base { acked: since, sent }: Base, out: &mut Vec<u8>) {
    let is_due = |part: &Stamped| part.changed > sent && (since > 0 || !part.bytes.is_empty());
    let mut due = parts.iter().enumerate().filter(|(_, part)| is_due(part)).peekable();
    while let Some((index, part)) = due.next() {
        let is_resized = part.resized > since;
        put(out, index << 2 | usize::from(is_resized) << 1 | usize::from(due.peek().is_none()));
        if is_resized {
            put(out, part.bytes.len());
        }
        let (mut runs, mut at) = (part.runs(since), 0);
        let mut next = runs.next().or(Some(0..0));
        while let Some(run) = next {
            next = runs.next();
            let (skipped, length) = (run.start - at, run.len());
            put(out, skipped << 4 | length.min(SHORT_RUN) << 1 | usize::from(next.is_none()));
            if let Some(more) = length.checked_sub(SHORT_RUN) {
                put(out, more);
            }
            at = run.end;
            out.extend_from_slice(&part.bytes[run]);
        }
    }
}

/// One part on a client.
#[derive(Clone, Default)]
pub(crate) struct Copied {
    pub(crate) bytes: Vec<u8>,
    /// The tick of the message that it is up to date with.
    pub(crate) tick: u64,
    /// Whether it has changed since it was decoded.
    pub(crate) is_changed: bool,
    /// The tick of the latest list of parts that lacked it.
    pub(crate) unlisted: u64,
}

pub(crate) type Copies = BTreeMap<u32, Copied>;

/// Takes a delta that was made on `tick` off the front of `input`, and applies it to those of the
/// `copies` that are older. `None` if it is malformed.
pub(crate) fn apply(input: &mut &[u8], tick: u64, mut copies: Option<&mut Copies>) -> Option<()> {
    loop {
        let head = take_number(input)?;
        let length = if head & 2 != 0 { Some(take_number(input)?) } else { None };
        let copy = copies.as_deref_mut().map(|copies| copies.entry(head as u32 >> 2).or_default());
        let mut part = copy.filter(|copy| copy.tick < tick).map(|copy| {
            (copy.tick, copy.is_changed) = (tick, true);
            &mut copy.bytes
        });
        // A part grows only by the bytes that come with it, so a false length allocates nothing.
        if let (Some(bytes), Some(length)) = (&mut part, length) {
            bytes.truncate(length);
        }
        let mut at = 0_usize;
        loop {
            let run = take_number(input)?;
            let short = run >> 1 & SHORT_RUN;
            let more = if short == SHORT_RUN { take_number(input)? } else { 0 };
            let new = input.split_off(..more.checked_add(short)?)?;
            at = at.checked_add(run >> 4)?;
            if let Some(bytes) = &mut part {
                let old = bytes.get_mut(at..)?;
                let (over, beyond) = new.split_at(old.len().min(new.len()));
                old[..over.len()].copy_from_slice(over);
                bytes.extend_from_slice(beyond);
            }
            at = at.checked_add(new.len())?;
            if run & 1 != 0 {
                break;
            }
        }
        if head & 1 != 0 {
            return Some(());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::id::hash::mix;

    type Bytes = Vec<Vec<u8>>;

    fn bytes(copies: &Copies) -> Bytes {
        (0..3).map(|at| copies.get(&at).cloned().unwrap_or_default().bytes).collect()
    }

    #[test]
    fn deltas_that_arrive_in_any_order_show_only_real_parts_and_end_with_the_latest() {
        for seed in 0..200 {
            let mut draws = (0..).map(|count| mix(seed, count) as usize);
            let mut below = |limit: usize| draws.next().unwrap() % limit;
            let (mut parts, mut copies) = (<[Stamped; 3]>::default(), Copies::new());
            let (mut history, mut in_flight) = (vec![bytes(&copies)], Vec::<(u64, Vec<u8>)>::new());
            for send in 1..=40 {
                for (index, part) in parts.iter_mut().enumerate() {
                    let mut bytes = part.bytes.clone();
                    if below(5) == 0 {
                        bytes.resize([0, below(20), below(600)][below(3)], 7);
                    }
                    bytes.extend((index == 0).then_some(send as u8));
                    for _ in 0..below(2).min(bytes.len()) {
                        let at = below(bytes.len());
                        bytes[at] ^= 1;
                    }
                    part.set(&bytes, send);
                }
                history.push(parts.iter().map(|part| part.bytes.clone()).collect());
                let acked = in_flight.first().map_or(send, |(oldest, _)| *oldest) - 1;
                let mut delta = Vec::new();
                write(&parts, Base { acked, sent: send - 1 }, &mut delta);
                in_flight.push((send, delta));
                while !in_flight.is_empty() && (send == 1 || send == 40 || below(2) == 0) {
                    let (sent, delta) = in_flight.remove(below(in_flight.len()));
                    let mut rest = &delta[..];
                    assert!(
                        delta.is_empty() || apply(&mut rest, sent, Some(&mut copies)).is_some()
                    );
                    assert!(rest.is_empty());
                    for (&at, copy) in &copies {
                        assert_eq!(copy.bytes, history[copy.tick as usize][at as usize]);
                    }
                }
            }
            assert_eq!(bytes(&copies), history[40]);
        }
    }
}
