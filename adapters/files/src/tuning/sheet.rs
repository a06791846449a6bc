//! Tuning in CSV.

use super::header::{self, Header};
use super::heading::{Heading, name_rank};
use super::number::{Notation, is_number};
use super::{Found, PLAIN_LEVEL, gap};
use crate::report::{ErrorKind, FileError, Quoted};
use crate::sheet::{Record, Sheet};
use crate::text::{Text, is_one_of};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Names,
    Level(f32),
    /// Notes, units and the like.
    Skipped,
    Unheaded,
}

pub(super) fn read(text: &Text, found: &mut Found) -> Result<(), FileError> {
    let (sheet, header) = Sheet::open(text, |top| header::find(&text.file, top))?;
    let heading = sheet.records().nth(header.position).expect("the header was found there")?;
    let body = || {
        let below = sheet.records().skip(header.position + 1);
        below.filter(|record| !record.as_ref().is_ok_and(Record::is_comment))
    };

    let mut notation = Notation::new(sheet.separator);
    // Notes may hold numbers in any style, so only the columns that are read count.
    let mut is_read = vec![false; heading.width()];
    for (column, cell) in heading.filled() {
        is_read[column] = header.values == Some(column);
        if let Heading::Level(level) = Heading::of(cell) {
            is_read[column] = true;
            notation.observe(level);
        }
    }
    for record in body() {
        for (_, cell) in record?.filled().filter(|&(column, _)| is_read.get(column) == Some(&true))
        {
            notation.observe(cell);
        }
    }

    let columns = columns(&header, &heading, &notation, found)?;
    let levels = columns.iter().enumerate().filter_map(|(at, column)| Some((at, column.level()?)));
    let mut table = Table {
        names: header.names,
        corner: heading.cell(header.names),
        headings: heading.filled().collect(),
        notation,
        levels: levels.collect(),
        sums: vec![0.0; columns.len()],
        columns,
        doubted: false,
    };
    body().try_for_each(|record| table.read_row(&record?, found))
}

fn columns(
    header: &Header,
    heading: &Record,
    notation: &Notation,
    found: &mut Found,
) -> Result<Vec<Column>, FileError> {
    let (place, corner) = (&heading.place, heading.cell(header.names));
    if header.values.is_none() && !corner.is_empty() && name_rank(corner).is_none() {
        let cause = format!("{} is taken as the header, and its numbers as levels", Quoted(corner));
        found.warnings.push(place.warning(cause));
    }
    let mut columns = vec![Column::Unheaded; heading.width()];
    for (column, cell) in heading.filled().filter(|&(column, _)| column != header.names) {
        columns[column] = match (Heading::of(cell), header.values) {
            (_, Some(values)) if column == values => Column::Level(PLAIN_LEVEL),
            (Heading::Value, Some(_)) => {
                return Err(place.error(ErrorKind::Ambiguous, "two columns are headed as values"));
            }
            (Heading::Level(level), None) => {
                Column::Level(notation.read(level, corner, place, &mut found.warnings)?)
            }
            (Heading::Garbled, None) => {
                return Err(place.malformed(format!("{} is not a level", Quoted(cell))));
            }
            _ => Column::Skipped,
        };
    }
    columns[header.names] = Column::Names;

    let mut levels: Vec<_> = columns.iter().filter_map(|column| column.level()).collect();
    levels.sort_by(f32::total_cmp);
    match levels.windows(2).find(|pair| pair[0] == pair[1]) {
        Some(pair) => {
            Err(place.error(ErrorKind::Ambiguous, format!("level {} heads two columns", pair[0])))
        }
        None => Ok(columns),
    }
}

impl Column {
    fn level(self) -> Option<f32> {
        if let Self::Level(level) = self { Some(level) } else { None }
    }
}

struct Table<'a> {
    names: usize,
    corner: &'a str,
    headings: Vec<(usize, &'a str)>,
    /// The columns that are read, and their levels.
    levels: Vec<(usize, f32)>,
    /// Each column's sum so far.
    sums: Vec<f32>,
    notation: Notation,
    columns: Vec<Column>,
    /// Whether a number in a skipped column has been reported.
    doubted: bool,
}

impl Table<'_> {
    fn read_row(&mut self, record: &Record, found: &mut Found) -> Result<(), FileError> {
        let (name, place) = (record.cell(self.names), &record.place);
        let is_rule = record.filled().all(|(_, cell)| cell.chars().all(|c| "-=_:".contains(c)));
        if is_rule || record.filled().eq(self.headings.iter().copied()) {
            return Ok(());
        }
        if !name.is_empty() && name == self.corner {
            let cause = "a second header; give each table a file of its own";
            return Err(place.error(ErrorKind::Ambiguous, cause));
        }

        let mut keys = Vec::new();
        let says_total = is_one_of(name, &["total", "totals", "sum", "grandtotal"]);
        let mut is_total = says_total;
        for (column, cell) in record.filled() {
            match self.columns.get(column).unwrap_or(&Column::Unheaded) {
                Column::Level(level) => {
                    let value = self.notation.read(cell, name, place, &mut found.warnings)?;
                    is_total &= (value - self.sums[column]).abs() <= value.abs() * 0.01;
                    self.sums[column] += value;
                    keys.push((*level, value));
                }
                // A column of row numbers may stand before the names.
                Column::Unheaded if column > self.names && is_number(cell) => {
                    return Err(place.malformed(format!(
                        "{} in row {} is under no heading; is a comma in a number unquoted?",
                        Quoted(cell),
                        Quoted(name)
                    )));
                }
                Column::Skipped if !self.doubted && is_number(cell) => {
                    self.doubted = true;
                    let cause =
                        format!("column {} is skipped, yet holds {}", column + 1, Quoted(cell));
                    found.warnings.push(place.warning(cause));
                }
                _ => {}
            }
        }

        // A subheading has no dot in it, or reads as a sentence.
        if keys.is_empty() && (!name.contains('.') || name.contains(' ')) {
            found
                .warnings
                .push(place.warning(format!("skipped {}: it has no values", Quoted(name))));
            return Ok(());
        }
        if is_total {
            let cause = format!("skipped {}: it sums the rows above", Quoted(name));
            found.warnings.push(place.warning(cause));
            return Ok(());
        }
        if says_total {
            let cause = format!("{} does not sum the rows above, so it is a row", Quoted(name));
            found.warnings.push(place.warning(cause));
        }
        if let Some(&(_, level)) = self.levels.iter().find(|&&(at, _)| record.cell(at).is_empty()) {
            found.warnings.push(gap(name, level, place));
        }
        found.add(name, keys, place.clone())
    }
}
