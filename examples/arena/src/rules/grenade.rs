//! The grenade: one script aims it with a targeter of its own, and the spawn that it throws flies
//! and bursts.

use bevy::prelude::*;
use bevy_prowess::prelude::*;
use bevy_prowess::{Actors, Pose};
use prowess::target::{Producer, Scene, Verdict};

use super::effects::{Burn, Casting, Damage, Stun};
use super::fighter::{Stats, foes};
use super::flat;
use super::map::{FLOOR, WALL_HEIGHT};
use super::tags::{Input, Show, Status};

pub const THROW_RANGE: f32 = 380.0;
pub const BLAST_RADIUS: f32 = 80.0;
const THROW_SECONDS: f32 = 0.3;
/// A grenade sets out and bursts at this height, so that it clears every wall.
pub const THROW_HEIGHT: f32 = WALL_HEIGHT + 1.0;
/// How far above that it rises.
const RISE: f32 = 80.0;
const FLIGHT_SECONDS: f32 = 0.9;
const GRAVITY: f32 = 8.0 * RISE / (FLIGHT_SECONDS * FLIGHT_SECONDS);
/// How often on its way a homing grenade takes aim.
const HOMING_LEGS: u32 = 6;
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

        let from = flat(cx.state_mut::<Pose>().translation);
        let to = aim.point().unwrap_or(from.extend(0.0).into());
        let bomb = Bomb { to, prey: aim.actor() };
        cx.spawn(SpawnSpec::of(bomb).at(from.extend(THROW_HEIGHT).into()));
        Ok(())
    }
}

/// A grenade in the air. It bursts whatever happens to the thrower.
#[ability(activation = Activation::OnSpawn)]
pub struct Bomb {
    to: [f32; 3],
    prey: Option<ActorId>,
}

#[script]
impl Ability for Bomb {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let (to, prey) = (self.to, self.prey);
        cx.hold(Fuse { to, prey });
        let legs = if prey.is_some() { HOMING_LEGS } else { 1 };
        for leg in 0..legs {
            let goal = flat(Fuse { to, prey }.goal(cx.system()));
            let flight = next_leg(place_of(cx), goal, leg, legs);
            // It strikes nothing, so the wait ends only when the leg does.
            cx.wait_target(flight, Confirmation::CustomMulti).await.ok();
        }

        if prey.is_some_and(|prey| !cx.system().contains(prey)) {
            cx.cue(Show::TargetLost);
        }
        let place = place_of(cx).extend(0.0).into();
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

fn place_of(cx: &AbilityContext<'_>) -> Vec2 {
    cx.system().spawned(cx.actor()).and_then(|it| it.position()).map_or(Vec2::ZERO, flat)
}

/// How high a grenade is, above [`THROW_HEIGHT`], after a share of its flight.
pub fn rise(share: f32) -> f32 {
    4.0 * RISE * share * (1.0 - share)
}

/// One of the equal parts of an arc, which may each have another goal.
fn next_leg(from: Vec2, goal: Vec2, leg: u32, legs: u32) -> Flight {
    let end = from.lerp(goal, 1.0 / (legs - leg) as f32);
    let height = THROW_HEIGHT + rise((leg + 1) as f32 / legs as f32);
    Flight::lob(end.extend(height).into(), GRAVITY, secs(FLIGHT_SECONDS / legs as f32))
        .only_target()
}

/// On a grenade, so that every machine can draw where and when it will burst.
#[effect(duration = secs(FLIGHT_SECONDS), replication = Replication::Everyone)]
pub struct Fuse {
    pub to: [f32; 3],
    pub prey: Option<ActorId>,
}

impl Fuse {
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
