//! Clients follow a server that loads or restores, and a reconnect succeeds at any moment.

use std::time::Duration;

use prowess::net::{ClientEvent, Machine, Rig, ServerConfig, ServerEvent};
use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess::snapshot::Snapshot;

use crate::stage::{Stage, Vitals, phases, round_trip, tags};

#[ability(
    input = tags::Input::Fire,
    activation = Activation::WhileInputActive,
    cost = [spend(Vitals::MANA, 0.25)],
    cooldown = millis(100),
)]
struct Rattle;

#[script]
impl Ability for Rattle {
    async fn activate(&mut self, _: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

#[game_data]
#[derive(PartialEq)]
struct Rudder(f32);

/// Each keeps the system's present state, and gives what puts it back.
type Keeper = fn(&AbilitySystem) -> Box<dyn Fn(&mut AbilitySystem)>;

const KEEPERS: [Keeper; 3] = [
    |system| {
        let save = system.save().unwrap();
        Box::new(move |system| _ = system.load(&save, &LoadOptions::new()).unwrap())
    },
    |system| {
        let mut snapshot = Snapshot::default();
        system.snapshot(&mut snapshot);
        Box::new(move |system| system.restore(&snapshot).unwrap())
    },
    |system| {
        let copy = system.clone();
        Box::new(move |system| system.clone_from(&copy))
    },
];

fn mana(stage: &mut Stage) -> [f32; 2] {
    stage.values(stage.hero, Vitals::MANA)
}

#[test]
fn clients_follow_a_server_back_in_time_and_forward_again() {
    for keep in KEEPERS {
        let mut stage = Stage::with(Rattle);
        let (hero, goblin, early) = (stage.hero, stage.goblin, keep(&stage.rig.system));
        stage.rig.system.set_base(hero, Vitals::HEALTH, 5.0).unwrap();
        stage.rig.system.despawn(goblin).unwrap();
        let troll = stage.rig.system.spawn();
        stage.run(901);
        let late = keep(&stage.rig.system);
        for (put_back, health, other) in [(early, 100.0, goblin), (late, 5.0, troll)] {
            stage.client_events();
            put_back(&mut stage.rig.system);
            stage.run(20);
            assert_eq!(stage.values(hero, Vitals::HEALTH), [health; 2]);
            assert_eq!(stage.client().actors().collect::<Vec<_>>(), [hero, other]);
            assert!((6..20).contains(&(stage.client().tick() - stage.rig.system.tick())));
            assert!(
                (5..12)
                    .contains(&(stage.rig.system.tick() - stage.rig.seats[0].client.server_tick()))
            );
            assert!(stage.client_events().contains(&ClientEvent::Restored));
            let mut events = std::iter::from_fn(|| stage.rig.server.poll_event());
            assert!(events.any(|event| event == ServerEvent::Restored));

            let corrections = stage.corrections();
            stage.tap();
            stage.run(40);
            assert_eq!((mana(&mut stage), stage.corrections()), ([99.75; 2], corrections));
        }
    }
}

#[test]
fn a_load_gives_each_actor_its_present_owner_and_that_players_present_input() {
    for keep in KEEPERS {
        let mut stage = Stage::with(Rattle);
        let (hero, goblin) = (stage.hero, stage.goblin);
        stage.rig.server.accept_input::<Rudder>(|_| true);
        stage.client().press(hero, tags::Input::Fire).unwrap();
        stage.client().set_input(hero, Rudder(1.0)).unwrap();
        stage.run(30);
        let (put_back, [saved, _]) = (keep(&stage.rig.system), mana(&mut stage));
        stage.client().release(hero, tags::Input::Fire).unwrap();
        stage.client().set_input(hero, Rudder(-1.0)).unwrap();
        stage.rig.server.set_owner(&mut stage.rig.system, goblin, stage.player).unwrap();
        stage.run(30);
        put_back(&mut stage.rig.system);
        stage.run(60);
        assert_eq!(mana(&mut stage), [saved; 2]);
        assert!(stage.rig.system.state(hero) == Some(&Rudder(-1.0)));
        assert_eq!(stage.rig.system.controller(goblin), Ok(Controller::RemotePlayer));
        assert_eq!(stage.client().role(goblin), Ok(Role::Owner));
    }
}

#[test]
fn a_key_that_is_down_before_and_after_a_load_stays_down() {
    let mut stage = Stage::with(Rattle);
    let hero = stage.hero;
    stage.client().press(hero, tags::Input::Fire).unwrap();
    stage.run(30);
    let put_back = KEEPERS[0](&stage.rig.system);
    stage.run(30);
    put_back(&mut stage.rig.system);
    for _ in 0..60 {
        stage.run(1);
        assert!(stage.rig.system.is_held(hero, tags::Input::Fire));
    }
}

#[test]
fn a_restarted_server_holds_no_absent_players_keys_input_or_controller() {
    let mut stage = Stage::with(Rattle);
    let hero = stage.hero;
    stage.rig.server.accept_input::<Rudder>(|_| true);
    stage.client().press(hero, tags::Input::Fire).unwrap();
    stage.client().set_input(hero, Rudder(1.0)).unwrap();
    stage.run(30);
    let save = stage.rig.system.save().unwrap();

    for loads_first in [true, false] {
        let load = |system: &mut AbilitySystem| system.load(&save, &LoadOptions::new()).unwrap();
        let mut system = AbilitySystem::new(60);
        loads_first.then(|| load(&mut system));
        let mut rig = Rig::new(system, Sandbox::default(), ServerConfig::default(), 1);
        (!loads_first).then(|| load(&mut rig.system));
        rig.server.accept_input::<Rudder>(|_| true);
        let saved = rig.system.value(hero, Vitals::MANA);
        let is_adrift = |it: Machine<'_>| assert!(it.system.state::<Rudder>(hero).is_none());
        (0..60).for_each(|_| rig.step_with(is_adrift));
        assert_eq!(rig.system.value(hero, Vitals::MANA), saved);
        assert_eq!(rig.system.controller(hero), Ok(Controller::None));
    }
}

#[test]
fn one_actor_that_is_restored_gets_its_present_owner() {
    let mut stage = Stage::with(Rattle);
    let hero = stage.hero;
    stage.client().press(hero, tags::Input::Fire).unwrap();
    stage.run(30);
    let mut snapshot = Snapshot::default();
    stage.rig.system.snapshot(&mut snapshot);
    stage.rig.server.set_owner(&mut stage.rig.system, hero, None).unwrap();
    stage.rig.system.restore_actor(hero, &snapshot).unwrap();
    stage.run(1);
    assert_eq!(stage.rig.system.controller(hero), Ok(Controller::None));
    assert!(!stage.rig.system.is_held(hero, tags::Input::Fire));
}

#[test]
fn a_reconnect_succeeds_at_any_moment_and_repeats_no_command() {
    let link = round_trip(200).repeats(0.3).reordering(0.3, Duration::from_millis(300));
    for (after, again) in (0..40).flat_map(|after| [(after, 0), (after, 1 + after % 9)]) {
        let mut stage = Stage::new(ServerConfig::default(), link);
        let hero = stage.hero;
        stage.rig.system.grant(hero, Rattle).unwrap();
        for pause in [after, again] {
            stage.run(pause);
            stage.rig.reconnect(stage.player);
        }
        stage.run(100);
        stage.tap();
        stage.run(40);
        assert_eq!(mana(&mut stage), [99.75; 2], "after {after} and {again} ticks");
        stage.rig.reconnect(stage.player);
        stage.run(60);
        assert_eq!(mana(&mut stage), [99.75; 2], "after {after} and {again} ticks");
    }
}

#[test]
fn a_client_comes_back_from_an_outage_in_both_directions() {
    let mut stage = Stage::with(Rattle);
    for (link, ticks) in [(round_trip(200).loss(1.0), 420), (round_trip(200), 60)] {
        stage.rig.seats[0].down.set_conditions(link).unwrap();
        stage.set_uplink(link);
        for _ in 0..ticks {
            let health = stage.rig.system.tick().min(500) as f32;
            stage.rig.system.set_base(stage.goblin, Vitals::HEALTH, health).unwrap();
            stage.run(1);
        }
    }
    assert_eq!(stage.values(stage.goblin, Vitals::HEALTH), [500.0; 2]);
    assert!(stage.client().tick() > stage.rig.system.tick());
}

#[effect(modifiers = [add(Vitals::HEALTH, -1.0)], cues = [tags::Fx::Spark])]
struct Needling;

#[test]
fn nothing_that_a_load_undid_is_heard_after_it() {
    for before in 30..50 {
        let mut stage = Stage::new(ServerConfig::default(), round_trip(100).loss(0.3));
        stage.run(120);
        let put_back = KEEPERS[1](&stage.rig.system);
        for _ in 0..before {
            for actor in [stage.hero, stage.goblin] {
                stage.rig.system.apply(actor, Needling).unwrap();
            }
            stage.run(1);
        }
        put_back(&mut stage.rig.system);
        assert!((0..120).any(|_| {
            stage.run(1);
            phases(stage.client());
            stage.client_events().contains(&ClientEvent::Restored)
        }));
        stage.run(90);
        assert_eq!(phases(stage.client()), [], "{before}");
    }
}

#[test]
fn an_actor_that_was_hidden_when_it_died_is_hidden_when_a_load_brings_it_back() {
    let mut stage = Stage::with(Rattle);
    stage.rig.server.set_relevant(stage.goblin, stage.player, false);
    let put_back = KEEPERS[0](&stage.rig.system);
    stage.rig.system.despawn(stage.goblin).unwrap();
    stage.run(30);
    put_back(&mut stage.rig.system);
    stage.run(30);
    assert_eq!(stage.client().actors().collect::<Vec<_>>(), [stage.hero]);
}
