//! Adds to one plain attribute of actor after actor, with its place looked up once.

use super::layout::Limit;
use super::values::Slot;
use super::{Attribute, Attributes, Write};

/// Where a plain attribute lies, for all actors that share one layout. It must not outlive that.
#[derive(Clone, Copy)]
pub(crate) struct PlainPlace {
    layout: usize,
    at: usize,
    min: Limit,
    max: Limit,
}

/// Reads an attribute's range. Each shape of range is a type, so that a loop can be made for it.
pub(crate) trait Bounds: Copy {
    fn read(self, slots: &[Slot]) -> Option<(f32, f32)>;
}

impl Bounds for (Limit, Limit) {
    #[inline(always)]
    fn read(self, slots: &[Slot]) -> Option<(f32, f32)> {
        Some((self.0.resolve(slots), self.1.resolve(slots)))
    }
}

/// From a fixed value up to another attribute, as health runs from 0 to its maximum.
#[derive(Clone, Copy)]
struct Capped {
    min: f32,
    max_at: usize,
}

impl Bounds for Capped {
    #[inline(always)]
    fn read(self, slots: &[Slot]) -> Option<(f32, f32)> {
        Some((self.min, slots.get(self.max_at)?.current))
    }
}

impl PlainPlace {
    pub(crate) fn bounds(&self) -> impl Bounds + use<> {
        (self.min, self.max)
    }

    /// As [`Self::bounds`] but quicker to read, if the range has the commonest shape.
    pub(crate) fn capped(&self) -> Option<impl Bounds + use<>> {
        (self.min.is_fixed() && !self.max.is_fixed())
            .then_some(Capped { min: self.min.fixed, max_at: self.max.follows as usize })
    }
}

impl Attributes {
    pub(crate) fn plain_place(&self, attribute: Attribute) -> Option<PlainPlace> {
        let (at, entry) = self.layout.find(attribute).filter(|(_, entry)| entry.is_plain)?;
        Some(PlainPlace { layout: self.layout.address(), at, min: entry.min, max: entry.max })
    }

    /// As [`Self::write_plain`], for adding `count` stacks at a place that is one of theirs. The
    /// actor must have no lasting modifiers. Gives the old value and the new.
    #[inline(always)]
    pub(crate) fn add_at(
        &mut self,
        place: &PlainPlace,
        bounds: impl Bounds,
        amount: f32,
        count: u32,
    ) -> Option<(f32, f32)> {
        if self.layout.address() != place.layout {
            return None;
        }
        let range = bounds.read(&self.slots)?;
        let slot = self.slots.get_mut(place.at)?;
        if slot.reading().base.to_bits() != slot.current.to_bits() {
            return None;
        }
        let wanted = Write { stacks: count, ..Write::add(amount) }.apply(slot.base)?;
        let shift = slot.store(wanted, range, None, &self.layout[place.at]);
        Some((shift.old.current, shift.new.current))
    }
}
