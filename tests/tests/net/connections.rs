//! Joining, leaving and changing hands.

use prowess::net::{BuildDifference, Client, ClientEvent, Departure, ServerConfig, ServerEvent};
use prowess::prelude::*;

use crate::stage::{Damage, Stage, Vitals, round_trip, tags};

#[ability(input = tags::Input::Fire, cost = [spend(Vitals::MANA, 10.0)], grants = [tags::Status::Casting])]
struct Chant;

#[script]
impl Ability for Chant {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(3.0)).await;
        Ok(())
    }
}

fn server_events(stage: &mut Stage) -> Vec<ServerEvent> {
    std::iter::from_fn(|| stage.rig.server.poll_event()).collect()
}

#[test]
fn a_client_that_reconnects_picks_up_its_hero_in_the_middle_of_a_cast() {
    let mut stage = Stage::with(Chant);
    stage.tap();
    stage.run(30);
    stage.rig.reconnect(stage.player);
    stage.rig.system.apply(stage.goblin, Damage { amount: 5.0 }).unwrap();
    assert_eq!(stage.client().actors().count(), 0);
    stage.run(70);
    assert_eq!(stage.has_tag(tags::Status::Casting), [true; 2]);
    assert_eq!(stage.values(stage.goblin, Vitals::HEALTH), [95.0; 2]);
    stage.run(120);
    stage.tap();
    stage.run(30);
    assert_eq!(stage.values(stage.hero, Vitals::MANA), [80.0; 2]);
}

#[test]
fn a_new_owner_commands_the_actor_and_the_old_one_no_longer_does() {
    let mut stage = Stage::with(Chant);
    let (hero, heir) = (stage.hero, stage.join());
    stage.run(90);
    stage.tap();
    stage.rig.server.set_owner(&mut stage.rig.system, hero, heir).unwrap();
    stage.run(60);
    let is_it = |event| matches!(event, ClientEvent::Yielded { actor, .. } if actor == hero);
    assert!(stage.client_events().into_iter().any(is_it));
    assert_eq!(stage.has_tag(tags::Status::Casting), [false; 2]);
    assert!(stage.client().value(hero, Vitals::MANA).is_err());

    stage.rig.seat(heir).system.press(hero, tags::Input::Fire).unwrap();
    stage.run(60);
    assert_eq!(stage.has_tag(tags::Status::Casting), [true; 2]);
}

#[test]
fn both_sides_give_up_after_a_long_silence() {
    let mut stage = Stage::new(ServerConfig::default().with_timeout(secs(2.0)), round_trip(200));
    stage.run(90);
    stage.set_uplink(round_trip(200).loss(1.0));
    stage.run(300);
    assert!(matches!(
        server_events(&mut stage)[..],
        [ServerEvent::Joined { client: came, .. }, ServerEvent::Left { client: went, reason, .. }]
            if [came, went] == [stage.player; 2] && reason == Departure::TimedOut
    ));
    let last = stage.client_events().pop();
    assert!(matches!(last, Some(ClientEvent::Lost { reason: Departure::TimedOut, .. })));
}

#[test]
fn a_client_that_was_paused_catches_up() {
    let mut stage = Stage::with(Chant);
    let seat = stage.rig.seats.pop().unwrap();
    stage.run(300);
    stage.rig.seats.push(seat);
    stage.run(90);
    assert!((6..20).contains(&(stage.rig.seats[0].system.tick() - stage.rig.system.tick())));
    stage.tap();
    stage.run(30);
    assert_eq!(stage.values(stage.hero, Vitals::MANA), [90.0; 2]);
}

#[test]
fn another_tick_rate_is_refused_at_the_handshake_and_both_sides_say_so() {
    let mut stage = Stage::new(ServerConfig::default(), round_trip(200));
    let seat = stage.rig.seat(stage.player);
    seat.system = AbilitySystem::new(30);
    seat.client = Client::new(&mut seat.system, 99);
    stage.run(90);
    let (told, logged) = (stage.client_events(), server_events(&mut stage));
    let (
        [ClientEvent::Refused { mismatch: told, .. }],
        [ServerEvent::Refused { mismatch: logged, .. }],
    ) = (&told[..], &logged[..])
    else {
        panic!("{told:?} and {logged:?}");
    };
    assert!(matches!(
        told.differences(),
        [BuildDifference::TickRate { server: 60, client: 30, .. }]
    ));
    assert_eq!(told, logged);
    assert_eq!(stage.client().actors().count(), 0);
}
