//! What a load says of a broken pack.

use prowess::content::Content;
use prowess::prelude::*;

use crate::kit::*;

/// Requires exactly one mistake.
#[track_caller]
fn refuses(text: &str, underlined: &str, cause: &str) {
    let mistakes = try_load(text).unwrap_err();
    let found: Vec<_> =
        mistakes.iter().map(|it| (it.underlined(), it.cause().contains(cause))).collect();
    assert_eq!(found, [(underlined, true)], "{mistakes}");
}

#[test]
fn all_mistakes_come_at_once_each_with_its_line_and_the_nearest_name() {
    let text = "[effect.Burn]\nduraton = \"4s\"\ngrants = [\"Spel.Fire\"]\n\n[set.Kit]\neffects = [\"Burm\"]\n";
    let expected = r#"error: there is no key `duraton` here; did you mean `duration`?
 --> base/pack.toml:2:1
  |
2 | duraton = "4s"
  | ^^^^^^^

error: no tag is named `Spel.Fire`; did you mean `Spell.Fire`?
 --> base/pack.toml:3:11
  |
3 | grants = ["Spel.Fire"]
  |           ^^^^^^^^^^^

error: no effect is named `Burm`; did you mean `Burn`?
 --> base/pack.toml:6:12
  |
6 | effects = ["Burm"]
  |            ^^^^^^

3 mistakes"#;
    assert_eq!(try_load(text).unwrap_err().to_string().replace('\\', "/"), expected);
}

