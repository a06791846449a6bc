use bevy::prelude::*;
use bevy_prowess::prelude::*;

use crate::game::*;
use crate::rig::*;

const JAB: KeyCode = KeyCode::KeyJ;
const CHARGE: KeyCode = KeyCode::KeyC;
const SNIPE: KeyCode = KeyCode::KeyG;

fn player(bindings: impl FnOnce(InputBindings) -> InputBindings) -> (App, Entity) {
    let mut app = app();
    let keys = InputBindings::new()
        .button(JAB, tags::Input::Jab)
        .button(CHARGE, tags::Input::Charge)
        .button(SNIPE, tags::Input::Snipe);
    let hero = app.fighter((Transform::default(), OnTeam(1), bindings(keys)));
    (app, hero)
}

#[test]
fn a_press_waits_through_frames_without_a_step_and_is_not_repeated_by_several() {
    let (mut app, hero) = player(|keys| keys);
    app.key(JAB, true);
    [0, 0, 0].into_iter().for_each(|steps| app.frame(steps));
    assert_eq!(app.value(hero, Vitals::JABS), 0.0);
    [4, 4].into_iter().for_each(|steps| app.frame(steps));
    assert_eq!(app.value(hero, Vitals::JABS), 1.0);
}

#[test]
fn each_tap_counts_once_however_frames_and_steps_fall() {
    for seed in 1..=8_u64 {
        let mut state = seed;
        let mut roll = |sides: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
            (state >> 33) % sides
        };
        let (mut app, hero) = player(|keys| keys);
        let (mut down, mut taps) = (false, 0.0);
        for _ in 0..60 {
            for _ in 0..roll(5) {
                down = !down;
                taps += f32::from(down);
                app.key(JAB, down);
            }
            app.frame([0, 0, 1, 4][roll(4) as usize]);
        }
        app.frames(40);
        assert_eq!(app.value(hero, Vitals::JABS), taps, "seed {seed}");
        let actor = app.prowess().actor(hero).unwrap();
        assert_eq!(app.prowess().system().is_held(actor, tags::Input::Jab), down, "seed {seed}");
    }
}

#[test]
fn an_input_with_two_buttons_is_released_when_both_are() {
    let (mut app, hero) = player(|keys| keys.button(KeyCode::Space, tags::Input::Charge));
    app.key(CHARGE, true);
    app.frames(1);
    app.key(KeyCode::Space, true);
    app.frames(1);
    app.key(CHARGE, false);
    app.frames(1);
    assert!(app.prowess().is_running(hero, Charge));
    app.key(KeyCode::Space, false);
    app.frames(1);
    assert!(!app.prowess().is_running(hero, Charge));
}

#[test]
fn a_press_and_its_confirm_in_one_frame_both_count() {
    let (mut app, _) = player(|keys| keys.confirm(KeyCode::Enter));
    let foe = app.fighter((Transform::from_xyz(0.0, 0.0, -5.0), OnTeam(2)));
    app.tap(SNIPE);
    app.tap(KeyCode::Enter);
    app.frames(2);
    assert_eq!(app.value(foe, Vitals::HEALTH), 90.0);
}

#[test]
fn a_button_that_starts_aiming_confirms_only_on_its_next_press() {
    let (mut app, hero) = player(|keys| keys.confirm(SNIPE).cancel(KeyCode::Escape));
    let foe = app.fighter((Transform::from_xyz(0.0, 0.0, -5.0), OnTeam(2)));
    for (key, is_aiming, health) in [
        (SNIPE, true, 100.0),
        (KeyCode::Escape, false, 100.0),
        (SNIPE, true, 100.0),
        (SNIPE, false, 90.0),
    ] {
        app.tap(key);
        app.frames(3);
        assert_eq!(app.prowess().is_running(hero, Snipe), is_aiming);
        assert_eq!(app.value(foe, Vitals::HEALTH), health);
    }
}

#[test]
fn a_pause_ignores_presses_and_keeps_releases() {
    let (mut app, hero) = player(|keys| keys);
    app.key(CHARGE, true);
    app.frames(1);
    app.world_mut().resource_mut::<Time<Virtual>>().pause();
    app.key(CHARGE, false);
    app.key(JAB, true);
    app.frames(3);
    app.world_mut().resource_mut::<Time<Virtual>>().unpause();
    app.frames(3);
    assert!(!app.prowess().is_running(hero, Charge));
    assert_eq!(app.value(hero, Vitals::JABS), 0.0);
}

#[test]
fn removing_the_bindings_releases_what_they_held() {
    let (mut app, hero) = player(|keys| keys.axis(AxisSource::WASD, tags::Input::Move));
    app.key(CHARGE, true);
    app.key(KeyCode::KeyD, true);
    app.frames(1);
    app.world_mut().entity_mut(hero).remove::<InputBindings>();
    app.frames(5);
    assert!(!app.prowess().is_running(hero, Charge));
    assert_eq!(app.place(hero), Vec3::X * 0.125);
}

