//! Waits for the ability's own input.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::ready_or_listen;
use crate::ability::listen::Topic;
use crate::input::KeyState;
use crate::script::context::{AbilityContext, RunContext};
use crate::script::wait::Wait;
use crate::time::{Elapsed, Moment};

/// Waits for the next press of the ability's input, and gives how long it waited.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitPress {
    began: Moment,
    presses: u32,
    held_counts: bool,
}

impl WaitPress {
    /// Is ready at once if the input is down already.
    pub fn or_held(self) -> Self {
        Self { held_counts: true, ..self }
    }
}

impl Wait for WaitPress {
    type Output = Elapsed;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Elapsed> {
        let key = cx.key_state();
        let pressed = key.presses != self.presses
            || self.held_counts && key.down_since.is_some()
            || cx.has_buffered_press();
        if pressed {
            let grant = cx.grant();
            cx.system.take_press(grant);
        }
        ready_or_listen(cx, pressed.then(|| cx.since(self.began)), cx.actor(), Topic::Press)
    }
}

/// Waits for the ability's input to be up, and gives how long it waited.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitRelease {
    began: Moment,
    releases: u32,
}

impl Wait for WaitRelease {
    type Output = Elapsed;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Elapsed> {
        let key = cx.key_state();
        let released = key.releases != self.releases || key.down_since.is_none();
        ready_or_listen(cx, released.then(|| cx.since(self.began)), cx.actor(), Topic::Input)
    }
}

impl RunContext<'_> {
    fn key_state(&self) -> KeyState {
        let input = self.system.world().granted(self.grant()).and_then(|grant| grant.input());
        let record = self.system.world().actors.get(self.actor()).ok();
        input.zip(record).map(|(tag, record)| record.input.key(tag)).unwrap_or_default()
    }

    fn has_buffered_press(&self) -> bool {
        let record = self.system.world().actors.get(self.actor()).ok();
        let until = record.and_then(|record| record.input.buffered_until(self.grant));
        let (now, started) = (self.present(), self.record().started);
        let length = self.def.input_buffer.and_then(|span| now.length(span).ok());
        let is_later = |until| length.is_some_and(|length| until >= started.plus(length));
        until.is_some_and(|until| is_later(until) && !now.has_passed(until))
    }

    /// Whether the ability's input is down.
    pub fn is_held(&self) -> bool {
        self.key_state().down_since.is_some()
    }
}

impl AbilityContext<'_> {
    /// Waits for the ability's input to be pressed. The press that started the run does not count.
    /// A later one that is still in the `input_buffer` does.
    pub fn wait_press(&self) -> WaitPress {
        WaitPress { began: self.now(), presses: self.key_state().presses, held_counts: false }
    }

    /// Waits for the ability's input to be released. It is ready at once if the input is up.
    pub fn wait_release(&self) -> WaitRelease {
        WaitRelease { began: self.now(), releases: self.key_state().releases }
    }
}
