use std::collections::BTreeMap;

use prowess::prelude::*;
use prowess::save::{LoadChange, LoadOptions, SaveError};
use prowess_examples::duel::kit::{Burn, Vitals};

use crate::{duel_at, run};

fn reloaded(system: &AbilitySystem) -> AbilitySystem {
    let mut fresh = AbilitySystem::new(system.tick_rate());
    let report = fresh.load(&system.save().unwrap(), &LoadOptions::new()).unwrap();
    assert_eq!(report.changes(), []);
    fresh
}

#[test]
fn a_fight_loaded_at_every_tick_stays_equal_to_the_unbroken_one() {
    let (mut plain, mut broken) = (duel_at(0), duel_at(0));
    for _ in 0..500 {
        broken.system = reloaded(&broken.system);
        plain.play(1).unwrap();
        broken.play(1).unwrap();
        assert_eq!(broken.system.checksum(), plain.system.checksum());
    }
    assert_eq!(broken.system.save(), plain.system.save());
}

#[test]
fn a_load_replaces_what_the_system_held_and_marks_it_as_changed() {
    let (mut early, mut late) = (duel_at(20), duel_at(900));
    (0..5).for_each(|_| _ = late.system.spawn());
    let mark = late.system.mark();
    late.system.load(&early.system.save().unwrap(), &LoadOptions::new()).unwrap();
    assert_eq!(late.system.changed_since(mark).count(), early.system.actors().count());
    early.play(300).unwrap();
    late.play(300).unwrap();
    assert_eq!(late.system.diff(&early.system), None);
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Oddments {
    nested: Vec<Option<Option<()>>>,
    wide: (u128, i128, i64, u64),
    letter: char,
    precise: f64,
    shapes: BTreeMap<(u8, bool), Shape>,
}

#[game_data]
#[derive(Debug, PartialEq)]
enum Shape {
    Dot,
    Ball(f32),
    Line(f32, f32),
    Nest { inner: Option<Box<Shape>> },
}

#[test]
fn every_form_of_the_games_data_comes_back_as_it_was() {
    let shapes =
        [Shape::Dot, Shape::Ball(-0.5), Shape::Line(1.0, 2.0), Shape::Nest { inner: None }];
    let value = Oddments {
        nested: vec![None, Some(None), Some(Some(()))],
        wide: (u128::MAX, i128::MIN, i64::MIN, u64::MAX),
        letter: 'é',
        precise: 0.1,
        shapes: (0..).map(|key| (key, true)).zip(shapes).collect(),
    };
    let mut system = AbilitySystem::new(60);
    let actor = system.spawn();
    *system.state_mut(actor).unwrap() = value.clone();
    assert_eq!(reloaded(&system).state(actor), Some(&value));
}

#[test]
fn whatever_depth_can_be_saved_can_be_loaded() {
    let mut system = AbilitySystem::new(60);
    let actor = system.spawn();
    let mut shape = Shape::Dot;
    for depth in 0.. {
        shape = Shape::Nest { inner: Some(Box::new(shape)) };
        system.state_mut::<Oddments>(actor).unwrap().shapes.insert((0, true), shape.clone());
        if let Err(error) = system.save() {
            assert!(matches!(error, SaveError::Unsaveable { .. }) && depth > 50);
            break;
        }
        assert_eq!(reloaded(&system).checksum(), system.checksum());
    }
}

#[ability]
struct Checkpoint;

#[script]
impl Ability for Checkpoint {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let result = cx.system().save();
        cx.emit(result);
        Ok(())
    }
}

#[test]
fn a_script_cannot_save() {
    let mut system = AbilitySystem::new(60);
    let actor = system.spawn();
    system.activate_once(actor, Checkpoint, &Sandbox::default()).unwrap();
    let mut results = Vec::new();
    system.take_messages::<Result<Vec<u8>, SaveError>>(&mut results);
    assert_eq!(results[0].message, Err(SaveError::InsideAbility));
}

#[test]
fn the_systems_own_tuning_wins_unless_it_has_none() {
    let tuned = |value| {
        let mut system = AbilitySystem::new(60);
        system.set_tuning(Tuning::from_values([("Speed", value)]).unwrap()).unwrap();
        system
    };
    assert_eq!(reloaded(&tuned(1.0)).tuning(), tuned(1.0).tuning());
    let mut patched = tuned(2.0);
    let report = patched.load(&tuned(1.0).save().unwrap(), &LoadOptions::new()).unwrap();
    assert!(matches!(report.changes(), [LoadChange::TuningKept { .. }]));
    assert_eq!(patched.tuning(), tuned(2.0).tuning());
}

#[test]
fn another_tick_rate_keeps_the_seconds_that_are_left_and_every_hit() {
    let mut system = AbilitySystem::new(60);
    let actor = system.spawn();
    system.add_attributes(actor, Vitals::default()).unwrap();
    run(&mut system, 1);
    let burn = system.apply(actor, Burn).unwrap();
    run(&mut system, 60);
    for rate in [7, 30, 144] {
        let mut other = AbilitySystem::new(rate);
        other.load(&system.save().unwrap(), &LoadOptions::new()).unwrap();
        run(&mut other, rate - 1);
        assert!(other.effect(burn).is_some());
        run(&mut other, 1);
        assert!(other.effect(burn).is_none());
        assert_eq!(other.value(actor, Vitals::HEALTH), Ok(94.0));
    }
}
