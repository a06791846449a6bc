//! Scripts: straight-line code whose running state is plain data.

mod check;
mod cursor;
mod fingerprint;
mod machine;
pub(super) mod reminders;
mod state;
mod wait;

use std::task::Poll;

use super::{AbilityContext, Outcome};
use crate::id::Saveable;

pub use cursor::{IntoCursor, ListCursor};
pub use wait::{Either, Race, Wait};

/// One run of the ability `A`: where it has got to, and the values that it still needs.
///
/// `#[script]` writes this from an `async fn activate`. It can also be written by hand.
pub trait Script<A>: Saveable {
    /// Runs until the script ends or must wait.
    ///
    /// Before it returns [`Poll::Pending`], it polls the [`Wait`] that should wake it. It may be
    /// resumed before that wait is over.
    fn resume(&mut self, ability: &mut A, cx: &mut AbilityContext<'_>) -> Poll<Outcome>;

    /// Identifies this version of the script, whatever position it is at.
    ///
    /// A saved run resumes only under the fingerprint that it was saved with. In a script written
    /// by hand, change it whenever a saved state would come to mean something else.
    fn fingerprint(&self) -> u64;
}

pub(crate) mod support {
    pub use super::reminders::DeclaredAbility;

    /// What the expansion of `#[script]` calls.
    pub mod lowered {
        pub use std::marker::PhantomData as Witness;
        pub use std::option::Option::{None, Some};
        pub use std::sync::OnceLock;
        pub use std::task::Poll::{self, Ready};

        pub use super::super::Either::{First, Second};
        pub use super::super::check::{Check, cursor, kept, wait};
        pub use super::super::machine::*;
        pub use super::super::state::Slot;
    }
}
