//! Reads content packs, which are folders of TOML files and sheets, into a tree of plain values.
//!
//! The runtime gives the tree its meaning. Each value keeps its place, so that a mistake can be
//! shown in its file.

mod document;
mod mistake;
mod node;
mod sheet;
mod toml;

use std::path::{Path, PathBuf};

pub use self::mistake::{Mistake, Mistakes};
use crate::report::{FileError, Place};
use crate::source::{self, Format, Source};
// The tree is for the runtime alone, and changes with it.
#[doc(hidden)]
pub use {
    self::document::{Document, Entry},
    self::node::{Key, Node, Span, Value},
    crate::report::Quoted,
};

/// The files of one pack, read but not yet parsed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pack {
    name: String,
    /// What messages put before the name of each file.
    folder: PathBuf,
    files: Vec<Source>,
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"))
}

fn is_sheet(path: &Path) -> bool {
    Format::of(path) == Some(Format::Sheet)
}

fn is_known(path: &Path) -> bool {
    is_toml(path) || is_sheet(path)
}

impl Pack {
    /// A pack whose files come from an asset system or an archive. Each is named from the pack's
    /// folder. One that ends in `.csv` or `.tsv` is a sheet, and any other is TOML.
    pub fn new(name: impl Into<String>, files: impl IntoIterator<Item = Source>) -> Self {
        let name = name.into();
        Self { folder: name.clone().into(), name, files: files.into_iter().collect() }
    }

    /// Reads the `.toml`, `.csv` and `.tsv` files in a folder and in those below it. The pack takes
    /// the folder's name.
    ///
    /// # Errors
    /// If the folder has no such file, one cannot be read, a link leads out of the folder, or the
    /// files are past a [limit](crate::limits).
    pub fn open(folder: impl AsRef<Path>) -> Result<Self, FileError> {
        let (folder, place) = (folder.as_ref(), Place::whole(folder.as_ref()));
        let root = folder.canonicalize().map_err(|error| place.unreadable(&error))?;
        if !root.is_dir() {
            return Err(place.malformed("a pack is a folder; name the one that holds this file"));
        }
        let mut files = source::walk([folder], &is_known, Some(&root))?;
        for file in &mut files {
            file.path = file.path.strip_prefix(folder).unwrap_or(&file.path).into();
        }
        let name = folder.file_name().or(root.file_name()).unwrap_or_default();
        Ok(Self { name: name.to_string_lossy().into(), folder: folder.into(), files })
    }

    /// Whether [`Self::open`] reads a file of this name, which starts from the pack's folder.
    pub fn reads(path: &Path) -> bool {
        is_known(path) && !path.iter().any(source::is_scratch)
    }

    /// The name by which saves and messages know it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its files, each named from the pack's folder.
    pub fn files(&self) -> &[Source] {
        &self.files
    }
}
