//! Prediction and replication, over simulated links.

use std::time::Duration;

use prowess::net::{ClientEvent, LinkConditions, Rig, ServerConfig};
use prowess::prelude::*;

#[gameplay_tags]
mod tags {
    enum Input {
        Fire,
    }
    enum Status {
        Burning,
    }
}

#[attributes]
struct Vitals {
    #[attribute(default = 100.0)]
    health: f32,
    #[attribute(default = 100.0)]
    mana: f32,
}

#[effect(
    duration = secs(3.0),
    period = secs(1.0),
    grants = [tags::Status::Burning],
    modifiers = [add(Vitals::HEALTH, -5.0)],
)]
struct Burn;

#[ability(input = tags::Input::Fire, cost = [spend(Vitals::MANA, 20.0)], cooldown = secs(1.5))]
struct Fireball;

#[script]
impl Ability for Fireball {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(LineTrace::new(30.0), Confirmation::UserConfirmed).await?;
        cx.wait(millis(250)).await;
        cx.apply(&targets, Burn);
        Ok(())
    }
}

#[test]
fn a_targeted_cast_is_instant_on_the_client_and_lands_once_on_the_server() {
    let (mut system, mut game) = (AbilitySystem::new(60), Sandbox::default());
    let (hero, goblin) = (system.spawn(), system.spawn());
    for (actor, x) in [(hero, 0.0), (goblin, 10.0)] {
        system.add_attributes(actor, Vitals::default()).unwrap();
        game.place(actor, [x, 0.0, 0.0]);
    }
    system.grant(hero, Fireball).unwrap();
    let mut rig = Rig::new(system, game.clone(), ServerConfig::default(), 7);
    let link =
        LinkConditions::default().round_trip(Duration::from_millis(200), Duration::from_millis(30));
    let player = rig.join(game, link).unwrap();
    rig.server.set_owner(&mut rig.system, hero, player).unwrap();
    (0..120).for_each(|_| rig.step());

    rig.seat(player).system.press(hero, tags::Input::Fire).unwrap();
    rig.step();
    assert_eq!(rig.seat(player).system.value(hero, Vitals::MANA), Ok(80.0));
    assert_eq!(rig.system.value(hero, Vitals::MANA), Ok(100.0));

    (0..30).for_each(|_| rig.step());
    rig.seat(player).system.confirm(hero).unwrap();
    (0..300).for_each(|_| rig.step());
    assert_eq!(rig.system.value(goblin, Vitals::HEALTH), Ok(85.0));
    let seat = rig.seat(player);
    assert_eq!(seat.system.value(goblin, Vitals::HEALTH), Ok(85.0));
    assert_eq!(seat.client.stats().corrections, 0);
    let events = std::iter::from_fn(|| seat.client.poll_event());
    assert_eq!(events.filter(|event| matches!(event, ClientEvent::Confirmed { .. })).count(), 1);
}
