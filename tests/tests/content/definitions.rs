//! What a pack's definitions do.

use prowess::content::{Content, Pack};
use prowess::effect::EffectError;
use prowess::files::Source;
use prowess::prelude::*;
use prowess::{Event, GrantError};

use crate::kit::*;

#[test]
fn an_effect_hits_lasts_and_is_named_as_its_pack_says() {
    let mut stage = Stage::new(FIRE);
    stage.apply("Scorch");
    assert!(stage.system.has_tag(stage.hero, Tag::find("Status.Scorched").unwrap()));
    stage.run(5.0);
    assert_eq!(stage.value("Body.health"), 180.0);
    assert!(stage.events().iter().any(|event| event.to_string().contains("Scorch")));
}

#[test]
fn an_effect_that_extends_another_has_its_own_numbers_and_stack() {
    let mut stage = Stage::new(FIRE);
    for name in ["Scorch", "GreaterScorch", "Scorch"] {
        stage.apply(name);
    }
    let stacks: Vec<_> = stage.system.effects(stage.hero).map(|it| it.stacks()).collect();
    assert_eq!(stacks, [2, 1]);
    stage.run(8.0);
    assert_eq!(stage.value("Body.health"), 200.0 - 4.0 * 2.0 * 5.0 - 8.0 * 8.0);
    assert_eq!((stage.effects(), stage.value("Body.power")), (vec!["Ash"], 24.0));
}

#[test]
fn an_effect_that_extends_a_rust_one_keeps_its_execution_and_its_interceptor() {
    let mut stage = Stage::new(
        r#"
        [effect.Bleed]
        extends = "Strike"
        duration = "3s"
        period = "1s"
        fields = { amount = 10 }

        [effect.BlessedWard]
        extends = "Ward"
        fields = { left = 15, gift = 7 }
        modifiers = [{ add = "Body.power", amount = "gift + left" }]
        "#,
    );
    stage.apply("BlessedWard");
    stage.apply("Bleed");
    stage.run(3.0);
    assert_eq!((stage.value("Vitals.life"), stage.value("Body.power")), (85.0, 37.0));
    let ward = stage.system.effects(stage.hero).next().unwrap();
    assert_eq!(ward.spec().fields::<Ward>().unwrap().left, 0.0);
}

#[test]
fn false_takes_away_what_is_inherited_and_a_duration_replaces_infinite() {
    let text = r#"
        [effect.Brief]
        extends = "Ward"
        duration = "1s"
        intercepts = false
        fields = { left = 99 }
        "#;
    let mut stage = Stage::new(text);
    stage.apply("Brief");
    stage.system.apply(stage.hero, Strike { amount: 5.0 }).unwrap();
    stage.run(1.0);
    assert_eq!((stage.value("Vitals.life"), stage.effects().len()), (95.0, 0));
}

#[test]
fn abilities_that_share_a_script_have_their_own_fields_costs_and_cooldowns() {
    let frost = r#"
        [ability.FrostBolt]
        extends = "EmberBolt"
        cost = [{ spend = "Vitals.mana", amount = "speed / 2" }]
        fields = { speed = 6, on_hit = "Ash", wind_up = "2s" }
        [set.Both]
        extends = "Pyromancer"
        abilities = ["EmberBolt", "FrostBolt"]
        "#;
    let mut stage = Stage::new(&[FIRE, frost].concat());
    stage.give("Both");
    stage.cast("EmberBolt").unwrap();
    stage.cast("FrostBolt").unwrap();
    assert_eq!(stage.value("Vitals.mana"), 100.0 - 25.0 - 3.0);
    stage.run(1.0);
    assert_eq!(stage.effects(), ["GreaterScorch"]);
    stage.run(1.0);
    assert_eq!(stage.effects(), ["GreaterScorch", "Ash"]);
    assert!(matches!(stage.cast("EmberBolt"), Err(Refusal::OnCooldown { .. })));
    assert!(matches!(stage.system.activate(stage.hero, Bolt, &()), Err(Refusal::NotGranted)));
    let started = |it: &Event| matches!(it, Event::AbilityStarted { ability, .. } if ability.name() == "FrostBolt");
    assert!(stage.events().iter().any(started));
}

