//! All the files of some packs, parsed.

use std::ops::Range;

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::mistake::{File, Mistake, Mistakes};
use super::node::{Key, Node, Span};
use super::{Pack, is_sheet, sheet, toml};
use crate::limits;
use crate::report::{ErrorKind, FileError, Place, Warning, Warnings};
use crate::source::{self, Source};
use crate::text::Text;

/// A key at the top of a TOML file, or a sheet's row as if it were one.
#[derive(Debug)]
pub struct Entry {
    /// The place of its pack in the load.
    pub pack: usize,
    /// Such as `effect` or `tags`.
    pub section: Key,
    /// For most sections, a table of definitions by their names.
    pub node: Node,
    /// Whether it is a row, whose columns may be fields as well as arguments.
    pub is_row: bool,
}

/// What some packs hold, with the text that a mistake is shown in.
#[derive(Debug)]
pub struct Document {
    files: Vec<File>,
    entries: Vec<Entry>,
    warnings: Vec<Warning>,
}

/// What a reader of one file has found.
#[derive(Default)]
pub(super) struct Found {
    /// The number of the file.
    pub(super) file: u32,
    pub(super) entries: Vec<(Key, Node)>,
    pub(super) problems: Vec<(Span, String)>,
    pub(super) errors: Vec<FileError>,
    pub(super) warnings: Warnings,
}

impl Found {
    pub(super) fn is_full(&self) -> bool {
        self.problems.len() + self.errors.len() > limits::MISTAKES
    }
}

impl Document {
    /// Parses every file.
    ///
    /// # Errors
    /// With each mistake in the syntax of any file. Nothing is read past a limit.
    pub fn parse(packs: &[Pack]) -> Result<Self, Mistakes> {
        source::check_size(packs.iter().flat_map(Pack::files))?;
        let mut document = Self { files: Vec::new(), entries: Vec::new(), warnings: Vec::new() };
        let (mut found, mut definitions) = (Found::default(), 0);
        for (index, pack) in packs.iter().enumerate() {
            Place::whole(&pack.folder).within(index + 1, limits::FILES, "packs")?;
            if packs[..index].iter().any(|earlier| earlier.name == pack.name) {
                let cause = "an earlier pack has the same name; rename one of the two folders";
                found.errors.push(Place::whole(&pack.folder).error(ErrorKind::Ambiguous, cause));
            }
            for source in &pack.files {
                let source = Source::new(pack.folder.join(&source.path), &*source.bytes);
                document.read(&source, &mut found);
                let is_row = is_sheet(&source.path);
                for (section, node) in found.entries.drain(..) {
                    definitions += node.entries().map_or(1, <[_]>::len);
                    document.entries.push(Entry { pack: index, section, node, is_row });
                }
                let place = Place::whole(&source.path);
                place.within(definitions, limits::DEFINITIONS, "definitions")?;
            }
        }
        document.warnings = found.warnings.0;
        let errors = found.errors.into_iter().map(|error| document.show(error));
        match document.mistakes_after(errors.collect(), found.problems) {
            Some(mistakes) => Err(mistakes),
            None => Ok(document),
        }
    }

    fn read(&mut self, source: &Source, found: &mut Found) {
        if found.is_full() {
            return;
        }
        let mut text = match Text::decode(source, &mut found.warnings) {
            Ok(text) => text,
            Err(error) => return found.errors.push(error),
        };
        // Some programs save `ü` as two characters, and a name must match however it was saved.
        if !is_nfc(&text.body) {
            text.body = text.body.nfc().collect();
        }
        found.file = self.files.len() as u32;
        let file = File::new(text);
        if is_sheet(&source.path) {
            sheet::read(&file, found);
        } else {
            toml::read(&file.text.body, found);
        }
        self.files.push(file);
    }

    fn show(&self, error: FileError) -> Mistake {
        let file = self.files.iter().find(|file| file.text.file.file() == error.place.file());
        match (file, error.place.line()) {
            (Some(file), Some(line)) => file.mistake(file.line(line), error.cause),
            _ => error.into(),
        }
    }

    /// The entries, pack by pack.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// What was assumed, such as a file's encoding.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The file and the line of a span.
    pub fn place(&self, span: Span) -> Place {
        self.files[span.file as usize].place(span.bytes().start)
    }

    /// The span of some `bytes` of a node's text. Where the file has escapes, it is the whole node's.
    pub fn part(&self, node: &Node, bytes: Range<usize>) -> Span {
        let written = self.files[node.span.file as usize].text.body.get(node.span.bytes());
        let (Some(written), Some(text)) = (written, node.text()) else { return node.span };
        // The text stands before as many as three quotes.
        let start = (0..=3).find_map(|quotes| {
            let start = written.len().checked_sub(text.len() + quotes)?;
            written.get(start..)?.starts_with(text).then_some(node.span.bytes().start + start)
        });
        start.map_or(node.span, |at| Span::new(node.span.file, at + bytes.start..at + bytes.end))
    }

    /// Shows each problem in its file, in the order of the files. `None` if there are none.
    pub fn mistakes(&self, problems: Vec<(Span, String)>) -> Option<Mistakes> {
        self.mistakes_after(Vec::new(), problems)
    }

    fn mistakes_after(
        &self,
        mut mistakes: Vec<Mistake>,
        mut problems: Vec<(Span, String)>,
    ) -> Option<Mistakes> {
        let is_cut = mistakes.len() + problems.len() > limits::MISTAKES;
        problems.sort();
        problems.dedup();
        let shown = problems.into_iter().take(limits::MISTAKES);
        mistakes.extend(
            shown.map(|(span, cause)| self.files[span.file as usize].mistake(span.bytes(), cause)),
        );
        mistakes.truncate(limits::MISTAKES);
        (!mistakes.is_empty()).then_some(Mistakes { mistakes, is_cut })
    }
}
