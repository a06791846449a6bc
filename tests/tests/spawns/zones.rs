//! Who enters a zone, and who leaves it.

use crate::stage::tags::Status;
use crate::stage::*;

#[effect(infinite, stacking = Stacking::by_target(1), grants = [Status::Slowed])]
struct Slow;

/// Slows those inside, and counts on its instigator who has entered and left.
#[ability(activation = Activation::OnSpawn)]
struct Mire {
    zone: Zone,
}

#[script]
impl Ability for Mire {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        while let Ok(change) = cx.wait_target(self.zone.clone(), CustomMulti).await {
            for actor in change.actors() {
                cx.hold_on(actor, Slow);
                cx.send_event(cx.instigator(), GameplayEvent::new(tags::Boom).with_magnitude(1.0));
            }
            for actor in change.left() {
                cx.release_on(actor);
                cx.send_event(cx.instigator(), GameplayEvent::new(tags::Boom).with_magnitude(-1.0));
            }
        }
        Ok(())
    }
}

abilities! { cast
    TwoMires |cx| {
        for x in [10.0, 14.0] {
            cx.spawn(SpawnSpec::of(Mire { zone: Zone::new(3.0) }).at([x, 0.0, 0.0]));
        }
    }
}

/// How many have entered, and how many have left.
fn traffic(stage: &Stage) -> [usize; 2] {
    [1.0, -1.0].map(|way| {
        stage.count(0, |it| matches!(it, Event::Gameplay { event, .. } if event.magnitude() == way))
    })
}

fn is_slowed(stage: &Stage, actor: ActorId) -> bool {
    stage.rig.system.has_tag(actor, Status::Slowed)
}

#[test]
fn an_actor_in_two_zones_is_slowed_until_it_dies_and_leaves_each_once() {
    let deaths: [fn(&mut AbilitySystem, ActorId); 2] =
        [|system, foe| system.detach(foe).unwrap(), |system, foe| system.despawn(foe).unwrap()];
    for die in deaths {
        in_every_mode(|stage| {
            let foe = stage.foes[0];
            stage.place(foe, [12.0, 0.0, 0.0]);
            stage.equip(TwoMires);
            stage.cast();
            assert_eq!((traffic(stage), is_slowed(stage, foe)), ([2, 0], true));
            stage.place(foe, [16.0, 0.0, 0.0]);
            stage.run(500);
            let is_lost = |it: &Event| matches!(it, Event::TagChanged { new: 0, .. });
            assert_eq!((traffic(stage), stage.count(0, is_lost)), ([2, 1], 0));
            die(stage.system(), foe);
            stage.run(500);
            assert_eq!((traffic(stage), is_slowed(stage, foe)), ([2, 2], false));
        });
    }
}

#[test]
fn an_aura_follows_its_owner_for_as_long_as_it_takes_and_is_no_aiming() {
    in_every_mode(|stage| {
        let (hero, foe) = (stage.hero, stage.foes[0]);
        stage.equip(Mire { zone: Zone::new(3.0) });
        stage.system().cancel_targeting(hero).unwrap();
        stage.run(if stage.rig.seats.is_empty() { 100 } else { 70_000 });
        assert!(!stage.system().is_aiming(hero));
        for (z, is_inside) in [(98.0, true), (90.0, false), (101.0, true)] {
            stage.place(hero, [0.0, 0.0, z]);
            stage.run(100);
            assert_eq!(is_slowed(stage, foe), is_inside);
        }
    });
}

#[test]
fn everyone_leaves_a_zone_whose_life_is_over_or_whose_anchor_is_gone() {
    for lasts in [true, false] {
        let mut stage = Stage::new(Mode::Saved);
        let [anchor, near, _] = stage.foes;
        stage.place(near, [0.0, 0.0, 101.0]);
        let zone = Zone::new(3.0).following(anchor);
        stage.equip(Mire { zone: if lasts { zone } else { zone.lasting(secs(1.0)) } });
        stage.run(500);
        if lasts {
            stage.system().despawn(anchor).unwrap();
        }
        stage.run(1000);
        assert_eq!(traffic(&stage), [2, 2]);
        assert!(!stage.rig.system.abilities(stage.hero).any(|mire| mire.is_running()));
    }
}

#[test]
fn a_zone_that_is_despawned_lets_go_of_those_inside() {
    let mut stage = Stage::new(Mode::Offline);
    stage.place(stage.foes[0], [8.0, 0.0, 0.0]);
    stage.equip(TwoMires);
    stage.cast();
    let zone = stage.alive()[0];
    assert!(is_slowed(&stage, stage.foes[0]));
    stage.system().despawn(zone).unwrap();
    assert!(!is_slowed(&stage, stage.foes[0]));
}

abilities! {
    Cleave(input = tags::Key) |cx| {
        while let Ok(hit) = cx.wait_target(Hitbox::new(2.0, secs(1.0)), CustomMulti).await {
            cx.apply(&hit, Wound);
        }
    }
}

#[test]
fn a_claim_that_someone_has_left_lets_no_series_strike_that_one_again() {
    let mut stage = Stage::new(Mode::Offline);
    let (hero, foe) = (stage.hero, stage.foes[0]);
    stage.place(foe, [1.0, 0.0, 0.0]);
    stage.equip(Cleave);
    let run = stage.rig.system.activate(hero, Cleave, &stage.rig.game).unwrap();
    let mut claim = serde_json::to_value(TargetData::default()).unwrap();
    claim["left"] = serde_json::json!([foe]);
    stage.system().claim_targets(run, serde_json::from_value(claim).unwrap(), None).unwrap();
    stage.run(2000);
    assert_eq!(stage.victims(), [foe]);
}
