//! Mistakes in packs, each shown in its line.

use std::fmt;
use std::ops::Range;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};

use crate::report::{FileError, Place};
use crate::text::Text;

/// How many bytes of a long line are shown on each side of a mistake's start.
const CONTEXT: usize = 400;

/// A file's text, with the start of each line.
pub(super) struct File {
    pub(super) text: Text,
    starts: Vec<usize>,
}

impl fmt::Debug for File {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.file.fmt(f)
    }
}

impl File {
    pub(super) fn new(text: Text) -> Self {
        let later = text.body.match_indices('\n').map(|(end, _)| end + 1);
        Self { starts: [0].into_iter().chain(later).collect(), text }
    }

    fn line_at(&self, byte: usize) -> usize {
        self.starts.partition_point(|&start| start <= byte)
    }

    pub(super) fn place(&self, byte: usize) -> Place {
        self.text.file.at(self.line_at(byte))
    }

    /// The bytes of a line, without its end. Lines count from 1.
    pub(super) fn line(&self, line: usize) -> Range<usize> {
        let end = self.starts.get(line).map_or(self.text.body.len(), |next| next - 1);
        self.starts.get(line - 1).map_or(end, |&start| start)..end
    }

    /// Only the first line of `bytes` is underlined.
    pub(super) fn mistake(&self, bytes: Range<usize>, cause: String) -> Mistake {
        let body = &self.text.body;
        let start = body.floor_char_boundary(bytes.start);
        let (number, line) = (self.line_at(start), self.line(self.line_at(start)));
        let first = body.floor_char_boundary(line.start.max(start.saturating_sub(CONTEXT)));
        let last = body.floor_char_boundary(line.end.min(start + CONTEXT));
        let end = body.floor_char_boundary(bytes.end.clamp(start, last));
        Mistake {
            place: self.text.file.at(number),
            cause,
            excerpt: body[first..last].into(),
            underlined: start - first..end - first,
        }
    }
}

/// One mistake in a pack. It prints as a compiler's error does, with its line underlined.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mistake {
    place: Place,
    cause: String,
    excerpt: String,
    underlined: Range<usize>,
}

impl Mistake {
    /// The file, and mostly the line.
    pub fn place(&self) -> &Place {
        &self.place
    }

    /// What is wrong, and mostly the cure.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The text that is at fault. It is empty if the fault is a whole file's.
    pub fn underlined(&self) -> &str {
        &self.excerpt[self.underlined.clone()]
    }
}

impl From<FileError> for Mistake {
    fn from(FileError { place, cause, .. }: FileError) -> Self {
        Self { place, cause, excerpt: String::new(), underlined: 0..0 }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let group = match self.place.line().filter(|_| !self.excerpt.is_empty()) {
            Some(line) => Level::ERROR.primary_title(&self.cause).element(
                Snippet::source(&self.excerpt)
                    .line_start(line)
                    .path(self.place.file().to_string_lossy())
                    .annotation(AnnotationKind::Primary.span(self.underlined.clone())),
            ),
            None => annotate_snippets::Group::with_title(
                Level::ERROR.primary_title(format!("{}: {}", self.place, self.cause)),
            ),
        };
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

/// All the mistakes in some packs. `Debug` prints them as `Display` does, so that `unwrap` in a
/// test shows them as they are meant to be read.
#[derive(Clone, PartialEq, Eq)]
pub struct Mistakes {
    pub(super) mistakes: Vec<Mistake>,
    /// Whether there may be more than the limit lets it hold.
    pub(super) is_cut: bool,
}

impl Mistakes {
    /// Each of them. There is at least one.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Mistake> {
        self.mistakes.iter()
    }
}

impl From<FileError> for Mistakes {
    fn from(error: FileError) -> Self {
        Self { mistakes: vec![error.into()], is_cut: false }
    }
}

impl fmt::Display for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().try_for_each(|mistake| write!(f, "{mistake}\n\n"))?;
        match self.mistakes.len() {
            count if self.is_cut => write!(f, "{count} mistakes are shown, and there are more"),
            1 => f.write_str("1 mistake"),
            count => write!(f, "{count} mistakes"),
        }
    }
}

impl fmt::Debug for Mistakes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\n{self}")
    }
}

impl std::error::Error for Mistakes {}
