//! Rows with a field for each stat. Each number becomes the tuning row `Row.Column`.

use std::collections::HashMap;

use super::field::{Field, Value};
use super::heading::is_commented_out;
use super::number::{Content, Notation, Tally};
use super::{Found, curve};
use crate::limits;
use crate::report::{FileError, Place, Quoted};

/// The columns of one table. Every row is surveyed before any is read.
#[derive(Default)]
pub(super) struct Stats {
    columns: HashMap<String, Column>,
}

#[derive(Default)]
struct Column {
    tally: Tally,
    /// The sum of the rows that have been read.
    sum: f32,
    /// Whether it has been reported as skipped.
    doubted: bool,
}

impl Stats {
    pub(super) fn survey(&mut self, fields: &[Field<'_>]) -> Result<(), FileError> {
        visit(fields, "", &mut |path, field| {
            if let Some(text) = field.text() {
                self.columns.entry(path.into()).or_default().tally.count(Content::of(text));
            }
            field.place.within(self.columns.len(), limits::ROWS, "stats")
        })
    }

    /// Whether a row has words in several columns of numbers, and no number.
    pub(super) fn is_header(&self, fields: &[Field<'_>]) -> bool {
        let mut row = Tally::default();
        for field in fields {
            if self.columns.get(field.name).is_some_and(|column| column.tally.is_numeric()) {
                row.count(field.text().map_or(Content::Number, Content::of));
            }
        }
        row.numbers == 0 && row.others > 1
    }

    pub(super) fn read(
        &mut self,
        row: &str,
        fields: &[Field<'_>],
        notation: &Notation,
        place: &Place,
        found: &mut Found,
    ) -> Result<(), FileError> {
        let (mut values, mut cells, before) = (Vec::new(), Vec::new(), found.rows.len());
        visit(fields, "", &mut |path, field| {
            let name = format!("{row}.{path}");
            let Some(text) = field.text() else { return curve::read(&name, field, found) };
            let column = self.columns.get_mut(path).expect("every row was surveyed");
            if column.admits(text, &name, &field.place, found)? {
                // A struct's numbers are Unreal's, whatever language the sheet was saved in.
                let notation = if path == field.name { notation } else { &Notation::PLAIN };
                let value = notation.read(text, &name, &field.place, &mut found.warnings)?;
                cells.push((value, column.sum));
                column.sum += value;
                values.push((name, value, field.place.clone()));
            }
            Ok(())
        })?;
        let has_curves = found.rows.len() > before;
        if !has_curves && found.skips(row, &cells, place) {
            return Ok(());
        }
        if row.is_empty() {
            return Err(place.malformed("the row has no name"));
        }
        values.into_iter().try_for_each(|(name, value, place)| found.add_value(&name, value, place))
    }
}

impl Column {
    /// Whether a cell gives a row. Nothing that may have been meant as a number is left unreported.
    fn admits(
        &mut self,
        text: &str,
        row: &str,
        place: &Place,
        found: &mut Found,
    ) -> Result<bool, FileError> {
        let about = |what: &str| format!("{} in row {} {what}", Quoted(text), Quoted(row));
        match (Content::of(text), self.tally.is_numeric()) {
            (Content::Number, true) => return Ok(true),
            (Content::Garbled, true) if self.tally.numbers > self.tally.others => {
                let cure = "is not a number; mend it, or put `#` before its column's heading";
                return Err(place.malformed(about(cure)));
            }
            (Content::Garbled | Content::Text, true) => {
                found.warnings.push(place.warning(about("is not a number, and is skipped")));
            }
            (Content::Number | Content::Garbled, false) if !self.doubted => {
                self.doubted = true;
                let cause = "is skipped with its column, where most cells are not plain numbers";
                found.warnings.push(place.warning(about(cause)));
            }
            _ => {}
        }
        Ok(false)
    }
}

/// Gives each text and each curve below `fields`, with its dotted path.
fn visit(
    fields: &[Field<'_>],
    parent: &str,
    each: &mut impl FnMut(&str, &Field<'_>) -> Result<(), FileError>,
) -> Result<(), FileError> {
    for (index, field) in fields.iter().enumerate().filter(|(_, f)| !is_commented_out(f.name)) {
        let dot = if parent.is_empty() { "" } else { "." };
        let path = match field.name {
            "" => format!("{parent}{dot}{index}"),
            name => format!("{parent}{dot}{name}"),
        };
        field.place.within(path.len(), limits::NAME_BYTES, "bytes in a row's name")?;
        match &field.value {
            Value::Struct(inner) | Value::List(inner) if !curve::is_curve(field) => {
                visit(inner, &path, each)?;
            }
            _ => each(&path, field)?,
        }
    }
    Ok(())
}

/// Whether there is a number in or below `field`.
pub(super) fn holds_number(field: &Field<'_>) -> bool {
    match &field.value {
        Value::Text(text) => Content::of(text) == Content::Number,
        Value::Struct(inner) | Value::List(inner) => inner.iter().any(holds_number),
    }
}
