//! TOML to nodes.

use std::ops::Range;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::document::Found;
use super::node::{Key, Node, Span, Value};
use crate::limits;

/// The level of a definition's own table: below the file's and its section's.
const DEFINITION: usize = 2;

pub(super) fn read(body: &str, found: &mut Found) {
    let file = found.file;
    let (table, errors) = DeTable::parse_recoverable(body);
    let mut line_end = None;
    for error in errors.iter().take(limits::MISTAKES + 1) {
        let bytes = error.span().unwrap_or_default();
        let start = body.floor_char_boundary(bytes.start);
        // One slip sets off several errors in its line.
        let end = Some(body[start..].find('\n').map_or(body.len(), |length| start + length));
        if std::mem::replace(&mut line_end, end) != end {
            let cause = with_cure(error.message(), &body[start..]);
            found.problems.push((Span::new(file, bytes), cause));
        }
    }
    if errors.is_empty() {
        let mut reader = Reader { span: &|bytes| Span::new(file, bytes), found };
        let entries = reader.table(table.into_inner(), 0);
        found.entries.extend(entries);
    }
}

/// Reads a value that stands in a sheet's cell, at `span`.
pub(super) fn read_value(text: &str, span: Span, found: &mut Found) -> Option<Node> {
    match DeValue::parse(text) {
        Ok(value) => Reader { span: &|_| span, found }.node(value, DEFINITION + 1),
        Err(error) => {
            let at = text.floor_char_boundary(error.span().unwrap_or_default().start);
            found.problems.push((span, with_cure(error.message(), &text[at..])));
            None
        }
    }
}

fn with_cure(message: &str, rest: &str) -> String {
    match rest.chars().next() {
        Some('“' | '”' | '„' | '‘' | '’') => {
            "this is a word processor's quote; write a straight one, `\"`".into()
        }
        Some(space) if space.is_whitespace() && !space.is_ascii() => {
            "this is a word processor's space; type an ordinary one in its place".into()
        }
        _ => message.into(),
    }
}

struct Reader<'a> {
    span: &'a dyn Fn(Range<usize>) -> Span,
    found: &'a mut Found,
}

// The parser limits the depth, and so this recursion.
impl Reader<'_> {
    fn table(&mut self, table: DeTable<'_>, level: usize) -> Vec<(Key, Node)> {
        let entries = table.into_iter().filter_map(|(key, value)| {
            let key = Key { span: (self.span)(key.span()), text: key.into_inner().into() };
            Some((key, self.node(value, level + 1)?))
        });
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(key, _)| key.span);
        entries
    }

    fn node(&mut self, value: Spanned<DeValue<'_>>, level: usize) -> Option<Node> {
        let span = (self.span)(value.span());
        let is_long = |length| level >= DEFINITION && length > limits::ITEMS;
        let too_long = || Err(format!("this has more than {} items", limits::ITEMS));
        let value = match value.into_inner() {
            DeValue::Boolean(value) => Ok(Value::Bool(value)),
            DeValue::String(text) => Ok(Value::Text(text.into())),
            DeValue::Integer(digits) => i64::from_str_radix(digits.as_str(), digits.radix())
                .map(Value::Integer)
                .map_err(|_| "this number is too large".into()),
            DeValue::Float(digits) => match digits.as_str().parse::<f64>() {
                Ok(number) if number.is_finite() => Ok(Value::Float(number)),
                _ => Err("this number is not finite; give it a finite one".into()),
            },
            DeValue::Datetime(_) => Err("a pack has no dates; write a span as `\"4s\"`".into()),
            DeValue::Array(items) if is_long(items.len()) => too_long(),
            DeValue::Table(table) if is_long(table.len()) => too_long(),
            DeValue::Array(items) => Ok(Value::List(
                items.into_iter().filter_map(|item| self.node(item, level + 1)).collect(),
            )),
            DeValue::Table(table) => Ok(Value::Table(self.table(table, level))),
        };
        let value = value.map_err(|cause| self.found.problems.push((span, cause))).ok()?;
        Some(Node { value, span })
    }
}
