use prowess::GrantError;

use crate::rig::*;

#[ability]
struct Slash;

#[ability]
struct Parry;

lasting!(Slash, Parry);

#[effect(modifiers = [set_to(Vitals::HEALTH, by_level(&[(1.0, 10.0), (3.0, 30.0)]))])]
struct Initialise;

#[effect(infinite, modifiers = [add(Vitals::HEALTH, 5.0)])]
struct Sturdy;

#[effect(infinite, requires = [tags::Status::Burning])]
struct Fireproof;

#[ability(activation = Activation::OnSpawn)]
struct Survey;

#[script]
impl Ability for Survey {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let health = cx.value(Vitals::HEALTH);
        note(cx, format!("began with {health}"));
        cx.wait_event(tags::Signal::Finish).await;
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
        let health = cx.value(Vitals::HEALTH);
        note(cx, format!("ended with {health}"));
    }
}

fn sword() -> AbilitySet {
    AbilitySet::new("Sword")
        .with_ability(Slash)
        .with_effect(Sturdy)
        .with_attributes(Vitals::default())
}

#[test]
fn a_set_gives_attributes_then_effects_then_abilities_and_takes_them_back_in_reverse() {
    let (mut rig, hero) = rig![];
    let set = AbilitySet::new("Hero")
        .with_ability(Survey)
        .with_effect(EffectSpec::new(Initialise).with_level(2.0))
        .with_effect(Sturdy)
        .with_attributes(Vitals::default());
    let given = rig.grant_set(hero, &set).unwrap();
    rig.settle();
    rig.revoke_set(given).unwrap();
    assert_eq!(rig.notes(), ["began with 25", "ended with 25"]);
    assert!(rig.value(hero, Vitals::HEALTH).is_err());
}

#[test]
fn a_set_gives_each_ability_its_level_input_and_item() {
    let (mut rig, hero) = rig![];
    let blade = rig.spawn();
    let slash = Grant::new(Slash).with_level(4.0).with_input(tags::Button::Fire);
    rig.grant_set(hero, &AbilitySet::new("Blade").with_ability(slash).with_item(blade)).unwrap();
    let view = rig.ability(hero, Slash).unwrap();
    assert_eq!(
        (view.level(), view.input(), view.item()),
        (4.0, Some(tags::Button::Fire), Some(blade))
    );
}

#[test]
fn taking_a_set_back_takes_exactly_what_it_gave_and_only_once() {
    let (mut rig, hero) = rig![Slash, Parry];
    rig.add_attributes(hero, Vitals { health: 40.0 }).unwrap();
    rig.apply(hero, Sturdy).unwrap();
    let [first, _second] = [(); 2].map(|()| rig.grant_set(hero, &sword()).unwrap());
    assert_eq!(rig.value(hero, Vitals::HEALTH), Ok(55.0));

    rig.revoke_set(first).unwrap();
    assert!(rig.revoke_set(first).is_err());
    assert_eq!(rig.granted(), ["Slash", "Parry", "Slash"]);
    assert_eq!(rig.value(hero, Vitals::HEALTH), Ok(50.0));
}

#[test]
fn a_set_can_be_taken_back_after_parts_of_it_have_gone() {
    let (mut rig, hero) = rig![];
    let given = rig.grant_set(hero, &sword().with_ability(Parry)).unwrap();
    let slash = rig.ability(hero, Slash).unwrap().id();
    rig.revoke(slash).unwrap();
    rig.remove_effects(hero, Sturdy);
    assert_eq!(rig.story_of(|rig| rig.revoke_set(given).unwrap()), ["revoke Parry"]);
}

#[test]
fn an_effect_that_the_actor_refuses_is_skipped() {
    let (mut rig, hero) = rig![];
    rig.grant_set(hero, &sword().with_effect(Fireproof)).unwrap();
    assert_eq!(rig.story(), ["apply Sturdy", "grant Slash"]);
}

#[test]
fn a_set_with_a_bad_number_or_a_stale_item_gives_nothing() {
    let (mut rig, hero) = rig![];
    let unsound = sword().with_ability(Grant::new(Parry).with_level(f32::NAN));
    assert_eq!(rig.grant_set(hero, &unsound), Err(GrantError::NotFinite("Parry")));
    let lost = rig.spawn();
    rig.despawn(lost).unwrap();
    assert!(matches!(rig.grant_set(hero, &sword().with_item(lost)), Err(GrantError::Stale(_))));
    assert_eq!(rig.story(), NOTHING);
    assert!(rig.value(hero, Vitals::HEALTH).is_err());
}

#[test]
fn attributes_that_two_sets_list_leave_with_the_last_of_them() {
    let (mut rig, hero) = rig![];
    let [first, second] = [(); 2].map(|()| rig.grant_set(hero, &sword()).unwrap());
    rig.revoke_set(first).unwrap();
    assert_eq!(rig.value(hero, Vitals::HEALTH), Ok(105.0));
    rig.revoke_set(second).unwrap();
    assert!(rig.value(hero, Vitals::HEALTH).is_err());
}
