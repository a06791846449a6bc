//! What a frame costs, by how many actors there are and how many of them change.
//!
//! Each frame is one `App::update` with one fixed step. Every actor has a `Transform`, attributes
//! and three timed effects that are not due.

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_ecs::prelude::*;
use bevy_prowess::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

#[attributes]
struct Vitals {
    #[attribute(default = 100.0)]
    health: f32,
}

#[effect(duration = secs(1e6), modifiers = [add(Vitals::HEALTH, 1.0)])]
struct Lasting;

#[effect(duration = secs(1e6), period = ticks(1), modifiers = [add(Vitals::HEALTH, 1.0)])]
struct Pulse;

#[ability]
struct Sentry;

#[script]
impl Ability for Sentry {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            cx.wait_target(LineTrace::new(10.0), Confirmation::Instant).await?;
            cx.next_tick().await;
        }
    }
}

#[derive(Clone, Copy, Default)]
struct Load {
    /// Actors whose health changes on every tick.
    changing: usize,
    /// Actors that trace a ray on every tick.
    tracing: usize,
    /// Whether every actor has `SyncTransform`.
    synced: bool,
}

fn bare_app() -> App {
    let mut app = App::new();
    app.add_plugins(TimePlugin).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app
}

fn crowd(actors: usize, load: Load) -> App {
    let mut app = bare_app();
    app.add_plugins(ProwessPlugin::new(60));
    let mut commands = app.world_mut().commands();
    for index in 0..actors {
        let (x, z) = ((index % 100) as f32 * 3.0, (index / 100) as f32 * 3.0);
        let mut actor = commands.spawn((Actor, Transform::from_xyz(x, 0.0, z)));
        actor.add_attributes(Vitals::default());
        actor.apply(Lasting).apply(Lasting).apply(Lasting);
        if index < load.changing {
            actor.apply(Pulse);
        }
        if index < load.tracing {
            actor.grant(Sentry).activate(Sentry);
        }
        if load.synced {
            actor.insert(SyncTransform);
        }
    }
    app.world_mut().flush();
    app
}

/// The best of many short batches, in microseconds a frame.
fn measure(mut app: App) -> f64 {
    const BATCH: u32 = 20;
    (0..BATCH).for_each(|_| app.update());
    let (began, mut best) = (Instant::now(), Duration::MAX);
    while began.elapsed() < Duration::from_millis(500) {
        let start = Instant::now();
        (0..BATCH).for_each(|_| app.update());
        best = best.min(start.elapsed() / BATCH);
    }
    if let Some(faults) = app.world().get_resource::<Messages<FaultEvent>>() {
        assert!(faults.is_empty(), "the load must run cleanly");
    }
    best.as_secs_f64() * 1e6
}

fn main() {
    const SIZES: [usize; 3] = [1_000, 10_000, 100_000];
    let idle = Load::default();
    println!("An app with only `TimePlugin`: {:.1} µs a frame\n", measure(bare_app()));
    println!("| µs a frame | 1,000 actors | 10,000 | 100,000 |\n|---|--:|--:|--:|");
    for (name, load) in [
        ("nothing changes", idle),
        ("10 change", Load { changing: 10, ..idle }),
        ("100 change", Load { changing: 100, ..idle }),
        ("1,000 change", Load { changing: 1_000, ..idle }),
        ("1 traces a ray", Load { tracing: 1, ..idle }),
        ("100 trace a ray", Load { tracing: 100, ..idle }),
        ("nothing changes, all have `SyncTransform`", Load { synced: true, ..idle }),
    ] {
        let cells = SIZES.map(|actors| format!("{:.1}", measure(crowd(actors, load))));
        println!("| {name} | {} |", cells.join(" | "));
    }
}
