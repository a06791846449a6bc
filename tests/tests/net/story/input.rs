//! Held keys and presses mean online what they mean offline.

use prowess::Event;
use prowess::input::InputPhase;
use prowess::prelude::*;

use super::{Twins, scripted};
use crate::stage::{Stage, events, messages, tags};

scripted!(
    Minigun(
        input = tags::Input::Fire,
        activation = Activation::WhileInputActive,
        cooldown = millis(100)
    ),
    |cx| {
        cx.emit("shot");
        Ok(())
    }
);

fn armed() -> Twins {
    let mut twins = Twins::with([Minigun.into()]);
    let config = InputConfig::new(tags::Input)
        .ability(tags::Input::Key, tags::Input::Fire)
        .native(tags::Fx::Spark, tags::Fx::Flames);
    twins.on_client(|system, hero| system.add_input_config(hero, config.clone()).unwrap());
    twins
}

/// Reports the trigger and the stick on every frame, and counts the server's and the offline shots.
fn hold(twins: &mut Twins, frames: u32) -> [usize; 2] {
    for _ in 0..frames {
        for action in [tags::Input::Key, tags::Fx::Spark] {
            twins.on_client(|system, hero| system.set_action(hero, action, true).unwrap());
        }
        twins.run(1);
    }
    [&mut twins.stage.rig.system, &mut twins.offline].map(|it| messages::<&str>(it).len())
}

fn native_edges(system: &mut AbilitySystem) -> Vec<InputPhase> {
    let phases = events(system).into_iter().filter_map(|event| match event {
        Event::NativeInput { phase, .. } if phase != InputPhase::Held => Some(phase),
        _ => None,
    });
    phases.collect()
}

#[test]
fn an_action_that_is_held_through_a_respawn_fires_again() {
    let mut twins = armed();
    hold(&mut twins, 60);
    twins.on_server(|system, hero| system.respawn(hero).unwrap());
    hold(&mut twins, 30);
    assert_eq!(hold(&mut twins, 60), [10; 2]);
    assert_eq!(native_edges(twins.stage.client()), native_edges(&mut twins.offline));
}

#[test]
fn a_press_does_not_outlive_its_avatar_and_the_next_one_counts() {
    let mut twins = armed();
    for _ in 0..2 {
        twins.on_client(|system, hero| system.press(hero, tags::Input::Fire).unwrap());
        twins.run(30);
        assert!(twins.stage.rig.system.is_held(twins.hero, tags::Input::Fire));
        twins.on_server(|system, hero| system.respawn(hero).unwrap());
        twins.run(30);
        assert!(!twins.stage.client().is_held(twins.hero, tags::Input::Fire));
    }
}

#[test]
fn an_action_that_is_held_through_a_change_of_owner_fires_again() {
    for away in [0, 30] {
        let mut twins = armed();
        hold(&mut twins, 60);
        for owner in [None, Some(twins.stage.player)] {
            let rig = &mut twins.stage.rig;
            rig.server.set_owner(&mut rig.system, twins.hero, owner).unwrap();
            hold(&mut twins, if owner.is_some() { 30 } else { away });
        }
        assert_eq!(hold(&mut twins, 60), [10; 2]);
    }
}

#[test]
fn after_a_load_on_the_server_a_key_is_as_the_player_has_it() {
    let mut twins = armed();
    let up = twins.stage.rig.system.save().unwrap();
    hold(&mut twins, 60);
    let down = twins.stage.rig.system.save().unwrap();
    twins.stage.rig.system.load(&up, &Default::default()).unwrap();
    hold(&mut twins, 30);
    assert_eq!(hold(&mut twins, 60), [10; 2]);

    twins.on_client(|system, hero| system.release_all(hero).unwrap());
    twins.run(30);
    twins.stage.rig.system.load(&down, &Default::default()).unwrap();
    twins.run(30);
    assert!(!twins.stage.rig.system.is_held(twins.hero, tags::Input::Fire));
}

