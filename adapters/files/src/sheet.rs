//! Splits CSV and its kin into rows of cells, below a header that the caller recognises.

use csv::{ReaderBuilder, StringRecord};

use crate::limits;
use crate::report::{FileError, Place};
use crate::text::{Text, count_lines, trim};

/// In the order of trial: a file with semicolons may hold commas in its numbers.
pub(crate) const SEPARATORS: [char; 4] = ['\t', ';', ',', '|'];

/// The 100 rows that are searched for the header, and one that shows what it heads.
const TOP_ROWS: usize = 101;

/// A row that is not blank.
pub(crate) struct Record {
    pub(crate) place: Place,
    cells: StringRecord,
}

impl Record {
    /// The trimmed cell, which is empty past the end of the row.
    pub(crate) fn cell(&self, column: usize) -> &str {
        trim(self.cells.get(column).unwrap_or(""))
    }

    /// The cells that are not empty, with their columns.
    pub(crate) fn filled(&self) -> impl Iterator<Item = (usize, &str)> + Clone {
        (0..self.width()).map(|column| (column, self.cell(column))).filter(|(_, c)| !c.is_empty())
    }

    /// The number of cells, empty ones included.
    pub(crate) fn width(&self) -> usize {
        self.cells.len()
    }

    /// Whether it is only a line drawn with dashes or the like.
    pub(crate) fn is_rule(&self) -> bool {
        self.filled().all(|(_, cell)| cell.chars().all(|c| "-=_:".contains(c)))
    }

    pub(crate) fn is_comment(&self) -> bool {
        let first = self.cell(0);
        // `#REF!` and `#NAME?` are a spreadsheet's broken formulas.
        let broken = first == "#N/A" || (first.ends_with(['!', '?']) && !first.contains(' '));
        (first.starts_with('#') && !broken) || first.starts_with("//")
    }
}

/// A file as split by one separator.
pub(crate) struct Sheet<'a> {
    pub(crate) separator: char,
    file: &'a Place,
    body: String,
}

impl<'a> Sheet<'a> {
    /// Finds the separator under which `find` sees a header among the top rows.
    ///
    /// If none does, the error is that of the separator that splits the top rows most.
    pub(crate) fn open<H>(
        text: &'a Text,
        find: impl Fn(&[Record]) -> Result<H, FileError>,
    ) -> Result<(Self, H), FileError> {
        let (body, separators) = match declared_separator(&text.body) {
            Some((separator, rest)) => (rest, vec![separator]),
            None => (&*text.body, SEPARATORS.to_vec()),
        };
        let mut likeliest = (0, text.file.malformed("the file is empty"));
        for separator in separators {
            let top_lines = body.lines().take(TOP_ROWS).filter(|line| !trim(line).is_empty());
            let fit: usize = top_lines.map(|line| 1 + usize::from(line.contains(separator))).sum();
            let attempt = || {
                let body = tidy_quotes(body, separator, &text.file)?;
                let sheet = Self { separator, file: &text.file, body };
                let top: Vec<_> = sheet.records().take(TOP_ROWS).collect::<Result<_, _>>()?;
                let header = find(&top)?;
                Ok((sheet, header))
            };
            match attempt() {
                Ok(found) => return Ok(found),
                Err(error) if fit > likeliest.0 => likeliest = (fit, error),
                Err(_) => {}
            }
        }
        Err(likeliest.1)
    }

    pub(crate) fn records(&self) -> impl Iterator<Item = Result<Record, FileError>> {
        let reader = ReaderBuilder::new()
            .delimiter(self.separator as u8)
            .has_headers(false)
            .flexible(true)
            .from_reader(self.body.as_bytes());
        let records = reader.into_records().map(|cells| -> Result<Record, FileError> {
            let cells = cells.map_err(|error| self.file.malformed(error.to_string()))?;
            let start = cells.position().expect("a reader gives positions");
            // A position lies before the empty lines that the reader skipped.
            let skipped = self.body.bytes().skip(start.byte() as usize).take_while(|&b| b == b'\n');
            let place = self.file.at(start.line() as usize + skipped.count());
            place.within(cells.len(), limits::COLUMNS, "columns")?;
            Ok(Record { place, cells })
        });
        let is_blank = |record: &Record| record.filled().next().is_none();
        records.filter(move |record| !record.as_ref().is_ok_and(is_blank))
    }
}

/// Reads Excel's `sep=;` line. The rest keeps that line's end, so lines keep their numbers.
fn declared_separator(body: &str) -> Option<(char, &str)> {
    let (first, rest) = body.split_at(body.find('\n')?);
    let (key, value) = first.trim_matches('"').split_once('=')?;
    let separator = value.chars().next().filter(|c| *c == '\t' || c.is_ascii_punctuation())?;
    key.eq_ignore_ascii_case("sep").then_some((separator, rest))
}

/// Guards against two ways in which the `csv` crate would misread in silence: it takes a quote
/// after a space as plain text, and lets an unclosed quote swallow the rows below.
fn tidy_quotes(body: &str, separator: char, file: &Place) -> Result<String, FileError> {
    let is_padding = |c: char| c.is_whitespace() && c != separator && c != '\n';
    let ends = [separator, '\n'];
    let mut tidy = String::with_capacity(body.len());
    let mut rest = body;
    while !rest.is_empty() {
        rest = rest.trim_start_matches(is_padding);
        let mut quoted = 0;
        if rest.starts_with('"') {
            let closed = quoted_length(rest).filter(|&length| {
                let after = rest[length..].trim_start_matches(is_padding);
                after.is_empty() || after.starts_with(ends) || !rest[..length].contains('\n')
            });
            quoted = closed.ok_or_else(|| {
                file.at(1 + count_lines(&tidy)).malformed("a quote is opened and never closed")
            })?;
        }
        let end = rest[quoted..].find(ends).map_or(rest.len(), |end| quoted + end + 1);
        tidy.push_str(&rest[..end]);
        rest = &rest[end..];
    }
    Ok(tidy)
}

/// The length of the quoted text that `text` starts with, in which `""` is one quote.
fn quoted_length(text: &str) -> Option<usize> {
    let mut length = 0;
    while text[length..].starts_with('"') {
        length += text[length + 1..].find('"')? + 2;
    }
    Some(length)
}
