//! What fighters do. Each script runs offline, predicted, replayed and loaded from a save.

use bevy_prowess::Pose;
use bevy_prowess::prelude::*;

use super::effects::{Casting, Damage, Mend, Revive, Rush, Shield, Warning};
use super::fighter::{Fighter, Stats, foes};
use super::tags::{self, Cast, Input, Show, Status};

pub const GUN_RANGE: f32 = 520.0;
pub const BOLT_RADIUS: f32 = 6.0;
/// Little more than the hero's, who can step aside.
const BOLT_SPEED: f32 = 260.0;
const HEAL_SECONDS: f32 = 1.4;

/// How far from a target the server lets a client's hit be. The default suits metres, not pixels.
const HIT_TOLERANCE: f32 = 20.0;

#[ability(
    input = Input::Fire,
    activation = Activation::WhileInputActive,
    blocked_by = [Status::Down, Status::Busy],
    cancelled_by = [Status::Down],
    cooldown = row("Fire.Cooldown"),
)]
pub struct Fire {
    /// The seconds between aiming and shooting.
    pub warning: f32,
    /// Whether it launches a [`Bolt`]. If not, the shot strikes at once.
    pub bolts: bool,
}

#[script]
impl Ability for Fire {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        if self.warning > 0.0 {
            cx.hold(Warning { seconds: self.warning });
            cx.wait(secs(self.warning)).await;
        }
        if self.bolts {
            cx.spawn(SpawnSpec::of(Bolt));
            return Ok(());
        }
        let gun = LineTrace::new(GUN_RANGE).spread(1.5).filter(foes()).tolerance(HIT_TOLERANCE);
        let shot = cx.wait_target(gun, Confirmation::Instant).await?;
        if let Some(end) = shot.point() {
            cx.cue_at(Show::Shot, end);
        }
        let amount = cx.tuned(row("Fire.Damage"))?;
        cx.apply(&shot, Damage { amount });
        Ok(())
    }
}

/// A slow shot, which stops at the first foe or wall.
#[ability(activation = Activation::OnSpawn)]
pub struct Bolt;

#[script]
impl Ability for Bolt {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let flight = Flight::straight(BOLT_SPEED, GUN_RANGE).radius(BOLT_RADIUS).filter(foes());
        while let Ok(hit) = cx.wait_target(flight.clone(), Confirmation::CustomMulti).await {
            if let Some(place) = hit.point() {
                cx.cue_at(Show::Spark, place);
            }
            let amount = cx.tuned(row("Fire.Damage"))?;
            cx.apply(&hit, Damage { amount });
        }
        Ok(())
    }
}

#[ability(
    input = Input::Dash,
    input_buffer = millis(150),
    grants = [Status::Dashing],
    blocked_by = [Status::Down],
    cooldown = row("Dash.Cooldown"),
    charges = 2,
)]
pub struct Dash;

#[script]
impl Ability for Dash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.cancel(Heal);
        cx.hold(Rush);
        cx.apply_to_self(Shield { seconds: 0.3 });
        cx.wait(millis(180)).await;
        Ok(())
    }
}

#[ability(
    input = Input::Heal,
    blocked_by = [Status::Down, Status::Busy],
    cancelled_by = [Status::Down],
    cost = [spend(Stats::ENERGY, row("Heal.Cost"))],
    cooldown = row("Heal.Cooldown"),
    manual_commit,
)]
pub struct Heal;

#[script]
impl Ability for Heal {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold(Casting { seconds: HEAL_SECONDS });
        cx.wait(secs(HEAL_SECONDS)).labelled(Cast::Heal).await;
        // Paid at the end, so a heal that is interrupted costs nothing.
        cx.commit()?;
        cx.apply_to_self(Mend);
        Ok(())
    }
}

#[ability(triggers = [StartOn::Event(tags::Killed)], grants = [Status::Down::Dead], uncancellable)]
pub struct Die {
    /// If not, the host despawns the fighter.
    pub respawns: bool,
}

#[script]
impl Ability for Die {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.cue(Show::Death);
        if !self.respawns {
            // Long enough for a client to be told.
            cx.wait(millis(200)).await;
            cx.emit(Gone);
            return Ok(());
        }
        cx.wait(secs(3.0)).labelled(Cast::Respawn).await;
        let start = cx.state::<Fighter>().copied().unwrap_or_default().start();
        *cx.state_mut::<Pose>() = Pose::default();
        cx.state_mut::<Pose>().translation = start.extend(0.0).into();
        cx.apply_to_self(Revive);
        cx.apply_to_self(Shield { seconds: 3.0 });
        Ok(())
    }
}

/// Asks the host to despawn the sender.
#[derive(Clone)]
pub struct Gone;
