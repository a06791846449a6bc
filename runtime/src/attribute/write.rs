//! Writes attributes through their hooks, formulas and followers.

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

/// The positions of attributes that need recomputing.
pub(crate) type Dirty = SmallVec<[usize; 8]>;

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

pub(crate) struct Writer<'a> {
    pub(crate) actor: ActorId,
    pub(crate) attributes: &'a mut Attributes,
    pub(crate) tags: &'a TagCounts,
    pub(crate) cause: Cause<'a>,
    pub(crate) observer: &'a mut dyn Observer,
}

/// How far hooks have gone within one write.
#[derive(Default)]
pub(super) struct Nesting {
    depth: u32,
    calls: u32,
}

impl Writer<'_> {
    /// Changes a base, and returns by how much it really changed.
    /// `None` is a veto.
    pub(crate) fn write(
        &mut self,
        attribute: Attribute,
        write: Write,
    ) -> Result<Option<f32>, AttributeError> {
        let (at, wanted) = self.prepare(attribute, write)?;
        self.write_with_hooks(at, wanted, &mut Nesting::default())
    }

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
        self.refresh(&mut (0..self.attributes.slots.len()).collect());
    }

    /// Recomputes attributes whose modifiers, ranges or inputs changed, and those that follow
    /// them. Each comes after all that it reads, so none is clamped to a bound that has not settled.
    pub(crate) fn refresh(&mut self, dirty: &mut Dirty) {
        let depth = |writer: &Self, at: usize| writer.attributes.layout[at].depth;
        while let Some(next) = (0..dirty.len()).min_by_key(|&nth| depth(self, dirty[nth])) {
            let at = dirty.remove(next);
            let derived = self.run_formula(self.attributes.layout[at].def);
            self.store_and_mark(
                at,
                derived.map_or(self.attributes.slots[at].base, f64::from),
                dirty,
            );
        }
    }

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
    pub(super) fn store(&mut self, at: usize, base: f64) -> f32 {
        let mut dirty = Dirty::new();
        let changed_by = self.store_and_mark(at, base, &mut dirty);
        if !dirty.is_empty() {
            self.refresh(&mut dirty);
        }
        changed_by
    }

    /// Adds the attributes that follow this one to `dirty`.
    #[inline]
    fn store_and_mark(&mut self, at: usize, base: f64, dirty: &mut Dirty) -> f32 {
        let shift = self.attributes.store(at, base, self.cause.is_unclamped);
        let layout = &self.attributes.layout;
        let changed = layout[at].def.attribute;
        self.observer.report(Report::Stored(changed, shift));
        if layout[at].is_followed && shift.old.current != shift.new.current {
            for (at, entry) in layout.iter().enumerate() {
                if entry.def.sources().any(|source| source == changed) && !dirty.contains(&at) {
                    dirty.push(at);
                }
            }
        }
        shift.changed_by
    }

    pub(super) fn write_with_hooks(
        &mut self,
        at: usize,
        mut wanted: f64,
        nesting: &mut Nesting,
    ) -> Result<Option<f32>, AttributeError> {
        let Self { actor, tags, cause, .. } = *self;
        let def = self.attributes.layout[at].def;
        let (attribute, old) = (def.attribute, self.attributes.slots[at].reading().base);
        if def.after.is_some() && (nesting.depth >= HOOK_DEPTH || nesting.calls >= HOOK_CALLS) {
            return Err(AttributeError::Cycle(attribute));
        }
        let change = Change {
            actor,
            attribute,
            old,
            new: wanted as f32,
            cause,
            tags,
            values: Some(self.attributes),
        };
        if let Some(before) = def.before.filter(|_| !cause.unstoppable) {
            match guard(|| before(&change)) {
                // A hook that passes on a value that it was shown must not round the base.
                Ok(Some(same)) if same == change.new => {}
                Ok(Some(same)) if same == old => wanted = self.attributes.slots[at].base,
                Ok(Some(edited)) if edited.is_finite() => wanted = edited.into(),
                Ok(Some(_)) => return Err(AttributeError::NotFinite(attribute)),
                Ok(None) => return Ok(None),
                Err(message) => {
                    self.observer.report(Report::Panicked(attribute, message));
                    return Ok(None);
                }
            }
        }
        let base = self.attributes.slots[at].base;
        let wanted = self.observer.intercept(self.attributes, attribute, base, wanted);
        let changed_by = self.store(at, wanted);
        let new = self.attributes.slots[at].reading().base;
        if let Some(after) = def.after.filter(|_| new != old) {
            let change = Change { actor, attribute, old, new, cause, tags, values: None };
            nesting.depth += 1;
            nesting.calls += 1;
            let cause = Cause { unstoppable: false, ..cause };
            let observer = &mut *self.observer;
            let writer = Writer { actor, attributes: self.attributes, tags, cause, observer };
            let mut cx = HookContext { writer, nesting, attribute, at };
            if let Err(message) = guard(|| after(&mut cx, &change)) {
                self.observer.report(Report::Panicked(attribute, message));
            }
            nesting.depth -= 1;
        }
        Ok(Some(changed_by))
    }
}
