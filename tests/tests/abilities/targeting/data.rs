//! Target data as a value.

use prowess::prelude::*;
use prowess::target::Hit;
use serde_json::json;

use crate::targeting::rig::*;

#[game_data]
#[derive(Debug, PartialEq)]
pub enum Tile {
    Square { x: i32, y: i32 },
    Named(String),
}

#[attributes]
pub struct Body {
    #[attribute(default = 100.0)]
    pub health: f32,
}

#[effect(modifiers = [add(Body::HEALTH, -10.0)])]
pub struct Wound;

#[ability]
pub struct Shotgun;

#[script]
impl Ability for Shotgun {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let pellets = LineTrace::new(9.0).pellets(3);
        let targets = cx.wait_target(pellets, Confirmation::Instant).await?;
        cx.apply(&targets, Wound);
        Ok(())
    }
}

#[test]
fn an_actor_counts_once_however_often_it_is_named() {
    let mut rig = Rig::new();
    let crowd: Vec<_> = (0..200).map(|_| rig.system.spawn()).collect();
    let mut data: TargetData = crowd.iter().chain(&crowd).copied().collect();
    data.push_hit(Hit::on_actor(crowd[7], [0.0; 3], [0.0, 1.0, 0.0]));
    assert!(data.actors().eq(crowd));
}

#[test]
fn each_target_gets_an_effect_once() {
    let mut rig = Rig::new();
    let [near, far] = [2.0, 4.0].map(|x| rig.spawn([x, 0.0, 0.0]));
    for actor in [near, far] {
        rig.system.add_attributes(actor, Body::default()).unwrap();
    }
    rig.start(Shotgun);
    let health = |actor| rig.system.value(actor, Body::HEALTH).unwrap();
    assert_eq!([near, far].map(health), [90.0, 100.0]);
}

#[test]
fn data_with_every_kind_of_entry_survives_saving() {
    let rig = Rig::new();
    let mut data = TargetData::from_hit(Hit::on_actor(rig.hero, [1.0; 3], [0.0, 1.0, 0.0]));
    data.push_point([2.0; 3]);
    data.set_origin([3.0; 3]);
    data.push_custom(Tile::Square { x: 1, y: 2 });
    let loaded: TargetData = serde_json::from_str(&json!(data).to_string()).unwrap();
    assert_eq!(loaded, data);
    assert!(loaded.points().eq([[1.0; 3], [2.0; 3]]));
    assert!(loaded.custom::<Tile>().eq([&Tile::Square { x: 1, y: 2 }]));
}

#[test]
fn custom_entries_are_compared_by_value() {
    let holding = |tile: &Tile| {
        let mut data = TargetData::default();
        data.push_custom(tile.clone());
        data
    };
    let tiles = [
        Tile::Square { x: 1, y: 2 },
        Tile::Square { x: 2, y: 1 },
        Tile::Named("a".into()),
        Tile::Named("b".into()),
    ];
    for a in &tiles {
        assert!(tiles.iter().all(|b| (holding(a) == holding(b)) == (a == b)));
    }
}

#[test]
fn decoded_data_names_each_actor_once_and_hides_none_in_a_hit() {
    let mut rig = Rig::new();
    let struck = rig.system.spawn();
    let mut saved = json!(TargetData::from_hit(Hit::on_actor(struck, [0.0; 3], [0.0; 3])));
    saved["actors"] = json!([rig.hero, rig.hero]);
    let data: TargetData = serde_json::from_value(saved).unwrap();
    assert!(data.actors().eq([rig.hero, struck]));
}

#[ability]
pub struct Chain;

#[script]
impl Ability for Chain {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(SphereOverlap::new(9.0), Confirmation::Instant).await?;
        for actor in targets {
            log(cx, Ok(TargetData::from_actor(actor)));
            cx.next_tick().await;
        }
        Ok(())
    }
}

#[test]
fn a_loop_over_targets_can_wait() {
    let mut rig = Rig::new();
    let [far, near] = [4.0, 2.0].map(|x| rig.spawn([x, 0.0, 0.0]));
    rig.start(Chain);
    assert_eq!(rig.actors(), [Ok(vec![near])]);
    rig.step(5);
    assert_eq!(rig.actors(), [Ok(vec![near]), Ok(vec![far])]);
}
