//! Writes attributes through their hooks, formulas and followers.

use std::cmp::Reverse;

use smallvec::SmallVec;

use super::definition::AttributeDef;
use super::hook::{Change, HookContext};
use super::values::{Attributes, Shift};
use super::{Attribute, AttributeError, Write};
use crate::id::ActorId;
use crate::store::guard;
use crate::tag::TagCounts;
use crate::trigger::GameplayEvent;

/// How deep hooks may nest by writing attributes that have hooks.
const HOOK_DEPTH: u32 = 16;
/// How many times one write may run hooks in all.
const HOOK_CALLS: u32 = 1024;

/// The positions of attributes that need recomputing. The last is next.
#[derive(Default)]
pub(crate) struct Dirty(SmallVec<[usize; 8]>);

/// What a write reports.
pub(crate) enum Report {
    Stored(Attribute, Shift),
    Sent(ActorId, GameplayEvent),
    Failed(AttributeError),
    Panicked(Attribute, Box<str>),
}

/// Hears all that a write and its hooks do, and may stand in their way.
pub(crate) trait Observer {
    fn report(&mut self, report: Report);

    /// The base to store in place of `wanted`, once the `before` hook has had its say.
    fn intercept(&mut self, _: &Attributes, _: Attribute, _base: f64, wanted: f64) -> f64 {
        wanted
    }
}

impl<F: FnMut(Report)> Observer for F {
    #[inline]
    fn report(&mut self, report: Report) {
        self(report);
    }
}

impl Observer for &mut dyn Observer {
    fn report(&mut self, report: Report) {
        (**self).report(report);
    }

    fn intercept(&mut self, all: &Attributes, attribute: Attribute, base: f64, wanted: f64) -> f64 {
        (**self).intercept(all, attribute, base, wanted)
    }
}

/// Who or what makes a write.
#[derive(Clone, Copy, Default)]
pub(crate) struct Cause<'a> {
    pub(crate) source: Option<ActorId>,
    /// The effect's declared tags, and those that its spec added.
    pub(crate) tags: [&'a [crate::tag::Tag]; 2],
    /// A cost that has been checked must not be vetoed.
    pub(crate) unstoppable: bool,
    /// It is one step of a swap, so a base may lie outside its range for now.
    pub(crate) is_unclamped: bool,
}

pub(crate) struct Writer<'a, O = &'a mut dyn Observer> {
    pub(crate) actor: ActorId,
    pub(crate) attributes: &'a mut Attributes,
    pub(crate) tags: &'a TagCounts,
    pub(crate) cause: Cause<'a>,
    pub(crate) observer: O,
}

/// How far hooks have gone within one write.
#[derive(Default)]
pub(super) struct Nesting {
    depth: u32,
    calls: u32,
}

impl<O: Observer> Writer<'_, O> {
    /// Changes a base, and returns by how much it really changed.
    /// `None` is a veto.
    #[inline(always)]
    pub(crate) fn write(
        &mut self,
        attribute: Attribute,
        write: Write,
    ) -> Result<Option<f32>, AttributeError> {
        let (at, wanted) = self.prepare(attribute, write)?;
        self.write_with_hooks(at, wanted, &mut Nesting::default())
    }

    #[inline(always)]
    pub(super) fn prepare(
        &self,
        attribute: Attribute,
        write: Write,
    ) -> Result<(usize, f64), AttributeError> {
        let found = self.attributes.layout.find(attribute);
        let (at, entry) = found.ok_or(AttributeError::Missing(attribute))?;
        if entry.def.formula.is_some() {
            return Err(AttributeError::Derived(attribute));
        }
        let wanted = write.apply(self.attributes.slots[at].base);
        Ok((at, wanted.ok_or(AttributeError::NotFinite(attribute))?))
    }

    pub(crate) fn refresh_all(&mut self) {
        self.refresh(&mut self.attributes.all_dirty());
    }

    /// Recomputes attributes whose modifiers, ranges or inputs changed, and those that follow
    /// them. Each comes after all that it reads, so none is clamped to a bound that has not settled.
    pub(crate) fn refresh(&mut self, dirty: &mut Dirty) {
        while let Some(at) = dirty.0.pop() {
            let derived = self.run_formula(self.attributes.layout[at].def);
            let base = derived.map_or(self.attributes.slots[at].base, f64::from);
            if self.store_alone(at, base).1 {
                self.attributes.mark_followers(at, dirty);
            }
        }
    }

    #[inline]
    fn run_formula(&mut self, def: &AttributeDef) -> Option<f32> {
        let formula = def.formula?;
        let inputs = def.inputs.iter().map(|&input| self.attributes.value(input).unwrap_or(0.0));
        let inputs: SmallVec<[f32; 8]> = inputs.collect();
        match guard(|| formula(&inputs)) {
            Ok(value) if value.is_finite() => return Some(value),
            Ok(_) => self.observer.report(Report::Failed(AttributeError::NotFinite(def.attribute))),
            Err(message) => self.observer.report(Report::Panicked(def.attribute, message)),
        }
        None
    }

    /// Sets a base without running its hooks, and returns by how much it really changed.
    #[inline(always)]
    pub(super) fn store(&mut self, at: usize, base: f64) -> f32 {
        let (changed_by, has_followers) = self.store_alone(at, base);
        if has_followers {
            let mut dirty = Dirty::default();
            self.attributes.mark_followers(at, &mut dirty);
            self.erased().refresh(&mut dirty);
        }
        changed_by
    }

    /// Also says whether other attributes must follow.
    #[inline(always)]
    fn store_alone(&mut self, at: usize, base: f64) -> (f32, bool) {
        let shift = self.attributes.store(at, base, self.cause.is_unclamped);
        let entry = &self.attributes.layout[at];
        self.observer.report(Report::Stored(entry.def.attribute, shift));
        (shift.changed_by, entry.is_followed && shift.old.current != shift.new.current)
    }

    /// For the rarer work, which need not be compiled once for each observer.
    #[inline(always)]
    fn erased(&mut self) -> Writer<'_> {
        let Self { actor, tags, cause, .. } = *self;
        Writer { actor, attributes: self.attributes, tags, cause, observer: &mut self.observer }
    }

    #[inline(always)]
    pub(super) fn write_with_hooks(
        &mut self,
        at: usize,
        mut wanted: f64,
        nesting: &mut Nesting,
    ) -> Result<Option<f32>, AttributeError> {
        let (def, base) = (self.attributes.layout[at].def, self.attributes.slots[at].base);
        if def.after.is_some() && (nesting.depth >= HOOK_DEPTH || nesting.calls >= HOOK_CALLS) {
            return Err(AttributeError::Cycle(def.attribute));
        }
        if def.before.is_some() && !self.cause.unstoppable {
            let Some(edited) = self.erased().run_before(def, base, wanted)? else {
                return Ok(None);
            };
            wanted = edited;
        }
        let wanted = self.observer.intercept(self.attributes, def.attribute, base, wanted);
        let changed_by = self.store(at, wanted);
        if def.after.is_some() {
            self.erased().run_after(at, base as f32, nesting);
        }
        Ok(Some(changed_by))
    }
}

