//! One actor's attributes.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::definition::{AttributeDef, AttributeSetDef, Bound};
use super::modifiers::{Contribution, Modifiers};
use super::{Attribute, AttributeError};
use crate::id::declaration::Declaration;

/// Both values of an attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub(crate) base: f32,
    pub(crate) current: f32,
}

pub(crate) struct Slot {
    identity: u64,
    pub(crate) def: &'static AttributeDef,
    pub(crate) value: Reading,
    /// Whether another attribute's range or formula reads this one.
    pub(super) followed: bool,
    /// Greater than that of every attribute that it reads.
    pub(super) depth: u32,
    pub(super) modifiers: Option<Box<Modifiers>>,
}

clone_in_place!(Slot { identity, def, value, followed, depth, modifiers });

#[derive(Default)]
pub(crate) struct Attributes {
    pub(crate) slots: Vec<Slot>,
}

clone_in_place!(Attributes { slots });

impl Attributes {
    /// Attributes with these values, and no modifiers.
    pub(crate) fn new(values: &[(Attribute, Reading)]) -> Result<Self, AttributeError> {
        let mut new = Self::default();
        values.iter().for_each(|&(attribute, value)| new.push(attribute.definition(), value));
        new.link().map(|()| new)
    }

    #[inline]
    pub(crate) fn position(&self, attribute: Attribute) -> Option<usize> {
        let identity = attribute.identity();
        self.slots.iter().position(|slot| slot.identity == identity)
    }

    #[inline]
    pub(crate) fn read(&self, attribute: Attribute) -> Option<Reading> {
        self.position(attribute).map(|at| self.slots[at].value)
    }

    /// The current value.
    #[inline]
    pub(crate) fn value(&self, attribute: Attribute) -> Result<f32, AttributeError> {
        self.read(attribute).map(|value| value.current).ok_or(AttributeError::Missing(attribute))
    }

    /// How much a cost can take. It comes off the base, so a lasting bonus cannot be spent.
    #[inline]
    pub(crate) fn spendable(&self, attribute: Attribute) -> f32 {
        let Some(at) = self.position(attribute).filter(|&at| self.slots[at].def.formula.is_none())
        else {
            return 0.0;
        };
        let Reading { base, current } = self.slots[at].value;
        (base.min(current) - self.range(at).0.max(0.0)).max(0.0)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Attribute, Reading)> {
        self.slots.iter().map(|slot| (slot.def.attribute, slot.value))
    }

    /// The range of the attribute at `at`. A bound that follows a missing attribute is open.
    #[inline]
    pub(crate) fn range(&self, at: usize) -> (f32, f32) {
        let resolve = |bound, open| match bound {
            Bound::Fixed(value) => value,
            Bound::Follows(other) => self.read(other).map_or(open, |value| value.current),
        };
        let def = self.slots[at].def;
        (resolve(def.min, f32::MIN).max(f32::MIN), resolve(def.max, f32::MAX).min(f32::MAX))
    }

    /// Adds a set with these bases. The caller refreshes it.
    pub(crate) fn insert_set(
        &mut self,
        set: &'static Declaration,
        bases: &[f32],
    ) -> Result<(), AttributeError> {
        let defs = set.definition::<AttributeSetDef>().attributes;
        for (def, base) in defs.iter().zip(bases) {
            if self.position(def.attribute).is_some() {
                return Err(AttributeError::AlreadyAdded(def.attribute));
            }
            if !base.is_finite() {
                return Err(AttributeError::NotFinite(def.attribute));
            }
        }
        let start = self.slots.len();
        self.slots.reserve_exact(defs.len());
        for (def, &base) in defs.iter().zip(bases) {
            self.push(def, Reading { base, current: base });
        }
        self.link().inspect_err(|_| self.slots.truncate(start))
    }

    pub(crate) fn push(&mut self, def: &'static AttributeDef, value: Reading) {
        let identity = def.attribute.identity();
        self.slots.push(Slot { identity, def, value, followed: false, depth: 0, modifiers: None });
    }

    pub(crate) fn remove_set(&mut self, set: &Declaration) -> bool {
        let before = self.slots.len();
        self.retain(|def| def.attribute.set().identity != set.identity);
        self.slots.len() < before
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&AttributeDef) -> bool) {
        self.slots.retain(|slot| keep(slot.def));
    }

    /// Notes which attributes others follow, and refuses a cycle that spans several sets.
    pub(crate) fn link(&mut self) -> Result<(), AttributeError> {
        for at in 0..self.slots.len() {
            let def = self.slots[at].def;
            for source in def.sources() {
                let Some(followed) = self.position(source) else { continue };
                self.slots[followed].followed = true;
                let other_set = source.set().identity != def.attribute.set().identity;
                if other_set && self.reaches(followed, at, &mut vec![false; self.slots.len()]) {
                    return Err(AttributeError::Cycle(def.attribute));
                }
            }
        }
        self.measure_depths();
        Ok(())
    }

    /// There must be no cycle.
    fn measure_depths(&mut self) {
        let mut settled = false;
        while !std::mem::replace(&mut settled, true) {
            for at in 0..self.slots.len() {
                let sources =
                    self.slots[at].def.sources().filter_map(|source| self.position(source));
                let depth = sources.map(|from| self.slots[from].depth + 1).max().unwrap_or(0);
                settled &= std::mem::replace(&mut self.slots[at].depth, depth) == depth;
            }
        }
    }

    fn reaches(&self, from: usize, goal: usize, seen: &mut [bool]) -> bool {
        let mut next = self.slots[from].def.sources().filter_map(|source| self.position(source));
        from == goal
            || !std::mem::replace(&mut seen[from], true)
                && next.any(|at| self.reaches(at, goal, seen))
    }

    /// Adds or takes away a lasting modifier. The caller refreshes the attribute.
    #[inline]
    pub(crate) fn modify(&mut self, at: usize, modifier: Contribution, present: bool) {
        let slot = &mut self.slots[at];
        slot.modifiers.get_or_insert_default().change(
            modifier,
            present,
            slot.def.worst_penalty_only,
        );
    }

    /// Forgets every lasting modifier, so that the effects can put theirs back.
    pub(crate) fn clear_modifiers(&mut self) {
        for modifiers in self.slots.iter_mut().filter_map(|slot| slot.modifiers.as_mut()) {
            **modifiers = Modifiers::default();
        }
    }
}

impl Serialize for Attributes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> serde::de::Visitor<'de> for Attributes {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("attributes by name")
    }

    fn visit_map<A: serde::de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        use serde::de::Error;
        while let Some((attribute, value)) = map.next_entry::<Attribute, Reading>()? {
            if self.position(attribute).is_some() {
                return Err(Error::custom(AttributeError::AlreadyAdded(attribute)));
            }
            if !(value.base.is_finite() && value.current.is_finite()) {
                return Err(Error::custom(AttributeError::NotFinite(attribute)));
            }
            self.push(attribute.definition(), value);
        }
        Self::new(&self.iter().collect::<Vec<_>>()).map_err(Error::custom)
    }
}
