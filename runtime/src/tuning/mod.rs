//! Numbers that designers change without a rebuild.
//!
//! A declaration names a [`Row`], and the system's [`Tuning`] gives its value at a level.

mod curve;
mod error;
mod row;
mod serial;
mod table;

pub use curve::Interpolation;
pub use error::{InvalidTuning, MissingRow};
pub use row::{Row, row};
pub use table::Tuning;
