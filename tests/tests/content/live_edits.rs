//! Edits that a designer makes in mid-fight, and what must outlast them.

use prowess::content::Content;
use prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::kit::*;

/// Holds a spec for two seconds, and then applies it.
#[ability]
struct Brew {
    draught: EffectSpec,
}

#[script]
impl Ability for Brew {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let spec = self.draught.clone();
        cx.wait(secs(2.0)).await;
        cx.apply_to_self(spec);
        Ok(())
    }
}

/// Makes a `Fuse`, which goes with the run if it `is_held`.
#[ability]
struct Throw {
    payload: EffectRef,
    #[field(default)]
    is_held: bool,
}

#[script]
impl Ability for Throw {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let spawn = SpawnSpec::of(Fuse { payload: self.payload });
        if self.is_held {
            cx.hold_spawn(spawn);
            cx.wait(secs(60.0)).await;
        } else {
            cx.spawn(spawn);
        }
        Ok(())
    }
}

#[ability(activation = Activation::OnSpawn)]
struct Fuse {
    payload: EffectRef,
}

#[script]
impl Ability for Fuse {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(60.0)).await;
        cx.apply_to_self(self.payload.to_spec()?);
        Ok(())
    }
}

/// Spawns a set that the game has kept.
#[ability]
struct Summon {
    #[serde(skip)]
    pet: Option<&'static AbilitySet>,
}

#[script]
impl Ability for Summon {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        if let Some(pet) = self.pet {
            cx.spawn(SpawnSpec::new(pet.clone()));
        }
        Ok(())
    }
}

#[game_data]
#[derive(Default)]
struct Puppet {
    #[serde(skip)]
    mesh: u32,
}

const TONIC: &str = r#"
[effect.Tonic]
infinite = true
fields = { size = 10 }
modifiers = [{ add = "Body.power", amount = "size" }]
"#;

/// The stage after a reload, and another that has loaded its save under the new content.
fn patched(mut stage: Stage, text: &str) -> [Stage; 2] {
    let mut loaded = Stage::new(text);
    loaded.system.load(&stage.system.save().unwrap(), &LoadOptions::new().drop_unknown()).unwrap();
    stage.reload(text);
    [stage, loaded]
}

fn casting(text: &str, ability: &str) -> Stage {
    let mut stage = Stage::new(text);
    stage.system.grant(stage.hero, stage.ability(ability).to_grant().unwrap()).unwrap();
    stage.cast(ability).unwrap();
    stage.run(0.5);
    stage
}

#[test]
fn an_effect_that_never_ends_takes_a_new_period() {
    let drip = |period: &str| {
        format!(
            "[effect.Drip]\ninfinite = true\nperiod = '{period}'\n\
             modifiers = [{{ add = 'Body.health', amount = -1 }}]"
        )
    };
    // The hit that is coming is never put off, and is no further off than the new period.
    for (old, new, hits) in [("60s", "1s", 10.0), ("1s", "5s", 2.0), ("1s", "1 turns", 0.0)] {
        let mut stage = Stage::new(&drip(old));
        stage.apply("Drip");
        stage.run(0.5);
        for mut stage in patched(stage, &drip(new)) {
            stage.run(10.0);
            assert_eq!(stage.value("Body.health"), 200.0 - hits, "{old} to {new}");
        }
    }
}

#[test]
fn a_projectile_goes_when_what_it_carries_is_gone() {
    let text = [TONIC, "[ability.Lob]\nextends = 'Throw'\nfields = { payload = 'Tonic' }"].concat();
    let stage = casting(&text, "Lob");
    assert_eq!(stage.system.actors().count(), 2);
    for mut stage in patched(stage, &text.replace("Tonic", "Elixir")) {
        stage.run(0.1);
        assert_eq!(stage.system.actors().count(), 1);
    }
}

#[test]
fn a_held_spawn_goes_with_the_run_that_a_patch_drops() {
    let lob = "[ability.Lob]\nextends = 'Throw'\nfields = { payload = 'Tonic', is_held = true }";
    for edited in ["", "ability.Lob.extends = 'Wave'\n"] {
        for mut stage in patched(casting(&[TONIC, lob].concat(), "Lob"), &[edited, TONIC].concat())
        {
            stage.run(0.1);
            assert_eq!(stage.system.actors().count(), 1);
        }
    }
}

#[test]
fn a_spec_that_a_script_holds_follows_its_fields() {
    let text = [TONIC, "[ability.Sip]\nextends = 'Brew'\nfields = { draught = 'Tonic' }"].concat();
    for mut stage in patched(casting(&text, "Sip"), &text.replace("size = 10", "size = 15")) {
        stage.run(2.0);
        assert_eq!(stage.value("Body.power"), 45.0);
    }
}

#[test]
fn a_field_that_an_ability_writes_out_does_not_follow_the_effect() {
    let sip = "[ability.Sip]\nextends = 'Brew'\n\
               fields = { draught = { effect = 'Tonic', fields = { size = 10.0 } } }";
    let mut stage = Stage::new(&[TONIC, sip].concat());
    stage.system.grant(stage.hero, stage.ability("Sip").to_grant().unwrap()).unwrap();
    stage.apply("Tonic");
    for mut stage in patched(stage, &[&TONIC.replace("10", "15"), sip].concat()) {
        stage.cast("Sip").unwrap();
        stage.run(2.0);
        assert_eq!(stage.value("Body.power"), 55.0);
    }
}

