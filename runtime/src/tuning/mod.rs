//! tuning
pub(crate) mod prelude {}
