//! Sums what one hit writes, for its event.

use crate::attribute::{Attribute, Report};
use crate::event::HitChange;

/// The changes of the hits that are under way, which nest, each after those of the hit around it.
#[derive(Default)]
pub(super) struct Tally {
    changes: Vec<HitChange>,
    /// Each attribute's base before its first change.
    starts: Vec<Option<f32>>,
}

impl Tally {
    /// Where the changes of a hit that begins now will start.
    #[inline]
    pub(super) fn end(&self) -> usize {
        self.changes.len()
    }

    #[inline]
    pub(super) fn since(&self, first: usize) -> &[HitChange] {
        &self.changes[first..]
    }

    #[inline]
    pub(super) fn truncate(&mut self, first: usize) {
        self.changes.truncate(first);
        self.starts.truncate(first);
    }

    /// Lists an attribute even if it does not change, and gives its position.
    #[inline(always)]
    pub(super) fn list(&mut self, first: usize, attribute: Attribute, on_source: bool) -> usize {
        let is_it = |it: &HitChange| it.attribute == attribute && it.on_source == on_source;
        if let Some(at) = self.since(first).iter().position(is_it) {
            return first + at;
        }
        self.changes.push(HitChange { attribute, amount: 0.0, on_source });
        self.starts.push(None);
        self.changes.len() - 1
    }

    #[inline(always)]
    pub(super) fn note(&mut self, first: usize, report: &Report, on_source: bool) {
        if let Report::Stored(attribute, shift) = *report
            && shift.changed_by != 0.0
            && !shift.is_derived
        {
            let at = self.list(first, attribute, on_source);
            let (amount, start) = (&mut self.changes[at].amount, &mut self.starts[at]);
            // Rounding must leave nothing of a meta attribute that has drained.
            let is_back = *start == Some(shift.new.base);
            let sum = (*amount + shift.changed_by).clamp(f32::MIN, f32::MAX);
            *amount = if is_back { 0.0 } else { sum };
            start.get_or_insert(shift.old.base);
        }
    }
}
