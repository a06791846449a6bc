//! How code names a row.

use std::fmt;

use crate::id::hash::mix;

/// The name of a row of [`Tuning`](super::Tuning). ASCII case is ignored, as in Unreal.
#[derive(Clone, Copy)]
pub struct Row {
    name: &'static str,
    pub(super) id: u64,
}

/// Names a row of the system's tuning: `cooldown = row("Fireball.Cooldown")`.
#[inline]
pub const fn row(name: &'static str) -> Row {
    Row { name, id: id_of(name) }
}

pub(super) const fn id_of(name: &str) -> u64 {
    let (mut id, mut rest) = (0, name.as_bytes());
    while let [byte, tail @ ..] = rest {
        (id, rest) = (mix(id, byte.to_ascii_lowercase() as u64), tail);
    }
    id
}

impl Row {
    /// The name, as it was written.
    pub const fn name(self) -> &'static str {
        self.name
    }
}

impl PartialEq for Row {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

impl Eq for Row {}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}

impl fmt::Debug for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row({:?})", self.name)
    }
}
