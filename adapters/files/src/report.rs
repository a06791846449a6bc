//! Errors and warnings, and where they point.

use std::cmp::Ordering;
use std::fmt;
use std::path::Path;
use std::sync::Arc;

use crate::limits;

/// A file, and mostly a line in it. It prints as `file:line`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    file: Arc<Path>,
    line: Option<usize>,
}

impl Place {
    pub(crate) fn whole(file: &Path) -> Self {
        Self { file: file.into(), line: None }
    }

    pub(crate) fn at(&self, line: usize) -> Self {
        Self { file: self.file.clone(), line: Some(line) }
    }

    /// The file, as it was named.
    pub fn file(&self) -> &Path {
        &self.file
    }

    /// The line, counted from 1, or `None` for the whole file.
    pub fn line(&self) -> Option<usize> {
        self.line
    }

    pub(crate) fn error(&self, kind: ErrorKind, cause: impl Into<String>) -> FileError {
        FileError { place: self.clone(), kind, cause: cause.into() }
    }

    pub(crate) fn unreadable(&self, error: &std::io::Error) -> FileError {
        self.error(ErrorKind::Io(error.kind()), format!("cannot be read: {error}"))
    }

    pub(crate) fn malformed(&self, cause: impl Into<String>) -> FileError {
        self.error(ErrorKind::Malformed, cause)
    }

    /// Refuses a `count` of `what` that is past its `limit`.
    pub(crate) fn within(&self, count: usize, limit: usize, what: &str) -> Result<(), FileError> {
        if count > limit {
            return Err(self.error(ErrorKind::TooLarge, format!("more than {limit} {what}")));
        }
        Ok(())
    }

    pub(crate) fn warning(&self, cause: impl Into<String>) -> Warning {
        Warning { place: self.clone(), cause: cause.into() }
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.file.display().fmt(f)?;
        self.line.map_or(Ok(()), |line| write!(f, ":{line}"))
    }
}

/// The sort of a [`FileError`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The operating system could not give the file.
    Io(std::io::ErrorKind),
    /// The file is not text, or breaks the rules of its format.
    Malformed,
    /// The file can be read in two ways.
    Ambiguous,
    /// The input is past one of the [`limits`](crate::limits).
    TooLarge,
}

/// Why a file was refused. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{place}: {cause}")]
#[non_exhaustive]
pub struct FileError {
    /// Where the fault is.
    pub place: Place,
    /// The sort of fault.
    pub kind: ErrorKind,
    /// What is wrong, and mostly the cure.
    pub cause: String,
}

/// Something that was skipped, merged or assumed. It prints as `file:line: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Warning {
    /// Where it is.
    pub place: Place,
    /// What was found, and what was made of it.
    pub cause: String,
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.place, self.cause)
    }
}

/// The warnings of one read, up to their limit.
#[derive(Default)]
pub(crate) struct Warnings(pub(crate) Vec<Warning>);

impl Warnings {
    pub(crate) fn push(&mut self, warning: Warning) {
        match self.0.len().cmp(&limits::WARNINGS) {
            Ordering::Less => self.0.push(warning),
            Ordering::Equal => self.0.push(warning.place.warning("later warnings are left out")),
            Ordering::Greater => {}
        }
    }
}

/// A file's text inside a message: in backticks, cut short, and with no control characters.
#[derive(Clone, Copy, Debug)]
#[cfg_attr(not(feature = "packs"), allow(unreachable_pub))]
pub struct Quoted<'a>(pub &'a str);

impl fmt::Display for Quoted<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut characters = self.0.chars();
        f.write_str("`")?;
        for character in characters.by_ref().take(120) {
            if character.is_control() {
                character.escape_default().fmt(f)?;
            } else {
                character.fmt(f)?;
            }
        }
        f.write_str(if characters.next().is_some() { "…`" } else { "`" })
    }
}
