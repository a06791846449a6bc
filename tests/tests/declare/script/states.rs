//! How a script's state is written, and that a bad one is refused.

use std::task::Poll;

use prowess::prelude::*;
use serde_json::{Value, json};

use crate::script::rig::{self, note, pause};

#[script]
async fn greet(cx: &mut AbilityContext<'_>, name: String, unneeded: u32) {
    let count = unneeded + 1;
    pause(cx, 1).await;
    note(cx, (name, count));
}

/// Notes the state of a wait after each poll.
#[game_data]
struct Shown<W>(W);

impl<W: Wait> Wait for Shown<W> {
    type Output = W::Output;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<W::Output> {
        let progress = self.0.poll(cx);
        note(cx, format_args!("{}", json!(self.0)));
        progress
    }
}

#[ability]
struct Greeter;

#[script]
impl Ability for Greeter {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let greeting = greet(cx, "Ada".into(), 6);
        note(cx, format_args!("{}", json!(greeting)));
        Shown(greeting).await;
        Ok(())
    }
}

#[test]
fn a_state_is_its_position_its_wait_and_the_locals_still_needed() {
    let notes = rig::run(Greeter, 2).concat();
    let state = |place: usize| serde_json::from_str::<Vec<Value>>(&notes[place]).unwrap();
    assert_eq!(state(0), [json!(0), json!("Ada"), json!(6)]);
    assert_eq!(state(1)[0], 1);
    assert_eq!(state(1)[2..], [json!("Ada"), json!(7)]);
    assert!(state(3).is_empty());
}

#[test]
fn a_state_that_does_not_fit_is_an_error() {
    fn load<S: prowess::Saveable>(_like: S, state: Value) -> Result<(), String> {
        serde_json::from_value::<S>(state).map(drop).map_err(|error| error.to_string())
    }
    let load = |state| load(Greeter::script(), state);
    assert_eq!(load(json!([1, [0, "Ada", 6]])), Ok(()));
    for (state, cause) in [
        (json!([2]), "no such position"),
        (json!([u32::MAX]), "no such position"),
        (json!([1]), "too few values"),
        (json!([0, 1]), "too many values"),
        (json!([1, [0, 6, "Ada"]]), "expected a string"),
        (json!({}), "a script's position and values"),
    ] {
        let error = load(state).unwrap_err();
        assert!(error.contains(cause), "{error}");
    }
}
