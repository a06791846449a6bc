//! What the champions conjure: a skillshot, a missile, a zone and a turret.

use prowess::prelude::*;
use prowess::target::Confirmation::{CustomMulti, Instant};

use super::rules::{Harm, Stats};
use super::tags::{Disabled, Key, Kind};
use super::{foe, living_foes};

/// Every champion's fifth ability. It makes an actor that runs `spawn`.
#[ability(input = Key::Conjure, blocked_by = [Disabled], cooldown = secs(5.0))]
pub(crate) struct Conjure {
    pub(crate) spawn: AbilityRef,
}

#[script]
impl Ability for Conjure {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.spawn(SpawnSpec::of(self.spawn.to_grant()?));
        Ok(())
    }
}

/// Flies where it is aimed, and goes through the first enemy that it meets.
#[ability(activation = Activation::OnSpawn, tags = [Kind::Spell])]
pub(crate) struct Lance;

#[script]
impl Ability for Lance {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let flight = Flight::straight(14.0, 12.0).radius(0.6).pierce(1).filter(living_foes());
        while let Ok(hit) = cx.wait_target(flight.clone(), CustomMulti).await {
            cx.apply(&hit, Harm { amount: 25.0 });
        }
        Ok(())
    }
}

/// Hunts the nearest enemy, wherever that one leaps.
#[ability(activation = Activation::OnSpawn, tags = [Kind::Spell], range = 10.0)]
pub(crate) struct Wisp;

#[script]
impl Ability for Wisp {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let prey = cx.wait_target(foe(cx.range()), Instant).await?.actor().ok_or(Abort::Failed)?;
        let flight = Flight::homing(prey, 6.0, secs(3.0)).turn_rate(240.0).only_target();
        let hit = cx.wait_target(flight, CustomMulti).await?;
        cx.apply(&hit, Harm { amount: 35.0 });
        Ok(())
    }
}

/// Slows the enemies who stand in it.
#[ability(activation = Activation::OnSpawn)]
pub(crate) struct Quagmire;

#[script]
impl Ability for Quagmire {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let zone = Zone::new(4.0).filter(living_foes()).lasting(secs(4.0));
        while let Ok(change) = cx.wait_target(zone.clone(), CustomMulti).await {
            change.actors().for_each(|actor| _ = cx.hold_on(actor, Mired));
            change.left().for_each(|actor| cx.release_on(actor));
        }
        Ok(())
    }
}

#[effect(infinite, only_strongest_of = Kind::Slow, modifiers = [multiply(Stats::SPEED, 0.6)])]
pub(crate) struct Mired;

/// A turret with three lances. A client could only guess at whom it shoots them.
#[ability(activation = Activation::OnSpawn, net = NetPolicy::Server, range = 8.0)]
pub(crate) struct Ballista;

#[script]
impl Ability for Ballista {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for _ in 0..3 {
            cx.every(secs(1.0)).await;
            let near = cx.wait_target(foe(cx.range()), Instant).await?;
            if let Some(point) = near.actor().and_then(|prey| cx.position_of(prey)) {
                cx.spawn(SpawnSpec::of(Lance).toward(point));
            }
        }
        Ok(())
    }
}