#[test]
fn a_set_gives_values_effects_and_bound_abilities() {
    let set = r#"
        [attributes.Purse]
        gold = 5
        [effect.Rich]
        infinite = true
        fields = { bonus = 1 }
        modifiers = [{ add = "Purse.gold", amount = "bonus * level" }]
        abilities = ["Wave"]
        [set.Merchant]
        extends = "Pyromancer"
        attributes = [{ attributes = "Purse", values = { gold = 50 } }]
        effects = [{ effect = "Rich", level = 2, fields = { bonus = 10 } }]
        "#;
    let mut stage = Stage::new(&[FIRE, set].concat());
    stage.give("Merchant");
    stage.system.press(stage.hero, tags::Input::Q).unwrap();
    stage.run(0.1);
    assert_eq!((stage.value("Purse.gold"), stage.bolt().casts), (70.0, 1));
    assert_eq!(stage.abilities().len(), 2);
}

#[test]
fn a_derived_attribute_and_a_bound_follow_their_inputs() {
    let text =
        r#"effect.Frail = { infinite = true, modifiers = [{ add = "Body.vigour", amount = -4 }] }"#;
    let mut stage = Stage::new(text);
    stage.apply("Frail");
    assert_eq!((stage.value("Body.max_health"), stage.value("Body.health")), (120.0, 120.0));
}

#[test]
fn a_sheet_gives_one_definition_a_row() {
    let sheet = "effect,extends,duration,base\nSinge,Scorch,2s,1\nInferno,Scorch,6s,12\n";
    let files = [Source::new("burns.csv", sheet), Source::new("fire.toml", FIRE)];
    let content = Content::parse([pack("body", BODY), Pack::new("fire", files)]).unwrap().value;
    let mut stage = Stage::with(&content);
    stage.apply("Singe");
    stage.run(5.0);
    assert_eq!(stage.value("Body.health"), 192.0);
}

#[test]
fn a_mod_changes_an_earlier_definition_and_all_that_extend_it() {
    let changes = r#"
        [attributes.Body]
        changes = true
        health = 150
        [effect.Scorch]
        changes = true
        period = "2s"
        [effect.Ash]
        replaces = true
        modifiers = [{ add = "Body.health", amount = 1000 }]
        "#;
    let packs = [pack("body", BODY), pack("fire", FIRE), pack("mod", changes)];
    let mut stage = Stage::with(&Content::parse(packs).unwrap().value);
    stage.apply("GreaterScorch");
    stage.run(7.0);
    assert_eq!(stage.value("Body.health"), 150.0 - 3.0 * 8.0);
    stage.run(1.0);
    assert_eq!(stage.value("Body.health"), 200.0, "the bound of the first pack still holds");
}

#[test]
fn two_systems_may_have_different_content() {
    let (mut mild, mut fierce) =
        (Stage::new(FIRE), Stage::new(&FIRE.replace("base = 2", "base = 7")));
    assert_ne!(mild.system.checksum(), fierce.system.checksum());
    let spec = mild.spec("Scorch");
    for (stage, health) in [(&mut mild, 195.0), (&mut fierce, 190.0)] {
        stage.system.apply(stage.hero, &spec).unwrap();
        stage.run(1.0);
        assert_eq!(stage.value("Body.health"), health);
    }
}

#[test]
fn a_system_refuses_what_its_content_lacks() {
    let (content, mut system) = (load(FIRE), AbilitySystem::new(RATE));
    let actor = system.spawn();
    let applied = system.apply(actor, content.effect("Ash").unwrap().to_spec().unwrap());
    assert!(matches!(applied, Err(EffectError::NotLoaded(it)) if it.name == "Ash"));
    let granted = system.grant(actor, content.ability("EmberBolt").unwrap().to_grant().unwrap());
    assert!(matches!(granted, Err(GrantError::NotLoaded(_))));
    for set in [content.set("Pyromancer").unwrap(), &content.attribute_set("Body").unwrap()] {
        assert!(matches!(system.grant_set(actor, set), Err(GrantError::NotLoaded(_))));
    }
}

#[test]
fn comments_and_line_ends_do_not_change_what_content_is() {
    assert_eq!(load(FIRE), load(&format!("\u{feff}# Fire.\r\n{}", FIRE.replace('\n', "\r\n"))));
}

#[test]
fn a_look_up_names_the_nearest() {
    let error = load(FIRE).effect("Scortch").unwrap_err().to_string();
    assert!(error.contains("did you mean `Scorch`"), "{error}");
}
