//! What `#[attributes]` expands to.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Deserializer, Serialize, Serializer};
use smallvec::SmallVec;

use super::hook::{Change, HookContext};
use crate::id::declaration::Declaration;
use crate::id::hash::{hash_name, mix};
use crate::id::message::Flaw;
pub use crate::id::replication::Replication;
use crate::id::{DeclarationKind, Declared, NameError, registry};
use crate::tuning::Row;

/// What an [`Attribute`] points to.
pub struct AttributeKey {
    set: &'static Declaration,
    index: usize,
    field: &'static str,
    identity: u64,
}

impl AttributeKey {
    /// The `index`th field of the set `S`.
    pub const fn new<S: Declared>(index: usize, field: &'static str) -> Self {
        Self::of(S::DECLARATION, index, field)
    }

    pub(crate) const fn of(set: &'static Declaration, index: usize, field: &'static str) -> Self {
        Self { set, index, field, identity: mix(set.identity, hash_name(field)) }
    }

    /// The handle.
    pub const fn attribute(&'static self) -> Attribute {
        Attribute(self)
    }
}

/// A handle to one attribute, such as `Vitals::HEALTH`. It is shown as `Vitals.health`.
#[derive(Clone, Copy)]
pub struct Attribute(&'static AttributeKey);

impl Attribute {
    /// Finds an attribute by a name such as `Vitals.health`, following renames.
    ///
    /// # Errors
    /// If no registered set has it.
    pub fn find(name: &str) -> Result<Self, NameError> {
        let (set, field) = name.rsplit_once('.').unwrap_or((name, ""));
        let set = registry::find(DeclarationKind::Attributes, set)?;
        let all = set.definition::<AttributeSetDef>().attributes;
        let named = all.iter().find(|def| def.attribute.field() == field);
        let found = named.or_else(|| all.iter().find(|def| def.renamed_from.contains(&field)));
        found.map(|def| def.attribute).ok_or_else(|| NameError::Unknown {
            kind: DeclarationKind::Attributes,
            name: name.to_owned(),
            nearest: registry::nearest(field, all.iter().map(|def| def.attribute.field())),
        })
    }

    /// The name of its field, such as `health`.
    pub const fn field(self) -> &'static str {
        self.0.field
    }

    #[inline]
    pub(crate) const fn identity(self) -> u64 {
        self.0.identity
    }

    #[inline]
    pub(super) fn index(self) -> usize {
        self.0.index
    }

    pub(crate) fn set(self) -> &'static Declaration {
        self.0.set
    }

    pub(crate) fn definition(self) -> &'static AttributeDef {
        &self.0.set.definition::<AttributeSetDef>().attributes[self.0.index]
    }

    /// Who is sent it. Unless its declaration says, it is as hidden as the most hidden attribute
    /// that its formula or its range reads, since it would give that one away.
    pub(crate) fn replication(self) -> Replication {
        // Sets that no actor has together may read each other in a circle.
        let mut reached = SmallVec::<[Self; 8]>::from_slice(&[self]);
        let (mut strictest, mut next) = (Replication::Everyone, 0);
        while let Some(def) = reached.get(next).map(|attribute| attribute.definition()) {
            next += 1;
            if let Some(declared) = def.replication {
                strictest = strictest.stricter(declared);
                continue;
            }
            for source in def.sources() {
                if !reached.contains(&source) {
                    reached.push(source);
                }
            }
        }
        strictest
    }
}

impl PartialEq for Attribute {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for Attribute {}

impl Hash for Attribute {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.set().name, self.field()).hash(state);
    }
}

impl fmt::Display for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}.{}", self.set().name, self.field())
    }
}

impl fmt::Debug for Attribute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Serialize for Attribute {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_newtype_struct("Attribute", &format_args!("{self}"))
    }
}

impl<'de> Deserialize<'de> for Attribute {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let name = String::deserialize(deserializer)?;
        Self::find(&name).map_err(|error| crate::id::lookup::failed(&name, error))
    }
}

/// One end of a range.
#[derive(Clone, Copy)]
pub enum Bound {
    /// A number.
    Fixed(f32),
    /// The current value of another attribute.
    Follows(Attribute),
}

