//! What a spec would do, without doing it.

use prowess::effect::EffectError;

use crate::rig::tags::{Kind, Status};
use crate::rig::*;

#[effect(execution, chance = 0.01, blocked_by = [Status::Stunned], on_apply = [Damage { amount: 5.0 }])]
pub struct Blast;

impl Execution for Blast {
    fn execute(&self, cx: &mut ExecutionContext<'_>) {
        let crit = if cx.chance(0.3) { 2.0 } else { 1.0 };
        let wound = cx.add_to_target(Stats::HEALTH, -cx.source_value(Stats::POWER) * crit);
        cx.add_to_source(Stats::MANA, wound / 10.0);
    }
}

#[effect(infinite, modifiers = [add_percent(Stats::POWER, 50.0).for_tags(&[Kind::Fire])])]
pub struct Kindled;

abilities! {
    Flare(tags = [Kind::Fire]) |_cx| {}
}

#[test]
fn a_forecast_counts_talents_shields_and_follow_ups_and_changes_nothing() {
    let (mut fight, [hero, foe, _]) = fight();
    fight.apply(hero, Kindled).unwrap();
    fight.apply(foe, Shield { left: 30.0 }).unwrap();
    let flare = fight.grant(hero, Flare).unwrap();
    fight.events();
    let (mark, before) = (fight.mark(), fight.checksum());
    for _ in 0..2 {
        let forecast =
            fight.forecast(foe, fight.ability(hero, flare).unwrap().spec(Blast)).unwrap();
        assert_eq!(
            (forecast.hit.to_target(Stats::HEALTH), forecast.hit.to_source(Stats::MANA)),
            (-125.0, -12.0)
        );
        assert_eq!(
            (forecast.values, forecast.duration),
            (vec![(Stats::HEALTH, 500.0, 375.0)], None)
        );
    }
    assert_eq!(
        (fight.checksum(), fight.changed_since(mark).count(), fight.events().len()),
        (before, 0, 0)
    );
}

#[test]
fn a_lasting_effect_gives_its_values_its_times_and_its_first_hit() {
    let (fight, [hero, ..]) = fight();
    let (buff, poison) =
        (fight.forecast(hero, Buff).unwrap(), fight.forecast(hero, Poison).unwrap());
    assert_eq!((buff.values, buff.hit.is_empty()), (vec![(Stats::POWER, 100.0, 130.0)], true));
    assert_eq!(
        [buff.duration, poison.duration, poison.period].map(|it| it.unwrap().secs()),
        [10.0, 3.0, 1.0]
    );
    assert_eq!((poison.hit.to_target(Stats::HEALTH), poison.values), (-10.0, vec![]));
}

#[test]
fn a_forecast_gives_the_refusal_that_applying_would() {
    let (mut fight, [hero, foe, _]) = fight();
    fight.add_tag(hero, Status::Stunned).unwrap();
    fight.despawn(foe).unwrap();
    assert_eq!(fight.forecast(hero, Blast), Err(EffectError::Unmet));
    assert!(matches!(fight.forecast(foe, Blast), Err(EffectError::Stale(_))));
}

#[effect(infinite, intercepts = [on_effect(EffectQuery::any(), |own, incoming| incoming.redirect(own.to))])]
struct Decoy {
    to: ActorId,
}

#[test]
fn an_effect_that_would_go_to_a_third_actor_has_an_empty_forecast() {
    let (mut fight, [hero, foe, _]) = fight();
    fight.apply(foe, Decoy { to: hero }).unwrap();
    assert_eq!(fight.forecast(foe, Buff), Ok(Default::default()));
}
