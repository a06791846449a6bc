//! The readers of designers' files, and the tuning that they give.
//!
//! A binary of its own: a tuning must have every row that any declaration in the binary reads.

mod curves;
mod folders;
mod invariants;
mod limits;
mod loading;
mod properties;
mod stats;
mod tag_ini;
mod tag_tables;
mod tuning;

use std::path::PathBuf;

use prowess_files::{FileError, Source, TagList, TuningTable, Warning};

fn fixture(name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "fixtures", "files", name].iter().collect()
}

fn tags(name: &str, bytes: impl Into<Vec<u8>>) -> Result<TagList, FileError> {
    TagList::parse(&[Source::new(name, bytes)])
}

fn tuning(name: &str, bytes: impl Into<Vec<u8>>) -> Result<TuningTable, FileError> {
    TuningTable::parse(&[Source::new(name, bytes)])
}

/// The names that the files list, without implied parents.
fn listed(list: &TagList) -> Vec<&str> {
    list.tags().iter().filter(|tag| tag.listed).map(|tag| &*tag.name).collect()
}

fn warned_lines(warnings: &[Warning]) -> Vec<usize> {
    warnings.iter().filter_map(|warning| warning.place.line()).collect()
}

#[track_caller]
fn assert_refused<T: std::fmt::Debug>(result: Result<T, FileError>, line: usize, cause: &str) {
    let error = result.unwrap_err();
    assert!(error.place.line() == Some(line) && error.cause.contains(cause), "{error}");
}
