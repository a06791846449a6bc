//! Curve tables, value tables and stat sheets.

mod curve;
mod field;
mod header;
mod heading;
mod json;
pub(crate) mod number;
mod sheet;
mod stat_header;
mod stat_sheet;
mod stats;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use self::curve::Interpolation;
use crate::limits;
use crate::report::{ErrorKind, FileError, Place, Quoted, Warning, Warnings};
use crate::source::{self, Format, Source};
use crate::text::{Text, is_one_of, trim};

/// The level of the one key of a plain value.
const PLAIN_LEVEL: f32 = 1.0;

/// A row of a [`TuningTable`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TuningRow {
    /// The name. No other row has it, whatever the ASCII case.
    pub name: String,
    /// Finite `(level, value)` keys at rising levels. A plain value is one key at level 1.
    pub keys: Vec<(f32, f32)>,
    /// How the value goes from one key to the next.
    pub interpolation: Interpolation,
    /// Where the row is.
    pub place: Place,
}

/// The rows of some curve tables, value tables and stat sheets.
#[derive(Clone, Debug)]
pub struct TuningTable {
    rows: Vec<TuningRow>,
    warnings: Vec<Warning>,
    files: Vec<PathBuf>,
}

impl TuningTable {
    /// Reads files, and all `.csv`, `.tsv` and `.json` files in and below folders.
    ///
    /// # Errors
    /// At the first file that is unreadable, wrong, ambiguous, empty or past a limit.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, FileError> {
        Self::parse(&Source::open_tuning(paths)?)
    }

    /// Reads files that are already in memory.
    ///
    /// # Errors
    /// At the first file that is wrong, ambiguous, empty or past a limit.
    pub fn parse(sources: &[Source]) -> Result<Self, FileError> {
        source::check_size(sources)?;
        let mut found = Found::default();
        for source in sources {
            let text = Text::decode(source, &mut found.warnings)?;
            let before = found.rows.len();
            match text.format {
                Format::Sheet => sheet::read(&text, &mut found)?,
                Format::Json => json::read(&text, &mut found)?,
                Format::Ini => return Err(text.file.malformed("tuning is read from CSV or JSON")),
            }
            // This is also how a file looks while an editor is saving it.
            if found.rows.len() == before {
                return Err(text.file.malformed("the table has no rows"));
            }
        }
        let files = sources.iter().map(|source| source.path.clone()).collect();
        Ok(Self { rows: found.rows, warnings: found.warnings.0, files })
    }

    /// Every row, in the files' order.
    pub fn rows(&self) -> &[TuningRow] {
        &self.rows
    }

    /// What was skipped or assumed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The files that were read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }
}

#[derive(Default)]
struct Found {
    rows: Vec<TuningRow>,
    /// Each row's position, by its lower-cased name.
    positions: HashMap<String, usize>,
    warnings: Warnings,
}

impl Found {
    fn add(
        &mut self,
        name: &str,
        mut keys: Vec<(f32, f32)>,
        interpolation: Interpolation,
        place: Place,
    ) -> Result<(), FileError> {
        let name = trim(name);
        let row = Quoted(name);
        place.within(name.len(), limits::NAME_BYTES, "bytes in a row's name")?;
        place.within(self.rows.len() + 1, limits::ROWS, "rows")?;
        if name.is_empty() {
            return Err(place.malformed("the row has no name"));
        }
        if name.contains(char::is_control) || name.starts_with('#') {
            return Err(place.malformed(format!("{row} is not a name for a row")));
        }
        if keys.is_empty() {
            return Err(place.malformed(format!("row {row} has no values")));
        }
        keys.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(pair) = keys.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            let cause = format!("row {row} has two values at level {}", pair[0].0);
            return Err(place.error(ErrorKind::Ambiguous, cause));
        }
        if let Some(first) = self.positions.insert(name.to_ascii_lowercase(), self.rows.len()) {
            let cause = format!("row {row} is also at {}; keep one", self.rows[first].place);
            return Err(place.error(ErrorKind::Ambiguous, cause));
        }
        self.rows.push(TuningRow { name: name.into(), keys, interpolation, place });
        Ok(())
    }

    fn add_value(&mut self, name: &str, value: f32, place: Place) -> Result<(), FileError> {
        self.add(name, vec![(PLAIN_LEVEL, value)], Interpolation::Linear, place)
    }

    /// Whether a row is left out, as a subheading or a total. `cells` has each of its values
    /// beside the sum of those above it.
    fn skips(&mut self, name: &str, cells: &[(f32, f32)], place: &Place) -> bool {
        let is_sum = |&(value, sum): &(f32, f32)| (value - sum).abs() <= value.abs() * 0.01;
        let row = Quoted(name);
        let (skips, cause) = if cells.is_empty() {
            (true, format!("skipped {row}: it has no values"))
        } else if !says_total(name) {
            return false;
        } else if cells.iter().all(is_sum) {
            (true, format!("skipped {row}: it sums the rows above"))
        } else {
            (false, format!("{row} does not sum the rows above, so it is a row"))
        };
        self.warnings.push(place.warning(cause));
        skips
    }
}

fn says_total(name: &str) -> bool {
    is_one_of(name, &["total", "totals", "sum", "grandtotal"])
}

fn gap(row: &str, level: f32, place: &Place) -> Warning {
    let row = Quoted(row);
    place
        .warning(format!("row {row} is empty at level {level}, so its other levels give the value"))
}
