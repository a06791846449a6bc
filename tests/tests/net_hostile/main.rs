//! Neither end trusts what it is sent.

mod barrage;
mod cheats;
mod fuzzing;
mod memory;
mod session;
mod wire;
mod work;
mod world;
