//! Curve tables and value tables in CSV.

use super::curve::{INTERPOLATION, Interpolation};
use super::header::{self, Header, Layout};
use super::heading::{Heading, name_rank};
use super::number::{Notation, is_number};
use super::{Found, PLAIN_LEVEL, gap, stat_header, stat_sheet};
use crate::report::{ErrorKind, FileError, Quoted};
use crate::sheet::{Record, Sheet};
use crate::text::{Text, is_one_of};

#[derive(Clone, Copy, PartialEq)]
enum Column {
    Names,
    Level(f32),
    Interpolation,
    /// Notes, units and the like.
    Skipped,
    Unheaded,
}

pub(super) fn read(text: &Text, found: &mut Found) -> Result<(), FileError> {
    let (sheet, header) = Sheet::open(text, |top| stat_header::find(&text.file, top))?;
    if let Some(doubt) = &header.doubt {
        found.warnings.push(doubt.clone());
    }
    let heading = sheet.records().nth(header.position).expect("the header was found there")?;
    let body = || header.body(&sheet, &heading);
    if header.layout == Layout::Stats {
        return stat_sheet::read(&sheet, &header, &heading, found);
    }

    let mut notation = Notation::new(sheet.separator);
    // Notes may hold numbers in any style, so only the columns that are read count.
    let mut is_read = vec![false; heading.width()];
    for (column, cell) in heading.filled() {
        is_read[column] = header.layout == Layout::Values(column);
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
    if header.layout == Layout::Curves && !corner.is_empty() && name_rank(corner).is_none() {
        let cause = format!("{} is taken as the header, and its numbers as levels", Quoted(corner));
        found.warnings.push(place.warning(cause));
    }
    let mut columns = vec![Column::Unheaded; heading.width()];
    for (column, cell) in heading.filled().filter(|&(column, _)| column != header.names) {
        columns[column] = match (Heading::of(cell), header.layout) {
            (_, Layout::Values(values)) if column == values => Column::Level(PLAIN_LEVEL),
            (Heading::Value, Layout::Values(_)) => {
                return Err(place.error(ErrorKind::Ambiguous, "two columns are headed as values"));
            }
            (Heading::Level(level), Layout::Curves) => {
                Column::Level(notation.read(level, corner, place, &mut found.warnings)?)
            }
            (Heading::Garbled, Layout::Curves) => {
                return Err(place.malformed(format!("{} is not a level", Quoted(cell))));
            }
            (_, Layout::Curves) if is_one_of(cell, INTERPOLATION) => {
                if columns.contains(&Column::Interpolation) {
                    let cause = "two columns give the interpolation";
                    return Err(place.error(ErrorKind::Ambiguous, cause));
                }
                Column::Interpolation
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

struct Table {
    names: usize,
    /// The columns that are read, and their levels.
    levels: Vec<(usize, f32)>,
    /// Each column's sum so far.
    sums: Vec<f32>,
    notation: Notation,
    columns: Vec<Column>,
    /// Whether a number in a skipped column has been reported.
    doubted: bool,
}

impl Table {
    fn read_row(&mut self, record: &Record, found: &mut Found) -> Result<(), FileError> {
        let (name, place) = (record.cell(self.names), &record.place);
        let (mut keys, mut cells) = (Vec::new(), Vec::new());
        let mut interpolation = Interpolation::Linear;
        for (column, cell) in record.filled() {
            match self.columns.get(column).unwrap_or(&Column::Unheaded) {
                Column::Level(level) => {
                    let value = self.notation.read(cell, name, place, &mut found.warnings)?;
                    cells.push((value, self.sums[column]));
                    self.sums[column] += value;
                    keys.push((*level, value));
                }
                Column::Interpolation => interpolation = Interpolation::read(cell, name, place)?,
                Column::Unheaded => header::check_unheaded(record, column, self.names)?,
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
        let may_skip = !keys.is_empty() || !name.contains('.') || name.contains(' ');
        if may_skip && found.skips(name, &cells, place) {
            return Ok(());
        }
        if let Some(&(_, level)) = self.levels.iter().find(|&&(at, _)| record.cell(at).is_empty()) {
            found.warnings.push(gap(name, level, place));
        }
        found.add(name, keys, interpolation, place.clone())
    }
}
