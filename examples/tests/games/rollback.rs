//! Rollback and saves change nothing in the example fights.

use std::sync::atomic::{AtomicU32, Ordering};

use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess_examples::duel::Duel;
use prowess_examples::sync_test::sync_test;
use prowess_examples::{roguelike, shooter};

#[test]
fn the_sync_test_finds_no_mismatch_and_ends_as_a_plain_run_does() {
    let verdict = sync_test(Duel::new().unwrap(), 600).unwrap();
    let mut plain = Duel::new().unwrap();
    plain.play(600).unwrap();
    assert_eq!((verdict.ticks, verdict.mismatches), (600, 0));
    assert_eq!(verdict.checksum, plain.system.checksum());
}

/// State outside the system, which no rollback puts back.
static HIDDEN: AtomicU32 = AtomicU32::new(0);

#[ability(activation = Activation::OnSpawn)]
struct Unruly {
    seen: u32,
}

#[script]
impl Ability for Unruly {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(ticks(50)).await;
        self.seen = HIDDEN.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }
}

#[test]
fn a_script_that_is_not_deterministic_is_caught_and_named() {
    let mut duel = Duel::new().unwrap();
    let culprit = duel.players[1];
    duel.system.grant(culprit, Unruly { seen: 0 }).unwrap();
    let verdict = sync_test(duel, 600).unwrap();
    assert!(verdict.mismatches > 0 && verdict.ticks < 60, "{verdict:?}");
    let difference = verdict.difference.unwrap();
    assert_eq!(difference.actor, Some(culprit));
    assert_eq!(difference.field, "abilities.grants[5].instance.Unruly.fields.seen");
}

/// Replaces the system with a new one that has loaded its save.
fn reload(system: &mut AbilitySystem) {
    let mut fresh = AbilitySystem::new(system.tick_rate());
    let report = fresh.load(&system.save().unwrap(), &LoadOptions::new()).unwrap();
    assert_eq!(report.changes(), []);
    *system = fresh;
}

#[test]
fn the_shooter_saved_and_loaded_at_every_tick_ends_as_the_unbroken_fight() {
    let mut plain = shooter::Fight::new().unwrap();
    let mut reloaded = plain.clone();
    while !plain.is_over() {
        plain.step().unwrap();
        reload(&mut reloaded.system);
        reloaded.step().unwrap();
    }
    assert_eq!(reloaded.system.diff(&plain.system), None);
    assert_eq!(reloaded.system.checksum(), plain.system.checksum());
    assert_eq!(reloaded.timeline, plain.timeline);
}

#[test]
fn the_roguelike_saved_and_loaded_at_every_turn_ends_as_the_unbroken_fight() {
    for seed in 0..4 {
        let mut plain = roguelike::Fight::new(seed).unwrap();
        let mut reloaded = plain.clone();
        while !plain.is_over() {
            plain.take_turn().unwrap();
            reload(&mut reloaded.system);
            reloaded.take_turn().unwrap();
        }
        assert_eq!(reloaded.system.diff(&plain.system), None);
        assert_eq!(reloaded.system.checksum(), plain.system.checksum());
        assert_eq!(reloaded.timeline, plain.timeline);
    }
}