#[test]
fn a_key_that_only_the_server_holds_is_released() {
    let mut twins = armed();
    let (hero, stage) = (twins.hero, &mut twins.stage);
    stage.rig.system.press(hero, tags::Input::Fire).unwrap();
    stage.run(60);
    assert!(!stage.rig.system.is_held(hero, tags::Input::Fire));
}

macro_rules! toggles {
    ($($name:ident($($argument:tt)*)),*) => {$(
        scripted!($name(input = tags::Input::Fire, $($argument)*), |cx| {
            cx.wait_press().await;
            Ok(())
        });
    )*};
}

toggles!(
    Stance(),
    BufferedStance(input_buffer = millis(300)),
    ServerStance(net = NetPolicy::Server)
);

fn stances() -> [Grant; 3] {
    [Stance.into(), BufferedStance.into(), ServerStance.into()]
}

fn is_on(stage: &Stage) -> bool {
    stage.rig.system.runs(stage.hero).next().is_some()
}

#[test]
fn a_press_that_was_to_stop_an_ability_does_not_start_it() {
    for stance in stances() {
        // The server cancels it from just before the client could know until the press has come.
        for (before, after) in
            (1..6).map(|before| (before, 0)).chain((0..14).map(|after| (0, after)))
        {
            for is_in_step in [false, true] {
                let mut stage = Stage::with(stance.clone());
                let hero = stage.hero;
                let cancel = |stage: &mut Stage| {
                    if !is_in_step {
                        stage.rig.system.cancel_all(hero);
                    }
                    stage.rig.step_with(|machine| {
                        if is_in_step && machine.client.is_none() {
                            machine.system.cancel_all(hero);
                        }
                    });
                };
                stage.tap();
                stage.run(40);
                assert!(is_on(&stage));
                if before > 0 {
                    cancel(&mut stage);
                    stage.run(before - 1);
                }
                stage.tap();
                stage.run(after);
                if before == 0 {
                    cancel(&mut stage);
                }
                stage.run(40);
                assert!(!is_on(&stage), "{stance:?} {before} {after} {is_in_step}");
                stage.tap();
                stage.run(20);
                assert!(is_on(&stage));
            }
        }
    }
}

#[test]
fn a_press_that_was_to_start_an_ability_does_not_stop_it() {
    for stance in stances() {
        for after in 0..6 {
            let mut stage = Stage::with(stance.clone());
            stage.tap();
            stage.run(after);
            stage.rig.system.activate(stage.hero, stance.ability(), &()).unwrap();
            stage.run(60);
            assert!(is_on(&stage), "{stance:?} {after}");
            stage.tap();
            stage.run(40);
            assert!(!is_on(&stage), "{stance:?} {after}");
        }
    }
}

#[test]
fn quick_presses_switch_an_ability_as_they_do_offline() {
    for stance in stances() {
        for (presses, pause) in [(2, 1), (3, 1), (3, 8), (4, 8), (5, 5)] {
            let mut stage = Stage::with(stance.clone());
            stage.tap();
            stage.run(40);
            for _ in 0..presses {
                stage.tap();
                stage.run(pause);
            }
            stage.run(40);
            assert_eq!(is_on(&stage), presses % 2 == 0, "{stance:?} {presses} {pause}");
        }
    }
}

scripted!(Feint(input = tags::Input::Fire), |cx| {
    cx.wait_press().or(cx.wait(ticks(20))).await;
    Ok(())
});

#[test]
fn a_press_on_the_tick_on_which_a_run_ends_starts_the_next() {
    for pause in 18..23 {
        let mut twins = Twins::with([Feint.into()]);
        for _ in 0..2 {
            twins.on_client(|system, hero| system.press(hero, tags::Input::Fire).unwrap());
            twins.on_client(|system, hero| system.release(hero, tags::Input::Fire).unwrap());
            twins.run(pause);
        }
        twins.run(60);
        assert_eq!(twins.story().starts, if pause < 20 { 1 } else { 2 });
        assert_eq!(twins.stage.corrections(), 0);
    }
}
