//! Required tags, forbidden tags and a query, as one condition.

use std::fmt;

use super::{HasTags, Tag, TagQuery};

/// Met by a holder that has all required tags and no forbidden one, and matches the query if there
/// is one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TagRequirement {
    required: &'static [Tag],
    forbidden: &'static [Tag],
    query: Option<TagQuery>,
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

    /// The tags that must all be held.
    #[inline]
    pub const fn required(&self) -> &'static [Tag] {
        self.required
    }

    /// The tags that must not be held.
    #[inline]
    pub const fn forbidden(&self) -> &'static [Tag] {
        self.forbidden
    }

    /// The query that must match.
    #[inline]
    pub const fn required_query(&self) -> Option<TagQuery> {
        self.query
    }

    /// Whether it asks for nothing.
    #[inline]
    pub const fn is_empty(&self) -> bool {
        self.required.is_empty() && self.forbidden.is_empty() && self.query.is_none()
    }

    /// A required tag and a forbidden one that it matches. Nothing can meet such a requirement.
    pub const fn contradiction(&self) -> Option<(Tag, Tag)> {
        let mut pair = 0;
        while pair < self.required.len() * self.forbidden.len() {
            let required = self.required[pair / self.forbidden.len()];
            let forbidden = self.forbidden[pair % self.forbidden.len()];
            if required.matches(forbidden) {
                return Some((required, forbidden));
            }
            pair += 1;
        }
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

impl From<TagQuery> for TagRequirement {
    fn from(query: TagQuery) -> Self {
        Self::NONE.query(query)
    }
}

impl fmt::Display for TagRequirement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.is_empty() {
            return f.write_str("anything");
        }
        let parts = [
            (!self.required.is_empty()).then_some(TagQuery::all(self.required)),
            (!self.forbidden.is_empty()).then_some(TagQuery::none(self.forbidden)),
            self.query,
        ];
        for (index, part) in parts.into_iter().flatten().enumerate() {
            write!(f, "{}{part}", if index == 0 { "" } else { " and " })?;
        }
        Ok(())
    }
}
