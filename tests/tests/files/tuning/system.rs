use prowess::effect::Magnitude;
use prowess::files::{self, TuningWatcher};
use prowess::prelude::*;

#[attributes]
struct Stats {
    #[attribute(row = row("Hero.Health"))]
    health: f32,
    #[attribute(default = 100.0)]
    mana: f32,
    #[attribute(default = 0.0)]
    speed: f32,
}

#[effect(duration = row("Haste.Seconds"), modifiers = [add(Stats::SPEED, row("Haste.Speed"))])]
struct Haste;

#[effect(infinite, modifiers = [add(Stats::SPEED, Magnitude::tuned(row("Haste.Speed")).live())])]
struct Boots;

#[effect(infinite, period = secs(1.0), modifiers = [add(Stats::HEALTH, row("Regen"))])]
struct Regen;

#[effect(infinite, period = secs(1.0), modifiers = [add(Stats::MANA, Magnitude::tuned(row("Regen")).live())])]
struct LiveRegen;

#[ability(cost = [spend(Stats::MANA, row("Bolt.Cost"))], cooldown = row("Bolt.Cooldown"))]
struct Bolt;

#[script]
impl Ability for Bolt {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let before = cx.tuned(row("Bolt.Power"))?;
        cx.wait(ticks(1)).await;
        let (after, actor) = (cx.tuned(row("Bolt.Power"))?, cx.actor());
        cx.apply(actor, Heal { amount: before + after });
        Ok(())
    }
}

#[effect(modifiers = [add(Stats::HEALTH, Self::AMOUNT)])]
struct Heal {
    amount: f32,
}

pub(crate) const TABLE: &str = "Name,1,3
Hero.Health,100,300
Haste.Seconds,2,2
Haste.Speed,5,5
Regen,1,1
Bolt.Cost,10,30
Bolt.Cooldown,1,1
Bolt.Power,1,1
";

pub(crate) fn parse(text: &str) -> Tuning {
    files::parse_tuning(&[files::Source::new("t.csv", text)]).unwrap().value
}

/// A system of ten ticks a second.
fn start() -> (AbilitySystem, ActorId) {
    let mut system = AbilitySystem::new(10);
    system.set_tuning(parse(TABLE)).unwrap();
    let hero = system.spawn();
    system.add_attributes(hero, Stats::tuned(system.tuning(), 2.0).unwrap()).unwrap();
    (system, hero)
}

fn patch(system: &mut AbilitySystem, rows: &[(&str, f32)]) {
    let patch = Tuning::from_values(rows.iter().copied()).unwrap();
    system.set_tuning(system.tuning().overridden_by(&patch)).unwrap();
}

fn run(system: &mut AbilitySystem, steps: u32) {
    (0..steps).for_each(|_| system.step(&Sandbox::default()));
}

#[test]
fn starting_values_and_costs_are_read_at_their_level() {
    let (mut system, hero) = start();
    system.grant(hero, Grant::new(Bolt).with_level(2.0)).unwrap();
    system.activate(hero, Bolt, &Sandbox::default()).unwrap();
    assert_eq!(system.value(hero, Stats::HEALTH), Ok(200.0));
    assert_eq!(system.value(hero, Stats::MANA), Ok(80.0));
}

#[test]
fn every_missing_row_is_listed_and_the_old_values_stay() {
    let (mut system, _) = start();
    let typos =
        TABLE.replace("Speed", "Sped").replace("Cooldown", "Cooldwn").replace("Hero.Health", "X");
    let error = system.set_tuning(parse(&typos)).unwrap_err();
    assert_eq!(
        error.to_string(),
        "Bolt: the tuning has no row `Bolt.Cooldown`; did you mean `Bolt.Cooldwn`?\n\
         Boots, Haste: the tuning has no row `Haste.Speed`; did you mean `Haste.Sped`?\n\
         Stats: the tuning has no row `Hero.Health`"
    );
    assert_eq!(system.tuning(), &parse(TABLE));
}

#[test]
fn a_running_effect_keeps_its_numbers_and_the_next_takes_the_new_ones() {
    let (mut system, hero) = start();
    system.apply(hero, Haste).unwrap();
    patch(&mut system, &[("Haste.Speed", 9.0), ("Haste.Seconds", 0.5)]);
    run(&mut system, 19);
    assert_eq!(system.value(hero, Stats::SPEED), Ok(5.0));
    run(&mut system, 1);
    system.apply(hero, Haste).unwrap();
    assert_eq!(system.value(hero, Stats::SPEED), Ok(9.0));
    run(&mut system, 5);
    assert_eq!(system.value(hero, Stats::SPEED), Ok(0.0));
}

#[test]
fn a_live_magnitude_follows_a_reload_at_once() {
    let (mut system, hero) = start();
    system.apply(hero, Boots).unwrap();
    patch(&mut system, &[("Haste.Speed", 9.0)]);
    assert_eq!(system.value(hero, Stats::SPEED), Ok(9.0));
}

