//! The plugin, in headless apps.

mod actors;
mod events;
mod game;
mod input;
mod names;
mod restoring;
mod rig;
mod targeting;
#[cfg(feature = "files")]
mod tuning;
