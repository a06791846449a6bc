//! The one way in which attributes change.

use smallvec::SmallVec;

use super::definition::AttributeDef;
use super::hook::{Change, HookContext};
use super::values::{Attributes, Reading};
use super::{Attribute, AttributeError};
use crate::id::ActorId;
use crate::store::guard;
use crate::tag::TagCounts;
use crate::trigger::GameplayEvent;

/// How deep hooks may nest by writing attributes that have hooks.
const HOOK_DEPTH: u32 = 16;
/// How many times one write may run hooks in all.
const HOOK_CALLS: u32 = 1024;

/// The positions of attributes that need recomputing.
pub(crate) type Stale = SmallVec<[usize; 8]>;

/// What a write reports.
pub(crate) enum Notice {
    Changed { attribute: Attribute, old: Reading, new: Reading },
    Sent(ActorId, GameplayEvent),
    Failed(AttributeError),
    Panicked(Attribute, Box<str>),
}

/// Who or what makes a write.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cause<'a> {
    pub(crate) source: Option<ActorId>,
    /// The effect's declared tags, and those that its spec added.
    pub(crate) tags: [&'a [crate::tag::Tag]; 2],
    /// A cost that has been checked must not be vetoed.
    pub(crate) unstoppable: bool,
}

pub(crate) struct Writer<'a, F: ?Sized> {
    pub(crate) actor: ActorId,
    pub(crate) attributes: &'a mut Attributes,
    pub(crate) tags: &'a TagCounts,
    pub(crate) cause: Cause<'a>,
    pub(crate) report: &'a mut F,
}

/// How far hooks have gone within one write.
#[derive(Default)]
pub(super) struct Nesting {
    depth: u32,
    calls: u32,
}

fn clamp(value: f32, (min, max): (f32, f32)) -> f32 {
    // Adding zero turns -0.0 into 0.0, so that equal values have equal bits.
    value.min(max).max(min) + 0.0
}

impl<F: FnMut(Notice)> Writer<'_, F> {
    /// Sets the base to what `new` makes of it, and returns by how much it really changed.
    /// `None` is a veto.
    #[inline]
    pub(crate) fn write(
        &mut self,
        attribute: Attribute,
        new: impl FnOnce(f32) -> f32,
    ) -> Result<Option<f32>, AttributeError> {
        let (at, wanted) = self.prepare(attribute, new)?;
        let def = self.attributes.slots[at].def;
        if def.before.is_none() && def.after.is_none() {
            return Ok(Some(self.store(at, wanted)));
        }
        let Self { actor, tags, cause, .. } = *self;
        let report: &mut dyn FnMut(Notice) = self.report;
        let mut erased = Writer { actor, attributes: self.attributes, tags, cause, report };
        erased.write_with_hooks(at, wanted, &mut Nesting::default())
    }
}