#[test]
fn an_axis_moves_its_actor_on_every_tick_and_no_faster_on_a_diagonal() {
    let (mut app, hero) = player(|keys| keys.axis(AxisSource::WASD, tags::Input::Move));
    app.key(KeyCode::KeyW, true);
    [0, 3, 5].into_iter().for_each(|steps| app.frame(steps));
    assert_eq!(app.place(hero), Vec3::Y);
    app.key(KeyCode::KeyA, true);
    app.frame(8);
    assert!(app.place(hero).abs_diff_eq(Vec3::Y + vec3(-1.0, 1.0, 0.0).normalize(), 1e-5));
}

#[test]
fn bindings_that_name_a_gamepad_hear_no_other() {
    let mut app = app();
    let pads = [(); 2].map(|()| app.world_mut().spawn(Gamepad::default()).id());
    let [one, two] = pads.map(|pad| {
        let bindings = InputBindings::new()
            .button(GamepadButton::South, tags::Input::Jab)
            .axis(AxisSource::LeftStick, tags::Input::Move);
        app.fighter((Transform::default(), bindings.with_gamepad(pad)))
    });
    use bevy::input::gamepad::*;
    let button = RawGamepadButtonChangedEvent::new(pads[1], GamepadButton::South, 1.0);
    let stick = RawGamepadAxisChangedEvent::new(pads[1], GamepadAxis::LeftStickX, 1.0);
    app.world_mut().write_message_batch([RawGamepadEvent::from(button), stick.into()]);
    app.frames(8);
    assert_eq!([one, two].map(|player| app.value(player, Vitals::JABS)), [0.0, 1.0]);
    assert_eq!([one, two].map(|player| app.place(player).x), [0.0, 1.0]);
}

#[test]
fn an_action_goes_where_the_input_config_sends_it() {
    let (mut app, hero) = player(|keys| keys.button_action(KeyCode::Space, tags::Action::Space));
    let config =
        InputConfig::new(tags::Config::OnFoot).ability(tags::Action::Space, tags::Input::Jab);
    app.command(hero, |hero| {
        _ = hero.with_actor(|system, actor| system.add_input_config(actor, config))
    });
    app.tap(KeyCode::Space);
    app.frame(0);
    app.tap(KeyCode::Space);
    app.frames(3);
    assert_eq!(app.value(hero, Vitals::JABS), 2.0);
}

#[test]
fn a_flood_of_presses_is_bounded_and_its_release_still_arrives() {
    let (mut app, hero) = player(|keys| keys);
    (0..10_000).for_each(|_| app.prowess().press(hero, tags::Input::Jab).unwrap());
    app.prowess().release(hero, tags::Input::Jab).unwrap();
    app.frames(70);
    assert_eq!(app.value(hero, Vitals::JABS), 64.0);
    let actor = app.prowess().actor(hero).unwrap();
    assert!(!app.prowess().system().is_held(actor, tags::Input::Jab));
}

#[test]
fn a_stick_rests_inside_its_dead_zone() {
    use bevy::input::gamepad::*;
    for (source, axis) in [
        (AxisSource::LeftStick, GamepadAxis::LeftStickX),
        (AxisSource::RightStick, GamepadAxis::RightStickY),
        (AxisSource::Gamepad(GamepadAxis::LeftZ), GamepadAxis::LeftZ),
    ] {
        let (mut app, hero) = player(|keys| {
            keys.axis(source, tags::Input::Move).axis_action(source, tags::Action::Space)
        });
        let config = InputConfig::new(tags::Config::OnFoot)
            .ability(tags::Action::Space, tags::Input::Charge);
        app.command(hero, |hero| {
            _ = hero.with_actor(|system, actor| system.add_input_config(actor, config))
        });
        let mut settings = GamepadSettings::default();
        settings.axis_settings.insert(axis, AxisSettings::new(-0.9, -0.2, 0.2, 0.9, 0.01).unwrap());
        let pad = app.world_mut().spawn((Gamepad::default(), settings)).id();
        for (raw, length) in [(0.95, 1.0), (0.15, 0.0), (-0.5, 0.5), (-0.03, 0.0)] {
            let moved = RawGamepadAxisChangedEvent::new(pad, axis, raw);
            app.world_mut().write_message(RawGamepadEvent::from(moved));
            app.frames(1);
            let axes = app.world().get::<InputAxes>(hero).unwrap();
            assert_eq!(axes.get(tags::Input::Move).length(), length);
            assert_eq!(app.prowess().is_running(hero, Charge), length > 0.0);
        }
    }
}
