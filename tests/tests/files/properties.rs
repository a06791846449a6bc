use std::collections::{BTreeMap, BTreeSet};

use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;
use prowess_files::IniWriter;

use crate::{fixture, invariants, listed, tags, tuning};

/// One of the ways in which a spreadsheet saves its cells.
#[derive(Clone, Debug)]
struct Style {
    separator: &'static str,
    line_end: &'static str,
    title: &'static str,
    padding: &'static str,
    utf16: bool,
}

impl Style {
    fn save(&self, rows: &[Vec<String>]) -> Vec<u8> {
        let mut text = self.title.replace('\n', self.line_end);
        for row in rows {
            let cells = row.iter().map(|cell| match cell.contains([',', ';', '"', '\n']) {
                true => format!("{}\"{}\"", self.padding, cell.replace('"', "\"\"")),
                false => format!("{0}{cell}{0}", self.padding),
            });
            text += &(cells.collect::<Vec<_>>().join(self.separator) + self.line_end);
        }
        match self.utf16 {
            true => format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
            false => text.into_bytes(),
        }
    }

    fn number(&self, number: f32) -> String {
        number.to_string().replace('.', if self.separator == ";" { "," } else { "." })
    }
}

fn style() -> impl Strategy<Value = Style> {
    let titles = select(vec!["", "Balance, by level\n\n", "\n\n"]);
    let (separators, ends) = (select(vec![",", ";", "\t"]), select(vec!["\n", "\r\n", "\r"]));
    (separators, ends, titles, select(vec!["", " "]), any::<bool>()).prop_map(
        |(separator, line_end, title, padding, utf16)| Style {
            separator,
            line_end,
            title,
            padding,
            utf16,
        },
    )
}

/// Names with their comments. No two differ only in case.
fn commented_tags() -> impl Strategy<Value = BTreeMap<String, String>> {
    let name = r"[a-c상][a-c0-9+_)=\\-]{0,2}(\.[a-c0-9é]( ?[a-c])?){0,3}";
    btree_map(name, r#"([a-z"',;()\\“][a-z"',;()\\ \n]{0,8}[a-z"\\])?"#, 1..12)
}

fn config() -> ProptestConfig {
    ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..Default::default() }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn tags_and_comments_survive_every_format(written in commented_tags(), style in style()) {
        let mut ini = IniWriter::default();
        let mut sheet = vec![vec!["Tag".to_owned(), "DevComment".to_owned()]];
        let mut json = Vec::new();
        for (name, comment) in &written {
            ini.tag(name, comment);
            sheet.push(vec![name.clone(), comment.clone()]);
            json.push(serde_json::json!({ "Tag": name, "DevComment": comment }));
        }
        let json = serde_json::to_vec(&json).unwrap();
        for list in [tags("t.ini", ini.finish()), tags("t.csv", style.save(&sheet)), tags("t.json", json)] {
            let list = list.unwrap();
            let rows = list.tags().iter().filter(|tag| tag.listed);
            let read: BTreeMap<_, _> = rows.map(|tag| (tag.name.clone(), tag.comment.clone())).collect();
            prop_assert_eq!(&read, &written);
            invariants::check_tags(&list);
        }
    }

    #[test]
    fn list_edits_act_as_on_a_set(edits in vec((select(vec!["+", "", ".", "-", "-", "!"]), "[A-D]"), 0..16)) {
        let (mut text, mut set) = (String::new(), BTreeSet::new());
        for (prefix, name) in &edits {
            text += &format!("{prefix}GameplayTagList=(Tag={name})\n");
            match *prefix {
                "!" => set.clear(),
                "-" => set.retain(|kept| kept != name),
                _ => set.extend([&**name]),
            }
        }
        let list = tags("t.ini", text).unwrap();
        prop_assert_eq!(listed(&list), Vec::from_iter(set));
    }

    #[test]
    fn curves_survive_every_style_bit_for_bit(
        levels in btree_set(-8..800_i16, 1..6),
        values in vec(vec(prop_oneof![prop::num::f32::NORMAL, (-99_999..99_999).prop_map(|n| n as f32 / 1000.0)], 6), 1..6),
        style in style(),
    ) {
        let levels: Vec<_> = levels.into_iter().map(|level| f32::from(level) / 8.0).collect();
        let line = |name: String, numbers: &[f32]| {
            [name].into_iter().chain(numbers.iter().map(|&n| style.number(n))).collect()
        };
        let mut sheet = vec![line("---".into(), &levels)];
        sheet.extend(values.iter().zip(0..).map(|(row, n)| line(format!("Row.{n}"), &row[..levels.len()])));

        let table = tuning("t.csv", style.save(&sheet)).unwrap();
        prop_assert_eq!(table.rows().len(), values.len());
        for (read, written) in table.rows().iter().zip(values) {
            prop_assert_eq!(&read.keys, &levels.iter().copied().zip(written).collect::<Vec<_>>());
        }
    }

    #[test]
    fn stats_survive_every_style_bit_for_bit(
        values in vec(vec(prop_oneof![prop::num::f32::NORMAL, (-99_999..99_999).prop_map(|n| n as f32 / 1000.0)], 3), 1..6),
        corner in select(vec!["---", "", "Name", "Weapon"]),
        style in style(),
    ) {
        let stats = ["Damage", "Slot 2", "BaseValue"];
        let mut sheet = vec![[corner, "Title"].into_iter().chain(stats).map(String::from).collect::<Vec<_>>()];
        let mut expected = Vec::new();
        for (row, n) in values.iter().zip(0..) {
            let words = [format!("W{n}"), "Old, but sharp".into()];
            sheet.push(words.into_iter().chain(row.iter().map(|&value| style.number(value))).collect());
            expected.extend(stats.iter().zip(row).map(|(stat, &value)| (format!("W{n}.{stat}"), value)));
        }

        let table = tuning("t.csv", style.save(&sheet)).unwrap();
        let read: Vec<_> = table.rows().iter().map(|row| (row.name.clone(), row.keys[0].1)).collect();
        prop_assert_eq!(read, expected);
    }

    #[test]
    fn a_damaged_file_is_refused_or_gives_sound_rows(
        name in select(vec!["names.ini", "redirects.ini", "utf16.ini", "table.csv", "table.json", "curves.csv", "curves.json", "gear.csv", "gear.json"]),
        edits in vec((any::<Index>(), prop_oneof![any::<u8>(), select(&b"\",;.\n\\()-0"[..])]), 1..5),
    ) {
        let mut bytes = std::fs::read(fixture(name)).unwrap();
        for (place, byte) in edits {
            *place.get_mut(&mut bytes) = byte;
        }
        invariants::check_every_reader(&bytes);
    }
}
