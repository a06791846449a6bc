//! What one machine shows another: views, deltas, commands and prediction. It knows no datagrams.
//!
//! A server makes a [`View`](view::View) of each changed actor for each audience, splits it into
//! [`parts`], and keeps their bytes for all its clients. Each client is sent the [`delta`] since
//! what it has acknowledged, in [`message`]s.

pub(crate) mod activity;
pub(crate) mod client;
pub(crate) mod codec;
mod delta;
pub(crate) mod edition;
mod happening;
pub(crate) mod manifest;
pub(crate) mod message;
mod parts;
mod reason;
pub(crate) mod rules;
pub(crate) mod server;
mod summary;
mod view;
