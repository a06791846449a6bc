//! Handles to the things that live in a system.

use std::fmt;
use std::num::{NonZeroU32, NonZeroU64};

use serde::{Deserialize, Serialize};

use super::hash::mix;

/// An actor: the owner of tags, attributes, effects and abilities.
///
/// The id of a despawned actor is stale, and never names another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "Marked", from = "Marked")]
// One word, so that it takes one register. Its slot is the high half, so ids sort by slot.
#[repr(Rust, packed(4))]
pub struct ActorId(NonZeroU64);

const HAS_GENERATION: &str = "a generation is never zero";

/// The `$actor` key lets a loader find and remap the ids inside a game's own data.
#[derive(Serialize, Deserialize)]
struct Marked {
    #[serde(rename = "$actor")]
    id: (u32, NonZeroU32),
}

impl From<ActorId> for Marked {
    fn from(actor: ActorId) -> Self {
        Self { id: (actor.index() as u32, actor.generation()) }
    }
}

impl From<Marked> for ActorId {
    fn from(Marked { id: (slot, generation) }: Marked) -> Self {
        Self::new(slot, generation)
    }
}

impl ActorId {
    /// The first and the last in their order.
    pub(crate) const BOUNDS: [Self; 2] =
        [Self::new(0, NonZeroU32::MIN), Self::new(u32::MAX, NonZeroU32::MAX)];

    #[inline]
    pub(crate) const fn new(slot: u32, generation: NonZeroU32) -> Self {
        Self(NonZeroU64::new((slot as u64) << 32 | generation.get() as u64).expect(HAS_GENERATION))
    }

    /// A small number that no other living actor has, for indexing a game's own arrays.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0.get() >> 32) as usize
    }

    #[inline]
    pub(crate) const fn generation(self) -> NonZeroU32 {
        NonZeroU32::new(self.0.get() as u32).expect(HAS_GENERATION)
    }

    #[inline]
    pub(super) fn is_of(self, generation: NonZeroU32) -> bool {
        self.0.get() as u32 == generation.get()
    }

    /// The id as one number.
    #[inline]
    pub const fn to_bits(self) -> u64 {
        self.0.get().rotate_left(32)
    }

    /// The id that [`Self::to_bits`] gave, or `None` for a number that it never gives.
    pub const fn from_bits(bits: u64) -> Option<Self> {
        match NonZeroU32::new((bits >> 32) as u32) {
            Some(generation) => Some(Self::new(bits as u32, generation)),
            None => None,
        }
    }
}

impl fmt::Display for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "actor {}v{}", self.index(), self.generation())
    }
}

impl fmt::Debug for ActorId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// The actor was despawned, or belongs to another system.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{actor} does not exist")]
#[non_exhaustive]
pub struct StaleActor {
    /// The stale id.
    pub actor: ActorId,
}

/// Names something that happened, alike on every machine and in every replay.
///
/// A key derives from its cause rather than from a shared counter, so work that only the server
/// does never shifts the keys that a client predicts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[repr(Rust, packed(2))] // So that an optional key takes 10 bytes of a record, not 16.
pub struct Key(pub(crate) u64);

impl Key {
    /// The key of the `ordinal`th thing that this one causes.
    #[inline]
    pub(crate) const fn child(self, ordinal: u64) -> Self {
        Self(mix(self.0, ordinal))
    }

    /// The key as a number.
    pub const fn to_bits(self) -> u64 {
        self.0
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{:016x}", self.to_bits())
    }
}

macro_rules! handles {
    ($($(#[$doc:meta])* $name:ident;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name {
            pub(crate) actor: ActorId,
            pub(crate) key: Key,
        }

        impl $name {
            /// The actor that it is on.
            pub const fn actor(self) -> ActorId {
                self.actor
            }
        }
    )*};
}

handles! {
    /// One application of an effect, or one stack of them.
    EffectId;
    /// One ability, as granted to one actor.
    GrantId;
    /// One activation of a grant. It is also the activation's prediction key.
    RunId;
}
