//! The tags of one `#[gameplay_tags]` module.

use std::cmp::Ordering;

use super::Tag;
use crate::id::message::ConstMessage;

/// The type of an identifier that several imported tags would share, so that using it is an error.
pub struct AmbiguousTag;

/// A table of declared tags. Each `#[gameplay_tags]` module has one, named `TABLE`.
#[derive(Clone, Copy, Debug)]
pub struct TagTable {
    pub(super) origin: &'static str,
    tags: &'static [Tag],
    comments: &'static [&'static str],
    redirects: &'static [(&'static str, &'static str)],
}

/// What the macros submit to `inventory`.
pub struct TagRegistration(pub TagTable);

inventory::collect!(TagRegistration);

impl TagTable {
    /// `tags` includes every ancestor, and is sorted by lower-case name if [`Self::get`] is to
    /// work. `comments` runs beside it, and may stop short.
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

    /// This table's tag of that name, in any ASCII case, or the one that the name redirects to.
    /// It needs no registration.
    pub const fn get(&self, name: &str) -> Option<Tag> {
        if let Ok(place) = self.search(name) {
            return Some(self.tags[place]);
        }
        for_each!(redirect in self.redirects => {
            if redirect.0.eq_ignore_ascii_case(name)
                && let Ok(place) = self.search(redirect.1)
            {
                return Some(self.tags[place]);
            }
        });
        None
    }

    /// What `tag!` evaluates.
    #[doc(hidden)]
    #[track_caller]
    pub const fn __expect(&self, name: &str) -> Tag {
        if let Some(tag) = self.get(name) {
            return tag;
        }
        let mut message = ConstMessage::new(&["`", self.origin, "` declares no tag `", name, "`"]);
        if let Some(near) = self.nearest(name) {
            message.push(&["; did you mean `", near.name(), "`?"]);
        }
        message.fail()
    }

    const fn search(&self, name: &str) -> Result<usize, usize> {
        let (mut low, mut high) = (0, self.tags.len());
        while low < high {
            let middle = low.midpoint(high);
            match compare(self.tags[middle].name().as_bytes(), name.as_bytes()) {
                Ordering::Equal => return Ok(middle),
                Ordering::Less => low = middle + 1,
                Ordering::Greater => high = middle,
            }
        }
        Err(low)
    }

    /// The name that `name` most likely misspells. The compiler limits a constant's steps, so this
    /// tries only the names that sort nearby, and assumes a single typo.
    const fn nearest(&self, name: &str) -> Option<Tag> {
        const REACH: usize = 200;
        let (Ok(centre) | Err(centre)) = self.search(name);
        let (mut best, mut least) = (None, name.len().div_ceil(3) + 1);
        let mut place = centre.saturating_sub(REACH);
        while place < self.tags.len() && place < centre + REACH {
            let slip = differing_stretch(self.tags[place].name().as_bytes(), name.as_bytes());
            if slip < least {
                (best, least) = (Some(self.tags[place]), slip);
            }
            place += 1;
        }
        best
    }
}

/// Orders names by their lower-case bytes.
const fn compare(mut left: &[u8], mut right: &[u8]) -> Ordering {
    loop {
        match (left, right) {
            ([a, more @ ..], [b, rest @ ..]) if a.eq_ignore_ascii_case(b) => {
                (left, right) = (more, rest);
            }
            ([], []) => return Ordering::Equal,
            ([], _) => return Ordering::Less,
            ([a, ..], [b, ..]) if a.to_ascii_lowercase() < b.to_ascii_lowercase() => {
                return Ordering::Less;
            }
            _ => return Ordering::Greater,
        }
    }
}

/// The length of what is left of the longer name without the start and end that both share.
const fn differing_stretch(mut left: &[u8], mut right: &[u8]) -> usize {
    loop {
        match (left, right) {
            ([a, more @ ..], [b, rest @ ..]) | ([more @ .., a], [rest @ .., b])
                if a.eq_ignore_ascii_case(b) =>
            {
                (left, right) = (more, rest);
            }
            _ if left.len() > right.len() => return left.len(),
            _ => return right.len(),
        }
    }
}
