//! Loads designers' tag files and tuning tables while the game runs. Needs the feature `files`.
//!
//! A load is all or nothing: after an error, no tag is added and no value has changed.

mod tags;
mod tuning;

pub use prowess_files::{ErrorKind, FileError, Place, Source, Warning, limits};
pub use tags::{load_tags, parse_tags, tags_to_ini};
pub use tuning::{TuningWatcher, load_tuning, parse_tuning};

use crate::tag::TagError;
use crate::tuning::InvalidTuning;

/// What some files held.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Loaded<T> {
    /// The tags or the tuning.
    pub value: T,
    /// What was skipped, merged or assumed. Show these to the designer.
    pub warnings: Vec<Warning>,
}

/// Why files were not loaded.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ImportError {
    /// A file is unreadable, wrong, ambiguous or past a limit.
    #[error(transparent)]
    File(#[from] FileError),
    /// The files disagree with tags or redirects that are already registered.
    #[error(transparent)]
    Tags(#[from] TagError),
    /// The rows cannot make a [`Tuning`](crate::tuning::Tuning).
    #[error(transparent)]
    Tuning(#[from] InvalidTuning),
}
