//! What must hold for any bytes at all. The fuzzer runs this too.

use std::collections::HashSet;

use prowess_files::{FileError, Source, TagList, TuningTable};

pub fn check_every_reader(bytes: &[u8]) {
    for name in ["any.ini", "any.csv", "any.json", "any"] {
        let sources = [Source::new(name, bytes)];
        match TagList::parse(&sources) {
            Ok(list) => check_tags(&list),
            Err(error) => check_error(&error, bytes),
        }
        match TuningTable::parse(&sources) {
            Ok(table) => check_tuning(&table),
            Err(error) => check_error(&error, bytes),
        }
    }
}

fn check_error(error: &FileError, bytes: &[u8]) {
    let lines = 1 + bytes.iter().filter(|byte| matches!(byte, b'\n' | b'\r')).count();
    assert!(error.place.line().is_none_or(|line| (1..=lines).contains(&line)), "{error}");
    assert!(!error.cause.contains(char::is_control), "{error:?}");
}

pub fn check_tags(list: &TagList) {
    let (mut names, mut folded) = (HashSet::new(), HashSet::new());
    for tag in list.tags() {
        let name = &*tag.name;
        assert!(name.split('.').all(|part| !part.is_empty() && part == part.trim()), "{name:?}");
        assert!(name.rsplit_once('.').is_none_or(|(parent, _)| names.contains(parent)), "{name}");
        assert!(names.insert(name) && folded.insert(name.to_ascii_lowercase()), "{name}");
    }
    for redirect in list.redirects() {
        assert!(folded.insert(redirect.old.to_ascii_lowercase()), "{redirect:?}");
        assert_eq!(redirect.resolved, names.contains(&*redirect.new), "{redirect:?}");
    }

    let again = TagList::parse(&[Source::new("written.ini", list.to_ini())]).unwrap();
    let contents = |list: &TagList| {
        let tags = list.tags().iter().cloned().map(|tag| {
            (tag.name, tag.comment, tag.listed, tag.restricted, tag.allows_unrestricted_children)
        });
        let redirects = list.redirects().iter().cloned().map(|link| (link.old, link.new));
        (tags.collect::<Vec<_>>(), redirects.collect::<Vec<_>>())
    };
    assert_eq!(contents(&again), contents(list));
}

fn check_tuning(table: &TuningTable) {
    let mut names = HashSet::new();
    for row in table.rows() {
        assert!(!row.name.is_empty() && names.insert(row.name.to_ascii_lowercase()), "{row:?}");
        assert!(!row.keys.is_empty() && row.keys.is_sorted_by(|a, b| a.0 < b.0), "{row:?}");
        assert!(row.keys.iter().all(|key| key.0.is_finite() && key.1.is_finite()), "{row:?}");
    }
    assert!(!names.is_empty());
}
