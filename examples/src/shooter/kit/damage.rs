//! Health, and all that stands between a blow and it.

use prowess::prelude::*;

use super::tags::{Fx, Signal, Status};

/// What keeps a fighter alive.
#[attributes]
pub struct Vitals {
    /// Nothing changes it while its owner is [`Dead`].
    #[attribute(
        default = 100.0,
        min = 0.0,
        max = Self::MAX_HEALTH,
        before = |change| (!change.has_tag(Status::Dead)).then_some(change.new),
    )]
    pub health: f32,
    /// The most health.
    #[attribute(default = 100.0, min = 1.0)]
    pub max_health: f32,
    /// Is used up before health.
    #[attribute(min = 0.0)]
    pub shield: f32,
    /// 100 halves all damage.
    #[attribute(min = 0.0)]
    pub armour: f32,
}

/// What makes a fighter dangerous.
#[attributes]
pub struct Offence {
    /// How often a blow deals double.
    #[attribute(min = 0.0, max = 1.0)]
    pub crit_chance: f32,
    /// The share of the health that a blow takes that comes back to its dealer.
    #[attribute(min = 0.0)]
    pub lifesteal: f32,
    /// The score.
    pub kills: f32,
}

/// Every blow in the game.
#[effect(execution, blocked_by = [Status::Dead], cues = [Fx::Hit])]
pub struct Damage {
    /// Before crits and armour.
    pub amount: f32,
}

impl Execution for Damage {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let mut amount = self.amount * 100.0 / (100.0 + cx.target_value(Vitals::ARMOUR));
        if cx.chance(cx.source_value(Offence::CRIT_CHANCE)) {
            amount *= 2.0;
            cx.apply(cx.target(), Crit);
        }
        let absorbed = -cx.add_to_target(Vitals::SHIELD, -amount);
        let wound = -cx.add_to_target(Vitals::HEALTH, absorbed - amount);
        cx.set_cue_magnitude(absorbed + wound);
        cx.add_to_source(Vitals::HEALTH, wound * cx.source_value(Offence::LIFESTEAL));

        if wound > 0.0 && cx.target_value(Vitals::HEALTH) == 0.0 {
            cx.add_to_source(Offence::KILLS, 1.0);
            cx.apply(cx.target(), Dead);
            cx.send_event(
                cx.target(),
                GameplayEvent::new(Signal::Killed).with_instigator(cx.source()),
            );
        }
    }
}

/// The flash of a critical hit.
#[effect(cues = [Fx::Crit])]
pub struct Crit;

/// Its source has the credit for the kill.
#[effect(infinite, grants = [Status::Dead])]
pub struct Dead;

/// Gives health back.
#[effect(modifiers = [add(Vitals::HEALTH, Self::AMOUNT)], cues = [Fx::Heal])]
pub struct Heal {
    /// How much.
    pub amount: f32,
}
