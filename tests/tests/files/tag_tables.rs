use crate::{assert_refused, listed, tags};

#[track_caller]
fn assert_axe(name: &str, text: &str) {
    let list = tags(name, text).unwrap();
    assert_eq!(listed(&list), ["Weapon.Axe"], "{text}");
    assert_eq!(list.tags()[1].comment, "heavy, slow", "{text}");
}

#[test]
fn a_sheet_reads_alike_however_it_is_saved() {
    for text in [
        "\u{feff}---,Tag,DevComment\r\n0,Weapon.Axe,\"heavy, slow\"\r\n",
        "Our tags, v2\n\n;;\nName;TAG;Dev Comment;\n0;Weapon.Axe;heavy, slow;\n;;\n",
        "Gameplay Tag\nTag,DevComment\n# melee\nWeapon.Axe,heavy, slow",
        "comment\ttag\rheavy, slow\t Weapon.Axe \r",
        "sep=|\nTag|Comment\nWeapon.Axe|heavy, slow",
        "Name, DevComment, Tag\n0, \"heavy, slow\" , \"Weapon.Axe\"",
        "---,Tag,DevComment\n0,\"(TagName=\"\"Weapon.Axe\"\")\",\"heavy, slow\"",
    ] {
        assert_axe("t.csv", text);
        assert_axe("t.txt", text);
    }
}

#[test]
fn json_reads_alike_in_each_shape() {
    for text in [
        r#"[{"Name": "0", "Tag": "Weapon.Axe", "DevComment": "heavy, slow"},] // typed"#,
        r#"[{"tag": {"TagName": "Weapon.Axe"}, "dev_comment": "heavy, slow"}]"#,
        r#"{"Rows": {"0": {"Tag": "Weapon.Axe", "DevComment": "heavy, slow"}}}"#,
        r#"{"Tag": "Weapon.Axe", "DevComment": "heavy, slow"}"#,
    ] {
        assert_axe("t.json", text);
    }
    assert_eq!(listed(&tags("t", r#"["B", "A"]"#).unwrap()), ["A", "B"]);
}

#[test]
fn one_column_is_a_table_too() {
    assert_eq!(listed(&tags("t.csv", "Tag\nA\nB").unwrap()), ["A", "B"]);
}

#[test]
fn an_unclosed_quote_does_not_swallow_the_rows_below() {
    assert_refused(tags("t.csv", "Tag,DevComment\nA,\"open\nB,x"), 2, "never closed");
    assert_refused(tags("t.csv", "Tag,DevComment\nA,\"open\nB,\"x\""), 2, "never closed");
}

#[test]
fn lines_are_counted_through_blank_rows_and_long_cells() {
    let text = "Tag,DevComment\r\n\r\nA,\"two\r\nlines\"\r\n\r\n\r\nB.,x";
    assert_refused(tags("t.csv", text), 7, "`B.` is not a tag");
}

#[test]
fn a_wrong_table_is_refused_with_its_cause() {
    assert_refused(tags("t.csv", "A.B,x\nA.C,y"), 1, "`Tag` column");
    assert_refused(tags("t.csv", "Tag,tag\nA,B"), 1, "two columns");
    assert_refused(tags("t.csv", "DevComment,Tag\nheavy, slow,A"), 2, "past the last column");
    assert_refused(tags("t.json", "[\n{\"Name\": \"A\"}]"), 2, "expected a row");
    assert_refused(tags("t.json", "[{\"Tag\": \"A\",\n\"tag\": \"B\"}]"), 2, "keep one");
    assert_refused(tags("t.json", "[\"A\",\n\n\"B"), 3, "invalid JSON");
}
