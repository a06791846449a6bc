//! Cinder, who burns mana as fast as she burns her enemies.

use prowess::prelude::*;

use super::rules::{Harm, Stats, wound};
use super::spawns::{Conjure, Lance};
use super::tags::{Chant, Disabled, Key, Kind, Number};
use super::{foe, foes};

pub(crate) fn kit() -> AbilitySet {
    let ember = Ember { mana: 25.0, seconds: 2.0, damage: 30.0 };
    let set = AbilitySet::new("Cinder").with_ability(ember).with_ability(Pyre);
    set.with_ability(Combust).with_ability(Meteor).with_ability(Conjure { spawn: Lance.into() })
}

/// Her bread and butter. Its numbers are its fields.
#[ability(
    input = Key::First,
    tags = [Kind::Spell, Kind::Fire],
    blocked_by = [Disabled],
    cost = [spend(Stats::MANA, Self::MANA)],
    cooldown = Self::SECONDS,
    range = 10.0,
    manual_commit,
)]
pub(crate) struct Ember {
    mana: f32,
    seconds: f32,
    pub(crate) damage: f32,
}

#[script]
impl Ability for Ember {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let victim = cx.wait_target(foe(cx.range()), Confirmation::Instant).await?;
        let victim = victim.actor().ok_or(Abort::Failed)?;
        cx.commit()?;
        // A spell that is blocked sets nothing alight.
        cx.try_apply_to(victim, Harm { amount: self.damage })?;
        cx.apply(victim, Alight);
        Ok(())
    }
}

/// Lighting it again early wastes up to 30% less.
#[effect(
    duration = secs(5.0),
    period = secs(1.0),
    execution,
    stacking = Stacking::by_target(1).carry_over(0.3).keep_period(),
    tags = [Kind::Bane, Kind::Fire],
    blocked_by = [Disabled::Dead],
)]
pub(crate) struct Alight;

impl Execution for Alight {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        wound(cx, 5.0);
    }
}

/// A toggle, which costs mana each second. Its cooldown starts when it goes out.
#[ability(
    input = Key::Second,
    tags = [Kind::Fire],
    blocked_by = [Disabled],
    cancelled_by = [Disabled],
    cost = [spend(Stats::MANA, 15.0)],
    cooldown = secs(4.0),
    cooldown_at_end,
    manual_commit,
    numbers = [number(Number::Radius, 6.0)],
)]
pub(crate) struct Pyre;

#[script]
impl Ability for Pyre {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            cx.commit_cost()?;
            let circle = foes(cx.number(Number::Radius)?);
            let near = cx.wait_target(circle, Confirmation::Instant).await?;
            cx.apply(&near, Harm { amount: 12.0 });
            if let Either::First(_) = cx.wait_press().or(cx.every(secs(1.0))).await {
                return Ok(());
            }
        }
    }
}

/// Spends the rest of a burn at once.
#[ability(input = Key::Third, tags = [Kind::Spell, Kind::Fire], blocked_by = [Disabled], cooldown = secs(6.0), range = 10.0)]
pub(crate) struct Combust;

#[script]
impl Ability for Combust {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let victim = cx.wait_target(foe(cx.range()), Confirmation::Instant).await?;
        cx.apply(&victim, Combustion);
        Ok(())
    }
}

#[effect(execution, blocked_by = [Disabled::Dead])]
pub(crate) struct Combustion;

impl Execution for Combustion {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let burns = cx.target_effects().filter(|effect| effect.effect().is(Alight));
        let seconds: f32 = burns.filter_map(|burn| Some(burn.progress()?.left.secs())).sum();
        cx.remove_stacks_of(cx.target(), Alight, 1);
        wound(cx, 10.0 + 10.0 * seconds);
    }
}

const FALL: Timeline = Timeline::new(Chant::Meteor, secs(3.0), &[(secs(2.5), Chant::Impact)]);

/// A slow cast. A second press pays its cost again, and makes it fall three times as fast.
#[ability(
    input = Key::Ultimate,
    tags = [Kind::Spell, Kind::Fire, Kind::Ultimate],
    blocked_by = [Disabled],
    cancelled_by = [Disabled],
    cost = [spend(Stats::MANA, 40.0)],
    cooldown = secs(20.0),
    manual_commit,
    numbers = [number(Number::Radius, 9.0)],
)]
pub(crate) struct Meteor;

#[script]
impl Ability for Meteor {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.commit_cost()?;
        let mut fall = cx.play(FALL);
        let impact = fall.until(Chant::Impact);
        if let Either::Second(_) = impact.clone().or(cx.wait_press()).await
            && cx.commit_cost().is_ok()
        {
            cx.set_timeline_rate(3.0);
        }
        impact.await?;
        // A cast that is interrupted costs mana, but no cooldown.
        cx.commit_cooldown()?;
        let circle = foes(cx.number(Number::Radius)?);
        let caught = cx.wait_target(circle, Confirmation::Instant).await?;
        cx.apply(&caught, Harm { amount: 130.0 });
        Ok(())
    }
}
