//! Notices edits to packs.

use std::path::PathBuf;

use prowess_files::FileError;

use super::{Content, Mistakes, Pack};
use crate::files::Loaded;

/// Notices edits to packs, as a [`TuningWatcher`](crate::files::TuningWatcher) does to tuning.
#[derive(Clone, Debug)]
pub struct ContentWatcher {
    folders: Vec<PathBuf>,
    seen: Option<Result<Vec<Pack>, FileError>>,
}

impl ContentWatcher {
    /// Watches these packs, and the files that they hold now or later.
    pub fn new(folders: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { folders: folders.into_iter().map(Into::into).collect(), seen: None }
    }

    /// The content or its mistakes, on the first call and then once after each change.
    ///
    /// Each call reads the files, so call it a few times a second rather than every tick.
    pub fn poll(&mut self) -> Option<Result<Loaded<Content>, Mistakes>> {
        let now = self.folders.iter().map(Pack::open).collect();
        if self.seen.as_ref() == Some(&now) {
            return None;
        }
        Some(match self.seen.insert(now) {
            Ok(packs) => Content::parse(packs.clone()),
            Err(error) => Err(error.clone().into()),
        })
    }
}
