//! What [`script`](macro@crate::script) lowers to, for scripts and `for` loops written by hand.

pub use crate::system::{IntoCursor, ListCursor, Script};