#[test]
fn a_load_runs_the_checks_of_the_macros() {
    refuses("effect.A.period = '1s'", "period", "needs an effect that lasts");
    refuses(
        "effect.A = { duration = '1s', infinite = true }",
        "infinite",
        "contradicts `duration`",
    );
    refuses("effect.A = { duration = 4 }", "4", r#"write `"4s"`"#);
    refuses("effect.A = { chance = 25 }", "25", "outside 0 to 1");
    refuses(
        "effect.A = { requires = ['Spell.Fire'], blocked_by = ['Spell'] }",
        "['Spell']",
        "can never hold",
    );
    refuses(
        "effect.A = { infinite = true, stacking = { by = 'target', keep_period = true } }",
        "{ by = 'target', keep_period = true }",
        "has no period for `keep_period`; remove that key",
    );
    refuses("effect.A = { extends = 'Strike', duration = '1s' }", "A", "the inherited `execution`");
    refuses("ability.A = { extends = 'Wave', charges = 2 }", "charges", "needs a cooldown");
    refuses("ability.A = { extends = 'Wave', manual_commit = true }", "true", "never commits");
    refuses("attributes.A.x = { default = 5, max = 1 }", "x", "default outside its range");
    refuses("attributes.A.x = { default = 5, derive = 'Body.power' }", "default", "never used");
}

#[test]
fn a_pack_cannot_hold_code() {
    refuses("effect.A.execution = true", "true", "is Rust code");
    refuses("attributes.A.x = { before = 'f' }", "before", "is Rust code");
    refuses("ability.A.cooldown = '1s'", "A", "needs a script");
}

#[test]
fn a_mistake_in_a_formula_is_underlined_within_it() {
    let with = |formula: &str| {
        format!("effect.A.modifiers = [{{ add = 'Body.health', amount = '{formula}' }}]")
    };
    refuses(&with("2 * levle"), "levle", "did you mean `level`");
    refuses(&with("1 + source.Body.powr"), "source.Body.powr", "did you mean `power`");
    refuses(&with("Body.power"), "Body.power", "say whose");
    refuses(&with("level / (2 - 2)"), "level / (2 - 2)", "divides by zero");
    refuses(&with("clmap(level, 1, 2)"), "clmap", "did you mean `clamp`");
    refuses(&with("clamp(level, 1)"), "clamp(level, 1)", "takes 3");
    refuses(&with("5 × level"), "×", "expected an operator");
    refuses(&with("(1 + level"), "'(1 + level'", "needs `)`");
    assert!(try_load(&with(&"(".repeat(2000))).unwrap_err().to_string().contains("nest 64 deep"));
}

#[test]
fn fields_are_held_to_the_rust_type() {
    let with = |fields: &str| format!("[ability.A]\nextends = 'Bolt'\nfields = {{ {fields} }}");
    refuses(&with("sped = 1, on_hit = 'Ward'"), "sped", "did you mean `speed`");
    refuses(&with("speed = 1"), "{ speed = 1 }", "`on_hit` needs a value");
    refuses(&with("speed = 'fast', on_hit = 'Ward'"), "'fast'", "expected a number");
    refuses(&with("speed = 1, on_hit = 'Wart'"), "'Wart'", "did you mean `Ward`");
    refuses(&with("speed = 1, on_hit = 'Ward', wind_up = 2"), "2", "needs a unit");
    refuses(
        "effect.A = { extends = 'Strike', fields = { amout = 1 } }",
        "amout",
        "did you mean `amount`",
    );
    refuses("effect.A.on_apply = ['Strike']", "'Strike'", "needs a value for its field `amount`");
    refuses("set.A.abilities = ['Bolt']", "'Bolt'", "has fields without values");
}

#[test]
fn cycles_are_named() {
    refuses(
        "effect.A.extends = 'B'\neffect.B.extends = 'A'\neffect.C.extends = 'A'",
        "'B'",
        "`A` → `B` → `A`",
    );
    let mistakes =
        try_load("attributes.A.x.derive = 'B.y + 1'\nattributes.B.y.max = 'A.x'").unwrap_err();
    let causes: Vec<_> = mistakes.iter().map(|it| it.cause()).collect();
    assert_eq!(causes, ["attributes read each other in a circle: `A.x` → `B.y` → `A.x`"]);
}

#[test]
fn a_later_pack_changes_a_definition_only_by_saying_so() {
    refuses("attributes.Body.luck = 1", "Body", "add `changes = true`");
    refuses("attributes.Bodi = { changes = true, luck = 1 }", "Bodi", "did you mean `Body`");
    refuses("effect.Strike.infinite = true", "Strike", "the game's code has");
}

#[test]
fn a_pack_that_changes_rust_is_told_what_it_can_do_instead() {
    let cure = "use `extends` to make a variant of it, or edit a tuning row";
    refuses("effect.Strike.changes = true", "Strike", cure);
    refuses("ability.Wave = { changes = true, range = 3 }", "Wave", cure);
    let cure = "starting `values` in a set, or edit a tuning row";
    refuses("attributes.Vitals = { changes = true, life = 3 }", "Vitals", cure);
}

#[test]
fn what_uses_a_broken_definition_is_not_blamed_too() {
    let text = FIRE.replace(r#"period = "1s""#, r#"period = "1 fortnight""#);
    refuses(&text, r#""1 fortnight""#, "no unit `fortnight`");
    // What the first load left half made is no more sound the second time.
    refuses(&text, r#""1 fortnight""#, "no unit `fortnight`");
}

#[test]
fn a_broken_pack_makes_no_tags() {
    assert!(try_load("tags.'Never.Made' = ''\neffect.A.period = '1s'").is_err());
    assert!(Tag::find("Never.Made").is_err() && Tag::find("Never").is_err());
}

#[test]
fn a_pack_cannot_lean_on_a_tag_that_only_another_load_has() {
    let uses = "effect.Lender.tags = ['Only.Elsewhere']";
    load(&format!("tags.Only.Elsewhere = ''\n{uses}"));
    refuses(uses, "'Only.Elsewhere'", "add it under `[tags]`");
}

#[test]
fn every_slip_of_syntax_is_shown() {
    let mistakes =
        try_load("[effect.A]\nduration = 4s\n\n[effect.B]\nduration = “4s”\n").unwrap_err();
    let lines: Vec<_> = mistakes.iter().map(|it| it.place().line().unwrap()).collect();
    assert_eq!(lines, [2, 5], "{mistakes}");
}

#[cfg(unix)]
#[test]
fn a_pack_cannot_read_outside_its_folder() {
    let folder = tempfile::tempdir().unwrap();
    let (secret, pack) = (folder.path().join("secret.toml"), folder.path().join("pack"));
    std::fs::write(&secret, "password = 'swordfish'").unwrap();
    std::fs::create_dir(&pack).unwrap();
    std::os::unix::fs::symlink(&secret, pack.join("link.toml")).unwrap();
    let said = Content::load([&pack]).unwrap_err().to_string();
    assert!(said.contains("leads out of the pack") && !said.contains("swordfish"), "{said}");
}
