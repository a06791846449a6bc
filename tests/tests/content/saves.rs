//! Loaded content in saves.

use prowess::content::Content;
use prowess::save::{LoadChange, LoadError, LoadOptions};

use crate::kit::*;

#[test]
fn a_fight_that_is_saved_on_every_tick_plays_the_same() {
    let (mut plain, mut saved) = (Stage::new(FIRE), Stage::new(FIRE));
    for stage in [&mut plain, &mut saved] {
        stage.give("Pyromancer");
        stage.cast("EmberBolt").unwrap();
    }
    for _ in 0..12 * RATE {
        let bytes = saved.system.save().unwrap();
        saved = Stage::new(FIRE);
        assert_eq!(saved.system.load(&bytes, &LoadOptions::new()).unwrap().changes(), []);
        plain.run(0.1);
        saved.run(0.1);
        assert_eq!(plain.system.checksum(), saved.system.checksum());
    }
    assert_eq!(saved.value("Body.health"), 136.0);
}

fn with_mod() -> Stage {
    let packs = [pack("body", BODY), pack("base", ""), pack("dragons", FIRE)];
    Stage::with(&Content::parse(packs).unwrap().value)
}

#[test]
fn a_save_that_needs_a_missing_mod_names_it() {
    let (mut modded, mut plain) = (with_mod(), Stage::new(""));
    modded.apply("Ash");
    let bytes = modded.system.save().unwrap();
    let error = plain.system.load(&bytes, &LoadOptions::new()).unwrap_err();
    assert!(
        matches!(&error, LoadError::MissingPacks { packs, name, .. } if packs == &["dragons"] && name == "Ash")
    );

    let report = plain.system.load(&bytes, &LoadOptions::new().drop_unknown()).unwrap();
    assert!(report.to_string().contains("the pack `dragons` is not loaded"));
    assert_eq!(plain.value("Body.power"), 30.0);
}

#[test]
fn the_error_for_missing_packs_says_that_each_is_missing() {
    let mut modded = with_mod();
    modded.apply("Ash");
    let bytes = modded.system.save().unwrap();
    for (mut system, expected) in [
        (Stage::new("").system, "the pack `dragons`, which is not loaded"),
        (
            prowess::AbilitySystem::new(RATE),
            "the packs `body` and `base` and `dragons`, which are not",
        ),
    ] {
        let error = system.load(&bytes, &LoadOptions::new()).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_load_and_a_reload_report_each_field_that_takes_a_new_value() {
    for (old, new, expected) in [
        ("speed = 18", "speed = 36", Some("`speed` of `EmberBolt`")),
        ("base = 2", "base = 3", Some("`base` of `Scorch`")),
        // The script has changed this one, so it stays.
        ("speed = 18", "speed = 18, casts = 7", None),
        ("cooldown = \"6s\"", "cooldown = \"3s\"", None),
    ] {
        let mut stage = Stage::new(FIRE);
        stage.give("Pyromancer");
        stage.cast("EmberBolt").unwrap();
        stage.apply("Scorch");
        let (bytes, patch) = (stage.system.save().unwrap(), FIRE.replace(old, new));
        let loaded = Stage::new(&patch).system.load(&bytes, &LoadOptions::new()).unwrap();
        let reloaded = stage.system.set_content(&load(&patch)).unwrap();
        let expected = expected.map(|it| format!("{}: {it} took its new value", stage.hero));
        for report in [loaded, reloaded] {
            let fields = report.changes().iter();
            let fields = fields.filter(|it| matches!(it, LoadChange::FieldChanged { .. }));
            assert_eq!(fields.map(ToString::to_string).collect::<Vec<_>>(), expected.as_slice());
        }
    }
}

#[test]
fn a_save_that_uses_nothing_of_a_missing_mod_loads_and_says_so() {
    let report =
        Stage::new("").system.load(&with_mod().system.save().unwrap(), &LoadOptions::new());
    assert!(
        matches!(report.unwrap().changes(), [LoadChange::PackMissing { name, .. }] if name == "dragons")
    );
}

#[test]
fn a_pack_can_say_that_a_definition_is_gone_for_good() {
    let mut old = Stage::new(FIRE);
    old.apply("Ash");
    let bytes = old.system.save_actor(old.hero).unwrap();
    let error = Stage::new("").system.load_actor(&bytes, &LoadOptions::new()).unwrap_err();
    assert!(matches!(error, LoadError::UnknownName { .. }));
    let mut new = Stage::new("removed = ['Ash']");
    let (actor, _) = new.system.load_actor(&bytes, &LoadOptions::new()).unwrap();
    assert_eq!(new.system.effects(actor).count(), 0);
}
