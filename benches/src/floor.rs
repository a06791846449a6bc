//! The same work on a bitset and plain fields, with no events, handles or checks for stale ids.

use std::hint::black_box;

use crate::Case;
use crate::barrage::{self, PlainBarrage};
use crate::workload::{self, BATCH, CROWD, HELD, RATE, TOGGLED, ask_each};

/// The leaves come first, then the branches, then the roots.
const TAGS: usize = 1110;

fn lineage(leaf: usize) -> [usize; 3] {
    [leaf, 1000 + leaf / 10, 1100 + leaf / 100]
}

struct Tags {
    bits: [u64; TAGS.div_ceil(64)],
    counts: [u16; TAGS],
}

impl Tags {
    fn held() -> Self {
        let mut tags = Self { bits: [0; _], counts: [0; _] };
        HELD.into_iter().for_each(|leaf| tags.count(leaf, 1));
        tags
    }

    fn has(&self, tag: usize) -> bool {
        self.bits[tag / 64] >> (tag % 64) & 1 == 1
    }

    fn count(&mut self, leaf: usize, change: i16) {
        for tag in lineage(leaf) {
            self.counts[tag] = self.counts[tag].wrapping_add_signed(change);
            let others = self.bits[tag / 64] & !(1 << (tag % 64));
            self.bits[tag / 64] = others | u64::from(self.counts[tag] > 0) << (tag % 64);
        }
    }
}

/// Tests a bit.
pub fn has_tag() -> Case {
    let (tags, probes): (_, Vec<_>) = (Tags::held(), workload::probes().collect());
    Case::new(BATCH, move || ask_each(&probes, |&tag| black_box(&tags).has(tag)))
}

/// Tests up to four bits.
pub fn has_any() -> Case {
    let (tags, probes): (_, Vec<_>) = (Tags::held(), workload::probe_lists().collect());
    Case::new(BATCH, move || {
        ask_each(&probes, |list| list.iter().any(|&tag| black_box(&tags).has(tag)))
    })
}

/// Counts a tag and its ancestors up, then down.
pub fn add_remove() -> Case {
    let mut tags = Tags::held();
    Case::new(BATCH, move || {
        for _ in 0..BATCH {
            black_box(&mut tags).count(black_box(TOGGLED), 1);
            black_box(&mut tags).count(black_box(TOGGLED), -1);
        }
        assert!(!tags.has(TOGGLED));
    })
}

/// Pushes a bonus on a list, sums the list, and pops the bonus.
pub fn modifier() -> Case {
    let mut bonuses = Vec::new();
    Case::new(BATCH, move || {
        for _ in 0..BATCH {
            black_box(&mut bonuses).push(10.0);
            assert_eq!(100.0 + black_box(&bonuses).iter().sum::<f32>(), 110.0);
            bonuses.pop();
        }
    })
}

/// Checks and sets two fields, then resets one.
pub fn activate() -> Case {
    struct Caster {
        mana: f32,
        cooldown: u32,
    }
    Case::new(BATCH, || {
        let mut caster = Caster { mana: BATCH as f32, cooldown: 0 };
        for _ in 0..BATCH {
            let caster = black_box(&mut caster);
            assert!(caster.cooldown == 0 && caster.mana >= 1.0);
            *caster = Caster { mana: caster.mana - 1.0, cooldown: RATE };
            black_box(caster).cooldown = 0;
        }
        assert_eq!(caster.mana, 0.0);
    })
}

/// Compares each actor's next hit with the tick, and takes health where it is due.
pub fn periodic(period: usize) -> Case {
    let mut actors: Vec<_> = (0..CROWD).map(|actor| (actor % period, 1e7_f32)).collect();
    let mut tick = 0;
    Case::new(period, move || {
        let before = actors[0].1;
        for _ in 0..period {
            for (due, health) in black_box(&mut actors).iter_mut().filter(|actor| actor.0 == tick) {
                (*due, *health) = (tick + period, *health - 1.0);
            }
            tick += 1;
        }
        assert_eq!(actors[0].1, before - 1.0);
    })
}

/// One tick of one of `count` projectiles, with its hits.
pub fn projectiles(count: usize) -> Case {
    let mut barrage = PlainBarrage::new(count);
    Case::partly_timed(count * barrage::TICKS, move || {
        barrage.launch();
        Case::time(&mut || assert!(barrage.fly() > count))
    })
}
