//! Tables with a column for each stat.

use prowess_files::TuningTable;

use crate::{assert_refused, fixture, tuning, warned_lines};

fn pairs(table: &TuningTable) -> Vec<String> {
    table.rows().iter().map(|row| format!("{},{}", row.name, row.keys[0].1)).collect()
}

/// Gives the lines that were warned of.
#[track_caller]
fn check(text: &str, expected: &[&str]) -> Vec<usize> {
    let table = tuning("t", text).unwrap_or_else(|error| panic!("{error}\n{text}"));
    assert_eq!(pairs(&table), expected, "{text}");
    warned_lines(table.warnings())
}

#[test]
fn each_number_is_a_row_and_text_gives_none() {
    for name in ["gear.csv", "gear.json"] {
        let table = TuningTable::read([fixture(name)]).unwrap();
        let expected = std::fs::read_to_string(fixture(&format!("{name}.rows"))).unwrap();
        assert_eq!(pairs(&table), expected.lines().collect::<Vec<_>>());
        assert_eq!(table.warnings(), []);
    }
}

#[test]
fn a_stat_sheet_reads_alike_however_it_is_saved() {
    for text in [
        "---;Crit;Cost\r\nPike;0,25;1.200\r\nMace;-0,5;40\r\n",
        "Arms, winter\nAuthor,Kim\nVersion,3\n\n,,\nWeapon,Crit,Cost,\nPike,25%,1200,\nMace,(0.5),40,",
        "Arms, by price\nName|Crit|Cost\n---|---|---\nPike|0,25|1 200\nMace|−0,5|40",
        "\tCrit\tCost\tNote\nLong\nPike\t0.25\t1200\t2 hands to hold\n# old\nMace\t-0.5\t40",
        "Crit,Cost,Name\n0.25,\"1,200\",Pike\nCrit,Cost,Name\n-0.5,40,Mace\n-0.25,1240,Total",
        ",Name,Crit,Cost\n0,Pike,0.25,1200\n1,Mace,-0.5,40\nTotal,,,1240",
        "Name,Id,Crit,Cost,#Draft\nLong pike,Pike,0.25,1200,7\nIron mace,Mace,-0.5,40,8",
        ",Attack,Shop\nName,Crit,Cost\nstring,float,int\nPike,0.25,1200\nMace,-0.5,40",
        "Weapon,Attribute,Crit,Cost\nPike,Ice,0.25,1200\nMace,Ice,-0.5,40",
        r#"{"Pike": {"Crit": "25%", "Cost": 1200}, "Mace": {"Crit": -0.5, "Cost": "40", "Up": null}}"#,
        r#"{"Arms": [{"name": "Long pike", "id": "Pike", "Crit": 0.25, "Cost": 1200},
                     {"Name": "Iron mace", "RowName": "Mace", "Crit": -0.5, "Cost": 40}]}"#,
    ] {
        check(text, &["Pike.Crit,0.25", "Pike.Cost,1200", "Mace.Crit,-0.5", "Mace.Cost,40"]);
    }
}

#[test]
fn a_first_row_is_never_taken_for_the_levels_of_a_curve() {
    check(
        "Item,Mass,Cost\nKey,1,5\nRope,2,3",
        &["Key.Mass,1", "Key.Cost,5", "Rope.Mass,2", "Rope.Cost,3"],
    );
    check("Stat,Monk,Rogue\nLevel,1,5", &["Level.Monk,1", "Level.Rogue,5"]);
    check("---,Mass,Edge,Cost\nRope,1,-,5", &["Rope.Mass,1", "Rope.Cost,5"]);
    check("Id,Mass,Cost\n7,1,5", &["7.Mass,1", "7.Cost,5"]);
    check("---,Mass\nRope,1", &["Rope.Mass,1"]);
}

