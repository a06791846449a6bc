//! Turns values into postcard's bytes and back, and refuses those that would not arrive as they are.
//!
//! Postcard writes no names, so a reader takes each field and variant by its position. Where a type
//! leaves one out, the reader takes the next one's bytes for it, and may well find them valid.

pub(crate) mod bounded;

use serde::Serialize;
use serde::de::DeserializeOwned;

use self::bounded::{Budget, Limits};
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

/// `name` is what an error blames.
pub(crate) fn try_encode(
    value: &(impl Serialize + ?Sized),
    name: &'static str,
) -> Result<Vec<u8>, EncodeError> {
    let bytes = guard(|| postcard::to_stdvec(value).ok());
    bytes.ok().flatten().ok_or(EncodeError::Unserializable { name })
}

/// `None` unless the bytes are one whole value within the limits.
pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8], limits: Limits) -> Option<T> {
    let mut input = postcard::Deserializer::from_bytes(bytes);
    let value = T::deserialize(Budget::new(bytes.len(), limits).bound(&mut input)).ok()?;
    input.finalize().ok()?.is_empty().then_some(value)
}

/// Reads a value back from its own bytes, and requires the same fields and variants.
pub(crate) fn check<T: Serialize + DeserializeOwned>(
    value: &T,
    name: &'static str,
) -> Result<(), EncodeError> {
    let bytes = try_encode(value, name)?;
    let is_same = || {
        decode::<T>(&bytes, Limits::SENT).is_some_and(|copy| Shape::of(&copy) == Shape::of(value))
    };
    if guard(is_same) == Ok(true) { Ok(()) } else { Err(EncodeError::Unreadable { name }) }
}

pub(crate) fn check_data(data: &Data) -> Result<(), EncodeError> {
    check(data, data.declaration.name)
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