impl Writer<'_> {
    /// The base to store in place of `wanted`, unless the hook vetoes the write.
    fn run_before(
        self,
        &AttributeDef { attribute, before, .. }: &AttributeDef,
        base: f64,
        wanted: f64,
    ) -> Result<Option<f64>, AttributeError> {
        let (Self { actor, tags, cause, .. }, Some(before)) = (&self, before) else {
            return Ok(Some(wanted));
        };
        let (old, new, values) = (base as f32, wanted as f32, Some(&*self.attributes));
        let change = Change { actor: *actor, attribute, old, new, cause: *cause, tags, values };
        match guard(|| before(&change)) {
            // A hook that passes on a value that it was shown must not round the base.
            Ok(Some(same)) if same == new => Ok(Some(wanted)),
            Ok(Some(same)) if same == old => Ok(Some(base)),
            Ok(Some(edited)) if !edited.is_finite() => Err(AttributeError::NotFinite(attribute)),
            Ok(edited) => Ok(edited.map(f64::from)),
            Err(message) => {
                self.observer.report(Report::Panicked(attribute, message));
                Ok(None)
            }
        }
    }

    fn run_after(mut self, at: usize, old: f32, nesting: &mut Nesting) {
        let Self { actor, tags, cause, .. } = self;
        let &AttributeDef { attribute, after, .. } = self.attributes.layout[at].def;
        let new = self.attributes.slots[at].reading().base;
        let Some(after) = after.filter(|_| new != old) else { return };
        let change = Change { actor, attribute, old, new, cause, tags, values: None };
        nesting.depth += 1;
        nesting.calls += 1;
        self.cause.unstoppable = false;
        let mut cx = HookContext { writer: self.erased(), nesting, attribute, at };
        if let Err(message) = guard(|| after(&mut cx, &change)) {
            self.observer.report(Report::Panicked(attribute, message));
        }
        nesting.depth -= 1;
    }
}

impl Attributes {
    /// Lists the attribute at this position, to come after all that are no deeper.
    #[inline]
    pub(crate) fn mark(&self, at: usize, Dirty(dirty): &mut Dirty) {
        if !dirty.contains(&at) {
            dirty.push(at);
            let deeper = |&other: &usize| self.layout[other].depth > self.layout[at].depth;
            let place = dirty.iter().take_while(|other| deeper(other)).count();
            if place + 1 < dirty.len() {
                dirty[place..].rotate_right(1);
            }
        }
    }

    pub(crate) fn all_dirty(&self) -> Dirty {
        let mut all: SmallVec<[usize; 8]> = (0..self.slots.len()).collect();
        all.sort_unstable_by_key(|&at| Reverse((self.layout[at].depth, at)));
        Dirty(all)
    }

    /// Marks the attributes that follow the one at this position.
    fn mark_followers(&self, at: usize, dirty: &mut Dirty) {
        let changed = self.layout[at].def.attribute;
        for (at, entry) in self.layout.iter().enumerate() {
            if entry.def.sources().any(|source| source == changed) {
                self.mark(at, dirty);
            }
        }
    }
}
