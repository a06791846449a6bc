//! What can go wrong with tags.

use super::Tag;

/// The longest name of a tag, in bytes.
pub(super) const MAX_NAME_BYTES: usize = 1024;
/// The most segments in a name.
const MAX_DEPTH: usize = 64;

/// Why a text cannot name a tag.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum InvalidTagName {
    /// It is empty, has a dot at either end, or has two dots in a row.
    #[error("it has an empty segment")]
    EmptySegment,
    /// A segment starts or ends with white space.
    #[error("a segment starts or ends with a space")]
    Padded,
    /// It holds a quote, a comma or a control character.
    #[error("it holds {0:?}")]
    Character(char),
    /// It is over 1,024 bytes.
    #[error("it is over {MAX_NAME_BYTES} bytes long")]
    TooLong,
    /// It has over 64 segments.
    #[error("it has over {MAX_DEPTH} segments")]
    TooDeep,
}

pub(super) fn check_name(name: &str) -> Result<(), TagError> {
    let cause = if name.len() > MAX_NAME_BYTES {
        InvalidTagName::TooLong
    } else if let Some(bad) = name.chars().find(|&c| c.is_control() || "\"',".contains(c)) {
        InvalidTagName::Character(bad)
    } else if name.split('.').any(str::is_empty) {
        InvalidTagName::EmptySegment
    } else if name.split('.').any(|segment| segment.trim() != segment) {
        InvalidTagName::Padded
    } else if name.split('.').count() > MAX_DEPTH {
        InvalidTagName::TooDeep
    } else {
        return Ok(());
    };
    Err(TagError::Invalid { name: excerpt(name), cause })
}

/// As much of a name from outside as an error should carry.
pub(super) fn excerpt(name: &str) -> String {
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].to_owned()
}

/// Two tables spell one tag in different cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "the tags `{first}` of {first_origin} and `{second}` of {second_origin} differ only in case; \
     spell them alike"
)]
#[non_exhaustive]
pub struct TagClash {
    /// One spelling.
    pub first: Tag,
    /// The table that it comes from.
    pub first_origin: &'static str,
    /// The other spelling.
    pub second: Tag,
    /// The table that it comes from.
    pub second_origin: &'static str,
}

/// A name does not lead to one tag.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TagError {
    /// No registered tag has the name.
    #[error(
        "no tag is named `{name}`{}; if it is declared, link its crate (`use the_crate as _;`) or \
         call `TABLE.register()` of its table",
        nearest.map(|near| format!(" (did you mean `{near}`?)")).unwrap_or_default()
    )]
    #[non_exhaustive]
    Unknown {
        /// The name that was asked for.
        name: String,
        /// A registered tag that is spelt nearly alike.
        nearest: Option<Tag>,
    },
    /// No tag can have the name.
    #[error("{name:?} cannot name a tag: {cause}")]
    #[non_exhaustive]
    Invalid {
        /// The name, cut short if it is too long.
        name: String,
        /// The rule that it breaks.
        cause: InvalidTagName,
    },
    /// The name is redirected, but to no tag, in a circle, or over more than ten hops.
    #[error("`{name}` is redirected to `{target}`, which leads to no tag")]
    #[non_exhaustive]
    BrokenRedirect {
        /// The name that was asked for.
        name: String,
        /// The last name on the way.
        target: String,
    },
    /// The name is already redirected elsewhere.
    #[error("`{name}` is redirected both to `{first}` and to `{second}`; keep one")]
    #[non_exhaustive]
    RedirectedTwice {
        /// The old name.
        name: String,
        /// One new name.
        first: String,
        /// The other.
        second: String,
    },
    /// More than one spelling of the name is declared.
    #[error(transparent)]
    Clash(#[from] TagClash),
}

/// Adding a tag would take a count past 2,147,483,647.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the count of `{tag}` would overflow")]
#[non_exhaustive]
pub struct TagOverflow {
    /// The tag that was to be added.
    pub tag: Tag,
}
