//! Bastion, who stands between a blow and his ally.

use prowess::prelude::*;

use super::rules::{Dazed, Harm, HitStop, Stats, secondhand};
use super::spawns::{Conjure, Quagmire};
use super::tags::{Disabled, Key, Kind, Number};
use super::{foes, friend};

pub(crate) fn kit() -> AbilitySet {
    let set = AbilitySet::new("Bastion").with_ability(Bulwark).with_ability(Oath);
    set.with_ability(Brambles).with_ability(Quake).with_ability(Conjure { spawn: Quagmire.into() })
}

/// Shields him and his ally.
#[ability(input = Key::First, blocked_by = [Disabled], cost = [spend(Stats::MANA, 30.0)], cooldown = secs(7.0), range = 9.0)]
pub(crate) struct Bulwark;

#[script]
impl Ability for Bulwark {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Crumbling { left: 60.0 });
        let ally = cx.wait_target(friend(cx.range()), Confirmation::Instant).await?;
        cx.apply(&ally, Crumbling { left: 60.0 });
        Ok(())
    }
}

/// A shield that loses a fifth each second. It is used before those that keep.
#[effect(
    duration = secs(4.0),
    period = secs(1.0),
    execution,
    tags = [Kind::Boon],
    intercepts = [on_loss(Stats::HEALTH, Self::absorb).priority(1)],
)]
pub(crate) struct Crumbling {
    left: f32,
}

impl Crumbling {
    fn absorb(&mut self, hit: &mut IncomingHit<'_>) {
        self.left -= hit.absorb(self.left);
        if self.left == 0.0 {
            hit.use_up();
        }
    }
}

impl Execution for Crumbling {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        cx.set_fields(Self { left: self.left * 0.8 });
    }
}

/// Takes half of his ally's wounds for four seconds, unless he is stopped.
#[ability(input = Key::Second, blocked_by = [Disabled], cancelled_by = [Disabled], cooldown = secs(10.0), range = 9.0)]
pub(crate) struct Oath;

#[script]
impl Ability for Oath {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let ally = cx.wait_target(friend(cx.range()), Confirmation::Instant).await?;
        cx.hold_on(ally.actor().ok_or(Abort::Failed)?, Guarded);
        cx.wait(secs(4.0)).await;
        Ok(())
    }
}

#[effect(infinite, intercepts = [on_loss(Stats::HEALTH, Self::share).priority(-1)])]
pub(crate) struct Guarded;

impl Guarded {
    fn share(&mut self, hit: &mut IncomingHit<'_>) {
        if let Some(guardian) = hit.interceptor().spec().source()
            && !hit.spec().counts_as(Kind::Secondhand)
        {
            let half = hit.absorb(hit.amount() / 2.0);
            hit.pass_on(guardian, secondhand(half));
        }
    }
}

/// A passive: thorns that grow with its rank.
#[ability(activation = Activation::OnSpawn)]
pub(crate) struct Brambles;

#[script]
impl Ability for Brambles {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let thorns = cx.hold(Thorns).ok_or(Abort::Failed)?;
        cx.wait_effect_removed(thorns).await;
        Ok(())
    }
}

#[effect(
    infinite,
    modifiers = [add(Stats::MAX_HEALTH, by_level(&[(1.0, 40.0), (3.0, 120.0)]))],
    intercepts = [on_loss(Stats::HEALTH, Self::prick).priority(2)],
)]
pub(crate) struct Thorns;

impl Thorns {
    fn prick(&mut self, hit: &mut IncomingHit<'_>) {
        if let Some(attacker) = hit.source().filter(|_| !hit.spec().counts_as(Kind::Secondhand)) {
            hit.apply(attacker, secondhand(hit.amount() * 0.1 * hit.interceptor().spec().level()));
        }
    }
}

/// Stuns and slows all who are near.
#[ability(
    input = Key::Ultimate,
    tags = [Kind::Ultimate],
    blocked_by = [Disabled],
    cost = [spend(Stats::MANA, 60.0)],
    cooldown = secs(20.0),
    numbers = [number(Number::Radius, 7.0)],
)]
pub(crate) struct Quake;

#[script]
impl Ability for Quake {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let circle = foes(cx.number(Number::Radius)?);
        let caught = cx.wait_target(circle, Confirmation::Instant).await?;
        cx.apply(&caught, Harm { amount: 50.0 });
        cx.apply(&caught, Dazed { seconds: 1.0 });
        cx.apply(&caught, Rubble);
        cx.apply_to_self(HitStop);
        Ok(())
    }
}

#[effect(duration = secs(3.0), tags = [Kind::Bane], only_strongest_of = Kind::Slow, modifiers = [add_percent(Stats::SPEED, -50.0)])]
pub(crate) struct Rubble;