#[test]
fn periodic_hits_follow_a_reload_only_if_live() {
    let (mut system, hero) = start();
    system.apply(hero, Regen).unwrap();
    system.apply(hero, LiveRegen).unwrap();
    patch(&mut system, &[("Regen", 7.0)]);
    run(&mut system, 10);
    assert_eq!(system.value(hero, Stats::HEALTH), Ok(201.0));
    assert_eq!(system.value(hero, Stats::MANA), Ok(107.0));
}

#[test]
fn a_running_cooldown_keeps_its_length_and_a_waiting_script_reads_the_new_value() {
    let (mut system, hero) = start();
    let game = Sandbox::default();
    system.grant(hero, Bolt).unwrap();
    system.activate(hero, Bolt, &game).unwrap();
    patch(&mut system, &[("Bolt.Cooldown", 0.1), ("Bolt.Power", 20.0), ("Bolt.Cost", 1.0)]);
    run(&mut system, 9);
    assert_eq!(system.value(hero, Stats::HEALTH), Ok(221.0));
    assert!(system.activate(hero, Bolt, &game).is_err());
    run(&mut system, 1);
    system.activate(hero, Bolt, &game).unwrap();
    assert_eq!(system.value(hero, Stats::MANA), Ok(89.0));
}

#[test]
fn a_negative_length_refuses_its_use_and_changes_nothing() {
    let (mut system, hero) = start();
    patch(&mut system, &[("Haste.Seconds", -1.0), ("Bolt.Cooldown", -1.0)]);
    system.grant(hero, Bolt).unwrap();
    assert!(system.apply(hero, Haste).is_err());
    assert!(system.activate(hero, Bolt, &Sandbox::default()).is_err());
    assert_eq!(system.value(hero, Stats::MANA), Ok(100.0));
}

#[test]
fn restoring_a_snapshot_restores_its_tuning() {
    let (mut system, hero) = start();
    let snapshot = system.clone();
    patch(&mut system, &[("Haste.Speed", 9.0)]);
    system.clone_from(&snapshot);
    system.apply(hero, Haste).unwrap();
    assert_eq!(system.value(hero, Stats::SPEED), Ok(5.0));
}

#[test]
fn an_edit_to_a_watched_file_takes_effect_and_a_broken_one_does_not() {
    let (mut system, hero) = start();
    system.apply(hero, Boots).unwrap();
    let file = tempfile::NamedTempFile::with_suffix(".csv").unwrap();
    let mut watcher = TuningWatcher::new([file.path()]);
    for (row, accepted, speed) in [
        ("Haste.Speed,6,6", true, 6.0),
        ("Haste.Speed,7,fast", false, 6.0),
        ("Haste.Sped,7,7", false, 6.0),
        ("Haste.Speed,8,8", true, 8.0),
    ] {
        std::fs::write(&file, TABLE.replace("Haste.Speed,5,5", row)).unwrap();
        let news = watcher.poll().unwrap();
        assert_eq!(news.is_ok_and(|loaded| system.set_tuning(loaded.value).is_ok()), accepted);
        assert_eq!(system.value(hero, Stats::SPEED), Ok(speed), "{row}");
    }
}

#[ability]
struct Mend;

#[script]
impl Ability for Mend {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let patients = vec![cx.actor()];
        cx.apply(&patients, Heal { amount: cx.tuned(row("Mend.Bonus")).unwrap_or(7.0) });
        cx.apply(&[cx.actor()], Heal { amount: cx.tuned(row("Bolt.Powr"))? });
        Ok(())
    }
}

#[test]
fn a_row_that_a_script_misses_is_a_fault_only_if_the_script_gives_up() {
    let ((mut system, hero), mut events) = (start(), Vec::new());
    let before = system.value(hero, Stats::HEALTH).unwrap();
    system.grant(hero, Mend).unwrap();
    system.activate(hero, Mend, &()).unwrap();
    assert_eq!(system.value(hero, Stats::HEALTH), Ok(before + 7.0));

    system.take_events(&mut events);
    let texts = events.iter().map(ToString::to_string);
    let fault = "fault: `Mend` reads a missing row: the tuning has no row `Bolt.Powr`; \
                 did you mean `Bolt.Power`?";
    let faults: Vec<_> = texts.filter(|text| text.contains("fault")).collect();
    assert_eq!(faults, [fault, "Mend ended by a fault"]);
}

#[test]
fn an_attribute_that_a_patch_adds_with_only_a_row_starts_at_that_row() {
    let mut system = AbilitySystem::new(60);
    system.set_tuning(parse(TABLE)).unwrap();
    let hero = system.spawn();
    system.add_attributes(hero, Stats::tuned(system.tuning(), 3.0).unwrap()).unwrap();
    // Makes it the save of a build that had another attribute in place of `health`.
    let mut save = system.save().unwrap();
    let at = save.windows(12).position(|bytes| bytes == b"Stats.health").unwrap();
    save[at..at + 12].copy_from_slice(b"Stats.wealth");
    let crc = crc32fast::hash(&save[24..]);
    save[20..24].copy_from_slice(&crc.to_le_bytes());

    let mut loaded = AbilitySystem::new(60);
    loaded.load(&save, &prowess::save::LoadOptions::new().removed(["Stats.wealth"])).unwrap();
    assert_eq!(loaded.value(hero, Stats::HEALTH), Ok(100.0));
}
