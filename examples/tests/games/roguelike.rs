//! What comes of the roguelike's turns.

use std::collections::BTreeSet;
use std::process::Command;

use prowess_examples::roguelike::kit::*;
use prowess_examples::roguelike::{Cast, Fight, Order};

fn fight(seed: u64) -> (Fight, Cast) {
    let fight = Fight::new(seed).unwrap();
    let cast = fight.cast;
    (fight, cast)
}

/// Gives the hero each order, and says which cost a turn.
fn command<const N: usize>(fight: &mut Fight, orders: [Order; N]) -> [bool; N] {
    orders.map(|order| fight.give(fight.cast.hero, order).unwrap())
}

#[test]
fn aiming_and_cancelling_cost_no_turn_and_no_cooldown() {
    let (mut fight, Cast { hero, rat, ogre }) = fight(0);
    let dart = Order::Use(Dart.into());
    let spent =
        command(&mut fight, [dart, Order::AimAt(ogre), Order::Cancel, dart, Order::AimAt(rat)]);
    assert_eq!((spent, fight.system.turn(hero)), ([false; 5], 0));
    assert_eq!(fight.system.preview(hero).unwrap().targets.actor(), Some(rat));

    assert_eq!(command(&mut fight, [Order::Confirm, dart]), [true, false]);
    assert_eq!(fight.system.turn(hero), 1);
    assert_eq!(
        [rat, ogre].map(|monster| fight.system.has_tag(monster, tags::Ailment)),
        [true, false]
    );
    assert_eq!(fight.system.ability(hero, Dart).unwrap().cooldown().unwrap().left.turns(), 3);
}

#[test]
fn poison_counts_the_victims_turns_so_the_quick_feel_it_sooner() {
    let (mut fight, Cast { rat, ogre, .. }) = fight(0);
    fight.system.apply(ogre, Poison).unwrap();
    let lives = [(); 8].map(|()| {
        fight.take_turn().unwrap();
        [rat, ogre].map(|monster| fight.system.value(monster, Creature::LIFE).unwrap())
    });
    // Each round is the hero, who begins by poisoning the rat, then the rat, the ogre and the rat.
    assert_eq!(lives.map(|[rat, _]| rat), [14.0, 10.0, 10.0, 6.0, 6.0, 2.0, 2.0, 2.0]);
    assert_eq!(lives.map(|[_, ogre]| ogre), [22.0, 22.0, 18.0, 18.0, 18.0, 18.0, 14.0, 14.0]);
    assert!(!fight.system.has_tag(rat, tags::Ailment));
}

#[test]
fn a_blade_has_two_rolled_affixes_that_count_while_it_is_wielded() {
    let mut seen = BTreeSet::new();
    for seed in 0..40 {
        let (mut fight, Cast { hero, .. }) = fight(seed);
        for _second_blade_replaces_first in 0..2 {
            command(&mut fight, [Order::Use(Loot.into()), Order::Use(Wield.into())]);
            let affixes = fight.system.state::<Pack>(hero).unwrap().blade.clone().unwrap().affixes;
            let roll = |affix| {
                affixes.iter().find(|rolled| rolled.0 == affix).map_or(0.0, |rolled| rolled.1)
            };
            let value = |attribute| fight.system.value(hero, attribute).unwrap();
            let might = (4.0 + roll(tags::Affix::Keen)) * (1.0 + roll(tags::Affix::Brutal) / 100.0);
            assert!((value(Creature::MIGHT) - might).abs() < 1e-4);
            assert_eq!(value(Creature::GUARD), roll(tags::Affix::Warding));
            assert_eq!(value(Creature::MAX_LIFE), 40.0 + roll(tags::Affix::Hearty));
            assert_ne!(affixes[0].0, affixes[1].0);
            seen.insert(format!("{affixes:?}"));
        }
        fight.system.remove_effects(hero, Enchantment);
        assert_eq!(fight.system.value(hero, Creature::MIGHT), Ok(4.0));
    }
    assert!(seen.len() > 40, "{seen:?}");
}

#[test]
fn the_hero_wins_whatever_the_loot() {
    for seed in 0..40 {
        let (mut fight, Cast { hero, .. }) = fight(seed);
        let turns = (0..100).take_while(|_| fight.take_turn().is_ok()).count();
        assert!(turns < 100 && fight.is_over() && fight.system.contains(hero), "seed {seed}");
    }
}

#[test]
fn the_binary_prints_the_recorded_timeline_and_refuses_a_bad_seed() {
    let run =
        |args: &[&str]| Command::new(env!("CARGO_BIN_EXE_roguelike")).args(args).output().unwrap();
    assert_eq!(String::from_utf8(run(&[]).stdout).unwrap(), include_str!("roguelike.txt"));
    let refused = run(&["many"]);
    assert!(!refused.status.success() && String::from_utf8_lossy(&refused.stderr).contains("SEED"));
}
