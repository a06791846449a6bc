//! What generated code calls. None of it is part of the public API.

pub use {inventory, serde};

pub use crate::ability::support::*;
pub use crate::attribute::support::*;
pub use crate::effect::support::*;
pub use crate::id::data::{DataType, Kept};
pub use crate::id::declaration::{Declaration, Named};
pub use crate::id::message::ConstMessage;
pub use crate::id::order::{Order, OrderedByDefault};
pub use crate::id::registry::Registration;
pub use crate::init::support::*;
pub use crate::lift::Lift;
pub use crate::system::support::*;
pub use crate::tag::support::*;
