//! Tag files to registered tags, and back.

use std::path::Path;

use prowess_files::{IniWriter, Source, TagList};

use super::{ImportError, Loaded};
use crate::tag::{self, Tag, TagTable};

/// Registers the tags and redirects of files and folders, and gives the tags, parents included.
///
/// A tag that already exists, in any ASCII case, is reused. A new one lives as long as the
/// process, so never load a file that a peer sent.
///
/// # Errors
/// If a file is refused, or redirects a name that already leads elsewhere.
pub fn load_tags(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
) -> Result<Loaded<Vec<Tag>>, ImportError> {
    register(&TagList::read(paths)?)
}

/// As [`load_tags`], for files that are already in memory.
///
/// # Errors
/// As [`load_tags`].
pub fn parse_tags(sources: &[Source]) -> Result<Loaded<Vec<Tag>>, ImportError> {
    register(&TagList::parse(sources)?)
}

fn register(list: &TagList) -> Result<Loaded<Vec<Tag>>, ImportError> {
    let tags: Vec<_> = list.tags().iter().map(|tag| (&*tag.name, &*tag.comment)).collect();
    let redirects: Vec<_> = list.redirects().iter().map(|link| (&*link.old, &*link.new)).collect();
    Ok(Loaded { value: tag::add_all(&tags, &redirects)?, warnings: list.warnings().to_vec() })
}

/// Every registered tag and redirect, as the text of Unreal's `DefaultGameplayTags.ini`.
pub fn tags_to_ini() -> String {
    let redirects = tag::redirects();
    to_ini(
        tag::all().iter().map(|known| (known.tag, known.comment)),
        redirects.iter().map(|(old, new)| (&**old, &**new)),
    )
}

impl TagTable {
    /// The table's tags and redirects, as the text of Unreal's `DefaultGameplayTags.ini`.
    pub fn to_ini(&self) -> String {
        to_ini(self.comments(), self.redirects().iter().copied())
    }
}

fn to_ini<'a>(
    tags: impl Iterator<Item = (Tag, &'static str)>,
    redirects: impl Iterator<Item = (&'a str, &'a str)>,
) -> String {
    let mut ini = IniWriter::default();
    tags.for_each(|(tag, comment)| ini.tag(tag.name(), comment));
    redirects.for_each(|(old, new)| ini.redirect(old, new));
    ini.finish()
}