#[test]
fn a_grant_takes_the_level_and_tags_of_its_set_unless_the_game_has_levelled_it() {
    let new = "set.Kit.abilities = [{ ability = 'Wave', level = 3, tags = ['Spell.Fire'] }]";
    for (earned, level) in [(None, 3.0), (Some(2.0), 2.0)] {
        let mut stage = Stage::new("set.Kit.abilities = ['Wave']");
        stage.give("Kit");
        let grant = stage.system.ability(stage.hero, Wave).unwrap().id();
        earned.into_iter().for_each(|level| stage.system.set_level(grant, level).unwrap());
        for stage in patched(stage, new) {
            let wave = stage.system.ability(stage.hero, Wave).unwrap();
            assert_eq!((wave.level(), wave.is_tagged(tags::Spell::Fire)), (level, true));
        }
    }
}

#[test]
fn a_grant_follows_the_entry_of_the_effect_that_gave_it() {
    let gift = |entry: &str| format!("effect.Gift = {{ infinite = true, abilities = [{entry}] }}");
    let mut stage = Stage::new(&gift("'Wave'"));
    stage.apply("Gift");
    for stage in patched(stage, &gift("{ ability = 'Wave', level = 3, input = 'Input.W' }")) {
        let wave = stage.system.ability(stage.hero, Wave).unwrap();
        assert_eq!((wave.level(), wave.input()), (3.0, Some(tags::Input::W)));
    }
}

#[test]
fn a_reload_keeps_what_no_save_holds() {
    let kit = "set.Pet.attributes = ['Body']\n";
    let mut stage = Stage::new(&[kit, TONIC].concat());
    let pet = stage.system.content().set("Pet").ok();
    stage.system.grant(stage.hero, Summon { pet }).unwrap();
    stage.system.state_mut::<Puppet>(stage.hero).unwrap().mesh = 7;
    stage.apply("Tonic");
    stage.reload(&[kit, &TONIC.replace("10", "15")].concat());
    assert_eq!(stage.system.state::<Puppet>(stage.hero).unwrap().mesh, 7);
    stage.cast("Summon").unwrap();
    assert_eq!(stage.system.actors().count(), 2);
}

#[test]
fn a_set_that_was_kept_spawns_as_it_is_now_written() {
    let mut stage = Stage::new(&["set.Pet.effects = ['Tonic']\n", TONIC].concat());
    let pet = stage.system.content().set("Pet").ok();
    stage.system.grant(stage.hero, Summon { pet }).unwrap();
    stage.reload("set.Pet.abilities = ['Wave']");
    stage.cast("Summon").unwrap();
    let pet = stage.system.spawns(stage.hero).next().unwrap();
    assert!(stage.system.ability(pet, Wave).is_some());
}

#[test]
fn a_renamed_feature_or_set_is_not_given_again() {
    let text = "effect.Toll.modifiers = [{ add = 'Body.health', amount = -10 }]\n\
                [set.Dues]\neffects = ['Toll']\n\
                [game_feature.Tax]\nsets = [{ tag = 'Kind.Hero', set = 'Dues' }]";
    for name in ["Dues", "Tax"] {
        let mut stage = Stage::new(text);
        stage.system.add_tag(stage.hero, tags::Kind::Hero).unwrap();
        stage
            .system
            .enable_game_feature(stage.system.content().game_feature("Tax").unwrap())
            .unwrap();
        let heading = format!("Levy]\nrenamed_from = ['{name}']");
        for stage in patched(stage, &text.replace(name, "Levy").replace("Levy]", &heading)) {
            assert_eq!(stage.value("Body.health"), 190.0, "{name}");
        }
    }
}

#[test]
fn a_tag_that_no_pack_defines_any_more_leaves_its_holders() {
    let mut stage = Stage::new("tags = { 'Fad.Gone' = '', 'Fad.Kept' = '', 'Kind.Hero' = '' }");
    let held = ["Fad.Gone", "Fad.Kept", "Kind.Hero"].map(|name| Tag::find(name).unwrap());
    held.into_iter().for_each(|tag| stage.system.add_tag_stacks(stage.hero, tag, 2).unwrap());
    assert!(stage.reload("tags = { 'Fad.Kept' = '' }").contains("`Fad.Gone`"));
    assert_eq!(held.map(|tag| stage.system.has_tag(stage.hero, tag)), [false, true, true]);
}

#[test]
fn a_mod_still_changes_what_the_game_has_renamed() {
    let base = TONIC.replace("Tonic]", "Elixir]\nrenamed_from = ['Tonic']");
    let replaced = TONIC.replace("Tonic]", "Tonic]\nreplaces = true").replace("10", "1");
    for text in ["effect.Tonic = { changes = true, fields = { size = 1 } }", &replaced] {
        let packs = [pack("body", BODY), pack("base", &base), pack("mod", text)];
        let mut stage = Stage::with(&Content::parse(packs).unwrap().value);
        stage.apply("Tonic");
        assert_eq!((stage.effects(), stage.value("Body.power")), (vec!["Elixir"], 31.0));
    }
}

#[test]
fn a_pack_can_say_that_an_attribute_is_gone_for_good() {
    let mut old =
        Stage::new("attributes.Purse = { gold = 9, tin = 1 }\nset.Bag.attributes = ['Purse']");
    old.give("Bag");
    let mut new = Stage::new("removed = ['Purse.tin']\nattributes.Purse.gold = 0");
    new.system.load(&old.system.save().unwrap(), &LoadOptions::new()).unwrap();
    assert_eq!(new.value("Purse.gold"), 9.0);
}

#[test]
fn a_field_that_is_written_as_a_key_is_told_where_it_belongs() {
    let mistakes = try_load("effect.Jab = { extends = 'Strike', amount = 3 }").unwrap_err();
    assert!(mistakes.to_string().contains("write `fields = { amount = … }`"), "{mistakes}");
}
