//! Bases, ranges, formulas and hooks.

use prowess::Event;
use prowess::attribute::AttributeError;
use prowess::prelude::*;

use crate::rig::*;

#[test]
fn a_lasting_effect_changes_only_the_current_value() {
    let (mut rig, hero, _) = rig();
    rig.set(Stats::SPEED, 600.0);
    let boost = rig.give(with(Lasting, &[add(Stats::SPEED, 50.0)]));
    assert_eq!((rig.base(hero, Stats::SPEED), rig.get(Stats::SPEED)), (Ok(600.0), 650.0));
    rig.remove_effect(boost).unwrap();
    assert_eq!(rig.get(Stats::SPEED), 600.0);

    rig.give(with(Once, &[add(Stats::SPEED, 50.0)]));
    assert_eq!(rig.base(hero, Stats::SPEED), Ok(650.0));
}

#[test]
fn overhealing_is_not_banked() {
    let (mut rig, ..) = rig();
    rig.give(Hurt { amount: -30.0 });
    rig.give(Hurt { amount: 20.0 });
    assert_eq!(rig.get(Stats::HEALTH), 80.0);
}

#[test]
fn a_range_holds_for_current_values_and_captures() {
    #[effect(modifiers = [set_to(Stats::POWER, of_target(Stats::HEALTH))])]
    struct CopyHealth;

    let (mut rig, ..) = rig();
    rig.give(with(Lasting, &[add(Stats::HEALTH, 500.0)]));
    rig.give(CopyHealth);
    assert_eq!((rig.get(Stats::HEALTH), rig.get(Stats::POWER)), (100.0, 100.0));
}

#[test]
fn health_falls_with_its_maximum_and_does_not_come_back() {
    let (mut rig, ..) = rig();
    let frail = rig.give(with(Lasting, &[add(Stats::MAX_HEALTH, -500.0)]));
    assert_eq!((rig.get(Stats::MAX_HEALTH), rig.get(Stats::HEALTH)), (1.0, 1.0));
    rig.remove_effect(frail).unwrap();
    assert_eq!((rig.get(Stats::MAX_HEALTH), rig.get(Stats::HEALTH)), (100.0, 1.0));
}

#[test]
fn starting_values_are_clamped() {
    let (mut rig, ..) = rig();
    let weakling = rig.spawn();
    rig.add_attributes(weakling, Stats { max_health: 40.0, ..Stats::default() }).unwrap();
    assert_eq!(rig.value(weakling, Stats::HEALTH), Ok(40.0));
}

#[attributes]
struct Build {
    #[attribute(default = 100.0, min = 0.0, max = Self::MAX_LIFE)]
    life: f32,
    #[attribute(from = [Self::MUSCLE, Self::GRIT], derive = |muscle, grit| muscle + grit)]
    max_life: f32,
    #[attribute(default = 60.0)]
    muscle: f32,
    #[attribute(from = [Self::MUSCLE, Self::WILL], derive = |muscle, will| will - muscle)]
    grit: f32,
    #[attribute(default = 100.0)]
    will: f32,
}

fn built() -> Rig {
    let (mut rig, hero, _) = rig();
    rig.add_attributes(hero, Build::default()).unwrap();
    rig
}

#[test]
fn a_derived_value_follows_its_inputs_and_takes_lasting_modifiers() {
    let mut rig = built();
    rig.give(with(Lasting, &[add(Build::WILL, 20.0), multiply(Build::MAX_LIFE, 2.0)]));
    assert_eq!((rig.get(Build::GRIT), rig.get(Build::MAX_LIFE)), (60.0, 240.0));
    let hero = rig.hero;
    let written = rig.set_base(hero, Build::GRIT, 1.0);
    assert_eq!(written, Err(AttributeError::Derived(Build::GRIT)));
}

#[test]
fn nothing_is_clamped_to_a_formula_that_has_not_settled() {
    let mut rig = built();
    rig.set(Build::MUSCLE, 10.0);
    assert_eq!((rig.get(Build::MAX_LIFE), rig.get(Build::LIFE)), (100.0, 100.0));
}

#[test]
fn the_modifiers_of_one_lasting_effect_come_and_go_together() {
    let mut rig = built();
    let trade = rig.give(with(Lasting, &[add(Build::WILL, -30.0), add(Build::GRIT, 30.0)]));
    assert_eq!(rig.get(Build::LIFE), 100.0);
    rig.remove_effect(trade).unwrap();
    assert_eq!(rig.get(Build::LIFE), 100.0);

    let trade = rig.give(with(Lasting, &[add(Build::WILL, 30.0), add(Build::MAX_LIFE, -30.0)]));
    rig.remove_effect(trade).unwrap();
    assert_eq!(rig.get(Build::LIFE), 100.0);
}

