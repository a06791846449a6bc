//! Numbers such as health and speed, with ranges, modifiers and hooks.
//!
//! An attribute has a *base* value, which instant and periodic effects change, and a *current*
//! value: the base with every lasting modifier applied.

mod definition;
mod error;
#[cfg(feature = "net")]
mod fold;
mod hook;
mod layout;
mod modifiers;
mod set;
mod values;
mod write;

pub(crate) use definition::Bound;
pub use definition::{Attribute, Replication};
pub use error::AttributeError;
pub use hook::{Change, HookContext};
pub(crate) use layout::Layouts;
pub use modifiers::Operation;
pub(crate) use modifiers::{Contribution, Contributions, Write, combine};
pub use set::AttributeSet;
pub(crate) use set::bases_of;
pub(crate) use values::{Attributes, Reading, Shift};
pub(crate) use write::{Cause, Dirty, Observer, Report, Writer};

pub(crate) mod support {
    pub use super::definition::{AttributeDef, AttributeKey, AttributeSetDef, Bound};
    pub use super::set::HasDefault;
}
