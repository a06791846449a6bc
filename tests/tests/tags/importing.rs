//! Tag files, through the macro.

use prowess::prelude::*;

#[gameplay_tags(file = ["fixtures/imported/names.ini", "fixtures/imported/folder"])]
mod imported {
    enum Shared {
        In_Code,
        Both,
    }
}

#[gameplay_tags(file = "fixtures/imported/warned.ini")]
#[expect(deprecated, reason = "the file's warnings")]
mod warned {
    mod Weather {}
}

use imported::{Odd, Twin};

#[test]
fn duplicates_and_case_variants_merge_and_the_first_spelling_wins() {
    let names: Vec<_> = warned::TABLE.tags().iter().map(|tag| tag.name()).collect();
    let zones = ["Zone", "Zone.Cave", "Zone.Cave.Dark", "Zone.Cave.Deep"];
    assert_eq!(names, [&["Weather", "Weather.Rain"][..], &zones].concat());
}

#[test]
fn an_odd_segment_gets_an_identifier_by_the_naming_rule() {
    for (tag, name) in [
        (Odd::_1st, "Odd.1st"),
        (Odd::r#type, "Odd.type"),
        (Odd::r#gen, "Odd.gen"),
        (Odd::self_::Self_, "Odd.self.Self"),
        (Odd::__, "Odd.-"),
        (Odd::Ice_Lance, "Odd.Ice Lance"),
        (Odd::Größe, "Odd.Größe"),
        (Odd::Hot_, "Odd.Hot🔥"),
        (tag!(imported, "Odd.火"), "Odd.火"),
        (tag!(imported, "TABLE.Leg"), "TABLE.Leg"),
        (tag!(imported, "core.__rt"), "core.__rt"),
    ] {
        assert_eq!(tag.name(), name);
    }
}

#[test]
fn siblings_that_collide_each_get_a_suffix_that_never_changes() {
    assert_eq!(Twin::Fire_Ball_1b126a::Big.name(), "Twin.Fire Ball.Big");
    assert_eq!(Twin::Fire_Ball_596ae1, tag!(imported, "Twin.Fire-Ball"));
    assert_eq!(Twin::Fire_Ball_b6b719, tag!(imported, "Twin.Fire_Ball"));
}

#[test]
fn a_file_never_takes_an_identifier_from_code() {
    assert_eq!(imported::Shared::In_Code.name(), "Shared.In_Code");
    assert_eq!(tag!(imported, "Shared.In Code").name(), "Shared.In Code");
}

#[test]
fn code_files_and_folders_make_one_table() {
    assert_eq!(imported::Shared::Both.comment(), "From the file");
    assert_eq!(imported::Folder::Sheet.comment(), "From a sheet");
    assert_eq!(imported::Folder::Json.parent(), Some(imported::Folder));
    assert_eq!(Odd::Ice_Lance.comment(), "See [this], <b>that</b> and ```code```");
    for &tag in imported::TABLE.tags() {
        assert_eq!((Tag::find(tag.name()), imported::TABLE.get(tag.name())), (Ok(tag), Some(tag)));
    }
    assert_eq!(imported::TABLE.tags().iter().map(|tag| tag.lineage().count()).max(), Some(64));
}

#[test]
fn a_redirect_may_lead_into_the_file_the_code_or_another_table() {
    #[expect(deprecated)]
    let old = [imported::Past::Lance, imported::Past::Coded];
    assert_eq!(old, [Odd::Ice_Lance, imported::Shared::In_Code]);
    assert_eq!(Tag::find("Past.Lance"), Ok(Odd::Ice_Lance));
    assert_eq!(Tag::find("Past.Elsewhere"), Ok(crate::tags::Status::Burning));
    assert!(Tag::find("Past").is_err());
}
