//! An actor's time scale, and the rate of its timeline.

use prowess::TimeScaleError;
use prowess::effect::{EffectError, MagnitudeError};
use prowess::save::LoadOptions;

use crate::rig::tags::Swing;
use crate::rig::*;

const SWING: Timeline = Timeline::new(Swing, secs(3.0), &[(secs(2.0), Swing::Strike)]);

abilities! {
    Chant(cooldown = secs(4.0)) |cx| {
        cx.wait(secs(2.0)).await;
    }
    Gatling() |cx| {
        for _ in 0..20 {
            cx.every(millis(10)).await;
        }
    }
    Count() |cx| {
        for _ in 0..10 {
            cx.next_tick().await;
        }
    }
    Slash() |cx| {
        let mut swing = cx.play(SWING);
        swing.until(Swing::Strike).await?;
        cx.apply_to_self(Damage { amount: 1.0 });
        swing.finished().await?;
    }
}

#[test]
fn a_cast_goes_on_at_the_new_speed() {
    let (mut fight, [hero, ..]) = fight();
    fight.cast(hero, Chant);
    fight.run(1000);
    fight.set_time_scale(hero, 2.0).unwrap();
    fight.run(2000);
    assert_eq!(fight.times(hero, "Chant finished"), [1500]);
    assert_eq!(fight.times(hero, "Chant regained"), [2500]);
}

#[test]
fn a_stopped_actors_cast_poison_and_cooldown_each_end_that_much_later() {
    let (mut fight, [hero, foe, _]) = fight();
    for actor in [hero, foe] {
        fight.cast(actor, Chant);
        fight.apply(actor, Poison).unwrap();
    }
    fight.run(500);
    fight.apply(foe, Warp { scale: 0.0, seconds: 0.2 }).unwrap();
    fight.run(100);
    fight.run(5000);
    for (actor, late) in [(hero, 0), (foe, 200)] {
        assert_eq!(fight.times(actor, "Chant finished"), [2000 + late]);
        assert_eq!(fight.times(actor, "Poison hit"), [1000, 2000, 3000].map(|it| it + late));
        assert_eq!(fight.times(actor, "Chant regained"), [4000 + late]);
    }
    assert_eq!(fight.lines(foe, "time scale"), ["time scale 1 -> 0", "time scale 0 -> 1"]);
}

#[test]
fn scales_multiply_and_each_lasts_its_time_on_the_systems_clock() {
    let (mut fight, [hero, ..]) = fight();
    fight.set_time_scale(hero, 0.5).unwrap();
    fight.apply(hero, Warp { scale: 4.0, seconds: 2.0 }).unwrap();
    fight.apply(hero, Warp { scale: 0.25, seconds: 1.0 }).unwrap();
    let buff = fight.apply(hero, Buff).unwrap();
    assert_eq!(fight.time_scale(hero), 0.5);
    fight.run(3000);
    assert_eq!(fight.times(hero, "Warp expired"), [1000, 2000]);
    assert_eq!(fight.secs_left(buff), Some(7.0));
}

#[test]
fn beats_keep_pace_with_the_scale_and_next_tick_stays_one_step() {
    for (scale, end) in [(4.0, 50), (0.25, 800)] {
        let (mut fight, [hero, ..]) = fight();
        fight.set_time_scale(hero, scale).unwrap();
        fight.cast(hero, Gatling);
        fight.cast(hero, Count);
        fight.run(1000);
        assert_eq!(
            [fight.times(hero, "Gatling fin"), fight.times(hero, "Count fin")],
            [[end], [100]]
        );
    }
}

#[test]
fn a_scale_that_is_negative_or_not_finite_is_refused() {
    let (mut fight, [hero, ..]) = fight();
    let before = fight.checksum();
    for scale in [-1.0, f32::NAN, f32::INFINITY, 101.0] {
        assert!(matches!(fight.set_time_scale(hero, scale), Err(TimeScaleError::Invalid(_))));
    }
    let backwards = fight.apply(hero, Warp { scale: -1.0, seconds: 1.0 });
    assert!(matches!(backwards, Err(EffectError::Magnitude(MagnitudeError::InvalidTimeScale(_)))));
    assert!(fight.apply(hero, Warp { scale: f32::NAN, seconds: 1.0 }).is_err());
    assert_eq!(fight.checksum(), before);
}

#[test]
fn an_actor_has_as_long_to_go_in_another_system_at_another_tick_rate() {
    for (scale, start) in [(0.25, 0), (4.0, 0), (0.25, 5000), (4.0, 5000)] {
        let (mut fight, [hero, ..]) = fight();
        fight.apply(hero, Warp { scale, seconds: 21.0 }).unwrap();
        fight.run(20_000);
        fight.apply(hero, Buff).unwrap();
        let mut other = AbilitySystem::new(20).starting_at(start);
        let (copy, _) =
            other.load_actor(&fight.save_actor(hero).unwrap(), &LoadOptions::new()).unwrap();
        let mut whole = AbilitySystem::new(20);
        whole.load(&fight.save().unwrap(), &LoadOptions::new()).unwrap();
        for (mut system, actor) in [(other, copy), (whole, hero)] {
            (0..19).for_each(|_| system.step(&()));
            assert_eq!(system.time_scale(actor), scale);
            (0..21).for_each(|_| system.step(&()));
            let left: Vec<_> =
                system.effects(actor).map(|it| it.progress().unwrap().left.secs()).collect();
            assert_eq!(left, [9.0 - scale]);
        }
    }
}

#[test]
fn the_markers_that_a_script_waits_for_follow_the_timelines_rate() {
    let (mut fight, [hero, ..]) = fight();
    assert_eq!(fight.set_timeline_rate(hero, 2.0), Ok(false));
    fight.cast(hero, Slash);
    fight.run(500);
    assert_eq!(fight.set_timeline_rate(hero, 3.0), Ok(true));
    fight.run(600);
    assert_eq!(fight.timeline(hero).map(|it| it.playhead().ticks()), Some(230));
    fight.set_timeline_rate(hero, 0.5).unwrap();
    fight.run(3000);
    assert_eq!([fight.times(hero, "hit by"), fight.times(hero, "Slash fin")], [[1000], [2500]]);
    assert_eq!(fight.times(hero, "timeline Swing at rate"), [500, 1100]);

    fight.activate(hero, Slash, &()).unwrap();
    assert!([0.0, -1.0, f32::NAN].iter().all(|&rate| fight.set_timeline_rate(hero, rate).is_err()));
    fight.run(3000);
    assert_eq!(fight.times(hero, "Slash fin"), [2500, 7100]);
}

abilities! {
    Blink() |cx| {
        cx.next_tick().await;
    }
}

#[test]
fn the_next_tick_comes_in_one_step_though_time_has_slowed_since() {
    let (mut fight, [hero, ..]) = fight();
    fight.cast(hero, Blink);
    fight.set_time_scale(hero, 0.02).unwrap();
    fight.run(10);
    assert!(!fight.is_running(hero, Blink));
}
