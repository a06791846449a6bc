//! Seeded matches of random kits and sizes, over links and machines that misbehave.
//!
//! `SOAK_SEEDS=100..200` plays those seeds in place of the usual ones, in each test.

mod kit;
mod ledger;
mod plan;
mod player;
mod session;

use std::ops::Range;

use plan::{Churn, Plan, Size};
use session::Session;

const MEGABYTE: usize = 1_000_000;

/// Plays every seed, and then names those that failed.
fn soak(usual: Range<u64>, plan: impl Fn(u64) -> Plan) {
    let seeds = std::env::var("SOAK_SEEDS").map_or(usual, |seeds| {
        let (first, end) = seeds.split_once("..").expect("SOAK_SEEDS is a range, such as 0..100");
        first.parse().unwrap()..end.parse().unwrap()
    });
    let fails = |&seed: &u64| {
        let plan = plan(seed);
        let played = std::panic::catch_unwind(|| Session::new(plan).play());
        played.inspect_err(|_| eprintln!("that was {plan:?}\n")).is_err()
    };
    let failed: Vec<_> = seeds.filter(fails).collect();
    assert!(failed.is_empty(), "the seeds {failed:?} failed");
}

#[test]
fn small_matches_keep_ticking_converge_and_pair_up() {
    soak(0..8, |seed| Plan::contested(seed, Size::up_to(seed, 8, 4000)));
}

#[test]
fn with_no_contest_an_owner_s_events_are_the_offline_game_s() {
    soak(0..6, |seed| Plan::uncontested(seed, Size::up_to(seed, 16, 20_000)));
}

#[test]
fn matches_of_any_size_keep_ticking_converge_and_pair_up() {
    soak(0..1, |seed| Plan::contested(seed, Size::up_to(seed, 1000, MEGABYTE)));
}

#[test]
fn a_client_may_own_a_thousand_actors_that_stand_or_march() {
    soak(0..2, |seed| {
        let marches = seed % 2 == 1;
        Plan::contested(seed, Size { actors: 1000, marches, bytes: 0, churn: Churn::None })
    });
}

#[test]
fn an_actor_may_hold_a_megabyte_that_is_still_or_changes() {
    soak(0..3, |seed| {
        let churn = Churn::ALL[seed as usize % Churn::ALL.len()];
        Plan::contested(seed, Size { actors: 1, marches: true, bytes: MEGABYTE, churn })
    });
}
