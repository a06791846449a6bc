//! The game's own side of the hero: the handlers of native input.

use prowess::input::AxisValue;
use prowess::prelude::*;

use crate::tags::{InputTag, Movement};

const DEGREES_A_COUNT: f32 = 0.1;
const DEGREES_A_TICK: f32 = 3.0;

#[tagged(Movement)]
#[derive(Clone, Copy)]
pub(crate) enum Mode {
    Standing,
    Walking,
    Crouching,
}

#[derive(Default)]
pub(crate) struct Body {
    heading: [f32; 2],
    yaw: f32,
    crouched: bool,
    auto_run: bool,
}

impl Body {
    /// Handles one input, and says what it did.
    pub(crate) fn handle(
        &mut self,
        input: Tag,
        phase: InputPhase,
        value: AxisValue,
    ) -> Option<String> {
        Some(match (input, phase) {
            (InputTag::Move, _) => {
                self.heading = value.xy();
                format!("heading {:?}", self.heading)
            }
            (_, InputPhase::Released) => return None,
            (InputTag::Look::Mouse, _) => self.turn(value.x() * DEGREES_A_COUNT),
            (InputTag::Look::Stick, _) => self.turn(value.x() * DEGREES_A_TICK),
            (InputTag::Crouch, InputPhase::Pressed) => toggle(&mut self.crouched),
            (InputTag::AutoRun, InputPhase::Pressed) => toggle(&mut self.auto_run),
            _ => return None,
        })
    }

    fn turn(&mut self, degrees: f32) -> String {
        self.yaw += degrees;
        format!("yaw {:.0}", self.yaw)
    }

    pub(crate) fn mode(&self) -> Mode {
        if self.crouched {
            Mode::Crouching
        } else if self.auto_run || self.heading != [0.0; 2] {
            Mode::Walking
        } else {
            Mode::Standing
        }
    }
}

fn toggle(switch: &mut bool) -> String {
    *switch = !*switch;
    if *switch { "on" } else { "off" }.to_owned()
}
