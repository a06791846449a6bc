//! Effects that change abilities, and attributes that are read for some tags.

use prowess::effect::MagnitudeError;

use crate::rig::tags::{Kind, Radius, Status};
use crate::rig::*;

#[effect(infinite, modifiers = [
    multiply(Stat::Cost, 0.8).for_tags(&[Kind::Fire, Kind::Spell]),
    add(Stat::Charges, 1.0).for_tags(&[Kind::Dash]),
])]
struct Talent;

#[effect(infinite, stacking = Stacking::by_target(0), modifiers = [
    add_percent(Stat::Cooldown, -20.0),
    add(Stat::Range, 2.0).for_query(TagQuery::none(&[Kind::Frost])),
    multiply(Stat::Number(Radius), 1.5),
    add(Stat::CostIn(Stats::MANA), -30.0),
])]
struct Mastery;

abilities! {
    Fireball(
        tags = [Kind::Fire, Kind::Spell],
        cost = [spend(Stats::MANA, 50.0)],
        cooldown = secs(10.0),
        range = 10.0,
        numbers = [number(Radius, by_level(&[(1.0, 2.0), (2.0, 4.0)]))],
    ) |cx| {
        cx.emit([cx.range(), cx.number(Radius)?, cx.value(Stats::POWER)]);
    }
    Frostbolt(tags = [Kind::Frost, Kind::Spell], cost = [spend(Stats::MANA, 50.0)], range = 10.0) |_cx| {}
    Dash(tags = [Kind::Dash], cooldown = secs(5.0)) |_cx| {}
    Sacrifice(cost = [spend(Stats::MANA, 20.0), spend(Stats::HEALTH, 40.0), spend(Stats::MANA, 20.0)]) |cx| {
        cx.number(Radius)?;
    }
}

fn cost(fight: &Fight, grant: GrantId) -> f32 {
    fight.ability(grant.actor(), grant).unwrap().cost().unwrap()[0].1
}

#[test]
fn a_talent_covers_the_abilities_that_match_even_later_ones_and_leaves_no_trace() {
    let (mut fight, [hero, ..]) = fight();
    let (frost, dash) = (fight.grant(hero, Frostbolt).unwrap(), fight.grant(hero, Dash).unwrap());
    let talent = fight.apply(hero, Talent).unwrap();
    fight.run(10);
    let fire = fight.cast(hero, Fireball);
    let state = |fight: &Fight| {
        (cost(fight, fire), cost(fight, frost), fight.ability(hero, dash).unwrap().charges())
    };
    assert_eq!((state(&fight), fight.get(hero, Stats::MANA)), ((40.0, 50.0, 2), 60.0));
    fight.remove_effect(talent).unwrap();
    assert_eq!(state(&fight), (50.0, 50.0, 1));
}

#[test]
fn a_tag_that_a_grant_adds_counts() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Talent).unwrap();
    let grant = fight.grant(hero, Grant::new(Frostbolt).with_tag(Kind::Fire)).unwrap();
    assert_eq!(cost(&fight, grant), 40.0);
}

#[test]
fn taking_a_talent_off_and_on_gains_no_charge() {
    let (mut fight, [hero, ..]) = fight();
    let talent = fight.apply(hero, Talent).unwrap();
    let dash = fight.cast(hero, Dash);
    fight.activate(hero, dash, &()).unwrap();
    fight.remove_effect(talent).unwrap();
    assert_eq!(fight.cooldown(dash), Some(10.0));
    fight.apply(hero, Talent).unwrap();
    assert!(!fight.can_activate(hero, dash, &()));
    fight.run(5000);
    assert!(fight.can_activate(hero, dash, &()));
}

#[test]
fn the_tooltip_the_script_and_the_cooldown_all_have_the_modified_numbers() {
    let (mut fight, [hero, ..]) = fight();
    (0..2).for_each(|_| _ = fight.apply(hero, Mastery).unwrap());
    let fire = fight.grant(hero, Grant::new(Fireball).with_level(2.0)).unwrap();
    fight.grant(hero, Frostbolt).unwrap();
    let view = fight.ability(hero, fire).unwrap();
    assert_eq!(
        (view.cooldown_length().map(|it| it.ticks()), view.range(), view.number(Radius)),
        (Some(600), Some(14.0), Ok(9.0))
    );
    assert_eq!(
        (cost(&fight, fire), fight.ability(hero, Frostbolt).unwrap().range()),
        (0.0, Some(10.0))
    );
    fight.activate(hero, fire, &()).unwrap();
    assert_eq!(fight.messages::<[f32; 3]>(), [[14.0, 9.0, 100.0]]);
    fight.run(7000);
    assert_eq!(fight.times(hero, "Fireball regained"), [6000]);
}

#[test]
fn a_shorter_cooldown_reaches_an_ability_that_is_never_at_full_charges() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Talent).unwrap();
    let dash = fight.cast(hero, Dash);
    fight.apply(hero, Mastery).unwrap();
    fight.activate(hero, dash, &()).unwrap();
    fight.run(10_000);
    assert_eq!(fight.times(hero, "Dash regained"), [5000, 9000]);
}

#[test]
fn a_flat_discount_comes_off_the_sum_of_one_kind_and_a_missing_number_is_a_fault() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Mastery).unwrap();
    let grant = fight.cast(hero, Sacrifice);
    assert_eq!((fight.get(hero, Stats::MANA), fight.lost(hero)), (90.0, 40.0));
    assert_eq!(
        fight.ability(hero, grant).unwrap().number(Radius),
        Err(MagnitudeError::MissingNumber(Radius))
    );
    assert!(fight.faults()[0].to_string().contains("no number `Radius`"));
}

