//! Nested any, all and none conditions over tags.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{HasTags, Tag};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
enum Mode {
    #[default]
    Any,
    All,
    None,
    AnyExact,
    AllExact,
}

impl Mode {
    /// Combines the answers for a node's tags and for its subqueries.
    #[inline]
    fn holds(
        self,
        holder: &(impl HasTags + ?Sized),
        tags: &[Tag],
        mut nested: impl Iterator<Item = bool>,
    ) -> bool {
        match self {
            Self::Any => holder.has_any(tags) || nested.any(|holds| holds),
            Self::All => holder.has_all(tags) && nested.all(|holds| holds),
            Self::None => !holder.has_any(tags) && !nested.any(|holds| holds),
            Self::AnyExact => holder.has_any_exact(tags),
            Self::AllExact => holder.has_all_exact(tags),
        }
    }

    fn write(
        self,
        f: &mut fmt::Formatter<'_>,
        tags: &[Tag],
        nested: &[impl fmt::Display],
    ) -> fmt::Result {
        f.write_str(match self {
            Self::Any => "any(",
            Self::All => "all(",
            Self::None => "none(",
            Self::AnyExact => "any_exact(",
            Self::AllExact => "all_exact(",
        })?;
        let tags = tags.iter().map(|tag| tag as &dyn fmt::Display);
        for (index, part) in tags.chain(nested.iter().map(|query| query as _)).enumerate() {
            write!(f, "{}{part}", if index == 0 { "" } else { ", " })?;
        }
        f.write_str(")")
    }
}

/// A condition over tags, made in a constant. The default matches nothing.
///
/// Over an empty list, `any` is false, and `all` and `none` are true.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TagQuery {
    mode: Mode,
    tags: &'static [Tag],
    nested: &'static [TagQuery],
}

/// A [`TagQuery`] that is built at run time, and can be saved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct OwnedTagQuery {
    mode: Mode,
    tags: Vec<Tag>,
    nested: Vec<OwnedTagQuery>,
}

macro_rules! constructors {
    ($($(#[$doc:meta])* $name:ident = $mode:ident($field:ident: $fixed:ty, $owned:ty);)*) => {
        impl TagQuery {$(
            $(#[$doc])*
            pub const fn $name($field: &'static [$fixed]) -> Self {
                Self { $field, ..Self { mode: Mode::$mode, tags: &[], nested: &[] } }
            }
        )*}

        impl OwnedTagQuery {$(
            $(#[$doc])*
            pub fn $name($field: impl IntoIterator<Item = $owned>) -> Self {
                Self { mode: Mode::$mode, $field: $field.into_iter().collect(), ..Self::default() }
            }
        )*}
    };
}

constructors! {
    /// Holds for a holder that has one of `tags`.
    any = Any(tags: Tag, Tag);
    /// Holds for a holder that has each of `tags`.
    all = All(tags: Tag, Tag);
    /// Holds for a holder that has none of `tags`.
    none = None(tags: Tag, Tag);
    /// Holds if one of `tags` is itself held; a descendant does not count.
    any_exact = AnyExact(tags: Tag, Tag);
    /// Holds if each of `tags` is itself held; a descendant does not count.
    all_exact = AllExact(tags: Tag, Tag);
    /// Holds if one of the `nested` queries does.
    any_of = Any(nested: TagQuery, OwnedTagQuery);
    /// Holds if each of the `nested` queries does.
    all_of = All(nested: TagQuery, OwnedTagQuery);
    /// Holds if none of the `nested` queries does.
    none_of = None(nested: TagQuery, OwnedTagQuery);
}

macro_rules! evaluation {
    ($($query:ty),*) => {$(
        impl $query {
            /// Whether the query holds for `holder`.
            pub fn matches(&self, holder: &(impl HasTags + ?Sized)) -> bool {
                let nested = self.nested.iter().map(|query| query.matches(holder));
                self.mode.holds(holder, &self.tags, nested)
            }
        }

        impl fmt::Display for $query {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.mode.write(f, &self.tags, &self.nested)
            }
        }
    )*};
}

evaluation!(TagQuery, OwnedTagQuery);

impl From<TagQuery> for OwnedTagQuery {
    fn from(TagQuery { mode, tags, nested }: TagQuery) -> Self {
        Self { mode, tags: tags.to_vec(), nested: nested.iter().copied().map(Self::from).collect() }
    }
}
