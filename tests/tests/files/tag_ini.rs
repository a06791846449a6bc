use prowess_files::{FileError, Source, TagList};

use crate::{assert_refused, fixture, invariants, listed, tags, warned_lines};

/// The lines start at line 2, below a heading.
fn ini(lines: &[&str]) -> Result<TagList, FileError> {
    tags("t.ini", format!("[/Script/GameplayTags.GameplayTagsList]\n{}", lines.join("\n")))
}

fn redirects(pairs: &[(&str, &str)]) -> TagList {
    let lines: String = pairs
        .iter()
        .map(|(old, new)| format!("GameplayTagRedirects=(OldTagName={old},NewTagName={new})\n"))
        .collect();
    ini(&["GameplayTagList=(Tag=Live.Tag)", &lines]).unwrap()
}

fn links(list: &TagList) -> Vec<(&str, &str, bool)> {
    list.redirects().iter().map(|link| (&*link.old, &*link.new, link.resolved)).collect()
}

#[test]
fn every_fixture_gives_its_list_and_writes_back() {
    for name in ["names.ini", "redirects.ini", "syntax.ini", "utf16.ini", "table.csv", "table.json"]
    {
        let list = TagList::read([fixture(name)]).unwrap();
        let expected = std::fs::read_to_string(fixture(&format!("{name}.tags"))).unwrap();
        let names: Vec<_> = list.tags().iter().map(|tag| &tag.name).collect();
        assert_eq!(names, expected.lines().collect::<Vec<_>>(), "{name}");
        invariants::check_tags(&list);
    }
}

#[test]
fn tables_case_variants_duplicates_and_empty_names_are_warned_of() {
    let list = TagList::read([fixture("names.ini")]).unwrap();
    assert_eq!(warned_lines(list.warnings()), [5, 14, 15, 16]);
}

