//! Finds the header of a stat sheet: a row of words above rows of numbers.

use std::cmp::Reverse;

use super::field::{Field, Value};
use super::header::{self, Header, Layout};
use super::heading::{
    Heading, NAME, NAME_OF_VALUE, are_mistyped_levels, is_dashes, is_stat, name_rank,
    stat_name_rank,
};
use super::number::{Content, Tally, is_number, rises};
use super::stats::holds_number;
use crate::report::{ErrorKind, FileError, Place, Quoted};
use crate::sheet::{Record, SEPARATORS};
use crate::text::is_one_of;

const CURE: &str = "start a row of levels with `Name`, or a stat sheet's header with `RowName`";

/// What the first row of numbers below a row of words is.
#[derive(Clone, Copy, PartialEq)]
enum Reading {
    /// A curve table's header, below a title.
    Levels,
    LikelyLevels,
    Either,
    LikelyStats,
    Stats,
}

/// The header of a stat sheet, or else that of a curve table or a value table.
pub(super) fn find(file: &Place, top: &[Record]) -> Result<Header, FileError> {
    let no_stats = || header::find(file, top);
    let Some(first) = first_row(top) else { return no_stats() };
    let row = &top[first];
    let headed = |record: &Record| {
        row.filled().skip(1).filter(|&(column, _)| !record.cell(column).is_empty()).count()
    };
    let fit = |position: &usize| Reverse((is_labelled(&top[*position]), headed(&top[*position])));
    let mut candidates: Vec<_> = (0..first).filter(|&at| is_worded(&top[at])).collect();
    candidates.sort_by_key(fit);
    let Some(&position) = candidates.first() else { return no_stats() };

    let (heading, below) = (&top[position], &top[position + 1..]);
    let tallies: Vec<_> = (0..heading.width()).map(|column| tally(below, column)).collect();
    let names = names(heading, &tallies);
    let name = row.cell(names);
    let heads_curves = is_dashes(name) || is_one_of(name, NAME);
    let rows = below.iter().filter(|row| has_numbers(row, names)).count();
    if heads_curves || is_value_table(heading, names, &tallies, rows) {
        return no_stats();
    }
    let reading = reading(heading, row, &top[first + 1..], names);
    let doubt = |taken| row.place.warning(format!("this row is taken for {taken}; {CURE}"));
    match reading {
        Reading::Levels => return no_stats(),
        Reading::LikelyLevels => return Ok(Header { doubt: Some(doubt("levels")), ..no_stats()? }),
        Reading::Either => {
            let cause = format!("this row may hold levels or stats; {CURE}");
            return Err(row.place.error(ErrorKind::Ambiguous, cause));
        }
        Reading::LikelyStats | Reading::Stats => {}
    }
    if !is_labelled(heading) {
        // Then it may be a title above a curve's header, or be split by the wrong separator.
        let is_corner = name.is_empty() || name_rank(name).is_some() && !is_one_of(name, &["key"]);
        let is_unsplit = name.split(SEPARATORS).skip(1).any(is_number);
        let numbers = row.filled().filter(|&(column, _)| is_numeric(row, column));
        let (under, beside): (Vec<_>, Vec<_>) =
            numbers.partition(|&(column, _)| !heading.cell(column).is_empty());
        if is_corner || is_unsplit || under.len() <= beside.len() {
            return no_stats();
        }
        if candidates.get(1).is_some_and(|rival| fit(rival) == fit(&position)) {
            let cause = "this row or a later one may be the header; head the names with `Name`";
            return Err(heading.place.error(ErrorKind::Ambiguous, cause));
        }
    }
    let numeric = heading.filled().filter(|&(at, _)| at != names && tallies[at].is_numeric());
    if let Some((_, cell)) = numeric.clone().find(|(_, cell)| name_rank(cell).is_none())
        && are_mistyped_levels(numeric.map(|(_, cell)| cell))
    {
        return Err(heading.place.malformed(format!("{} is not a level", Quoted(cell))));
    }
    let doubt = (reading == Reading::LikelyStats).then(|| doubt("stats"));
    Ok(Header { position, names, layout: Layout::Stats, doubt })
}

