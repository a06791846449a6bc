//! When cues play, what they carry, and who handles them.

use prowess::Event;
use prowess::cue::CuePhase::{Active, Executed, Removed, Started};
use prowess::cue::CueRouter;
use prowess::prelude::*;

use crate::rig::tags::Fx;
use crate::rig::*;

#[effect(
    duration = secs(2.0),
    period = secs(1.0),
    stacking = Stacking::by_target(3),
    modifiers = [add(Stats::HEALTH, -10.0)],
    cues = [Fx::Bubbles],
)]
struct Poison;

#[test]
fn a_lasting_cue_starts_once_executes_on_each_hit_and_stops_once() {
    let (mut rig, ..) = rig();
    rig.give(Poison);
    rig.give(Poison);
    rig.until(3.0);
    let cues = rig.cues();
    let phases: Vec<_> = cues.iter().map(|cue| cue.phase).collect();
    assert_eq!(phases, [Started, Active, Executed, Executed, Removed]);
    assert_eq!(cues[0].key, cues[4].key);
    assert_ne!(cues[2].key, cues[3].key);
}

#[test]
fn a_late_viewer_gets_only_the_loop() {
    let (mut rig, hero, _) = rig();
    rig.give(Poison);
    assert_eq!(rig.active_cues(hero).map(|cue| cue.phase).collect::<Vec<_>>(), [Active]);
}

#[effect(cues = [Fx::Hit::Fire], modifiers = [add(Stats::HEALTH, -500.0).unless(&[tags::Status::Wet])])]
struct Scorch;

#[test]
fn a_cue_carries_its_source_its_place_and_the_real_change() {
    let (mut rig, hero, foe) = rig();
    rig.give(EffectSpec::new(Scorch).with_source(foe).with_place([1.0, 2.0, 3.0]));
    let [Cue { actor, tag, source, magnitude, place, .. }] = rig.cues()[..] else { panic!() };
    assert_eq!((actor, tag, source), (hero, Fx::Hit::Fire, Some(foe)));
    assert_eq!((magnitude, place), (-100.0, Some([1.0, 2.0, 3.0])));
}

#[test]
fn no_cue_plays_if_there_are_modifiers_and_none_ran() {
    #[effect(cues = [Fx::Hit])]
    struct Flash;

    let (mut rig, hero, _) = rig();
    rig.add_tag(hero, tags::Status::Wet).unwrap();
    rig.give(Scorch);
    assert_eq!(rig.phases(), []);
    rig.give(Flash);
    assert_eq!(rig.phases(), [Executed]);
}

#[test]
fn despawning_the_poisoned_gives_one_death_one_stop_and_no_more_hits() {
    let (mut rig, hero, _) = rig();
    rig.set(Stats::HEALTH, 5.0);
    rig.give(Poison);
    let mut deaths = 0;
    for _ in 0..50 {
        rig.step(&());
        for event in rig.events() {
            if let Event::AttributeChanged { new: 0.0, .. } = event {
                deaths += 1;
                rig.despawn(hero).unwrap();
            }
        }
    }
    assert_eq!((deaths, rig.phases()), (1, vec![Started, Active, Executed, Removed]));
}

#[test]
fn a_loop_stops_with_the_avatar_and_returns_with_the_next() {
    let (mut rig, hero, _) = rig();
    let id = rig.give(Poison);
    rig.respawn(hero).unwrap();
    rig.detach(hero).unwrap();
    rig.remove_effect(id).unwrap();
    assert_eq!(rig.phases(), [Started, Active, Removed, Active, Removed]);
}

#[test]
fn a_cue_goes_to_the_most_specific_handler_and_then_upwards_unless_overridden() {
    let router = CueRouter::new()
        .on(tags::Fx, "any")
        .on(Fx::Hit::Fire, "fire")
        .overriding(Fx::Hit::Ice, "ice");
    let route = |tag| router.route(tag).copied().collect::<Vec<_>>();
    assert_eq!(route(Fx::Hit::Fire), ["fire", "any"]);
    assert_eq!(route(Fx::Hit::Ice), ["ice"]);
    assert_eq!(route(Fx::Bubbles), ["any"]);
    assert!(route(tags::Status).is_empty());
}
