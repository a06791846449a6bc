//! Small changes to large values.

use prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::rig::{Once, Stats, instant, rig, with};

/// An `f32` this large moves in steps of 2.
const LARGE: f32 = 2e7;

#[attributes]
struct Hoard {
    #[attribute(default = LARGE)]
    gold: f32,
    #[attribute(default = LARGE, before = |change| Some(change.new))]
    guarded: f32,
    #[attribute(after = bank)]
    income: f32,
}

fn bank(cx: &mut HookContext<'_>, change: &Change<'_>) {
    cx.add(Hoard::GOLD, change.new);
    cx.set(Hoard::INCOME, 0.0);
}

#[ability(cost = [spend(Hoard::GOLD, 1.0)])]
struct Buy;

instant!(Buy);

#[effect(infinite, period = ticks(1), modifiers = [add(Hoard::GOLD, 0.25)])]
struct Interest;

#[effect(execution)]
struct Steal;

impl Execution for Steal {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let taken = cx.add_to_target(Hoard::GOLD, -0.5);
        cx.add_to_source(Stats::POWER, -taken);
    }
}

#[test]
fn a_small_cost_is_never_free() {
    let (mut rig, hero, _) = rig();
    rig.add_attributes(hero, Hoard::default()).unwrap();
    let buy = rig.grant(hero, Buy).unwrap();
    (0..1000).for_each(|_| _ = rig.cast(buy).unwrap());
    assert_eq!(rig.get(Hoard::GOLD), LARGE - 1000.0);
}

#[test]
fn small_hits_add_up_through_periods_hooks_and_executions() {
    let (mut rig, hero, foe) = rig();
    rig.add_attributes(hero, Hoard::default()).unwrap();
    rig.give(Interest);
    for _ in 0..80 {
        rig.step(&());
        rig.give(with(Once, &[add(Hoard::GUARDED, -0.25), add(Hoard::INCOME, 0.5)]));
        rig.give(EffectSpec::new(Steal).with_source(foe));
    }
    assert_eq!([rig.get(Hoard::GOLD), rig.get(Hoard::GUARDED)], [LARGE + 20.0, LARGE - 20.0]);
    assert_eq!(rig.foe_has(Stats::POWER), 50.0);
}

#[test]
fn what_has_not_yet_shown_survives_a_save() {
    let (mut rig, hero, _) = rig();
    rig.add_attributes(hero, Hoard::default()).unwrap();
    rig.give(Interest);
    for _ in 0..16 {
        rig.step(&());
        let (bytes, checksum) = (rig.save().unwrap(), rig.checksum());
        rig.load(&bytes, &LoadOptions::new()).unwrap();
        assert_eq!(rig.checksum(), checksum);
    }
    assert_eq!(rig.get(Hoard::GOLD), LARGE + 4.0);
}

#[test]
fn taking_all_that_is_read_leaves_nothing() {
    let (mut rig, ..) = rig();
    for _ in 0..50 {
        rig.set(Stats::HEALTH, rig.get(Stats::SPEED));
        rig.give(with(Once, &[add(Stats::HEALTH, -0.1), add(Stats::SPEED, -0.7)]));
        rig.give(with(Once, &[add(Stats::HEALTH, -rig.get(Stats::HEALTH))]));
        assert_eq!(rig.get(Stats::HEALTH), 0.0);
    }
}
