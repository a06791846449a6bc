//! The plugin, in headless apps.

mod actors;
mod content;
mod disabled;
mod events;
mod game;
mod hierarchy;
mod input;
// Exported, so that the lint sees its globs.
pub mod names;
mod net;
mod pausing;
mod references;
mod reflecting;
mod restoring;
mod rig;
mod schedules;
mod smoothing;
mod spawns;
mod targeting;
mod tuning;
