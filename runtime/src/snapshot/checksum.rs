//! One number for a state, the same in every build and on every platform.

use std::fmt::{self, Write};
use std::num::NonZeroU32;

use serde::{Serialize, Serializer};
use smallvec::SmallVec;

use super::Snapshot;
use crate::actor::Actor;
use crate::id::hash::mix;
use crate::id::{ActorId, StaleActor};
use crate::store::walk::{Leaf, Sink, Step};
use crate::system::AbilitySystem;

/// What is compared of a system besides its actors. The secret seed is left out, since a checksum
/// would give it away.
#[derive(Serialize)]
pub(super) struct Header {
    tick: u64,
    tick_rate: Option<u32>,
    seed: Option<u64>,
    tuning: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    content: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    features: Option<u64>,
}

/// What is compared of a slot.
pub(super) struct Compared<'a>(pub(super) ActorId, pub(super) Option<&'a Actor>);

impl Serialize for Compared<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeStruct;
        let mut out = serializer.serialize_struct("Actor", 10)?;
        out.serialize_field("exists", &self.1.is_some())?;
        out.serialize_field("generation", &self.0.generation())?;
        // The role and the controller are this machine's view, so peers in step differ in them.
        macro_rules! write_fields {
            ($($field:ident),*) => {
                if let Some(Actor { $($field,)* role: _, controller: _ }) = self.1 {
                    $(out.serialize_field(stringify!($field), $field)?;)*
                }
            };
        }
        write_fields!(body, abilities, state, input, init, calls, deaths, lineage);
        out.end()
    }
}

impl Compared<'_> {
    /// Whether the slot never held an actor. A rollback past a spawn leaves such slots behind.
    fn is_unused(&self) -> bool {
        self.1.is_none() && self.0.generation() == NonZeroU32::MIN
    }
}

#[derive(Default)]
struct Hasher {
    hash: u64,
    /// The latest bytes of a text, which may come in pieces of any size.
    word: u64,
    length: u64,
    /// The inline capacity is a save's nesting limit, so that hashing does not allocate.
    maps: SmallVec<[OpenMap; 128]>,
}

/// Each entry is hashed from the same start, and the results are added, so their order is lost.
struct OpenMap {
    start: u64,
    sum: u64,
}

/// Cheaper than `mix`, and enough for the names and shapes between the values.
fn fast_mix(hash: u64, word: u64) -> u64 {
    (hash.rotate_left(23) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15)
}

impl Hasher {
    fn mark(&mut self, kind: u64) {
        self.hash = fast_mix(self.hash, kind);
    }

    /// The name is hashed by itself first, which the compiler can do for a constant.
    #[inline]
    fn mark_name(&mut self, kind: u64, name: &str) {
        let (words, rest) = name.as_bytes().as_chunks();
        let start = fast_mix(0, kind << 32 | name.len() as u64);
        let hash = words.iter().fold(start, |hash, &word| fast_mix(hash, u64::from_le_bytes(word)));
        self.mark(fast_mix(hash, rest.iter().fold(0, |word, &byte| word << 8 | u64::from(byte))));
    }

    fn add(&mut self, word: u64) {
        self.hash = mix(self.hash, word);
    }

    fn add_bytes(&mut self, bytes: &[u8]) {
        for &byte in bytes {
            self.word = self.word << 8 | u64::from(byte);
            self.length += 1;
            if self.length.is_multiple_of(8) {
                self.add(self.word);
            }
        }
    }

    #[inline]
    fn add_leaf(&mut self, leaf: Leaf<'_>) {
        match leaf {
            Leaf::Null => return self.add(0),
            Leaf::Bool(value) => return self.add(value.into()),
            Leaf::Unsigned(value) => return self.add_wide(value),
            Leaf::Signed(value) => return self.add_wide(value.cast_unsigned()),
            Leaf::F32(value) => return self.add(value.to_bits().into()),
            Leaf::F64(value) => return self.add(value.to_bits()),
            Leaf::Text(text) => self.add_bytes(text.as_bytes()),
            Leaf::Bytes(bytes) => self.add_bytes(bytes),
            Leaf::Shown(value) => write!(self, "{value}").unwrap_or_default(),
        }
        let (word, length) = (std::mem::take(&mut self.word), std::mem::take(&mut self.length));
        self.add(word);
        self.add(length);
    }

