//! Talents and items. Each is a set, so that it can be taken back or swapped.

use prowess::prelude::*;

use super::rules::Stats;
use super::tags::{Disabled, Key, Kind, Number};
use crate::Fallible;

pub(crate) const TALENTS: [&str; 3] = ["Kindling", "Fleetfoot", "Impatience"];
pub(crate) const ITEMS: [&str; 6] =
    ["Sapphire ring", "Copper ring", "Phoenix feather", "Aegis", "Flask", "Stolen shroud"];

/// A real shop would read these names from a file.
pub(crate) fn find(name: &'static str) -> Fallible<AbilitySet> {
    let set = AbilitySet::new(name);
    Ok(match name {
        "Sapphire ring" => set.with_effect(Gem { mana: 60.0, power: 0.0 }),
        "Copper ring" => set.with_effect(Gem { mana: 40.0, power: 10.0 }),
        "Phoenix feather" => set.with_effect(Rebirth),
        "Aegis" => set.with_effect(Plating { left: 70.0 }),
        "Flask" => set.with_ability(Drink { draught: EffectRef::find("Mending")? }),
        "Stolen shroud" => {
            set.with_ability(AbilityRef::find("Shroud")?.to_grant()?.with_input(Key::Item))
        }
        talent => set.with_effect(EffectRef::find(talent)?.to_spec()?),
    })
}

/// Fire costs less and reaches further, and fire spells hit harder.
#[effect(infinite, modifiers = [
    multiply(Stat::Cost, 0.8).for_tags(&[Kind::Fire]),
    add(Stat::Number(Number::Radius), 2.0).for_tags(&[Kind::Fire]),
    add(Stats::POWER, 25.0).for_tags(&[Kind::Fire, Kind::Spell]),
])]
struct Kindling;

#[effect(infinite, modifiers = [
    add(Stat::Charges, 1.0).for_tags(&[Kind::Leap]),
    add_percent(Stat::Range, 25.0).for_tags(&[Kind::Leap]),
])]
struct Fleetfoot;

#[effect(infinite, modifiers = [
    multiply(Stat::Cooldown, 0.75).for_query(TagQuery::none(&[Kind::Ultimate])),
])]
struct Impatience;

#[effect(infinite, modifiers = [add(Stats::MAX_MANA, Self::MANA), add(Stats::POWER, Self::POWER)])]
struct Gem {
    mana: f32,
    power: f32,
}

/// Cheats death once. It looks last, so that it sees only what would really be lost.
#[effect(infinite, intercept = [on_loss(Stats::HEALTH, Self::save).priority(-10)], on_early_removal = [Mending])]
struct Rebirth;

impl Rebirth {
    fn save(&mut self, hit: &mut IncomingHit<'_>) {
        let health = hit.target_value(Stats::HEALTH);
        if hit.amount() >= health {
            hit.set_amount(health - 1.0);
            hit.use_up();
        }
    }
}

/// A shield that keeps until it is used.
#[effect(infinite, intercept = [on_loss(Stats::HEALTH, Self::absorb)])]
struct Plating {
    left: f32,
}

impl Plating {
    fn absorb(&mut self, hit: &mut IncomingHit<'_>) {
        self.left -= hit.absorb(self.left);
        if self.left == 0.0 {
            hit.use_up();
        }
    }
}

/// Applies whatever is in the flask.
#[ability(input = Key::Item, blocked_by = [Disabled], cooldown = secs(15.0))]
struct Drink {
    draught: EffectRef,
}

#[script]
impl Ability for Drink {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(self.draught.to_spec()?);
        Ok(())
    }
}

#[effect(duration = secs(3.0), period = secs(1.0), tags = [Kind::Boon], modifiers = [add(Stats::HEALTH, 15.0)])]
struct Mending;
