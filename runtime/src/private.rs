//! What generated code calls. None of it is part of the public API.

pub use crate::ability::support::*;
pub use crate::attribute::support::*;
pub use crate::convert::Convert;
pub use crate::effect::support::*;
pub use crate::id::data::{DataType, Kept};
pub use crate::id::declaration::{Declaration, Named};
pub use crate::id::order::{Order, OrderedByDefault};
pub use crate::id::reading::{Field, filled, read_struct, read_unit};
pub use crate::id::registry::Registration;
pub use crate::init::support::*;
pub use crate::script::support::*;
pub use crate::tag::support::*;
pub use inventory;
pub use serde;
