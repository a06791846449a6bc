//! Turns a value that a script cannot use into one error, at the user's token.
//!
//! A plain bound would fail again wherever the state's type is named. So generated code writes
//! `kept(Check(value).kept()).0`. If the bound does not hold, method look-up falls through to
//! [`Refused`]. The function then fails with our wording, and rustc says no more about a field of
//! its unknown result.

use std::marker::PhantomData;
use std::ops::Deref;

use super::IntoCursor;
use super::wait::Wait;
use crate::id::Saveable;

/// A value on its way into a script's state.
pub struct Check<T>(pub T);

/// The diagnosis on a value that a script can use.
pub struct Passed<T>(pub T);

impl<T: Saveable> Check<T> {
    /// Checks a local that is needed after an await.
    #[inline]
    pub fn kept(self) -> Passed<T> {
        Passed(self.0)
    }
}

impl<T: Wait> Check<T> {
    /// Checks what is awaited.
    #[inline]
    pub fn wait(self) -> Passed<T> {
        Passed(self.0)
    }
}

impl<T: IntoCursor> Check<T> {
    /// Checks and starts what a `for` loop that awaits goes over.
    #[inline]
    pub fn cursor(self) -> Passed<impl Iterator<Item = T::Item> + Saveable> {
        Passed(self.0.into_cursor())
    }
}

impl<T> Deref for Check<T> {
    type Target = Refused<T>;

    fn deref(&self) -> &Refused<T> {
        &Refused(PhantomData)
    }
}

/// The diagnosis on any other value. It has the methods of [`Check`], for every type.
pub struct Refused<T>(PhantomData<T>);

impl<T> Refused<T> {
    /// Refuses a local.
    pub fn kept(&self) -> Self {
        Self(PhantomData)
    }

    /// Refuses what is awaited.
    pub fn wait(&self) -> Self {
        Self(PhantomData)
    }

    /// Refuses what is looped over.
    pub fn cursor(&self) -> Self {
        Self(PhantomData)
    }
}

/// Lets an error name the type that was checked.
pub trait Diagnosis {
    /// That type.
    type Of;
}

impl<T> Diagnosis for Passed<T> {
    type Of = T;
}

impl<T> Diagnosis for Refused<T> {
    type Of = T;
}

/// Declares traits that only [`Passed`] implements, each with its own wording of the error.
macro_rules! wordings {
    ($($(#[$wording:meta])* trait $name:ident;)*) => {$(
        /// Words an error.
        $(#[$wording])*
        pub trait $name<T>: Sized {
            /// `Self`, where the trait is implemented, and unknown elsewhere.
            type Same: From<Self>;
        }

        #[diagnostic::do_not_recommend]
        impl<T> $name<T> for Passed<T> {
            type Same = Self;
        }
    )*};
}

wordings! {
    #[diagnostic::on_unimplemented(
        message = "`{T}` cannot be saved, so a script cannot keep it across an `.await`",
        label = "this is still needed after an `.await`",
        note = "make it after the `.await`, keep an owned value or an id in its place, or put \
                `#[game_data]` on its type",
        note = "in mid-expression, await first: `let value = ….await;`, then use `value`"
    )]
    trait Kept;

    #[diagnostic::on_unimplemented(
        message = "a script cannot await `{T}`",
        label = "this needs a `Wait`",
        note = "await a wait such as `cx.wait(…)`, or put `#[script]` on the `async fn` that you call"
    )]
    trait Awaited;

    #[diagnostic::on_unimplemented(
        message = "a loop that awaits cannot go over `{T}`",
        label = "its progress cannot be saved",
        note = "go over a range, or an array or `Vec` of saveable items by value; `.clone()` or \
                `.collect::<Vec<_>>()` makes one, and other types can implement `IntoCursor`"
    )]
    trait LoopedOver;
}

/// Compiles only if [`Check::kept`] passed the value.
#[inline]
pub fn kept<T, V: Diagnosis<Of = T> + Kept<T>>(diagnosis: V) -> V::Same {
    diagnosis.into()
}

/// Compiles only if [`Check::wait`] passed the value.
#[inline]
pub fn wait<T, V: Diagnosis<Of = T> + Awaited<T>>(diagnosis: V) -> V::Same {
    diagnosis.into()
}

/// Compiles only if [`Check::cursor`] passed the value.
#[inline]
pub fn cursor<T, V: Diagnosis<Of = T> + LoopedOver<T>>(diagnosis: V) -> V::Same {
    diagnosis.into()
}
