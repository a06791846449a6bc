//! Iterators that can be saved, for `for` loops that await.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::iter::Rev;
use std::ops::{Range, RangeFrom, RangeInclusive};

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::id::{ActorId, Saveable};
use crate::target::TargetData;

/// Something that a `for` loop can go over while its body awaits.
///
/// The loop's progress is saved with the script, so it cannot be an iterator that borrows.
pub trait IntoCursor: IntoIterator {
    /// An iterator over the items of [`IntoIterator::into_iter`], in order, that can be saved.
    ///
    /// [`ListCursor`] serves any collection.
    fn into_cursor(self) -> impl Iterator<Item = Self::Item> + Saveable;
}

/// The items that a loop has yet to reach. Up to `N` of them take no allocation.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub struct ListCursor<T, const N: usize = 0> {
    reversed: SmallVec<[T; N]>,
}

impl<T, const N: usize> ListCursor<T, N> {
    fn new(mut items: SmallVec<[T; N]>) -> Self {
        items.reverse();
        Self { reversed: items }
    }
}

impl<T: Clone, const N: usize> Clone for ListCursor<T, N> {
    fn clone(&self) -> Self {
        Self { reversed: self.reversed.clone() }
    }

    fn clone_from(&mut self, source: &Self) {
        self.reversed.clone_from(&source.reversed);
    }
}

impl<T, const N: usize> FromIterator<T> for ListCursor<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::new(items.into_iter().collect())
    }
}

impl<T, const N: usize> Iterator for ListCursor<T, N> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.reversed.pop()
    }
}

/// Implements [`IntoCursor`] for each `[generics] type where bounds => |value| cursor`.
macro_rules! cursors {
    ($(
        [$($generics:tt)*] $items:ty $(where $($range:ty: $bound:ident),+)?
            => |$value:pat_param| $cursor:expr;
    )*) => {$(
        impl<T: Saveable, $($generics)*> IntoCursor for $items
        $(where $($range: $bound<Item = T>),+)?
        {
            fn into_cursor(self) -> impl Iterator<Item = <Self as IntoIterator>::Item> + Saveable {
                let $value = self;
                $cursor
            }
        }
    )*};
}

cursors! {
    [const N: usize] [T; N] => |items| ListCursor::new(SmallVec::from_buf(items));
    [] Vec<T> => |items| ListCursor::<T>::new(items.into());
    [] Box<[T]> => |items| items.into_vec().into_cursor();
    [] VecDeque<T> => |items| Vec::from(items).into_cursor();
    [] Option<T> => |item| ListCursor::<T, 1>::from_iter(item);
    [] BTreeSet<T> => |items| ListCursor::<T>::from_iter(items);
    [V: Saveable] BTreeMap<T, V> => |items| ListCursor::<(T, V)>::from_iter(items);
    [] Range<T> where Self: Iterator => |range| range;
    [] RangeFrom<T> where Self: Iterator => |range| range;
    [] RangeInclusive<T> where Self: DoubleEndedIterator => |range| Ends::<T, false>::of(range);
    [] Rev<Range<T>> where Range<T>: DoubleEndedIterator, RangeInclusive<T>: DoubleEndedIterator
        => |range| Ends::<T, true>::of(range.rev());
    [] Rev<RangeInclusive<T>> where RangeInclusive<T>: DoubleEndedIterator
        => |range| Ends::<T, true>::of(range.rev());
}

/// What is left of a range. A bare `RangeInclusive` will not do: serde forgets that it is used up.
#[derive(Clone, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Ends<T, const DESCENDING: bool>(Option<RangeInclusive<T>>);

impl<T: Clone, const DESCENDING: bool> Ends<T, DESCENDING> {
    fn of(mut range: impl DoubleEndedIterator<Item = T>) -> Self {
        Self(range.next().map(|low| low.clone()..=range.next_back().unwrap_or(low)))
    }
}

impl<T: Clone, const DESCENDING: bool> Iterator for Ends<T, DESCENDING>
where
    RangeInclusive<T>: DoubleEndedIterator<Item = T>,
{
    type Item = T;

    fn next(&mut self) -> Option<T> {
        let mut range = self.0.take()?;
        let item = if DESCENDING { range.next_back() } else { range.next() };
        *self = Self::of(range);
        item
    }
}

impl IntoCursor for TargetData {
    fn into_cursor(self) -> impl Iterator<Item = ActorId> + Saveable {
        ListCursor::<_, 8>::from_iter(self)
    }
}
