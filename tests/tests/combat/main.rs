//! Interceptors, talents, time, rivals, commits, ranks, references and forecasts.
//!
//! A binary of its own: its rig saves and loads every fight, so its names must be unique, and its
//! reports spell them.

mod clocks;
mod commits;
mod forecasts;
mod interceptors;
mod online;
mod ranks;
mod recasts;
mod references;
mod reports;
mod rig;
mod rivals;
mod swaps;
mod talents;
mod timers;
