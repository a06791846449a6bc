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
