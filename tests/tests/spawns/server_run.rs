//! What a client shows when only the server flies a spawn, or decides against one.

use std::time::Duration;

use prowess::net::{ClientEvent, LinkConditions, Rig, ServerConfig};

use crate::stage::*;

#[ability(activation = Activation::OnSpawn, net = NetPolicy::Server)]
struct ServerMissile {
    flight: Flight,
}

#[script]
impl Ability for ServerMissile {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        while cx.wait_target(self.flight.clone(), CustomMulti).await.is_ok() {}
        Ok(())
    }
}

#[ability(input = tags::Key)]
struct LaunchServerMissile {
    flight: Flight,
}

#[script]
impl Ability for LaunchServerMissile {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.spawn(SpawnSpec::of(ServerMissile { flight: self.flight.clone() }));
        Ok(())
    }
}

#[test]
fn a_missile_that_the_server_flies_is_shown_on_its_way_and_not_past_its_target() {
    for rate in [20, 30, 60] {
        let (mut system, mut game) = (AbilitySystem::new(rate), Sandbox::default());
        let [hero, foe] = [system.spawn(), system.spawn()];
        game.place(hero, [0.0, 0.0, 6.0]);
        game.place(foe, [0.0; 3]);
        let flight = Flight::homing(foe, 15.0, secs(2.0)).only_target();
        system.grant(hero, LaunchServerMissile { flight }).unwrap();
        let mut rig = Rig::new(system, game.clone(), ServerConfig::default(), 3);
        let link = LinkConditions::default().round_trip(Duration::from_millis(150), Duration::ZERO);
        let [owner, _] = [(); 2].map(|()| rig.join(game.clone(), link).unwrap());
        rig.server.set_owner(&mut rig.system, hero, owner).unwrap();
        (0..3 * rate).for_each(|_| rig.step());

        rig.seat(owner).system.press(hero, tags::Key).unwrap();
        let mut seen = [Vec::new(), Vec::new()];
        for _ in 0..2 * rate {
            rig.step();
            for (seat, seen) in rig.seats.iter().zip(&mut seen) {
                let place = |actor| Some(seat.system.spawned(actor)?.position()?[2]);
                seen.extend(seat.system.actors().filter_map(place));
            }
        }
        for seen in seen {
            let (first, last) = (seen[0], seen[seen.len() - 1]);
            assert!(first > 5.0 && (-0.01..2.0).contains(&last), "{rate}: {seen:?}");
            assert!(seen.is_sorted_by(|early, late| early >= late), "{rate}: {seen:?}");
        }
    }
}

abilities! { cast
    BuildIfNear |cx| {
        let near = SphereOverlap::new(5.0).filter(Filter::enemies());
        if cx.wait_target(near, Confirmation::Instant).await?.actor().is_some() {
            cx.spawn(AbilitySet::new("Tower"));
        }
    }
}

#[test]
fn a_spawn_that_a_confirmed_run_does_not_make_on_the_server_is_a_correction() {
    let mut stage = Stage::new(Mode::Online);
    stage.rig.seats[0].game.place(stage.foes[0], [2.0, 0.0, 0.0]);
    stage.equip(BuildIfNear);
    let client = &mut stage.rig.seats[0].client;
    while client.poll_event().is_some() {}
    let before = client.stats().corrections;
    stage.tap();
    stage.run(2000);

    assert_eq!([0, 1].map(|machine| stage.born(machine).len()), [0, 1]);
    let seat = &mut stage.rig.seats[0];
    let events: Vec<_> = std::iter::from_fn(|| seat.client.poll_event()).collect();
    let is_corrected = matches!(
        events[..],
        [
            ClientEvent::Appeared { .. },
            ClientEvent::Confirmed { .. },
            ClientEvent::Corrected { .. }
        ]
    );
    assert!(is_corrected, "{events:?}");
    assert_eq!((seat.client.stats().corrections, spawns_in(&seat.system)), (before + 1, vec![]));
}

#[test]
fn a_flight_advances_evenly_on_each_client_between_two_sends_and_corrects_nobody() {
    for (round_trip, wait) in [100, 200].into_iter().flat_map(|it| [(it, 0), (it, 1), (it, 2)]) {
        let (mut system, mut game) = (AbilitySystem::new(60), Sandbox::default());
        let hero = system.spawn();
        game.place(hero, [0.0; 3]);
        system.grant(hero, Shoot { flight: Flight::straight(15.0, 20.0) }).unwrap();
        let mut rig = Rig::new(system, game.clone(), ServerConfig::default(), 3);
        let link =
            LinkConditions::default().round_trip(Duration::from_millis(round_trip), Duration::ZERO);
        let [owner, _] = [(); 2].map(|()| rig.join(game.clone(), link).unwrap());
        rig.server.set_owner(&mut rig.system, hero, owner).unwrap();
        (0..180 + wait).for_each(|_| rig.step());

        rig.seat(owner).system.press(hero, tags::Key).unwrap();
        let mut seen = [Vec::new(), Vec::new()];
        for _ in 0..130 {
            rig.step();
            for (seat, seen) in rig.seats.iter().zip(&mut seen) {
                let place = |actor| Some(seat.system.spawned(actor)?.position()?[0]);
                seen.extend(seat.system.actors().filter_map(place));
            }
        }
        for (seat, seen) in rig.seats.iter().zip(seen) {
            assert!(seen.len() > 75 && seen[0] < 0.75, "{seen:?}");
            assert!(
                seen[..75].windows(2).all(|it| (it[1] - it[0] - 0.25).abs() < 1e-3),
                "{seen:?}"
            );
            assert_eq!(seat.client.stats().corrections, 0);
        }
    }
}
