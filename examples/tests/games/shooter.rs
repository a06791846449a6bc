//! What comes of each of the shooter's abilities, and of its skirmish.

use prowess::prelude::*;
use prowess_examples::shooter::kit::tags::{Input, Status, Stock};
use prowess_examples::shooter::kit::*;
use prowess_examples::shooter::{Cast, Fight, world};

/// An unplanned fight in which the hero lands no crits and steals no life.
struct Range(Fight);

fn range() -> (Range, Cast) {
    let mut range = Range(Fight::unplanned().unwrap());
    let cast = range.0.cast;
    range.set(cast.hero, Offence::CRIT_CHANCE, 0.0);
    range.set(cast.hero, Offence::LIFESTEAL, 0.0);
    (range, cast)
}

impl Range {
    fn get(&self, actor: ActorId, attribute: Attribute) -> f32 {
        self.0.system.value(actor, attribute).unwrap()
    }

    fn set(&mut self, actor: ActorId, attribute: Attribute, base: f32) {
        self.0.system.set_base(actor, attribute, base).unwrap();
    }

    fn health(&self, actor: ActorId) -> f32 {
        self.get(actor, Vitals::HEALTH)
    }

    fn motion(&mut self, actor: ActorId) -> &mut Motion {
        self.0.system.state_mut(actor).unwrap()
    }

    /// Stands the grunt this far in front of the hero.
    fn line_up(&mut self, distance: f32) {
        self.motion(self.0.cast.grunt).position = [distance, 0.0, 0.0];
    }

    fn run(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.0.step().unwrap());
    }

    /// Holds the hero's button down for this many ticks.
    fn hold(&mut self, input: Tag, ticks: u32) {
        self.0.system.press(self.0.cast.hero, input).unwrap();
        self.run(ticks);
        self.0.system.release(self.0.cast.hero, input).unwrap();
    }

    /// Taps a button, and lets this many ticks pass.
    fn tap(&mut self, actor: ActorId, input: Tag, ticks: u32) {
        self.0.system.press(actor, input).unwrap();
        self.0.system.release(actor, input).unwrap();
        self.run(ticks);
    }

    fn strike(&mut self, source: ActorId, target: ActorId, amount: f32) {
        self.0.system.apply(target, EffectSpec::new(Damage { amount }).with_source(source)).ok();
        self.run(1);
    }

    fn told(&self, text: &str) -> usize {
        self.0.timeline.iter().filter(|line| line.contains(text)).count()
    }
}

#[test]
fn the_rifle_fires_650_rounds_in_a_minute() {
    let (mut range, Cast { rifle, .. }) = range();
    range.set(rifle, Gun::CAPACITY, 1000.0);
    range.set(rifle, Gun::ROUNDS, 1000.0);
    range.hold(Input::Fire, 3600);
    range.run(60);
    assert_eq!(range.get(rifle, Gun::ROUNDS), 350.0);
}

#[test]
fn tapping_is_no_faster_than_holding() {
    let (mut range, Cast { hero, rifle, .. }) = range();
    (0..60).for_each(|_| range.tap(hero, Input::Fire, 1));
    assert_eq!(range.get(rifle, Gun::ROUNDS), 10.0);
}

#[test]
fn spread_lands_every_round_up_close_and_only_some_far_off() {
    let hits = |distance| {
        let (mut range, Cast { grunt, brute, rifle, .. }) = range();
        range.0.system.despawn(brute).unwrap();
        range.set(rifle, Gun::DAMAGE, 1.0);
        range.line_up(distance);
        range.hold(Input::Fire, 200);
        100.0 - range.health(grunt)
    };
    assert_eq!(hits(4.0), 20.0);
    assert!((1.0..15.0).contains(&hits(16.0)));
    assert_eq!(hits(45.0), 0.0);
}

