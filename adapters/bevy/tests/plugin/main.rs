//! The plugin, in headless apps.

mod actors;
mod disabled;
mod events;
mod game;
mod hierarchy;
mod input;
mod net;
mod pausing;
mod references;
mod restoring;
mod rig;
mod targeting;
mod tuning;
