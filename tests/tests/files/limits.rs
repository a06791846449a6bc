use prowess_files::{ErrorKind, Source, TagList, limits};

use crate::{assert_refused, tags, tuning};

#[test]
fn a_hundred_thousand_tags_are_within_the_limits() {
    let rows: String = (0..100_000).map(|n| format!("Game.G{}.T{n}\n", n % 50)).collect();
    assert_eq!(tags("t.csv", format!("Tag\n{rows}")).unwrap().tags().len(), 100_051);
}

#[test]
fn the_first_row_refused_is_the_one_past_the_limit() {
    let rows = "A\n".repeat(limits::ROWS + 1);
    assert_refused(tags("t.csv", format!("Title\nTag\n{rows}")), limits::ROWS + 3, "rows");
}

#[test]
fn commas_in_text_are_not_counted_as_json_values() {
    let json = format!(r#"[{{"Tag": "A", "Note": "{}"}}]"#, ",".repeat(limits::JSON_VALUES));
    assert_eq!(tags("t.json", json).unwrap().tags().len(), 1);
}

#[test]
fn the_last_column_file_and_header_row_within_a_limit_are_read() {
    let wide = format!("Tag{0}\nA{0}", ",x".repeat(limits::COLUMNS - 1));
    assert!(tags("t.csv", wide).is_ok());

    let files = vec![Source::new("t.ini", ""); limits::FILES + 1];
    assert!(TagList::parse(&files[1..]).is_ok());
    assert_eq!(TagList::parse(&files).unwrap_err().kind, ErrorKind::TooLarge);

    for table in ["Stat,Metres\nA,1", "Name,Mass,Cost\nA,1,2", "---,1,2\nA,1,2"] {
        assert!(tuning("t.csv", "Title\n".repeat(99) + table).is_ok(), "{table}");
    }
}

#[test]
fn a_chain_of_redirects_may_be_as_long_as_its_limit_and_no_longer() {
    let kept = |hops: usize| {
        let link = |n| format!("GameplayTagRedirects=(OldTagName=T{n},NewTagName=T{})\n", n + 1);
        tags("t.ini", (0..hops).map(link).collect::<String>()).unwrap().redirects().len()
    };
    assert_eq!([64, 65].map(kept), [limits::REDIRECT_HOPS; 2]);
}

#[test]
fn a_name_may_be_as_deep_and_long_as_its_limits_and_no_more() {
    let deep = |segments| tags("t.csv", format!("Tag\n{}", vec!["A"; segments].join(".")));
    assert_eq!(deep(limits::TAG_DEPTH).unwrap().tags().len(), limits::TAG_DEPTH);
    assert_refused(deep(limits::TAG_DEPTH + 1), 2, "more than 64 segments");

    let long = |bytes| tags("t.csv", format!("Tag\n{}", "A".repeat(bytes)));
    assert!(long(limits::NAME_BYTES).is_ok());
    assert_refused(long(limits::NAME_BYTES + 1), 2, "more than 1024 bytes");
}

#[test]
fn a_huge_file_is_refused_unread() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file().set_len(4 * limits::BYTES as u64).unwrap();
    assert_eq!(TagList::read([file.path()]).unwrap_err().kind, ErrorKind::TooLarge);
}

#[test]
fn endless_nesting_or_columns_are_refused() {
    assert_refused(tags("t.json", "[".repeat(100_000)), 1, "nesting");
    assert_refused(tuning("t.json", "{\"a\":".repeat(100_000)), 1, "nesting");
    let brackets = format!("---,Hit\nA,{}1{}", "(".repeat(100_000), ")".repeat(100_000));
    assert!(tuning("t.csv", brackets).is_err());
    assert_refused(tuning("t.csv", ",1".repeat(limits::COLUMNS)), 1, "columns");
}

#[test]
fn warnings_stop_at_their_limit_and_say_so() {
    let list = tags("t.csv", format!("Tag{}", "\nA".repeat(5000))).unwrap();
    assert_eq!(list.warnings().len(), limits::WARNINGS + 1);
    assert!(list.warnings()[limits::WARNINGS].cause.contains("left out"));
}
