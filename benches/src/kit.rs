//! The attributes, effects and abilities of the workloads.
#![allow(missing_docs)]

use prowess::prelude::*;

use crate::workload::FOREVER_SECS;

#[gameplay_tags]
pub mod tags {
    enum Status {
        Burning,
        Casting,
        Hasted,
        Stunned,
    }
    enum Input {
        Blast,
    }
    enum Signal {
        Struck,
    }
    enum Cues {
        Impact,
    }
}

#[attributes]
pub struct Stats {
    #[attribute(default = 1e7, min = 0.0, max = Self::MAX_HEALTH)]
    pub health: f32,
    #[attribute(default = 1e7)]
    pub max_health: f32,
    #[attribute(default = 1e6, min = 0.0)]
    pub mana: f32,
    #[attribute(default = 100.0)]
    pub speed: f32,
    pub strength: f32,
    pub armour: f32,
    pub luck: f32,
    pub stamina: f32,
}

#[effect(infinite, modifiers = [add(Stats::SPEED, 10.0)])]
pub struct Boots;

#[effect(duration = secs(FOREVER_SECS))]
pub struct Timed;

#[effect(infinite, period = ticks(60), modifiers = [add(Stats::HEALTH, -1.0)])]
pub struct SlowPoison;

#[effect(infinite, period = ticks(1), modifiers = [add(Stats::HEALTH, -1.0)])]
pub struct FastPoison;

#[effect(modifiers = [add(Stats::HEALTH, -10.0)], cues = [tags::Cues::Impact])]
pub struct Wound;

#[effect(
    duration = secs(3.0),
    period = secs(1.0),
    stacking = Stacking::by_target(3),
    grants = [tags::Status::Burning],
    modifiers = [add(Stats::HEALTH, -5.0)],
)]
pub struct Burn;

#[effect(
    duration = secs(2.0),
    grants = [tags::Status::Hasted],
    inhibited_by = [tags::Status::Stunned],
    modifiers = [multiply(Stats::SPEED, 1.5)],
)]
pub struct Haste;

/// Pays, and ends at once.
#[ability(cost = [spend(Stats::MANA, 1.0)], cooldown = secs(1.0))]
pub struct Zap;

#[script]
impl Ability for Zap {
    async fn activate(&mut self, _cx: &mut AbilityContext<'_>) -> Outcome {
        Ok(())
    }
}

/// Wounds everyone near after a wind-up.
#[ability(cost = [spend(Stats::MANA, 2.0)], cooldown = secs(1.5), blocked_by = [tags::Status::Stunned])]
pub struct Cleave;

#[script]
impl Ability for Cleave {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(millis(200)).await;
        let targets = cx.wait_target(SphereOverlap::new(1.5), Confirmation::Instant).await?;
        cx.apply(&targets, Wound);
        cx.send_event(&targets, tags::Signal::Struck);
        Ok(())
    }
}

/// Is aimed until it is confirmed, unless a stun comes first, and sets its targets alight.
#[ability(
    input = tags::Input::Blast,
    grants = [tags::Status::Casting],
    cost = [spend(Stats::MANA, 5.0)],
    cooldown = secs(2.0),
    manual_commit,
)]
pub struct Blast;

#[script]
impl Ability for Blast {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let aim = cx.wait_target(SphereOverlap::new(1.5), Confirmation::UserConfirmed);
        let Either::First(targets) = aim.or(cx.wait_tag(tags::Status::Stunned)).await else {
            return Err(Abort::Cancelled);
        };
        cx.commit()?;
        cx.apply(&targets?, Burn);
        Ok(())
    }
}

#[ability(cooldown = secs(3.0))]
pub struct Sprint;

#[script]
impl Ability for Sprint {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Haste);
        Ok(())
    }
}

/// Tells the game of each blow that its owner takes.
#[ability(triggers = [StartOn::Event(tags::Signal::Struck)])]
pub struct Flinch;

#[derive(Clone)]
pub struct Flinched;

#[script]
impl Ability for Flinch {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.emit(Flinched);
        Ok(())
    }
}