impl<F: FnMut(Notice) + ?Sized> Writer<'_, F> {
    #[inline]
    pub(super) fn prepare(
        &self,
        attribute: Attribute,
        new: impl FnOnce(f32) -> f32,
    ) -> Result<(usize, f32), AttributeError> {
        let at = self.attributes.position(attribute).ok_or(AttributeError::Missing(attribute))?;
        let slot = &self.attributes.slots[at];
        if slot.def.formula.is_some() {
            return Err(AttributeError::Derived(attribute));
        }
        let wanted = new(slot.value.base);
        if wanted.is_finite() {
            Ok((at, wanted))
        } else {
            Err(AttributeError::NotFinite(attribute))
        }
    }

    /// Recomputes attributes whose modifiers, ranges or inputs changed, and those that follow
    /// them. Each comes after all that it reads, so none is clamped to a bound that has not settled.
    pub(crate) fn refresh(&mut self, stale: &mut Stale) {
        while let Some(at) = self.take_shallowest(stale) {
            let base = self.derived(at).unwrap_or(self.attributes.slots[at].value.base);
            self.store_alone(at, base, stale);
        }
    }

    #[inline]
    fn take_shallowest(&self, stale: &mut Stale) -> Option<usize> {
        if stale.len() < 2 {
            return stale.pop();
        }
        let next = (0..stale.len()).min_by_key(|&nth| self.attributes.slots[stale[nth]].depth)?;
        Some(stale.remove(next))
    }

    pub(crate) fn refresh_all(&mut self) {
        self.refresh(&mut (0..self.attributes.slots.len()).collect());
    }

    #[inline]
    fn derived(&mut self, at: usize) -> Option<f32> {
        let def = self.attributes.slots[at].def;
        def.formula.and_then(|_| self.run_formula(def))
    }

    #[inline(never)]
    fn run_formula(&mut self, def: &AttributeDef) -> Option<f32> {
        let formula = def.formula?;
        let inputs = def.inputs.iter().map(|&input| self.attributes.value(input).unwrap_or(0.0));
        let inputs: SmallVec<[f32; 8]> = inputs.collect();
        match guard(|| formula(&inputs)) {
            Ok(value) if value.is_finite() => return Some(value),
            Ok(_) => (self.report)(Notice::Failed(AttributeError::NotFinite(def.attribute))),
            Err(message) => (self.report)(Notice::Panicked(def.attribute, message)),
        }
        None
    }

    #[inline(always)]
    fn store(&mut self, at: usize, base: f32) -> f32 {
        let mut stale = Stale::new();
        let changed_by = self.store_alone(at, base, &mut stale);
        if !stale.is_empty() {
            self.refresh(&mut stale);
        }
        changed_by
    }

    /// Leaves the attribute's followers in `stale`.
    #[inline(always)]
    fn store_alone(&mut self, at: usize, base: f32, stale: &mut Stale) -> f32 {
        let range = self.attributes.range(at);
        let slot = &mut self.attributes.slots[at];
        let base = clamp(base, range);
        let current = match &slot.modifiers {
            Some(modifiers) => clamp(modifiers.apply(base, slot.def.worst_penalty_only), range),
            None => base,
        };
        let new = Reading { base, current };
        let old = std::mem::replace(&mut slot.value, new);
        if old != new {
            let (attribute, followed) = (slot.def.attribute, slot.followed);
            (self.report)(Notice::Changed { attribute, old, new });
            if followed && old.current != current {
                self.list_followers(attribute, stale);
            }
        }
        // The ends of a range can be further apart than an `f32` holds.
        (base - old.base).clamp(f32::MIN, f32::MAX)
    }

    fn list_followers(&self, changed: Attribute, stale: &mut Stale) {
        for (at, slot) in self.attributes.slots.iter().enumerate() {
            if slot.def.sources().any(|source| source == changed) && !stale.contains(&at) {
                stale.push(at);
            }
        }
    }
}

impl Writer<'_, dyn FnMut(Notice) + '_> {
    pub(super) fn write_with_hooks(
        &mut self,
        at: usize,
        wanted: f32,
        nesting: &mut Nesting,
    ) -> Result<Option<f32>, AttributeError> {
        let Self { actor, tags, cause, .. } = *self;
        let slot = &self.attributes.slots[at];
        let (def, attribute, old) = (slot.def, slot.def.attribute, slot.value.base);
        if def.after.is_some() && (nesting.depth >= HOOK_DEPTH || nesting.calls >= HOOK_CALLS) {
            return Err(AttributeError::Cycle(attribute));
        }
        let mut change = Change {
            actor,
            attribute,
            old,
            new: wanted,
            cause,
            tags,
            values: Some(self.attributes),
        };
        if let Some(before) = def.before.filter(|_| !cause.unstoppable) {
            match guard(|| before(&change)) {
                Ok(Some(edited)) if edited.is_finite() => change.new = edited,
                Ok(Some(_)) => return Err(AttributeError::NotFinite(attribute)),
                Ok(None) => return Ok(None),
                Err(message) => {
                    (self.report)(Notice::Panicked(attribute, message));
                    return Ok(None);
                }
            }
        }
        let wanted = change.new;
        let changed_by = self.store(at, wanted);
        let new = self.attributes.slots[at].value.base;
        if let Some(after) = def.after.filter(|_| new != old) {
            let change = Change { actor, attribute, old, new, cause, tags, values: None };
            nesting.depth += 1;
            nesting.calls += 1;
            let cause = Cause { unstoppable: false, ..cause };
            let report: &mut dyn FnMut(Notice) = self.report;
            let writer = Writer { actor, attributes: self.attributes, tags, cause, report };
            let mut cx = HookContext { writer, nesting, attribute, at };
            if let Err(message) = guard(|| after(&mut cx, &change)) {
                (self.report)(Notice::Panicked(attribute, message));
            }
            nesting.depth -= 1;
        }
        Ok(Some(changed_by))
    }

    /// Sets a base without running its hooks, so that a hook can reset its own attribute.
    pub(super) fn overwrite(&mut self, at: usize, base: f32) -> f32 {
        self.store(at, base)
    }
}
