//! The command line, the JSON Schema and the watcher.

use std::fs;

use prowess::content::{Content, ContentWatcher, command};
use serde_json::Value as Json;
use tempfile::TempDir;

use crate::kit::*;

/// A pack with `Body`, `FIRE`, a sheet and `more`.
fn folder(more: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let sheet = "effect,extends,duration,base\nSinge,Scorch,2s,1\n";
    let files =
        [("body.toml", BODY), ("fire.toml", FIRE), ("burns.csv", sheet), ("more.toml", more)];
    files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    folder
}

/// The exit code, the output and the errors. `@` stands for the folder.
fn run(folder: &TempDir, line: &str) -> (u8, String, String) {
    let words = line.split_whitespace().map(|it| it.replace('@', folder.path().to_str().unwrap()));
    let (mut out, mut errors) = (Vec::new(), Vec::new());
    let code = command::run(words, &mut out, &mut errors);
    (code, String::from_utf8(out).unwrap(), String::from_utf8(errors).unwrap())
}

#[test]
fn check_counts_the_definitions_of_a_sound_pack() {
    assert_eq!(
        run(&folder(""), "check @"),
        (0, "7 definitions, and no mistakes\n".into(), "".into())
    );
}

#[test]
fn check_lists_each_mistake_and_fails() {
    let (code, out, errors) = run(&folder("[effect.A]\ntags = ['Nope']\nperiod = '1s'"), "check @");
    assert_eq!((code, &*out), (1, ""));
    for part in ["more.toml:2", "more.toml:3", "2 mistakes"] {
        assert!(errors.contains(part), "{errors}");
    }
    let (code, _, errors) = run(&folder(""), "check @/absent");
    assert!(code == 1 && errors.contains("absent"), "{errors}");
}

