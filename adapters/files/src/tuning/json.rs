//! Tuning in JSON: an array of rows with a `Name`, as Unreal exports, or an object keyed by name.

use std::collections::HashMap;

use jsonc_parser::ast::{self, Object};

use super::field::{Field, Value};
use super::heading::{Heading, NAME, NAME_OF_VALUE, is_stat, name_rank, stat_name_rank};
use super::number::{Notation, is_number};
use super::stats::{Stats, holds_number};
use super::{Found, curve};
use crate::json::{Json, scalar};
use crate::report::FileError;
use crate::text::{Text, is_one_of, trim};

const SHAPE: &str = r#"expected rows such as `{"Name": "A", "1": 10, "5": 18}` or `"A": 6`"#;

/// A row, with its key if it has one.
type Node<'n, 'a> = (Option<&'n str>, &'n ast::Value<'a>);

pub(super) fn read(text: &Text, found: &mut Found) -> Result<(), FileError> {
    let json = Json::parse(text)?;
    let nodes = nodes(&json, &json.root)?;
    let rows = || nodes.iter().map(|&(key, node)| (key, node, Field::of_json("", node, &json)));

    // Once a `Value` is one stat among others, it is so in every row.
    let value_is_stat = has_stats(rows().map(|(.., row)| row));
    let is_stats = |row: &Field<'_>| {
        !row.members().is_empty() && !curve::is_curve(row) && (value_is_stat || !has_value(row))
    };
    let mut stats = Stats::default();
    for (key, node, mut row) in rows().filter(|(.., row)| is_stats(row)) {
        take_name(key, node, &mut row, true, &json)?;
        stats.survey(row.members())?;
    }
    for (key, node, mut row) in rows() {
        let is_stats = is_stats(&row);
        let name = take_name(key, node, &mut row, is_stats, &json)?;
        if is_stats {
            stats.read(name, row.members(), &Notation::PLAIN, &row.place, found)?;
        } else if let Value::List(_) = row.value {
            return Err(row.place.malformed(SHAPE));
        } else {
            curve::read(name, &row, found)?;
        }
    }
    Ok(())
}

fn nodes<'n, 'a>(
    json: &Json<'a>,
    root: &'n ast::Value<'a>,
) -> Result<Vec<Node<'n, 'a>>, FileError> {
    let mut rows = root;
    if let ast::Value::Object(object) = rows {
        let list = json.member(object, &["rows"])?.filter(|list| scalar(&list.value).is_none());
        let only = object.properties.first().filter(|_| object.properties.len() == 1);
        let list = list.or(only.filter(|only| only.value.as_array().is_some()));
        rows = list.map_or(rows, |list| &list.value);
    }
    match rows {
        ast::Value::Array(array) => Ok(array.elements.iter().map(|row| (None, row)).collect()),
        ast::Value::Object(object) if is_row(object) => Ok(vec![(None, rows)]),
        ast::Value::Object(object) => {
            Ok(object.properties.iter().map(|row| (Some(row.name.as_str()), &row.value)).collect())
        }
        _ => Err(json.place(rows).malformed(SHAPE)),
    }
}

fn is_row(object: &Object<'_>) -> bool {
    let mut members = object.properties.iter();
    members.any(|m| is_one_of(m.name.as_str(), NAME) && m.value.as_string_lit().is_some())
}

fn is_value(member: &Field<'_>) -> bool {
    Heading::of(member.name) == Heading::Value && member.text().is_some()
}

fn has_value(row: &Field<'_>) -> bool {
    row.members().iter().any(is_value)
}

/// Whether the rows with a value have numbers that are neither that value nor about it.
fn has_stats<'a>(rows: impl Iterator<Item = Field<'a>>) -> bool {
    let (mut numbers, mut count) = (HashMap::<&str, usize>::new(), 0);
    for row in rows.filter(|row| has_value(row) && !curve::is_curve(row)) {
        count += 1;
        if row.get(NAME_OF_VALUE).is_none_or(holds_number) {
            let value = row.members().iter().position(is_value);
            let others = row.members().iter().enumerate().filter(|&(at, _)| Some(at) != value);
            for (_, member) in others.filter(|(_, m)| !is_one_of(m.name, NAME) && holds_number(m)) {
                *numbers.entry(member.name).or_default() += 1;
            }
        }
    }
    numbers.into_iter().any(|(name, numbers)| is_stat(name, numbers, count))
}

/// The row's key, or else the member that names it, which is taken out.
fn take_name<'n, 'a>(
    key: Option<&'n str>,
    node: &ast::Value<'a>,
    row: &mut Field<'n>,
    is_stats: bool,
    json: &Json<'a>,
) -> Result<&'n str, FileError> {
    if let Some(key) = key {
        return Ok(trim(key));
    }
    let (Some(object), Value::Struct(members)) = (node.as_object(), &mut row.value) else {
        return Err(row.place.malformed(SHAPE));
    };
    let rank = |member: &Field<'_>, is_first| {
        let holds_text = !is_number(member.text()?);
        let rank = match is_stats {
            true => stat_name_rank(member.name, holds_text, is_first),
            false => name_rank(member.name).filter(|_| holds_text || is_one_of(member.name, NAME)),
        };
        // A row with nothing surer goes by a number, or by a word that does not come first.
        let may_name = holds_text || is_one_of(member.name, &["id", "key", "row"]);
        rank.or(name_rank(member.name).filter(|_| may_name).map(|_| usize::MAX))
    };
    let best = members
        .iter()
        .enumerate()
        .filter_map(|(at, member)| Some((rank(member, at == 0)?, at)))
        .min();
    let (_, at) = best.ok_or_else(|| row.place.malformed("the row has no `Name`"))?;
    let name = members.remove(at);
    // This refuses a name that is given twice.
    json.member(object, &[&name.name.to_ascii_lowercase()])?;
    Ok(name.text().unwrap_or(""))
}
