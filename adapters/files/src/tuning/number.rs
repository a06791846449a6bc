//! Numbers as spreadsheets show them.

use crate::report::{ErrorKind, FileError, Place, Quoted, Warnings};
use crate::text::{is_one_of, trim};

/// A cell with its sign, percent sign and grouping spaces taken off.
struct Parts {
    negative: bool,
    percent: bool,
    /// Digits, points and commas.
    digits: String,
    exponent: i16,
}

/// What the points and commas of one cell can mean.
#[derive(Clone, Copy)]
enum Marks {
    None,
    /// The cell itself shows which mark is the decimal one: `1.5`, `1,234.5`, `1,234,567`.
    Decimal(char),
    /// This mark may be decimal, or may group thousands: `1,234`.
    Either(char),
}

const fn other(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

impl Parts {
    fn split(cell: &str) -> Option<Self> {
        // Input methods for Chinese and Japanese type full-width forms.
        let narrow = |c| match c {
            '−' | '–' => '-',
            '！'..='～' => char::from_u32(u32::from(c) - 0xfee0).unwrap_or(c),
            _ => c,
        };
        let cell: String = trim(cell).chars().map(narrow).collect();
        let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
        let negated = bracketed.or(cell.strip_prefix('-')).or(cell.strip_suffix('-'));
        let unsigned = negated.or(cell.strip_prefix('+')).unwrap_or(&cell);
        let hundredths = unsigned.strip_suffix('%');
        let plain = trim(hundredths.unwrap_or(unsigned));
        let (mantissa, exponent) = plain.split_once(['e', 'E']).unwrap_or((plain, "0"));

        let (whole, fraction) =
            mantissa.split_at(mantissa.find(['.', ',']).unwrap_or(mantissa.len()));
        let digits = ungroup(whole, &[' ', '\u{a0}', '\u{202f}', '\'', '’'])? + fraction;
        let valid = digits.contains(|c: char| c.is_ascii_digit())
            && digits.bytes().all(|byte| matches!(byte, b'0'..=b'9' | b'.' | b','));
        valid.then_some(Self {
            negative: negated.is_some(),
            percent: hundredths.is_some(),
            digits,
            exponent: exponent.parse().ok()?,
        })
    }

    fn marks(&self) -> Option<Marks> {
        let Some(last) = self.digits.chars().rfind(|c| !c.is_ascii_digit()) else {
            return Some(Marks::None);
        };
        match [last, other(last)].map(|decimal| self.with_decimal(decimal).is_some()) {
            [true, true] if self.exponent == 0 => Some(Marks::Either(last)),
            [true, _] => Some(Marks::Decimal(last)),
            [false, true] => Some(Marks::Decimal(other(last))),
            [false, false] => None,
        }
    }

    fn with_decimal(&self, mark: char) -> Option<f32> {
        let (whole, fraction) = self.digits.split_once(mark).unwrap_or((&self.digits, ""));
        let whole = ungroup(whole, &[other(mark)])?;
        let exponent = i32::from(self.exponent) - 2 * i32::from(self.percent);
        let size: f32 = format!("0{whole}.{fraction}e{exponent}").parse().ok()?;
        // Adding zero turns -0.0 into 0.0.
        Some(if self.negative { -size } else { size } + 0.0)
    }
}

/// Takes out `marks`, if they stand between thousands.
fn ungroup(whole: &str, marks: &[char]) -> Option<String> {
    let Some((first, rest)) = whole.split_once(marks) else { return Some(whole.into()) };
    let grouped = (1..=3).contains(&first.len())
        && !first.starts_with('0')
        && rest.split(marks).all(|group| group.len() == 3);
    grouped.then(|| whole.replace(marks, ""))
}

pub(crate) fn is_number(cell: &str) -> bool {
    Parts::split(cell).is_some_and(|parts| parts.marks().is_some())
}

/// Whether there are several numbers, each above the last, with either mark as the decimal one.
pub(super) fn rises(cells: &[&str]) -> bool {
    let rises_with = |mark| {
        let values = cells.iter().map(|cell| Parts::split(cell)?.with_decimal(mark));
        values.collect::<Option<Vec<_>>>().is_some_and(|values| values.is_sorted_by(|a, b| a < b))
    };
    cells.len() > 1 && (rises_with('.') || rises_with(','))
}

/// What a cell holds, where it need not be a number.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Content {
    /// Nothing, or a word for it: `-`, `None`.
    Blank,
    Number,
    /// Likely meant as a number: `1O`, `6 m`, `#DIV/0!`, or a struct that is not closed.
    Garbled,
    Text,
}

