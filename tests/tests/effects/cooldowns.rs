//! Cooldowns, charges and recharge rates.

use prowess::prelude::*;

use crate::rig::tags::Cooldown::Global;
use crate::rig::*;

#[ability(shared_cooldowns = [shared(Global, secs(1.0))])]
struct Jab;

#[ability(cooldown = secs(8.0), shared_cooldowns = [shared(Global, secs(1.0))], cost = [spend(Stats::MANA, 5.0)])]
struct Smite;

#[ability(cooldown = secs(2.0), charges = 3, recharge_rate = Stats::HASTE)]
struct Blink;

#[ability(cooldown = turns(2), recharge_rate = Stats::HASTE)]
struct Shove;

instant!(Jab, Smite, Blink, Shove);

/// Blink's charges, and the seconds until the next.
fn blink(rig: &Rig) -> (u32, f32) {
    let view = rig.ability(rig.hero, Blink).unwrap();
    (view.charges(), view.cooldown().map_or(0.0, |cooldown| cooldown.left.secs()))
}

#[test]
fn a_shared_cooldown_refuses_by_name_and_changes_nothing() {
    let (mut rig, hero, _) = rig();
    rig.grant(hero, Smite).unwrap();
    rig.start(Jab);
    rig.until(0.5);
    rig.events();
    assert_eq!(rig.cast(Smite), Err(Refusal::OnSharedCooldown(Global)));
    assert!(rig.events().is_empty() && rig.ability(hero, Smite).unwrap().cooldown().is_none());
    assert_eq!(rig.shared_cooldown(hero, Global).unwrap().fraction(), 0.5);
    rig.until(1.0);
    rig.cast(Smite).unwrap();
    assert_eq!(rig.get(Stats::MANA), 25.0);
}

#[test]
fn having_the_tag_from_anywhere_is_being_on_the_shared_cooldown() {
    let (mut rig, hero, _) = rig();
    rig.grant(hero, Jab).unwrap();
    rig.add_tag(hero, Global).unwrap();
    assert_eq!(rig.cast(Jab), Err(Refusal::OnSharedCooldown(Global)));
}

#[test]
fn a_shared_cooldown_can_be_reduced_and_reset() {
    let (mut rig, hero, _) = rig();
    rig.start(Jab);
    rig.reduce_shared_cooldown(hero, Global, millis(600)).unwrap();
    rig.until(0.3);
    assert!(rig.has_tag(hero, Global));
    rig.until(0.4);
    rig.cast(Jab).unwrap();
    rig.reset_shared_cooldown(hero, Global).unwrap();
    assert!(!rig.has_tag(hero, Global));
}

#[test]
fn a_run_that_gives_up_before_it_commits_starts_no_cooldown() {
    #[ability(cooldown = secs(3.0), manual_commit)]
    struct Stomp;

    #[script]
    impl Ability for Stomp {
        async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
            if cx.has_tag(tags::Status::Flying) {
                return Err(Abort::Cancelled);
            }
            cx.commit()?;
            cx.emit(cx.system().tick());
            Ok(())
        }
    }

    let (mut rig, hero, _) = rig();
    rig.start(Stomp);
    rig.until(3.5);
    rig.add_tag(hero, tags::Status::Flying).unwrap();
    rig.cast(Stomp).unwrap();
    rig.until(4.0);
    rig.remove_tag(hero, tags::Status::Flying).unwrap();
    rig.cast(Stomp).unwrap();
    assert_eq!(rig.heard::<u64>(), [0, 40]);
}

fn spent() -> Rig {
    let (mut rig, ..) = rig();
    rig.start(Blink);
    rig.cast(Blink).unwrap();
    rig.cast(Blink).unwrap();
    rig
}

#[test]
fn charges_come_back_one_after_another() {
    let mut rig = spent();
    rig.until(0.5);
    assert!(matches!(rig.cast(Blink), Err(Refusal::OnCooldown { left, .. }) if left.secs() == 1.5));
    let seen = [1.9, 2.0, 5.0, 6.0].map(|seconds| {
        rig.until(seconds);
        blink(&rig)
    });
    assert_eq!(seen, [(0, 0.1), (1, 2.0), (2, 1.0), (3, 0.0)]);
}

