//! Finds the header of a curve table or a value table, below any titles.
//!
//! A curve's header looks just like its rows, so the danger is to pass over a broken header and
//! take the first row for it. Where that may have happened, the file is refused.

use super::heading::{Heading, name_rank};
use super::number::is_number;
use crate::report::{ErrorKind, FileError, Place, Quoted, Warning};
use crate::sheet::{Record, SEPARATORS, Sheet};

const CURE: &str = "start a curve table with `Name,1,2,…`, a value table with `Name,Value`, or a \
                    stat sheet with `Name,Damage,Range,…`";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Layout {
    /// A column for each level.
    Curves,
    /// This one column of values.
    Values(usize),
    /// A column for each stat.
    Stats,
}

pub(super) struct Header {
    /// Its position among the records.
    pub(super) position: usize,
    /// The column of names.
    pub(super) names: usize,
    pub(super) layout: Layout,
    /// Says that another row may be the header.
    pub(super) doubt: Option<Warning>,
}

impl Header {
    /// The rows below `heading`, less comments, rules and repeats of it.
    pub(super) fn body(
        &self,
        sheet: &Sheet<'_>,
        heading: &Record,
    ) -> impl Iterator<Item = Result<Record, FileError>> {
        let (headings, corner): (Vec<_>, _) =
            (heading.filled().collect(), heading.cell(self.names));
        let is_noise = move |record: &Record| {
            record.is_comment() || record.is_rule() || record.filled().eq(headings.iter().copied())
        };
        let below = sheet.records().skip(self.position + 1);
        below.filter(move |record| !record.as_ref().is_ok_and(&is_noise)).map(move |record| {
            let record = record?;
            // A stat sheet may have an `Item` named `Item`, and shows a header by its words.
            if self.layout != Layout::Stats
                && !corner.is_empty()
                && record.cell(self.names) == corner
            {
                return Err(second_header(&record.place));
            }
            Ok(record)
        })
    }
}

pub(super) fn second_header(place: &Place) -> FileError {
    place.error(ErrorKind::Ambiguous, "a second header; give each table a file of its own")
}

/// Refuses a number under no heading, though a column of row numbers may stand before the names.
pub(super) fn check_unheaded(
    record: &Record,
    column: usize,
    names: usize,
) -> Result<(), FileError> {
    if column > names && is_number(record.cell(column)) {
        return Err(record.place.malformed(format!(
            "{} in row {} is under no heading; is a comma in a number unquoted?",
            Quoted(record.cell(column)),
            Quoted(record.cell(names))
        )));
    }
    Ok(())
}

pub(super) fn find(file: &Place, top: &[Record]) -> Result<Header, FileError> {
    let mut candidates = (0..top.len()).filter_map(|position| candidate(top, position));
    let Some(mut header) = candidates.next() else {
        return two_columns(top).ok_or_else(|| {
            let widest = top.iter().rev().max_by_key(|record| record.filled().count());
            widest
                .map_or(file, |record| &record.place)
                .malformed(format!("no header with numbers below it; {CURE}"))
        });
    };
    // `Version,3` is a note above a table as often as the header of a table with one level.
    if header.layout == Layout::Curves
        && !is_labelled(top, &header)
        && top[header.position].filled().count() == 2
    {
        let is_real = |later: &Header| {
            is_labelled(top, later)
                && (later.layout != Layout::Curves || top[later.position].filled().count() > 2)
        };
        if let Some(real) = candidates.find(is_real).or_else(|| two_columns(top)) {
            header = real;
        }
    }

    let record = &top[header.position];
    let corner = record.cell(header.names);
    if header.layout == Layout::Curves && !is_labelled(top, &header) {
        let as_wide = |above: &&Record| above.filled().count() >= record.filled().count();
        let suspect = top[..header.position].iter().rfind(as_wide);
        let is_unsplit = corner.split(SEPARATORS).skip(1).any(is_number);
        if suspect.is_some() || corner.contains('.') || is_unsplit {
            let cause =
                format!("no header above what looks like the row {}; {CURE}", Quoted(corner));
            return Err(suspect.unwrap_or(record).place.error(ErrorKind::Ambiguous, cause));
        }
    }
    Ok(header)
}

/// Whether the header's corner says that it is one.
fn is_labelled(top: &[Record], header: &Header) -> bool {
    let corner = top[header.position].cell(header.names);
    corner.is_empty() || name_rank(corner).is_some()
}

fn candidate(top: &[Record], position: usize) -> Option<Header> {
    let record = &top[position];
    let headings = record.filled().map(|(column, cell)| (column, Heading::of(cell)));
    let first = |wanted: fn(Heading<'_>) -> bool| {
        headings.clone().find(|&(_, heading)| wanted(heading)).map(|(column, _)| column)
    };
    if record.is_comment() && record.cell(0) != "#" || record.width() < 2 {
        return None;
    }
    let levels = first(|heading| matches!(heading, Heading::Level(_)));
    let values = first(|heading| heading == Heading::Value).filter(|_| levels.is_none());
    let data = levels.or(values)?;
    let labelled = record.filled().filter_map(|(column, cell)| Some((name_rank(cell)?, column)));
    let worded = first(|heading| matches!(heading, Heading::Other | Heading::Garbled));
    let names = labelled
        .min()
        .map(|(_, column)| column)
        .or(worded.filter(|&column| column < data && record.cell(column) != "#"))
        .or(data.checked_sub(1))
        .or(worded)?;
    Some(Header {
        position,
        names,
        layout: values.map_or(Layout::Curves, Layout::Values),
        doubt: None,
    })
}

/// A value table whose column of values has a heading of its own, such as `Stat,Metres`.
fn two_columns(top: &[Record]) -> Option<Header> {
    top.windows(2).enumerate().find_map(|(position, pair)| {
        let [(names, corner), (values, heading)] = pair[0].filled().collect::<Vec<_>>()[..] else {
            return None;
        };
        let fits = name_rank(corner).is_some()
            && Heading::of(heading) == Heading::Other
            && is_number(pair[1].cell(values));
        fits.then_some(Header { position, names, layout: Layout::Values(values), doubt: None })
    })
}
