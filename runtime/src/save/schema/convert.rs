//! The parts that a schema is built from, and their conversions to and from the runtime's types.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize, Serializer};
use smallvec::{Array, SmallVec};

use crate::ability::{Inbox, Instance, InstanceSlot};
use crate::actor::validate::{Contradiction, require};
use crate::event::Event;
use crate::store::{Blank, Row, Sparse, Table};

pub(in crate::save) type Restored<T> = Result<T, Contradiction>;

/// The stored form of the runtime's `T`.
pub(in crate::save) trait Stores<T> {
    fn store(value: &T) -> Self;
    fn restore(self) -> Restored<T>;

    /// Whether a load dropped it, so that its list must skip it.
    fn is_lost(&self) -> bool {
        false
    }
}

/// Declares stored structs. Each is `Stored = Runtime { field from runtime_field: Type, … }`, then
/// the runtime's fields that are not stored. A field that is not listed is a compile error.
macro_rules! structs {
    ($($(#[$meta:meta])* $name:ident = $runtime:path {
        $($(#[$field_meta:meta])* $field:ident $(from $source:ident)?: $kind:ty),* $(,)?
    } $(without [$($derived:ident),*])?;)*) => {$(
        #[derive(Serialize, Deserialize)]
        $(#[$meta])*
        pub(in crate::save) struct $name {
            $($(#[$field_meta])* pub(in crate::save) $field: $kind,)*
        }

        impl Stores<$runtime> for $name {
            fn store(value: &$runtime) -> Self {
                type Runtime = $runtime;
                let Runtime { $($($source:)? $field,)* $($($derived: _,)*)? } = value;
                Self { $($field: Stores::store($field)),* }
            }

            fn restore(self) -> Restored<$runtime> {
                type Runtime = $runtime;
                $(let $field = self.$field.restore()?;)*
                Ok(Runtime { $($($source:)? $field,)* $($($derived: Default::default(),)*)? })
            }
        }
    )*};
}

/// Declares stored enums with the variants of the runtime's. Each value of a variant is named.
macro_rules! enums {
    ($($name:ident = $runtime:path {
        $($variant:ident $(($($value:ident: $of:ty),*))? $({ $($field:ident: $kind:ty),* })?),* $(,)?
    };)*) => {$(
        #[derive(Serialize, Deserialize)]
        pub(in crate::save) enum $name {
            $($variant $(($($of),*))? $({ $($field: $kind),* })?),*
        }

        impl Stores<$runtime> for $name {
            fn store(value: &$runtime) -> Self {
                type Runtime = $runtime;
                match value {$(
                    Runtime::$variant $(($($value),*))? $({ $($field),* })? => Self::$variant
                        $(($(Stores::store($value)),*))? $({ $($field: Stores::store($field)),* })?
                ),*}
            }

            fn restore(self) -> Restored<$runtime> {
                type Runtime = $runtime;
                Ok(match self {$(
                    Self::$variant $(($($value),*))? $({ $($field),* })? => Runtime::$variant
                        $(($($value.restore()?),*))? $({ $($field: $field.restore()?),* })?
                ),*})
            }
        }
    )*};
}

/// Lists the types that are stored in the form that their own `Serialize` gives.
macro_rules! as_they_are {
    ($($kind:ty),* $(,)?) => {
        conversions!($([] $kind = $kind, |it| Clone::clone(it), |it| Ok(it);)*);
    };
}

/// Implements [`Stores`] from its two conversions.
macro_rules! conversions {
    ($([$($generics:tt)*] $stored:ty = $runtime:ty, |$value:pat_param| $store:expr, |$form:pat_param| $restore:expr;)*) => {$(
        impl<$($generics)*> Stores<$runtime> for $stored {
            fn store($value: &$runtime) -> Self {
                $store
            }

            fn restore(self) -> Restored<$runtime> {
                let $form = self;
                $restore
            }
        }
    )*};
}

pub(super) use {as_they_are, conversions, enums, structs};

conversions! {
    [T, S: Stores<T>] Option<S> = Option<T>, |it| it.as_ref().map(S::store), |it| it.map(S::restore).transpose();
    [T, S: Stores<T>] Required<S> = T, |it| Self(S::store(it)), |it| it.0.restore();
    [T, S: Stores<T>] Vec<S> = Vec<T>, |it| store_all(it), |it| restore_all(it);
    [T, S: Stores<T>] Vec<S> = VecDeque<T>, |it| store_all(it), |it| restore_all(it);
    [S: Stores<Instance>] Option<S> = InstanceSlot, |it| Stores::store(&it.0), |it| it.restore().map(InstanceSlot);
    [S: Stores<Event>] Vec<S> = Inbox, |it| store_all(it.iter()), |it| restore_all(it);
    [A: Array, S: Stores<A::Item>] Vec<S> = SmallVec<A>, |it| store_all(it), |it| restore_all(it);
    [K: Copy, T, S: Stores<T>] (K, S) = (K, T), |it| (it.0, S::store(&it.1)), |it| Ok((it.0, it.1.restore()?));
    [T: Blank, S: Stores<T>] Box<S> = Sparse<T>, |it| Self::new(S::store(it)), |it| {
        let mut sparse = Sparse::<T>::default();
        *sparse.edit() = (*it).restore()?;
        Ok(sparse)
    };
    [T: Row, S: Stores<T>] Vec<S> = Table<T>, |it| store_all(it.iter()), |it| {
        let (mut table, rows): (Table<T>, Vec<T>) = (Table::default(), restore_all(it)?);
        for row in rows {
            require(table.get(row.key()).is_none(), "two rows have the same key")?;
            table.push(row);
        }
        Ok(table)
    };
}

fn store_all<'a, T: 'a, S: Stores<T>>(items: impl IntoIterator<Item = &'a T>) -> Vec<S> {
    items.into_iter().map(S::store).collect()
}

fn restore_all<T, S: Stores<T>, C: FromIterator<T>>(items: Vec<S>) -> Restored<C> {
    items.into_iter().filter(|item| !item.is_lost()).map(S::restore).collect()
}

// The decoder knows the next three types by their serde names. None of those is written.

/// An `Option` that would mean something else as `None`. A load drops what holds it instead.
#[derive(Default, Serialize, Deserialize)]
#[serde(rename = "$required")]
pub(in crate::save) struct Required<T>(pub(super) T);

/// A value that is decoded later. It holds the index of its node among the deferred ones.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename = "$deferred")]
pub(in crate::save) struct Deferred(pub(in crate::save) usize);

/// An item of a list, with what a load had to drop from it. It is written as a plain `T`.
#[derive(Deserialize)]
#[serde(rename = "$salvaged")]
pub(in crate::save) enum Salvaged<T, Stub> {
    Whole(T),
    /// Something in it was dropped.
    Damaged(T),
    /// All of it was dropped. The stub has the fields that repairs need, and no declared name.
    Lost(Stub),
}

impl<T: Serialize, Stub> Serialize for Salvaged<T, Stub> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Whole(item) | Self::Damaged(item) => item.serialize(serializer),
            Self::Lost(_) => Err(serde::ser::Error::custom("the item was dropped")),
        }
    }
}

impl<T, S: Stores<T>, Stub> Stores<T> for Salvaged<S, Stub> {
    fn store(value: &T) -> Self {
        Self::Whole(S::store(value))
    }

    fn restore(self) -> Restored<T> {
        match self {
            Self::Whole(item) | Self::Damaged(item) => item.restore(),
            Self::Lost(_) => Err(Contradiction("an item was dropped")),
        }
    }

    fn is_lost(&self) -> bool {
        matches!(self, Self::Lost(_))
    }
}