#[test]
fn an_empty_rifle_stops_until_it_is_reloaded() {
    let (mut range, Cast { hero, rifle, .. }) = range();
    range.tap(hero, Input::Reload, 1);
    assert_eq!(range.told("Reason.MagazineFull"), 1);
    range.0.system.press(hero, Input::Fire).unwrap();
    range.run(200);
    range.tap(hero, Input::Reload, 90);
    assert_eq!(range.get(rifle, Gun::ROUNDS), 0.0);
    range.run(1);
    assert_eq!(range.get(rifle, Gun::ROUNDS), 19.0, "the trigger is still held");
}

#[test]
fn each_gun_keeps_its_own_magazine_as_it_changes_hands() {
    let (mut range, Cast { hero, medic, grunt, rifle, shotgun, .. }) = range();
    range.tap(hero, Input::Fire, 10);
    range.tap(hero, Input::Reload, 30);
    world::pick_up(&mut range.0.system, hero, shotgun).unwrap();
    assert!(!range.0.system.has_tag(hero, Status::Reloading));
    range.line_up(2.0);
    range.tap(hero, Input::Fire, 120);
    assert_eq!(range.health(grunt), 64.0, "six pellets of 6");

    world::drop_gun(&mut range.0.system, hero).unwrap();
    range.tap(hero, Input::Fire, 60);
    assert_eq!([rifle, shotgun].map(|gun| range.get(gun, Gun::ROUNDS)), [19.0, 1.0]);
    world::pick_up(&mut range.0.system, medic, shotgun).unwrap();
    range.tap(medic, Input::Fire, 1);
    assert_eq!(range.get(shotgun, Gun::ROUNDS), 0.0);
}

#[test]
fn the_bow_hits_harder_the_longer_it_is_drawn() {
    for (ticks, damage, arrows) in [(6, 0.0, 3), (30, 30.0, 2), (60, 60.0, 2), (300, 60.0, 2)] {
        let (mut range, Cast { hero, grunt, .. }) = range();
        range.line_up(5.0);
        range.hold(Input::Bow, ticks);
        assert_eq!(range.health(grunt), 100.0);
        range.run(1);
        let left = range.0.system.tags(hero).unwrap().count(Stock::Arrows);
        assert_eq!((100.0 - range.health(grunt), left), (damage, arrows), "{ticks} ticks");
    }
}

#[test]
fn the_dash_has_three_charges_that_return_one_by_one() {
    let (mut range, Cast { hero, .. }) = range();
    (0..4).for_each(|_| range.tap(hero, Input::Dash, 20));
    assert_eq!((range.motion(hero).position[0], range.told("cannot Dash")), (9.0, 1));
    range.run(101);
    (0..2).for_each(|_| range.tap(hero, Input::Dash, 20));
    assert_eq!((range.motion(hero).position[0], range.told("cannot Dash")), (12.0, 2));
}

#[test]
fn dying_stops_a_dash() {
    let (mut range, Cast { hero, brute, .. }) = range();
    range.tap(hero, Input::Dash, 4);
    range.strike(brute, hero, 500.0);
    range.run(20);
    assert_eq!(range.motion(hero).position[0], 1.0);
}

#[test]
fn a_grenade_keeps_the_crits_and_the_credit_of_a_thrower_who_is_gone() {
    let (mut range, Cast { hero, bomber, medic, .. }) = range();
    range.set(bomber, Offence::CRIT_CHANCE, 1.0);
    range.tap(bomber, Input::Throw, 30);
    range.0.system.despawn(bomber).unwrap();
    range.run(60);
    assert_eq!(range.health(hero), 60.0);
    range.run(1);
    assert_eq!([hero, medic].map(|actor| range.health(actor)), [0.0, 100.0]);
    assert_eq!(range.told("bomber kills hero"), 1);
    assert_eq!(range.0.system.actors().count(), 6, "the grenade is gone too");
}

#[test]
fn a_grenade_flies_over_heads_and_spares_not_even_its_thrower() {
    let (mut range, Cast { hero, .. }) = range();
    range.line_up(0.6);
    range.tap(hero, Input::Throw, 31);
    let grenade = range.0.system.spawns(hero).next().unwrap();
    let [x, y, _] = range.0.system.spawned(grenade).unwrap().position().unwrap();
    assert!((x - 5.0).abs() < 0.01 && (y - 1.25).abs() < 0.01, "{x}, {y}");
    range.motion(hero).position = [9.0, 0.0, 0.0];
    range.run(60);
    assert_eq!(range.health(hero), 10.0);
}

