//! What the heading of a column, or the key of a JSON member, says that it holds.

use super::number::{Content, is_number};
use crate::text::{is_one_of, trim};

/// Headings of the column of names, the surest first.
pub(super) const NAME: &[&str] = &["rowname", "name", "row"];
const OTHER_NAMES: &[&str] =
    &["attribute", "stat", "curve", "key", "id", "level", "setting", "parameter"];
/// Headings of names which say that each row is one number, rather than a thing with stats.
pub(super) const NAME_OF_VALUE: &[&str] = &["attribute", "stat", "setting", "parameter"];
/// What may stand beside a value without being a stat of its own. Unreal's attribute metadata has
/// the first four.
const ABOUT_VALUE: &[&str] = &[
    "minvalue",
    "maxvalue",
    "derivedattributeinfo",
    "bcanstack",
    "min",
    "max",
    "minimum",
    "maximum",
    "default",
    "defaultvalue",
    "old",
    "oldvalue",
    "previous",
    "step",
    "unit",
    "units",
    "note",
    "notes",
    "comment",
    "comments",
    "description",
    "version",
    "id",
    "index",
    "no",
    "row",
    "",
];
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
        let number = without_level_prefix(text);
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

fn without_level_prefix(text: &str) -> &str {
    let prefixed = LEVEL_PREFIXES.iter().find_map(|prefix| {
        let (start, rest) = text.split_at_checked(prefix.len())?;
        let number = rest.trim_start_matches([' ', '_', '.', '-']);
        start.eq_ignore_ascii_case(prefix).then_some(number)
    });
    prefixed.unwrap_or(text)
}

/// Whether all of `headings` are mistyped levels, as `1O` and `I0` are. `Slot1` names a stat.
pub(super) fn are_mistyped_levels<'a>(headings: impl Iterator<Item = &'a str>) -> bool {
    let is_mistyped = |text| {
        let number = without_level_prefix(text);
        Heading::of(text) == Heading::Garbled
            && (Content::of(number) == Content::Garbled
                || is_number(&number.replace(['O', 'o', 'I', 'l'], "0")))
    };
    let mut headings = headings.filter(|text| name_rank(text).is_none()).peekable();
    headings.peek().is_some() && headings.all(is_mistyped)
}

fn is_failed_formula(text: &str) -> bool {
    (text.starts_with('#') && text.len() > 1) || is_one_of(text, &["nan", "inf", "infinity", "na"])
}

/// How surely `text` heads the column of names, if at all. Lower is surer.
pub(super) fn name_rank(text: &str) -> Option<usize> {
    let mut words = NAME.iter().chain(OTHER_NAMES);
    if is_dashes(text) { Some(0) } else { words.position(|word| is_one_of(text, &[word])) }
}

/// As [`name_rank`], among stats. There a `Name` is for display if the row has an `Id` in words,
/// and a word such as `Attribute` heads the names only if it comes first.
pub(super) fn stat_name_rank(heading: &str, holds_text: bool, is_first: bool) -> Option<usize> {
    match name_rank(heading)? {
        0 => Some(0),
        _ if holds_text
            && (is_one_of(heading, &["id"]) || is_first && is_one_of(heading, &["key"])) =>
        {
            Some(1)
        }
        rank => (holds_text && is_first || is_one_of(heading, &["name"])).then_some(rank + 1),
    }
}

/// Unreal heads the names with `---`.
pub(super) fn is_dashes(text: &str) -> bool {
    !text.is_empty() && text.chars().all(|c| matches!(c, '-' | '–' | '—'))
}

/// Whether a column beside a `Value`, with `numbers` in so many `rows`, makes a stat sheet.
pub(super) fn is_stat(heading: &str, numbers: usize, rows: usize) -> bool {
    2 * numbers >= rows && !is_one_of(heading, ABOUT_VALUE) && !is_commented_out(heading)
}

pub(super) fn is_commented_out(heading: &str) -> bool {
    heading.starts_with('#') || heading.starts_with("//")
}