#[test]
fn a_rate_speeds_or_pauses_a_running_cooldown() {
    let mut rig = spent();
    rig.until(1.0);
    let haste = rig.give(with(Lasting, &[multiply(Stats::HASTE, 2.0)]));
    assert_eq!(blink(&rig), (0, 0.5));
    rig.until(2.0);
    assert_eq!(blink(&rig), (1, 0.5));
    rig.remove_effect(haste).unwrap();
    rig.set(Stats::HASTE, 0.0);
    rig.until(60.0);
    rig.set(Stats::HASTE, 1.0);
    assert_eq!(blink(&rig), (1, 1.0));
    rig.until(61.0);
    assert_eq!(blink(&rig), (2, 2.0));
}

#[test]
fn a_paused_cooldown_runs_again_when_its_rate_is_taken_away() {
    let mut rig = spent();
    let hero = rig.hero;
    rig.set(Stats::HASTE, 0.0);
    rig.remove_attributes::<Stats>(hero).unwrap();
    rig.until(2.0);
    assert_eq!(blink(&rig), (1, 2.0));
}

#[test]
fn a_reduction_spills_into_later_charges_and_a_reset_gives_all() {
    let mut rig = spent();
    let hero = rig.hero;
    rig.reduce_cooldown(hero, Blink, secs(2.5)).unwrap();
    assert_eq!(blink(&rig), (1, 1.5));
    rig.until(1.5);
    assert_eq!(blink(&rig), (2, 2.0));
    rig.reset_cooldown(hero, Blink).unwrap();
    assert_eq!(blink(&rig), (3, 0.0));
}

#[test]
fn a_cooldown_is_kept_when_the_ability_is_taken_back_and_granted_again() {
    let (mut rig, hero, _) = rig();
    let grant = rig.start(Smite);
    rig.revoke(grant).unwrap();
    rig.until(3.0);
    rig.grant(hero, Smite).unwrap();
    assert!(matches!(rig.cast(Smite), Err(Refusal::OnCooldown { left, .. }) if left.secs() == 5.0));
}

#[test]
fn each_item_has_a_cooldown_of_its_own() {
    let (mut rig, _, item) = rig();
    let bare = rig.start(Shove);
    let armed = rig.start(Grant::new(Shove).with_item(item));
    assert!(rig.cast(bare).is_err() && rig.cast(armed).is_err());
}

#[test]
fn a_cooldown_in_turns_counts_its_owners_turns() {
    for (haste, turns) in [(1.0, 2), (2.0, 1), (0.5, 4), (1.5, 2)] {
        let (mut rig, hero, foe) = rig();
        rig.set(Stats::HASTE, haste);
        rig.start(Shove);
        for _ in 0..turns {
            rig.step(&());
            rig.end_turn(foe).unwrap();
            assert!(rig.cast(Shove).is_err());
            rig.end_turn(hero).unwrap();
        }
        assert!(rig.cast(Shove).is_ok(), "at a rate of {haste}");
    }
}

/// Its cooldown starts when it ends.
#[ability(manual_commit, cooldown = secs(4.0))]
struct Tempest;

#[script]
impl Ability for Tempest {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(1.0)).await;
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
        cx.commit().unwrap();
    }
}

#[test]
fn an_end_hook_can_commit_however_the_run_ends() {
    for is_cancelled in [false, true] {
        let (mut rig, hero, _) = rig();
        rig.start(Tempest);
        if is_cancelled {
            rig.cancel(hero, Tempest);
        } else {
            rig.until(1.0);
        }
        let cooldown = rig.ability(hero, Tempest).unwrap().cooldown();
        assert_eq!(cooldown.map(|cooldown| cooldown.left.secs()), Some(4.0));
    }
}
