//! How long a late joiner waits for the world.

use std::time::Duration;

use prowess::net::{Rig, ServerConfig};
use prowess::prelude::*;

use super::{TICK_RATE, lossy};
use crate::Fallible;

const ACTORS: usize = 256;
const BYTES_EACH: usize = 256;

/// Noise, which no packing can shrink.
#[game_data]
#[derive(Default)]
struct Cargo(Vec<u8>);

/// The 99th percentile of the time from a client's first datagram until it has 64 kB of state and
/// commands its hero.
///
/// # Errors
/// If the scene cannot be set up, or a join takes over 10 s.
pub fn slow_join(seeds: u64) -> Fallible<Duration> {
    let (mut system, mut noise) = (AbilitySystem::new(TICK_RATE), 1_u64);
    let mut byte = || {
        noise = noise.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (noise >> 56) as u8
    };
    for _ in 0..ACTORS {
        let actor = system.spawn();
        system.state_mut::<Cargo>(actor)?.0.resize_with(BYTES_EACH, &mut byte);
    }
    let hero = system.spawn();
    let config = ServerConfig::default().replicate_state::<Cargo>(Replication::Everyone);
    let join = |seed| -> Fallible<Duration> {
        let mut rig = Rig::new(system.clone(), Sandbox::default(), config.clone(), seed);
        let player = rig.join(Sandbox::default(), lossy())?;
        rig.server.set_owner(&mut rig.system, hero, player)?;
        while rig.seats[0].system.actors().count() <= ACTORS {
            rig.step();
            if rig.now() > Duration::from_secs(10) {
                return Err("a client never finished joining".into());
            }
        }
        Ok(rig.now())
    };
    let mut times = (0..seeds).map(join).collect::<Fallible<Vec<_>>>()?;
    times.sort();
    Ok(times[(times.len() * 99).div_ceil(100) - 1])
}
