//! Vesper, who is never where she was, and fights with others' weapons.

use prowess::prelude::*;

use super::rules::{Footing, Harm, Stats, wound};
use super::spawns::{Ballista, Conjure};
use super::tags::{Disabled, Key, Kind};
use super::{foe, foes};

pub(crate) fn kit() -> AbilitySet {
    let set = AbilitySet::new("Vesper").with_ability(Pounce).with_ability(Rend);
    set.with_ability(Shroud).with_ability(Mimic).with_ability(Conjure { spawn: Ballista.into() })
}

/// Leaps at an enemy. Once she has landed, a second press takes her back.
#[ability(
    input = Key::First,
    input_buffer = millis(150),
    tags = [Kind::Leap],
    blocked_by = [Disabled],
    cancelled_by = [Disabled],
    cooldown = secs(8.0),
    range = 8.0,
)]
pub(crate) struct Pounce;

#[script]
impl Ability for Pounce {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let prey = cx.wait_target(foe(cx.range()), Confirmation::Instant).await?;
        let home = cx.position_of(cx.actor()).ok_or(Abort::Failed)?;
        let there = prey.actor().and_then(|prey| cx.position_of(prey)).ok_or(Abort::Failed)?;
        let share = 0.6 * cx.value(Stats::SPEED) / 100.0;
        cx.state_mut::<Footing>().at =
            [0, 1, 2].map(|axis| home[axis] + (there[axis] - home[axis]) * share);
        cx.wait(millis(400)).await;
        cx.apply(&prey, Harm { amount: 40.0 });
        if let Either::First(_) = cx.wait_press().or(cx.wait(secs(3.0))).await {
            cx.state_mut::<Footing>().at = home;
        }
        Ok(())
    }
}

/// Opens a wound, which is deeper with each rank.
#[ability(input = Key::Second, blocked_by = [Disabled], cost = [spend(Stats::MANA, 20.0)], cooldown = secs(3.0), range = 8.0)]
pub(crate) struct Rend;

#[script]
impl Ability for Rend {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let victim = cx.wait_target(foe(cx.range()), Confirmation::Instant).await?;
        cx.apply(&victim, Harm { amount: 35.0 });
        cx.apply(&victim, Bleeding { each: 4.0 * cx.level() });
        Ok(())
    }
}

/// Of several wounds, only the deepest bleeds.
#[effect(
    duration = secs(4.0),
    period = secs(1.0),
    execution,
    only_strongest,
    strength = Self::EACH,
    tags = [Kind::Bane],
    blocked_by = [Disabled::Dead],
)]
pub(crate) struct Bleeding {
    each: f32,
}

impl Execution for Bleeding {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        wound(cx, self.each);
    }
}

/// Turns the next spell aside.
#[ability(input = Key::Third, blocked_by = [Disabled], cooldown = secs(12.0))]
pub(crate) struct Shroud;

#[script]
impl Ability for Shroud {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Shrouded);
        Ok(())
    }
}

#[effect(
    duration = secs(3.0),
    tags = [Kind::Boon],
    intercepts = [on_effect(EffectQuery::any().ability_tagged(Kind::Spell), |_, spell| {
        spell.block();
        spell.use_up();
    })],
)]
pub(crate) struct Shrouded;

/// Borrows the sturdiest enemy's ultimate for eight seconds. Only the server knows what that is.
#[ability(input = Key::Ultimate, net = NetPolicy::Server, blocked_by = [Disabled], cooldown = secs(20.0), range = 10.0)]
pub(crate) struct Mimic;

#[script]
impl Ability for Mimic {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let near = cx.wait_target(foes(cx.range()), Confirmation::Instant).await?;
        let bulk = |&it: &ActorId| cx.system().value(it, Stats::MAX_HEALTH).unwrap_or(0.0) as u32;
        let model = near.actors().max_by_key(bulk).ok_or(Abort::Failed)?;
        let ultimate = cx.system().abilities(model).find(|it| it.is_tagged(Kind::Ultimate));
        let copy = ultimate.and_then(|it| it.to_grant()).ok_or(Abort::Failed)?;
        cx.hold_ability(copy.with_input(Key::Borrowed))?;
        cx.wait(secs(8.0)).await;
        Ok(())
    }
}
