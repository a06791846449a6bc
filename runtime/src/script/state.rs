//! The state of a lowered script, built from generic parts so that no script derives anything.
//!
//! A state is a balanced tree of [`Either`] with a leaf for the start and one for each await. A
//! leaf is a list of [`Slot`]s. It is saved flat, as `[position, wait, locals…]`.

use std::fmt;

use serde::de::{self, IgnoredAny, SeqAccess, Visitor};
use serde::ser::SerializeSeq;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::wait::Either;
use crate::id::Saveable;
use crate::id::reading::Place;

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
    fn read(position: u32, values: &mut dyn Values) -> Result<Self, Misfit>;
}

impl State for () {
    fn locate(&self) -> (u32, usize) {
        (0, 0)
    }

    fn write<S: SerializeSeq>(&self, _: &mut S) -> Result<(), S::Error> {
        Ok(())
    }

    fn read(_: u32, values: &mut dyn Values) -> Result<Self, Misfit> {
        let has_more = values.read(&mut None::<IgnoredAny>)?;
        if has_more { Err("the script's state has too many values") } else { Ok(()) }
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

    fn read(position: u32, values: &mut dyn Values) -> Result<Self, Misfit> {
        let mut value = None;
        values.read(&mut value)?;
        match value {
            Some(value) => Ok(Self(value, Rest::read(position, values)?)),
            None => Err("the script's state has too few values"),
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

    fn read(_: u32, _: &mut dyn Values) -> Result<Self, Misfit> {
        Err(NO_SUCH_POSITION)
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

    fn read(position: u32, values: &mut dyn Values) -> Result<Self, Misfit> {
        Ok(match position.checked_sub(A::POSITIONS) {
            None => Self::First(A::read(position, values)?),
            Some(position) => Self::Second(B::read(position, values)?),
        })
    }
}

/// Why some values are no state.
type Misfit = &'static str;

const NO_SUCH_POSITION: Misfit = "the script has no such position";

/// The list that a state is read from.
pub trait Values {
    /// Reads the next value into `place`, and says whether there was one.
    fn read(&mut self, place: &mut dyn Place) -> Result<bool, Misfit>;
}

/// Keeps the error that stopped the reading, whose type a state does not know.
struct List<A, E>(A, Option<E>);

impl<'de, A: SeqAccess<'de>> Values for List<A, A::Error> {
    fn read(&mut self, place: &mut dyn Place) -> Result<bool, Misfit> {
        let value = self.0.next_element_seed(place).map_err(|error| self.1 = Some(error));
        Ok(value.or(Err("a value cannot be read"))?.is_some())
    }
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
        let mut state = None;
        let read = &mut |position, values: &mut dyn Values| {
            state = Some(S::read(position, values)?);
            Ok(())
        };
        deserializer.deserialize_seq(ReadProgress { positions: S::POSITIONS, read })?;
        Ok(Self(state))
    }
}

/// One visitor serves every type of state, for the reason that `id/reading.rs` gives.
struct ReadProgress<'a> {
    positions: u32,
    read: &'a mut dyn FnMut(u32, &mut dyn Values) -> Result<(), Misfit>,
}

impl<'de> Visitor<'de> for ReadProgress<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a script's position and values")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut values: A) -> Result<(), A::Error> {
        let Some(position) = values.next_element()? else { return Ok(()) };
        if position >= self.positions {
            return Err(de::Error::custom(NO_SUCH_POSITION));
        }
        let mut list = List(values, None);
        let outcome = (self.read)(position, &mut list);
        outcome.map_err(|misfit| list.1.unwrap_or_else(|| de::Error::custom(misfit)))
    }
}
