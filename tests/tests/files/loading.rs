//! Loading at run time. Tags are shared by the process, so each test has a root of its own.

use std::fs;

use prowess::files::{self, ImportError, Source, TuningWatcher};
use prowess::prelude::*;

use crate::{fixture, listed, tags};

#[gameplay_tags]
mod declared {
    enum Weather {
        /// Puts out "fires".
        #[tag(renamed_from = ["Weather.Wet"])]
        Rain,
    }
}

#[test]
fn loaded_tags_and_redirects_resolve_in_look_ups_and_saves() {
    let loaded = files::load_tags([fixture("redirects.ini")]).unwrap();
    let stunned = Tag::find("status.stunned").unwrap();
    assert_eq!(loaded.value, [Tag::find("Status").unwrap(), stunned]);
    assert_eq!(loaded.warnings.len(), 1);
    assert_eq!(Tag::find("Dazed"), Ok(stunned));
    assert_eq!(serde_json::from_str::<Tag>(r#""Status.Dazed""#).unwrap(), stunned);
}

#[test]
fn a_file_extends_the_declared_tags_in_their_spelling() {
    let file = Source::new("mod.csv", "Tag,DevComment\nweather.rain.Acid,Burns");
    let loaded = files::parse_tags(&[file]).unwrap().value;
    assert_eq!(loaded[1], declared::Weather::Rain);
    assert_eq!((loaded[2].name(), loaded[2].comment()), ("Weather.Rain.Acid", "Burns"));
    assert!(files::tags_to_ini().contains(r#"(Tag="Weather.Rain.Acid",DevComment="Burns")"#));
}

#[test]
fn a_refused_load_adds_no_tag() {
    let good = Source::new("good.csv", "Tag\nRefused.Tag");
    let broken = Source::new("broken.csv", "Tag\nA..B");
    let rival =
        Source::new("rival.ini", "GameplayTagRedirects=(OldTagName=Weather.Wet,NewTagName=X)");
    assert!(matches!(files::parse_tags(&[good.clone(), broken]), Err(ImportError::File(_))));
    assert!(matches!(files::parse_tags(&[good, rival]), Err(ImportError::Tags(_))));
    assert!(Tag::find("Refused").is_err());
}

#[test]
fn a_declared_table_is_written_as_an_ini_that_reads_back() {
    let list = tags("t.ini", declared::TABLE.to_ini()).unwrap();
    assert_eq!(listed(&list), ["Weather", "Weather.Rain"]);
    assert_eq!(list.tags()[1].comment, "Puts out \"fires\".");
    assert_eq!(
        [&list.redirects()[0].old, &list.redirects()[0].new],
        ["Weather.Wet", "Weather.Rain"]
    );
}

#[test]
fn loaded_curves_are_linear_between_keys_and_flat_beyond() {
    for name in ["curves.csv", "curves.json"] {
        let tuning = files::load_tuning([fixture(name), fixture("values.csv")]).unwrap().value;
        let damage = [3.0, 0.0, 50.0].map(|level| tuning.value(row("Fireball.Damage"), level));
        assert_eq!(damage, [Ok(14.0), Ok(10.0), Ok(88.0)]);
        assert_eq!(tuning.value(row("Dash.Penalty"), 7.0), Ok(-0.5));
    }
}

#[test]
fn a_watcher_reports_each_edit_once_whether_good_or_broken() {
    let folder = tempfile::tempdir().unwrap();
    let save = |name, text| fs::write(folder.path().join(name), text).unwrap();
    let mut watcher = TuningWatcher::new([folder.path()]);
    let mut poll = || {
        let news = watcher.poll().expect("there was an edit");
        assert!(watcher.poll().is_none());
        news.map(|loaded| loaded.value)
    };

    save("a.csv", "Stat,Value\nA,1");
    assert_eq!(poll().unwrap().value(row("A"), 1.0), Ok(1.0));
    save("a.csv", "Stat,Value\nA,x");
    assert!(poll().unwrap_err().to_string().ends_with("a.csv:2: `x` in row `A` is not a number"));
    fs::remove_file(folder.path().join("a.csv")).unwrap();
    assert!(poll().is_err());
    save("b.json", r#"{"A": 2}"#);
    assert_eq!(poll().unwrap().value(row("A"), 1.0), Ok(2.0));
}
