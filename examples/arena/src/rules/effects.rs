//! What happens to fighters.

use bevy_prowess::prelude::*;

use super::fighter::Stats;
use super::tags::{self, Show, Status};

#[effect(execution, tags = [tags::Harm], blocked_by = [Status::Down::Dead], cues = [Show::Hurt])]
pub struct Damage {
    pub amount: f32,
}

impl Execution for Damage {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let amount = self.amount * cx.source_value(Stats::POWER);
        hurt(cx, amount);
    }
}

#[effect(
    duration = secs(3.0),
    period = secs(0.75),
    execution,
    stacking = Stacking::by_target(1),
    tags = [tags::Harm],
    grants = [Status::Burning],
    removed_by = [Status::Down::Dead],
    cues = [Show::Hurt],
)]
pub struct Burn;

impl Execution for Burn {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        hurt(cx, 3.0);
    }
}

fn hurt(cx: &mut ExecutionContext<'_>, amount: f32) {
    let change = cx.add_to_target(Stats::HEALTH, -amount);
    if change < 0.0 && cx.target_value(Stats::HEALTH) <= 0.0 {
        cx.add_to_source(Stats::KILLS, 1.0);
        cx.add_to_target(Stats::DEATHS, 1.0);
        cx.send_event(cx.target(), tags::Killed);
        if let Some(killer) = cx.source() {
            cx.apply(killer, Frenzy);
        }
    }
}

#[effect(duration = secs(0.6), tags = [tags::Harm], grants = [Status::Down::Stunned])]
pub struct Stun;

/// The reward for a kill.
#[effect(
    duration = secs(6.0),
    stacking = Stacking::by_target(5),
    grants = [Status::Frenzied],
    removed_by = [Status::Down::Dead],
    modifiers = [add(Stats::POWER, 0.2), add(Stats::SPEED, 10.0)],
)]
pub struct Frenzy;

#[effect(
    duration = Self::SECONDS,
    grants = [Status::Shielded],
    immune_to = [EffectQuery::any().tagged(tags::Harm)],
)]
pub struct Shield {
    pub seconds: f32,
}

#[effect(
    modifiers = [add(Stats::HEALTH, row("Heal.Amount"))],
    removes = [EffectQuery::of(Burn)],
    cues = [Show::Healed],
)]
pub struct Mend;

#[effect(modifiers = [set_to(Stats::HEALTH, of_target(Stats::MAX_HEALTH)), add(Stats::ENERGY, 100.0)])]
pub struct Revive;

#[effect(infinite, period = millis(500), modifiers = [add(Stats::ENERGY, 4.0)])]
pub struct Recharge;

#[effect(infinite, modifiers = [multiply(Stats::SPEED, 3.2)])]
pub struct Rush;

/// A cast. Runs are sent only to their owner, so this is what others draw a cast bar from.
#[effect(
    duration = Self::SECONDS,
    grants = [Status::Busy::Casting],
    modifiers = [multiply(Stats::SPEED, 0.6)],
    replication = Replication::Everyone,
)]
pub struct Casting {
    pub seconds: f32,
}

/// A bot is about to shoot. It stands still, and everyone sees where it aims.
#[effect(
    duration = Self::SECONDS,
    modifiers = [multiply(Stats::SPEED, 0.0)],
    replication = Replication::Everyone,
)]
pub struct Warning {
    pub seconds: f32,
}
