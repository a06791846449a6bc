//! A second press, and the input buffer.

use prowess::input::BLOCKED;

use crate::rig::tags::{Key, Status};
use crate::rig::*;

abilities! {
    Recast(input = Key, input_buffer = millis(150)) |cx| {
        cx.wait(millis(500)).await;
        cx.wait_press().await;
    }
    Draw(input = Key) |cx| {
        cx.wait_release().await;
    }
}

/// When the run ends, if its key is pressed again this long before it waits.
fn ends(early: u64) -> Vec<u64> {
    let (mut fight, [hero, ..]) = fight();
    fight.grant(hero, Recast).unwrap();
    fight.tap(hero);
    fight.run(500 - early);
    fight.tap(hero);
    fight.run(early / 2);
    fight.run(2000);
    assert_eq!(fight.times(hero, "Recast started"), [10]);
    fight.times(hero, "Recast finished")
}

#[test]
fn a_buffered_press_ends_the_wait_at_once_and_starts_nothing() {
    assert_eq!(ends(80), [510]);
}

#[test]
fn a_press_that_has_left_the_buffer_does_not() {
    assert_eq!(ends(160), [0; 0]);
}

#[test]
fn a_hud_can_tell_when_a_press_would_be_heard() {
    let (mut fight, [hero, foe, _]) = fight();
    let awaits =
        |fight: &Fight, grant: GrantId| fight.ability(grant.actor(), grant).unwrap().awaits_press();
    let (recast, draw) = (fight.cast(hero, Recast), fight.grant(foe, Draw).unwrap());
    fight.press(foe, Key).unwrap();
    fight.run(490);
    assert!(!awaits(&fight, recast) && fight.is_running(foe, draw) && !awaits(&fight, draw));
    fight.run(10);
    assert!(awaits(&fight, recast));
    fight.add_tag(hero, BLOCKED).unwrap();
    assert!(!awaits(&fight, recast));
}

abilities! {
    Stance(input = Key, input_buffer = millis(150), blocked_by = [Status::Stunned]) |cx| {
        cx.wait_press().await;
    }
}

#[test]
fn a_press_that_was_buffered_before_the_run_is_no_second_press() {
    let (mut fight, [hero, ..]) = fight();
    fight.grant(hero, Stance).unwrap();
    fight.add_tag(hero, Status::Stunned).unwrap();
    fight.tap(hero);
    fight.run(20);
    fight.remove_tag(hero, Status::Stunned).unwrap();
    fight.activate(hero, Stance, &()).unwrap();
    assert!(fight.is_running(hero, Stance));
}
