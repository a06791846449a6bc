//! Hashes all that a value serializes. No save holds such a hash, so it may change between releases.

use std::fmt::{self, Write};

use serde::Serialize;
use smallvec::SmallVec;

use crate::id::hash::mix;
use crate::store::walk::{Leaf, Sink, Step};

pub(crate) fn checksum_of(value: &impl Serialize) -> u64 {
    let mut hasher = Hasher { hash: 0, maps: SmallVec::new() };
    hasher.walk(value);
    mix(hasher.hash, 0)
}

struct Hasher {
    hash: u64,
    /// The inline capacity is a save's nesting limit, so that hashing does not allocate.
    maps: SmallVec<[OpenMap; 128]>,
}

/// Each entry is hashed from the same start, and the results are added, so their order is lost.
struct OpenMap {
    start: u64,
    sum: u64,
}

/// Both halves of one wide product, so that each bit of `word` reaches every bit of the result.
#[inline]
fn fold(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash ^ word) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}

/// Up to 8 bytes as a little-endian number. Reads that overlap save a loop.
#[inline]
fn word_of(bytes: &[u8]) -> u64 {
    if let (Some(&low), Some(&high)) = (bytes.first_chunk(), bytes.last_chunk()) {
        let [low, high] = [low, high].map(|half| u64::from(u32::from_le_bytes(half)));
        return low | high << (8 * (bytes.len() - 4));
    }
    let byte = |at: usize| u64::from(bytes[at]) << (8 * at);
    if bytes.is_empty() { 0 } else { byte(0) | byte(bytes.len() / 2) | byte(bytes.len() - 1) }
}

/// The hash of a text, which is the same in whatever pieces the text comes.
struct Text {
    hash: u64,
    /// The bytes after the last whole word.
    rest: u64,
    length: u64,
}

impl Text {
    const EMPTY: Self = Self { hash: 0x243f_6a88_85a3_08d3, rest: 0, length: 0 };

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn of(bytes: &[u8]) -> u64 {
        let mut text = Self::EMPTY;
        text.push(bytes);
        text.finish()
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn push(&mut self, bytes: &[u8]) {
        let held = (self.length % 8) as u32 * 8;
        let spilled = |word: u64| word >> 1 >> (63 - held);
        let (words, last) = bytes.as_chunks();
        for word in words.iter().map(|&word| u64::from_le_bytes(word)) {
            (self.hash, self.rest) = (fold(self.hash, self.rest | word << held), spilled(word));
        }
        let word = word_of(last);
        self.rest |= word << held;
        if held as usize + 8 * last.len() >= 64 {
            (self.hash, self.rest) = (fold(self.hash, self.rest), spilled(word));
        }
        self.length += bytes.len() as u64;
    }

    /// `rest` never has an eighth byte, so that says how many it has.
    #[inline]
    fn finish(&self) -> u64 {
        fold(self.hash, self.rest | (self.length % 8 + 1) << 56)
    }
}

impl Write for Text {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.push(text.as_bytes());
        Ok(())
    }
}

/// What each step that has no value adds. They are the digits of π, to be unlike any value.
mod mark {
    pub(super) const TYPE: u64 = 0x1319_8a2e_0370_7344;
    pub(super) const FIELD: u64 = 0xa409_3822_299f_31d0;
    pub(super) const VARIANT: u64 = 0x082e_fa98_ec4e_6c89;
    pub(super) const NULL: u64 = 0x4528_21e6_38d0_1377;
    pub(super) const SOME: u64 = 0xbe54_66cf_34e9_0c6c;
    pub(super) const LIST: u64 = 0xc0ac_29b7_c97c_50dd;
    pub(super) const MAP: u64 = 0x3f84_d5b5_b547_0917;
    pub(super) const END: u64 = 0x9216_d5d9_8979_fb1b;
}

impl Hasher {
    #[inline]
    fn add(&mut self, word: u64) {
        self.hash = fold(self.hash, word);
    }

    /// For a step on the way into a value. It needs no product, since the value soon brings one.
    #[inline]
    fn enter(&mut self, word: u64) {
        self.hash = self.hash.rotate_left(23).wrapping_add(word);
    }

    #[cfg_attr(not(debug_assertions), inline(always))]
    fn add_leaf(&mut self, leaf: Leaf<'_>) {
        match leaf {
            Leaf::Null => self.add(mark::NULL),
            Leaf::Bool(value) => self.add(value.into()),
            Leaf::Unsigned(value) => self.add_wide(value),
            // The sign goes last, so that a small negative number takes one word.
            Leaf::Signed(value) => self.add_wide((value << 1 ^ value >> 127).cast_unsigned()),
            Leaf::F32(value) => self.add(value.to_bits().into()),
            Leaf::F64(value) => self.add(value.to_bits()),
            Leaf::Text(text) => self.add(Text::of(text.as_bytes())),
            Leaf::Bytes(bytes) => self.add(Text::of(bytes)),
            Leaf::Shown(value) => {
                let mut text = Text::EMPTY;
                write!(text, "{value}").unwrap_or_default();
                self.add(text.finish());
            }
        }
    }

    #[inline]
    fn add_wide(&mut self, value: u128) {
        self.add(value as u64);
        if value >> 64 != 0 {
            self.add((value >> 64) as u64);
        }
    }
}

impl Sink for Hasher {
    // Each caller passes a constant step, so inlining removes the `match`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, step: Step<'_>) {
        match step {
            Step::Leaf(leaf) => self.add_leaf(leaf.normalised()),
            Step::Failed(why) => self.add_leaf(Leaf::Text(why)),
            // A name is hashed by itself first, which the compiler can do for a constant.
            Step::Type(name) => self.enter(mark::TYPE ^ Text::of(name.as_bytes())),
            Step::Field(name) => self.enter(mark::FIELD ^ Text::of(name.as_bytes())),
            Step::Variant(name) | Step::BeginVariant(name) => {
                self.add(mark::VARIANT ^ Text::of(name.as_bytes()))
            }
            Step::Some => self.enter(mark::SOME),
            Step::BeginList => self.enter(mark::LIST),
            Step::End => self.add(mark::END),
            Step::BeginMap => {
                self.add(mark::MAP);
                self.maps.push(OpenMap { start: self.hash, sum: 0 });
            }
            Step::EndEntry => {
                if let Some(map) = self.maps.last_mut() {
                    // One product is too nearly linear in the last value for its results to be added.
                    map.sum = map.sum.wrapping_add(mix(self.hash, 0));
                    self.hash = map.start;
                }
            }
            Step::EndMap => {
                let sum = self.maps.pop().map_or(0, |map| map.sum);
                self.add(sum);
            }
            // The steps around these imply them.
            Step::BeginStruct | Step::Item | Step::Key | Step::Value => {}
        }
    }
}
