use prowess::prelude::*;

use super::Rig;
use crate::Case;
use crate::kit::{FastPoison, SlowPoison, Stats, Timed};
use crate::workload::{CROWD, RATE};

/// A step in which `actors` have three timers each, and none is due.
pub fn idle_frame(actors: usize) -> Case {
    const FRAMES: usize = 1024;
    let (mut rig, game) = (Rig::new(), Sandbox::default());
    let mut timers = Vec::new();
    for _ in 0..actors {
        let actor = rig.system.spawn();
        timers.extend([(); 3].map(|()| rig.system.apply(actor, Timed).unwrap()));
    }
    rig.take_events();
    Case::new(FRAMES, move || {
        for _ in 0..FRAMES {
            rig.system.step(&game);
            assert_eq!(rig.take_events(), 0);
        }
        assert!(rig.system.effect(timers[0]).is_some());
    })
}

/// A step in which one in 60 of the crowd's periodic effects hits.
pub fn periodic_sparse() -> Case {
    periodic(&SlowPoison.into(), RATE as usize)
}

/// A step in which all of the crowd's periodic effects hit.
pub fn periodic_dense() -> Case {
    periodic(&FastPoison.into(), 1)
}

/// A batch is one period, in which each actor is hit once.
fn periodic(effect: &EffectSpec, period: usize) -> Case {
    let (mut rig, game) = (Rig::new(), Sandbox::default());
    let actors: Vec<_> = (0..CROWD).map(|_| rig.spawn()).collect();
    for phase in 0..period {
        rig.system.step(&game);
        for &actor in actors.iter().skip(phase).step_by(period) {
            rig.system.apply(actor, effect).unwrap();
        }
    }
    rig.take_events();
    Case::new(period, move || {
        let before = rig.system.value(actors[0], Stats::HEALTH).unwrap();
        let mut events = 0;
        for _ in 0..period {
            rig.system.step(&game);
            events += rig.take_events();
        }
        assert_eq!(events, 3 * CROWD);
        assert_eq!(rig.system.value(actors[0], Stats::HEALTH), Ok(before - 1.0));
    })
}
