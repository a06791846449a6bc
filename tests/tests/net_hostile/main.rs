//! Neither end trusts what it is sent.
//!
//! A binary of its own: it counts allocations, and sends names that other tests also declare.

mod barrage;
mod cheats;
mod fuzzing;
mod memory;
mod session;
mod wire;
mod work;
mod world;
