//! What one machine shows another: views, deltas, commands and prediction. It knows no datagrams.

pub(crate) mod client;
pub(crate) mod codec;
pub(crate) mod happening;
pub(crate) mod manifest;
pub(crate) mod reason;
pub(crate) mod rules;
pub(crate) mod view;
