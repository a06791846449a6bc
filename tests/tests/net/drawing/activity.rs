//! Timelines and cast bars of runs that a client does not have.

use prowess::Event;
use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess_tests::Unread;

use super::{Fight, art, everywhere};
use crate::stage::{Vitals, tags};

const SWEEP: Timeline = Timeline::new(art::Sweep, secs(6.0), &[]);
const STARTED: &str = "timeline Sweep started";
const STOPPED: &str = "timeline Sweep stopped";

#[script]
async fn chant(cx: &mut AbilityContext<'_>) {
    cx.play_at_rate(SWEEP.starting_at(secs(1.0)), 2.0);
    cx.wait(secs(2.0)).labelled(art::Chant).await;
}

#[ability(input = tags::Input::Fire, blocked_by = [tags::Status::Stunned])]
struct PredictedChant;

#[script]
impl Ability for PredictedChant {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        chant(cx).await;
        Ok(())
    }
}

#[ability(input = tags::Input::Fire, net = NetPolicy::Server)]
struct ServerChant;

#[script]
impl Ability for ServerChant {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        chant(cx).await;
        Ok(())
    }
}

#[ability(input = tags::Input::Fire, net = NetPolicy::Local)]
struct LocalChant;

#[script]
impl Ability for LocalChant {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        chant(cx).await;
        Ok(())
    }
}

fn is_timeline(event: &Event) -> bool {
    matches!(event, Event::TimelineStarted { .. } | Event::TimelineStopped { .. })
}

/// Half a second into the hero's cast, with a correction on the way.
fn casting(ability: impl Into<Grant>) -> Fight {
    let mut fight = Fight::new();
    fight.grant(ability);
    fight.stage.tap();
    fight.stage.run(15);
    fight.stage.rig.system.set_base(fight.stage.hero, Vitals::HEALTH, 5.0).unwrap();
    fight.stage.run(15);
    fight
}

/// The actor's cast bars, each with its ability and how many ticks are left.
fn bars(system: &AbilitySystem, actor: ActorId) -> Vec<(AbilityRef, Tag, u64)> {
    let bars = system.runs(actor).filter_map(|run| Some((run.ability(), run.progress()?)));
    bars.map(|(ability, (label, progress))| (ability, label, progress.left.ticks())).collect()
}

#[test]
fn every_machine_shows_a_cast_and_its_timeline_until_they_end() {
    for ability in [Grant::from(PredictedChant), ServerChant.into()] {
        let name = ability.ability();
        let mut fight = casting(ability);
        let hero = fight.stage.hero;
        let [server, owner, _, bystander] = fight.each(|system| bars(system, hero));
        let behind = fight.stage.rig.system.tick()
            - fight.stage.rig.seat(fight.bystander).client.server_tick();
        assert_eq!(bystander, [(name, art::Chant, server[0].2 + behind)]);
        assert!(matches!(owner[..], [(_, art::Chant, 60..120)]), "{owner:?}");
        let runs = fight.each(|system| system.timeline(hero).unwrap().run());
        assert_eq!(runs, [runs[0]; 4]);

        fight.stage.run(180);
        assert_eq!(fight.each(|system| system.runs(hero).count()), [0; 4]);
        assert_eq!(fight.each(|system| system.timeline(hero).is_some()), [false; 4]);
        assert_eq!(fight.told(is_timeline), everywhere(&[STARTED]));
    }
}

#[test]
fn a_cancelled_cast_stops_once_on_every_machine_whoever_cancels_it() {
    for ability in [Grant::from(PredictedChant), ServerChant.into()] {
        for by_client in [true, false] {
            let mut fight = casting(ability.clone());
            let (hero, stage) = (fight.stage.hero, &mut fight.stage);
            let predicts = ability.ability().is(PredictedChant);
            let system = if by_client && predicts { stage.client() } else { &mut stage.rig.system };
            assert_eq!(system.cancel_all(hero), 1);
            fight.stage.run(30);
            assert_eq!(fight.each(|system| system.timeline(hero).is_some()), [false; 4]);
            assert_eq!(fight.each(|system| bars(system, hero).len()), [0; 4]);
            assert_eq!(fight.told(is_timeline), everywhere(&[STARTED, STOPPED]));
        }
    }
}

#[test]
fn a_rejected_cast_stops_on_its_owner() {
    let mut fight = Fight::new();
    fight.grant(PredictedChant);
    fight.stage.rig.system.add_tag(fight.stage.hero, tags::Status::Stunned).unwrap();
    fight.stage.tap();
    fight.stage.run(60);
    assert_eq!(fight.told(is_timeline), [vec![], vec![STARTED, STOPPED], vec![], vec![]]);
}

#[test]
fn an_owner_is_told_of_a_predicted_timeline_that_the_server_began() {
    let mut fight = Fight::new();
    fight.grant(PredictedChant);
    fight.stage.rig.system.activate(fight.stage.hero, PredictedChant, &()).unwrap();
    fight.stage.run(60);
    assert_eq!(fight.told(is_timeline), everywhere(&[STARTED]));
}

#[test]
fn a_local_timeline_stays_on_its_client_and_outlasts_a_correction() {
    let mut fight = casting(LocalChant);
    let hero = fight.stage.hero;
    assert_eq!(fight.each(|system| system.timeline(hero).is_some()), [false, true, false, false]);
    fight.stage.client().cancel_all(hero);
    fight.stage.run(30);
    assert_eq!(fight.told(is_timeline), [vec![], vec![STARTED, STOPPED], vec![], vec![]]);
}

#[test]
fn a_late_joiner_starts_a_timeline_where_it_has_got_to_even_on_a_loaded_server() {
    let mut fight = Fight::new();
    let (hero, system) = (fight.stage.hero, &mut fight.stage.rig.system);
    let began = system.tick();
    system.activate_once(hero, ServerChant, &()).unwrap();
    system.load(&system.save().unwrap(), &LoadOptions::new()).unwrap();
    fight.stage.run(30);
    let latecomer = fight.stage.join();
    let start = (0..60).find_map(|_| {
        fight.stage.run(1);
        let events = fight.stage.rig.seat(latecomer).system.events();
        events.into_iter().find_map(|event| match event {
            Event::TimelineStarted { start, rate: 2.0, .. } => start,
            _ => None,
        })
    });
    let seat = fight.stage.rig.seat(latecomer);
    assert_eq!(start, Some(ticks(60 + 2 * (seat.client.server_tick() - began))));
    assert_eq!(bars(&seat.system, hero).len(), 1);
}

#[ability(net = NetPolicy::Server)]
struct Twitch;

#[script]
impl Ability for Twitch {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.play(Timeline::new(art::Sweep, ticks(1), &[]));
        Ok(())
    }
}

#[test]
fn a_timeline_between_two_sends_is_shown_but_not_to_a_late_joiner() {
    let mut fight = Fight::new();
    for _ in 0..3 {
        fight.stage.rig.system.activate_once(fight.stage.hero, Twitch, &()).unwrap();
        fight.stage.run(20);
    }
    assert_eq!(fight.told(is_timeline), everywhere(&[STARTED; 3]));
    let latecomer = fight.stage.join();
    fight.stage.run(60);
    assert!(!fight.stage.rig.seat(latecomer).system.events().iter().any(is_timeline));
}
