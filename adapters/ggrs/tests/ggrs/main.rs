//! A fight under bevy_ggrs's real sessions, headless.

mod fight;
mod peers;
mod rig;
mod sync_test;
