//! Pawn data and game features, from Rust and from packs.

use prowess::prelude::*;
use prowess::save::{LoadError, LoadOptions};
use prowess::{GameFeature, PawnData, PawnError};

use crate::kit::tags::{Input, Kind, Spell};
use crate::kit::*;

#[init_states]
enum Boot {
    Spawned,
    Ready,
}

#[init_feature(Boot)]
struct Legs;

impl Feature for Legs {}

const WINTER: &str = r#"
[effect.Chill]
infinite = true
modifiers = [{ add = "Body.power", amount = -10 }]
[set.Cold]
effects = ["Chill"]
abilities = ["Wave"]
[game_feature.Winter]
sets = [{ tag = "Kind.Hero", set = "Cold" }]
"#;

const PAWN: &str = r#"
[pawn.Mage]
sets = ["Pyromancer"]
input_configs = [{ name = "Kind.Hero", bindings = [{ action = "Input.W", ability = "Input.Q" }] }]
tag_relationships = [{ tag = "Spell", blocked_by = ["Kind.Pet"] }]
init_features = ["Legs"]
"#;

#[test]
fn pawn_data_gives_all_its_parts_in_one_call() {
    let content = load(&[FIRE, PAWN].concat());
    let in_rust = PawnData::new()
        .with_set(content.set("Pyromancer").unwrap().clone())
        .with_input_config(InputConfig::new(Kind::Hero).ability(Input::W, Input::Q))
        .with_tag_relationships(TagRelationships::new([Relationship::new(
            Spell::Fire.parent().unwrap(),
        )
        .blocked_by([Kind::Pet])]))
        .with_init_features(Legs);
    let checksums = [content.pawn("Mage").unwrap(), &in_rust].map(|pawn| {
        let mut stage = Stage::with(&content);
        assert_eq!(stage.system.grant_pawn_data(stage.hero, pawn).unwrap().len(), 1);
        stage.system.add_tag(stage.hero, Kind::Pet).unwrap();
        assert_eq!(stage.cast("EmberBolt"), Err(Refusal::BlockedByTag(Kind::Pet)));
        stage.run(0.1);
        assert_eq!(stage.system.init_state(stage.hero, Legs), Some(Boot::Ready));
        assert_eq!(stage.system.input_configs(stage.hero)[0].action_for(Input::Q), Some(Input::W));
        stage.system.checksum()
    });
    assert_eq!(checksums[0], checksums[1]);
}

#[test]
fn pawn_data_that_cannot_be_given_gives_nothing() {
    let mut stage = Stage::new("");
    let before = stage.system.checksum();
    let unsound = AbilitySet::new("Unsound").with_effect(Ward { left: f32::NAN });
    let pawn = PawnData::new()
        .with_init_features(Legs)
        .with_set(AbilitySet::new("Fine").with_ability(Wave))
        .with_set(unsound);
    assert!(matches!(stage.system.grant_pawn_data(stage.hero, &pawn), Err(PawnError::Grant(_))));
    assert_eq!(stage.system.checksum(), before);
}

fn in_winter() -> Stage {
    let mut stage = Stage::new(WINTER);
    stage.system.add_tag(stage.hero, Kind::Hero).unwrap();
    stage
        .system
        .enable_game_feature(stage.system.content().game_feature("Winter").unwrap())
        .unwrap();
    stage
}

#[test]
fn a_feature_gives_to_every_tagged_actor_later_ones_included_and_takes_back() {
    let mut stage = in_winter();
    let [late, pet] = [Kind::Hero, Kind::Pet].map(|kind| {
        let actor = stage.system.spawn();
        stage.dress(actor);
        stage.system.add_tag(actor, kind).unwrap();
        actor
    });
    let counts =
        |stage: &Stage| [stage.hero, late, pet].map(|it| stage.system.abilities(it).count());
    assert_eq!((counts(&stage), stage.value("Body.power")), ([1, 1, 0], 20.0));

    stage.system.remove_tag(late, Kind::Hero).unwrap();
    assert_eq!(counts(&stage), [1, 0, 0]);
    stage
        .system
        .enable_game_feature(stage.system.content().game_feature("Winter").unwrap())
        .unwrap();
    assert_eq!(counts(&stage), [1, 0, 0], "switching it on twice gives nothing more");
    assert!(
        stage.system.disable_game_feature("Winter") && !stage.system.disable_game_feature("Winter")
    );
    assert_eq!((counts(&stage), stage.value("Body.power")), ([0, 0, 0], 30.0));
    stage.events();
}

#[test]
fn a_feature_stays_on_through_a_save_and_a_rollback() {
    let (mut stage, mut snapshot) = (in_winter(), Snapshot::default());
    let mut loaded = Stage::new(WINTER);
    let report = loaded.system.load(&stage.system.save().unwrap(), &LoadOptions::new()).unwrap();
    assert_eq!((report.changes(), loaded.system.checksum()), (&[][..], stage.system.checksum()));

    stage.system.snapshot(&mut snapshot);
    stage.system.disable_game_feature("Winter");
    stage.system.restore(&snapshot).unwrap();
    for stage in [&mut stage, &mut loaded] {
        assert!(stage.system.disable_game_feature("Winter"));
        assert_eq!(stage.value("Body.power"), 30.0);
    }
}

#[test]
fn an_actor_that_moves_to_another_system_has_that_one_s_features() {
    let (stage, mut summer) = (in_winter(), Stage::new(WINTER));
    let bytes = stage.system.save_actor(stage.hero).unwrap();
    let (actor, _) = summer.system.load_actor(&bytes, &LoadOptions::new()).unwrap();
    assert_eq!(summer.system.abilities(actor).count(), 0);
}

#[test]
fn a_reload_edits_or_drops_a_feature_that_is_on() {
    let mut stage = in_winter();
    stage.reload(&WINTER.replace(r#"abilities = ["Wave"]"#, ""));
    assert_eq!((stage.abilities().len(), stage.value("Body.power")), (0, 20.0));
    let report = stage.reload(WINTER.split("[game_feature").next().unwrap());
    assert!(report.contains("`Winter` is gone"), "{report}");
    assert_eq!(
        (stage.system.enabled_game_features().count(), stage.value("Body.power")),
        (0, 30.0)
    );
}

#[test]
fn a_load_asks_for_a_feature_that_was_made_in_rust() {
    let feature =
        GameFeature::new("Tide").with_set(Kind::Hero, AbilitySet::new("Wet").with_ability(Wave));
    let (mut stage, mut loaded) = (Stage::new(""), Stage::new(""));
    stage.system.enable_game_feature(&feature).unwrap();
    let bytes = stage.system.save().unwrap();
    let error = loaded.system.load(&bytes, &LoadOptions::new()).unwrap_err();
    assert!(matches!(error, LoadError::UnknownGameFeature { name, .. } if name == "Tide"));
    loaded.system.load(&bytes, &LoadOptions::new().with_game_feature(feature)).unwrap();
    loaded.system.add_tag(loaded.hero, Kind::Hero).unwrap();
    assert_eq!(loaded.abilities(), ["Wave"]);
}
