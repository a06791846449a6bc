//! The game's own types arrive as they were sent, or an event names them.

use std::collections::{HashMap, HashSet};

use prowess::GameData;
use prowess::net::{ClientEvent, EncodeError, ServerConfig, ServerEvent};
use prowess::prelude::*;
use serde::{Deserialize, Serialize};

use crate::stage::{Stage, round_trip, tags};

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Hands {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    right: Option<u8>,
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
#[serde(tag = "kind")]
enum Banner {
    #[default]
    Plain,
}

/// As a type of another crate may be.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
enum Gait {
    #[serde(skip)]
    #[allow(dead_code)]
    Unknown,
    #[default]
    Walk,
    Run,
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Legs(Gait);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Flat {
    #[serde(flatten)]
    rest: HashMap<String, u8>,
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Notes(Flat);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Seen(HashSet<u32>);

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Bag(HashMap<u32, Option<u32>>, Seen, Vec<()>);

fn joined() -> Stage {
    let mut stage = Stage::new(ServerConfig::default(), round_trip(0));
    stage.run(30);
    stage
}

fn server_error(stage: &mut Stage) -> Option<EncodeError> {
    std::iter::from_fn(|| stage.rig.server.poll_event()).find_map(|event| match event {
        ServerEvent::Unsendable { error, .. } => Some(error),
        _ => None,
    })
}

/// Sends a value down as state and up as input. It must arrive whole, or not at all.
fn errors<T: GameData + Default + PartialEq + std::fmt::Debug>(
    value: T,
) -> [Option<EncodeError>; 2] {
    let mut stage = joined();
    let hero = stage.hero;
    *stage.rig.system.state_mut(hero).unwrap() = value.clone();
    stage.run(30);
    let down = server_error(&mut stage);
    assert_eq!(stage.client().state(hero), down.is_none().then_some(&value));

    let mut stage = joined();
    stage.rig.server.accept_input::<T>(|_| true);
    stage.client().set_input(hero, value.clone()).unwrap();
    stage.run(30);
    let up = stage.client_events().into_iter().find_map(|event| match event {
        ClientEvent::Unsendable { error, .. } => Some(error),
        _ => None,
    });
    assert_eq!(stage.rig.system.state(hero), up.is_none().then_some(&value));
    [down, up]
}

fn is_unreadable(error: Option<EncodeError>, wanted: &str) -> bool {
    matches!(error, Some(EncodeError::Unreadable { name, .. }) if name == wanted)
}

#[test]
fn a_value_that_would_be_misread_is_refused_by_name() {
    let named = |errors: [_; 2], name| errors.iter().all(|&error| is_unreadable(error, name));
    assert!(named(errors(Hands { left: None, right: Some(1) }), "Hands"));
    assert!(named(errors(Banner::Plain), "Banner"));
    assert!(named(errors(Legs(Gait::Walk)), "Legs"));
    for error in errors(Notes::default()) {
        assert!(matches!(error, Some(EncodeError::Unserializable { name: "Notes", .. })));
    }
}

#[test]
fn a_value_that_reads_back_is_sent_whatever_its_order() {
    assert_eq!(errors(Hands { left: Some(1), right: Some(2) }), [None; 2]);
    let items = (0..32_u32).map(|item| (item, item.checked_sub(16))).collect();
    assert_eq!(errors(Bag(items, Seen((0..32).collect()), vec![(); 200])), [None; 2]);
}

#[ability(input = tags::Input::Fire)]
struct Stroll;

#[script]
impl Ability for Stroll {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let gait = Gait::Walk;
        cx.wait(secs(5.0)).await;
        cx.emit(gait);
        Ok(())
    }
}

#[test]
fn a_scripts_local_that_would_be_misread_is_refused_by_its_abilitys_name() {
    let mut stage = Stage::with(Stroll);
    stage.tap();
    stage.run(60);
    assert!(is_unreadable(server_error(&mut stage), "Stroll"));
}
