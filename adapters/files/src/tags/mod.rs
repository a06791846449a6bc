//! Tag lists: each format gives entries, and `merge` makes one list of them.

mod fields;
mod ini;
mod merge;
mod name;
mod redirect;
mod table;
mod write;

use std::path::{Path, PathBuf};

use crate::report::{FileError, Place, Warning, Warnings};
use crate::source::{self, Format, Source};
use crate::text::Text;

pub use write::IniWriter;

/// A tag of a [`TagList`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TagRow {
    /// The dotted name, with each segment in the first spelling seen.
    pub name: String,
    /// The designer's comment: plain text, which may be empty or span lines.
    pub comment: String,
    /// Whether a file lists it. If not, it is only the parent of a listed tag.
    pub listed: bool,
    /// Whether it is listed as one of Unreal's restricted tags.
    pub restricted: bool,
    /// Whether, being restricted, it allows children that are not.
    pub allows_unrestricted_children: bool,
    /// Where it is first listed, or else first implied.
    pub place: Place,
}

/// An old name, and the name that it now stands for.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Redirect {
    /// The old name. It is never a tag of the list.
    pub old: String,
    /// The name at the end of the chain of redirects.
    pub new: String,
    /// Whether `new` is a tag of the list. If not, code or another file may declare it.
    pub resolved: bool,
    /// Where the redirect is.
    pub place: Place,
}

/// What files say, in their order and spelling.
#[derive(Default)]
struct Entries {
    tags: Vec<TagRow>,
    redirects: Vec<Redirect>,
    /// Where `ImportTagsFromConfig` was last set, if that was to `False`.
    ini_switched_off: Option<Place>,
}

impl TagRow {
    fn new(name: &str, comment: &str, place: Place) -> Self {
        Self {
            name: name.into(),
            comment: crate::text::trim(comment).into(),
            listed: true,
            restricted: false,
            allows_unrestricted_children: false,
            place,
        }
    }
}

/// The tags and redirects of some `.ini`, CSV and JSON files.
#[derive(Clone, Debug)]
pub struct TagList {
    tags: Vec<TagRow>,
    redirects: Vec<Redirect>,
    warnings: Vec<Warning>,
    files: Vec<PathBuf>,
}

impl TagList {
    /// Reads files, and all `.ini`, `.csv`, `.tsv` and `.json` files in and below folders.
    ///
    /// # Errors
    /// At the first file that is unreadable, wrong, ambiguous or past a limit.
    pub fn read(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, FileError> {
        Self::parse(&source::open(paths, &[Format::Ini, Format::Sheet, Format::Json])?)
    }

    /// Reads files that are already in memory.
    ///
    /// # Errors
    /// At the first file that is wrong, ambiguous or past a limit.
    pub fn parse(sources: &[Source]) -> Result<Self, FileError> {
        source::check_size(sources)?;
        let (mut entries, mut warnings) = (Entries::default(), Warnings::default());
        let mut from_ini = Vec::new();
        for source in sources {
            let text = Text::decode(source, &mut warnings)?;
            match text.format {
                Format::Ini => ini::read(&text, &mut entries, &mut warnings)?,
                Format::Sheet => table::read_sheet(&text, &mut entries.tags)?,
                Format::Json => table::read_json(&text, &mut entries.tags)?,
            }
            from_ini.resize(entries.tags.len(), text.format == Format::Ini);
        }
        if let Some(place) = entries.ini_switched_off.filter(|_| from_ini.contains(&true)) {
            let mut from_ini = from_ini.into_iter();
            entries.tags.retain(|_| from_ini.next() == Some(false));
            warnings.push(place.warning(
                "the tags of every `.ini` file are skipped, as Unreal does; to have them, write \
                 `ImportTagsFromConfig=True`",
            ));
        }
        let tree = merge::Tree::grow(entries.tags, &mut warnings)?;
        let redirects = redirect::collapse(entries.redirects, &tree, &mut warnings)?;
        let tags = tree.into_sorted();
        if let ([first, ..], [], []) = (sources, &*tags, &*redirects) {
            warnings.push(Place::whole(&first.path).warning("no tags were found"));
        }
        let files = sources.iter().map(|source| source.path.clone()).collect();
        Ok(Self { tags, redirects, warnings: warnings.0, files })
    }

    /// Every tag, sorted by lower-cased name. Parents are included, and precede their children.
    pub fn tags(&self) -> &[TagRow] {
        &self.tags
    }

    /// Every redirect, in the files' order.
    pub fn redirects(&self) -> &[Redirect] {
        &self.redirects
    }

    /// What was skipped, merged or assumed.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// The files that were read.
    pub fn files(&self) -> &[PathBuf] {
        &self.files
    }

    /// The list as the text of a `DefaultGameplayTags.ini`, which reads back as the same list.
    pub fn to_ini(&self) -> String {
        let mut ini = IniWriter::default();
        for tag in self.tags.iter().filter(|tag| tag.listed) {
            if tag.restricted {
                ini.restricted_tag(&tag.name, &tag.comment, tag.allows_unrestricted_children);
            } else {
                ini.tag(&tag.name, &tag.comment);
            }
        }
        for redirect in &self.redirects {
            ini.redirect(&redirect.old, &redirect.new);
        }
        ini.finish()
    }
}
