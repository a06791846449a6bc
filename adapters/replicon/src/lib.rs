//! Carries Prowess's replication over bevy_replicon's connection.
//!
//! Add [`ProwessRepliconPlugin`], and give each player's hero [`PlayedBy`]. The guide is
//! `docs/replicon.md` in the repository.

mod client;
mod datagram;
mod link;
mod plugin;
mod server;
#[cfg(feature = "udp")]
pub mod udp;
mod visibility;

pub use plugin::ProwessRepliconPlugin;
pub use server::{client_entity, client_id};
pub use visibility::{ComponentFilters, PlayedBy, Plays, ProwessRepliconApp};

#[cfg(doctest)]
#[doc = include_str!(concat!("../", env!("CARGO_PKG_README")))]
mod guide {}
