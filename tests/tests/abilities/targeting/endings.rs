//! What the outcome of targeting means for the run.

use prowess::prelude::*;
use prowess::target::{Scene, Verdict};
use prowess::{Event, Fault};

use crate::targeting::rig::*;

/// How runs ended, and the text of each fault.
fn aftermath(rig: &mut Rig) -> (Vec<EndReason>, Vec<String>) {
    let (mut events, mut reasons, mut faults) = (Vec::new(), Vec::new(), Vec::new());
    rig.system.take_events(&mut events);
    for event in events {
        match event {
            Event::AbilityEnded { reason, .. } => reasons.push(reason),
            Event::Fault { fault, .. } => faults.push(Fault::to_string(&fault)),
            _ => {}
        }
    }
    (reasons, faults)
}

#[test]
fn a_cancel_beats_a_confirm_and_passed_up_it_cancels_the_run() {
    let mut rig = Rig::new();
    rig.start(aim(LineTrace::new(5.0), Confirmation::UserConfirmed));
    rig.system.cancel_targeting(rig.hero).unwrap();
    rig.confirm();
    assert_eq!(aftermath(&mut rig), (vec![EndReason::Cancelled], vec![]));
}

#[test]
fn a_game_that_gives_no_position_is_told_so_by_a_fault() {
    let mut rig = Rig::new();
    rig.game.remove(rig.hero);
    rig.start(aim(LineTrace::new(5.0), Confirmation::UserConfirmed));
    let fault = "`Aim` cannot aim: the game gives no position or aim for the actor";
    assert_eq!(aftermath(&mut rig), (vec![EndReason::Aborted], vec![fault.to_owned()]));
}

#[game_data]
struct Broken;

impl Targeter for Broken {
    fn select(&self, scene: &Scene<'_>, _: &mut TargetData) -> Result<Verdict, TargetError> {
        assert!(scene.elapsed().ticks() < 3, "out of order");
        Ok(Verdict::Ready)
    }

    fn range(&self) -> f32 {
        1.0
    }
}

#[ability]
struct Doomed;

#[script]
impl Ability for Doomed {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_target(Broken, Confirmation::Custom).await?;
        Ok(())
    }
}

#[test]
fn a_targeter_that_panics_ends_only_its_run() {
    let mut rig = Rig::new();
    rig.start(Doomed);
    rig.start(aim(LineTrace::new(5.0), Confirmation::UserConfirmed));
    rig.step(5);
    rig.confirm();
    let fault = "`Doomed` panicked: out of order".to_owned();
    assert_eq!(aftermath(&mut rig), (vec![EndReason::Faulted, EndReason::Finished], vec![fault]));
}

#[attributes]
struct Quiver {
    #[attribute(default = 3.0)]
    arrows: f32,
}

#[ability(name = "AimedShot", cost = [spend(Quiver::ARROWS, 1.0).on_hit()])]
struct Shoot;

#[script]
impl Ability for Shoot {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_target(LineTrace::new(9.0), Confirmation::Instant).await?;
        Ok(())
    }
}

#[test]
fn a_cost_on_hit_is_paid_only_when_an_actor_is_found() {
    let mut rig = Rig::new();
    rig.system.add_attributes(rig.hero, Quiver::default()).unwrap();
    rig.start(Shoot);
    assert_eq!(rig.system.value(rig.hero, Quiver::ARROWS).unwrap(), 3.0);
    rig.spawn([3.0, 0.0, 0.0]);
    rig.system.activate(rig.hero, Shoot, &rig.game).unwrap();
    assert_eq!(rig.system.value(rig.hero, Quiver::ARROWS).unwrap(), 2.0);
}

#[ability]
struct DoubleSlash;

#[script]
impl Ability for DoubleSlash {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        for _ in 0..2 {
            let got = cx.wait_target(Hitbox::new(1.0, secs(1.0)), Confirmation::CustomMulti).await;
            log(cx, got);
            cx.end_targeting();
        }
        Ok(())
    }
}

#[test]
fn a_new_series_can_strike_the_same_actor_again() {
    let mut rig = Rig::new();
    let goblin = rig.spawn([1.0, 0.0, 0.0]);
    rig.start(DoubleSlash);
    assert_eq!(rig.actors(), [Ok(vec![goblin]), Ok(vec![goblin])]);
}
