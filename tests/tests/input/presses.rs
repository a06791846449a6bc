//! One press has one use.

use prowess::Event;
use prowess::prelude::*;
use prowess_tests::Unread;

use crate::{Rig, tags};

#[ability(input = tags::Input::Combo, input_buffer = millis(150))]
struct Toggle;

#[script]
impl Ability for Toggle {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_press().await;
        Ok(())
    }
}

#[effect(duration = secs(3.0), grants = [tags::Stunned])]
struct Opening;

#[ability(input = tags::Input::Combo, blocked_by = [tags::Stunned], input_buffer = millis(150))]
struct First;

#[script]
impl Ability for First {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Opening);
        Ok(())
    }
}

#[ability(input = tags::Input::Combo, requires = [tags::Stunned], input_buffer = millis(150))]
struct Second;

#[script]
impl Ability for Second {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.remove_effects(cx.actor(), Opening);
        Ok(())
    }
}

/// Taps the key, plays for a second, and names what started.
fn tap(Rig { system, game, hero }: &mut Rig) -> Vec<&'static str> {
    system.press(*hero, tags::Input::Combo).unwrap();
    system.release(*hero, tags::Input::Combo).unwrap();
    (0..60).for_each(|_| system.step(game));
    let started = system.events().into_iter().filter_map(|event| match event {
        Event::AbilityStarted { ability, .. } => Some(ability.name()),
        _ => None,
    });
    started.collect()
}

#[test]
fn a_press_that_a_script_has_taken_is_not_buffered_too() {
    let mut rig = Rig::new();
    rig.system.grant(rig.hero, Toggle).unwrap();
    assert_eq!([tap(&mut rig), tap(&mut rig)], [vec!["Toggle"], vec![]]);
    assert!(!rig.system.is_running(rig.hero, Toggle));
}

#[test]
fn a_press_starts_only_the_stage_that_was_open_before_it() {
    for stages in [[Grant::new(First), Second.into()], [Second.into(), First.into()]] {
        let mut rig = Rig::new();
        for stage in stages {
            rig.system.grant(rig.hero, stage).unwrap();
        }
        assert_eq!([(); 3].map(|()| tap(&mut rig)), [["First"], ["Second"], ["First"]]);
    }
}
