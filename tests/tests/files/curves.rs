use prowess_files::{ErrorKind, Source, TuningTable};

use crate::{assert_refused, fixture, tuning, warned_lines};

fn rows(table: &TuningTable) -> Vec<(&str, &[(f32, f32)])> {
    table.rows().iter().map(|row| (&*row.name, &*row.keys)).collect()
}

/// The value of the one cell of a value table.
fn cell(separator: char, text: &str) -> Result<f32, ErrorKind> {
    let table = tuning("t.csv", format!("Stat{separator}Value\nA{separator}\"{text}\""));
    table.map(|table| table.rows()[0].keys[0].1).map_err(|error| error.kind)
}

#[test]
fn the_fixtures_give_their_keys() {
    for name in ["curves.csv", "curves.json"] {
        let table = TuningTable::read([fixture(name)]).unwrap();
        let keys = [(1.0, 10.0), (5.0, 18.0), (12.5, 33.0), (40.0, 88.0)];
        assert_eq!(rows(&table)[0], ("Fireball.Damage", &keys[..]));
        assert_eq!(table.warnings(), []);
    }
    let table = TuningTable::read([fixture("values.csv")]).unwrap();
    let expected = [("Dash.Distance", &[(1.0, 6.0)][..]), ("Dash.Penalty", &[(1.0, -0.5)])];
    assert_eq!(rows(&table), expected);
}

