//! A report says who gave each part, and why it is as it is.

use prowess::Giver;

use crate::forecasts::Flare;
use crate::ranks::Bite;
use crate::rig::tags::Kind;
use crate::rig::*;

#[init_states]
enum Life {
    Ready,
}

#[attributes]
struct Purse {
    gold: f32,
}

#[attributes]
struct Faith {
    piety: f32,
}

#[init_feature(Life)]
struct Merchant;

impl Feature for Merchant {
    fn enter(&self, cx: &mut FeatureContext<'_>, _: Life) -> EnterResult {
        let actor = cx.actor();
        cx.system().add_attributes(actor, Purse::default())?;
        cx.system().grant(actor, Bite)?;
        Ok(())
    }
}

#[test]
fn a_report_names_the_set_or_the_feature_that_gave_each_part() {
    let (mut fight, _) = fight();
    let hero = fight.spawn();
    fight
        .grant_set(
            hero,
            &AbilitySet::new("Monk").with_attributes(Faith::default()).with_effect(Buff),
        )
        .unwrap();
    fight
        .grant_set(hero, &AbilitySet::new("Staff").with_effect(Poison).with_ability(Flare))
        .unwrap();
    fight.add_features(hero, Merchant).unwrap();
    fight.run(10);
    fight.run(10);
    let report = fight.inspect(hero, &()).unwrap();
    let attributes = report.attributes.into_iter().map(|it| it.giver);
    let effects = report.effects.into_iter().map(|it| it.giver);
    let givers: Vec<_> =
        attributes.chain(effects).chain(report.abilities.into_iter().map(|it| it.giver)).collect();
    let (set, merchant) = (|name: &str| Giver::Set(name.into()), Giver::Feature(Merchant.into()));
    assert_eq!(
        givers,
        [set("Monk"), merchant.clone(), set("Monk"), set("Staff"), set("Staff"), merchant]
            .map(Some)
    );
}

#[effect(infinite, only_strongest, abilities = [Snipe], modifiers = [add(Stat::Range, Self::METRES).for_tags(&[Kind::Fire])])]
struct Lens {
    metres: f32,
}

abilities! {
    Snipe(tags = [Kind::Fire], range = 5.0) |_cx| {}
}

#[test]
fn a_report_shows_time_shields_rivals_and_talents_with_their_reasons() {
    let (mut fight, _) = fight();
    let hero = fight.spawn();
    let shield = fight.apply(hero, Shield { left: 20.0 }).unwrap();
    fight.freeze_effect(shield).unwrap();
    for spec in [
        Lens { metres: 1.0 }.into(),
        Lens { metres: 2.0 }.into(),
        EffectSpec::new(Warp { scale: 2.0, seconds: 1.0 }),
    ] {
        fight.apply(hero, spec).unwrap();
    }
    let expected = "\
actor 3v1 at tick 0 (authority, no controller)
time scale 2
  times 2: Warp
effects
  Shield: 10.00 s of 10.00 s left, frozen
    intercepts losses of Stats.health
    left = 20.0
  Lens: infinite, inhibited by the stronger Lens
  Lens: infinite
  Warp: 1.00 s of 1.00 s left
abilities
  Snipe: ready, given by effect Lens
    range +2: Lens";
    assert_eq!(fight.inspect(hero, &()).unwrap().to_string(), expected);
}
