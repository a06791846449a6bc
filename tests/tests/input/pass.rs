//! What presses and releases do to abilities.

use proptest::prelude::*;
use prowess::input::BLOCKED;
use prowess::prelude::*;

use crate::tags::{Input, Stunned};
use crate::{Brake, Broad, Charge, Eager, Fire, Jump, Passive, Rig, rig};

/// Runs until its input is pressed again.
#[ability(input = Input::Combo)]
struct Toggle;

#[script]
impl Ability for Toggle {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_press().await;
        Ok(())
    }
}

#[ability(input = Input::Charge, survives_death)]
struct LastWords;

#[script]
impl Ability for LastWords {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_release().await;
        Ok(())
    }
}

macro_rules! swings {
    ($($name:ident($($argument:tt)*);)*) => {$(
        #[ability(input = Input::Combo, $($argument)*)]
        struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                cx.wait(ticks(5)).await;
                Ok(())
            }
        }
    )*};
}

swings! {
    Swing(input_buffer = ticks(3));
    Volley(concurrent);
    Restart(retrigger);
    Channel(activation = Activation::WhileInputActive, concurrent);
}

#[test]
fn a_press_starts_abilities_with_exactly_its_tag_once_and_only_in_the_step() {
    let mut rig = rig!(Jump, Brake, Broad);
    rig.press(Input::Jump);
    rig.press(Input::Jump);
    rig.system.settle(&rig.game);
    assert_eq!(rig.step(0), "");
    assert_eq!(rig.step(5), "Jump");
    assert!(rig.system.is_held(rig.hero, Input::Jump));
}

#[test]
fn held_abilities_start_before_pressed_ones() {
    let mut rig = rig!(Jump, Fire);
    rig.press(Input::Jump);
    rig.press(Input::Fire);
    assert_eq!(rig.step(1), "Fire Jump");
}

#[test]
fn a_held_ability_starts_again_until_released_and_a_tap_starts_it_once() {
    let mut rig = rig!(Fire);
    rig.press(Input::Fire);
    assert_eq!(rig.step(3), "Fire Fire Fire");
    rig.release(Input::Fire);
    assert_eq!(rig.step(3), "");
    rig.tap(Input::Fire);
    assert_eq!(rig.step(3), "Fire");
}

#[test]
fn a_held_ability_waits_for_its_run_to_end_and_a_release_does_not_end_it() {
    let mut rig = rig!(Channel);
    rig.press(Input::Combo);
    assert_eq!(rig.step(5), "Channel");
    assert_eq!(rig.step(1), "Channel");
    rig.release(Input::Combo);
    rig.step(1);
    assert!(rig.system.is_running(rig.hero, Channel));
}

#[test]
fn a_refused_press_is_reported_once_and_only_a_held_ability_retries() {
    let mut rig = rig!(Jump, Fire);
    rig.set_tag(Stunned, true);
    rig.press(Input::Jump);
    rig.press(Input::Fire);
    assert_eq!(rig.step(5), "!Fire !Jump");
    rig.set_tag(Stunned, false);
    assert_eq!(rig.step(1), "Fire");
}

#[test]
fn an_ability_granted_while_its_input_is_held_starts() {
    let mut rig = rig!(Brake);
    rig.press(Input::Fire);
    rig.step(2);
    rig.system.grant(rig.hero, Fire).unwrap();
    assert_eq!(rig.step(1), "Fire");
}

#[test]
fn an_on_spawn_ability_starts_on_grant_and_on_each_avatar_but_not_on_a_press() {
    let mut rig = rig!(Passive);
    assert_eq!(rig.step(1), "Passive");
    rig.tap(Input::Jump);
    assert_eq!(rig.step(1), "");
    rig.system.detach(rig.hero).unwrap();
    rig.system.attach(rig.hero).unwrap();
    assert_eq!(rig.step(2), "Passive");
}

