//! Containers that know nothing of gameplay.

/// Implements `Clone` with a `clone_from` that reuses each field's buffers, which the derived one
/// does not. Snapshots rest on this.
macro_rules! clone_in_place {
    ($name:ident $(<$($parameter:ident),*>)? { $($field:ident),* $(,)? }) => {
        impl $(<$($parameter: Clone),*>)? Clone for $name $(<$($parameter),*>)? {
            #[inline]
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            #[inline]
            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}

/// Implements `Debug` for a type that borrows too much to print, with the fields that say which
/// one it is.
macro_rules! debug_fields {
    ($name:ident { $($field:ident),* }) => {
        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name))
                    $(.field(stringify!($field), &self.$field))*
                    .finish_non_exhaustive()
            }
        }
    };
}

/// Writes the method that gives a thread's spare boxes of one type.
macro_rules! spares {
    ($boxed:ty) => {
        #[inline]
        fn spares() -> $crate::store::Spares<$boxed> {
            thread_local! {
                static SPARES: std::cell::RefCell<Vec<$boxed>> =
                    const { std::cell::RefCell::new(Vec::new()) };
            }
            $crate::store::Spares(&SPARES)
        }
    };
}

/// Lets a type be kept in a [`Shared`].
macro_rules! shareable {
    ($name:ty) => {
        impl $crate::store::Shareable for $name {
            spares!(std::sync::Arc<$name>);
        }
    };
}

/// Lets a type with a `Default` be kept in a [`Sparse`].
macro_rules! blank {
    ($name:ty) => {
        impl $crate::store::Blank for $name {
            #[inline]
            fn blank() -> &'static Self {
                static BLANK: once_cell::sync::Lazy<$name> =
                    once_cell::sync::Lazy::new(<$name>::default);
                &BLANK
            }

            spares!(Box<$name>);
        }
    };
}

/// Writes `const` builder methods that each set one field.
macro_rules! setters {
    ($($(#[$doc:meta])* $name:ident($($argument:ident: $kind:ty)?) => $field:ident = $value:expr;)*) => {$(
        $(#[$doc])*
        #[must_use]
        pub const fn $name(mut self $(, $argument: $kind)?) -> Self {
            self.$field = $value;
            self
        }
    )*};
}

/// Writes `const` builder methods that each add a rule to a tag requirement.
macro_rules! requirement_setters {
    ($($name:ident($kind:ty) => $field:ident.$rule:ident;)*) => {$(
        #[must_use]
        pub const fn $name(mut self, rule: $kind) -> Self {
            self.$field = self.$field.$rule(rule);
            self
        }
    )*};
}

/// A `for` loop over a slice that works in a `const fn`.
macro_rules! for_each {
    ($item:ident in $slice:expr => $body:block) => {
        // A pattern takes no call of `len`, and calls are what a constant is slow at.
        let mut items: &[_] = &$slice;
        while let [$item, later @ ..] = items {
            items = later;
            $body
        }
    };
}

/// Returns the first of some `Option`s that is `Some`, in a way that works in a `const fn`.
macro_rules! return_first {
    ($($option:expr),+ $(,)?) => {$(
        if let Some(found) = $option {
            return Some(found);
        }
    )+};
}

mod guard;
mod map;
mod multiset;
pub(crate) mod outline;
mod spares;
mod sparse;
mod table;
pub(crate) mod walk;
mod watchers;
mod wheel;
mod worklist;

pub(crate) use guard::guard;
pub(crate) use map::IdMap;
pub(crate) use multiset::{Multiset, Total};
pub(crate) use spares::{MAX_SPARES, Shareable, Shared, Spares};
pub(crate) use sparse::{Blank, Sparse};
pub(crate) use table::{Row, Table};
pub(crate) use watchers::Watchers;
pub(crate) use wheel::Wheel;
pub(crate) use worklist::Worklist;