#[effect(infinite, modifiers = [
    add_percent(Stats::POWER, 50.0).for_tags(&[Kind::Fire, Kind::Spell]),
    add_percent(Stats::POWER, 100.0).for_tags(&[Kind::Slow]),
    add_percent(Stats::POWER, 10.0),
])]
struct Pyromancy;

#[effect(modifiers = [add(Stats::HEALTH, of_source(Stats::POWER).times(-1.0))])]
struct Smite;

#[effect(tags = [Kind::Slow], modifiers = [add(Stats::HEALTH, of_source(Stats::POWER).times(-1.0))])]
struct Aftermath;

#[effect(tags = [Kind::Fire], duration = secs(1.0), on_expire = [Aftermath])]
struct Fuse;

#[ability(tags = [Kind::Spell])]
struct Channel {
    at: ActorId,
    spec: EffectSpec,
}

#[script]
impl Ability for Channel {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply(self.at, &self.spec);
        Ok(())
    }
}

#[test]
fn a_scoped_bonus_sums_with_the_plain_ones_and_only_for_its_tags() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Pyromancy).unwrap();
    let read = |tags: &[Tag]| fight.value_for(hero, Stats::POWER, tags).unwrap();
    assert_eq!(
        [read(&[]), read(&[Kind::Fire]), read(&[Kind::Fire, Kind::Spell])],
        [110.0, 110.0, 160.0]
    );
    assert_eq!(fight.get(hero, Stats::POWER), 110.0);
    fight.cast(hero, Fireball);
    assert_eq!(fight.messages::<[f32; 3]>()[0][2], 160.0);
}

#[test]
fn a_spec_reads_for_its_own_tags_and_its_abilitys() {
    let fiery = EffectSpec::new(Smite).with_tag(Kind::Fire);
    for (spec, lost) in [(Smite.into(), 110.0), (fiery, 160.0), (Fuse.into(), 210.0)] {
        let (mut fight, [hero, foe, _]) = fight();
        fight.apply(hero, Pyromancy).unwrap();
        fight.cast(hero, Channel { at: foe, spec });
        fight.run(1000);
        assert_eq!(fight.lost(foe), lost);
    }
}

#[test]
fn a_captured_spec_keeps_its_scoped_bonus_when_its_source_is_gone() {
    let (mut fight, [hero, foe, _]) = fight();
    fight.apply(hero, Pyromancy).unwrap();
    let spec = fight.spec(hero, Aftermath).unwrap();
    fight.despawn(hero).unwrap();
    fight.apply(foe, spec).unwrap();
    assert_eq!(fight.lost(foe), 210.0);
}

#[attributes]
struct Derived {
    #[attribute(from = [Stats::POWER], derive = |power| power * 2.0)]
    might: f32,
}

#[effect(infinite, tags = [Kind::Slow], modifiers = [add(Stats::SPEED, of_source(Derived::MIGHT).live())])]
struct Tether;

#[test]
fn formulas_and_live_modifiers_follow_a_scoped_bonus() {
    let (mut fight, [hero, foe, _]) = fight();
    fight.add_attributes(hero, Derived::default()).unwrap();
    fight.apply(foe, EffectSpec::new(Tether).with_source(hero)).unwrap();
    fight.apply(hero, Pyromancy).unwrap();
    assert_eq!((fight.get(hero, Derived::MIGHT), fight.get(foe, Stats::SPEED)), (220.0, 820.0));
}

#[ability(cost = [spend(Stats::MANA, Self::PRICE)], cooldown = Self::SECONDS, range = Self::PRICE.times(0.5), manual_commit)]
pub struct Rune {
    pub price: u32,
    pub seconds: f32,
    pub unnamed: f32,
}

impl Rune {
    /// A field that the declaration does not name leaves its constant's name free.
    const UNNAMED: u32 = 5;
}

#[script]
impl Ability for Rune {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.commit()?;
        self.price += Self::UNNAMED;
        Ok(())
    }
}

#[test]
fn an_abilitys_fields_are_its_magnitudes_and_follow_what_its_script_does_to_them() {
    let (mut fight, [hero, ..]) = fight();
    let rune = fight.cast(hero, Rune { price: 10, seconds: 2.0, unnamed: 0.0 });
    assert_eq!((fight.get(hero, Stats::MANA), fight.cooldown(rune)), (90.0, Some(2.0)));
    fight.run(2000);
    assert_eq!((cost(&fight, rune), fight.ability(hero, rune).unwrap().range()), (15.0, Some(7.5)));
}

#[effect(infinite, modifiers = [add(Stats::POWER, 50.0).for_tags(&[Kind::Fire]).when(&[Status::Stunned])])]
struct Smoulder;

#[effect(infinite, tags = [Kind::Fire], modifiers = [add(Stats::SPEED, of_target(Stats::POWER).live())])]
struct Updraught;

#[test]
fn a_live_magnitude_follows_a_value_for_its_tags() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Smoulder).unwrap();
    fight.apply(hero, Updraught).unwrap();
    fight.add_tag(hero, Status::Stunned).unwrap();
    assert_eq!(fight.get(hero, Stats::SPEED), 550.0);
}

#[effect(infinite, modifiers = [add(Stats::POWER, of_target(Stats::POWER).times(0.1).live()).for_tags(&[Kind::Fire])])]
struct Conversion;

#[test]
fn a_value_for_some_tags_may_follow_the_plain_value() {
    let (mut fight, [hero, ..]) = fight();
    fight.apply(hero, Conversion).unwrap();
    fight.set_base(hero, Stats::POWER, 200.0).unwrap();
    assert_eq!(fight.value_for(hero, Stats::POWER, &[Kind::Fire]), Ok(220.0));
}