#[test]
fn the_press_that_starts_an_ability_is_not_also_heard_by_it() {
    let mut rig = rig!(Toggle);
    rig.tap(Input::Combo);
    assert_eq!(rig.step(3), "Toggle");
    assert!(rig.system.is_running(rig.hero, Toggle));
    rig.tap(Input::Combo);
    assert_eq!(rig.step(3), "");
    assert!(!rig.system.is_running(rig.hero, Toggle));
}

#[test]
fn a_press_starts_a_running_ability_again_if_it_is_concurrent_or_retriggers() {
    let mut rig = rig!(Volley, Restart);
    for _ in 0..2 {
        rig.tap(Input::Combo);
        assert_eq!(rig.step(1), "Volley Restart");
    }
}

#[test]
fn a_release_wait_ends_once_with_the_time_held() {
    let mut rig = rig!(Charge);
    rig.press(Input::Charge);
    rig.step(45);
    assert_eq!(rig.charges(), [0; 0]);
    assert_eq!(rig.system.held_for(rig.hero, Input::Charge).unwrap().ticks(), 44);
    rig.release(Input::Charge);
    rig.step(10);
    assert_eq!(rig.charges(), [45]);
}

#[test]
fn a_tap_within_one_tick_starts_the_ability_and_then_releases_it() {
    let mut rig = rig!(Charge);
    rig.tap(Input::Charge);
    assert_eq!((rig.step(1), rig.charges()), ("Charge".into(), vec![0]));
}

#[test]
fn a_release_and_a_press_within_one_tick_lose_neither() {
    let mut rig = rig!(Charge, Fire);
    rig.press(Input::Charge);
    rig.press(Input::Fire);
    rig.step(4);
    for input in [Input::Charge, Input::Fire] {
        rig.release(input);
        rig.press(input);
    }
    assert_eq!((rig.step(2), rig.charges()), ("Fire Fire".into(), vec![4]));
}

#[test]
fn blocking_drops_presses_but_delivers_releases_and_remembers_what_is_held() {
    let mut rig = rig!(Jump, Charge, Fire);
    rig.press(Input::Charge);
    assert_eq!(rig.step(2), "Charge");
    rig.set_tag(BLOCKED, true);
    rig.press(Input::Jump);
    rig.press(Input::Fire);
    rig.release(Input::Charge);
    assert_eq!((rig.step(2), rig.charges()), (String::new(), vec![2]));
    rig.set_tag(BLOCKED, false);
    assert_eq!(rig.step(1), "Fire");
    assert_eq!(Tag::find("Gameplay.AbilityInputBlocked"), Ok(BLOCKED));
}

#[test]
fn the_buffer_keeps_an_early_press_for_its_span_and_no_longer() {
    for (stunned_for, told) in [(1, "Eager"), (3, "Eager"), (4, "!Eager")] {
        let mut rig = rig!(Eager);
        rig.set_tag(Stunned, true);
        rig.tap(Input::Jump);
        for _ in 0..stunned_for {
            rig.system.step(&rig.game);
        }
        rig.set_tag(Stunned, false);
        assert_eq!(rig.step(9), told, "stunned for {stunned_for} ticks");
    }
}

#[test]
fn a_press_near_the_end_of_a_run_is_buffered_for_the_next() {
    let mut rig = rig!(Swing);
    rig.tap(Input::Combo);
    assert_eq!(rig.step(3), "Swing");
    rig.tap(Input::Combo);
    assert_eq!(rig.step(2), "");
    assert_eq!(rig.step(1), "Swing");
    rig.tap(Input::Combo);
    assert_eq!(rig.step(20), "");
}

#[test]
fn blocking_empties_the_buffer() {
    let mut rig = rig!(Eager);
    rig.set_tag(Stunned, true);
    rig.tap(Input::Jump);
    rig.step(1);
    rig.set_tag(Stunned, false);
    rig.set_tag(BLOCKED, true);
    rig.step(1);
    rig.set_tag(BLOCKED, false);
    assert_eq!(rig.step(5), "");
}

