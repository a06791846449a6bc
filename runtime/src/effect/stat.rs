//! What a modifier can change.

use std::fmt;

use crate::attribute::{Attribute, Replication};
use crate::tag::Tag;

/// What a modifier changes. Where a modifier is made, a bare [`Attribute`] will also do.
///
/// Those of abilities concern all of the target's abilities, unless the modifier is only
/// [for some tags](super::Modifier::for_tags).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stat {
    /// An attribute of the target.
    Attribute(Attribute),
    /// Each kind of cost that an ability has.
    Cost,
    /// What an ability pays from this attribute.
    CostIn(Attribute),
    /// An ability's own cooldown, in seconds or in turns.
    Cooldown,
    /// An ability's range.
    Range,
    /// An ability's charges, rounded down. It keeps at least one.
    Charges,
    /// One of an ability's `numbers`.
    Number(Tag),
    /// How fast the target's time runs. The effect's own duration counts the system's time.
    TimeScale,
}

impl Stat {
    /// The attribute, if it is one.
    pub(crate) const fn attribute(self) -> Option<Attribute> {
        if let Self::Attribute(attribute) = self { Some(attribute) } else { None }
    }

    /// Who may see a modifier's amount, as far as this decides.
    pub(crate) fn replication(self) -> Replication {
        self.attribute().map_or(Replication::Everyone, Attribute::replication)
    }
}

impl From<Attribute> for Stat {
    fn from(attribute: Attribute) -> Self {
        Self::Attribute(attribute)
    }
}

// Saves know a modifier by this text.
impl fmt::Display for Stat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Attribute(attribute) => attribute.fmt(f),
            Self::Cost => f.write_str("cost"),
            Self::CostIn(attribute) => write!(f, "cost in {attribute}"),
            Self::Cooldown => f.write_str("cooldown"),
            Self::Range => f.write_str("range"),
            Self::Charges => f.write_str("charges"),
            Self::Number(name) => write!(f, "number {name}"),
            Self::TimeScale => f.write_str("time scale"),
        }
    }
}