impl Content {
    pub(super) fn of(cell: &str) -> Self {
        let cell = trim(cell);
        let is_failed_formula = cell.starts_with('#')
            && (cell.ends_with(['!', '?', '#']) || cell == "#N/A")
            || is_one_of(cell, &["nan", "inf", "infinity"]);
        let mut signs = cell.chars().filter(|c| c.is_alphanumeric());
        let is_mostly_digits = signs.next().is_some_and(char::is_numeric)
            && signs.filter(|c| c.is_alphabetic()).nth(3).is_none();
        if is_mostly_digits && is_number(cell) {
            Self::Number
        } else if is_mostly_digits
            || is_failed_formula
            || cell.starts_with('=')
            || (cell.starts_with('(') && cell.contains('='))
        {
            Self::Garbled
        } else if cell.chars().all(|c| "-–—".contains(c))
            || is_one_of(cell, &["none", "null", "na"])
        {
            Self::Blank
        } else {
            Self::Text
        }
    }
}

/// How many cells of a column are numbers, and how many are something else.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub(super) numbers: usize,
    pub(super) others: usize,
}

impl Tally {
    pub(super) fn count(&mut self, content: Content) {
        self.numbers += usize::from(content == Content::Number);
        self.others += usize::from(matches!(content, Content::Garbled | Content::Text));
    }

    pub(super) fn is_numeric(self) -> bool {
        self.numbers > 0 && self.numbers >= self.others
    }
}

/// How one file writes its decimals.
pub(crate) struct Notation {
    /// The separator of its cells.
    separator: char,
    shows_point: bool,
    shows_comma: bool,
}

impl Notation {
    /// That of JSON and of Unreal's structs.
    pub(super) const PLAIN: Self = Self::new(',');

    pub(crate) const fn new(separator: char) -> Self {
        Self { separator, shows_point: false, shows_comma: false }
    }

    /// Learns from a cell. All cells are shown before any is read.
    pub(crate) fn observe(&mut self, cell: &str) {
        if let Some(Marks::Decimal(mark)) = Parts::split(cell).and_then(|parts| parts.marks()) {
            self.shows_point |= mark == '.';
            self.shows_comma |= mark == ',';
        }
    }

    /// Reads a cell of `row`.
    pub(crate) fn read(
        &self,
        cell: &str,
        row: &str,
        place: &Place,
        warnings: &mut Warnings,
    ) -> Result<f32, FileError> {
        let about = |what: &str| format!("{} in row {} {what}", Quoted(cell), Quoted(row));
        let invalid = || place.malformed(about("is not a number"));
        let parts = Parts::split(cell).ok_or_else(invalid)?;
        let mut assumed = parts.percent;
        let decimal = match parts.marks().ok_or_else(invalid)? {
            Marks::None => '.',
            Marks::Decimal(mark) => mark,
            Marks::Either(mark) => match (self.shows_point, self.shows_comma, self.separator, mark)
            {
                (true, false, ..) | (false, false, ',', '.') => '.',
                (false, true, ';', _) | (false, true, _, ',') | (false, false, ';', ',') => ',',
                // Tabs say nothing about the language that the file was saved in.
                (false, shows_comma, '\t' | '|', '.') => {
                    assumed = true;
                    if shows_comma { ',' } else { '.' }
                }
                _ => {
                    let (digits, whole) = (&parts.digits, parts.digits.replace(mark, ""));
                    let cure =
                        format!("write `{whole}` for the first, or `{digits}0` for the second");
                    let cause = about(&format!("may be thousands or a decimal; {cure}"));
                    return Err(place.error(ErrorKind::Ambiguous, cause));
                }
            },
        };
        let value = parts.with_decimal(decimal).ok_or_else(invalid)?;
        if !value.is_finite() {
            return Err(place.malformed(about("is too large")));
        }
        if assumed {
            warnings.push(place.warning(about(&format!("is read as {value}"))));
        }
        Ok(value)
    }
}
