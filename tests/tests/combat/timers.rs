//! What a refresh, the game or a script does to the time that one effect has left.

use prowess::effect::TimerError;
use prowess::save::LoadOptions;

use crate::rig::*;

#[effect(duration = Self::SECONDS, stacking = Stacking::by_target(1).keep_longer())]
struct Bleed {
    seconds: f32,
}

#[test]
fn a_bleed_keeps_the_longer_time() {
    for (first, second, end) in [(10.0, 2.0, 10_000), (2.0, 10.0, 11_000)] {
        let (mut fight, [hero, ..]) = fight();
        fight.apply(hero, Bleed { seconds: first }).unwrap();
        fight.run(1000);
        fight.apply(hero, Bleed { seconds: second }).unwrap();
        assert_eq!(fight.effects(hero).count(), 1);
        fight.run(11_000);
        assert_eq!(fight.times(hero, "Bleed expired"), [end]);
    }
}

#[effect(duration = secs(10.0), stacking = Stacking::by_target(1).carry_over(0.3))]
struct Plague;

#[test]
fn a_refresh_carries_over_what_is_left_up_to_its_cap() {
    for (waited, left) in [(5000, 13_000), (8000, 12_000)] {
        let (mut fight, [hero, ..]) = fight();
        fight.apply(hero, Plague).unwrap();
        fight.run(waited);
        fight.apply(hero, Plague).unwrap();
        fight.run(14_000);
        assert_eq!(fight.times(hero, "Plague expired"), [waited + left]);
    }
}

#[test]
fn a_frozen_buff_stays_in_force_with_no_gap_and_one_removal() {
    let (mut fight, [hero, ..]) = fight();
    let buff = fight.apply(hero, Buff).unwrap();
    fight.run(2000);
    fight.freeze_effect(buff).unwrap();
    fight.run(4000);
    assert_eq!(fight.secs_left(buff), Some(8.0));
    fight.thaw_effect(buff).unwrap();
    fight.run(10_000);
    assert_eq!(fight.times(hero, "Stats.power"), [0, 14_000]);
    assert_eq!(fight.times(hero, "Buff"), [0, 14_000]);
}

#[test]
fn a_poison_goes_on_hitting_for_the_time_that_it_gains() {
    let (mut fight, [hero, ..]) = fight();
    let poison = fight.apply(hero, Poison).unwrap();
    fight.run(500);
    fight.extend_effect(poison, secs(1.0)).unwrap();
    fight.freeze_effect(poison).unwrap();
    fight.run(1000);
    fight.thaw_effect(poison).unwrap();
    fight.run(9000);
    assert_eq!(fight.times(hero, "Poison hit"), [1000, 2000, 3000, 4000, 5000]);
}

#[test]
fn an_effect_that_is_shortened_to_nothing_expires_at_once() {
    let (mut fight, [hero, ..]) = fight();
    let buff = fight.apply(hero, Buff).unwrap();
    fight.shorten_effect(buff, secs(4.0)).unwrap();
    assert_eq!(fight.secs_left(buff), Some(6.0));
    fight.shorten_effect(buff, secs(7.0)).unwrap();
    assert_eq!(fight.times(hero, "Buff expired"), [0]);
}

#[effect(infinite)]
struct Birthmark;

#[test]
fn a_change_that_makes_no_sense_is_refused() {
    let (mut fight, [hero, ..]) = fight();
    let (buff, mark) = (fight.apply(hero, Buff).unwrap(), fight.apply(hero, Birthmark).unwrap());
    let before = fight.checksum();
    assert_eq!(fight.extend_effect(buff, turns(1)), Err(TimerError::WrongClock));
    assert!(matches!(fight.shorten_effect(buff, secs(-1.0)), Err(TimerError::InvalidSpan(_))));
    assert_eq!(fight.freeze_effect(mark), Err(TimerError::Infinite));
    assert_eq!(fight.checksum(), before);
    fight.remove_effect(buff).unwrap();
    assert!(matches!(fight.thaw_effect(buff), Err(TimerError::Stale(_))));
}

#[ability]
struct Keep {
    effect: EffectId,
}

#[script]
impl Ability for Keep {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.freeze_effect(self.effect)?;
        cx.wait(secs(4.0)).await;
        Ok(())
    }
}

#[test]
fn an_effect_thaws_when_the_last_run_that_froze_it_ends() {
    let (mut fight, [hero, foe, ally]) = fight();
    let effect = fight.apply(hero, Buff).unwrap();
    fight.cast(ally, Keep { effect });
    fight.cast(foe, Keep { effect });
    fight.run(1000);
    fight.despawn(foe).unwrap();
    fight.run(20_000);
    assert_eq!(fight.times(hero, "Buff expired"), [14_000]);
}

#[test]
fn an_effect_thaws_when_its_actor_is_loaded_without_the_run_that_froze_it() {
    let (mut fight, [hero, _, ally]) = fight();
    let effect = fight.apply(hero, Buff).unwrap();
    fight.cast(ally, Keep { effect });
    let mut other = AbilitySystem::new(RATE);
    let (copy, _) =
        other.load_actor(&fight.save_actor(hero).unwrap(), &LoadOptions::new()).unwrap();
    assert_eq!(other.effects(copy).map(|it| it.is_frozen()).collect::<Vec<_>>(), [false]);
}
