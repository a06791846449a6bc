//! The parts of a row, whether from JSON or from Unreal's text form of a struct: `(A=1,B=(2,3))`.

use jsonc_parser::ast;

use crate::json::{Json, scalar};
use crate::report::Place;
use crate::text::{is_one_of, trim};

/// Brackets that are nested deeper are text.
const MAX_DEPTH: usize = 32;

pub(super) struct Field<'a> {
    /// It is empty for an element of a list.
    pub(super) name: &'a str,
    pub(super) value: Value<'a>,
    pub(super) place: Place,
}

pub(super) enum Value<'a> {
    Text(&'a str),
    Struct(Vec<Field<'a>>),
    List(Vec<Field<'a>>),
}

impl<'a> Field<'a> {
    pub(super) fn of_json(name: &'a str, node: &'a ast::Value<'_>, json: &Json<'_>) -> Self {
        let place = json.place(node);
        let value = match node {
            ast::Value::Object(object) => {
                let members = object.properties.iter();
                Value::Struct(
                    members.map(|m| Self::of_json(m.name.as_str(), &m.value, json)).collect(),
                )
            }
            ast::Value::Array(array) => Value::List(
                array.elements.iter().map(|item| Self::of_json("", item, json)).collect(),
            ),
            ast::Value::BooleanLit(flag) => Value::Text(if flag.value { "true" } else { "false" }),
            // Older versions of Unreal export a struct to JSON in its text form.
            _ => match scalar(node).unwrap_or("") {
                text if text.contains('=') => Value::parse(text, &place, 0),
                text => Value::Text(text),
            },
        };
        Self { name: trim(name), value, place }
    }

    pub(super) fn text(&self) -> Option<&'a str> {
        if let Value::Text(text) = self.value { Some(trim(text)) } else { None }
    }

    /// The fields of a struct.
    pub(super) fn members(&self) -> &[Self] {
        if let Value::Struct(members) = &self.value { members } else { &[] }
    }

    /// The first member whose name is one of `words`.
    pub(super) fn get(&self, words: &[&str]) -> Option<&Self> {
        self.members().iter().find(|member| is_one_of(member.name, words))
    }
}

impl<'a> Value<'a> {
    /// Reads a struct or a list in Unreal's text form. Anything else is text.
    pub(super) fn parse(text: &'a str, place: &Place, depth: usize) -> Self {
        let text = trim(text);
        let Some(items) = split_items(text).filter(|_| depth < MAX_DEPTH) else {
            return Self::Text(text.trim_matches('"'));
        };
        let is_name = |name: &str| name.chars().all(|c| c.is_alphanumeric() || "_ []".contains(c));
        let field = |item: &'a str| {
            let named = item.split_once('=').filter(|(name, _)| is_name(name));
            let (name, value) = named.unwrap_or(("", item));
            Field {
                name: trim(name),
                value: Self::parse(value, place, depth + 1),
                place: place.clone(),
            }
        };
        let fields: Vec<_> =
            items.into_iter().filter(|item| !trim(item).is_empty()).map(field).collect();
        match fields.iter().filter(|field| !field.name.is_empty()).count() {
            named if named == fields.len() => Self::Struct(fields),
            0 => Self::List(fields),
            // A decimal comma, say, has cut a field in two.
            _ => Self::Text(text),
        }
    }
}

/// Splits `(…)` at the commas that are in no quotes and no inner brackets.
fn split_items(text: &str) -> Option<Vec<&str>> {
    let inner = text.strip_prefix('(')?.strip_suffix(')')?;
    let (mut items, mut start, mut depth, mut is_quoted) = (Vec::new(), 0, 0_usize, false);
    let mut bytes = inner.bytes().enumerate();
    while let Some((offset, byte)) = bytes.next() {
        match byte {
            b'"' => is_quoted = !is_quoted,
            b'\\' if is_quoted => drop(bytes.next()),
            _ if is_quoted => {}
            b'(' => depth += 1,
            b')' => depth = depth.checked_sub(1)?,
            b',' if depth == 0 => {
                items.push(&inner[start..offset]);
                start = offset + 1;
            }
            _ => {}
        }
    }
    items.push(&inner[start..]);
    (depth == 0 && !is_quoted).then_some(items)
}
