//! Actions, and the configs that turn them into input tags.

use proptest::prelude::*;
use prowess::input::{AxisValue, BLOCKED, InputError};
use prowess::prelude::*;

use crate::tags::{Action, Config, Input};
use crate::{Brake, Charge, Fire, Jump, Rig, rig};

fn on_foot() -> InputConfig {
    InputConfig::new(Config::OnFoot)
        .native(Action::Stick, Input::Move)
        .ability(Action::Space, Input::Jump)
        .ability(Action::Click, Input::Fire)
        .ability(Action::Trigger, Input::Fire)
}

fn car() -> InputConfig {
    InputConfig::new(Config::Car)
        .with_priority(1)
        .native(Action::Stick, Input::Steer)
        .ability(Action::Space, Input::Brake)
}

impl Rig {
    fn set(&mut self, action: Tag, value: impl Into<AxisValue>) {
        self.system.set_action(self.hero, action, value).unwrap();
    }

    fn add(&mut self, config: InputConfig) {
        self.system.add_input_config(self.hero, config).unwrap();
    }

    fn remove(&mut self, name: Tag) -> bool {
        self.system.remove_input_config(self.hero, name).unwrap()
    }

    fn tap_space(&mut self) -> String {
        self.set(Action::Space, true);
        self.set(Action::Space, false);
        self.step(1)
    }
}

fn hero() -> Rig {
    let mut rig = rig!(Jump, Brake, Fire, Charge);
    rig.add(on_foot());
    rig
}

#[test]
fn a_native_binding_gives_events_with_its_tag_phase_and_value_even_while_blocked() {
    let mut rig = hero();
    rig.set_tag(BLOCKED, true);
    for value in [[0.0, 0.0], [0.5, -0.0], [0.0, 1.0], [0.0, 0.0], [0.0, 0.0]] {
        rig.set(Action::Stick, value);
    }
    assert_eq!(
        rig.step(1),
        "Input.Move:Pressed[0.5, 0.0] Input.Move:Held[0.0, 1.0] Input.Move:Released[0.0, 0.0]"
    );
}

#[test]
fn an_action_reported_on_every_frame_is_one_press() {
    let mut rig = hero();
    let told = [0.4, 0.9, 0.0, 1.0].map(|pressure| {
        rig.set(Action::Space, pressure);
        rig.step(1)
    });
    assert_eq!(told, ["Jump", "", "", "Jump"]);
}

#[test]
fn one_key_is_brake_in_the_car_and_jump_on_foot() {
    let mut rig = hero();
    rig.add(car());
    assert_eq!(rig.tap_space(), "Brake");
    assert!(rig.remove(Config::Car) && !rig.remove(Config::Car));
    assert_eq!(rig.tap_space(), "Jump");
}

#[test]
fn the_highest_priority_hears_an_action_then_the_newest_and_others_fall_through() {
    let mut rig = hero();
    rig.add(car().with_priority(-1));
    assert_eq!(rig.tap_space(), "Jump");
    rig.add(car().with_priority(0));
    assert_eq!(rig.tap_space(), "Brake");
    rig.set(Action::Click, true);
    assert_eq!(rig.step(1), "Fire");
    assert_eq!(rig.system.input_configs(rig.hero), [car().with_priority(0), on_foot()]);
}

#[test]
fn a_config_change_releases_exactly_the_bindings_that_it_hides() {
    let mut rig = hero();
    rig.add(on_foot().ability(Action::Space, Input::Charge));
    for action in [Action::Space, Action::Click, Action::Stick] {
        rig.set(action, true);
    }
    rig.step(3);
    rig.add(car());
    assert_eq!(rig.step(1), "Input.Move:Released[0.0, 0.0] Fire");
    assert_eq!(rig.charges(), [3]);
    rig.remove(Config::OnFoot);
    assert_eq!(rig.step(1), "");
}

#[test]
fn an_input_with_two_actions_is_held_until_both_let_go() {
    let mut rig = hero();
    rig.set(Action::Click, true);
    rig.set(Action::Trigger, 0.7);
    rig.set(Action::Click, false);
    assert_eq!(rig.step(2), "Fire Fire");
    rig.set(Action::Trigger, 0.0);
    assert_eq!(rig.step(2), "");
}

#[test]
fn losing_focus_or_the_avatar_releases_everything_and_keeps_the_configs() {
    for lose_avatar in [false, true] {
        let mut rig = hero();
        rig.set(Action::Stick, 1.0);
        rig.press(Input::Fire);
        rig.step(1);
        if lose_avatar {
            rig.system.detach(rig.hero).unwrap();
            rig.system.attach(rig.hero).unwrap();
        } else {
            rig.system.release_all(rig.hero).unwrap();
        }
        assert_eq!(rig.step(2), "Input.Move:Released[0.0, 0.0]");
        assert_eq!(rig.tap_space(), "Jump");
    }
}

#[test]
fn a_value_that_is_not_finite_is_refused_and_an_unbound_action_does_nothing() {
    let mut rig = hero();
    for bad in [f32::NAN, f32::INFINITY] {
        let result = rig.system.set_action(rig.hero, Action::Space, [1.0, bad]);
        assert_eq!(result, Err(InputError::NotFinite(Action::Space)));
    }
    rig.set(Action, true);
    assert_eq!(rig.step(1), "");
}

#[test]
fn looking_up_an_input_gives_its_first_action() {
    assert_eq!(on_foot().action_for(Input::Fire), Some(Action::Click));
    assert_eq!(on_foot().action_for(Input), None);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn no_order_of_config_changes_leaves_an_input_stuck(
        moves in prop::collection::vec((0..5u8, 0..4usize), 0..40),
    ) {
        let actions = [Action::Space, Action::Click, Action::Trigger, Action::Stick];
        let mut rig = hero();
        for (kind, which) in moves {
            match kind {
                0 | 1 => rig.set(actions[which], kind == 0),
                2 => rig.add([on_foot, car][which % 2]()),
                3 => _ = rig.remove([Config::OnFoot, Config::Car][which % 2]),
                _ => rig.system.step(&rig.game),
            }
        }
        for action in actions {
            rig.set(action, false);
        }
        let told = rig.step(1);
        prop_assert_eq!(told.matches("Pressed").count(), told.matches("Released").count());
        for input in [Input::Jump, Input::Brake, Input::Fire] {
            prop_assert!(!rig.system.is_held(rig.hero, input));
        }
        prop_assert_eq!(rig.step(3), "");
    }
}
