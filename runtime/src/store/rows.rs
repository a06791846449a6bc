//! The places of a table's rows.

use std::ops::{Deref, DerefMut};

/// A list whose spare room holds nothing that needs dropping. Filling a place there builds a row
/// where it will lie, whereas `Vec::push` builds a large one on the stack and copies it.
pub(super) struct Rows<T> {
    places: Box<[Option<T>]>,
    pub(super) len: usize,
}

impl<T> Rows<T> {
    #[inline(always)]
    pub(super) fn is_full(&self) -> bool {
        self.len >= self.places.len()
    }

    /// Empty if there is no room.
    #[inline(always)]
    pub(super) fn next_place(&self) -> &[Option<T>] {
        self.places.get(self.len..=self.len).unwrap_or_default()
    }

    pub(super) fn push(&mut self, row: T) {
        if self.is_full() {
            // Most tables stay tiny, so they grow by what they need.
            self.make_room(if self.len < 8 { self.len + 1 } else { self.len * 2 });
        }
        self.fill(|| row);
    }

    /// There must be room.
    #[inline(always)]
    #[allow(
        clippy::mem_replace_option_with_some,
        reason = "`Option::replace` is not always inlined"
    )]
    pub(super) fn fill(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let place = &mut self.places[self.len];
        self.len += 1;
        // What was there owns nothing. Forgetting it spares a call to drop it.
        std::mem::forget(std::mem::replace(place, Some(make())));
        place.as_mut().expect("it was just filled")
    }

    #[inline(always)]
    pub(super) fn newest(&self) -> Option<(usize, &T)> {
        let at = self.len.wrapping_sub(1);
        Some((at, self.places.get(at)?.as_ref()?))
    }

    #[inline(always)]
    pub(super) fn at_mut(&mut self, at: usize) -> Option<&mut T> {
        self.places.get_mut(at)?.as_mut()
    }

    #[cold]
    fn make_room(&mut self, room: usize) {
        let mut places = std::mem::take(&mut self.places).into_vec();
        places.reserve_exact(room - places.len());
        places.resize_with(room, || None);
        self.places = places.into();
    }

    /// There must be a last place.
    #[inline(never)]
    pub(super) fn pop(&mut self) {
        self.len -= 1;
        self.places[self.len] = None;
    }

    /// As [`Self::pop`], for a last row that owns nothing.
    #[inline(always)]
    pub(super) fn abandon_last(&mut self) {
        self.len -= 1;
    }

    pub(super) fn close_holes(&mut self) {
        for at in 0..std::mem::take(&mut self.len) {
            if self.places[at].is_some() {
                self.places.swap(self.len, at);
                self.len += 1;
            }
        }
    }
}

impl<T> Default for Rows<T> {
    fn default() -> Self {
        Self { places: Box::default(), len: 0 }
    }
}

impl<T: Clone> Clone for Rows<T> {
    fn clone(&self) -> Self {
        Self { places: Box::from(&**self), len: self.len }
    }

    fn clone_from(&mut self, source: &Self) {
        if self.places.len() < source.len {
            self.make_room(source.len);
        }
        while self.len > source.len {
            self.pop();
        }
        self.len = source.len;
        self.clone_from_slice(source);
    }
}

impl<T> Deref for Rows<T> {
    type Target = [Option<T>];

    #[inline(always)]
    fn deref(&self) -> &[Option<T>] {
        &self.places[..self.len]
    }
}

impl<T> DerefMut for Rows<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Option<T>] {
        &mut self.places[..self.len]
    }
}
