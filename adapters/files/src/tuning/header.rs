//! Finds the header of a tuning sheet, below any titles.
//!
//! A curve's header looks just like its rows, so the danger is to pass over a broken header and
//! take the first row for it. Where that may have happened, the file is refused.

use super::heading::{Heading, name_rank};
use super::number::is_number;
use crate::report::{ErrorKind, FileError, Place, Quoted};
use crate::sheet::{Record, SEPARATORS};

const CURE: &str = "start a curve table with `Name,1,2,…`, or a value table with `Name,Value`";

pub(super) struct Header {
    /// Its position among the records.
    pub(super) position: usize,
    /// The column of names.
    pub(super) names: usize,
    /// The column of values, or `None` in a curve table.
    pub(super) values: Option<usize>,
}

pub(super) fn find(file: &Place, top: &[Record]) -> Result<Header, FileError> {
    let mut candidates = (0..top.len()).filter_map(|position| candidate(top, position));
    let Some(mut header) = candidates.next() else {
        return two_columns(top).ok_or_else(|| {
            let widest = top.iter().rev().max_by_key(|record| record.filled().count());
            widest.map_or(file, |record| &record.place).malformed(format!("no header; {CURE}"))
        });
    };
    // `Version,3` is a note above a table as often as the header of a table with one level.
    if header.values.is_none()
        && !is_labelled(top, &header)
        && top[header.position].filled().count() == 2
    {
        let is_real = |later: &Header| {
            is_labelled(top, later)
                && (later.values.is_some() || top[later.position].filled().count() > 2)
        };
        if let Some(real) = candidates.find(is_real).or_else(|| two_columns(top)) {
            header = real;
        }
    }

    let record = &top[header.position];
    let corner = record.cell(header.names);
    if header.values.is_none() && !is_labelled(top, &header) {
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
    Some(Header { position, names, values })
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
        fits.then_some(Header { position, names, values: Some(values) })
    })
}
