//! What must hold of any bytes that are read as a pack or as a formula. The fuzz targets share it.

use prowess::DeclarationKind::{AbilitySet, Attributes, Effect, GameFeature, PawnData};
use prowess::content::{Content, Pack};
use prowess::files::Source;
use prowess::prelude::*;
use prowess::save::LoadOptions;

use crate::kit::{BODY, FIRE, RATE, Stage, Vitals, pack, try_load};

/// Stands between a pack's TOML file, its sheet, and a mod's TOML file.
const DIVIDER: u8 = b'\x0c';
/// How many definitions of each kind are played.
const PLAYED: usize = 8;

const SHEET: &str = "effect,extends,duration,base,stacking.limit,grants\n\
    Singe,Scorch,2s,1,2,Status.Scorched\nInferno,Scorch,6s,12.5,,\"Spell.Fire, Kind.Pet\"\n";

const MOD: &str = r#"
removed = ["Gone"]
[attributes.Body]
changes = true
luck = { default = 1, max = "vigour" }
[effect.Scorch]
changes = true
period = "3 ticks"
[effect.Cinders]
renamed_from = ["Embers"]
extends = "Ward"
fields = { left = 9 }
[ability.EmberBolt]
replaces = true
extends = "Wave"
"#;

const KIT: &str = r#"
[effect.Embers]
infinite = true
abilities = [{ ability = "Wave", level = 2 }]
active_query = { any_of = [{ none = ["Kind.Pet"] }, { all = ["Spell"] }] }
immune_to = [{ tagged = "Spell.Frost" }]
on_apply = [{ effect = "Strike", fields = { amount = 3 } }]
modifiers = [
    { multiply = "cooldown", amount = { by_level = [1, 0.5] }, for_tags = ["Spell"] },
    { add = "Body.power", amount = "target.Vitals.mana / 10", live = true },
]
[ability.Riposte]
extends = "Wave"
triggers = [{ tag_added = "Kind.Hero" }]
charges = 2
cooldown = "1 + level"
[set.Starter]
attributes = [{ attributes = "Body", values = { vigour = 3 } }]
effects = ["Embers"]
abilities = ["Riposte"]
[pawn.Hero]
sets = ["Starter"]
tag_relationships = [{ tag = "Spell", blocks = ["Kind"] }]
[game_feature.Event]
sets = [{ tag = "Kind.Hero", set = "Starter" }]
"#;

pub fn pack_seeds() -> Vec<Vec<u8>> {
    let (fire, kit) = ([BODY, FIRE].concat(), [BODY, KIT].concat());
    let effects = fire.split("[ability").next().unwrap();
    let semicolons = SHEET.replace(',', ";").replace("12.5", "12,5");
    let abilities = "ability\textends\tspeed\ton_hit\tcooldown\nDart\tBolt\t3\tAsh\t2 turns\n";
    let seeds = [
        [effects, SHEET, ""],
        [effects, &semicolons, ""],
        [effects, abilities, ""],
        [&kit, "set,effects,abilities\nSpare,Embers,Wave|Riposte\n", ""],
        [&[&fire, KIT].concat(), "", ""],
        [&fire, SHEET, MOD],
    ];
    seeds.map(|files| files.map(str::as_bytes).join(&DIVIDER)).into()
}

pub fn formula_seeds() -> Vec<Vec<u8>> {
    let seeds = [
        "-(2 + 0.1 * source.Body.power) * level",
        "clamp(level ^ 2, 1, max(target.Body.health.base, 3, 4)) / 1e2",
        "floor(sqrt(abs(-level))) + ceil(1.5) - round(pow(level, .5)) * min(1_000, level)",
        "20 * Body.vigour",
    ];
    seeds.map(Into::into).into()
}

/// Loads a pack, plays all that it defines, and reloads with and without its mod. Says whether the
/// pack was sound.
pub fn play_pack(bytes: &[u8]) -> bool {
    let mut parts = bytes.splitn(3, |&byte| byte == DIVIDER);
    let [rules, sheet, changes] = ["rules.toml", "rows.csv", "changes.toml"]
        .map(|name| parts.next().filter(|it| !it.is_empty()).map(|it| Source::new(name, it)));
    let base = Pack::new("base", rules.into_iter().chain(sheet));
    let Some(content) = parse(std::slice::from_ref(&base)) else { return false };
    let mut system = AbilitySystem::new(RATE);
    if system.set_content(&content).is_err() {
        return false;
    }
    let hero = system.spawn();
    system.add_attributes(hero, Vitals::default()).unwrap();
    play(&mut system, hero);
    if let Some(modded) = changes.and_then(|it| parse(&[base, Pack::new("mod", [it])])) {
        for version in [&modded, &content] {
            let before = system.checksum();
            if system.set_content(version).is_err() {
                assert_eq!(system.checksum(), before, "a refused reload changes nothing");
            }
            play(&mut system, hero);
        }
    }
    true
}

