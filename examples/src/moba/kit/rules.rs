//! What all champions share: their stats, damage and death.

use prowess::prelude::*;

use super::tags::{Disabled, Kind};

#[attributes(name = "Champion")]
pub(crate) struct Stats {
    #[attribute(default = 300.0, min = 0.0, max = Self::MAX_HEALTH)]
    pub(crate) health: f32,
    #[attribute(default = 300.0)]
    pub(crate) max_health: f32,
    #[attribute(default = 200.0, min = 0.0, max = Self::MAX_MANA, replication = Replication::Owner)]
    pub(crate) mana: f32,
    #[attribute(default = 200.0, replication = Replication::Owner)]
    pub(crate) max_mana: f32,
    /// Damage dealt, in percent. Talents raise it for some kinds of ability only.
    #[attribute(default = 100.0)]
    pub(crate) power: f32,
    /// How far a leap carries, in percent.
    #[attribute(default = 100.0, min = 0.0)]
    pub(crate) speed: f32,
}

/// Where a champion stands, the point at which it aims, and its side.
#[game_data]
#[derive(Copy, Debug, Default, PartialEq)]
pub(crate) struct Footing {
    pub(crate) at: [f32; 3],
    pub(crate) cursor: [f32; 3],
    pub(crate) team: u32,
}

/// Every blow in the game. It knows nothing of shields.
#[effect(execution, blocked_by = [Disabled::Dead])]
pub(crate) struct Harm {
    pub(crate) amount: f32,
}

impl Execution for Harm {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        wound(cx, self.amount);
    }
}

pub(super) fn wound(cx: &mut ExecutionContext<'_>, amount: f32) {
    // What is passed on or returned has had its dealer's power already.
    let is_fresh = !cx.spec().counts_as(Kind::Secondhand);
    let power = if is_fresh { cx.source_value(Stats::POWER) } else { 100.0 };
    cx.add_to_target(Stats::HEALTH, -amount * power / 100.0);
    if cx.target_value(Stats::HEALTH) == 0.0 {
        cx.apply(cx.target(), Slain);
    }
}

pub(super) fn secondhand(amount: f32) -> EffectSpec {
    EffectSpec::new(Harm { amount }).with_tag(Kind::Secondhand)
}

#[effect(
    duration = secs(8.0),
    grants = [Disabled::Dead],
    blocked_by = [Disabled::Dead],
    removes = [EffectQuery::any().tagged(Kind::Bane), EffectQuery::any().tagged(Kind::Boon)],
    on_expire = [Revival],
)]
pub(crate) struct Slain;

#[effect(modifiers = [set_to(Stats::HEALTH, of_target(Stats::MAX_HEALTH))])]
pub(crate) struct Revival;

#[effect(infinite, period = secs(1.0), modifiers = [add(Stats::MANA, 4.0)])]
pub(crate) struct Meditation;

/// A second stun lasts only if it would end later.
#[effect(
    duration = Self::SECONDS,
    stacking = Stacking::by_target(1).keep_longer(),
    tags = [Kind::Bane],
    grants = [Disabled::Stunned],
)]
pub(crate) struct Dazed {
    pub(crate) seconds: f32,
}

/// The freeze frame of a heavy blow.
#[effect(duration = millis(200), modifiers = [multiply(Stat::TimeScale, 0.0)])]
pub(crate) struct HitStop;
