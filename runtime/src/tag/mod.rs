//! tag
pub(crate) mod prelude {}
pub(crate) mod support {}
