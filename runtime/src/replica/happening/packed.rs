//! Short forms of the parts that every hit and cue has. Each is one of postcard's varints.

use serde::{Deserialize, Serialize};

use crate::attribute::Attribute;
use crate::event::HitChange;
use crate::id::ActorId;

/// An exact number. A whole one takes 1 to 4 bytes, and any other at most 5.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Amount(u64);

impl From<f32> for Amount {
    fn from(amount: f32) -> Self {
        let whole = amount.abs() as u32;
        if whole < 1 << 24 && whole as f32 == amount.abs() {
            Self(u64::from(whole) << 2 | u64::from(amount.is_sign_negative()) << 1)
        } else {
            Self(u64::from(amount.to_bits()) << 1 | 1)
        }
    }
}

impl From<Amount> for f32 {
    fn from(Amount(bits): Amount) -> Self {
        match bits & 3 {
            0 => (bits >> 2) as Self,
            2 => -((bits >> 2) as Self),
            _ => Self::from_bits((bits >> 1) as u32),
        }
    }
}

/// An attribute, and its [`Amount`] above one bit for whose it is.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Change(Attribute, u64);

impl From<HitChange> for Change {
    fn from(HitChange { attribute, amount, on_source }: HitChange) -> Self {
        Self(attribute, Amount::from(amount).0 << 1 | u64::from(on_source))
    }
}

impl From<Change> for HitChange {
    fn from(Change(attribute, bits): Change) -> Self {
        Self { attribute, amount: Amount(bits >> 1).into(), on_source: bits & 1 == 1 }
    }
}

/// 0 for no one, 1 for the actor that it happened to, and otherwise 2 more than a slot below its
/// generation.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Source(u64);

/// No client has an actor in a higher slot than these bits hold.
const SLOT_BITS: u32 = 20;

impl Source {
    pub(super) fn new(source: Option<ActorId>, actor: ActorId) -> Self {
        Self(match source.filter(|source| source.index() >> SLOT_BITS == 0) {
            None => 0,
            Some(source) if source == actor => 1,
            Some(source) => {
                2 + (u64::from(source.generation().get() - 1) << SLOT_BITS | source.index() as u64)
            }
        })
    }

    pub(crate) fn get(self, actor: ActorId) -> Option<ActorId> {
        let Some(bits) = self.0.checked_sub(2) else { return (self.0 == 1).then_some(actor) };
        let generation = u32::try_from((bits >> SLOT_BITS) + 1).ok()?.try_into().ok()?;
        Some(ActorId::new((bits % (1 << SLOT_BITS)) as u32, generation))
    }
}
