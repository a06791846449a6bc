//! Magnitudes, timings and spans of time.

use prowess_files::pack::{Node, Quoted, Value};
use serde_json::{Value as Json, json};

use super::form::{Form, reference};
use super::formula;
use super::reader::Reader;
use crate::effect::{Magnitude, Origin, Timing, by_level};
use crate::time::{Span, micros, secs, ticks, turns};
use crate::tuning::Interpolation;

choices! {
    Interpolation { "linear" => Linear, "constant" => Constant, "cubic" => Cubic }
}

/// `[[level, value], …]`, or just the values of the levels from 1 up.
struct Curve(&'static [(f32, f32)]);

impl Form for Curve {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let Value::List(items) = &node.value else {
            return reader.expected(node, "a list such as `[10, 20, 30]`");
        };
        let key = |(item, level): (&Node, u16)| match &item.value {
            Value::List(_) => match Vec::read(reader, item)?[..] {
                [level, value] => Some((level, value)),
                _ => reader.fail(item.span, "write a level and its value, such as `[5, 80]`"),
            },
            _ => Some((level.into(), f32::read(reader, item)?)),
        };
        let keys: Vec<_> = items.iter().zip(1..).map(key).collect();
        Some(Self(keys.into_iter().collect::<Option<Vec<_>>>()?.leak()))
    }

    fn schema() -> Json {
        json!({ "type": "array", "items": { "anyOf": [f32::schema(), Vec::<f32>::schema()] } })
    }
}

table!(MagnitudeKeys {
    amount: Magnitude,
    by_level: Curve,
    interpolation: Interpolation,
    times: f32,
    plus: f32,
    live: bool,
});

impl Form for Magnitude {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        let keys = match node.value {
            Value::Integer(_) | Value::Float(_) => {
                return f32::read(reader, node).map(Self::constant);
            }
            Value::Text(_) | Value::Cell(_) => return formula::read(reader, node),
            Value::Table(_) => MagnitudeKeys::read(reader, node)?,
            _ => return reader.expected(node, "a number, or a formula in quotes"),
        };
        let mut magnitude =
            one_of!(reader, node, keys { amount => |it| it, by_level => |it| by_level(it.0) })?;
        match (keys.interpolation, magnitude.origin) {
            (Some(interpolation), Origin::Curve(..)) => {
                magnitude = magnitude.interpolation(interpolation)
            }
            (Some(_), _) => {
                return reader.fail(node.span, "only `by_level` takes an interpolation");
            }
            (None, _) => {}
        }
        let magnitude = magnitude.times(keys.times.unwrap_or(1.0)).plus(keys.plus.unwrap_or(0.0));
        Some(if keys.live == Some(true) { magnitude.live() } else { magnitude })
    }

    fn schema() -> Json {
        reference("magnitude")
    }
}

pub(super) fn magnitude_schema() -> Json {
    json!({
        "description": "A number, a formula such as \"10 + 2 * level\", or a curve.",
        "anyOf": [f32::schema(), { "type": "string" }, MagnitudeKeys::schema()],
    })
}

/// `None` if the text is not a number and a word. The span is `None` if it has a mistake.
fn span(reader: &mut Reader<'_>, node: &Node) -> Option<Option<Span>> {
    const UNITS: [&str; 6] = ["s", "ms", "us", "min", "ticks", "turns"];
    let text = node.text()?.trim();
    let digits = text.trim_end_matches(char::is_alphabetic);
    let (digits, unit) = (digits.trim_end(), text[digits.len()..].to_lowercase());
    // Many languages' sheets have a decimal comma. Before three digits it could group thousands.
    let has_decimal_comma = digits.split_once(',').is_some_and(|(_, rest)| rest.len() != 3);
    let digits = if has_decimal_comma { digits.replacen(',', ".", 1) } else { digits.into() };
    let count = digits.parse::<f64>().ok().filter(|_| !unit.is_empty())?;
    if !(0.0..1e15).contains(&count) {
        return Some(reader.fail(node.span, "a span of time cannot be negative, or so long"));
    }
    Some(Some(match &*unit {
        "s" | "sec" | "secs" | "second" | "seconds" => secs(count as f32),
        "ms" => micros((count * 1e3 + 0.5) as u64),
        "us" | "µs" => micros((count + 0.5) as u64),
        "min" | "minute" | "minutes" => secs((count * 60.0) as f32),
        "tick" | "ticks" | "turn" | "turns" if count != count.trunc() => {
            return Some(reader.fail(node.span, format!("{} must be whole", Quoted(&unit))));
        }
        "tick" | "ticks" => ticks(count as u64),
        "turn" | "turns" => turns(count as u64),
        _ => {
            reader.unknown_word("unit", &unit, node.span, &UNITS);
            return Some(None);
        }
    }))
}

fn needs_unit<T>(reader: &mut Reader<'_>, node: &Node, count: f32) -> Option<T> {
    reader.fail(node.span, format!("a span of time needs a unit; write `\"{count}s\"`"))
}

impl Form for Span {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        span(reader, node).unwrap_or_else(|| match node.value {
            Value::Integer(_) | Value::Float(_) => {
                f32::read(reader, node).and_then(|it| needs_unit(reader, node, it))
            }
            _ => reader.fail(node.span, "expected a span of time, such as `\"4s\"` or `\"150ms\"`"),
        })
    }

    fn schema() -> Json {
        json!({ "type": "string", "examples": ["4s", "150ms", "3 ticks", "2 turns"] })
    }
}

table!(TurnsKeys { turns: Magnitude });

impl Form for Timing {
    fn read(reader: &mut Reader<'_>, node: &Node) -> Option<Self> {
        if let Some(span) = span(reader, node) {
            return span.map(Self::fixed);
        }
        if node.get("turns").is_some() {
            return TurnsKeys::read(reader, node)?.turns.map(Self::turns);
        }
        let seconds = Magnitude::read(reader, node)?;
        seconds.fixed().map_or(Some(Self::secs(seconds)), |count| needs_unit(reader, node, count))
    }

    fn schema() -> Json {
        json!({
            "description": "A span such as \"4s\", or a formula that counts seconds.",
            "anyOf": [Span::schema(), MagnitudeKeys::schema(), TurnsKeys::schema()],
        })
    }
}
