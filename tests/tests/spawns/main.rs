//! Projectiles, zones and summons.
//!
//! A binary of its own: its stage saves and loads on every tick, so its names must be unique, and its
//! kinds spell them.

mod flights;
mod lives;
mod online;
mod server_run;
mod stage;
mod zones;
