//! Multiplayer. Bytes go in and come out, so any transport can carry them.

mod client;
mod local;
mod server;
mod tick_input;

pub use client::{ClientNotice, ClientPlugin, Predicted, ProwessClient};
pub use local::LocalServer;
pub use server::{OwnedBy, ProwessServer, ServerNotice, ServerPlugin};
