//! Of rival effects, only the strongest counts.

use crate::rig::tags::{Kind, Status};
use crate::rig::*;

#[effect(duration = Self::SECONDS, only_strongest, modifiers = [add(Stats::POWER, Self::AMOUNT)])]
struct Might {
    amount: f32,
    seconds: f32,
}

#[test]
fn only_the_strongest_buff_counts() {
    let (mut fight, [hero, ..]) = fight();
    let values = [30.0, 10.0, 40.0].map(|amount| {
        fight.apply(hero, Might { amount, seconds: 10.0 }).unwrap();
        fight.run(1000);
        fight.get(hero, Stats::POWER)
    });
    assert_eq!(values, [130.0, 130.0, 140.0]);
}

#[effect(
    duration = Self::SECONDS,
    only_strongest,
    grants = [Status::Slowed],
    modifiers = [add(Stats::MAX_MANA, Self::AMOUNT)],
)]
struct Wisdom {
    amount: f32,
    seconds: f32,
}

#[test]
fn a_weaker_one_takes_over_with_no_dip_in_a_value_or_a_tag() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Wisdom { amount: 20.0, seconds: 5.0 }).unwrap();
    fight.set_base(hero, Stats::MANA, 120.0).unwrap();
    fight.apply(hero, Wisdom { amount: 50.0, seconds: 1.0 }).unwrap();
    fight.run(2000);
    assert_eq!(fight.get(hero, Stats::MANA), 120.0);
    let changes =
        ["100 -> 120", "120 -> 150", "150 -> 120"].map(|it| format!("Stats.max_mana {it}"));
    assert_eq!(fight.lines(hero, "Stats.max_mana"), changes);
    assert_eq!(fight.times(hero, "lost"), [0; 0]);
}

#[effect(infinite, modifiers = [add(Stats::SPEED, -100.0)])]
struct Armour;

#[effect(infinite, only_strongest_of = Kind::Slow, modifiers = [add_percent(Stats::SPEED, -20.0)])]
struct Mud;

#[effect(infinite, only_strongest_of = Kind::Slow, inhibited_by = [Status::Stunned], modifiers = [multiply(Stats::SPEED, 0.6)])]
struct Ice;

#[effect(infinite, only_strongest_of = Kind::Slow, stacking = Stacking::by_target(0), modifiers = [add(Stats::SPEED, -100.0)])]
struct Tar;

#[test]
fn a_group_leaves_other_penalties_alone() {
    let (mut fight, [hero, ..]) = fight();
    for spec in [EffectSpec::new(Armour), Mud.into(), Ice.into()] {
        fight.apply(hero, spec).unwrap();
    }
    fight.run(10);
    assert_eq!(fight.get(hero, Stats::SPEED).round(), 180.0);
}

#[test]
fn a_rival_that_tags_inhibit_does_not_compete() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Mud).unwrap();
    fight.apply(hero, Ice).unwrap();
    fight.add_tag(hero, Status::Stunned).unwrap();
    assert_eq!(fight.get(hero, Stats::SPEED), 320.0);
    fight.remove_tag(hero, Status::Stunned).unwrap();
    assert_eq!(fight.get(hero, Stats::SPEED).round(), 240.0);
}

#[test]
fn stacks_count_and_sums_are_measured_against_factors_by_the_base() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Ice).unwrap();
    let speeds =
        [(); 2].map(|()| fight.apply(hero, Tar).map(|_| fight.get(hero, Stats::SPEED).round()));
    assert_eq!(speeds, [Ok(240.0), Ok(200.0)]);
}

#[effect(duration = Self::SECONDS, period = secs(1.0), execution, only_strongest, strength = Self::EACH)]
struct Venom {
    each: f32,
    seconds: f32,
}

impl Execution for Venom {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.add_to_target(Stats::HEALTH, -self.each);
    }
}

#[test]
fn only_the_strongest_poison_hits() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Venom { each: 1.0, seconds: 4.0 }).unwrap();
    fight.apply(hero, Venom { each: 10.0, seconds: 2.0 }).unwrap();
    fight.run(5000);
    assert_eq!(fight.lost(hero), 22.0);
}

#[test]
fn a_change_of_base_ranks_rivals_again() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Tar).unwrap();
    fight.apply(hero, Mud).unwrap();
    fight.set_base(hero, Stats::SPEED, 1000.0).unwrap();
    assert_eq!(fight.get(hero, Stats::SPEED), 800.0);
}

#[test]
fn the_change_that_a_rival_makes_names_its_source() {
    let (mut fight, [hero, foe, _]) = fight();
    fight.apply(hero, EffectSpec::new(Mud).with_source(foe)).unwrap();
    let sources = fight.events().into_iter().filter_map(|event| match event {
        Event::AttributeChanged { source, .. } => Some(source),
        _ => None,
    });
    assert_eq!(sources.collect::<Vec<_>>(), [Some(foe)]);
}

#[effect(
    duration = secs(10.0),
    period = secs(1.0),
    execution,
    only_strongest,
    strength = Self::LEFT,
    inhibited_by = [Status::Stunned],
    resume = Resume::HitAndRestart,
)]
struct Waning {
    left: f32,
}

impl Execution for Waning {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.add_to_target(Stats::HEALTH, -1.0);
        cx.set_fields(Self { left: self.left * 0.9 });
    }
}

#[test]
fn a_rival_resumes_after_tags_but_keeps_its_phase_when_it_takes_over() {
    let (mut fight, [hero, ..]) = fight();
    for _ in 0..2 {
        fight.apply(hero, Waning { left: 100.0 }).unwrap();
        fight.run(300);
    }
    fight.run(500);
    assert_eq!(fight.lost(hero), 1.0);
    fight.add_tag(hero, Status::Stunned).unwrap();
    fight.remove_tag(hero, Status::Stunned).unwrap();
    assert_eq!((fight.lost(hero), fight.faults()), (2.0, vec![]));
}