fn parse(packs: &[Pack]) -> Option<Content> {
    let [first, second] = [(); 2].map(|()| Content::parse(packs.to_vec()).map(|it| it.value));
    assert_eq!(first.as_ref().ok(), second.as_ref().ok(), "a second load gives the same");
    let mistakes = first.as_ref().err().into_iter().flat_map(|it| it.iter());
    for mistake in mistakes.take(3) {
        assert!(!mistake.cause().ends_with("cannot be made"), "no cause is given: {mistake}");
        assert!(!mistake.to_string().is_empty());
    }
    first.ok()
}

/// Any call may be refused. None may panic, or leave a state that does not load.
fn play(system: &mut AbilitySystem, hero: ActorId) {
    let content = system.content();
    let names = |kind| content.names(kind).take(PLAYED);
    for name in names(PawnData) {
        _ = system.grant_pawn_data(hero, content.pawn(name).unwrap());
    }
    names(Attributes)
        .for_each(|it| _ = system.grant_set(hero, &content.attribute_set(it).unwrap()));
    names(AbilitySet).for_each(|it| _ = system.grant_set(hero, content.set(it).unwrap()));
    names(GameFeature)
        .for_each(|it| _ = system.enable_game_feature(content.game_feature(it).unwrap()));
    system.add_tag(hero, crate::kit::tags::Kind::Hero).unwrap();
    for spec in names(Effect).filter_map(|it| content.effect(it).unwrap().to_spec().ok()) {
        (0..2).for_each(|_| _ = system.apply(hero, spec.clone().with_source(hero)));
    }
    let grants: Vec<_> = system.abilities(hero).map(|it| it.ability()).take(PLAYED).collect();
    grants.into_iter().for_each(|it| _ = system.activate(hero, it, &()));
    (0..RATE + 2).for_each(|_| system.step(&()));
    system.end_turn(hero).unwrap();
    system.take_events(&mut Vec::new());
    assert!(system.values(hero).all(|(_, value)| value.is_finite()));

    let mut loaded = AbilitySystem::new(RATE);
    loaded.set_content(&content).unwrap();
    loaded.load(&system.save().unwrap(), &LoadOptions::new()).unwrap();
    assert_eq!(loaded.checksum(), system.checksum(), "a save holds all of it");
}

/// Reads a formula as an amount, a duration and a derived attribute. What the loader works out
/// from a written level must be what the effect works out from a given one. Gives that amount.
pub fn play_formula(bytes: &[u8]) -> Option<f32> {
    let text = str::from_utf8(bytes).ok()?;
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    let derived = format!("[attributes.Made]\nit = {{ derive = {} }}", quoted(text));
    let timed = format!("[effect.Timed]\nduration = {}", quoted(text));
    for rules in [derived, timed] {
        if let Ok(content) = Content::parse([pack("base", &[BODY, &rules].concat())]) {
            let mut system = AbilitySystem::new(RATE);
            let hero = system.spawn();
            system.set_content(&content.value).ok()?;
            play(&mut system, hero);
        }
    }

    let amount = |text: &str| {
        let modifier = format!("{{ set_to = 'Body.power', amount = {} }}", quoted(text));
        let content = try_load(&format!("[effect.Sum]\nmodifiers = [{modifier}]")).ok()?;
        AbilitySystem::new(RATE).set_content(&content).ok()?;
        let mut stage = Stage::with(&content);
        stage.system.apply(stage.hero, stage.spec("Sum").with_level(3.0)).ok()?;
        Some(stage.value("Body.power"))
    };
    let given = amount(text)?;
    assert!(given.is_finite());
    if let Some(written) = amount(&text.replace("level", "3")) {
        assert_eq!(given, written);
    }
    Some(given)
}

#[test]
fn the_fuzzers_seeds_are_sound_and_play() {
    assert!(pack_seeds().iter().all(|seed| play_pack(seed)));
    let amounts: Vec<_> = formula_seeds().iter().map(|seed| play_formula(seed)).collect();
    assert_eq!(amounts, [Some(-15.0), Some(0.09), Some(-3.0), None]);
}
