//! Turns values into postcard's bytes and back, and refuses those that would not arrive as they are.
//!
//! Postcard writes no names, so a reader takes each field and variant by its position. Where a type
//! leaves one out, the reader takes the next one's bytes for it, and may well find them valid.

mod bounded;
mod interned;

use std::collections::HashMap;
use std::fmt;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::bounded::{Budget, Limits};
use self::interned::Interned;
use crate::id::data::Data;
use crate::id::hash::hash_name;
use crate::store::guard;
use crate::store::walk::{Sink, Step};

/// Why a state or a command was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum EncodeError {
    /// It has more bytes than the limit.
    #[error("it is too large to send")]
    TooLarge,
    /// A type's `Serialize` failed or panicked, or gave a list or a map of unknown length.
    #[error("`{name}` holds a value that cannot be serialized; look for serde's `flatten`")]
    #[non_exhaustive]
    Unserializable {
        /// The `#[game_data]` type or the ability that holds the value.
        name: &'static str,
    },
    /// A value would arrive as another, or not be readable at all.
    #[error(
        "`{name}` holds a value that would not arrive as it was sent; look for serde's \
         `skip_serializing_if`, `tag` or `untagged`, a skipped variant, or very deep nesting"
    )]
    #[non_exhaustive]
    Unreadable {
        /// The `#[game_data]` type or the ability that holds the value.
        name: &'static str,
    },
}

/// Writes declared names as numbers. The default knows no name, so any build reads its bytes.
#[derive(Clone, Default)]
pub(crate) struct Codec {
    names: Vec<Box<str>>,
    numbers: HashMap<Box<str>, u32>,
    /// One for each [`NameKind`], or none.
    kinds: Vec<Codec>,
}

/// Names that are also numbered among themselves, so that each takes one byte in a larger game.
#[derive(Clone, Copy)]
pub(crate) enum NameKind {
    Effect,
    Ability,
    Tag,
}

impl Codec {
    pub(crate) fn new(names: impl Iterator<Item = String>) -> Self {
        let mut codec = Self::default();
        codec.number(names);
        codec
    }

    fn number(&mut self, names: impl Iterator<Item = String>) {
        for name in names.map(String::into_boxed_str) {
            self.numbers.entry(name).or_insert_with_key(|name| {
                self.names.push(name.clone());
                self.names.len() as u32 - 1
            });
        }
    }

    /// A copy that numbers more names, whatever their order. `kinds` are as for [`Self::with_kinds`].
    pub(crate) fn extended(&self, names: Vec<String>, kinds: [Vec<String>; 3]) -> Self {
        let add = |codec: &mut Self, mut names: Vec<String>| {
            names.sort_unstable();
            codec.number(names.into_iter());
        };
        let mut copy = self.clone();
        add(&mut copy, names);
        copy.kinds.iter_mut().zip(kinds).for_each(|(codec, names)| add(codec, names));
        copy
    }

    /// `kinds` are in the order of [`NameKind`].
    pub(crate) fn with_kinds(self, kinds: [Self; 3]) -> Self {
        Self { kinds: kinds.into(), ..self }
    }

    /// The codec for a place where both sides know which kind of name stands.
    pub(crate) fn of_kind(&self, kind: NameKind) -> &Self {
        self.kinds.get(kind as usize).unwrap_or(self)
    }

    /// Adds a value to `bytes`. `name` is what an error blames.
    pub(crate) fn append(
        &self,
        bytes: &mut Vec<u8>,
        value: &(impl Serialize + ?Sized),
        name: &'static str,
    ) -> Result<(), EncodeError> {
        let written = guard(|| postcard::to_io(&Interned(value, self), bytes).is_ok());
        if written == Ok(true) { Ok(()) } else { Err(EncodeError::Unserializable { name }) }
    }

    /// `name` is what an error blames.
    pub(crate) fn encode(
        &self,
        value: &(impl Serialize + ?Sized),
        name: &'static str,
    ) -> Result<Vec<u8>, EncodeError> {
        let mut bytes = Vec::new();
        self.append(&mut bytes, value, name).map(|()| bytes)
    }

    /// Takes one value off the front of `bytes`.
    pub(crate) fn take<T: DeserializeOwned>(&self, bytes: &mut &[u8]) -> Option<T> {
        self.take_within(bytes, Limits::RECEIVED)
    }

    fn take_within<T: DeserializeOwned>(&self, bytes: &mut &[u8], limits: Limits) -> Option<T> {
        let budget = Budget::new(bytes.len(), limits, &self.names);
        let mut input = postcard::Deserializer::from_bytes(bytes);
        // A `Deserialize` of the game's may panic.
        let value = guard(|| T::deserialize(budget.bound(&mut input)).ok()).ok()??;
        let left = input.finalize().ok()?.len();
        *bytes = &bytes[bytes.len() - left..];
        Some(value)
    }

    /// `None` unless the bytes are one whole value.
    pub(crate) fn decode<T: DeserializeOwned>(&self, mut bytes: &[u8]) -> Option<T> {
        self.take(&mut bytes).filter(|_| bytes.is_empty())
    }

    /// Reads a value back from its own bytes, and requires the same fields and variants.
    pub(crate) fn check<T: Serialize + DeserializeOwned>(
        &self,
        value: &T,
        name: &'static str,
    ) -> Result<(), EncodeError> {
        let bytes = self.encode(value, name)?;
        let mut rest = &bytes[..];
        let copy = self.take_within::<T>(&mut rest, Limits::SENT).filter(|_| rest.is_empty());
        let is_same = guard(|| copy.is_some_and(|copy| Shape::of(&copy) == Shape::of(value)));
        if is_same == Ok(true) { Ok(()) } else { Err(EncodeError::Unreadable { name }) }
    }

    pub(crate) fn check_data(&self, data: &Data) -> Result<(), EncodeError> {
        self.check(data, data.declaration.name)
    }
}

impl fmt::Debug for Codec {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Codec").finish_non_exhaustive()
    }
}

/// Adds a number to `bytes`, in as few as it needs.
#[inline]
pub(crate) fn put(bytes: &mut Vec<u8>, number: usize) {
    postcard::to_io(&(number as u64), bytes).expect("a `Vec` takes any bytes");
}

/// Takes a number that [`put`] wrote off the front of `bytes`.
#[inline]
pub(crate) fn take_number(bytes: &mut &[u8]) -> Option<usize> {
    let (number, rest) = postcard::take_from_bytes::<u32>(bytes).ok()?;
    *bytes = rest;
    Some(number as usize)
}

/// A hash of a value's parts and their names. It ignores their order, which a `HashMap` does not
/// keep, and their numbers, which a type may round on purpose.
#[derive(PartialEq)]
struct Shape(u64);

impl Shape {
    fn of(value: &impl Serialize) -> Self {
        let mut shape = Self(0);
        shape.walk(value);
        shape
    }
}

impl Sink for Shape {
    fn take(&mut self, step: Step<'_>) {
        self.0 = self.0.wrapping_add(match step {
            Step::Field(name) | Step::Variant(name) | Step::BeginVariant(name) => hash_name(name),
            _ => 1,
        });
    }
}