#[attributes]
struct Hull {
    #[attribute(default = 100.0, min = 0.0, max = 100.0, after = report_wreck)]
    integrity: f32,
    #[attribute(before = veto_if_invulnerable, after = drain)]
    damage: f32,
    #[attribute(before = |change| Some(change.new * 2.0), after = drain)]
    repair: f32,
}

fn report_wreck(cx: &mut HookContext<'_>, change: &Change<'_>) {
    if change.new == 0.0 {
        cx.send_event(change.actor, tags::Signal::Died);
    }
}

fn veto_if_invulnerable(change: &Change<'_>) -> Option<f32> {
    let spared = change.has_tag(tags::Status::Invulnerable)
        && !change.effect_has_tag(tags::Kind::SelfDestruct);
    (!spared).then_some(change.new)
}

fn drain(cx: &mut HookContext<'_>, change: &Change<'_>) {
    cx.add(
        Hull::INTEGRITY,
        if change.attribute == Hull::DAMAGE { -change.new } else { change.new },
    );
    cx.set(change.attribute, 0.0);
}

fn hulled() -> Rig {
    let (mut rig, hero, _) = rig();
    rig.add_attributes(hero, Hull::default()).unwrap();
    rig
}

#[test]
fn hooks_edit_and_drain_a_meta_attribute() {
    let mut rig = hulled();
    rig.give(with(Once, &[add(Hull::DAMAGE, 30.0)]));
    assert_eq!((rig.get(Hull::INTEGRITY), rig.get(Hull::DAMAGE)), (70.0, 0.0));
    rig.give(with(Once, &[add(Hull::REPAIR, 5.0)]));
    assert_eq!((rig.get(Hull::INTEGRITY), rig.get(Hull::REPAIR)), (80.0, 0.0));
}

#[test]
fn a_hook_vetoes_damage_to_the_invulnerable_unless_it_is_self_destruction() {
    let mut rig = hulled();
    let (hero, blow) = (rig.hero, with(Once, &[add(Hull::DAMAGE, 30.0)]));
    rig.add_tag(hero, tags::Status::Invulnerable).unwrap();
    rig.give(&blow);
    assert_eq!(rig.get(Hull::INTEGRITY), 100.0);
    rig.give(blow.with_tag(tags::Kind::SelfDestruct));
    assert_eq!(rig.get(Hull::INTEGRITY), 70.0);
}

#[test]
fn running_out_is_signalled_once_for_each_death() {
    let mut rig = hulled();
    for _life in 0..2 {
        rig.set(Hull::INTEGRITY, 100.0);
        for _ in 0..3 {
            rig.set(Hull::DAMAGE, 500.0);
        }
        let events = rig.events();
        assert_eq!(
            events.iter().filter(|event| matches!(event, Event::Gameplay { .. })).count(),
            1
        );
    }
}

#[test]
fn a_change_is_reported_with_both_values_and_only_if_it_is_one() {
    let (mut rig, _, foe) = rig();
    rig.give(Hurt { amount: -5.0 });
    rig.give(EffectSpec::new(Hurt { amount: 5.0 }).with_source(foe));
    let changes = rig.events().into_iter().filter_map(|event| match event {
        Event::AttributeChanged { attribute, old, new, source, .. } => {
            Some((attribute, old, new, source))
        }
        _ => None,
    });
    assert_eq!(changes.collect::<Vec<_>>(), [(Stats::HEALTH, 100.0, 95.0, Some(foe))]);
}

#[test]
fn a_modifier_of_a_missing_attribute_is_skipped_until_its_set_arrives() {
    let (mut rig, hero, _) = rig();
    rig.give(with(Once, &[add(Build::WILL, 1.0), add(Stats::SPEED, 5.0)]));
    rig.give(with(Lasting, &[add(Build::WILL, 7.0)]));
    assert_eq!(rig.get(Stats::SPEED), 105.0);
    assert_eq!(rig.value(hero, Build::WILL), Err(AttributeError::Missing(Build::WILL)));
    rig.add_attributes(hero, Build::default()).unwrap();
    assert_eq!(rig.get(Build::WILL), 107.0);
}

#[test]
fn live_magnitudes_follow_a_set_that_comes_or_goes() {
    #[effect(infinite, modifiers = [add(Stats::SPEED, of_source(Build::MUSCLE).live())])]
    struct Carried;

    let (mut rig, _, foe) = rig();
    rig.give(EffectSpec::new(Carried).with_source(foe));
    rig.add_attributes(foe, Build::default()).unwrap();
    assert_eq!(rig.get(Stats::SPEED), 160.0);
    assert!(rig.remove_attributes::<Build>(foe).unwrap());
    assert_eq!(rig.get(Stats::SPEED), 100.0);

    let kit =
        rig.grant_set(foe, &AbilitySet::new("Kit").with_attributes(Build::default())).unwrap();
    assert_eq!(rig.get(Stats::SPEED), 160.0);
    rig.revoke_set(kit).unwrap();
    assert_eq!(rig.get(Stats::SPEED), 100.0);
}
