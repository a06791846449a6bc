//! The plugin, in headless apps.

mod actors;
mod events;
mod game;
mod input;
mod net;
mod restoring;
mod rig;
mod targeting;
mod tuning;
