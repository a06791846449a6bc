//! Paying the cost or the cooldown alone, and a cooldown that starts at the end.

use crate::rig::tags::{Key, Status};
use crate::rig::*;

abilities! {
    Toggle(
        input = Key,
        cancelled_by = [Status::Stunned],
        cost = [spend(Stats::MANA, 10.0)],
        cooldown = secs(4.0),
        cooldown_at_end,
        manual_commit,
    ) |cx| {
        cx.commit_cost()?;
        while let Either::Second(()) = cx.wait_press().or(cx.every(secs(1.0))).await {
            cx.commit_cost()?;
        }
    }
    Vanish(cost = [spend(Stats::MANA, 10.0)], cooldown = secs(4.0), cooldown_at_end) |cx| {
        cx.wait(secs(2.0)).await;
    }
    Dither(cooldown = secs(4.0), cooldown_at_end, manual_commit) |cx| {
        cx.wait(secs(1.0)).await;
        cx.commit()?;
    }
    Barrage(cost = [spend(Stats::MANA, 40.0)], cooldown = secs(4.0), manual_commit) |cx| {
        let steps = [cx.commit_cooldown(), cx.commit_cost(), cx.commit_cost(), cx.commit_cost(), cx.commit_cooldown()];
        cx.emit(steps.map(|step| step.is_ok()));
    }
}

#[test]
fn a_toggles_upkeep_never_meets_its_cooldown_which_starts_however_it_ends() {
    let endings: [fn(&mut Fight, ActorId); 3] = [
        |fight, hero| {
            fight.tap(hero);
            fight.run(10);
        },
        |fight, hero| fight.add_tag(hero, Status::Stunned).unwrap(),
        |fight, hero| fight.detach(hero).unwrap(),
    ];
    for end in endings {
        let (mut fight, [hero, ..]) = fight();
        let toggle = fight.cast(hero, Toggle);
        fight.run(5500);
        assert_eq!((fight.get(hero, Stats::MANA), fight.cooldown(toggle)), (40.0, None));
        end(&mut fight, hero);
        assert_eq!((fight.is_running(hero, toggle), fight.cooldown(toggle)), (false, Some(4.0)));
    }
}

#[test]
fn a_toggle_that_runs_dry_cools_down_too() {
    let (mut fight, [hero, ..]) = fight();
    let toggle = fight.cast(hero, Toggle);
    fight.run(10_000);
    assert_eq!(
        (fight.times(hero, "Toggle aborted"), fight.cooldown(toggle)),
        (vec![10_000], Some(4.0))
    );
}

#[test]
fn without_manual_commit_the_cost_comes_first_and_the_cooldown_last() {
    let (mut fight, [hero, ..]) = fight();
    fight.cast(hero, Vanish);
    assert_eq!(fight.get(hero, Stats::MANA), 90.0);
    fight.run(7000);
    assert_eq!(fight.times(hero, "Vanish regained"), [6000]);
}

#[test]
fn a_run_that_has_committed_nothing_starts_no_cooldown() {
    let (mut fight, [hero, ..]) = fight();
    let dither = fight.cast(hero, Dither);
    fight.cancel(hero, dither);
    assert_eq!(fight.cooldown(dither), None);
}

#[test]
fn each_half_of_a_commit_checks_and_takes_only_its_own() {
    let (mut fight, [hero, ..]) = fight();
    let barrage = fight.cast(hero, Barrage);
    assert_eq!(fight.messages::<[bool; 5]>(), [[true, true, true, false, false]]);
    assert_eq!((fight.get(hero, Stats::MANA), fight.cooldown(barrage)), (20.0, Some(4.0)));
}

abilities! {
    Prompt(cost = [spend(Stats::MANA, 1.0)], cooldown = secs(4.0), cooldown_at_end, manual_commit) |cx| {
        cx.commit_cooldown()?;
        cx.commit_cost()?;
        cx.wait(secs(1.0)).await;
    }
}

#[test]
fn an_upkeep_after_the_cooldown_has_started_puts_off_no_second_one() {
    let (mut fight, [hero, ..]) = fight();
    let grant = fight.cast(hero, Prompt);
    fight.run(2000);
    assert_eq!(fight.cooldown(grant), Some(2.0));
}

#[test]
fn a_reset_waives_the_cooldown_that_waits_for_the_end() {
    let (mut fight, [hero, ..]) = fight();
    let grant = fight.cast(hero, Vanish);
    fight.reset_cooldown(hero, grant).unwrap();
    fight.run(2500);
    assert_eq!((fight.is_running(hero, grant), fight.cooldown(grant)), (false, None));
}
