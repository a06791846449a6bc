//! What a HUD or an AI can read.

use prowess::TagHolder;
use prowess::ability::Price;
use prowess::attribute::Operation;
use prowess::prelude::*;

use crate::rig::*;

#[ability(
    cooldown = secs(4.0),
    charges = 2,
    range = of_source(Stats::POWER).times(3.0),
    cost = [spend(Stats::MANA, 4.0), spend(Stats::HEALTH, 1.0), spend(Stats::MANA, 2.0)],
    grants = [tags::Status::Silenced],
    shared_cooldowns = [shared(tags::Cooldown::Global, secs(1.0))],
)]
struct Meteor;

#[script]
impl Ability for Meteor {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(2.0)).labelled(tags::Kind::Spell).or(cx.wait_tag(tags::Status::Wet)).await;
        cx.wait(secs(2.0)).await;
        Ok(())
    }
}

#[effect(
    duration = secs(4.0),
    stacking = Stacking::by_target(5),
    grants = [tags::Status::Cursed],
    modifiers = [multiply(Stats::SPEED, 0.5), add(Stats::SPEED, 1.0).when(&[tags::Status::Wet])],
)]
struct Mire;

#[test]
fn an_ability_shows_its_range_cost_charges_and_cooldown() {
    let (mut rig, hero, _) = rig();
    rig.start(Meteor);
    rig.until(1.0);
    let meteor = rig.ability(hero, Meteor).unwrap();
    let cost = vec![(Price::Attribute(Stats::MANA), 6.0), (Price::Attribute(Stats::HEALTH), 1.0)];
    assert_eq!((meteor.range(), meteor.cost()), (Some(30.0), Ok(cost)));
    assert_eq!((meteor.charges(), meteor.max_charges()), (1, 2));
    let cooldown = meteor.cooldown().unwrap();
    assert_eq!((cooldown.left.secs(), cooldown.fraction()), (3.0, 0.25));
}

#[test]
fn a_labelled_wait_is_a_cast_bar_until_it_is_over() {
    let (mut rig, hero, _) = rig();
    let bar = |rig: &Rig| {
        rig.runs(hero)
            .next()
            .unwrap()
            .progress()
            .map(|(label, progress)| (label, progress.fraction()))
    };
    rig.start(Meteor);
    rig.until(0.5);
    assert_eq!(bar(&rig), Some((tags::Kind::Spell, 0.25)));
    rig.add_tag(hero, tags::Status::Wet).unwrap();
    rig.until(0.6);
    assert_eq!(bar(&rig), None);
}

#[test]
fn effects_show_their_stacks_and_time_left() {
    let (mut rig, hero, _) = rig();
    for effect in [Mire.into(), EffectSpec::new(Lasting), Mire.into()] {
        rig.give(effect);
    }
    rig.until(1.0);
    let icons = rig.effects(hero).map(|icon| {
        (icon.effect().name(), icon.stacks(), icon.progress().map(|progress| progress.left.secs()))
    });
    assert_eq!(icons.collect::<Vec<_>>(), [("Mire", 2, Some(3.0)), ("Lasting", 1, None)]);
}

#[test]
fn a_tag_names_each_of_its_holders() {
    let (mut rig, hero, _) = rig();
    rig.add_tag_stacks(hero, tags::Status::Flying, 2).unwrap();
    let mire = rig.give(Mire);
    rig.grant(hero, Meteor).unwrap();
    let run = rig.cast(Meteor).unwrap();
    let holders = [
        (tags::Status::Flying, TagHolder::Game(2)),
        (tags::Status::Cursed, TagHolder::Effect(Mire.into(), mire)),
        (tags::Status::Silenced, TagHolder::Ability(Meteor.into(), run)),
    ];
    assert_eq!(rig.tag_holders(hero, tags::Status), holders);
    assert_eq!(
        rig.tag_holders(hero, tags::Cooldown),
        [(tags::Cooldown::Global, TagHolder::Cooldown)]
    );
}

#[test]
fn a_breakdown_lists_the_modifiers_that_count_with_their_sources() {
    let (mut rig, hero, foe) = rig();
    rig.give(with(Lasting, &[add(Stats::SPEED, 20.0), add(Stats::MANA, 1.0)]));
    for _ in 0..2 {
        rig.give(EffectSpec::new(Mire).with_source(foe));
    }
    let speed = rig.breakdown(hero, Stats::SPEED).unwrap();
    let parts = speed
        .parts
        .iter()
        .map(|part| (part.effect.name(), part.source, part.operation, part.amount, part.stacks));
    assert_eq!(
        parts.collect::<Vec<_>>(),
        [
            ("Lasting", None, Operation::Add, 20.0, 1),
            ("Mire", Some(foe), Operation::Multiply, 0.5, 2)
        ]
    );
    assert_eq!((speed.base, speed.current), (100.0, 30.0));
    assert_eq!(rig.breakdown(hero, Stats::HEALTH).unwrap().range, (0.0, 100.0));
}
