//! The state of a lowered script, built from generic parts so that no script derives anything.
//!
//! A state is a balanced tree of [`Either`] with a leaf for the start and one for each await. A
//! leaf is a list of [`Slot`]s. It is saved flat, as `[position, wait, locals…]`.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::wait::Either;
use crate::id::Saveable;

/// A saved value, and the rest of its list, which ends in `()`.
pub struct Slot<T, Rest>(pub T, pub Rest);

impl<T: Clone, Rest: Clone> Clone for Slot<T, Rest> {
    fn clone(&self) -> Self {
        Self(self.0.clone(), self.1.clone())
    }

    fn clone_from(&mut self, source: &Self) {
        self.0.clone_from(&source.0);
        self.1.clone_from(&source.1);
    }
}

/// The leaf of an await that no path leads to.
#[derive(Clone, Copy)]
pub enum Unreachable {}

/// A state, or a part of one.
pub trait State: Clone + Send + Sync + 'static {
    /// How many leaves it has.
    const POSITIONS: u32 = 1;

    /// Which leaf it is at, and how many values that holds.
    fn locate(&self) -> (u32, usize);

    /// Writes the values.
    fn write<S: SerializeSeq>(&self, values: &mut S) -> Result<(), S::Error>;

    /// Reads the values of the leaf at `position`.
    fn read<'de, A: SeqAccess<'de>>(position: u32, values: &mut A) -> Result<Self, A::Error>;
}

impl State for () {
    fn locate(&self) -> (u32, usize) {
        (0, 0)
    }

    fn write<S: SerializeSeq>(&self, _: &mut S) -> Result<(), S::Error> {
        Ok(())
    }

    fn read<'de, A: SeqAccess<'de>>(_: u32, values: &mut A) -> Result<Self, A::Error> {
        match values.next_element::<IgnoredAny>()? {
            Some(_) => Err(de::Error::custom("the script's state has too many values")),
            None => Ok(()),
        }
    }
}

impl<T: Saveable, Rest: State> State for Slot<T, Rest> {
    fn locate(&self) -> (u32, usize) {
        (0, self.1.locate().1 + 1)
    }

    fn write<S: SerializeSeq>(&self, values: &mut S) -> Result<(), S::Error> {
        values.serialize_element(&self.0)?;
        self.1.write(values)
    }

    fn read<'de, A: SeqAccess<'de>>(position: u32, values: &mut A) -> Result<Self, A::Error> {
        match values.next_element()? {
            Some(value) => Ok(Self(value, Rest::read(position, values)?)),
            None => Err(de::Error::custom("the script's state has too few values")),
        }
    }
}

impl State for Unreachable {
    fn locate(&self) -> (u32, usize) {
        match *self {}
    }

    fn write<S: SerializeSeq>(&self, _: &mut S) -> Result<(), S::Error> {
        match *self {}
    }

    fn read<'de, A: SeqAccess<'de>>(_: u32, _: &mut A) -> Result<Self, A::Error> {
        Err(no_such_position())
    }
}

impl<A: State, B: State> State for Either<A, B> {
    const POSITIONS: u32 = A::POSITIONS + B::POSITIONS;

    fn locate(&self) -> (u32, usize) {
        match self {
            Self::First(state) => state.locate(),
            Self::Second(state) => {
                let (position, values) = state.locate();
                (A::POSITIONS + position, values)
            }
        }
    }

    fn write<S: SerializeSeq>(&self, values: &mut S) -> Result<(), S::Error> {
        match self {
            Self::First(state) => state.write(values),
            Self::Second(state) => state.write(values),
        }
    }

    fn read<'de, S: SeqAccess<'de>>(position: u32, values: &mut S) -> Result<Self, S::Error> {
        Ok(match position.checked_sub(A::POSITIONS) {
            None => Self::First(A::read(position, values)?),
            Some(position) => Self::Second(B::read(position, values)?),
        })
    }
}

fn no_such_position<E: de::Error>() -> E {
    E::custom("the script has no such position")
}

/// A script's state, or `None` once it has ended.
pub(super) struct Progress<S>(pub(super) Option<S>);

impl<S: State> Serialize for Progress<S> {
    fn serialize<W: Serializer>(&self, serializer: W) -> Result<W::Ok, W::Error> {
        let Some(state) = &self.0 else { return serializer.serialize_seq(Some(0))?.end() };
        let (position, count) = state.locate();
        let mut values = serializer.serialize_seq(Some(1 + count))?;
        values.serialize_element(&position)?;
        state.write(&mut values)?;
        values.end()
    }
}

impl<'de, S: State> Deserialize<'de> for Progress<S> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(ReadProgress(PhantomData))
    }
}

struct ReadProgress<S>(PhantomData<S>);

impl<'de, S: State> Visitor<'de> for ReadProgress<S> {
    type Value = Progress<S>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a script's position and values")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<Progress<S>, A::Error> {
        Ok(Progress(match values.next_element()? {
            Some(position) if position < S::POSITIONS => Some(S::read(position, &mut values)?),
            Some(_) => return Err(no_such_position()),
            None => None,
        }))
    }
}
