//! A struct that is one row: `{"1": 10, "5": 18}`, `{"Value": 6}`, or Unreal's list of `Keys`.

use super::field::{Field, Value};
use super::heading::{Heading, are_mistyped_levels, name_rank};
use super::number::{Notation, is_number};
use super::{Found, PLAIN_LEVEL, gap};
use crate::report::{ErrorKind, FileError, Place, Quoted};
use crate::text::is_one_of;

/// Headings of a curve's [`Interpolation`].
pub(super) const INTERPOLATION: &[&str] =
    &["interpolation", "interpolationmode", "interpolationtype", "interp", "interpmode"];

/// How a curve goes from one key to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Interpolation {
    /// A straight line.
    Linear,
    /// Each key's value holds until the next key.
    Constant,
    /// A smooth curve, with Unreal's automatic tangents.
    Cubic,
}

impl Interpolation {
    pub(super) fn read(text: &str, row: &str, place: &Place) -> Result<Self, FileError> {
        let word = text.rsplit("RCIM_").next().unwrap_or(text);
        let known = [
            (Self::Linear, &["linear", ""][..]),
            (Self::Constant, &["constant", "step", "stepped"]),
            (Self::Cubic, &["cubic"]),
        ];
        let found = known.into_iter().find(|(_, words)| is_one_of(word, words));
        found.map(|(interpolation, _)| interpolation).ok_or_else(|| {
            place.malformed(format!(
                "{} in row {} is not an interpolation; write `Linear`, `Constant` or `Cubic`",
                Quoted(text),
                Quoted(row)
            ))
        })
    }

    /// That which a curve or a key states, if any.
    fn of(field: &Field<'_>, row: &str) -> Result<Option<Self>, FileError> {
        let read = |mode: &Field<'_>| Self::read(mode.text().unwrap_or("a list"), row, &mode.place);
        field.get(INTERPOLATION).map(read).transpose()
    }
}

pub(super) fn is_curve(field: &Field<'_>) -> bool {
    let is_level = |member: &Field<'_>| {
        member.text().is_some() && matches!(Heading::of(member.name), Heading::Level(_))
    };
    let numbers = field.members().iter().filter(|member| member.text().is_some_and(is_number));
    field.members().iter().any(is_level)
        || are_mistyped_levels(numbers.map(|member| member.name))
        || listed_keys(field).is_some()
}

/// The struct that holds Unreal's `Keys`, and those keys.
fn listed_keys<'f, 'a>(field: &'f Field<'a>) -> Option<(&'f Field<'a>, &'f [Field<'a>])> {
    let curve = field.get(&["editorcurvedata"]).unwrap_or(field);
    let Value::List(keys) = &curve.get(&["keys"])?.value else { return None };
    keys.iter().any(|key| key.get(&["time"]).is_some()).then_some((curve, keys))
}

pub(super) fn read(row: &str, field: &Field<'_>, found: &mut Found) -> Result<(), FileError> {
    let (keys, interpolation) = match listed_keys(field) {
        Some((curve, keys)) => read_listed(row, curve, keys, found)?,
        None => (read_levels(row, field, found)?, Interpolation::of(field, row)?),
    };
    found.add(row, keys, interpolation.unwrap_or(Interpolation::Linear), field.place.clone())
}

type Keys = Vec<(f32, f32)>;

fn read_levels(row: &str, field: &Field<'_>, found: &mut Found) -> Result<Keys, FileError> {
    if field.text().is_some() {
        return Ok(number(field, row, found)?
            .map(|value| (PLAIN_LEVEL, value))
            .into_iter()
            .collect());
    }
    let (mut keys, mut plain) = (Vec::new(), false);
    for member in field.members() {
        let (key, place) = (member.name, &member.place);
        let level = match Heading::of(key) {
            Heading::Level(level) => {
                Notation::PLAIN.read(level, row, place, &mut found.warnings)?
            }
            Heading::Value => {
                plain = true;
                PLAIN_LEVEL
            }
            Heading::Garbled => {
                return Err(place.malformed(format!("{} is not a level", Quoted(key))));
            }
            Heading::Other => {
                if name_rank(key).is_none() && member.text().is_none_or(is_number) {
                    let cause = format!("{} is not a level, and is skipped", Quoted(key));
                    found.warnings.push(place.warning(cause));
                }
                continue;
            }
        };
        match number(member, row, found)? {
            Some(value) => keys.push((level, value)),
            None => found.warnings.push(gap(row, level, place)),
        }
    }
    if plain && keys.len() > 1 {
        let cause = format!("row {} has a `Value` and other values; keep one", Quoted(row));
        return Err(field.place.error(ErrorKind::Ambiguous, cause));
    }
    Ok(keys)
}

/// Unreal's text form leaves out each field that has its default.
fn read_listed(
    row: &str,
    curve: &Field<'_>,
    listed: &[Field<'_>],
    found: &mut Found,
) -> Result<(Keys, Option<Interpolation>), FileError> {
    let require = |field: &Field<'_>, setting: &str, default: &str| {
        let Some(given) = field.get(&[setting]) else { return Ok(()) };
        match given.text() {
            Some(text) if text.ends_with(default) => Ok(()),
            _ => Err(given.place.malformed(format!(
                "{} in row {} is not supported; set it to `{default}`",
                Quoted(given.name),
                Quoted(row)
            ))),
        }
    };
    require(curve, "preinfinityextrap", "RCCE_Constant")?;
    require(curve, "postinfinityextrap", "RCCE_Constant")?;

    let shared = Interpolation::of(curve, row)?.unwrap_or(Interpolation::Linear);
    let (mut keys, mut first) = (Vec::new(), None);
    for (key, count) in listed.iter().zip(1..) {
        if !matches!(key.value, Value::Struct(_)) {
            return Err(key.place.malformed(format!("expected a key in row {}", Quoted(row))));
        }
        let own = Interpolation::of(key, row)?.unwrap_or(shared);
        // Nothing follows the last key, so its own mode has no effect.
        if *first.get_or_insert(own) != own && count < listed.len() {
            let cause = format!("the keys of row {} differ in interpolation; use one", Quoted(row));
            return Err(key.place.malformed(cause));
        }
        if first == Some(Interpolation::Cubic) {
            require(key, "tangentmode", "RCTM_Auto")?;
            require(key, "tangentweightmode", "RCTWM_WeightedNone")?;
        }
        let mut part = |name| match key.get(&[name]) {
            Some(part) => number(part, row, found)?.ok_or_else(|| no_number(part, row)),
            None => Ok(0.0),
        };
        keys.push((part("time")?, part("value")?));
    }
    Ok((keys, first))
}

/// A number, bare or in quotes. `null` and `""` give `None`.
fn number(field: &Field<'_>, row: &str, found: &mut Found) -> Result<Option<f32>, FileError> {
    match field.text() {
        Some("") => Ok(None),
        None | Some("true" | "false") => Err(no_number(field, row)),
        Some(text) => Notation::PLAIN.read(text, row, &field.place, &mut found.warnings).map(Some),
    }
}

fn no_number(field: &Field<'_>, row: &str) -> FileError {
    field.place.malformed(format!("expected a number in row {}", Quoted(row)))
}
