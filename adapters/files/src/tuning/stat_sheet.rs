//! Stat sheets in CSV.

use super::field::{Field, Value};
use super::header::{self, Header};
use super::heading::{is_dashes, name_rank};
use super::number::{Content, Notation, Tally, is_number};
use super::stats::Stats;
use super::{Found, says_total};
use crate::report::{FileError, Quoted};
use crate::sheet::{Record, Sheet};

struct Column {
    /// On one line, and empty for the names and where there is none.
    heading: String,
    /// Of the cells that are not in brackets.
    tally: Tally,
    /// Whether brackets here may be Unreal's lists, rather than an accountant's minus.
    may_list: bool,
}

pub(super) fn read(
    sheet: &Sheet<'_>,
    header: &Header,
    heading: &Record,
    found: &mut Found,
) -> Result<(), FileError> {
    let body = || header.body(sheet, heading);
    let is_unreal = is_dashes(heading.cell(header.names));
    let column = |at| {
        let words = heading.cell(at).split_whitespace().filter(|_| at != header.names);
        let heading = words.collect::<Vec<_>>().join(" ");
        Column { heading, tally: Tally::default(), may_list: is_unreal }
    };
    let mut columns: Vec<_> = (0..heading.width()).map(column).collect();
    for record in body() {
        let record = record?;
        for (at, cell) in record.filled().filter(|&(at, _)| at != header.names) {
            if heading.cell(at).is_empty() {
                header::check_unheaded(&record, at, header.names)?;
            }
            // Text there may have been pushed along, and numbers with it.
            let column = columns.get_mut(at).ok_or_else(|| {
                record.place.malformed(format!(
                    "{} is past the last column; quote a cell that holds a separator",
                    Quoted(cell)
                ))
            })?;
            if cell.starts_with('(') {
                column.may_list |=
                    !is_number(cell) || (sheet.separator == ',' && cell.contains(','));
            } else {
                column.tally.count(Content::of(cell));
            }
        }
    }

    let corner = heading.cell(header.names);
    let has_rival = columns.iter().any(|column| column.tally.others > column.tally.numbers);
    if has_rival && !corner.is_empty() && name_rank(corner).is_none() {
        found.warnings.push(heading.place.warning(format!(
            "the rows are named by {}; to be sure of the column, head it `RowName`",
            Quoted(corner)
        )));
    }

    let (mut stats, mut notation) = (Stats::default(), Notation::new(sheet.separator));
    for record in body() {
        let record = record?;
        stats.survey(&fields(&record, &columns))?;
        // Notes may hold numbers in any style, so only the columns that are read count.
        let is_read = |column: &Column| !column.heading.is_empty() && column.tally.is_numeric();
        for (_, cell) in record.filled().filter(|&(at, _)| columns.get(at).is_some_and(is_read)) {
            notation.observe(cell);
        }
    }

    let before = found.rows.len();
    for record in body() {
        let record = record?;
        let fields = fields(&record, &columns);
        // Units or types may stand right below the header.
        if found.rows.len() > before && stats.is_header(&fields) {
            return Err(header::second_header(&record.place));
        }
        let name = match record.cell(header.names) {
            "" => record.filled().map(|(_, cell)| cell).find(|cell| says_total(cell)).unwrap_or(""),
            name => name,
        };
        stats.read(name, &fields, &notation, &record.place, found)?;
    }
    Ok(())
}

fn fields<'a>(record: &'a Record, columns: &'a [Column]) -> Vec<Field<'a>> {
    let field = |(at, cell)| {
        let column: &Column =
            columns.get(at).filter(|column: &&Column| !column.heading.is_empty())?;
        let value = if column.may_list && column.tally.numbers == 0 || !is_number(cell) {
            Value::parse(cell, &record.place, 0)
        } else {
            Value::Text(cell)
        };
        Some(Field { name: &column.heading, value, place: record.place.clone() })
    };
    record.filled().filter_map(field).collect()
}
