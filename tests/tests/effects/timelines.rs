//! Beats, turns and marker timelines in scripts.

use prowess::prelude::*;
use prowess::{Event, Fault};

use crate::rig::tags::Anim;
use crate::rig::*;

#[ability]
struct Drum {
    period: Span,
}

#[script]
impl Ability for Drum {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            cx.every(self.period).await;
            cx.emit(cx.system().tick());
        }
    }
}

#[test]
fn beats_do_not_drift_at_any_tick_rate() {
    for tick_rate in [7, 30, 60, 128] {
        let (mut rig, ..) = rig_at(tick_rate);
        rig.start(Drum { period: micros(92_308) });
        rig.until(61.0);
        let due = (1..=650).map(|beat| (beat * 92_308 * u64::from(tick_rate)).div_ceil(1_000_000));
        assert_eq!(rig.heard::<u64>()[..650], due.collect::<Vec<_>>(), "at {tick_rate} Hz");
    }
}

#[test]
fn beats_may_count_turns() {
    let (mut rig, hero, _) = rig();
    rig.start(Drum { period: turns(2) });
    let beats = [(); 4].map(|()| {
        rig.end_turn(hero).unwrap();
        rig.heard::<u64>().len()
    });
    assert_eq!(beats, [0, 1, 0, 1]);
}

#[test]
fn a_beat_that_loses_a_race_keeps_its_time() {
    #[ability]
    struct Hum;

    #[script]
    impl Ability for Hum {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            loop {
                if let Either::First(()) = cx.every(secs(1.0)).or(cx.wait(millis(300))).await {
                    cx.emit(cx.system().tick());
                }
            }
        }
    }

    let (mut rig, ..) = rig();
    rig.start(Hum);
    rig.until(3.0);
    assert_eq!(rig.heard::<u64>(), [10, 20, 30]);
}

#[test]
fn a_period_of_zero_or_an_invalid_one_ends_the_run_with_one_fault() {
    for period in [secs(0.0), turns(0), secs(-1.0), secs(f32::NAN), per_minute(0.0)] {
        let (mut rig, hero, _) = rig();
        rig.start(Drum { period });
        assert!(matches!(rig.faults()[..], [Fault::Ability { .. }]), "{period}");
        assert_eq!((rig.runs(hero).count(), rig.heard::<u64>()), (0, vec![]));
    }
}

const SWING: Timeline = Timeline::new(
    Anim::Swing,
    secs(2.0),
    &[(secs(0.4), Anim::Strike), (secs(1.6), Anim::Recover), (secs(0.8), Anim::Strike)],
);

#[ability(concurrent)]
struct Slash {
    rate: f32,
    skipped: Span,
}

impl Slash {
    fn at_rate(rate: f32) -> Self {
        Self { rate, skipped: secs(0.0) }
    }
}

#[script]
impl Ability for Slash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let mut swing = cx.play_at_rate(SWING.starting_at(self.skipped), self.rate);
        loop {
            let marker = swing.next_marker().await?;
            cx.emit((cx.system().tick(), marker));
            if marker.is_none() {
                return Ok(());
            }
        }
    }
}

#[test]
fn markers_come_in_order_at_the_rate_of_play() {
    for (rate, unit) in [(1.0, 4), (2.0, 2)] {
        let (mut rig, ..) = rig();
        rig.start(Slash::at_rate(rate));
        rig.until(3.0);
        let expected =
            [(1, Some(Anim::Strike)), (2, Some(Anim::Strike)), (4, Some(Anim::Recover)), (5, None)];
        assert_eq!(
            rig.heard::<(u64, Option<Tag>)>(),
            expected.map(|(at, marker)| (at * unit, marker))
        );
        let started =
            |event: &Event| matches!(*event, Event::TimelineStarted { timeline: Anim::Swing, .. });
        assert!(rig.events().iter().any(started));
    }
}

