//! The game of `save_before_patch` after a patch, loading the bytes that it wrote before.

use prowess::prelude::*;
use prowess::save::{LoadError, LoadOptions, LoadReport};
use prowess::{Event, SetId};

#[gameplay_tags]
mod tags {
    enum Input {
        Leap,
        Jump,
    }
    enum Status {
        Airborne,
        Glowing,
        Shining,
        Wet,
        #[tag(renamed_from = "Status.Dazed")]
        Stunned,
    }
}

#[attributes(renamed_from = ["Stats"])]
struct Body {
    #[attribute(default = 10.0)]
    armor: f32,
    #[attribute(default = 100.0, renamed_from = ["hp"])]
    health: f32,
}

#[attributes]
struct Needs {
    #[attribute(default = 7.0)]
    sleep: f32,
    #[attribute(default = 50.0, max = 60.0)]
    hunger: f32,
}

#[attributes]
struct Power {
    #[attribute(default = 10.0)]
    might: f32,
    #[attribute(default = 10.0)]
    wits: f32,
}

#[game_data]
#[derive(Debug, Default, PartialEq)]
struct Purse {
    #[field(default = 4)]
    keys: u32,
    #[field(renamed_from = ["gems"])]
    jewels: u32,
    coins: u32,
}

#[game_data(renamed_from = ["Diary"])]
#[derive(Default)]
struct Journal {
    seen: Vec<Tag>,
    slots: Vec<Option<Tag>>,
}

#[game_data]
#[derive(Default)]
struct Given(Option<SetId>);

#[effect(renamed_from = ["Blessing"], infinite, modifiers = [add(Body::ARMOR, Self::GUARD), add(Body::HEALTH, Self::VIGOUR)])]
#[derive(Debug, PartialEq)]
struct Boon {
    guard: f32,
    #[field(default = true)]
    holy: bool,
    #[field(renamed_from = ["life"])]
    vigour: f32,
}

#[effect(duration = secs(2.0), grants = [tags::Status::Glowing], modifiers = [add(Power::WITS, of_target(Power::MIGHT)), add(Power::MIGHT, 9.0)])]
struct Aura;

#[effect(infinite, modifiers = [add(Power::WITS, 1.0)])]
struct Focus;

#[effect(duration = secs(9.0), stacking = Stacking::by_target(2), modifiers = [add(Power::MIGHT, 1.0)])]
struct Rage;

#[effect(modifiers = [add(Power::MIGHT, 100.0)])]
struct Flash;

#[script]
async fn wind_up(cx: &mut AbilityContext<'_>) {
    cx.wait(secs(2.0)).await;
}

#[ability(renamed_from = ["Zap"], cooldown = secs(3.0))]
struct Spark {
    gain: u32,
    #[field(default)]
    extra: u32,
    #[field(renamed_from = ["cost"])]
    price: u32,
}

#[script]
impl Ability for Spark {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let bonus = cx.level() as u32;
        cx.wait(secs(1.0)).await;
        cx.state_mut::<Purse>().coins += bonus + self.total();
        Ok(())
    }
}

impl Spark {
    fn total(&self) -> u32 {
        self.gain + self.extra - self.price
    }
}

/// Declares an ability that holds `Focus` while it waits.
macro_rules! focused {
    ($name:ident [$($argument:tt)*] |$cx:ident| $($body:tt)*) => {
        #[ability($($argument)*)]
        struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, $cx: &mut AbilityContext<'_>) -> Outcome {
                $cx.hold(Focus);
                $($body)*;
                Ok(())
            }
        }
    };
}

focused!(Wail [] |cx| cx.next_tick().await);
focused!(Smite[grants = [tags::Status::Wet]] | cx | cx.wait(secs(1.5)).await);
focused!(Heave [] |cx| wind_up(cx).await);
focused!(Vigil[activation = Activation::OnSpawn] | cx | cx.wait(secs(90.0)).await);
focused!(Dread [] |cx| cx.wait_tag(Tag::find("Status.Cursed").unwrap()).await);
focused!(Chant[concurrent] | cx | cx.wait(secs(1.0)).await);
focused!(Hop [input = tags::Input::Leap, grants = [tags::Status::Airborne]] |cx| cx.wait(secs(1.0)).await);

fn bytes(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/fixtures/saves/{name}.v1.save", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn load(name: &str, rate: u32, options: &LoadOptions) -> (AbilitySystem, ActorId, LoadReport) {
    let mut system = AbilitySystem::new(rate);
    let report = system.load(&bytes(name), options).unwrap();
    // What was mended is sound: it loads again with nothing to report.
    let again = AbilitySystem::new(rate).load(&system.save().unwrap(), options).unwrap();
    assert_eq!(again.changes(), []);
    let hero = system.actors().next().unwrap();
    (system, hero, report)
}

