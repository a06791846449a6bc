//! Sums what one hit writes, for its event.

use smallvec::SmallVec;

use crate::attribute::{Attribute, Report};
use crate::event::HitChange;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) changes: SmallVec<[HitChange; 8]>,
    /// Each attribute's base before its first change.
    starts: SmallVec<[Option<f32>; 8]>,
}

impl Tally {
    /// Lists an attribute even if it does not change, and gives its position.
    #[inline]
    pub(super) fn list(&mut self, attribute: Attribute, on_source: bool) -> usize {
        let is_it = |it: &HitChange| it.attribute == attribute && it.on_source == on_source;
        self.changes.iter().position(is_it).unwrap_or_else(|| {
            self.changes.push(HitChange { attribute, amount: 0.0, on_source });
            self.starts.push(None);
            self.changes.len() - 1
        })
    }

    #[inline]
    pub(super) fn note(&mut self, report: &Report, on_source: bool) {
        if let Report::Stored(attribute, shift) = *report
            && shift.changed_by != 0.0
            && !shift.is_derived
        {
            let at = self.list(attribute, on_source);
            let (amount, start) = (&mut self.changes[at].amount, &mut self.starts[at]);
            // Rounding must leave nothing of a meta attribute that has drained.
            let is_back = *start == Some(shift.new.base);
            let sum = (*amount + shift.changed_by).clamp(f32::MIN, f32::MAX);
            *amount = if is_back { 0.0 } else { sum };
            start.get_or_insert(shift.old.base);
        }
    }
}
