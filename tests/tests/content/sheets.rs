//! Sheets, and packs as people and their programs save them.

use prowess::content::{Content, Mistakes, Pack};
use prowess::files::Source;

use crate::kit::*;

const SHEET: &str = "\
effect,extends,duration,base,stacking.limit,tags
Singe,Scorch,2.5s,1.5,1,Spell.Fire
Inferno,Scorch,6s,12,,\"Spell.Fire, Kind.Pet\"
";

fn parse(rules: impl AsRef<[u8]>, sheet: impl AsRef<[u8]>) -> Result<Content, Mistakes> {
    let files = [Source::new("fire.toml", rules.as_ref()), Source::new("rows.csv", sheet.as_ref())];
    Content::parse([pack("body", BODY), Pack::new("base", files)]).map(|it| it.value)
}

/// All that the two effects of [`SHEET`] do.
fn played(content: Result<Content, Mistakes>) -> String {
    let mut stage = Stage::with(&content.unwrap());
    let tags = ["Singe", "Inferno"].map(|name| {
        (0..2).for_each(|_| _ = stage.apply(name));
        [tags::Spell::Fire, tags::Kind::Pet].map(|tag| stage.spec(name).counts_as(tag))
    });
    stage.run(7.0);
    format!("{tags:?} {:#?}", stage.events())
}

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    ["\u{feff}", text].concat().encode_utf16().flat_map(bytes).collect()
}

#[track_caller]
fn refuses(sheet: &str, line: usize, underlined: &str, cause: &str) {
    let mistakes = parse(FIRE, sheet).unwrap_err();
    let found =
        mistakes.iter().map(|it| (it.place().line(), it.underlined(), it.cause().contains(cause)));
    assert_eq!(found.collect::<Vec<_>>(), [(Some(line), underlined, true)], "{mistakes}");
}

#[test]
fn a_row_plays_as_the_same_keys_in_toml() {
    let keys = "
        [effect.Singe]
        extends = 'Scorch'
        duration = '2500ms'
        fields.base = 1.5
        stacking.limit = 1
        tags = ['Spell.Fire']
        [effect.Inferno]
        extends = 'Scorch'
        duration = '6s'
        fields.base = 12
        tags = ['Spell.Fire', 'Kind.Pet']";
    assert_eq!(played(parse(FIRE, SHEET)), played(try_load(&[FIRE, keys].concat())));
}

#[test]
fn an_encoding_or_a_line_end_changes_nothing() {
    let forms: [fn(&str) -> Vec<u8>; 6] = [
        |text| ["\u{feff}", text].concat().into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| text.trim_end().into(),
        |text| utf16(&text.replace('\n', "\r\n"), u16::to_le_bytes),
        |text| utf16(text, u16::to_be_bytes),
    ];
    for (index, form) in forms.into_iter().enumerate() {
        assert_eq!(parse(form(FIRE), form(SHEET)), parse(FIRE, SHEET), "form {index}");
    }
}

#[test]
fn a_sheet_as_a_spreadsheet_saves_it_plays_like_a_clean_one() {
    let semicolons = "effect;extends;duration;base;stacking.limit;tags\r\n\
        Singe;Scorch;2,5s;1,5;1;Spell.Fire\r\nInferno;Scorch;6s;12,00;;Spell.Fire, Kind.Pet\r\n";
    let sheets = [
        semicolons.into(),
        ["sep=;\n", semicolons].concat(),
        semicolons.replace(';', "\t"),
        SHEET.replace('\n', "\n,,,,,\n\n"),
        SHEET.replace('\n', ",,\n"),
        ["Burns,,,,,\n\n", SHEET, "# That is all.\n"].concat(),
        SHEET.replace("effect,extends,duration,base", " Effect , Extends,DURATION,Base "),
        SHEET.replace("tags\n", "tags,Notes\n").replace("Fire\n", "Fire,too weak?\n"),
        SHEET.replace("tags\n", "tags,Remarks\n").replace("Fire\n", "Fire,checked\n"),
        SHEET.replace("2.5s,1.5,1,", "\"2.5 s\", 1.50 ,1.0,"),
    ];
    let clean = played(parse(FIRE, SHEET));
    sheets.iter().for_each(|sheet| assert_eq!(played(parse(FIRE, sheet)), clean, "{sheet}"));
}

#[test]
fn a_sheet_can_define_abilities_and_sets() {
    let darts = "ability,extends,cooldown,speed,on_hit,wind_up\nDart,Bolt,3s,40,Ash,100ms\n";
    let kits = "set,abilities,effects\nThief,Dart | Wave,\"[{ effect = 'Scorch', level = 2 }]\"\n";
    let sheets = Pack::new("rows", [Source::new("a.csv", darts), Source::new("b.csv", kits)]);
    let content = Content::parse([pack("body", BODY), pack("base", FIRE), sheets]).unwrap();
    let mut stage = Stage::with(&content.value);
    stage.give("Thief");
    stage.cast("Dart").unwrap();
    stage.run(1.0);
    assert_eq!((stage.abilities(), stage.bolt().speed), (vec!["Dart", "Wave"], 40.0));
    assert_eq!((stage.effects(), stage.value("Body.health")), (vec!["Scorch", "Ash"], 190.0));
}

#[test]
fn a_mods_sheet_changes_an_earlier_row() {
    let changes = Source::new("a.csv", "effect,changes,base\nScorch,TRUE,7\n");
    let packs = [pack("body", BODY), pack("base", FIRE), Pack::new("mod", [changes])];
    let mut stage = Stage::with(&Content::parse(packs).unwrap().value);
    stage.apply("Scorch");
    stage.run(1.0);
    assert_eq!(stage.value("Body.health"), 190.0);
}

#[test]
fn a_mistake_in_a_sheet_is_underlined_in_its_cell() {
    refuses("effect,extends\nA,Scorch\nB,Scorh\n", 3, "Scorh", "did you mean `Scorch`");
    refuses("effect,extends,bsae\nA,Scorch,3\n", 2, "3", "did you mean `base`");
    refuses("effect,extends,duration\nA,Scorch,2\n", 2, "2", "needs a unit");
    refuses("effect,extends,base\nA,Scorch,1,5\n", 2, "5", "has no heading");
    refuses("effect,extends\n,Scorch\n", 2, ",Scorch", "has no name");
    refuses("effect,tags\nA,Spell.Fire | Spell.Frots\n", 2, "Spell.Frots", "`Spell.Frost`");
}

#[test]
fn a_name_is_the_same_however_its_accents_were_saved() {
    let content = parse("[effect.'Glu\u{308}hen']", "effect,extends\nGlüher,Glühen\n").unwrap();
    assert_eq!(content.effect("Glühen").unwrap().name(), "Glühen");
}

#[test]
fn a_word_processors_space_is_named() {
    let mistakes = try_load("[effect.A]\nduration =\u{a0}'4s'").unwrap_err();
    assert!(mistakes.to_string().contains("a word processor's space"), "{mistakes}");
}

#[test]
fn a_section_of_two_words_heads_a_sheet_however_they_are_joined() {
    for heading in ["game_feature", "Game Feature"] {
        let sheet = format!("{heading},renamed_from\nDrought,Heat\n");
        assert!(parse(FIRE, sheet).unwrap().game_feature("Drought").is_ok());
    }
}