fn lines(report: &LoadReport) -> Vec<String> {
    report.changes().iter().map(|change| change.to_string().replace("actor 0v1: ", "")).collect()
}

fn run(system: &mut AbilitySystem, ticks: u32) {
    (0..ticks).for_each(|_| system.step(&Sandbox::default()));
}

#[test]
fn added_reordered_and_renamed_tags_attributes_fields_effects_and_abilities_lose_nothing() {
    let (mut system, hero, report) = load("renamed", 60, &LoadOptions::new());
    assert_eq!(report.changes(), []);
    assert_eq!(system.tags(hero).unwrap().count(tags::Status::Stunned), 2);
    assert_eq!(system.values(hero).collect::<Vec<_>>(), [(Body::ARMOR, 5.0), (Body::HEALTH, 90.0)]);
    let boon = system.effects(hero).next().unwrap();
    assert_eq!(boon.spec().fields(), Some(Boon { guard: 2.0, holy: true, vigour: 20.0 }));
    assert_eq!(system.ability(hero, Spark).unwrap().cooldown().unwrap().left.ticks(), 150);
    run(&mut system, 30);
    assert_eq!(system.state(hero), Some(&Purse { keys: 4, jewels: 9, coins: 18 }));
}

#[test]
fn a_new_tick_rate_keeps_the_time_that_is_left() {
    let (mut system, hero, report) = load("renamed", 20, &LoadOptions::new());
    assert_eq!(lines(&report), ["times were converted from 60 to 20 ticks a second"]);
    assert_eq!(system.tick(), 10);
    assert_eq!(system.ability(hero, Spark).unwrap().cooldown().unwrap().left.secs(), 2.5);
    run(&mut system, 9);
    assert!(system.is_running(hero, Spark));
    run(&mut system, 1);
    assert_eq!(system.state::<Purse>(hero).unwrap().coins, 18);
}

const REMOVED: [&str; 4] = ["Status.Cursed", "Hex", "Taunt", "Karma"];

#[test]
fn each_removed_name_is_an_error_until_the_game_lists_it() {
    for unlisted in REMOVED {
        let options = LoadOptions::new().removed(REMOVED.into_iter().filter(|&it| it != unlisted));
        let error = AbilitySystem::new(60).load(&bytes("removed"), &options).unwrap_err();
        assert!(matches!(error, LoadError::UnknownTag { .. } | LoadError::UnknownName { .. }));
        assert!(error.to_string().contains(&format!("`{unlisted}`")), "{error}");
    }
}

#[test]
fn what_is_removed_goes_with_all_that_it_held_and_is_reported() {
    let (system, hero, report) = load("removed", 60, &LoadOptions::new().removed(REMOVED));
    assert_eq!(
        lines(&report),
        [
            "dropped from `body.effects` what used `Hex`",
            "dropped from `state` what used `Karma`",
            "dropped from `abilities.grants.instance.Dread.script` what used `Status.Cursed`",
            "dropped from `abilities.runs.wakes` what used `Status.Cursed`",
            "dropped from `state.Diary.seen` what used `Status.Cursed`",
            "dropped from `state.Diary.slots` what used `Status.Cursed`",
            "dropped from `abilities.cooldowns` what used `Taunt`",
            "dropped from `abilities.grants` what used `Taunt`",
            "dropped from `abilities.runs` what used `Taunt`",
            "dropped the field `state.Diary.mood`",
            "actor 1v1: dropped from `body.tags` what used `Status.Cursed`",
            "`Power.might` went from 6 to 10",
            "`Focus` was removed",
            "lost `Wail`",
            "`Dread` was cancelled"
        ]
    );
    assert_eq!(load("removed", 60, &LoadOptions::new().drop_unknown()).2, report);
    assert!(system.actors().all(|actor| system.tags(actor).unwrap().is_empty()));
    assert_eq!(
        system.values(hero).collect::<Vec<_>>(),
        [(Power::MIGHT, 10.0), (Power::WITS, 10.0)]
    );
    assert_eq!((system.abilities(hero).count(), system.runs(hero).count()), (1, 0));
    let journal = system.state::<Journal>(hero).unwrap();
    assert_eq!(journal.seen, [tags::Status::Wet]);
    assert_eq!(journal.slots, [None, Some(tags::Status::Wet)]);
}

