//! Decides whether a failure to decode drops one part of a record, or fails the load.
//!
//! Serde cannot go on after an error. So the innermost part that can be dropped is marked in the
//! tree, and the record is read again without it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use serde::de::DeserializeOwned;

use super::decode::{Decoded, Place, Problem, Reader};
use super::manifest::Edits;
use super::tree::{Node, Status};
use super::{LoadError, LoadOptions};
use crate::id::{NameError, lookup};
use crate::tag::TagError;

/// How many values may be read in all, for any save and for each byte of it.
const BASE_WORK: u64 = 1 << 22;
const WORK_PER_BYTE: u64 = 16;
/// What a failed look-up counts as, since it searches for a name to suggest.
const WORK_PER_RETRY: u64 = 256;

/// The work that is left, for all the records of one save.
pub(super) struct Budget(Cell<u64>);

impl Budget {
    pub(super) fn for_size(bytes: usize) -> Self {
        Self(Cell::new(BASE_WORK + WORK_PER_BYTE * bytes as u64))
    }
}

struct Failure<'t> {
    /// What the load fails with, unless something is dropped.
    error: LoadError,
    /// The unknown name, if the options allow dropping what uses it.
    removed: Option<String>,
    /// The node to drop, its new status and its place.
    dropped: Option<(&'t Node<'t>, Status, String)>,
}

/// What was left out of one record.
#[derive(Default)]
pub(super) struct Losses {
    /// Each unknown name, with the place of what was dropped for it.
    pub(super) names: BTreeSet<(String, String)>,
    pub(super) fields: BTreeSet<String>,
}

/// The state of decoding one tree.
pub(super) struct Recovery<'t> {
    options: &'t LoadOptions,
    /// Which form the save has of the types that have two.
    pub(super) human_readable: bool,
    /// With `None`, a script's state that does not fit is an error.
    edits: Option<&'t Edits>,
    work_left: &'t Cell<u64>,
    /// Where the tree is, for errors.
    pub(super) root: Place<'static>,
    /// Boxed, since it is cleared after every value.
    failure: RefCell<Option<Box<Failure<'t>>>>,
    ignored: RefCell<BTreeSet<String>>,
    /// The nodes that `Deferred` values stand for.
    pub(super) deferred: RefCell<Vec<&'t Node<'t>>>,
    /// The last name that was not found.
    pub(super) unknown_name: RefCell<String>,
}

impl<'t> Recovery<'t> {
    pub(super) fn new(
        options: &'t LoadOptions,
        Budget(work_left): &'t Budget,
        human_readable: bool,
        edits: Option<&'t Edits>,
    ) -> Self {
        let root = Place::ROOT;
        let (failure, ignored, deferred, unknown_name) = Default::default();
        Self {
            options,
            human_readable,
            edits,
            work_left,
            root,
            failure,
            ignored,
            deferred,
            unknown_name,
        }
    }

    /// Gives `node` a type, leaving out what may be dropped.
    pub(super) fn decode<T: DeserializeOwned>(
        &self,
        node: &'t Node<'t>,
    ) -> Result<(T, Losses), LoadError> {
        let (mut names, mut salvaged) = (BTreeSet::new(), Vec::<&Node<'_>>::new());
        loop {
            self.ignored.take();
            self.forget_failure();
            let problem = match T::deserialize(Reader::root(node, self)) {
                Ok(value) if salvaged.is_empty() => {
                    return Ok((value, Losses { names, fields: self.ignored.take() }));
                }
                // Stubs are read in one last pass, so that they do not slow every retry.
                Ok(_) => {
                    salvaged.drain(..).for_each(|item| item.status.set(Status::Stub));
                    continue;
                }
                Err(problem) => problem,
            };
            let Failure { error, removed, dropped, .. } =
                *self.failure.take().unwrap_or_else(|| self.diagnose(&problem, &self.root));
            let (part, status, part_place) = dropped.ok_or(error)?;
            salvaged.extend((part.status.replace(status) == Status::Damaged).then_some(part));
            names.extend(removed.map(|name| (name, part_place)));
            let left = self.work_left.get().checked_sub(WORK_PER_RETRY);
            self.work_left.set(left.ok_or(LoadError::TooManyLosses)?);
        }
    }

    pub(super) fn defer(&self, node: &'t Node<'t>) -> usize {
        let mut deferred = self.deferred.borrow_mut();
        deferred.push(node);
        deferred.len() - 1
    }

    /// Keeps the state of an edited script from being read at all, since it might seem to fit.
    pub(super) fn mark_script(&self, script: &Node<'_>, ability: &str) {
        if let Some(edits) = self.edits.filter(|_| script.status.get() == Status::Kept) {
            let is_edited =
                edits.abilities.get(ability).is_some_and(|it| it.script || it.concurrency);
            script.status.set(if is_edited { Status::Cleared } else { Status::Script });
        }
    }

    fn forget_failure(&self) {
        self.failure.take();
        lookup::take_failure();
    }

    /// Counts one part of a list or a map as work, and says whether it is still there.
    pub(super) fn keeps(&self, part: &Node<'_>) -> bool {
        self.work_left.set(self.work_left.get().saturating_sub(1));
        part.status.get() != Status::Removed
    }

    pub(super) fn ignore(&self, place: &Place<'_>) {
        self.ignored.borrow_mut().insert(place.to_string());
    }

    /// Notes the outcome of reading a value. The innermost value gives a failure its place.
    pub(super) fn watch<T>(&self, result: Decoded<T>, place: &Place<'_>) -> Decoded<T> {
        match &result {
            Ok(_) => self.forget_failure(),
            Err(problem) => {
                _ = self.failure.borrow_mut().get_or_insert_with(|| self.diagnose(problem, place))
            }
        }
        result
    }

    /// Chooses to drop `node`, if the current failure allows a drop and no inner node was chosen.
    pub(super) fn propose_drop(&self, node: &'t Node<'t>, status: Status, place: &Place<'_>) {
        if let Some(failure) = self.failure.borrow_mut().as_mut().filter(|f| f.dropped.is_none()) {
            let is_misfit = matches!(failure.error, LoadError::Malformed { .. });
            let is_stale_script = node.status.get() == Status::Script && is_misfit;
            if failure.removed.is_some() || is_stale_script {
                failure.dropped = Some((node, status, place.to_string()));
            }
        }
    }

    fn diagnose(&self, problem: &Problem, place: &Place<'_>) -> Box<Failure<'t>> {
        let (place, is_misfit) = (place.to_string(), matches!(problem, Problem::Misfit(_)));
        let (name, cause) = lookup::take_failure().filter(|_| !is_misfit).unzip();
        let causes = cause.map(|it| (it.downcast_ref().cloned(), it.downcast_ref().cloned()));
        let error = match causes.unwrap_or_default() {
            (Some(error @ (TagError::Unknown { .. } | TagError::BrokenRedirect { .. })), _) => {
                LoadError::UnknownTag { place, error }
            }
            (_, Some(NameError::Clash(clash))) => LoadError::NameClash(clash),
            (_, Some(error)) => LoadError::UnknownName { place, error },
            _ => LoadError::Malformed { place, problem: problem.to_string() },
        };
        self.unknown_name.replace(name.clone().unwrap_or_default());
        let is_unknown =
            matches!(error, LoadError::UnknownTag { .. } | LoadError::UnknownName { .. });
        let removed = name.filter(|name| is_unknown && self.options.may_drop(name));
        Box::new(Failure { error, removed, dropped: None })
    }
}