#[test]
fn check_holds_rows_to_the_tuning_if_it_is_given() {
    let folder = folder("[effect.A]\nchance = 'row(Odds.Crit)'");
    assert!(run(&folder, "check @").1.contains("not checked; give `--tuning`"));
    let tuning = folder.path().join("tuning.json");
    fs::write(&tuning, r#"{ "Odds.Miss": 0.5 }"#).unwrap();
    let (code, _, errors) = run(&folder, "check @ --tuning @/tuning.json");
    assert!(code == 1 && errors.contains("Odds.Crit"), "{errors}");
    fs::write(&tuning, r#"{ "Odds.Crit": 0.5 }"#).unwrap();
    assert_eq!(run(&folder, "check @ --tuning=@/tuning.json").0, 0);
}

#[test]
fn try_prints_a_timeline_and_ends_with_what_changed() {
    let folder = folder("effect.Jab = { extends = 'Strike', fields = { amount = 7 } }");
    for (line, last) in [
        ("try @ Scorch --level 1 --seconds 5", "Body.health=180"),
        ("try @ Singe --level 1 --seconds 5", "Body.health=192"),
        ("try --level=2 @ Scorch --seconds=1", "Body.health=190"),
        ("try @ Jab", "Vitals.life=93"),
    ] {
        let (code, out, errors) = run(&folder, line);
        assert_eq!((code, out.lines().last(), &*errors), (0, Some(last), ""), "{line}");
    }
    let out = run(&folder, "try @ Scorch").1;
    assert!(out.contains("   4.00 s  ") && out.contains("Body.power=30\n"), "{out}");
}

#[test]
fn try_names_the_nearest_effect() {
    let (code, _, errors) = run(&folder(""), "try @ Scorc");
    assert!(code == 1 && errors.contains("`Scorch`"), "{errors}");
}

#[test]
fn a_wrong_command_line_gets_its_cause_the_usage_and_code_2() {
    let folder = folder("");
    for (line, cause) in [
        ("", "name a command"),
        ("chekc @", "no command `chekc`"),
        ("check", "name a pack"),
        ("try @", "name a pack and an effect"),
        ("check @ --level 2", "only `try`"),
        ("try @ Scorch --level", "needs a value"),
        ("try @ Scorch --level nan", "cannot be `nan`"),
        ("try @ Scorch --seconds -1", "cannot be `-1`"),
        ("try @ Scorch --seconds 1e9", "cannot be `1e9`"),
        ("check @ --fast", "no option `--fast`"),
    ] {
        let (code, out, errors) = run(&folder, line);
        assert_eq!((code, &*out), (2, ""), "{line}");
        assert!(errors.contains(cause) && errors.contains("usage:"), "{line}: {errors}");
    }
    let (code, out, _) = run(&folder, "try @ --help");
    assert!(code == 0 && out.starts_with("usage:"));
}

fn schema() -> Json {
    serde_json::from_str(&run(&folder(""), "schema @").1).unwrap()
}

#[test]
fn the_schema_offers_the_names_of_the_game_and_of_its_packs() {
    let offers = |schema: &Json, kind: &str, name: &str| {
        let names = schema["definitions"][kind]["anyOf"][0]["enum"].as_array();
        names.is_some_and(|names| names.contains(&name.into()))
    };
    let (full, bare) = (schema(), serde_json::from_str(&Content::default().schema()).unwrap());
    for (kind, declared, loaded) in [
        ("effect", "Strike", "Singe"),
        ("ability", "Bolt", "EmberBolt"),
        ("attribute", "Vitals.mana", "Body.vigour"),
        ("tag", "Spell.Fire", "Status.Soaked"),
    ] {
        assert!(offers(&full, kind, declared) && offers(&full, kind, loaded), "{kind}");
        assert!(offers(&bare, kind, declared) && !offers(&bare, kind, loaded), "{kind}");
    }
}

#[test]
fn each_reference_in_the_schema_leads_somewhere() {
    let schema = schema();
    let text = schema.to_string();
    let targets: Vec<_> = text.split(r##""$ref":"#"##).skip(1).collect();
    assert!(targets.len() > 100);
    for target in targets.iter().filter_map(|rest| rest.split('"').next()) {
        assert!(schema.pointer(target).is_some(), "{target}");
    }
}

#[test]
fn the_schema_has_just_the_keys_that_a_load_knows() {
    let schema = schema();
    for section in ["effect", "ability", "set", "pawn", "game_feature"] {
        let definition = &schema["properties"][section]["additionalProperties"];
        assert_eq!(definition["additionalProperties"], false);
        let base = if section == "ability" { "extends = 'Wave'" } else { "" };
        let mistakes = try_load(&format!("[{section}.A]\n{base}\nqqqqqqqq = 1")).unwrap_err();
        let cause = mistakes.iter().next().unwrap().cause();
        let mut known: Vec<_> = cause.split('`').skip(3).step_by(2).collect();
        known.extend(["extends", "changes", "replaces", "renamed_from"]);
        known.sort_unstable();
        known.dedup();
        let mut offered: Vec<_> = definition["properties"].as_object().unwrap().keys().collect();
        offered.sort_unstable();
        assert_eq!(offered, known, "{section}");
    }
}

#[test]
fn a_watcher_reports_each_change_once() {
    let folder = folder("");
    let mut watcher = ContentWatcher::new([folder.path()]);
    let first = watcher.poll().unwrap().unwrap().value;
    assert!(watcher.poll().is_none());

    let file = folder.path().join("deeper/new.toml");
    fs::create_dir(file.parent().unwrap()).unwrap();
    fs::write(&file, "[effect.New]\nduration = '1s'").unwrap();
    assert!(watcher.poll().unwrap().unwrap().value.effect("New").is_ok());
    fs::write(folder.path().join("notes.txt"), "no part of the pack").unwrap();
    assert!(watcher.poll().is_none());

    fs::write(&file, "[effect.New]\nduration = '1x'").unwrap();
    assert_eq!(watcher.poll().unwrap().unwrap_err().iter().len(), 1);
    assert!(watcher.poll().is_none());

    fs::remove_file(&file).unwrap();
    assert_eq!(watcher.poll().unwrap().unwrap().value, first);
}

#[test]
fn a_watcher_waits_for_a_folder_that_is_not_there_yet() {
    let parent = tempfile::tempdir().unwrap();
    let late = parent.path().join("late");
    let mut watcher = ContentWatcher::new([&late]);
    assert!(watcher.poll().unwrap().is_err() && watcher.poll().is_none());
    fs::create_dir(&late).unwrap();
    fs::write(late.join("body.toml"), BODY).unwrap();
    assert!(watcher.poll().unwrap().unwrap().value.attribute("Body.power").is_ok());
}
