//! Required tags, forbidden tags and a query, as one condition.

use super::{HasTags, Tag, TagQuery};
use crate::id::message::Flaw;

/// Met by a holder that has all required tags and no forbidden one, and matches the query if there
/// is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TagRequirement {
    pub(crate) required: &'static [Tag],
    pub(crate) forbidden: &'static [Tag],
    pub(crate) query: Option<TagQuery>,
}

impl TagRequirement {
    /// The requirement that everything meets.
    pub const NONE: Self = Self { required: &[], forbidden: &[], query: None };

    /// Sets the required tags.
    #[must_use]
    pub const fn all(self, required: &'static [Tag]) -> Self {
        Self { required, ..self }
    }

    /// Sets the forbidden tags.
    #[must_use]
    pub const fn none(self, forbidden: &'static [Tag]) -> Self {
        Self { forbidden, ..self }
    }

    /// Sets the query.
    #[must_use]
    pub const fn query(self, query: TagQuery) -> Self {
        Self { query: Some(query), ..self }
    }

    /// Whether it asks for nothing.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.required.is_empty() && self.forbidden.is_empty() && self.query.is_none()
    }

    /// Says so if a required tag matches a forbidden one. Nothing can meet such a requirement.
    pub(crate) const fn flaw(&self) -> Option<Flaw> {
        for_each!(required in self.required => {
            for_each!(forbidden in self.forbidden => {
                if required.matches(*forbidden) {
                    let cure = "` blocks it, so that can never hold; take the tag out of one list";
                    let (required, forbidden) = (required.name(), forbidden.name());
                    return Some(Flaw(["requires `", required, "`, but `", forbidden, cure]));
                }
            });
        });
        None
    }

    /// Whether `holder` meets it.
    #[inline]
    pub fn is_met(&self, holder: &(impl HasTags + ?Sized)) -> bool {
        holder.has_all(self.required)
            && !holder.has_any(self.forbidden)
            && self.query.as_ref().is_none_or(|query| query.matches(holder))
    }
}

/// Its required tags, then its forbidden ones after `not`, then its query.
impl std::fmt::Display for TagRequirement {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let required = self.required.iter().map(ToString::to_string);
        let forbidden = self.forbidden.iter().map(|tag| format!("not {tag}"));
        let query = self.query.iter().map(ToString::to_string);
        f.write_str(&required.chain(forbidden).chain(query).collect::<Vec<_>>().join(", "))
    }
}
