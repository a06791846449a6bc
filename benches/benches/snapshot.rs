//! Times snapshots and restores beside a plain copy of as many bytes, and counts their allocations.
//!
//! It fails if a warm snapshot or restore allocates.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Status {
        Burning,
        Casting,
        Hostile,
    }
}

#[attributes]
struct Vitals {
    #[attribute(default = 100.0, min = 0.0, max = Self::MAX_HEALTH)]
    health: f32,
    #[attribute(default = 100.0)]
    max_health: f32,
    #[attribute(default = 50.0)]
    mana: f32,
    #[attribute(default = 5.0)]
    speed: f32,
}

#[effect(
    duration = secs(30.0),
    period = secs(1.0),
    grants = [tags::Status::Burning],
    modifiers = [add(Vitals::HEALTH, -1.0)],
)]
struct Burn;

#[effect(duration = secs(30.0), modifiers = [multiply(Vitals::SPEED, 1.3)])]
struct Haste;

#[ability(grants = [tags::Status::Casting], cost = [spend(Vitals::MANA, 5.0)], cooldown = secs(30.0))]
struct Cast {
    power: f32,
}

#[script]
impl Ability for Cast {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let roll = cx.random();
        cx.wait(secs(20.0)).await;
        self.power += roll;
        Ok(())
    }
}

/// Every actor has four attributes, three tags, two effects, a cooldown and a running script.
fn crowd(count: usize) -> Result<AbilitySystem, Box<dyn Error>> {
    let (mut system, game) = (AbilitySystem::new(60), Sandbox::default());
    for _ in 0..count {
        let actor = system.spawn();
        system.add_attributes(actor, Vitals::default())?;
        system.add_tag(actor, tags::Status::Hostile)?;
        system.apply(actor, Burn)?;
        system.apply(actor, Haste)?;
        system.grant(actor, Cast { power: 1.0 })?;
        system.activate(actor, Cast, &game)?;
    }
    (0..90).for_each(|_| system.step(&game));
    Ok(system)
}

/// The best microseconds a call, over batches that take 300 ms in all.
fn time(mut call: impl FnMut()) -> f64 {
    let mut batch = |count: u32| {
        let start = Instant::now();
        (0..count).for_each(|_| call());
        start.elapsed()
    };
    batch(2);
    let count = (200_000 / batch(1).as_nanos().max(1) + 1) as u32;
    let (start, mut best) = (Instant::now(), Duration::MAX);
    while start.elapsed() < Duration::from_millis(300) {
        best = best.min(batch(count));
    }
    best.as_secs_f64() * 1e6 / f64::from(count)
}

/// As [`time`], for what must not allocate once it is warm.
fn time_warm(name: &str, mut call: impl FnMut()) -> f64 {
    let micros = time(&mut call);
    assert_eq!(allocation_counter::measure(call).count_total, 0, "{name} allocates");
    micros
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("| Actors | Bytes | Plain copy | Snapshot | Restore | Restore one | Checksum |");
    println!("|---|---|---|---|---|---|---|");
    for count in [100, 1_000, 10_000] {
        let (mut system, mut snapshot) = (crowd(count)?, Snapshot::default());
        let bytes = allocation_counter::measure(|| system.snapshot(&mut snapshot)).bytes_current;
        let (source, mut copy) = (vec![1_u8; bytes as usize], vec![2_u8; bytes as usize]);
        let one = system.actors().nth(count / 2).ok_or("no actors")?;

        let plain = time(|| black_box(&mut copy).copy_from_slice(black_box(&source)));
        let take = time_warm("snapshot", || system.snapshot(black_box(&mut snapshot)));
        let all = time_warm("restore", || system.restore(black_box(&snapshot)).unwrap());
        let single =
            time_warm("restore_actor", || system.restore_actor(one, black_box(&snapshot)).unwrap());
        let changing: Vec<_> = system.actors().step_by(20).collect();
        let (mut events, mut mana) = (Vec::new(), 0.0);
        let sum = time_warm("checksum", || {
            mana += 1.0;
            changing.iter().for_each(|&actor| _ = system.set_base(actor, Vitals::MANA, mana));
            system.take_events(&mut events);
            events.clear();
            black_box(system.checksum());
        });
        println!(
            "| {count} | {bytes} | {plain:.1} µs | {take:.1} µs | {all:.1} µs | {single:.3} µs | {sum:.0} µs |"
        );
    }
    println!("\nOnce warm, none of them allocated.");
    Ok(())
}
