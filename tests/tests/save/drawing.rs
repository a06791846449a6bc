//! What a game draws goes on after a load in mid-cast.

use prowess::Event;
use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess_tests::Unread;

use crate::bytes::{edited, spots};
use crate::run;

#[gameplay_tags]
mod easel {
    mod Daubing {}
}

#[attributes]
struct Canvas {
    paint: f32,
}

#[effect(infinite, period = secs(1.0), modifiers = [add(Canvas::PAINT, 2.0)])]
struct Drip;

#[ability]
struct Daub;

#[script]
impl Ability for Daub {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Drip);
        let later = cx.spec(Drip);
        cx.play_at_rate(Timeline::new(easel::Daubing, secs(2.0), &[]), 2.0).finished().await?;
        cx.apply_to_self(later);
        Ok(())
    }
}

fn painter(ticks: u32) -> (AbilitySystem, ActorId) {
    let mut system = AbilitySystem::new(60);
    let painter = system.spawn();
    system.add_attributes(painter, Canvas::default()).unwrap();
    system.grant(painter, Daub).unwrap();
    system.activate(painter, Daub, &()).unwrap();
    run(&mut system, ticks);
    (system, painter)
}

fn loaded(save: &[u8]) -> AbilitySystem {
    let mut system = AbilitySystem::new(60);
    assert_eq!(system.load(save, &LoadOptions::new()).unwrap().changes(), []);
    system
}

fn abilities_of_hits(system: &mut AbilitySystem) -> Vec<Option<AbilityRef>> {
    run(system, 90);
    let events = system.events().into_iter();
    events
        .filter_map(|it| if let Event::Hit { ability, .. } = it { Some(ability) } else { None })
        .collect()
}

#[test]
fn hits_after_a_load_name_their_ability_and_the_timeline_plays_on() {
    let (system, painter) = painter(30);
    let mut system = loaded(&system.save().unwrap());
    let playing = system.timeline(painter).unwrap();
    assert_eq!((playing.name(), playing.playhead().secs()), (easel::Daubing, 1.0));
    assert_eq!(abilities_of_hits(&mut system), [Some(Daub.into()); 3]);
}

#[test]
fn a_name_that_is_only_for_show_may_be_gone() {
    let (system, painter) = painter(30);
    let mut save = system.save().unwrap();
    let paths = spots(&save).into_iter().map(|spot| spot.path);
    for path in paths.filter(|it| it.ends_with("spec.ability") || it.ends_with("$playing.name")) {
        save = edited(&save, &path, "Gone");
    }
    let mut system = loaded(&save);
    assert!(system.timeline(painter).is_none());
    assert_eq!(abilities_of_hits(&mut system), [None, None, Some(Daub.into())]);
}

#[test]
fn a_timeline_that_ended_long_ago_is_no_loss_to_a_younger_system() {
    let (system, painter) = painter(600);
    let save = system.save_actor(painter).unwrap();
    let mut young = AbilitySystem::new(60);
    let (painter, report) = young.load_actor(&save, &LoadOptions::new()).unwrap();
    assert_eq!(report.changes(), []);
    assert!(young.timeline(painter).is_none());
}
