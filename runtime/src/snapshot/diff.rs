//! Finds where two states first differ.

use std::fmt;

use serde::Serialize;

use super::Snapshot;
use super::checksum::{Compared, checksum_of};
use crate::id::ActorId;
use crate::store::walk::{Sink, Step};
use crate::system::AbilitySystem;

/// The first place where two states differ.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Difference {
    /// The actor, or `None` for the tick, the tick rate, the seed or the tuning.
    pub actor: Option<ActorId>,
    /// The way to the field, such as `body.attributes.Vitals.health.base`.
    pub field: String,
    /// The first state's value, or `None` if only the second has the field.
    pub ours: Option<String>,
    /// The second state's value, or `None` if only the first has the field.
    pub theirs: Option<String>,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [ours, theirs] =
            [&self.ours, &self.theirs].map(|value| value.as_deref().unwrap_or("absent"));
        match self.actor {
            Some(actor) => write!(f, "{actor}: ")?,
            None => f.write_str("the system: ")?,
        }
        write!(f, "`{}` is {ours} here and {theirs} there", self.field)
    }
}

#[derive(PartialEq)]
struct Line {
    field: String,
    /// `None` ends a list or a map.
    value: Option<String>,
}

/// A value as one line for each of its leaves.
#[derive(Default)]
struct Listing {
    lines: Vec<Line>,
    field: String,
    /// For each open list or map, the length of its own path, and its items so far.
    open: Vec<(usize, usize)>,
}

impl Listing {
    fn of(value: &impl Serialize) -> Vec<Line> {
        let mut listing = Self::default();
        listing.walk(value);
        listing.lines
    }

    fn note(&mut self, value: Option<String>) {
        self.lines.push(Line { field: self.field.trim_start_matches('.').into(), value });
    }

    fn begin(&mut self) {
        self.open.push((self.field.len(), 0));
    }

    /// Moves to the next part of the innermost list or map, named by its place in that.
    fn enter(&mut self, label: impl FnOnce(usize) -> String) {
        if let Some((length, items)) = self.open.last_mut() {
            self.field.truncate(*length);
            self.field += &label(*items);
            *items += 1;
        }
    }
}

impl Sink for Listing {
    fn take(&mut self, step: Step<'_>) {
        match step {
            Step::Leaf(leaf) => self.note(Some(leaf.normalised().to_string())),
            Step::Some => self.note(Some("Some".into())),
            Step::Variant(name) | Step::Failed(name) => self.note(Some(name.into())),
            Step::BeginVariant(name) => {
                self.note(Some(name.into()));
                self.begin();
                self.enter(|_| format!(".{name}"));
            }
            Step::BeginList | Step::BeginMap => self.begin(),
            Step::Item => self.enter(|index| format!("[{index}]")),
            Step::Field(name) => self.enter(|_| format!(".{name}")),
            Step::Key => self.enter(|_| String::new()),
            Step::Value => {
                let key = self.lines.iter().rev().find_map(|line| line.value.clone());
                self.enter(|_| format!(".{}", key.unwrap_or_default()));
            }
            Step::End => {
                self.enter(|_| String::new());
                self.open.pop();
                self.note(None);
            }
        }
    }
}

fn compare<T: Serialize>(actor: Option<ActorId>, ours: &T, theirs: &T) -> Option<Difference> {
    if checksum_of(ours) == checksum_of(theirs) {
        return None;
    }
    let mut pairs = Listing::of(ours).into_iter().zip(Listing::of(theirs));
    let (ours, theirs) = pairs.find(|(ours, theirs)| ours != theirs)?;
    let field = if ours.value.is_some() { ours.field } else { theirs.field };
    Some(Difference { actor, field, ours: ours.value, theirs: theirs.value })
}

impl Snapshot {
    /// The first actor and field in which `other` differs, or `None` if their checksums agree.
    pub fn diff(&self, other: &Self) -> Option<Difference> {
        let (mut ours, mut theirs) = (self.compared().peekable(), other.compared().peekable());
        let mut found = compare(None, &self.header(), &other.header());
        while found.is_none() {
            let next = ours.peek().into_iter().chain(theirs.peek());
            let index = next.map(|slot| slot.0.index()).min()?;
            let unused = || Compared(ActorId::new(index as u32, std::num::NonZeroU32::MIN), None);
            let ours = ours.next_if(|slot| slot.0.index() == index).unwrap_or_else(unused);
            let theirs = theirs.next_if(|slot| slot.0.index() == index).unwrap_or_else(unused);
            let actor = if ours.1.is_some() { ours.0 } else { theirs.0 };
            found = compare(Some(actor), &ours, &theirs);
        }
        found
    }
}

impl AbilitySystem {
    /// The first actor and field in which `other` differs, or `None` if their checksums agree.
    /// It copies both systems: it is for hunting a desync, not for every tick.
    pub fn diff(&self, other: &Self) -> Option<Difference> {
        let (mut ours, mut theirs) = Default::default();
        self.snapshot(&mut ours);
        other.snapshot(&mut theirs);
        ours.diff(&theirs)
    }
}
