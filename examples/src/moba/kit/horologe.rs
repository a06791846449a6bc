//! Horologe, who deals in time.

use prowess::prelude::*;
use smallvec::SmallVec;

use super::rules::{Harm, Stats};
use super::spawns::{Conjure, Wisp};
use super::tags::{Disabled, Key, Kind};
use super::{foe, friend};

pub(crate) fn kit() -> AbilitySet {
    let set = AbilitySet::new("Horologe").with_ability(Drag).with_ability(Quicken);
    set.with_ability(Preserve).with_ability(Stasis).with_ability(Conjure { spawn: Wisp.into() })
}

/// Slows an enemy. Its troubles last a second longer, and its blessings a second less.
#[ability(input = Key::First, tags = [Kind::Spell], blocked_by = [Disabled], cost = [spend(Stats::MANA, 20.0)], cooldown = secs(3.0), range = 10.0)]
pub(crate) struct Drag;

#[script]
impl Ability for Drag {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let victim = cx.wait_target(foe(cx.range()), Confirmation::Instant).await?;
        let victim = victim.actor().ok_or(Abort::Failed)?;
        cx.try_apply_to(victim, Harm { amount: 40.0 })?;
        for bane in timed(cx, victim, Kind::Bane) {
            cx.extend_effect(bane, secs(1.0))?;
        }
        for boon in timed(cx, victim, Kind::Boon) {
            cx.shorten_effect(boon, secs(1.0))?;
        }
        cx.apply(victim, Dragging);
        Ok(())
    }
}

fn timed(cx: &AbilityContext<'_>, actor: ActorId, kind: Tag) -> SmallVec<[EffectId; 16]> {
    let effects = cx.system().effects(actor).filter(|it| it.spec().counts_as(kind));
    effects.filter(|it| it.progress().is_some()).map(|it| it.id()).collect()
}

#[effect(duration = secs(5.0), tags = [Kind::Bane], only_strongest_of = Kind::Slow, modifiers = [multiply(Stats::SPEED, 0.8)])]
pub(crate) struct Dragging;

/// His ally's casts, cooldowns and wounds all run half again as fast.
#[ability(input = Key::Second, blocked_by = [Disabled], cost = [spend(Stats::MANA, 30.0)], cooldown = secs(9.0), range = 9.0)]
pub(crate) struct Quicken;

#[script]
impl Ability for Quicken {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let ally = cx.wait_target(friend(cx.range()), Confirmation::Instant).await?;
        cx.apply(&ally, Quickened);
        Ok(())
    }
}

#[effect(duration = secs(3.0), tags = [Kind::Boon], only_strongest, modifiers = [multiply(Stat::TimeScale, 1.5)])]
pub(crate) struct Quickened;

/// While he chants, his ally's blessings do not run out. Only the server knows what they are.
#[ability(input = Key::Third, net = NetPolicy::Server, blocked_by = [Disabled], cancelled_by = [Disabled], cooldown = secs(12.0), range = 9.0)]
pub(crate) struct Preserve;

#[script]
impl Ability for Preserve {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let ally = cx.wait_target(friend(cx.range()), Confirmation::Instant).await?;
        for boon in timed(cx, ally.actor().ok_or(Abort::Failed)?, Kind::Boon) {
            cx.freeze_effect(boon)?;
        }
        cx.wait(secs(2.0)).await;
        Ok(())
    }
}

/// Stops an enemy's time.
#[ability(input = Key::Ultimate, tags = [Kind::Spell, Kind::Ultimate], blocked_by = [Disabled], cost = [spend(Stats::MANA, 60.0)], cooldown = secs(20.0), range = 10.0)]
pub(crate) struct Stasis;

#[script]
impl Ability for Stasis {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let victim = cx.wait_target(foe(cx.range()), Confirmation::Instant).await?;
        cx.apply(&victim, Stopped);
        Ok(())
    }
}

#[effect(duration = secs(1.5), blocks = [Kind::Spell, Kind::Leap], modifiers = [multiply(Stat::TimeScale, 0.0)])]
pub(crate) struct Stopped;
