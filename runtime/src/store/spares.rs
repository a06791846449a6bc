//! Keeps the boxes that a thread has finished with, so that a warm fight allocates nothing.
//!
//! They belong to the thread and not to a system, since games make specs and grants without one. A
//! box is overwritten before it is used again, so none of this is state.

use std::cell::RefCell;
use std::ops::Deref;
use std::sync::Arc;
use std::thread::LocalKey;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// How many boxes of one type a thread keeps.
pub(crate) const MAX_SPARES: usize = 4096;

/// A thread's boxes of one type. One that is exiting has none.
pub(crate) struct Spares<B: 'static>(pub(crate) &'static LocalKey<RefCell<Vec<B>>>);

impl<B> Spares<B> {
    #[inline]
    pub(super) fn take(self) -> Option<B> {
        self.0.try_with(|spares| spares.borrow_mut().pop()).ok().flatten()
    }

    /// `make` is called only if there is room.
    #[inline]
    pub(super) fn keep(self, make: impl FnOnce() -> B) {
        if self.0.try_with(|spares| spares.borrow().len() < MAX_SPARES) == Ok(true) {
            let spare = make();
            self.0.with_borrow_mut(|spares| spares.push(spare));
        }
    }
}

/// A type that can be kept in a [`Shared`]. The `shareable!` macro implements it.
pub(crate) trait Shareable: Clone + 'static {
    fn spares() -> Spares<Arc<Self>>;

    /// Called on a spare that is about to be overwritten.
    fn prepare(&mut self) {}
}

/// A value that is copied when it is edited, if another holder has it too.
#[derive(Clone)]
pub(crate) struct Shared<T: Shareable>(Arc<T>);

impl<T: Shareable> Shared<T> {
    /// Unlike [`Self::from`], this keeps the buffers that a spare has.
    pub(crate) fn copy_of(value: &T) -> Self {
        let Some(mut spare) = T::spares().take() else { return Self(Arc::new(value.clone())) };
        let room = Arc::make_mut(&mut spare);
        room.prepare();
        room.clone_from(value);
        Self(spare)
    }

    #[inline]
    pub(crate) fn edit(&mut self) -> &mut T {
        if Arc::strong_count(&self.0) > 1 {
            *self = Self::copy_of(self);
        }
        Arc::make_mut(&mut self.0)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T: Shareable> From<T> for Shared<T> {
    fn from(value: T) -> Self {
        let Some(mut spare) = T::spares().take() else { return Self(Arc::new(value)) };
        *Arc::make_mut(&mut spare) = value;
        Self(spare)
    }
}

impl<T: Shareable + Default> Default for Shared<T> {
    fn default() -> Self {
        Self::copy_of(&T::default())
    }
}

impl<T: Shareable> Drop for Shared<T> {
    #[inline]
    fn drop(&mut self) {
        if Arc::strong_count(&self.0) == 1 {
            keep(&self.0);
        }
    }
}

#[inline(never)]
fn keep<T: Shareable>(last: &Arc<T>) {
    T::spares().keep(|| Arc::clone(last));
}

impl<T: Shareable> Deref for Shared<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: Shareable + Serialize> Serialize for Shared<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        T::serialize(self, serializer)
    }
}

impl<'de, T: Shareable + Deserialize<'de>> Deserialize<'de> for Shared<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        T::deserialize(deserializer).map(Self::from)
    }
}
