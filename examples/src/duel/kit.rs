//! What a duellist can do. Every name starts with `Duel`, as other games share this crate.

#![allow(missing_docs)]

use prowess::prelude::*;

#[gameplay_tags]
pub mod tags {
    mod Duel {
        enum Input {
            Bolt,
            Beam,
            Dash,
            Ward,
        }
        enum Status {
            Burning,
            Warded,
            Casting,
        }
    }
}

use tags::Duel::{Input, Status};

#[attributes(name = "DuelVitals")]
pub struct Vitals {
    #[attribute(default = 100.0, min = 0.0, max = 100.0)]
    pub health: f32,
    #[attribute(default = 60.0, min = 0.0, max = 60.0)]
    pub mana: f32,
    #[attribute(default = 0.08, min = 0.0)]
    pub speed: f32,
}

/// Where a duellist stands. The system keeps it, so it is rolled back with the rest.
#[game_data(name = "DuelFooting")]
#[derive(Default)]
pub struct Footing {
    pub x: f32,
    pub facing: f32,
    pub deaths: u32,
    /// The totem that stands for it, while one does.
    pub totem: Option<ActorId>,
}

/// Asks the game for a totem.
#[derive(Clone)]
pub struct RaiseTotem;

#[effect(name = "DuelHit", blocked_by = [Status::Warded], modifiers = [add(Vitals::HEALTH, Self::CHANGE)])]
pub struct Hit {
    pub change: f32,
}

#[effect(
    name = "DuelBurn",
    duration = secs(2.0),
    period = millis(450),
    stacking = Stacking::by_target(3),
    grants = [Status::Burning],
    modifiers = [add(Vitals::HEALTH, -1.5)],
)]
pub struct Burn;

#[effect(name = "DuelSlow", infinite, modifiers = [multiply(Vitals::SPEED, 0.55)])]
pub struct Slow;

#[effect(name = "DuelSip", modifiers = [add(Vitals::MANA, 4.0)])]
pub struct Sip;

/// Aims, casts for a fifth of a second, then hits for a random amount.
#[ability(
    name = "DuelBolt",
    input = Input::Bolt,
    grants = [Status::Casting],
    cost = [spend(Vitals::MANA, 8.0)],
    cooldown = millis(700),
)]
pub struct Bolt;

#[script]
impl Ability for Bolt {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(LineTrace::new(14.0), Confirmation::Instant).await?;
        cx.wait(millis(200)).await;
        let change = -cx.random_in(6.0..14.0);
        cx.apply(&targets, Hit { change });
        if cx.chance(0.5) {
            cx.apply(&targets, Burn);
        }
        Ok(())
    }
}

/// Slows its target and drains it, harder and harder, for as long as it is held.
#[ability(name = "DuelBeam", input = Input::Beam, blocked_by = [Status::Casting], cooldown = secs(2.0))]
pub struct Beam {
    pub pulses: u32,
}

#[script]
impl Ability for Beam {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let targets = cx.wait_target(LineTrace::new(9.0), Confirmation::Instant).await?;
        let target = targets.actors().next().ok_or(Abort::Failed)?;
        cx.hold_on(target, Slow);
        let mut change = -0.5;
        while let Either::Second(()) = cx.wait_release().or(cx.every(per_minute(650.0))).await {
            cx.apply_to(target, Hit { change });
            change *= 1.1;
            self.pulses = self.pulses.saturating_add(1);
        }
        Ok(())
    }
}

#[ability(name = "DuelDash", input = Input::Dash, cooldown = secs(1.5), charges = 2)]
pub struct Dash;

#[script]
impl Ability for Dash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for spent in 0..6_u8 {
            let footing = cx.state_mut::<Footing>();
            footing.x -= footing.facing * (0.6 - 0.1 * f32::from(spent));
            cx.next_tick().await;
        }
        Ok(())
    }
}

#[ability(
    name = "DuelWard",
    input = Input::Ward,
    grants = [Status::Warded],
    cost = [spend(Vitals::MANA, 15.0)],
    cooldown = secs(3.0),
)]
pub struct Ward;

#[script]
impl Ability for Ward {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.emit(RaiseTotem);
        cx.wait_release().or(cx.wait(millis(800))).await;
        Ok(())
    }
}

/// A passive that gains mana whenever its prey is hurt, and each second that it is not.
#[ability(name = "DuelLeech", activation = Activation::OnSpawn)]
pub struct Leech {
    pub prey: ActorId,
}

#[script]
impl Ability for Leech {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            cx.wait_change(Vitals::HEALTH).on(self.prey).or(cx.wait(secs(1.0))).await;
            cx.apply_to_self(Sip);
            cx.next_tick().await;
        }
    }
}
