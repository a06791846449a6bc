//! Other content in a running system.

use prowess::Event;
use prowess::prelude::*;

use crate::kit::*;

const BOON: &str = r#"
[effect.Boon]
infinite = true
fields = { size = 10 }
modifiers = [{ add = "Body.power", amount = "size * level" }]
[set.Charm]
effects = ["Boon"]
"#;

#[test]
fn the_same_content_changes_nothing() {
    let mut stage = Stage::new(FIRE);
    stage.give("Pyromancer");
    stage.cast("EmberBolt").unwrap();
    stage.events();
    let before = stage.system.checksum();
    assert_eq!(stage.reload(FIRE), "");
    assert_eq!((stage.system.checksum(), stage.events().len()), (before, 0));
}

#[test]
fn a_lasting_effect_follows_its_formula_and_its_fields_and_says_so() {
    for (old, new, power) in [("size * level", "size * 3", 60.0), ("size = 10", "size = 15", 45.0)]
    {
        let mut stage = Stage::new(BOON);
        stage.give("Charm");
        stage.events();
        let report = stage.reload(&BOON.replace(old, new));
        assert!(
            report.contains("`Boon` was fitted") && report.contains("went from 40"),
            "{report}"
        );
        assert_eq!(stage.value("Body.power"), power);
        let changes = stage.events().into_iter().filter_map(|event| match event {
            Event::AttributeChanged { old, new, .. } => Some((old, new)),
            _ => None,
        });
        assert_eq!(changes.collect::<Vec<_>>(), [(40.0, power)]);
    }
}

#[test]
fn a_field_that_the_game_chose_stays() {
    let mut stage = Stage::new(BOON);
    let boon = stage.system.content().effect("Boon").unwrap();
    stage.system.apply(stage.hero, boon.to_spec_with(&[("size", 1.0.into())]).unwrap()).unwrap();
    stage.reload(&BOON.replace("size = 10", "size = 15"));
    assert_eq!(stage.value("Body.power"), 31.0);
}

#[test]
fn a_cast_goes_on_with_the_new_fields_and_keeps_those_that_its_script_changed() {
    let mut stage = Stage::new(FIRE);
    stage.give("Pyromancer");
    stage.cast("EmberBolt").unwrap();
    stage.run(0.2);
    stage.reload(
        &FIRE.replace("GreaterScorch", "Blaze").replace("speed = 18", "speed = 25, casts = 7"),
    );
    assert_eq!((stage.bolt().speed, stage.bolt().casts), (25.0, 1));
    stage.run(0.3);
    assert_eq!(stage.effects(), ["Blaze"]);
    assert!(matches!(stage.cast("EmberBolt"), Err(Refusal::OnCooldown { .. })));
}

#[test]
fn what_is_no_longer_defined_goes_with_its_tags_and_cues() {
    let mut stage = Stage::new(FIRE);
    stage.give("Pyromancer");
    stage.apply("Scorch");
    stage.cast("EmberBolt").unwrap();
    stage.events();
    stage.system.take_cues(&mut Vec::new());
    let report = stage.reload("");
    assert!(report.contains("`Scorch`") && report.contains("`EmberBolt`"), "{report}");
    assert_eq!((stage.effects().len(), stage.abilities().len()), (0, 0));
    assert!(!stage.system.has_tag(stage.hero, Tag::find("Status.Scorched").unwrap()));

    let (events, mut cues) = (stage.events(), Vec::new());
    assert!(events.iter().any(|it| matches!(it, Event::EffectRemoved { .. })));
    assert!(events.iter().any(|it| matches!(it, Event::AbilityEnded { .. })));
    assert!(events.iter().any(|it| matches!(it, Event::AbilityRevoked { .. })));
    stage.system.take_cues(&mut cues);
    assert_eq!(cues.iter().map(|cue| cue.phase).collect::<Vec<_>>(), [CuePhase::Removed]);
    stage.system.save().unwrap();
}

#[test]
fn a_renamed_definition_keeps_its_place() {
    let mut stage = Stage::new(BOON);
    stage.give("Charm");
    let renamed =
        BOON.replace("Boon", "Gift").replace("infinite", "renamed_from = ['Boon']\ninfinite");
    stage.reload(&renamed);
    assert_eq!((stage.effects(), stage.value("Body.power")), (vec!["Gift"], 40.0));
}

