//! Times a tick of the MOBA with 200 champions, as the best of many plays of the same ten seconds.

use std::time::{Duration, Instant};

use prowess::prelude::*;
use prowess_examples::Fallible;
use prowess_examples::moba::{Crowd, TICK_RATE};

const TICKS: u32 = 10 * TICK_RATE;

// Never inlined, so that a profiler can be told to count only what it calls.
#[inline(never)]
fn time(crowd: &mut Crowd) -> Fallible<Duration> {
    let start = Instant::now();
    crowd.play(TICKS)?;
    Ok(start.elapsed())
}

fn main() -> Fallible {
    let (mut crowd, mut start) = (Crowd::new(200)?, Snapshot::default());
    crowd.play(2 * TICKS)?;
    crowd.system.snapshot(&mut start);
    let totals = crowd.play(TICKS)?;
    let mut best = Duration::MAX;
    for _ in 0..20 {
        crowd.system.restore(&start)?;
        best = best.min(time(&mut crowd)?);
    }
    println!("{:.1?} a tick. In ten seconds: {totals:?}", best / TICKS);
    Ok(())
}
