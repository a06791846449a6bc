//! A sheet with one definition a row, to the nodes that TOML would give.

use super::document::Found;
use super::mistake::File;
use super::node::{Key, Node, Span, Value};
use super::toml;
use crate::limits;
use crate::report::{FileError, Quoted};
use crate::sheet::{Record, Sheet};
use crate::text::is_one_of;
use crate::tuning::number::{Notation, is_number};

/// What the heading of the column of names can be. Each is also a section.
const KINDS: [&str; 5] = ["effect", "ability", "set", "pawn", "game_feature"];
/// The headings of columns that are for people.
const NOTES: [&str; 6] = ["note", "notes", "comment", "comments", "remark", "remarks"];
/// How many keys one heading may join with dots.
const MAX_KEYS: usize = 4;

struct Header {
    line: Option<usize>,
    kind: &'static str,
    /// The column of names.
    names: usize,
    /// Each column's heading, as a key is written.
    headings: Vec<String>,
}

fn as_key(heading: &str) -> String {
    heading.to_lowercase().replace([' ', '-'], "_")
}

fn find_header(file: &File, top: &[Record]) -> Result<Header, FileError> {
    let header = top.iter().filter(|record| !record.is_comment()).find_map(|record| {
        let kind =
            |cell| KINDS.into_iter().find(|&kind| is_one_of(cell, &[&kind.replace('_', "")]));
        let (names, kind) = record.filled().find_map(|(at, cell)| Some((at, kind(cell)?)))?;
        let headings = (0..record.width()).map(|at| as_key(record.cell(at))).collect();
        // A title may be the same word, but stands alone.
        record.filled().nth(1).map(|_| Header { line: record.place.line(), kind, names, headings })
    });
    header.ok_or_else(|| {
        file.text.file.malformed(
            "a pack's sheet needs a row of headings: `effect`, `ability`, `set`, `pawn` or \
             `game_feature` over the names, and then keys such as `extends`",
        )
    })
}

pub(super) fn read(file: &File, found: &mut Found) {
    if let Err(error) = read_rows(file, found) {
        found.errors.push(error);
    }
}

fn read_rows(file: &File, found: &mut Found) -> Result<(), FileError> {
    let (sheet, header) = Sheet::open(&file.text, |top| find_header(file, top))?;
    let mut notation = Notation::new(sheet.separator);
    for (count, record) in sheet.records().enumerate() {
        let record = record?;
        record.place.within(count, limits::DEFINITIONS, "definitions")?;
        record.filled().for_each(|(_, cell)| notation.observe(cell));
    }
    let reader = Reader { file, header: &header, notation };
    for record in sheet.records() {
        let record = record?;
        let is_header = as_key(record.cell(header.names)) == header.headings[header.names];
        if found.is_full() {
            break;
        } else if record.is_comment() || record.is_rule() || is_header {
            continue;
        } else if record.place.line() > header.line {
            record.place.within(record.filled().count(), limits::ITEMS, "cells in a row")?;
            reader.row(&record, found);
        } else if record.filled().nth(1).is_some() {
            found.warnings.push(record.place.warning("skipped, since it is above the headings"));
        }
    }
    Ok(())
}

struct Reader<'a> {
    file: &'a File,
    header: &'a Header,
    notation: Notation,
}

impl Reader<'_> {
    fn row(&self, record: &Record, found: &mut Found) {
        let (line, file) = (self.file.line(record.place.line().unwrap_or(1)), found.file);
        let (whole, mut from) = (Span::new(file, line.clone()), line.start);
        // The parser gives no places for cells, so each is looked for after the one before it.
        let mut locate = |cell: &str| {
            let Some(at) = self.file.text.body[from..line.end].find(cell) else { return whole };
            from += at + cell.len();
            Span::new(file, from - cell.len()..from)
        };
        let (mut name, mut table) = (None, Vec::new());
        for (column, cell) in record.filled() {
            let span = locate(cell);
            match self.header.headings.get(column).filter(|heading| !heading.is_empty()) {
                _ if column == self.header.names => name = Some(Key { text: cell.into(), span }),
                Some(heading) if heading.starts_with('#') || is_one_of(heading, &NOTES) => {}
                Some(heading) => {
                    let Some(node) = self.cell(cell, span, record, found) else { continue };
                    if !insert(&mut table, heading, node) {
                        let cause = format!("{} is given twice in this row", Quoted(heading));
                        found.problems.push((span, cause));
                    }
                }
                None => {
                    let cause = "this cell has no heading; give its column one, or put quotes \
                                 around a cell that holds the separator";
                    found.problems.push((span, cause.into()));
                }
            }
        }
        match name {
            Some(name) => {
                let section = Key { text: self.header.kind.into(), span: name.span };
                let row = vec![(name, Node { value: Value::Table(table), span: whole })];
                found.entries.push((section, Node { value: Value::Table(row), span: whole }));
            }
            None if table.is_empty() => {}
            None => {
                let cause = format!("this row has no name under `{}`", self.header.kind);
                found.problems.push((whole, cause));
            }
        }
    }

    fn cell(&self, cell: &str, span: Span, record: &Record, found: &mut Found) -> Option<Node> {
        let value = if let Ok(truth) = cell.to_ascii_lowercase().parse() {
            Value::Bool(truth)
        } else if let Ok(whole) = cell.parse() {
            Value::Integer(whole)
        } else if is_number(cell) {
            let row = record.cell(self.header.names);
            let number = self.notation.read(cell, row, &record.place, &mut found.warnings);
            Value::Float(number.map_err(|it| found.problems.push((span, it.cause))).ok()?.into())
        } else if cell.starts_with(['[', '{']) {
            return toml::read_value(cell, span, found);
        } else {
            Value::Cell(cell.into())
        };
        Some(Node { value, span })
    }
}

/// Puts `node` under a heading such as `stacking.limit`, and says whether that was free.
fn insert(mut table: &mut Vec<(Key, Node)>, heading: &str, node: Node) -> bool {
    let (span, mut keys) = (node.span, heading.splitn(MAX_KEYS, '.').peekable());
    while let Some(key) = keys.next() {
        let (known, key) =
            (table.iter().position(|it| *it.0.text == *key), Key { text: key.into(), span });
        if keys.peek().is_none() {
            table.extend(known.is_none().then_some((key, node)));
            return known.is_none();
        }
        let at = known.unwrap_or_else(|| {
            table.push((key, Node { value: Value::Table(Vec::new()), span }));
            table.len() - 1
        });
        let Value::Table(inner) = &mut table[at].1.value else { return false };
        table = inner;
    }
    false
}