#[test]
fn holders_of_a_set_follow_its_entries() {
    let mut stage = Stage::new(&[FIRE, BOON].concat());
    stage.give("Charm");
    stage.give("Pyromancer");
    let charm =
        BOON.replace(r#"["Boon"]"#, "[{ effect = 'Boon', level = 2 }]\nabilities = ['Wave']");
    stage.reload(&[FIRE.replace("Input.Q", "Input.W"), charm].concat());
    assert_eq!((stage.value("Body.power"), stage.abilities()), (50.0, vec!["EmberBolt", "Wave"]));
    stage.system.press(stage.hero, tags::Input::W).unwrap();
    stage.run(0.1);
    assert_eq!(stage.bolt().casts, 1);
}

#[test]
fn an_attribute_set_gains_loses_and_is_clamped() {
    let old = "attributes.Purse = { gold = 90, silver = 1 }";
    let mut stage = Stage::new(old);
    let purse = stage.system.content().attribute_set("Purse").unwrap();
    stage.system.grant_set(stage.hero, &purse).unwrap();
    stage.reload("attributes.Purse = { gems = 3, gold = { max = 50 } }");
    assert_eq!((stage.value("Purse.gold"), stage.value("Purse.gems")), (50.0, 3.0));
    assert!(stage.system.values(stage.hero).all(|(it, _)| it.field() != "silver"));

    let late = stage.system.spawn();
    stage.system.grant_set(late, &purse).unwrap();
    let values: Vec<_> = stage.system.values(late).map(|(it, value)| (it.field(), value)).collect();
    assert_eq!(values, [("gems", 3.0), ("gold", 0.0)]);
}

#[test]
fn an_ability_that_extends_another_script_starts_afresh() {
    let mut stage = Stage::new(FIRE);
    stage.give("Pyromancer");
    stage.cast("EmberBolt").unwrap();
    let text = "ability.EmberBolt.extends = 'Wave'\nset.Pyromancer.abilities = ['EmberBolt']";
    assert!(stage.reload(text).contains("`EmberBolt` was cancelled"));
    stage.run(6.0);
    stage.cast("EmberBolt").unwrap();
    stage.system.save().unwrap();
}

#[test]
fn what_the_game_kept_from_before_stands_for_the_new_version() {
    let mut stage = Stage::new(&[FIRE, BOON].concat());
    let (spec, set) = (stage.spec("Boon"), stage.system.content().set("Charm").unwrap());
    let grant = stage.ability("EmberBolt").to_grant().unwrap();
    let text =
        [FIRE, BOON].concat().replace("size = 10", "size = 1").replace("speed = 18", "speed = 2");
    stage.reload(&text.replace(r#"["Boon"]"#, "['Boon', 'Boon']"));
    stage.system.apply(stage.hero, spec).unwrap();
    stage.system.grant_set(stage.hero, set).unwrap();
    stage.system.grant(stage.hero, grant).unwrap();
    assert_eq!((stage.value("Body.power"), stage.bolt().speed), (33.0, 2.0));
}

#[test]
fn a_snapshot_brings_its_content_back() {
    let mut stage = Stage::new(BOON);
    stage.give("Charm");
    let (mut whole, mut one) = (Snapshot::default(), Snapshot::default());
    stage.system.snapshot(&mut whole);
    stage.system.snapshot_actors(&[stage.hero], &mut one).unwrap();
    stage.reload(&BOON.replace("size = 10", "size = 15"));
    assert!(stage.system.restore(&one).is_err(), "its record is of other definitions");
    stage.system.restore(&whole).unwrap();
    assert_eq!((stage.system.content(), stage.system.checksum()), (load(BOON), whole.checksum()));
    stage.apply("Boon");
    assert_eq!(stage.value("Body.power"), 50.0);
}

#[test]
fn a_reload_leaves_the_state_that_loading_a_save_would() {
    let edited =
        [FIRE, BOON].concat().replace("size = 10", "size = 4").replace("limit = 3", "limit = 1");
    let mut stage = Stage::new(&[FIRE, BOON].concat());
    ["Charm", "Pyromancer"].into_iter().for_each(|set| stage.give(set));
    ["Scorch", "Scorch"].into_iter().for_each(|effect| _ = stage.apply(effect));
    stage.cast("EmberBolt").unwrap();
    stage.run(0.3);
    let mut loaded = Stage::new(&edited);
    let report = loaded.system.load(&stage.system.save().unwrap(), &Default::default()).unwrap();
    assert_eq!(stage.reload(&edited), report.to_string());
    assert_eq!(stage.system.checksum(), loaded.system.checksum());
}

/// The manual's aura.
#[ability(activation = Activation::OnSpawn)]
struct Halo;

#[script]
impl Ability for Halo {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            let watch = cx.wait_target(Zone::new(cx.range()), Confirmation::CustomMulti);
            if let Either::First(change) = watch.or(cx.wait(millis(500))).await {
                let change = change?;
                change.actors().for_each(|ally| _ = cx.hold_on(ally, Ward { left: 1.0 }));
                change.left().for_each(|ally| cx.release_on(ally));
            }
        }
    }
}

#[test]
fn an_aura_that_renews_its_wait_follows_its_range_and_remembers_who_is_inside() {
    let text = |range: u32| format!("ability.Lantern = {{ extends = 'Halo', range = {range} }}");
    let (mut stage, mut game) = (Stage::new(&text(3)), Sandbox::default());
    let ally = stage.system.spawn();
    game.place(stage.hero, [0.0; 3]);
    game.place(ally, [6.0, 0.0, 0.0]);
    stage.system.grant(stage.hero, stage.ability("Lantern").to_grant().unwrap()).unwrap();
    for (range, held) in [(3, 0), (9, 1), (8, 1), (3, 0)] {
        assert_eq!(stage.reload(&text(range)), "");
        for _ in 0..3 {
            (0..6).for_each(|_| stage.system.step(&game));
            assert_eq!(stage.system.effects(ally).count(), held, "at a range of {range}");
        }
    }
}
