//! A list of fixed length that lies inline while it is short.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// Smaller than a `SmallVec`, since it keeps no capacity, and cheaper to make.
#[derive(Clone)]
pub(crate) enum Few<T, const N: usize> {
    Inline(u8, [T; N]),
    Heap(Box<[T]>),
}

impl<T: Copy + Default, const N: usize> Few<T, N> {
    /// So many defaults.
    #[inline(always)]
    pub(crate) fn filled(len: usize) -> Self {
        if len <= N { Self::Inline(len as u8, [T::default(); N]) } else { Self::spilled(len) }
    }

    #[cold]
    fn spilled(len: usize) -> Self {
        Self::Heap(vec![T::default(); len].into())
    }
}

impl<T: Copy + Default, const N: usize> Default for Few<T, N> {
    fn default() -> Self {
        Self::filled(0)
    }
}

impl<T: Copy + Default, const N: usize> From<&[T]> for Few<T, N> {
    #[inline(always)]
    fn from(items: &[T]) -> Self {
        let mut few = Self::filled(items.len());
        few.copy_from_slice(items);
        few
    }
}

impl<T, const N: usize> Deref for Few<T, N> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        match self {
            Self::Inline(len, items) => &items[..usize::from(*len)],
            Self::Heap(items) => items,
        }
    }
}

impl<T, const N: usize> DerefMut for Few<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::Inline(len, items) => &mut items[..usize::from(*len)],
            Self::Heap(items) => items,
        }
    }
}

impl<T: Serialize, const N: usize> Serialize for Few<T, N> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        <[T]>::serialize(self, serializer)
    }
}

impl<'de, T: Copy + Default + Deserialize<'de>, const N: usize> Deserialize<'de> for Few<T, N> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::deserialize(deserializer).map(|items| Self::from(&*items))
    }
}
