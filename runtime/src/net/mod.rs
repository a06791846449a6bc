//! Multiplayer: a server in charge, and clients that predict the actors they own.
//!
//! A [`Server`] or a [`Client`] is driven beside an [`AbilitySystem`](crate::AbilitySystem). They
//! own no socket and no clock: datagrams of at most [`MAX_DATAGRAM`] bytes go in and come out, and
//! may be lost, repeated or reordered on the way. The transport must say truly who sent each one.
//!
//! A [`Rig`] joins a server and its clients over simulated [`Link`]s, for tests.

mod link;
pub(crate) mod packet;
mod rig;
mod server;
pub(crate) mod stream;

pub use crate::replica::client::{ClientEvent, ClientStats, ReplicaClient as Client, Tick};
pub use crate::replica::codec::EncodeError;
pub use crate::replica::manifest::{BuildDifference, Mismatch};
pub use crate::replica::rules::ServerConfig;
pub use link::{InvalidConditions, Link, LinkConditions, LinkStats};
pub use packet::{Departure, MAX_DATAGRAM, PacketError, Traffic};
pub use rig::{Machine, Rig, Seat};
pub use server::{ClientId, PeerStats, Server, ServerEvent};
