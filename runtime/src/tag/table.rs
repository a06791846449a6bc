//! The tags of one `#[gameplay_tags]` module.

use super::Tag;

/// A table of declared tags. Each `#[gameplay_tags]` module has one, named `TABLE`.
#[derive(Clone, Copy, Debug)]
pub struct TagTable {
    pub(super) origin: &'static str,
    tags: &'static [Tag],
    comments: &'static [&'static str],
    redirects: &'static [(&'static str, &'static str)],
}

inventory::collect!(TagTable);

impl TagTable {
    /// `tags` includes every ancestor. `comments` runs beside it, and may stop short.
    #[doc(hidden)]
    pub const fn __new(
        origin: &'static str,
        tags: &'static [Tag],
        comments: &'static [&'static str],
        redirects: &'static [(&'static str, &'static str)],
    ) -> Self {
        Self { origin, tags, comments, redirects }
    }

    /// Every tag, implied parents included. A parent comes before its children.
    pub const fn tags(&self) -> &'static [Tag] {
        self.tags
    }

    /// Every tag with its comment, which may be empty.
    pub fn comments(&self) -> impl Iterator<Item = (Tag, &'static str)> + use<> {
        let comments = self.comments.iter().copied().chain(std::iter::repeat(""));
        self.tags.iter().copied().zip(comments)
    }

    /// Each old name with the name that replaces it.
    pub const fn redirects(&self) -> &'static [(&'static str, &'static str)] {
        self.redirects
    }
}
