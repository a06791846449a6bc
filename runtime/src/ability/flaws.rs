//! What `cargo check` refuses in an ability's declaration, and a load in a pack's ability.

use super::definition::{AbilityDef, Group, NetPolicy};
use crate::effect::{Magnitude, Timing};
use crate::id::message::Flaw;
use crate::input::Activation;
use crate::tag::TagRequirement;

impl AbilityDef {
    /// Fails the constant if the arguments so far are unsound.
    #[must_use]
    #[track_caller]
    pub const fn check(self) -> Self {
        Flaw::refuse(self.flaw(), self.ability.name());
        self
    }

    /// The first thing that is wrong with it.
    pub(crate) const fn flaw(&self) -> Option<Flaw> {
        return_first!(
            TagRequirement::NONE.all(self.requires).none(self.blocked_by).flaw(),
            self.on_source.flaw(),
            self.on_target.flaw(),
            Flaw::of(self.numbers_flaw()),
        );
        Flaw::of(self.options_flaw())
    }

    const fn numbers_flaw(&self) -> Option<&'static str> {
        for_each!(cost in self.cost => {
            return_first!(magnitude_flaw(&cost.amount));
            if matches!(cost.amount.fixed(), Some(amount) if amount < 0.0) {
                return Some("has a negative cost; `spend` takes the amount to take away");
            }
        });
        for_each!(shared in self.shared_cooldowns => {
            return_first!(timing_flaw(&shared.length));
        });
        if let Some(cooldown) = &self.cooldown {
            return_first!(timing_flaw(cooldown));
        }
        if let Some(range) = &self.range {
            return_first!(magnitude_flaw(range));
        }
        let mut later = self.numbers;
        while let [number, rest @ ..] = later {
            return_first!(magnitude_flaw(&number.value));
            for_each!(other in rest => {
                if number.name.is(other.name) {
                    return Some("has two numbers of one name; remove one");
                }
            });
            later = rest;
        }
        None
    }

    const fn options_flaw(&self) -> Option<&'static str> {
        let has_say = self.client_starts || self.only_server_starts || self.only_server_cancels;
        let is_pressed = matches!(self.activation, Activation::OnInputTriggered);
        Some(if self.charges == 0 {
            "has no charges; give it at least one"
        } else if matches!(self.input_buffer, Some(span) if !span.is_valid() || span.is_turns()) {
            "has an input buffer that is not a span of time; try `millis(150)`"
        } else if self.input_buffer.is_some() && !is_pressed {
            "is not started by a press, so it buffers none; remove `input_buffer`"
        } else if matches!(self.net, NetPolicy::Local) && has_say {
            "is local, so the server has no say in it; remove this argument"
        } else if self.uncancellable && matches!(self.group, Group::ExclusiveReplaceable) {
            "is replaceable, so it cannot be `uncancellable`; remove one of the two"
        } else {
            return None;
        })
    }
}

const fn timing_flaw(timing: &Timing) -> Option<&'static str> {
    return_first!(timing.flaw());
    if let Some(count) = timing.magnitude() { magnitude_flaw(count) } else { None }
}

const fn magnitude_flaw(magnitude: &Magnitude) -> Option<&'static str> {
    return_first!(magnitude.flaw());
    Some(if magnitude.is_live() {
        "reads its numbers afresh at each use; remove `.live()`"
    } else if magnitude.reads_field() {
        "names an effect's field; use a number, a curve or an attribute"
    } else {
        return None;
    })
}
