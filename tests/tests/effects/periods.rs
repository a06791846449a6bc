//! Durations and periods, in time and in turns.

use prowess::prelude::*;

use crate::rig::*;

#[effect(duration = secs(10.0), period = secs(1.0), modifiers = [add(Stats::HEALTH, -5.0)])]
struct Bleed;

#[test]
fn ten_seconds_at_one_second_is_ten_hits() {
    let (mut rig, hero, _) = rig();
    rig.give(Bleed);
    assert_eq!(rig.hits_until(12.0), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0]);
    assert_eq!((rig.get(Stats::HEALTH), rig.effects(hero).count()), (50.0, 0));
}

#[test]
fn a_hit_on_application_makes_eleven() {
    #[effect(duration = secs(10.0), period = secs(1.0), hit_on_apply, modifiers = [add(Stats::HEALTH, -5.0)])]
    struct Gash;

    let (mut rig, ..) = rig();
    rig.give(Gash);
    assert_eq!(rig.get(Stats::HEALTH), 95.0);
    rig.until(12.0);
    assert_eq!(rig.get(Stats::HEALTH), 45.0);
}

#[test]
fn a_period_counts_from_the_application() {
    #[effect(infinite, period = secs(10.0))]
    struct Toll;

    let (mut rig, ..) = rig();
    rig.until(7.0);
    rig.give(Toll);
    assert_eq!(rig.hits_until(30.0), [17.0, 27.0]);
}

#[test]
fn the_number_of_hits_is_the_same_at_any_tick_rate() {
    #[effect(duration = secs(7.0), period = millis(70), modifiers = [add(Stats::SPEED, 1.0)])]
    struct Drip;

    for tick_rate in [1, 7, 30, 60, 144] {
        let (mut rig, ..) = rig_at(tick_rate);
        rig.give(Drip);
        rig.until(9.0);
        assert_eq!(rig.get(Stats::SPEED), 200.0, "at {tick_rate} Hz");
    }
}

#[test]
fn poison_counts_its_victims_turns_and_no_ticks() {
    #[effect(duration = turns(3), period = turns(1), modifiers = [add(Stats::HEALTH, -4.0)])]
    struct Venom;

    let (mut rig, hero, foe) = rig();
    rig.set(Stats::HEALTH, 20.0);
    rig.give(EffectSpec::new(Venom).with_source(foe));
    let turns = [60.0, 120.0, 180.0, 240.0].map(|seconds| {
        rig.until(seconds);
        rig.end_turn(foe).unwrap();
        rig.end_turn(hero).unwrap();
        (rig.get(Stats::HEALTH), rig.stacks(hero, Venom))
    });
    assert_eq!(turns, [(16.0, 1), (12.0, 1), (8.0, 0), (8.0, 0)]);
}

#[test]
fn a_duration_and_a_period_may_use_different_clocks() {
    #[effect(duration = turns(1), period = secs(1.0))]
    struct Dither;

    let (mut rig, hero, _) = rig();
    rig.give(Dither);
    assert_eq!(rig.hits_until(2.5), [1.0, 2.0]);
    rig.end_turn(hero).unwrap();
    assert_eq!(rig.hits_until(5.0), [0.0; 0]);
}

#[effect(infinite, period = secs(2.0), inhibited_by = [tags::Status::Wet])]
struct KeepsPhase;

#[effect(infinite, period = secs(2.0), inhibited_by = [tags::Status::Wet], resume = Resume::Restart)]
struct Restarts;

#[effect(infinite, period = secs(2.0), inhibited_by = [tags::Status::Wet], resume = Resume::HitAndRestart)]
struct HitsAndRestarts;

#[test]
fn a_resumed_period_keeps_its_phase_restarts_or_hits() {
    let hits = |effect: EffectSpec| {
        let (mut rig, hero, _) = rig();
        rig.give(effect);
        rig.add_tag(hero, tags::Status::Wet).unwrap();
        rig.until(3.0);
        rig.remove_tag(hero, tags::Status::Wet).unwrap();
        rig.hits_until(5.0)
    };
    assert_eq!(hits(KeepsPhase.into()), [4.0]);
    assert_eq!(hits(Restarts.into()), [5.0]);
    assert_eq!(hits(HitsAndRestarts.into()), [3.0, 5.0]);
}

#[effect(infinite, period = of_target(Stats::HASTE).live())]
struct Pulse;

#[effect(infinite, period = of_target(Stats::HASTE), stacking = Stacking::by_target(1).keep_period())]
struct Unhurried;

#[test]
fn a_live_period_follows_its_attribute_from_the_next_hit() {
    let (mut rig, ..) = rig();
    rig.give(Pulse);
    rig.set(Stats::HASTE, 0.5);
    assert_eq!(rig.hits_until(2.2), [1.0, 1.5, 2.0]);
    rig.set(Stats::HASTE, 2.0);
    assert_eq!(rig.hits_until(5.0), [2.5, 4.5]);
}

#[test]
fn a_live_period_that_comes_to_zero_keeps_its_last_length_and_is_a_fault() {
    let (mut rig, hero, _) = rig();
    rig.give(Pulse);
    rig.set(Stats::HASTE, 0.0);
    rig.until(1.0);
    assert_eq!(rig.faults().len(), 1);
    rig.set_base(hero, Stats::HASTE, 0.5).unwrap();
    assert_eq!(rig.hits_until(2.5), [2.0, 2.5]);
}

#[test]
fn a_refresh_that_keeps_the_period_brings_its_new_length_from_the_next_hit() {
    let (mut rig, ..) = rig();
    rig.give(Unhurried);
    rig.set(Stats::HASTE, 0.5);
    rig.until(0.2);
    rig.give(Unhurried);
    assert_eq!(rig.hits_until(2.0), [1.0, 1.5, 2.0]);
}
