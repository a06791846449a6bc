//! A gun keeps its declared rate of fire, whatever the tick rate.

use prowess::net::{LinkConditions, Rig, ServerConfig};
use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess_tests::Unread;

use crate::tags;

macro_rules! guns {
    ($($name:ident($($argument:tt)*);)*) => {$(
        #[ability(input = tags::Input::Fire, activation = Activation::WhileInputActive, $($argument)*)]
        struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                cx.emit(());
                Ok(())
            }
        }
    )*};
}

guns! {
    Rifle(cooldown = per_minute(650.0));
    Minigun(cooldown = per_minute(4000.0));
    Shared(shared_cooldowns = [shared(tags::Stunned, per_minute(1500.0))]);
}

fn armed(tick_rate: u32, gun: impl Into<Grant>) -> (AbilitySystem, ActorId) {
    let mut system = AbilitySystem::new(tick_rate);
    let hero = system.spawn();
    system.grant(hero, gun).unwrap();
    (system, hero)
}

#[test]
fn a_held_gun_fires_its_rounds_a_minute_even_with_several_to_a_tick() {
    for (gun, rounds) in [(Grant::new(Rifle), 650), (Minigun.into(), 4000), (Shared.into(), 1500)] {
        for tick_rate in [20, 30, 60, 144] {
            let (mut system, hero) = armed(tick_rate, gun.clone());
            system.press(hero, tags::Input::Fire).unwrap();
            // The first shot comes on the first tick, and one more ends the minute.
            (0..=60 * tick_rate).for_each(|_| system.step(&()));
            let fired = system.messages::<()>().len();
            assert!(
                (rounds..=rounds + 1).contains(&fired),
                "{fired} of {rounds} at {tick_rate} Hz"
            );
        }
    }
}

#[test]
fn an_ai_that_fires_whenever_it_can_keeps_the_rate_across_saves() {
    let (mut system, hero) = armed(20, Rifle);
    let mut fired = 0;
    for _ in 0..6 * 20 {
        fired += usize::from(system.activate(hero, Rifle, &()).is_ok());
        system.step(&());
        system.load(&system.save().unwrap(), &LoadOptions::new()).unwrap();
    }
    assert_eq!(fired, 65);
}

#[test]
fn a_pause_in_the_fire_banks_no_time() {
    let (mut system, hero) = armed(20, Rifle);
    system.activate(hero, Rifle, &()).unwrap();
    (0..2).for_each(|_| system.step(&()));
    assert_eq!(system.ability(hero, Rifle).unwrap().cooldown(), None);
    system.step(&());
    system.activate(hero, Rifle, &()).unwrap();
    let cooldown = system.ability(hero, Rifle).unwrap().cooldown().unwrap();
    assert_eq!(cooldown.left, cooldown.total);
}

#[test]
fn a_client_predicts_the_rate_with_no_corrections() {
    let (system, hero) = armed(30, Minigun);
    let mut rig = Rig::new(system, (), ServerConfig::default(), 1);
    let player = rig.join((), LinkConditions::default()).unwrap();
    rig.server.set_owner(&mut rig.system, hero, player).unwrap();
    (0..60).for_each(|_| rig.step());
    rig.seat(player).system.press(hero, tags::Input::Fire).unwrap();
    (0..91).for_each(|_| rig.step());
    rig.seat(player).system.release(hero, tags::Input::Fire).unwrap();
    (0..30).for_each(|_| rig.step());
    let predicted = rig.seat(player).system.messages::<()>().len();
    assert_eq!([predicted, rig.system.messages::<()>().len()], [201; 2]);
    assert_eq!(rig.seat(player).client.stats().corrections, 0);
}

#[attributes]
struct Reflexes {
    #[attribute(default = 1e6)]
    haste: f32,
}

guns! {
    Frenzy(cooldown = millis(100), recharge_rate = Reflexes::HASTE);
    Revolver(cooldown = millis(120), charges = 3);
}

#[test]
fn a_cooldown_that_haste_brings_to_nothing_fires_once_a_tick() {
    let (mut system, hero) = armed(60, Frenzy);
    system.add_attributes(hero, Reflexes::default()).unwrap();
    system.press(hero, tags::Input::Fire).unwrap();
    (0..10).for_each(|_| system.step(&()));
    assert_eq!(system.messages::<()>().len(), 10);
}

#[test]
fn a_press_on_the_tick_that_the_last_charge_returns_spends_one_charge() {
    let (mut system, hero) = armed(20, Revolver);
    system.activate(hero, Revolver, &()).unwrap();
    (0..2).for_each(|_| system.step(&()));
    system.press(hero, tags::Input::Fire).unwrap();
    system.step(&());
    assert_eq!(system.ability(hero, Revolver).unwrap().charges(), 2);
}