#[test]
fn a_timeline_may_start_part_of_the_way_in() {
    let (mut rig, ..) = rig();
    rig.start(Slash { rate: 2.0, skipped: secs(0.8) });
    rig.until(3.0);
    let expected = [(0, Some(Anim::Strike)), (4, Some(Anim::Recover)), (6, None)];
    assert_eq!(rig.heard::<(u64, Option<Tag>)>(), expected);
}

fn end_reasons(rig: &mut Rig) -> Vec<EndReason> {
    let ends = rig.events().into_iter().filter_map(|event| match event {
        Event::AbilityEnded { reason, .. } => Some(reason),
        _ => None,
    });
    ends.collect()
}

#[test]
fn a_timeline_completes_is_interrupted_or_is_cancelled() {
    let (mut rig, hero, _) = rig();
    rig.start(Slash::at_rate(1.0));
    rig.until(1.0);
    rig.cast(Slash).unwrap();
    assert_eq!(end_reasons(&mut rig), [EndReason::Aborted]);
    rig.until(3.0);
    rig.cast(Slash).unwrap();
    rig.cancel(hero, Slash);
    assert_eq!(end_reasons(&mut rig), [EndReason::Finished, EndReason::Cancelled]);
}

#[test]
fn an_unsound_rate_is_one_fault_and_interrupts_nothing() {
    for rate in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        let (mut rig, hero, _) = rig();
        let sound = rig.start(Slash::at_rate(1.0));
        rig.start(Slash::at_rate(rate));
        assert!(matches!(rig.faults()[..], [Fault::Ability { .. }]), "{rate}");
        assert_eq!(rig.runs(hero).map(|run| run.grant()).collect::<Vec<_>>(), [sound]);
    }
}

#[test]
fn shots_whose_animation_markers_never_come_time_out() {
    #[ability]
    struct Volley;

    #[script]
    impl Ability for Volley {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            match cx.wait_event(tags::Signal::Marker).or(cx.wait(secs(1.0))).await {
                Either::First(_) => cx.emit("projectile"),
                Either::Second(()) => cx.emit("timeout"),
            };
            Ok(())
        }
    }

    let (mut rig, hero, _) = rig();
    rig.grant(hero, Volley).unwrap();
    for shot in 0..10 {
        rig.cast(Volley).unwrap();
        rig.until(shot as f32 + 0.3);
        if shot % 3 != 2 {
            rig.send_event(hero, tags::Signal::Marker).unwrap();
        }
        rig.until(shot as f32 + 1.0);
    }
    let heard = rig.heard::<&str>();
    let count = |what| heard.iter().filter(|&&heard| heard == what).count();
    assert_eq!((count("projectile"), count("timeout"), rig.runs(hero).count()), (7, 3, 0));
}

#[test]
fn a_timeline_is_shown_until_its_end() {
    let (mut rig, hero, _) = rig();
    rig.start(Slash { rate: 2.0, skipped: secs(0.8) });
    rig.until(0.3);
    let playing = rig.timeline(hero).unwrap();
    assert_eq!((playing.name(), playing.rate()), (Anim::Swing, 2.0));
    assert_eq!((playing.playhead().secs(), playing.progress().fraction()), (1.4, 0.5));
    rig.until(0.6);
    assert!(rig.timeline(hero).is_none());
    assert!(!rig.events().iter().any(|event| matches!(event, Event::TimelineStopped { .. })));
}

#[test]
fn a_timeline_stops_with_a_cancelled_run_unless_another_has_replaced_it() {
    let (mut rig, hero, _) = rig();
    rig.start(Slash::at_rate(1.0));
    rig.start(Slash::at_rate(1.0));
    let last = rig.timeline(hero).unwrap().run();
    rig.cancel_all(hero);
    assert!(rig.timeline(hero).is_none());
    let stopped = rig.events().into_iter().filter_map(|event| match event {
        Event::TimelineStopped { timeline: Anim::Swing, run, .. } => Some(run),
        _ => None,
    });
    assert_eq!(stopped.collect::<Vec<_>>(), [last]);
}