pub(crate) type Formula = &'static (dyn Fn(&[f32]) -> f32 + Sync);
pub(super) type Before = fn(&Change<'_>) -> Option<f32>;
pub(super) type After = fn(&mut HookContext<'_>, &Change<'_>);

/// The definition of one attribute. Each builder method is the macro argument of the same name.
#[derive(Clone, Copy)]
pub struct AttributeDef {
    pub(crate) attribute: Attribute,
    pub(crate) default: f32,
    pub(crate) row: Option<Row>,
    pub(crate) min: Bound,
    pub(crate) max: Bound,
    pub(crate) inputs: &'static [Attribute],
    pub(crate) formula: Option<Formula>,
    pub(super) before: Option<Before>,
    pub(super) after: Option<After>,
    pub(crate) worst_penalty_only: bool,
    /// As declared. [`Attribute::replication`] gives the one that holds.
    pub(crate) replication: Option<Replication>,
    pub(crate) renamed_from: &'static [&'static str],
}

#[allow(missing_docs)]
impl AttributeDef {
    pub const fn new(attribute: Attribute, default: f32) -> Self {
        Self {
            attribute,
            default,
            row: None,
            min: Bound::Fixed(f32::MIN),
            max: Bound::Fixed(f32::MAX),
            inputs: &[],
            formula: None,
            before: None,
            after: None,
            worst_penalty_only: false,
            replication: None,
            renamed_from: &[],
        }
    }

    setters! {
        row(row: Row) => row = Some(row);
        min(min: Bound) => min = min;
        max(max: Bound) => max = max;
        from(inputs: &'static [Attribute]) => inputs = inputs;
        derive(formula: Formula) => formula = Some(formula);
        before(hook: Before) => before = Some(hook);
        after(hook: After) => after = Some(hook);
        worst_penalty_only() => worst_penalty_only = true;
        replication(replication: Replication) => replication = Some(replication);
        renamed_from(names: &'static [&'static str]) => renamed_from = names;
    }

    /// The `nth` place where this attribute may read another: its two bounds, then its inputs.
    const fn source(&self, nth: usize) -> Option<Attribute> {
        match (nth, self.min, self.max) {
            (0, Bound::Follows(other), _) | (1, _, Bound::Follows(other)) => Some(other),
            (0 | 1, ..) => None,
            _ => Some(self.inputs[nth - 2]),
        }
    }

    /// The attributes that its range and its formula read.
    pub(crate) fn sources(&self) -> impl Iterator<Item = Attribute> {
        (0..2 + self.inputs.len()).filter_map(|nth| self.source(nth))
    }
}

/// The definition of a set of attributes.
pub struct AttributeSetDef {
    pub(crate) attributes: &'static [AttributeDef],
}

impl AttributeSetDef {
    /// Called by the macro.
    pub const fn new(attributes: &'static [AttributeDef]) -> Self {
        Self { attributes }
    }

    /// Fails the constant if the `index`th attribute is unsound. `N` is the number of attributes.
    #[track_caller]
    pub const fn check<const N: usize>(&self, index: usize) {
        let flaw = match self.reaches(index, index, &mut [false; N]) {
            true => {
                Some("depends on itself through `min`, `max` or `from`; make one of them a number")
            }
            false => self.range_flaw(index),
        };
        Flaw::refuse(Flaw::of(flaw), self.attributes[index].attribute.field());
    }

    pub(crate) const fn range_flaw(&self, index: usize) -> Option<&'static str> {
        let def = &self.attributes[index];
        let min = self.starting(def.min, f32::MIN);
        let max = self.starting(def.max, f32::MAX);
        Some(if !def.default.is_finite() || min.is_nan() || max.is_nan() {
            "has a default or a bound that is not a finite number; give it one"
        } else if min > max {
            "has a `min` above its `max`; swap them"
        } else if def.formula.is_none() && (def.default < min || def.default > max) {
            "has a default outside its range; change `default`, or widen `min` and `max`"
        } else {
            return None;
        })
    }

    const fn position(&self, attribute: Attribute) -> Option<usize> {
        let index = attribute.0.index;
        let here = index < self.attributes.len()
            && self.attributes[index].attribute.identity() == attribute.identity();
        if here { Some(index) } else { None }
    }

    /// A bound's value among the defaults, or `unknown` if only run time can tell.
    const fn starting(&self, bound: Bound, unknown: f32) -> f32 {
        match bound {
            Bound::Fixed(value) => value,
            Bound::Follows(other) => match self.position(other) {
                Some(index) if self.attributes[index].formula.is_none() => {
                    self.attributes[index].default
                }
                _ => unknown,
            },
        }
    }

    const fn reaches(&self, from: usize, goal: usize, seen: &mut [bool]) -> bool {
        let def = &self.attributes[from];
        let mut nth = 0;
        while nth < 2 + def.inputs.len() {
            if let Some(source) = def.source(nth)
                && let Some(next) = self.position(source)
                && !std::mem::replace(&mut seen[next], true)
                && (next == goal || self.reaches(next, goal, seen))
            {
                return true;
            }
            nth += 1;
        }
        false
    }
}
