//! One actor's attributes.

use std::ops::Add;

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::definition::{AttributeDef, AttributeSetDef};
use super::layout::{Layout, Layouts, Limit};
use super::modifiers::{Contribution, Contributions, Modifiers};
use super::{Attribute, AttributeError};
use crate::id::declaration::Declaration;
use crate::store::guard;

/// Both values of an attribute.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Reading {
    pub(crate) base: f32,
    pub(crate) current: f32,
}

impl Reading {
    #[inline]
    fn spendable(self, min: f32) -> f32 {
        let floor = clamp(min, (0.0, f32::MAX));
        clamp(self.base, (floor, self.current)) - floor
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Slot {
    /// Finer than the `f32` that is read, so that small changes to a large value add up.
    pub(super) base: f64,
    pub(super) current: f32,
    /// The position of its modifiers, or one past any if it never had one.
    modifiers: u32,
}

/// An attribute's values before and after a write. They may be the same.
#[derive(Clone, Copy)]
pub(crate) struct Shift {
    pub(crate) old: Reading,
    pub(crate) new: Reading,
    /// By how much the base changed, even if that is too little for the readings to show.
    pub(crate) changed_by: f32,
    /// Whether a formula gives the base.
    pub(crate) is_derived: bool,
}

impl Limit {
    #[inline]
    pub(super) fn resolve(self, slots: &[Slot]) -> f32 {
        match slots.get(self.follows as usize) {
            Some(slot) => slot.current,
            None => self.fixed,
        }
    }
}

impl Slot {
    fn new(base: f64, current: f32) -> Self {
        Self { base, current, modifiers: u32::MAX }
    }

    #[inline]
    pub(crate) fn reading(&self) -> Reading {
        Reading { base: self.base as f32, current: self.current }
    }
}

/// An attribute as it is saved and sent.
#[derive(Serialize, Deserialize)]
struct Stored {
    base: f32,
    current: f32,
    /// What the base has beyond that `f32`.
    remainder: Option<f64>,
}

impl Stored {
    fn of(slot: &Slot) -> Self {
        let Reading { base, current } = slot.reading();
        let remainder = Some(slot.base - f64::from(base)).filter(|&rest| rest != 0.0);
        Self { base, current, remainder }
    }

    /// `None` if a number is not finite, or the remainder is more than a remainder.
    fn slot(self) -> Option<Slot> {
        let base = f64::from(self.base) + self.remainder.unwrap_or(0.0);
        let is_sound =
            self.base.is_finite() && self.current.is_finite() && base as f32 == self.base;
        is_sound.then(|| Slot::new(base, self.current))
    }
}

#[derive(Default)]
pub(crate) struct Attributes {
    pub(super) layout: Layout,
    /// One for each entry of the layout.
    pub(crate) slots: Box<[Slot]>,
    modifiers: Box<[Modifiers]>,
}

impl Clone for Attributes {
    fn clone(&self) -> Self {
        Self {
            layout: self.layout.clone(),
            slots: self.slots.clone(),
            modifiers: self.modifiers.clone(),
        }
    }

    fn clone_from(&mut self, source: &Self) {
        self.layout.share(&source.layout);
        self.slots.clone_from(&source.slots);
        // Spare ones are kept, so that rolling back and playing on need not allocate.
        match self.modifiers.get_mut(..source.modifiers.len()) {
            Some(modifiers) => modifiers.clone_from_slice(&source.modifiers),
            None => self.modifiers = source.modifiers.clone(),
        }
    }
}

/// Where the ends cross, `min` wins.
#[inline]
fn clamp<F: PartialOrd + Add<Output = F> + From<f32>>(value: F, (min, max): (F, F)) -> F {
    let value = if value < max { value } else { max };
    // Adding zero turns -0.0 into 0.0, so that equal values have equal bits.
    (if value > min { value } else { min }) + F::from(0.0)
}

impl Attributes {
    /// Attributes with these values, and no modifiers.
    fn new(values: &[(Attribute, Slot)]) -> Result<Self, AttributeError> {
        Ok(Self {
            layout: Layout::new(values.iter().map(|(attribute, _)| attribute.definition()))?,
            slots: values.iter().map(|(_, slot)| Slot::new(slot.base, slot.current)).collect(),
            modifiers: Box::default(),
        })
    }

    /// Just these attributes, with no modifiers. One that `self` lacks starts at its default or, if
    /// it has only a row, at that row's first level.
    #[cfg(feature = "save")]
    pub(crate) fn rearranged(
        &self,
        wanted: &[Attribute],
        tuning: &crate::tuning::Tuning,
    ) -> Result<Self, AttributeError> {
        let slot = |attribute: Attribute| {
            let def = attribute.definition();
            let tuned =
                def.row.filter(|_| def.default == 0.0).and_then(|row| tuning.value(row, 1.0).ok());
            let default = tuned.unwrap_or(def.default);
            self.position(attribute).map_or(Slot::new(default.into(), default), |at| self.slots[at])
        };
        Self::new(&wanted.iter().map(|&each| (each, slot(each))).collect::<Vec<_>>())
    }

    /// Makes each base its current value, so that it tells nothing more than that does.
    #[cfg(feature = "net")]
    pub(crate) fn forget_bases(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.base = slot.current.into());
    }

    /// For bases that were forgotten: makes each the one that its modifiers would raise to the
    /// current value, if there is one.
    pub(crate) fn infer_bases(&mut self) {
        for (entry, slot) in self.layout.iter().zip(&mut self.slots) {
            let Some(modifiers) = self.modifiers.get(slot.modifiers as usize) else { continue };
            let span = slot.current.abs().max(1.0);
            let [low, high] =
                [0.0, span].map(|base| f64::from(modifiers.apply(base, entry.worst_penalty_only)));
            let base = (f64::from(slot.current) - low) / (high - low) * f64::from(span);
            slot.base = if (base as f32).is_finite() { base } else { slot.base };
        }
    }

    /// Makes the bases cost no bytes, for a reader that will [forget](Self::forget_bases) them.
    #[cfg(feature = "net")]
    pub(crate) fn zero_bases(&mut self) {
        self.slots.iter_mut().for_each(|slot| slot.base = 0.0);
    }

    #[inline]
    pub(crate) fn position(&self, attribute: Attribute) -> Option<usize> {
        self.layout.find(attribute).map(|(at, _)| at)
    }

    #[inline]
    pub(crate) fn read(&self, attribute: Attribute) -> Option<Reading> {
        self.position(attribute).map(|at| self.slots[at].reading())
    }

    /// Whether the range or the formula of another attribute reads this one.
    pub(crate) fn is_followed(&self, attribute: Attribute) -> bool {
        self.layout.find(attribute).is_some_and(|(_, entry)| entry.is_followed)
    }

    /// The current value.
    #[inline]
    pub(crate) fn value(&self, attribute: Attribute) -> Result<f32, AttributeError> {
        self.read(attribute).map(|value| value.current).ok_or(AttributeError::Missing(attribute))
    }

    /// How much a cost can take. It comes off the base, so a lasting bonus cannot be spent.
    #[inline]
    pub(crate) fn spendable(&self, attribute: Attribute) -> f32 {
        let writable = self.layout.find(attribute).filter(|(_, entry)| entry.def.formula.is_none());
        let Some((at, entry)) = writable else { return 0.0 };
        self.slots[at].reading().spendable(entry.min.resolve(&self.slots))
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Attribute, Reading)> {
        self.layout
            .iter()
            .zip(&self.slots)
            .map(|(entry, slot)| (entry.def.attribute, slot.reading()))
    }

    #[inline]
    pub(crate) fn range(&self, at: usize) -> (f32, f32) {
        let entry = &self.layout[at];
        (entry.min.resolve(&self.slots), entry.max.resolve(&self.slots))
    }

    /// The values that it would have with some more modifiers, which `extra` gives for it and for
    /// the inputs of its formula.
    pub(crate) fn read_with(
        &self,
        attribute: Attribute,
        extra: &impl Fn(Attribute) -> Contributions,
    ) -> Option<Reading> {
        let (at, entry) = self.layout.find(attribute)?;
        let (slot, range) = (&self.slots[at], self.range(at));
        let derived = entry.def.formula.and_then(|formula| {
            let read = |&input| self.read_with(input, extra).map_or(0.0, |it| it.current);
            let inputs: SmallVec<[f32; 8]> = entry.def.inputs.iter().map(read).collect();
            let is_same = |(&input, &value): (_, &f32)| self.value(input).unwrap_or(0.0) == value;
            let differs = !entry.def.inputs.iter().zip(&inputs).all(is_same);
            differs.then(|| guard(|| formula(&inputs)).ok())?.filter(|value| value.is_finite())
        });
        let extra = extra(attribute);
        if derived.is_none() && extra.is_empty() {
            return Some(slot.reading());
        }
        let base = derived.map_or(slot.base as f32, |value| clamp(value, range));
        let none = Modifiers::default();
        let modifiers = self.modifiers.get(slot.modifiers as usize).unwrap_or(&none);
        let current = clamp(modifiers.apply_with(base, entry.worst_penalty_only, &extra), range);
        Some(Reading { base, current })
    }

    /// Stores a base within its range. The caller sees to the attributes that follow this one.
    #[inline(always)]
    pub(super) fn store(&mut self, at: usize, base: f64, is_unclamped: bool) -> Shift {
        let (range, worst_penalty_only) = (self.range(at), self.layout[at].worst_penalty_only);
        let is_derived = self.layout[at].def.formula.is_some();
        let slot = &mut self.slots[at];
        let old = slot.reading();
        let base = if is_unclamped { base } else { clamp(base, (range.0.into(), range.1.into())) };
        // The ends of a range can be further apart than an `f32` holds.
        let changed_by = ((base - slot.base) as f32).clamp(f32::MIN, f32::MAX);
        slot.base = base;
        slot.current = match self.modifiers.get(slot.modifiers as usize) {
            Some(modifiers) => clamp(modifiers.apply(base as f32, worst_penalty_only), range),
            None => clamp(base as f32, range),
        };
        Shift { old, new: slot.reading(), changed_by, is_derived }
    }

    /// Adds a set with these bases. The caller refreshes it.
    pub(crate) fn insert_set(
        &mut self,
        set: &'static Declaration,
        bases: &[f32],
        layouts: &mut Layouts,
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
        self.layout = layouts.find(self.layout.defs().chain(defs))?;
        let added = bases.iter().map(|&base| Slot::new(base.into(), base));
        self.slots = self.slots.iter().copied().chain(added).collect();
        Ok(())
    }

    pub(crate) fn remove_set(&mut self, set: &Declaration) -> bool {
        let before = self.slots.len();
        self.retain(|def| def.attribute.set().identity != set.identity);
        self.slots.len() < before
    }

    pub(crate) fn retain(&mut self, keep: impl Fn(&AttributeDef) -> bool) {
        if self.layout.defs().all(&keep) {
            return;
        }
        let kept = Layout::new(self.layout.defs().filter(|def| keep(def)));
        let old = std::mem::replace(&mut self.layout, kept.expect("fewer attributes add no cycle"));
        let slots = old.defs().zip(&self.slots).filter(|(def, _)| keep(def));
        self.slots = slots.map(|(_, &slot)| slot).collect();
    }

    /// Swaps its layout for an equal one that other actors have.
    #[cfg(any(feature = "net", feature = "save"))]
    pub(crate) fn share_layout(&mut self, layouts: &mut Layouts) {
        if let Ok(shared) = layouts.find(self.layout.defs()) {
            self.layout = shared;
        }
    }

    /// Adds or takes away a lasting modifier. The caller refreshes the attribute.
    pub(crate) fn modify(&mut self, at: usize, modifier: Contribution, present: bool) {
        if self.slots[at].modifiers == u32::MAX {
            self.slots[at].modifiers = self.unused_modifiers();
        }
        let modifiers = &mut self.modifiers[self.slots[at].modifiers as usize];
        modifiers.change(modifier, present, self.layout[at].worst_penalty_only);
    }

    /// The position of empty modifiers that no attribute has.
    fn unused_modifiers(&mut self) -> u32 {
        let is_unused = |&at: &u32| self.slots.iter().all(|slot| slot.modifiers != at);
        let at = (0..).find(is_unused).unwrap_or_default();
        match self.modifiers.get_mut(at as usize) {
            Some(modifiers) => modifiers.clear(),
            None => {
                let old = std::mem::take(&mut self.modifiers).into_iter();
                self.modifiers = old.chain([Modifiers::default()]).collect();
            }
        }
        at
    }

    /// Forgets every lasting modifier, so that the effects can put theirs back.
    pub(crate) fn clear_modifiers(&mut self) {
        self.modifiers.iter_mut().for_each(Modifiers::clear);
    }
}

impl Serialize for Attributes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let attributes = self.layout.iter().map(|entry| entry.def.attribute);
        serializer.collect_map(attributes.zip(self.slots.iter().map(Stored::of)))
    }
}

impl<'de> Deserialize<'de> for Attributes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ByName)
    }
}

struct ByName;

impl<'de> serde::de::Visitor<'de> for ByName {
    type Value = Attributes;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("attributes by name")
    }

    fn visit_map<A: serde::de::MapAccess<'de>>(self, mut map: A) -> Result<Attributes, A::Error> {
        use serde::de::Error;
        let mut values = Vec::new();
        while let Some((attribute, value)) = map.next_entry::<Attribute, Stored>()? {
            if values.iter().any(|&(known, _)| known == attribute) {
                return Err(Error::custom(AttributeError::AlreadyAdded(attribute)));
            }
            let slot = value.slot().ok_or(AttributeError::NotFinite(attribute));
            values.push((attribute, slot.map_err(Error::custom)?));
        }
        Attributes::new(&values).map_err(Error::custom)
    }
}
