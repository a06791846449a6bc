//! input
pub(crate) mod prelude {}
