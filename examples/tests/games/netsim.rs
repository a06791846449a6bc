//! Short runs of the network's measured scenes.

use std::time::Duration;

use prowess_examples::netsim::{aiming, battle, fairness, joining, running, spawning};

#[test]
fn lag_and_loss_cost_no_shots() {
    assert_eq!(fairness::fair_runs_percent(5).unwrap(), 100.0);
}

#[test]
fn false_stamps_gain_at_most_one_shot() {
    assert!((20..=21).contains(&fairness::cheater_shots().unwrap()));
}

#[test]
fn the_whole_kit_is_predicted_rightly_on_a_lossless_link() {
    assert_eq!(battle::lossless_corrections(1500, false).unwrap(), 0);
}

#[test]
fn the_owner_agrees_with_the_server_soon_after_loss_ends() {
    assert!(battle::slowest_convergence(3).unwrap() <= Duration::from_millis(500));
}

#[test]
fn a_crowded_fight_repeats_no_cue() {
    assert_eq!(battle::sixteen_players(120).unwrap().repeated_cues, 0);
}

#[test]
fn players_who_run_land_their_blows_and_see_those_of_the_others() {
    assert!(running::fight(2, 1).unwrap().seen_hits_percent >= 95.0);
}

#[test]
fn honest_hits_on_a_runner_are_accepted_and_false_ones_are_not() {
    assert!(aiming::accepted_percent(0.0, 100).unwrap() >= 99.0);
    assert_eq!(aiming::shoot(1.0, 100).unwrap().accepted, 0);
}

#[test]
fn a_late_joiner_has_the_world_within_two_seconds() {
    assert!(joining::slow_join(3).unwrap() <= Duration::from_secs(2));
}

#[test]
fn a_projectile_shows_at_once_and_is_neither_doubled_nor_left_behind() {
    let flawless = spawning::Flaws { delay_ticks: 0, duplicates: 0, orphans: 0 };
    assert_eq!(spawning::volleys(1).unwrap(), flawless);
}

#[test]
fn straight_flights_cost_no_bytes_on_their_way() {
    assert_eq!(spawning::flight_bytes().unwrap(), 0);
}
