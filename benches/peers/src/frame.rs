//! A headless app whose every update takes one tick.

use std::time::Duration;

use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use prowess_benches::workload::RATE;

pub fn tick() -> Duration {
    Duration::from_secs_f64(1.0 / f64::from(RATE))
}

pub fn app() -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::ManualDuration(tick()));
    app
}
