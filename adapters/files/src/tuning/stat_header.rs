//! Finds the header of a stat sheet: a row of words above rows of numbers.

use std::cmp::Reverse;

use super::field::{Field, Value};
use super::header::{Header, Layout};
use super::heading::{Heading, NAME, NAME_OF_VALUE, is_dashes, is_stat, name_rank, stat_name_rank};
use super::number::{Content, Tally, is_number};
use super::stats::holds_number;
use crate::report::{ErrorKind, FileError};
use crate::sheet::{Record, SEPARATORS};
use crate::text::is_one_of;

/// `None` leaves the sheet to be read as a curve table or a value table.
pub(super) fn find(top: &[Record]) -> Result<Option<Header>, FileError> {
    let Some(first) = first_row(top) else { return Ok(None) };
    let row = &top[first];
    let headed = |record: &Record| {
        row.filled().skip(1).filter(|&(column, _)| !record.cell(column).is_empty()).count()
    };
    let fit = |position: &usize| Reverse((is_labelled(&top[*position]), headed(&top[*position])));
    let mut candidates: Vec<_> = (0..first).filter(|&at| is_worded(&top[at])).collect();
    candidates.sort_by_key(fit);
    let Some(&position) = candidates.first() else { return Ok(None) };

    let (heading, below) = (&top[position], &top[position + 1..]);
    let tallies: Vec<_> = (0..heading.width()).map(|column| tally(below, column)).collect();
    let names = names(heading, &tallies);
    let name = row.cell(names);
    let heads_curves = is_dashes(name) || is_one_of(name, NAME);
    if heads_curves || is_value_table(heading, names, &tallies) {
        return Ok(None);
    }
    if !is_labelled(heading) {
        // Then it may be a title above a curve's header, or be split by the wrong separator.
        let is_corner = name.is_empty() || name_rank(name).is_some() && !is_one_of(name, &["key"]);
        let is_unsplit = name.split(SEPARATORS).skip(1).any(is_number);
        let numbers = row.filled().filter(|&(column, _)| is_numeric(row, column));
        let (under, beside): (Vec<_>, Vec<_>) =
            numbers.partition(|&(column, _)| !heading.cell(column).is_empty());
        if is_corner || is_unsplit || under.len() <= beside.len() {
            return Ok(None);
        }
        if candidates.get(1).is_some_and(|rival| fit(rival) == fit(&position)) {
            let cause = "this row or a later one may be the header; head the names with `Name`";
            return Err(heading.place.error(ErrorKind::Ambiguous, cause));
        }
    }
    Ok(Some(Header { position, names, layout: Layout::Stats }))
}

/// The first row with a number that is surely no note such as `Version,3`, or else the last.
fn first_row(top: &[Record]) -> Option<usize> {
    let mut rows = top.iter().enumerate().filter(|(_, record)| {
        let has_level = |(column, cell)| {
            is_numeric(record, column) || matches!(Heading::of(cell), Heading::Level(_))
        };
        (!record.is_comment() || record.cell(0) == "#") && record.filled().any(has_level)
    });
    let sure = rows.clone().find(|(_, record)| record.filled().count() > 2 || is_labelled(record));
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

fn is_value_table(heading: &Record, names: usize, tallies: &[Tally]) -> bool {
    let corner = heading.cell(names);
    let others = heading.filled().filter(|&(column, _)| column != names);
    match others.clone().find(|(_, cell)| Heading::of(cell) == Heading::Value) {
        Some((values, _)) => {
            let mut rest = others.filter(|&(column, _)| column != values);
            is_one_of(corner, NAME_OF_VALUE)
                || !rest.any(|(column, cell)| is_stat(cell) && tallies[column].is_numeric())
        }
        // `Stat,Metres` is one, but Unreal's `---,Damage` is a struct with one field.
        None => {
            let mut headings = others.map(|(_, cell)| Heading::of(cell));
            name_rank(corner).is_some_and(|rank| rank > 0)
                && (headings.next(), headings.next()) == (Some(Heading::Other), None)
        }
    }
}
