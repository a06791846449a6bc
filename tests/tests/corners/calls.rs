//! Calls that the game makes between steps.

use super::*;

#[test]
fn a_cooldown_that_two_grants_share_is_reduced_once() {
    let (mut system, [hero]) = cast();
    system.grant(hero, Spark).unwrap();
    system.grant(hero, Spark).unwrap();
    system.activate(hero, Spark, &()).unwrap();
    system.reduce_cooldown(hero, Spark, ticks(3)).unwrap();
    steps(&mut system, 6);
    assert!(system.activate(hero, Spark, &()).is_err());
    steps(&mut system, 1);
    assert!(system.activate(hero, Spark, &()).is_ok());
}

#[ability]
struct Shout;

#[script]
impl Ability for Shout {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.send_event(cx.actor(), tags::Signal::Shout);
        Ok(())
    }
}

#[test]
fn activate_once_also_runs_the_scripts_that_it_wakes() {
    let (mut system, [hero]) = cast();
    system.grant(hero, Answer).unwrap();
    system.activate_once(hero, Shout, &()).unwrap();
    assert_eq!(notes(&system, hero), [2]);
}

#[effect(requires = [tags::Status::Hidden], modifiers = [add(Stats::POWER, 1.0)])]
struct Ambush;

#[test]
fn a_refused_effect_leaves_the_state_as_it_was() {
    let (mut system, [hero]) = cast();
    let before = system.clone();
    system.apply(hero, Ambush).unwrap_err();
    assert_eq!(system.diff(&before), None);
}

#[test]
fn an_input_released_and_pressed_between_two_steps_is_held_from_the_new_press() {
    let (mut system, [hero]) = cast();
    system.press(hero, tags::Input::Fire).unwrap();
    steps(&mut system, 3);
    let after_three_steps = system.held_for(hero, tags::Input::Fire).unwrap();
    steps(&mut system, 20);
    system.release(hero, tags::Input::Fire).unwrap();
    system.press(hero, tags::Input::Fire).unwrap();
    steps(&mut system, 3);
    assert_eq!(system.held_for(hero, tags::Input::Fire), Some(after_three_steps));
}
