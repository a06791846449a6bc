//! Neither end trusts what it is sent.
//!
//! A binary of its own: it counts allocations, and sends names that other tests also declare.

mod acks;
mod barrage;
mod cheats;
mod false_server;
mod forged_server;
mod fuzzing;
mod handshake;
mod memory;
mod session;
mod wire;
mod work;
mod world;