#[test]
fn a_curve_reads_alike_however_it_is_saved() {
    for text in [
        "---;1;12,5\r\nA.B;-0,25;1.200\r\n",
        "Balance, winter\nVersion,3\n\n,,\nName,1,12.5,\nA.B,-0.25,1200,\n",
        "\t\t\n\tLevel 1\tLv 12.5\nA.B\t\u{2212}0.25\t1\u{a0}200",
        ",Level,Level\nROW,12.5,1\n# old\nA.B, \"1,200.0\", (0.25)",
        "1,12.5,Notes,Name\n-.25,1.2E+03,\"slow, 2,5 s\",A.B",
        ",Early,Late\n---,1,12.5\nA.B,-0.25,1200",
        "Balance, winter\nSpell,Lv1,Lv12.5\nA.B,-0.25,1200",
        ",Name,1,12.5\n0,A.B,-0.25,1200\n,Name,1,12.5",
        "---,1,12.5\nA.B,-0.25,1200\nTotal,-0.25,1200",
        r#"[{"12.5": "1200", "name": "A.B", "1": -0.25, "Notes": "slow"}]"#,
        r#"{"A.B": {"1": -0.25, "12.5": 1.2e3}}"#,
    ] {
        let table = tuning("t", text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(rows(&table), [("A.B", &[(1.0, -0.25), (12.5, 1200.0)][..])], "{text}");
    }
}

#[test]
fn a_value_reads_alike_however_it_is_saved() {
    for text in [
        "Dash tuning\nVersion;3\n STAT ; VALUE ;Unit\nMovement;;\nA.B;0,5;m",
        "Value,Name\n50%,A.B",
        "Stat,Metres\nA.B,0.5",
        r#"{"A.B": 0.5}"#,
        r#"[{"Stat": "A.B", "Value": 0.5}]"#,
        r#"{"Name": "A.B", "value": 0.5}"#,
    ] {
        let table = tuning("t", text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(rows(&table), [("A.B", &[(1.0, 0.5)][..])], "{text}");
    }
}

#[test]
fn three_digits_after_a_mark_follow_the_separator_or_are_refused() {
    assert_eq!(cell(',', "1.125"), Ok(1.125));
    assert_eq!(cell(';', "1,125"), Ok(1.125));
    assert_eq!(cell(';', "0.125"), Ok(0.125));
    assert_eq!(cell(',', "1,125,000"), Ok(1_125_000.0));
    assert_eq!(cell(';', "1.125,5"), Ok(1125.5));
    for (separator, text) in [(',', "1,125"), (';', "1.125"), ('\t', "1,125")] {
        assert_eq!(cell(separator, text), Err(ErrorKind::Ambiguous), "{text}");
    }
}

#[test]
fn a_later_cell_settles_what_a_mark_means() {
    let first = |text| tuning("t.csv", text).unwrap().rows()[0].keys[0].1;
    assert_eq!(first("Stat;Value\nA;1.125\nB;0.5"), 1.125);
    assert_eq!(first("Stat;Value\nA;1.125\nB;0,5"), 1125.0);
    assert_eq!(first("Stat,Value\nA,\"1,125\"\nB,0.5"), 1125.0);
}

#[test]
fn what_is_not_a_finite_number_is_refused() {
    for text in ["NaN", "inf", "1e39", "#DIV/0!", "6 m", "1.2.3", "1 5", "2024-01-05", "--1", "."] {
        assert_eq!(cell(',', text), Err(ErrorKind::Malformed), "{text}");
    }
}

#[test]
fn an_empty_cell_is_no_key_and_is_warned_of() {
    for (name, text) in
        [("t.csv", "---,1,2,3\nA,5,,7"), ("t.json", "{\"A\": {\"1\": 5,\n\"2\": null, \"3\": 7}}")]
    {
        let table = tuning(name, text).unwrap();
        assert_eq!(rows(&table), [("A", &[(1.0, 5.0), (3.0, 7.0)][..])]);
        assert_eq!(warned_lines(table.warnings()), [2]);
    }
}

#[test]
fn a_row_named_total_is_kept_unless_it_is_the_sum() {
    let table = tuning("t.csv", "Stat,Value\nA,1\nTotal,5").unwrap();
    assert_eq!((table.rows().len(), warned_lines(table.warnings())), (2, vec![3]));
}

#[test]
fn a_row_is_never_taken_for_a_missing_or_broken_header() {
    for (text, cause) in [
        ("Fireball.Damage,10,18\nFireball.Cost,1,2", "no header"),
        ("---,1,1O\nDamage,10,18\nCost,1,2", "`1O` is not a level"),
        ("---,NaN,5\nDamage,10,18", "`NaN` is not a level"),
        ("---,1,1.0\nDamage,10,18", "heads two columns"),
    ] {
        assert_refused(tuning("t.csv", text), 1, cause);
    }
}

#[test]
fn a_wrong_row_is_refused_with_its_cause() {
    for (row, cause) in [
        ("B,1,5,2", "under no heading"),
        (",1,2", "no name"),
        ("B.C,,", "no values"),
        ("a,1,2", "also at t.csv:2"),
        ("#REF!,1,2", "not a name"),
        ("---,3,4", "a second header"),
    ] {
        assert_refused(tuning("t.csv", format!("---,1,2\nA,1,2\n{row}")), 3, cause);
    }
    assert_refused(tuning("t.json", "{\"A\": 1,\n\"A\": 2}"), 2, "also at t.json:1");
    assert_refused(tuning("t.json", r#"{"A": {"1": 1, "1.0": 2}}"#), 1, "two values at level 1");
    assert_refused(tuning("t.json", r#"{"A": true}"#), 1, "expected a number");
}

#[test]
fn a_row_in_two_files_names_both() {
    let sources = [Source::new("a.csv", "Stat,Value\nA,1"), Source::new("b.json", r#"{"A": 2}"#)];
    let error = TuningTable::parse(&sources).unwrap_err();
    assert_eq!(error.to_string(), "b.json:1: row `A` is also at a.csv:2; keep one");
}

#[test]
fn a_file_with_no_rows_is_refused() {
    for (name, text) in [("t.csv", ""), ("t.csv", "---,1,2\n"), ("t.json", ""), ("t.json", "[]")] {
        assert_eq!(tuning(name, text).unwrap_err().kind, ErrorKind::Malformed);
    }
}
