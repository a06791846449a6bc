//! Containers that know nothing of gameplay.

/// Implements `Clone` with a `clone_from` that reuses each field's buffers, which the derived one
/// does not. Snapshots rest on this.
macro_rules! clone_in_place {
    ($name:ident $(<$($parameter:ident),*>)? { $($field:ident),* $(,)? }) => {
        impl $(<$($parameter: Clone),*>)? Clone for $name $(<$($parameter),*>)? {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field)),* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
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
        }
    };
}

mod guard;
mod sparse;

pub(crate) use guard::guard;
pub(crate) use sparse::{Blank, Sparse};