#[test]
fn levels_below_a_worded_title_head_a_curve_table() {
    for (top, warned) in [
        ("Stat,Early,Mid,Late\nLevel,1,5,10", &[][..]),
        ("Name,Early,Mid,Late\nCurve,1,5,10", &[]),
        ("Name,Early,Mid,Late\nCurve,Lv1,Lv5,Lv10", &[]),
        ("Balance,by Bob,draft,two\nKey,1,5,10", &[]),
        ("Name,Level,,,Notes\n,1,5,10,", &[]),
        ("Stat,Early,Mid,Late\n,1,5,10", &[]),
        (",Early,Mid,Late\nAbility,1,5,10", &[2]),
        ("Balance,by Bob,draft\nAbility,1,5,10", &[2]),
    ] {
        let text = format!("{top}\nFire.Damage,10,20,30");
        assert_eq!(check(&text, &["Fire.Damage,10"]), warned, "{top}");
        let keys = [(1.0, 10.0), (5.0, 20.0), (10.0, 30.0)];
        assert_eq!(tuning("t", text).unwrap().rows()[0].keys, keys, "{top}");
    }
    check("Balance,by Bob,draft\nAbility,1,2,3\nDamage,10,20,30", &["Damage,10"]);
    for top in
        ["Name,Level,,Notes\n,1,2,", "Stat,Early,Late\n,1,2", "Balance,by Bob,draft\nKey,1,2"]
    {
        let table = tuning("t", format!("{top}\nFire.Damage,10,20")).unwrap();
        assert_eq!(pairs(&table), ["Fire.Damage,10"], "{top}");
        assert_eq!(table.rows()[0].keys, [(1.0, 10.0), (2.0, 20.0)], "{top}");
    }
    check("Stat,Late,Early\nLevel,5,1\nFire.Damage,20,10", &["Fire.Damage,10"]);
}

#[test]
fn a_row_that_may_hold_levels_or_stats_is_warned_of_or_refused() {
    assert_eq!(check("Stat,Early,Late\nLevel,1,5\nDamage,10,20", &["Damage,10"]), [2]);
    let expected = ["Key.Mass,1", "Key.Cost,5", "Rope.Mass,2"];
    assert_eq!(check("Name,Mass,Cost\nKey,1,5\nRope,2,", &expected), [2]);
    assert_eq!(check("RowName,Mass,Cost\nKey,1,5\nRope,2,", &expected), [0; 0]);

    let rest = "Mass,Cost\nFist,1,5\nAxe.Big,2,";
    assert_refused(tuning("t.csv", format!("Name,{rest}")), 2, "levels or stats");
    check(&format!("RowName,{rest}"), &["Fist.Mass,1", "Fist.Cost,5", "Axe.Big.Mass,2"]);
}

#[test]
fn a_stray_number_beside_a_value_renames_no_row() {
    let expected = ["Dash.Distance,6", "Run,3", "Walk,1"];
    assert_eq!(check("Name,Value,Remarks\nDash.Distance,6,\nRun,3,4\nWalk,1,", &expected), [3]);
    let json = r#"[{"Name": "Dash.Distance", "Value": 6, "Remarks": ""},
                   {"Name": "Run", "Value": 3, "Remarks": 4}, {"Name": "Walk", "Value": 1}]"#;
    assert_eq!(check(json, &expected), [2]);
}

