//! The cases that `benches/versus` times beside the first release. They use only the API that both
//! builds share.

mod brawl;
mod heroes;

pub use brawl::{Brawl, Score};

use prowess::prelude::*;

use crate::Case;
use crate::workload::{BATCH, RATE, scramble};
use heroes::{Bleed, Gash, Traits};

/// One tick of a brawl, with its input, its movement and its events. A batch is one second.
pub fn brawl(heroes: usize) -> Case {
    let mut brawl = Brawl::new(heroes);
    let mut before = brawl.play(5 * RATE);
    Case::new(RATE as usize, move || {
        let after = brawl.play(RATE);
        assert!(after.starts - before.starts > heroes && after.effects - before.effects > heroes);
        before = after;
    })
}

/// The checksum of 1,000 heroes in mid-fight, of which 50 have changed since the last.
pub fn checksum() -> Case {
    let mut brawl = Brawl::new(1_000);
    brawl.play(5 * RATE);
    let (mut system, mut round) = (brawl.into_system(), 0);
    let heroes: Vec<_> = system.actors().collect();
    let mut last = system.checksum();
    Case::partly_timed(1, move || {
        round += 1;
        for &hero in heroes.iter().skip(scramble(round) % 20).step_by(20) {
            system.set_base(hero, Traits::GOLD, round as f32).unwrap();
        }
        system.take_events(&mut Vec::new());
        let before = last;
        let time = Case::time(&mut || last = system.checksum());
        assert_ne!(last, before);
        time
    })
}

/// An instant effect with one modifier, from a source.
pub fn instant_hit() -> Case {
    applying(Gash.into(), |system, target| {
        assert_eq!(system.value(target, Traits::GOLD), Ok(-(BATCH as f32)));
        system.set_base(target, Traits::GOLD, 0.0).unwrap();
    })
}

/// A periodic effect from a source, applied to a target whose stack of it is full.
pub fn refresh_stack() -> Case {
    applying(Bleed.into(), |system, target| assert_eq!(system.stacks(target, Bleed), 5))
}

fn applying(effect: EffectSpec, check: fn(&mut AbilitySystem, ActorId)) -> Case {
    let (mut system, mut events) = (AbilitySystem::new(RATE), Vec::new());
    let [source, target] = [(); 2].map(|()| system.spawn());
    for actor in [source, target] {
        system.add_attributes(actor, Traits::default()).unwrap();
    }
    let spec = effect.with_source(source);
    Case::new(BATCH, move || {
        for _ in 0..BATCH {
            system.apply(target, &spec).unwrap();
            events.clear();
            system.take_events(&mut events);
            assert!(!events.is_empty());
        }
        check(&mut system, target);
    })
}
