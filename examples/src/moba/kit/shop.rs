//! The behaviour that items need. The items themselves are in `examples/packs/moba`.

use prowess::prelude::*;

use super::rules::Stats;
use super::tags::Disabled;

/// Cheats death once. It looks last, so that it sees only what would really be lost.
#[effect(infinite, intercepts = [on_loss(Stats::HEALTH, Self::save).priority(-10)])]
struct CheatDeath;

impl CheatDeath {
    fn save(&mut self, hit: &mut IncomingHit<'_>) {
        let health = hit.target_value(Stats::HEALTH);
        if hit.amount() >= health {
            hit.set_amount(health - 1.0);
            hit.use_up();
        }
    }
}

/// A shield, which ends when it has taken all that it can.
#[effect(infinite, intercepts = [on_loss(Stats::HEALTH, Self::absorb)])]
struct Absorption {
    left: f32,
}

impl Absorption {
    fn absorb(&mut self, hit: &mut IncomingHit<'_>) {
        self.left -= hit.absorb(self.left);
        if self.left == 0.0 {
            hit.use_up();
        }
    }
}

/// Applies an effect to its caster.
#[ability(blocked_by = [Disabled])]
struct Quaff {
    draught: EffectRef,
}

#[script]
impl Ability for Quaff {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(self.draught.to_spec()?);
        Ok(())
    }
}
