//! A part of a record that most records never use.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Spares;

/// A type with one shared default value. The `blank!` macro implements it.
pub(crate) trait Blank: Default + Clone + 'static {
    fn blank() -> &'static Self;
    /// Each is blank, and has kept its buffers.
    fn spares() -> Spares<Box<Self>>;
}

/// Takes one word until it is first edited. Until then it reads, and saves, as the default.
#[derive(Default)]
pub(crate) struct Sparse<T: Blank>(Option<Box<T>>);

impl<T: Blank> Sparse<T> {
    #[inline]
    pub(crate) fn edit(&mut self) -> &mut T {
        self.0.get_or_insert_with(new_box)
    }

    /// The value, unless it was never edited.
    #[inline]
    pub(crate) fn used(&self) -> Option<&T> {
        self.0.as_deref()
    }

    #[inline]
    pub(crate) fn used_mut(&mut self) -> Option<&mut T> {
        self.0.as_deref_mut()
    }
}

#[inline(never)]
fn new_box<T: Blank>() -> Box<T> {
    T::spares().take().unwrap_or_default()
}

#[inline(never)]
fn keep<T: Blank>(mut used: Box<T>) {
    T::spares().keep(|| {
        T::clone_from(&mut used, T::blank());
        used
    });
}

impl<T: Blank> Drop for Sparse<T> {
    #[inline]
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(keep);
    }
}

impl<T: Blank> Deref for Sparse<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        self.used().unwrap_or_else(|| T::blank())
    }
}

impl<T: Blank> DerefMut for Sparse<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut T {
        self.edit()
    }
}

impl<T: Blank> Clone for Sparse<T> {
    fn clone(&self) -> Self {
        // A new box is cloned whole, since buffers that are filled from empty take more room.
        Self(self.0.as_ref().map(|source| match T::spares().take() {
            Some(mut spare) => {
                spare.clone_from(source);
                spare
            }
            None => source.clone(),
        }))
    }

    fn clone_from(&mut self, source: &Self) {
        // The box is kept even for a blank source, so that a later copy need not allocate.
        if self.0.is_some() || source.0.is_some() {
            self.edit().clone_from(source);
        }
    }
}

impl<T: Blank + Serialize> Serialize for Sparse<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Blank + Deserialize<'de>> Deserialize<'de> for Sparse<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut sparse = Self(None);
        *sparse = T::deserialize(deserializer)?;
        Ok(sparse)
    }
}
