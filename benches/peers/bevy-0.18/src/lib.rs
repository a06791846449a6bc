//! The parts of Bevy that `bevy_gameplay_tag` uses, from the release that the other peers use.

pub use current::{app, ecs, log, platform, prelude, reflect};
