//! Targeters and games that a game writes itself.

use prowess::prelude::*;
use prowess::target::{
    ActorQuery, ClaimCheck, Hit, OverlapQuery, Rejection, Scene, TraceQuery, Verdict,
};

use crate::targeting::data::Tile;
use crate::targeting::rig::*;

struct Cursor(f32);

/// The tile under the cursor.
#[game_data]
struct PickTile;

impl Targeter for PickTile {
    fn select(&self, scene: &Scene<'_>, targets: &mut TargetData) -> Result<Verdict, TargetError> {
        let &Cursor(x) = scene.game().ok_or(TargetError::NoTarget)?;
        targets.push_custom(Tile::Square { x: x as i32, y: 0 });
        targets.push_point([x, 0.0, 0.0]);
        Ok(Verdict::Ready)
    }

    fn range(&self) -> f32 {
        8.0
    }

    fn validate(&self, scene: &Scene<'_>, claim: &mut TargetData) -> Result<(), Rejection> {
        ClaimCheck::of(self).allow_custom().run(scene, claim)?;
        claim.retain_actors(|_| false);
        Ok(())
    }
}

#[ability]
struct Build;

#[script]
impl Ability for Build {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let got = cx.wait_target(PickTile, Confirmation::UserConfirmed).await;
        log(cx, got);
        Ok(())
    }
}

fn building() -> (Rig, RunId) {
    let mut rig = Rig::new();
    rig.game.insert_part(Cursor(1.0));
    let run = rig.start(Build);
    (rig, run)
}

#[test]
fn a_games_targeter_reads_the_game_and_gives_its_own_entries() {
    let (mut rig, _) = building();
    rig.game.insert_part(Cursor(3.0));
    rig.confirm();
    assert!(rig.log()[0].as_ref().unwrap().custom::<Tile>().eq([&Tile::Square { x: 3, y: 0 }]));
}

#[test]
fn a_games_targeter_cannot_hand_out_a_number_that_is_not_finite() {
    let (mut rig, _) = building();
    rig.game.insert_part(Cursor(f32::NAN));
    rig.confirm();
    assert_eq!(rig.log(), [Err(TargetError::InvalidNumber)]);
}

#[test]
fn a_games_validation_can_edit_a_claim() {
    let (mut rig, run) = building();
    let mut claim = TargetData::from_actor(rig.spawn([2.0, 0.0, 0.0]));
    claim.push_custom(Tile::Square { x: 2, y: 0 });
    rig.system.claim_targets(run, claim, None).unwrap();
    rig.step(1);
    let data = rig.log().remove(0).unwrap();
    assert_eq!((data.actor(), data.custom::<Tile>().count()), (None, 1));
}

/// Everyone stands at the origin. It reports its actors in the order given, whatever is asked.
struct Careless(Vec<ActorId>);

impl Game for Careless {
    fn position(&self, _: &ActorQuery) -> Option<[f32; 3]> {
        Some([0.0; 3])
    }

    fn aim_direction(&self, _: &ActorQuery) -> Option<[f32; 3]> {
        Some([1.0, 0.0, 0.0])
    }

    fn trace(&self, _: &TraceQuery<'_>) -> Option<Hit> {
        Some(Hit::on_actor(self.0[0], [0.0; 3], [0.0; 3]))
    }

    fn overlap(&self, _: &OverlapQuery, found: &mut dyn FnMut(ActorId)) {
        self.0.iter().copied().for_each(found);
    }
}

#[test]
fn a_careless_game_still_gives_distinct_living_actors_in_a_fixed_order() {
    let mut rig = Rig::new();
    let [a, b, gone] = [(); 3].map(|()| rig.system.spawn());
    rig.system.despawn(gone).unwrap();
    let game = Careless(vec![gone, b, a, b, a]);
    let sphere: Stock = SphereOverlap::new(1.0).into();
    for (targeter, expected) in [(sphere, vec![a, b]), (LineTrace::new(1.0).into(), vec![])] {
        let mut rig = rig.clone();
        rig.system.grant(rig.hero, aim(targeter, Confirmation::Instant)).unwrap();
        rig.system.activate(rig.hero, Aim, &game).unwrap();
        assert_eq!(rig.actors(), [Ok(expected)]);
    }
}
