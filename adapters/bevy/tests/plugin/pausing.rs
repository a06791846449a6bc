//! Input while the game stands still.

use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::game::*;
use crate::rig::*;

const JAB: KeyCode = KeyCode::KeyJ;
const CHARGE: KeyCode = KeyCode::KeyC;

#[derive(Resource)]
struct Paused;

type Gate = fn(&mut App);

fn playing(paused: Option<Res<Paused>>) -> bool {
    paused.is_none()
}

fn gate_input(app: &mut App) {
    app.configure_sets(PreUpdate, ProwessSystems::Input.run_if(playing));
}

fn gate_simulation(app: &mut App) {
    app.configure_sets(FixedUpdate, ProwessSystems::Simulate.run_if(playing));
}

fn gate_step(app: &mut App) {
    app.configure_sets(ProwessTick, TickSystems::Step.run_if(playing));
}

fn gate_both(app: &mut App) {
    app.add_plugins((gate_input, gate_simulation));
}

/// A player who holds a charge.
fn player(gate: Gate) -> (App, Entity) {
    let mut app = app_with(gate);
    let keys = InputBindings::new()
        .button(JAB, tags::Input::Jab)
        .button(CHARGE, tags::Input::Charge)
        .axis(AxisSource::WASD, tags::Input::Move)
        .axis_action(AxisSource::ARROWS, tags::Action::Space);
    let hero = app.fighter((Transform::default(), keys));
    app.key(CHARGE, true);
    app.frames(1);
    (app, hero)
}

#[test]
fn a_run_condition_ignores_presses_and_keeps_releases() {
    for gate in [gate_simulation as Gate, gate_step, gate_both] {
        let (mut app, hero) = player(gate);
        app.insert_resource(Paused).key(CHARGE, false);
        for steps in [0, 1, 3, 0] {
            app.tap(JAB);
            app.prowess().press(hero, tags::Input::Jab).unwrap();
            app.frame(steps);
        }
        app.world_mut().remove_resource::<Paused>();
        app.tap(JAB);
        app.frames(20);
        assert_eq!(app.value(hero, Vitals::JABS), 1.0);
        assert!(!app.prowess().is_running(hero, Charge));
    }
}

#[test]
fn what_is_held_at_the_end_of_a_pause_counts() {
    for gate in [gate_simulation as Gate, gate_step, gate_both] {
        let (mut app, hero) = player(gate);
        let config =
            InputConfig::new(tags::Config::OnFoot).ability(tags::Action::Space, tags::Input::Jab);
        app.command(hero, |hero| {
            _ = hero.with_actor(|system, actor| system.add_input_config(actor, config))
        });
        app.insert_resource(Paused).key(KeyCode::ArrowUp, true);
        app.frames(5);
        // As a change of state does, the pause ends between `PreUpdate` and the fixed steps.
        app.add_systems(FixedFirst, |mut commands: Commands| commands.remove_resource::<Paused>());
        app.frame(3);
        app.frames(3);
        assert!(app.prowess().is_running(hero, Charge));
        assert_eq!(app.value(hero, Vitals::JABS), 1.0);
    }
}

#[test]
fn a_game_that_goes_on_without_reading_the_devices_lets_go_of_them() {
    let (mut app, hero) = player(gate_input);
    app.key(KeyCode::KeyD, true);
    app.frames(1);
    app.insert_resource(Paused).frames(2);
    let stopped_at = app.place(hero);
    app.frames(5);
    assert_eq!((app.prowess().is_running(hero, Charge), app.place(hero)), (false, stopped_at));
}

#[test]
fn paused_time_ignores_the_games_own_presses_and_keeps_those_from_before() {
    let (mut app, hero) = player(|_| {});
    app.tap(JAB);
    app.frame(0);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.prowess().press(hero, tags::Input::Jab).unwrap();
    app.frames(3);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.frames(3);
    assert_eq!(app.value(hero, Vitals::JABS), 1.0);
}
