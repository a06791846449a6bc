//! Decides what a failure to decode costs: one part of a record, or the whole load.
//!
//! Serde cannot go on after an error. So the innermost part that can be spared is marked in the
//! tree, and the record is read again without it.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use serde::de::DeserializeOwned;

use super::decode::{Place, Problem, Reader};
use super::tree::{Fate, Node};
use super::{LoadError, LoadOptions};
use crate::attribute::Attribute;
use crate::id::{DeclarationKind, NameError, registry};
use crate::tag::{Tag, TagError};

/// How many values may be read in all, for any save and for each byte of it.
const LEAST_WORK: u64 = 1 << 22;
const WORK_PER_BYTE: u64 = 16;
/// What a failed look-up counts as, since it searches for a name to suggest.
const WORK_PER_RETRY: u64 = 256;

#[derive(Clone)]
enum Cause {
    Tag(TagError),
    Name(NameError),
    /// A type has another form than it had.
    Misfit,
    Other,
}

struct Failure<'t> {
    place: String,
    message: String,
    cause: Cause,
    /// The unknown name, if it may be dropped.
    removed: Option<String>,
    victim: Option<(&'t Node<'t>, Fate, String)>,
}

/// What was left out of one record.
#[derive(Default)]
pub(super) struct Losses {
    /// Each unknown name, with the way to what it cost.
    pub(super) names: BTreeSet<(String, String)>,
    pub(super) fields: BTreeSet<String>,
}

/// What lasts from one record of a save to the next.
pub(super) struct Triage<'t> {
    options: &'t LoadOptions,
    /// Which form the save has of the types that have two.
    pub(super) is_human_readable: bool,
    work_left: Cell<u64>,
    last_text: Cell<&'t str>,
    failure: RefCell<Option<Failure<'t>>>,
    ignored: RefCell<BTreeSet<String>>,
    causes: RefCell<BTreeMap<String, (Cause, String)>>,
}

impl<'t> Triage<'t> {
    pub(super) fn new(options: &'t LoadOptions, bytes: usize, is_human_readable: bool) -> Self {
        let work_left = Cell::new(LEAST_WORK + WORK_PER_BYTE * bytes as u64);
        let (last_text, failure, ignored, causes) = Default::default();
        Self { options, is_human_readable, work_left, last_text, failure, ignored, causes }
    }

    /// Gives `node` a type, leaving out what may be dropped.
    pub(super) fn decode<T: DeserializeOwned>(
        &self,
        node: &'t Node<'t>,
    ) -> Result<(T, Losses), LoadError> {
        let mut names = BTreeSet::new();
        loop {
            self.ignored.take();
            self.failure.take();
            let problem = match T::deserialize(Reader::root(node, self)) {
                Ok(value) => return Ok((value, Losses { names, fields: self.ignored.take() })),
                Err(problem) => problem,
            };
            let failure = self.failure.take();
            let Failure { place, message, cause, removed, victim } =
                failure.unwrap_or_else(|| self.diagnose(&problem, &Place::ROOT));
            let Some((victim, fate, lost)) = victim else {
                return Err(match cause {
                    Cause::Tag(error) => LoadError::UnknownTag { place, error },
                    Cause::Name(NameError::Clash(clash)) => LoadError::NameClash(clash),
                    Cause::Name(error) => LoadError::UnknownName { place, error },
                    _ => LoadError::Malformed { place, problem: message },
                });
            };
            victim.fate.set(fate);
            names.extend(removed.map(|name| (name, lost)));
            let left = self.work_left.get().checked_sub(WORK_PER_RETRY);
            self.work_left.set(left.ok_or(LoadError::TooManyLosses)?);
        }
    }

    /// Counts one part of a list or a map as work, and says whether it is still there.
    pub(super) fn keeps(&self, part: &Node<'_>) -> bool {
        self.work_left.set(self.work_left.get().saturating_sub(1));
        part.fate.get() != Fate::Removed
    }

    pub(super) fn saw_text(&self, text: &'t str) {
        self.last_text.set(text);
    }

    pub(super) fn ignore(&self, place: &Place<'_>) {
        self.ignored.borrow_mut().insert(place.to_string());
    }

    /// Passes on the result of reading a value. The first to see a failure is nearest its cause.
    pub(super) fn watch<T>(
        &self,
        result: Result<T, Problem>,
        place: &Place<'_>,
    ) -> Result<T, Problem> {
        let mut failure = self.failure.borrow_mut();
        match &result {
            Ok(_) => *failure = None,
            Err(problem) => drop(failure.get_or_insert_with(|| self.diagnose(problem, place))),
        }
        result
    }

    /// Offers `node` to pay for the failure that is passing through it.
    pub(super) fn offer(&self, node: &'t Node<'t>, fate: Fate, place: &Place<'_>) {
        if let Some(failure) = self.failure.borrow_mut().as_mut().filter(|f| f.victim.is_none()) {
            let is_stale_script =
                node.fate.get() == Fate::Script && matches!(failure.cause, Cause::Misfit);
            if failure.removed.is_some() || is_stale_script {
                failure.victim = Some((node, fate, place.to_string()));
            }
        }
    }

    #[cold]
    fn diagnose(&self, problem: &Problem, place: &Place<'_>) -> Failure<'t> {
        let message = problem.to_string();
        let (cause, name) = match problem {
            Problem::Misfit(_) => (Cause::Misfit, String::new()),
            Problem::Custom(_) => {
                // Serde reads all of a tagged or flattened value before it looks up any name in it.
                let names = [self.last_text.get()].into_iter().chain(message.split('`').nth(1));
                let mut found = names.filter_map(|it| Some((look_up(it, &message)?, it.into())));
                let mut known = self.causes.borrow_mut();
                let entry = known.entry(message.clone());
                entry
                    .or_insert_with(|| found.next().unwrap_or((Cause::Other, String::new())))
                    .clone()
            }
        };
        let is_unknown = matches!(cause, Cause::Tag(_) | Cause::Name(NameError::Unknown { .. }));
        let removed = (is_unknown && self.options.may_drop(&name)).then_some(name);
        Failure { place: place.to_string(), message, cause, removed, victim: None }
    }
}

/// Serde carries only an error's text, so this finds the look-up of `name` that gives that text.
fn look_up(name: &str, message: &str) -> Option<Cause> {
    use DeclarationKind::{Ability, Attributes, Data, Effect, Feature};
    if let Err(error @ (TagError::Unknown { .. } | TagError::BrokenRedirect { .. })) =
        Tag::find(name)
        && error.to_string() == message
    {
        return Some(Cause::Tag(error));
    }
    let kinds = [Ability, Effect, Feature, Data, Attributes].into_iter();
    let errors = kinds.filter_map(|kind| registry::find(kind, name).err());
    errors
        .chain(Attribute::find(name).err())
        .find(|error| error.to_string() == message)
        .map(Cause::Name)
}
