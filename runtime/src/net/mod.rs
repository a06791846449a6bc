//! Multiplayer: a server in charge, and clients that predict the actors they own.
//!
//! A [`Server`] or a [`Client`] is driven beside an [`AbilitySystem`](crate::AbilitySystem). They
//! own no socket and no clock: datagrams of at most [`MAX_DATAGRAM`] bytes go in and come out, and
//! may be lost, repeated or reordered on the way. The transport must say truly who sent each one.
//!
//! A [`Rig`] joins a server and its clients over simulated [`Link`]s, for tests.

mod client;
mod config;
mod link;
mod packet;
mod rig;
mod server;

pub use client::{Client, ClientStats};
pub use config::ServerConfig;
pub use link::{InvalidConditions, Link, LinkConditions, LinkStats};
pub use packet::{MAX_DATAGRAM, MIN_DATAGRAM, PacketError, Traffic};
pub use rig::{Machine, Rig, Seat};
pub use server::{PeerStats, Server};

pub use crate::replica::client::{ClientEvent, Tick};
pub use crate::replica::codec::EncodeError;
pub use crate::replica::manifest::{BuildDifference, Mismatch};
pub use crate::replica::message::Departure;
pub use crate::replica::server::{ClientId, ServerEvent};