#[test]
fn comments_are_unescaped() {
    let list = ini(&[r#"GameplayTagList=(Tag="A",DevComment="can\'t \"act\", (C:\Game)\nb\\")"#]);
    assert_eq!(list.unwrap().tags()[0].comment, "can't \"act\", (C:\\Game)\nb\\");
}

#[test]
fn typed_lines_read_like_generated_ones() {
    for line in [
        r#"  + gameplaytaglist = ( tag = " A . B " , devcomment = "" )  ; why"#,
        r#".GameplayTagList=(DevComment="Tag=C",Tag=A.B,) // why"#,
        "GameplayTagList=(Tag=“A.B”)",
        "GameplayTagList=(Tag='A.B')",
        "+GameplayTags=A.B",
    ] {
        assert_eq!(listed(&ini(&[line]).unwrap()), ["A.B"], "{line}");
    }
}

#[test]
fn a_removal_or_a_clear_acts_on_the_lines_above_it() {
    let list = ini(&[
        "+GameplayTagList=(Tag=Cleared)",
        "!GameplayTagList=ClearArray",
        "+GameplayTagList=(Tag=Removed,DevComment=x)",
        "-GameplayTagList=(Tag=removed)",
        "-GameplayTagList=(Tag=Kept)",
        "+GameplayTagList=(Tag=Kept)",
    ]);
    assert_eq!(listed(&list.unwrap()), ["Kept"]);
}

#[test]
fn a_removal_with_another_comment_removes_nothing_and_says_so() {
    let lines =
        ["+GameplayTagList=(Tag=A,DevComment=new)", "-GameplayTagList=(Tag=A,DevComment=old)"];
    let list = ini(&lines).unwrap();
    assert_eq!((listed(&list), warned_lines(list.warnings())), (vec!["A"], vec![3]));
}

#[test]
fn a_removal_does_not_reach_another_file() {
    let first = Source::new("a.ini", "+GameplayTagList=(Tag=A)");
    let second = Source::new("b.ini", "-GameplayTagList=(Tag=A)\n!GameplayTagList");
    assert_eq!(listed(&TagList::parse(&[first, second]).unwrap()), ["A"]);
}

#[test]
fn restricted_tags_stay_restricted_when_written_back() {
    let list = ini(&[
        "[/Script/GameplayTags.RestrictedGameplayTagsList]",
        r#"RestrictedGameplayTagList=(bAllowNonRestrictedChildren=True,Tag="Core",DevComment="")"#,
    ])
    .unwrap();
    assert!(list.tags()[0].restricted && list.tags()[0].allows_unrestricted_children);
    invariants::check_tags(&list);
}

#[test]
fn a_tag_under_a_foreign_heading_is_skipped_with_a_warning() {
    let list =
        ini(&["GameplayTagList=(Tag=A)", "[Other]", "junk", "GameplayTagList=(Tag=B)"]).unwrap();
    assert_eq!((listed(&list), warned_lines(list.warnings())), (vec!["A"], vec![5]));
}

#[test]
fn a_broken_line_is_refused_with_its_cause() {
    for (line, cause) in [
        (r#"GameplayTagList=(Tag="A"#, "never closed"),
        (r#"GameplayTagList=(Tag="A""#, "expected `,` or `)`"),
        (r#"GameplayTagList=(DevComment="x")"#, "`Tag=\"…\"` is missing"),
        ("GameplayTagList=(Tag=A,Tag=B)", "given twice"),
        ("GameplayTagList=(Tag=A)GameplayTagList=(Tag=B)", "the end of the line"),
        ("GameplayTagLst=(Tag=A)", "expected `GameplayTagList="),
        ("GameplayTagList=(Tag=A..B)", "a name on each side"),
        (r#"GameplayTagList=(Tag="A,B")"#, "cannot hold `,`"),
        ("<<<<<<< HEAD", "expected `Key=Value`"),
    ] {
        assert_refused(ini(&["", line]), 3, cause);
    }
}

#[test]
fn redirect_chains_collapse_and_may_end_outside_the_list() {
    let list = TagList::read([fixture("redirects.ini")]).unwrap();
    let expected = [
        ("Dazed", "Status.Stunned", true),
        ("Status.Dazed", "Status.Stunned", true),
        ("Old.Thing", "Declared.Elsewhere", false),
    ];
    assert_eq!(links(&list), expected);
}

#[test]
fn circular_rival_and_needless_redirects_are_skipped_with_a_warning() {
    let list = redirects(&[("A", "live.tag"), ("a", "B"), ("Live", "A"), ("X", "Y"), ("Y", "X")]);
    assert_eq!(links(&list), [("A", "Live.Tag", true)]);
    assert_eq!(warned_lines(list.warnings()), [4, 5, 6, 7]);
}

#[test]
fn redirects_are_read_from_the_engine_section() {
    let list =
        ini(&["[/Script/Engine.Engine]", "+GameplayTagRedirects=(OldTagName=A,NewTagName=B)"]);
    assert_eq!(links(&list.unwrap()), [("A", "B", false)]);
}

#[test]
fn a_windows_code_page_is_decoded_and_named() {
    let list =
        tags("t.ini", b"GameplayTagList=(Tag=Zustand.Bet\xe4ubt,DevComment=Gr\xf6\xdfe)").unwrap();
    assert_eq!(listed(&list), ["Zustand.Betäubt"]);
    assert!(list.warnings()[0].cause.contains("windows-125"));
}

#[test]
fn damaged_text_is_refused_at_its_line() {
    assert_refused(tags("t.ini", b"\xef\xbb\xbf\r\nGameplayTagList=(Tag=\xff)"), 2, "not UTF-8");
}

#[test]
fn a_nul_is_named_as_the_cause() {
    assert_refused(ini(&["GameplayTagList=(Tag=A\0)"]), 2, "a NUL character");
    assert_refused(tags("t.xlsx", b"PK\x03\x04\x14\0\xff"), 1, "workbook");
}

#[test]
fn a_backslash_continues_a_line() {
    let lines = ["+GameplayTagList=(Tag=A, \\", "  DevComment=\"one \\\\", "  two\")", "Broken"];
    let list = ini(&lines[..3]).unwrap();
    assert_eq!((listed(&list), &*list.tags()[0].comment), (vec!["A"], "one two"));
    assert_refused(ini(&lines), 5, "expected `Key=Value`");
}

#[test]
fn a_path_that_ends_in_a_backslash_swallows_no_tag_or_heading() {
    let list = ini(&[
        r"; from C:\Game\",
        r"GameplayTagList=(Tag=A) ; from C:\Game\",
        "GameplayTagList=(Tag=B)",
        "[Other]",
        r"Path=C:\Game\",
        "[/Script/GameplayTags.GameplayTagsList]",
        "GameplayTagList=(Tag=C)",
    ]);
    assert_eq!(listed(&list.unwrap()), ["A", "B", "C"]);
}

#[test]
fn switching_the_import_off_skips_the_tags_of_every_ini_and_says_so() {
    let read = |settings: &str| {
        let first = "GameplayTagList=(Tag=A)\nGameplayTagRedirects=(OldTagName=Z,NewTagName=C)";
        TagList::parse(&[
            Source::new("a.ini", format!("{first}\n{settings}")),
            Source::new("c.csv", "Tag\nC"),
            Source::new("b.ini", "GameplayTagList=(Tag=B)"),
        ])
        .unwrap()
    };
    let off = read("ImportTagsFromConfig=False");
    assert_eq!((listed(&off), warned_lines(off.warnings())), (vec!["C"], vec![3]));
    assert_eq!(links(&off), [("Z", "C", true)]);
    let on = read("ImportTagsFromConfig=False\nImportTagsFromConfig=True");
    assert_eq!(listed(&on), ["A", "B", "C"]);
}