    fn add_wide(&mut self, value: u128) {
        self.add(value as u64);
        if value >> 64 != 0 {
            self.add((value >> 64) as u64);
        }
    }
}

impl Write for Hasher {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        self.add_bytes(text.as_bytes());
        Ok(())
    }
}

impl Sink for Hasher {
    // Each caller passes a constant step, so inlining removes the `match`.
    #[cfg_attr(not(debug_assertions), inline(always))]
    fn take(&mut self, step: Step<'_>) {
        match step {
            Step::Leaf(leaf) => self.add_leaf(leaf.normalised()),
            Step::Failed(why) => self.add_leaf(Leaf::Text(why)),
            Step::Type(name) => self.mark_name(1, name),
            Step::Field(name) => self.mark_name(2, name),
            Step::Variant(name) | Step::BeginVariant(name) => self.mark_name(3, name),
            Step::Some => self.mark(4),
            Step::BeginList => self.mark(5),
            Step::End => self.mark(6),
            Step::BeginMap => {
                self.mark(7);
                self.maps.push(OpenMap { start: self.hash, sum: 0 });
            }
            Step::EndEntry => {
                if let Some(map) = self.maps.last_mut() {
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

pub(crate) fn checksum_of(value: &impl Serialize) -> u64 {
    let mut hasher = Hasher::default();
    hasher.walk(value);
    mix(hasher.hash, 0)
}

fn combine<'a>(header: &Header, slots: impl Iterator<Item = Compared<'a>>) -> u64 {
    slots.filter(|slot| !slot.is_unused()).fold(checksum_of(header), |hash, slot| {
        mix(mix(hash, slot.0.to_bits()), checksum_of(&slot))
    })
}

impl Snapshot {
    /// For a whole system, the [checksum](AbilitySystem::checksum) that it had. For some actors, one
    /// of the tick and those actors.
    pub fn checksum(&self) -> u64 {
        combine(&self.header(), self.compared())
    }

    pub(super) fn header(&self) -> Header {
        let shared = self.whole();
        Header {
            tick: self.tick,
            tick_rate: shared.map(|shared| shared.rate),
            seed: shared.map(|shared| shared.seed),
            tuning: shared.map(|shared| shared.tuning.content_hash()),
            content: shared.and(self.catalog.hash()),
            features: shared.and_then(|shared| shared.features.hash()),
        }
    }

    pub(super) fn compared(&self) -> impl Iterator<Item = Compared<'_>> {
        let all = self.entries.iter().map(|entry| Compared(entry.id, entry.record.as_ref()));
        all.filter(|slot| !slot.is_unused())
    }
}

impl AbilitySystem {
    /// A hash of the whole state. Equal states give the same one in debug and release builds, on
    /// every platform. It allocates nothing.
    ///
    /// It leaves out what peers in step may differ in: roles, controllers and unread events. It
    /// leaves out the secret seed too.
    pub fn checksum(&self) -> u64 {
        let header = Header {
            tick: self.world().tick,
            tick_rate: Some(self.world().rate),
            seed: Some(self.seed()),
            tuning: Some(self.world().tuning.content_hash()),
            content: self.world().catalog.hash(),
            features: self.features().hash(),
        };
        combine(&header, self.world().slots().map(|(id, record)| Compared(id, record)))
    }

    /// As [`checksum`](Self::checksum), for one actor.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn actor_checksum(&self, actor: ActorId) -> Result<u64, StaleActor> {
        Ok(checksum_of(&Compared(actor, Some(self.world().actors.get(actor)?))))
    }
}
