//! What [`script`](macro@crate::script) lowers to, for scripts and `for` loops written by hand.

pub(crate) mod ability;
pub(crate) mod by_ref;
mod check;
pub(crate) mod code;
pub(crate) mod context;
mod cursor;
pub(crate) mod feature;
mod machine;
mod names;
pub(crate) mod outcome;
mod reminders;
mod state;
mod version;
pub(crate) mod wait;
pub(crate) mod waits;

pub use cursor::{IntoCursor, ListCursor};

use std::task::Poll;

use self::context::AbilityContext;
use self::outcome::Outcome;
use crate::id::Saveable;

/// One run of the ability `A`: where it has got to, and the values that it still needs.
///
/// `#[script]` writes this from an `async fn activate`. It can also be written by hand.
pub trait Script<A>: Saveable {
    /// Runs until the script ends or must wait.
    ///
    /// Before it returns [`Poll::Pending`], it polls the [`Wait`](wait::Wait) that should wake it.
    /// It may be resumed before that wait is over.
    fn resume(&mut self, ability: &mut A, cx: &mut AbilityContext<'_>) -> Poll<Outcome>;

    /// Identifies this version of the script, whatever position it is at.
    ///
    /// A saved run of a script written by hand resumes only under the fingerprint that it was
    /// saved with, so change it whenever a saved state would come to mean something else.
    fn fingerprint(&self) -> u64;

    /// What the fingerprint of a lowered script is made of, so that a load can follow renames.
    #[doc(hidden)]
    fn __version() -> Option<version::Version> {
        None
    }
}

pub(crate) mod support {
    pub use super::code::AbilityCode;
    pub use super::feature::FeatureHooks;
    pub use super::reminders::DeclaredAbility;
    #[cfg(feature = "save")]
    pub(crate) use super::version::{Part, Version};

    /// What the expansion of `#[script]` calls.
    pub mod lowered {
        pub use std::marker::PhantomData as Witness;
        pub use std::option::Option::{None, Some};
        pub use std::task::Poll::{self, Ready};

        pub use super::super::check::{Check, cursor, kept, wait};
        pub use super::super::machine::*;
        pub use super::super::state::Slot;
        pub use super::super::version::{Body, Hashes};
        pub use super::super::wait::Either::{First, Second};
    }
}