#[test]
fn the_combo_goes_on_only_for_a_press_within_each_window() {
    let damage = |gaps: &[u32]| {
        let (mut range, Cast { hero, grunt, .. }) = range();
        range.line_up(1.5);
        gaps.iter().for_each(|&gap| range.tap(hero, Input::Melee, gap));
        range.tap(hero, Input::Melee, 120);
        assert_eq!(range.0.system.runs(hero).count(), 0);
        100.0 - range.health(grunt)
    };
    assert_eq!(damage(&[]), 10.0);
    assert_eq!(damage(&[18, 35]), 55.0, "the first tick of one window and the last of the next");
    assert_eq!(damage(&[17]), 10.0, "too early");
    assert_eq!(damage(&[36]), 20.0, "too late, so a new jab");
    assert_eq!(damage(&[24, 24, 53]), 55.0, "there is no fourth blow");
}

#[test]
fn the_aura_heals_allies_while_they_are_near() {
    let (mut range, Cast { hero, medic, grunt, .. }) = range();
    range.set(medic, Vitals::HEALTH, 50.0);
    range.set(grunt, Vitals::HEALTH, 50.0);
    range.tap(medic, Input::Aura, 150);
    range.motion(hero).position = [-20.0, 0.0, 0.0];
    range.run(300);
    assert_eq!([hero, medic, grunt].map(|actor| range.health(actor)), [72.0, 80.0, 50.0]);
    assert_eq!(range.0.system.active_cues(medic).count(), 0);
}

#[test]
fn a_blow_passes_armour_and_then_the_shield_and_only_wounds_give_life() {
    let (mut range, Cast { hero, brute, .. }) = range();
    range.set(hero, Offence::LIFESTEAL, 0.5);
    let mut after = |amount, crit_chance| {
        range.set(hero, Offence::CRIT_CHANCE, crit_chance);
        range.strike(hero, brute, amount);
        (range.get(brute, Vitals::SHIELD), range.health(brute), range.health(hero))
    };
    assert_eq!(after(30.0, 0.0), (10.0, 200.0, 60.0));
    assert_eq!(after(30.0, 0.0), (0.0, 190.0, 65.0));
    assert_eq!(after(30.0, 1.0), (0.0, 150.0, 85.0));
}

#[test]
fn a_kill_is_credited_once_and_overkill_steals_nothing() {
    let (mut range, Cast { hero, medic, grunt, .. }) = range();
    range.set(hero, Offence::LIFESTEAL, 0.5);
    range.strike(medic, grunt, 90.0);
    range.strike(hero, grunt, 500.0);
    range.strike(medic, grunt, 500.0);
    range.0.system.apply(grunt, Heal { amount: 10.0 }).unwrap();
    assert_eq!([hero, medic].map(|actor| range.get(actor, Offence::KILLS)), [1.0, 0.0]);
    assert_eq!((range.health(hero), range.health(grunt), range.told("kills")), (65.0, 0.0, 1));
}

#[test]
fn the_hero_wins_the_skirmish_and_nothing_is_left_running() {
    let mut range = Range(Fight::new().unwrap());
    let Cast { hero, brute, grunt, .. } = range.0.cast;
    while !range.0.is_over() {
        range.run(1);
    }
    assert_eq!((range.health(brute), range.health(grunt)), (0.0, 0.0));
    assert_eq!(range.get(hero, Offence::KILLS), 2.0);
    assert!(range.0.system.actors().all(|actor| range.0.system.runs(actor).count() == 0));
    for happening in
        ["shield breaks", "critical", "bomber hits hero", "medic heals hero", "Uppercut"]
    {
        assert!(range.told(happening) > 0, "{happening}");
    }
}

#[test]
fn the_binary_prints_the_recorded_timeline() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_shooter")).output().unwrap();
    assert_eq!(String::from_utf8(output.stdout).unwrap(), include_str!("shooter.txt"));
}
