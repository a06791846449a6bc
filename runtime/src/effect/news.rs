//! Kinds of event, as a set that one instruction can test.

use std::ops::{BitOr, BitOrAssign};

/// Some kinds of event: those that have happened, or those that something responds to.
#[derive(Clone, Copy, Default)]
pub(crate) struct News(u8);

impl News {
    pub(crate) const NONE: Self = Self(0);
    pub(crate) const TAGS: Self = Self(1);
    pub(crate) const ATTRIBUTES: Self = Self(2);
    pub(crate) const GAMEPLAY: Self = Self(4);
    pub(crate) const EFFECTS: Self = Self(8);
    /// An effect from a known source was applied, or hit.
    pub(crate) const DEALT: Self = Self(16);
    pub(crate) const ABILITIES: Self = Self(32);

    #[inline(always)]
    pub(crate) const fn and(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    #[inline(always)]
    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// These kinds if `condition` holds, or else none.
    #[inline(always)]
    pub(crate) fn when(self, condition: bool) -> Self {
        if condition { self } else { Self::NONE }
    }
}

impl BitOr for News {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.and(other)
    }
}

impl BitOrAssign for News {
    #[inline(always)]
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
