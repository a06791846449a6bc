//! What the heading of a column, or the key of a JSON member, says that it holds.

use super::number::is_number;
use crate::text::{is_one_of, trim};

/// Headings of the column of names, the surest first.
pub(super) const NAME: &[&str] = &["name", "rowname", "row"];
const OTHER_NAMES: &[&str] =
    &["attribute", "stat", "curve", "key", "id", "level", "setting", "parameter"];
const VALUE: &[&str] = &["value", "basevalue", "amount"];
const LEVEL_PREFIXES: [&str; 4] = ["level", "lvl", "lv", "l"];

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Heading<'a> {
    /// The level's number, as text.
    Level(&'a str),
    Value,
    /// A word with no digit in it.
    Other,
    /// Likely a mistyped level: `1O`.
    Garbled,
}

impl<'a> Heading<'a> {
    pub(super) fn of(text: &'a str) -> Self {
        let text = trim(text);
        let prefixed = LEVEL_PREFIXES.iter().find_map(|prefix| {
            let (start, rest) = text.split_at_checked(prefix.len())?;
            let number = rest.trim_start_matches([' ', '_', '.', '-']);
            start.eq_ignore_ascii_case(prefix).then_some(number)
        });
        let number = prefixed.unwrap_or(text);
        if is_number(number) {
            Self::Level(number)
        } else if is_one_of(text, VALUE) {
            Self::Value
        } else if text.contains(char::is_numeric) || is_failed_formula(text) {
            Self::Garbled
        } else {
            Self::Other
        }
    }
}

fn is_failed_formula(text: &str) -> bool {
    (text.starts_with('#') && text.len() > 1) || is_one_of(text, &["nan", "inf", "infinity", "na"])
}

/// How surely `text` heads the column of names, if at all. Lower is surer.
pub(super) fn name_rank(text: &str) -> Option<usize> {
    // Unreal writes `---`.
    let dashes = !text.is_empty() && text.chars().all(|c| matches!(c, '-' | '–' | '—'));
    let mut words = NAME.iter().chain(OTHER_NAMES);
    if dashes { Some(0) } else { words.position(|word| is_one_of(text, &[word])) }
}