#[test]
fn a_set_gains_its_new_abilities_and_attributes_and_can_still_be_taken_back() {
    let kit = AbilitySet::new("Kit").with_attributes(Needs::default());
    let kit = kit.with_ability(Vigil).with_ability(Heave).with_ability(Wail);
    let options = LoadOptions::new().removed(["Needs.thirst"]).with_set(kit);
    let (mut system, hero, report) = load("set", 60, &options);
    assert_eq!(
        lines(&report),
        [
            "dropped from `abilities.sets.attributes` what used `Needs.thirst`",
            "dropped from `body.attributes` what used `Needs.thirst`",
            "gained `Needs.sleep`",
            "`Needs.hunger` went from 90 to 60",
            "gained `Vigil`"
        ]
    );
    run(&mut system, 1);
    assert!(system.is_running(hero, Vigil) && system.ability(hero, Heave).is_none());
    assert_eq!(system.value(hero, Needs::SLEEP), Ok(7.0));
    system.revoke_set(system.state::<Given>(hero).unwrap().0.unwrap()).unwrap();
    assert_eq!((system.abilities(hero).count(), system.values(hero).count()), (0, 0));
}

#[test]
fn a_version_1_set_gains_effects_and_loses_what_it_no_longer_lists() {
    let kit = AbilitySet::new("Kit").with_attributes(Power::default()).with_effect(Focus);
    let options = LoadOptions::new().removed(["Needs.thirst"]).with_set(kit);
    let (system, hero, report) = load("set", 60, &options);
    assert_eq!(
        lines(&report)[4..],
        [
            "gained `Power.might`",
            "gained `Power.wits`",
            "gained `Focus`",
            "lost `Wail`",
            "lost `Needs.sleep`",
            "lost `Needs.hunger`"
        ]
    );
    assert_eq!(
        system.values(hero).collect::<Vec<_>>(),
        [(Power::MIGHT, 10.0), (Power::WITS, 11.0)]
    );
    assert_eq!(system.abilities(hero).count(), 0);
}

#[test]
fn an_edited_effect_keeps_its_unchanged_amounts_and_follows_the_rest() {
    let (mut system, hero, report) = load("effects", 60, &LoadOptions::new());
    assert_eq!(
        lines(&report),
        [
            "dropped the field `Aura.colour`",
            "`Aura` was fitted to its new declaration",
            "`Flash` was removed",
            "`Rage` was fitted to its new declaration",
            "`Power.might` went from 20 to 21"
        ]
    );
    // The wits were frozen when might was 10.
    assert_eq!(
        system.values(hero).collect::<Vec<_>>(),
        [(Power::MIGHT, 21.0), (Power::WITS, 20.0)]
    );
    let held: Vec<_> = system.tags(hero).unwrap().iter().collect();
    assert_eq!(held, [(tags::Status::Glowing, 1)]);
    run(&mut system, 120);
    assert_eq!(
        system.values(hero).collect::<Vec<_>>(),
        [(Power::MIGHT, 12.0), (Power::WITS, 10.0)]
    );
    assert!(system.tags(hero).unwrap().is_empty());
}

#[test]
fn a_run_whose_script_or_helper_was_edited_is_cancelled_and_a_passive_restarts() {
    let (mut system, hero, report) = load("scripts", 60, &LoadOptions::new());
    assert_eq!(
        lines(&report),
        [
            "`Hop` was fitted to its new declaration",
            "`Focus` was removed",
            "`Chant` was cancelled",
            "`Smite` was cancelled",
            "`Vigil` starts again",
            "`Heave` was cancelled"
        ]
    );
    let mut events = Vec::new();
    system.take_events(&mut events);
    let is_cancel =
        |it: &&Event| matches!(it, Event::AbilityEnded { reason: EndReason::Cancelled, .. });
    assert_eq!(events.iter().filter(is_cancel).count(), 3);

    run(&mut system, 1);
    let running: Vec<_> = system.runs(hero).map(|run| run.ability().name()).collect();
    assert_eq!((running, system.stacks(hero, Focus)), (vec!["Hop", "Vigil"], 2));
    let held: Vec<_> = system.tags(hero).unwrap().iter().collect();
    assert_eq!(held, [(tags::Status::Airborne, 1)]);
    assert_eq!(system.ability(hero, Hop).unwrap().input(), Some(tags::Input::Leap));
    for ability in [AbilityRef::of(Smite), Heave.into(), Chant.into()] {
        system.activate(hero, ability, &Sandbox::default()).unwrap();
    }
}
