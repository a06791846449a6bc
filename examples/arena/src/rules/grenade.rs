//! The grenade: aim, confirm, throw, fly and burst, as one script with a targeter of its own.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::{Actors, Pose};
use prowess::target::{Producer, Scene, Verdict};

use super::effects::{Burn, Casting, Damage, Stun};
use super::fighter::{Stats, foes};
use super::flat;
use super::map::FLOOR;
use super::tags::{Input, Show, Status};

pub const THROW_RANGE: f32 = 380.0;
pub const BLAST_RADIUS: f32 = 80.0;
const THROW_SECONDS: f32 = 0.3;
const FLIGHT: Span = millis(900);
/// A homing grenade follows an enemy that is this near to where it is aimed.
const LOCK_RADIUS: f32 = 20.0;

#[ability(
    input = Input::Grenade,
    blocked_by = [Status::Down, Status::Busy],
    cancelled_by = [Status::Down],
    cost = [spend(Stats::ENERGY, row("Grenade.Cost"))],
    cooldown = row("Grenade.Cooldown"),
    manual_commit,
)]
pub struct Grenade {
    pub homing: bool,
}

#[script]
impl Ability for Grenade {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.hold_tag(Status::Busy::Aiming);
        let aim = cx.wait_target(Lob { homing: self.homing }, Confirmation::UserConfirmed).await?;
        cx.release_tag(Status::Busy::Aiming);

        cx.hold(Casting { seconds: THROW_SECONDS });
        cx.wait(secs(THROW_SECONDS)).await;
        cx.commit()?;

        // Once in the air it bursts, whatever happens to the thrower.
        cx.set_cancellable(false);
        let from = cx.state_mut::<Pose>().translation;
        let (to, prey) = (aim.point().unwrap_or(from), aim.actor());
        cx.hold(InFlight { from, to, prey });
        cx.wait(FLIGHT).await;

        if prey.is_some_and(|prey| !cx.system().contains(prey)) {
            cx.cue(Show::TargetLost);
        }
        let place = InFlight { from, to, prey }.goal(cx.system());
        cx.cue_at(Show::Blast, place);
        let blast = SphereOverlap::new(BLAST_RADIUS).at(place).through_walls().filter(foes());
        let caught = cx.wait_target(blast, Confirmation::Instant).await?;
        let amount = cx.tuned(row("Grenade.Damage"))?;
        cx.apply(&caught, Stun);
        cx.apply(&caught, Burn);
        cx.apply(&caught, Damage { amount });
        Ok(())
    }
}

/// On the thrower while its grenade flies, so that every machine can draw it.
#[effect(duration = FLIGHT, replication = Replication::Everyone)]
pub struct InFlight {
    pub from: [f32; 3],
    pub to: [f32; 3],
    pub prey: Option<ActorId>,
}

impl InFlight {
    /// Where its prey is, or where it was aimed if there is none any more.
    pub fn goal(self, system: &AbilitySystem) -> [f32; 3] {
        let pose = self.prey.and_then(|prey| system.state::<Pose>(prey));
        pose.map_or(self.to, |pose| pose.translation)
    }
}

/// The spot under the cursor, over any wall, with the enemy who stands there.
#[game_data]
struct Lob {
    homing: bool,
}

impl Targeter for Lob {
    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError> {
        let reach = cursor(scene).ok_or(TargetError::Unplaced)?.clamp_length_max(1.0);
        let spot = (flat(scene.position()?) + reach * THROW_RANGE).clamp(FLOOR.min, FLOOR.max);
        let spot = spot.extend(0.0).into();
        targets.push_point(spot);
        if self.homing {
            targets.extend(scene.overlap(spot, LOCK_RADIUS, &foes()).map(|(id, _)| id).take(1));
        }
        Ok(Verdict::Ready)
    }

    fn range(&self) -> f32 {
        THROW_RANGE
    }

    /// The server has the cursor too, so there is no claim to check.
    fn producer(&self) -> Producer {
        Producer::Server
    }
}

fn cursor(scene: &Scene<'_>) -> Option<Vec2> {
    let entity = scene.game::<Actors>()?.entity(scene.actor())?;
    Some(scene.game::<World>()?.get::<InputAxes>(entity)?.get(Input::Cursor))
}