#[test]
fn mistyped_levels_are_not_taken_for_stats() {
    for (name, text) in [
        ("t.json", r#"{"A": {"1": 1}, "Fire.Damage": {"1O": 6}}"#),
        ("t.json", r#"[{"Name": "Fire.Damage", "Lv1O": 6, "Notes": "hot"}]"#),
        ("t.json", r#"{"Bolt": {"Cost": 3, "Power": {"1O": 6}}}"#),
        ("t.csv", "Name,1O,2O\nFire.Damage,6,7"),
        ("t.csv", "Name,I0,2O,Notes\nFire.Damage,6,7,hot"),
    ] {
        assert_refused(tuning(name, text), 1, "is not a level");
    }
    for text in ["Name,Slot1,T2\nA,6,7", r#"{"A": {"Slot1": 6, "T2": 7}}"#] {
        check(text, &["A.Slot1,6", "A.T2,7"]);
    }
    check("Name,2H,Cost\nA,6,7", &["A.2H,6", "A.Cost,7"]);
}

#[test]
fn a_guess_between_columns_of_names_is_warned_of() {
    assert_eq!(check("Kind,Item,Mass\nTool,Rope,2", &["Tool.Mass,2"]), [1]);
    assert_eq!(check("Kind,RowName,Mass\nTool,Rope,2", &["Rope.Mass,2"]), [0; 0]);
}

#[test]
fn a_value_among_stats_is_one_of_them() {
    let expected = ["Gem.Value,90", "Rope.Value,4", "Rope.Mass,2"];
    check("Name,Value,Mass\nGem,90,\nRope,4,2", &expected);
    check(r#"[{"Name": "Gem", "Value": 90}, {"Name": "Rope", "Value": 4, "Mass": 2}]"#, &expected);
}

#[test]
fn a_value_table_keeps_its_names_beside_numbers_about_the_value() {
    for text in [
        "---,BaseValue,MinValue,MaxValue,DerivedAttributeInfo,bCanStack\nVitals.Mana,40,0,1,,False",
        r#"[{"Name": "Vitals.Mana", "BaseValue": 40, "MinValue": 0, "MaxValue": 1, "bCanStack": false}]"#,
        "Id,Name,Value,Notes\n1,Vitals.Mana,40,35",
        "Stat,Value,Before\nVitals.Mana,40,35",
        r#"[{"Stat": "Vitals.Mana", "Value": 40, "Before": 35}]"#,
        "Name,Points\nVitals.Mana,40",
        "RowName,Name,Value\nVitals.Mana,Magic points,40",
    ] {
        check(text, &["Vitals.Mana,40"]);
    }
}

#[test]
fn structs_and_lists_give_dotted_names() {
    let expected =
        ["A.Hit.Low,1.5", "A.Hit.Arc.Wide,2", "A.Combo.0,5", "A.Combo.1,7", "B.Combo.0,3"];
    for text in [
        "---,Hit,Combo\nA,\"(Low=1.500,Arc=(Wide=2),Text=LOC(\"\"a)\"\", \"\"b\"\"))\",\"(5,7)\"\nB,(),(3)",
        "Name;Hit;Combo\nA;(Low=1.500,Arc=(Wide=2));(5, 7)\nB;;(3)",
        r#"{"A": {"Hit": {"Low": 1.5, "Arc": {"Wide": 2}}, "Combo": [5, 7]}, "B": {"Combo": [3]}}"#,
        r#"{"A": {"Hit": "(Low=1.5,Arc=(Wide=2))", "Combo": [5, 7]}, "B": {"Combo": [3]}}"#,
    ] {
        check(text, &expected);
    }
}

#[test]
fn a_stat_may_be_a_curve() {
    let table = tuning("t.json", r#"{"Bolt": {"Cost": 3, "Power": {"1": 10, "5": 18}}}"#).unwrap();
    assert_eq!(pairs(&table), ["Bolt.Power,10", "Bolt.Cost,3"]);
    assert_eq!(table.rows()[0].keys, [(1.0, 10.0), (5.0, 18.0)]);
}

#[test]
fn a_mistyped_number_is_refused() {
    for cell in ["1O", "6 m", "#DIV/0!", "NaN", "1.2.3"] {
        let sheet = format!("Name,Mass,Cost\nA,{cell},1\nB,2,1\nC,3,1");
        assert_refused(tuning("t.csv", sheet), 2, "in row `A.Mass` is not a number");
        let json =
            format!(r#"{{"A": {{"Mass": "{cell}"}}, "B": {{"Mass": 2}}, "C": {{"Mass": 3}}}}"#);
        assert_refused(tuning("t.json", json), 1, "in row `A.Mass` is not a number");
    }
}

#[test]
fn a_cell_that_is_unlike_its_column_is_warned_of() {
    assert_eq!(check("---,Reach,Kind\nA,2,x\nB,Melee,x", &["A.Reach,2"]), [3, 3]);
    assert_eq!(
        check(
            "---,Cost,Title\nA,1,Colt\nB,2,1911\nC,3,Sten",
            &["A.Cost,1", "B.Cost,2", "C.Cost,3"]
        ),
        [3]
    );
    assert_eq!(check("---,Cost,Reach\nA,1,2 m\nB,2,3 m", &["A.Cost,1", "B.Cost,2"]), [2]);
    assert_eq!(check("---,Cost,Hit\nA,1,(Low=1", &["A.Cost,1"]), [2]);
    assert_eq!(
        check("---,Cost,Reach\nA,1,None\nB,2,\nC,-,3", &["A.Cost,1", "B.Cost,2", "C.Reach,3"]),
        [0; 0]
    );
}

#[test]
fn a_wrong_row_is_refused_with_its_cause() {
    for (row, cause) in [
        ("B,1,5,2,Rare", "past the last column"),
        ("B,1,5,Rare,2", "under no heading"),
        (",1,2,Rare", "no name"),
        ("a,1,2,Rare", "also at t.csv:2"),
        ("Armour,Block,Cost,Tier", "a second header"),
    ] {
        assert_refused(tuning("t.csv", format!("---,Mass,Cost,Tier\nA,1,2,Rare\n{row}")), 3, cause);
    }
    assert_refused(
        tuning("t.csv", "Arms,winter,draft\nWeapon,Mass,Cost\nA,1,2"),
        1,
        "may be the header",
    );
}
