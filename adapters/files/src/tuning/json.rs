//! Tuning in JSON: an array of rows with a `Name`, as Unreal exports, or an object keyed by name.

use jsonc_parser::ast::{Object, Value};

use super::heading::{Heading, NAME, name_rank};
use super::number::{Notation, is_number};
use super::{Found, PLAIN_LEVEL, gap};
use crate::json::{Json, scalar};
use crate::report::{ErrorKind, FileError, Place, Quoted};
use crate::text::{Text, is_one_of};

const SHAPE: &str = r#"expected rows such as `{"Name": "A", "1": 10, "5": 18}` or `"A": 6`"#;

pub(super) fn read(text: &Text, found: &mut Found) -> Result<(), FileError> {
    let json = Json::parse(text)?;
    let mut reader = Reader { json: &json, notation: Notation::new(','), found };
    let mut rows = &json.root;
    if let Value::Object(object) = rows {
        let list = json.member(object, &["rows"])?.filter(|list| scalar(&list.value).is_none());
        rows = list.map_or(rows, |list| &list.value);
    }
    match rows {
        Value::Array(array) => array.elements.iter().try_for_each(|row| reader.named_row(row)),
        Value::Object(object) if is_row(object) => reader.named_row(rows),
        Value::Object(object) => object.properties.iter().try_for_each(|member| {
            reader.row(member.name.as_str(), &member.value, json.place(member))
        }),
        _ => Err(json.place(rows).malformed(SHAPE)),
    }
}

fn is_row(object: &Object<'_>) -> bool {
    let mut members = object.properties.iter();
    members.any(|m| is_one_of(m.name.as_str(), NAME) && m.value.as_string_lit().is_some())
}

struct Reader<'a> {
    json: &'a Json<'a>,
    notation: Notation,
    found: &'a mut Found,
}

impl<'a> Reader<'a> {
    fn named_row(&mut self, row: &Value<'a>) -> Result<(), FileError> {
        let place = self.json.place(row);
        let object = row.as_object().ok_or_else(|| place.malformed(SHAPE))?;
        let name = self.json.member(object, NAME)?.or_else(|| {
            let texts = object.properties.iter().filter(|m| m.value.as_string_lit().is_some());
            let ranked =
                texts.filter_map(|member| Some((name_rank(member.name.as_str())?, member)));
            ranked.min_by_key(|(rank, _)| *rank).map(|(_, member)| member)
        });
        let name = name.and_then(|member| scalar(&member.value));
        self.row(name.ok_or_else(|| place.malformed("the row has no `Name`"))?, row, place)
    }

    fn row(&mut self, name: &str, row: &Value<'_>, place: Place) -> Result<(), FileError> {
        let Value::Object(object) = row else {
            let value = self.number(row, name)?;
            return self.found.add(
                name,
                value.map(|v| (PLAIN_LEVEL, v)).into_iter().collect(),
                place,
            );
        };
        let (mut keys, mut plain) = (Vec::new(), false);
        for member in &object.properties {
            let (key, place) = (member.name.as_str(), self.json.place(member));
            let level = match Heading::of(key) {
                Heading::Level(level) => {
                    self.notation.read(level, name, &place, &mut self.found.warnings)?
                }
                Heading::Value => {
                    plain = true;
                    PLAIN_LEVEL
                }
                Heading::Garbled => {
                    return Err(place.malformed(format!("{} is not a level", Quoted(key))));
                }
                Heading::Other => {
                    if name_rank(key).is_none() && scalar(&member.value).is_none_or(is_number) {
                        let cause = format!("{} is not a level, and is skipped", Quoted(key));
                        self.found.warnings.push(place.warning(cause));
                    }
                    continue;
                }
            };
            match self.number(&member.value, name)? {
                Some(value) => keys.push((level, value)),
                None => self.found.warnings.push(gap(name, level, &place)),
            }
        }
        if plain && keys.len() > 1 {
            let cause = format!("row {} has a `Value` and other values; keep one", Quoted(name));
            return Err(place.error(ErrorKind::Ambiguous, cause));
        }
        self.found.add(name, keys, place)
    }

    /// A number, bare or in quotes. `null` and `""` give `None`.
    fn number(&mut self, value: &Value<'_>, row: &str) -> Result<Option<f32>, FileError> {
        let place = self.json.place(value);
        match scalar(value) {
            Some("") => Ok(None),
            Some(text) => self.notation.read(text, row, &place, &mut self.found.warnings).map(Some),
            None => Err(place.malformed(format!("expected a number in row {}", Quoted(row)))),
        }
    }
}