#[test]
fn respawning_clears_input_and_keeps_one_of_each_grant() {
    let mut rig = rig!(Jump, Brake, Fire);
    for _ in 0..2 {
        rig.press(Input::Fire);
        rig.system.detach(rig.hero).unwrap();
        rig.system.attach(rig.hero).unwrap();
    }
    assert_eq!(rig.step(2), "");
    rig.tap(Input::Fire);
    assert_eq!(rig.step(2), "Fire");
    assert_eq!(rig.system.abilities(rig.hero).count(), 3);
}

#[test]
fn a_run_that_outlives_its_avatar_hears_its_input_released() {
    let mut rig = rig!(LastWords);
    rig.press(Input::Charge);
    rig.step(2);
    rig.system.detach(rig.hero).unwrap();
    assert!(rig.system.is_running(rig.hero, LastWords));
    rig.step(1);
    assert!(!rig.system.is_running(rig.hero, LastWords));
}

#[test]
fn a_grant_may_answer_to_another_input_or_to_none() {
    let mut rig =
        rig!(Grant::new(Jump).with_input(Input::Brake), Grant::new(Brake).with_input(None));
    rig.tap(Input::Jump);
    assert_eq!(rig.step(1), "");
    rig.tap(Input::Brake);
    assert_eq!(rig.step(1), "Jump");
}

#[test]
fn a_key_that_is_merely_held_does_not_mark_its_actor_as_changed() {
    let mut rig = rig!(Charge);
    rig.press(Input::Charge);
    rig.step(1);
    let mark = rig.system.mark();
    rig.step(5);
    assert_eq!(rig.system.changed_since(mark).count(), 0);
}

#[test]
fn input_for_a_stale_actor_is_an_error_and_its_heir_inherits_none() {
    let mut rig = rig!(Fire);
    rig.press(Input::Fire);
    rig.system.despawn(rig.hero).unwrap();
    let heir = rig.system.spawn();
    rig.system.grant(heir, Fire).unwrap();
    assert!(rig.system.press(rig.hero, Input::Fire).is_err());
    assert!(rig.system.release(rig.hero, Input::Fire).is_err());
    assert!(!rig.system.is_held(rig.hero, Input::Fire));
    assert_eq!(rig.step(2), "");
}

fn play(rig: &mut Rig, moves: &[(u8, usize)]) -> Vec<String> {
    let inputs = [Input::Jump, Input::Fire, Input::Charge, Input::Combo];
    let mut told = Vec::new();
    for &(kind, which) in moves {
        match kind {
            0 | 1 => rig.press(inputs[which]),
            2 => rig.release(inputs[which]),
            3 => {
                let tag = [Stunned, BLOCKED][which % 2];
                rig.set_tag(tag, !rig.system.has_tag(rig.hero, tag));
            }
            _ => told.push(format!("{} {:?}", rig.step(which), rig.charges())),
        }
    }
    told
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_rollback_at_any_point_replays_the_same(
        before in prop::collection::vec((0..6u8, 0..4usize), 0..30),
        after in prop::collection::vec((0..6u8, 0..4usize), 0..30),
    ) {
        let mut rig = rig!(Eager, Fire, Charge, Swing);
        play(&mut rig, &before);
        rig.step(0);
        let snapshot = rig.system.clone();
        let first = play(&mut rig, &after);
        rig.system.clone_from(&snapshot);
        prop_assert_eq!(play(&mut rig, &after), first);
    }
}

#[test]
fn a_held_key_whose_ability_is_refused_does_not_mark_its_actor_as_changed() {
    let mut rig = rig!(Fire);
    rig.set_tag(Stunned, true);
    rig.press(Input::Fire);
    rig.step(1);
    let mark = rig.system.mark();
    rig.step(5);
    assert_eq!(rig.system.changed_since(mark).count(), 0);
}
