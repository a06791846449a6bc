//! Tuning tables to a [`Tuning`], once or after each edit.

use std::path::{Path, PathBuf};

use prowess_files::{FileError, Source, TuningTable};

use super::{ImportError, Loaded};
use crate::tuning::{Interpolation, Tuning};

/// Reads the curve tables, value tables and stat sheets of files and folders as one [`Tuning`].
///
/// # Errors
/// If a file is refused, or two rows have one name.
pub fn load_tuning(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<Loaded<Tuning>, ImportError> {
    parse_tuning(&Source::open_tuning(paths)?)
}

/// As [`load_tuning`], for files that are already in memory.
///
/// # Errors
/// As [`load_tuning`].
pub fn parse_tuning(sources: &[Source]) -> Result<Loaded<Tuning>, ImportError> {
    let table = TuningTable::parse(sources)?;
    let value = Tuning::from_rows(table.rows().iter().map(|row| {
        let interpolation = match row.interpolation {
            prowess_files::Interpolation::Linear => Interpolation::Linear,
            prowess_files::Interpolation::Constant => Interpolation::Constant,
            prowess_files::Interpolation::Cubic => Interpolation::Cubic,
        };
        (row.name.clone(), row.keys.clone(), interpolation)
    }))?;
    Ok(Loaded { value, warnings: table.warnings().to_vec() })
}

/// Notices edits to tuning files.
///
/// It has no thread or clock. It compares the files' bytes when it is polled, so it misses no
/// edit, however quick, and works on any file system.
#[derive(Clone, Debug)]
pub struct TuningWatcher {
    paths: Vec<PathBuf>,
    seen: Option<Result<Vec<Source>, FileError>>,
}

impl TuningWatcher {
    /// Watches files, and the files that folders hold now or later.
    pub fn new(paths: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { paths: paths.into_iter().map(Into::into).collect(), seen: None }
    }

    /// The files' tuning or their error, on the first call and then once after each change.
    ///
    /// Each call reads the files, so call it a few times a second rather than every tick.
    pub fn poll(&mut self) -> Option<Result<Loaded<Tuning>, ImportError>> {
        let now = Source::open_tuning(&self.paths);
        if self.seen.as_ref() == Some(&now) {
            return None;
        }
        Some(match self.seen.insert(now) {
            Ok(sources) => parse_tuning(sources),
            Err(error) => Err(error.clone().into()),
        })
    }
}
