//! What one hit changed.

use std::collections::VecDeque;
use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use crate::attribute::Attribute;

/// By how much a hit changed the base of one attribute.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HitChange {
    /// The attribute.
    pub attribute: Attribute,
    /// The change after hooks and clamping, so damage is negative.
    pub amount: f32,
    /// Whether it is the source's attribute, as with lifesteal, and not the target's.
    pub on_source: bool,
}

type List = SmallVec<[HitChange; 4]>;

/// The real amounts of an [`Event::Hit`](super::Event::Hit), summed for each attribute.
///
/// They include what hooks wrote. So a meta attribute that drains itself into a shield and health
/// is absent, and those two are there.
#[derive(Clone, Default)]
pub struct HitChanges(Storage);

/// Two words, which is the room that an event has left.
#[derive(Clone, Default)]
enum Storage {
    #[default]
    Empty,
    OnTarget(Attribute, f32),
    Shared(Arc<List>),
}

impl HitChanges {
    /// By how much an attribute of the target changed, or 0.
    pub fn to_target(&self, attribute: Attribute) -> f32 {
        self.amount(attribute, false)
    }

    /// By how much an attribute of the source changed, or 0.
    pub fn to_source(&self, attribute: Attribute) -> f32 {
        self.amount(attribute, true)
    }

    fn amount(&self, attribute: Attribute, on_source: bool) -> f32 {
        let found = self.iter().find(|it| (it.attribute, it.on_source) == (attribute, on_source));
        found.map_or(0.0, |change| change.amount)
    }

    /// Each attribute that changed, in the order in which they were first written.
    pub fn iter(&self) -> impl Iterator<Item = HitChange> {
        self.written().filter(|change| change.amount != 0.0)
    }

    /// Whether the hit changed nothing, as when it was vetoed.
    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    /// Includes the attributes that an execution wrote to no effect, and those that drained.
    pub(crate) fn written(&self) -> impl Iterator<Item = HitChange> {
        let (one, many) = match self.0 {
            Storage::Empty => (None, &[][..]),
            Storage::OnTarget(attribute, amount) => {
                (Some(HitChange { attribute, amount, on_source: false }), &[][..])
            }
            Storage::Shared(ref list) => (None, &list[..]),
        };
        one.into_iter().chain(many.iter().copied())
    }

    /// `share` stores a list that does not fit inline.
    #[inline]
    fn store(changes: &[HitChange], share: impl FnOnce() -> Arc<List>) -> Self {
        Self(match *changes {
            [] => Storage::Empty,
            [HitChange { attribute, amount, on_source: false }] => {
                Storage::OnTarget(attribute, amount)
            }
            _ => Storage::Shared(share()),
        })
    }

    pub(crate) fn new(changes: &[HitChange]) -> Self {
        Self::store(changes, || Arc::new(changes.into()))
    }
}

impl PartialEq for HitChanges {
    fn eq(&self, other: &Self) -> bool {
        self.iter().eq(other.iter())
    }
}

impl fmt::Debug for HitChanges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

impl Serialize for HitChanges {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.iter().collect::<List>().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for HitChanges {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        List::deserialize(deserializer).map(|list| Self::new(&list))
    }
}

/// The lists of past hits, oldest first. Each is used again once the game has dropped its event.
#[derive(Default)]
pub(crate) struct HitPool(VecDeque<Arc<List>>);

impl HitPool {
    const MAX: usize = 1 << 15;

    #[inline]
    pub(crate) fn store(&mut self, changes: &[HitChange]) -> HitChanges {
        HitChanges::store(changes, || self.share(changes))
    }

    fn share(&mut self, changes: &[HitChange]) -> Arc<List> {
        let mut shared = self.0.pop_front().unwrap_or_default();
        if let Some(list) = Arc::get_mut(&mut shared) {
            list.clear();
            list.extend_from_slice(changes);
        } else {
            // It goes to the back, so that an event which the game keeps blocks no others.
            let busy = std::mem::replace(&mut shared, Arc::new(changes.into()));
            self.0.extend((self.0.len() + 1 < Self::MAX).then_some(busy));
        }
        self.0.push_back(Arc::clone(&shared));
        shared
    }
}