fn reading(heading: &Record, row: &Record, below: &[Record], names: usize) -> Reading {
    let below: Vec<_> = below.iter().filter(|row| has_numbers(row, names)).collect();
    let Some(next) = below.first() else { return Reading::Stats };
    let levels = row.filled().filter_map(|(column, cell)| match Heading::of(cell) {
        Heading::Level(level) if column != names => Some(level),
        _ => None,
    });
    let is_rising = rises(&levels.collect::<Vec<_>>());
    // Curves are mostly named `Fire.Damage`, and things with stats `Pike`.
    let is_dotted = |name: &str| name.contains('.') && !name.contains(' ') && !is_number(name);
    let name = row.cell(names);
    let dotted = below.iter().filter(|row| is_dotted(row.cell(names))).count();
    let heads_dotted = 2 * dotted > below.len() && !is_dotted(name);
    let is_corner = name_rank(name).is_some();
    let overhangs = |row: &Record| {
        row.filled().any(|(at, cell)| at > names && heading.cell(at).is_empty() && is_number(cell))
    };
    if is_corner && heads_dotted || is_rising && name.is_empty() {
        Reading::Levels
    } else if !is_rising || name_rank(heading.cell(names)) == Some(0) {
        Reading::Stats
    } else if overhangs(row) && overhangs(next) {
        Reading::Levels
    } else if heads_dotted {
        let is_title = heading.filled().count() < row.filled().count();
        if is_title { Reading::Levels } else { Reading::Either }
    } else if is_one_of(name, &["key"]) {
        Reading::LikelyStats
    } else if is_corner {
        Reading::LikelyLevels
    } else {
        Reading::Stats
    }
}

fn has_numbers(row: &Record, names: usize) -> bool {
    !row.is_comment() && row.filled().any(|(column, _)| column != names && is_numeric(row, column))
}

/// The first row with a number that is surely no note such as `Version,3`, or else the last.
fn first_row(top: &[Record]) -> Option<usize> {
    let mut rows = top.iter().enumerate().filter(|(_, record)| {
        let has_level = |(column, cell)| {
            is_numeric(record, column) || matches!(Heading::of(cell), Heading::Level(_))
        };
        (!record.is_comment() || record.cell(0) == "#") && record.filled().any(has_level)
    });
    let sure = rows.clone().find(|(_, record)| {
        let is_level = |(_, cell)| matches!(Heading::of(cell), Heading::Level(_));
        // A note has a word before its number, and levels may have an empty corner.
        let has_empty_corner = record.cell(0).is_empty() && record.filled().all(is_level);
        record.filled().count() + usize::from(has_empty_corner) > 2 || is_labelled(record)
    });
    sure.or_else(|| rows.next_back()).map(|(position, _)| position)
}

fn is_numeric(record: &Record, column: usize) -> bool {
    let value = Value::parse(record.cell(column), &record.place, 0);
    holds_number(&Field { name: "", value, place: record.place.clone() })
}

fn is_worded(record: &Record) -> bool {
    let mut headings = record.filled().filter(|&(column, _)| column > 0).map(|(_, cell)| cell);
    // `Level` may span the header of a curve table.
    let says_more = headings.clone().any(|cell| !is_one_of(cell, &["level", "levels"]));
    let is_word = |cell| !matches!(Heading::of(cell), Heading::Level(_)) && cell != "-";
    let is_noise = record.is_comment() && record.cell(0) != "#" || record.is_rule();
    says_more && !is_noise && headings.all(is_word) && !is_number(record.cell(0))
}

fn is_labelled(record: &Record) -> bool {
    record
        .filled()
        .any(|(_, cell)| name_rank(cell).is_some() || Heading::of(cell) == Heading::Value)
}

fn tally(rows: &[Record], column: usize) -> Tally {
    let mut tally = Tally::default();
    for row in rows.iter().filter(|row| !row.is_comment()) {
        let is_number = is_numeric(row, column);
        tally.count(if is_number { Content::Number } else { Content::of(row.cell(column)) });
    }
    tally
}

/// The column of names: by its heading, or else the first that holds text, or else the first.
fn names(heading: &Record, tallies: &[Tally]) -> usize {
    let holds_text = |column: usize| tallies[column].others > tallies[column].numbers;
    let is_used = |&column: &usize| tallies[column].numbers + tallies[column].others > 0;
    let first = (0..heading.width()).find(is_used).unwrap_or(0);
    let rank = |column| match heading.cell(column) {
        "" => (column == first && holds_text(column)).then_some(1),
        cell => stat_name_rank(cell, holds_text(column), column == first),
    };
    let ranked = (0..heading.width()).filter_map(|column| Some((rank(column)?, column))).min();
    let texts = (0..heading.width()).find(|&column| holds_text(column));
    ranked.map(|(_, column)| column).or(texts).unwrap_or(first)
}

fn is_value_table(heading: &Record, names: usize, tallies: &[Tally], rows: usize) -> bool {
    let corner = heading.cell(names);
    let others = heading.filled().filter(|&(column, _)| column != names);
    match others.clone().find(|(_, cell)| Heading::of(cell) == Heading::Value) {
        Some((values, _)) => {
            let mut rest = others.filter(|&(column, _)| column != values);
            is_one_of(corner, NAME_OF_VALUE)
                || !rest.any(|(at, cell)| {
                    tallies[at].is_numeric() && is_stat(cell, tallies[at].numbers, rows)
                })
        }
        // `Stat,Metres` is one, but Unreal's `---,Damage` is a struct with one field.
        None => {
            let mut headings = others.map(|(_, cell)| Heading::of(cell));
            name_rank(corner).is_some_and(|rank| rank > 0)
                && (headings.next(), headings.next()) == (Some(Heading::Other), None)
        }
    }
}
