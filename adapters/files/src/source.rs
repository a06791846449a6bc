//! Gets the bytes of files and folders.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::limits;
use crate::report::{FileError, Place};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Ini,
    Sheet,
    Json,
}

impl Format {
    pub(crate) fn of(path: &Path) -> Option<Self> {
        match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "ini" => Some(Self::Ini),
            "csv" | "tsv" => Some(Self::Sheet),
            "json" => Some(Self::Json),
            _ => None,
        }
    }

    /// The format of a file whose name does not give one.
    pub(crate) fn of_text(body: &str) -> Self {
        let is_ini = |line: &str| {
            line.trim_start().starts_with("[/Script/") || line.contains("GameplayTagList=")
        };
        let body = body.trim();
        if body.starts_with('{') {
            Self::Json
        } else if body.lines().any(is_ini) {
            Self::Ini
        } else if body.starts_with('[') && body.ends_with(']') {
            Self::Json
        } else {
            Self::Sheet
        }
    }
}

/// A file's name and bytes, for files that come from an asset system rather than a path.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    pub(crate) path: PathBuf,
    pub(crate) bytes: Vec<u8>,
}

impl Source {
    /// `name` shows in messages, and its extension gives the format. Without a known extension,
    /// the text gives it.
    pub fn new(name: impl Into<PathBuf>, bytes: impl Into<Vec<u8>>) -> Self {
        Self { path: name.into(), bytes: bytes.into() }
    }

    /// The files that [`TuningTable::read`](crate::TuningTable::read) would read, not yet parsed.
    ///
    /// # Errors
    /// If one cannot be read, or they are past a limit.
    pub fn open_tuning(
        paths: impl IntoIterator<Item = impl AsRef<Path>>,
    ) -> Result<Vec<Self>, FileError> {
        open(paths, &[Format::Sheet, Format::Json])
    }

    /// Its name.
    pub fn name(&self) -> &Path {
        &self.path
    }

    /// Its bytes, as they were read.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }
}

/// Refuses sources that are too many or too large together.
pub(crate) fn check_size<'a>(
    sources: impl IntoIterator<Item = &'a Source>,
) -> Result<(), FileError> {
    let mut size = Size::default();
    sources.into_iter().try_for_each(|source| size.add(source))
}

#[derive(Default)]
struct Size {
    files: usize,
    bytes: usize,
}

impl Size {
    fn add(&mut self, source: &Source) -> Result<(), FileError> {
        self.files += 1;
        self.bytes += source.bytes.len();
        let place = Place::whole(&source.path);
        place.within(self.files, limits::FILES, "files")?;
        place.within(self.bytes, limits::BYTES, "bytes of input")
    }
}

/// Reads each file once. A folder gives its files of the `wanted` formats, sorted by name.
pub(crate) fn open(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    wanted: &[Format],
) -> Result<Vec<Source>, FileError> {
    let is_wanted = |path: &Path| Format::of(path).is_some_and(|format| wanted.contains(&format));
    walk(paths, &is_wanted, None)
}

/// As [`open`]. With a `root`, which is canonical, only plain files within it may be read.
pub(crate) fn walk(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    is_wanted: &dyn Fn(&Path) -> bool,
    root: Option<&Path>,
) -> Result<Vec<Source>, FileError> {
    let (seen, size, found) = Default::default();
    let mut walk = Walk { is_wanted, root, seen, met: 0, size, found };
    for path in paths {
        let (path, met) = (path.as_ref(), walk.met);
        walk.visit(path, 0)?;
        if walk.met == met {
            return Err(Place::whole(path).malformed("the folder has no file of a known format"));
        }
    }
    Ok(walk.found)
}

struct Walk<'a> {
    is_wanted: &'a dyn Fn(&Path) -> bool,
    root: Option<&'a Path>,
    seen: HashSet<PathBuf>,
    /// Counts files, and whatever is met again.
    met: usize,
    size: Size,
    found: Vec<Source>,
}

impl Walk<'_> {
    fn visit(&mut self, path: &Path, depth: usize) -> Result<(), FileError> {
        let place = Place::whole(path);
        let failed = |error| place.unreadable(&error);
        if let Some(root) = self.root {
            if !path.canonicalize().map_err(failed)?.starts_with(root) {
                return Err(place.malformed("this link leads out of the pack; copy the file in"));
            }
            if !path.is_dir() && !path.is_file() {
                return Err(place.malformed("this is not a plain file"));
            }
        }
        // This also ends a loop of links. A pipe has no canonical path.
        if !self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.into())) {
            self.met += 1;
            return Ok(());
        }
        if !path.is_dir() {
            self.met += 1;
            let mut bytes = Vec::new();
            let room = limits::BYTES - self.size.bytes;
            let file = File::open(path).map_err(failed)?;
            file.take(room as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
            let source = Source::new(path, bytes);
            self.size.add(&source)?;
            self.found.push(source);
            return Ok(());
        }

        place.within(depth, limits::FOLDER_DEPTH, "levels of folders")?;
        let entries = fs::read_dir(path).map_err(failed)?.map(|entry| Ok(entry?.path()));
        let mut children = entries.collect::<io::Result<Vec<_>>>().map_err(failed)?;
        children.retain(|child| self.wants(child));
        // Files come before folders, as Unreal reads `DefaultGameplayTags.ini` before `Tags/`.
        children.sort_by_cached_key(|child| (child.is_dir(), child.clone()));
        children.iter().try_for_each(|child| self.visit(child, depth + 1))
    }

    fn wants(&self, path: &Path) -> bool {
        !path.file_name().is_some_and(is_scratch) && ((self.is_wanted)(path) || path.is_dir())
    }
}

/// Editors and spreadsheets keep locks and backups beside an open file.
pub(crate) fn is_scratch(name: &std::ffi::OsStr) -> bool {
    name.to_string_lossy().starts_with(['.', '~'])
}
