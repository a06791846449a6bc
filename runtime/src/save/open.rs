//! Opens a save, and turns its records into checked ones, one at a time.

use std::num::{NonZeroU32, NonZeroUsize};

use super::decode::Place;
use super::defaults::{self, Changed};
use super::manifest::{Edits, Manifest};
use super::parse::{parse_contents, parse_entry};
use super::recovery::{Budget, Recovery};
use super::repair::{Damage, Repaired, repair};
use super::schema::latest::{self, Contents, Entry, Scope};
use super::schema::{Deferred, Stores, Versioned};
use super::translate::{Clock, Translation};
use super::tree::Node;
use super::{LoadChange, LoadError, LoadOptions, LoadReport, envelope};
use crate::actor::Actor;
use crate::actor::validate::{Contradiction, LAST_TICK, require};
use crate::attribute::Layouts;
use crate::id::ActorId;
use crate::id::catalog::Catalog;
use crate::tuning::Tuning;

/// All that is held of an entry until its record is wanted.
pub(super) struct Slot {
    pub(super) id: ActorId,
    /// Where the entry is in the contents, if it has a record.
    position: Option<NonZeroUsize>,
}

impl Slot {
    pub(super) fn has_record(&self) -> bool {
        self.position.is_some()
    }
}

/// Reads the parts of a save that are around the game's data, and so have only one form.
struct Frame<'a> {
    version: u32,
    options: &'a LoadOptions,
    budget: Budget,
}

impl Frame<'_> {
    fn recovery(&self) -> Recovery<'_> {
        Recovery::new(self.options, &self.budget, false, None)
    }

    /// An entry, with the node of its record.
    fn entry<'t>(
        &'t self,
        node: &'t Node<'t>,
    ) -> Result<(Entry<Deferred>, Option<&'t Node<'t>>), LoadError> {
        let mut recovery = self.recovery();
        recovery.root = Place::ACTORS;
        let (entry, _) = Entry::<Deferred>::decode(self.version, node, &recovery)?;
        let record = entry.record.map(|Deferred(at)| recovery.deferred.borrow()[at]);
        Ok((entry, record))
    }
}

/// A save whose records are still bytes.
pub(super) struct Opened<'a> {
    contents: &'a [u8],
    frame: Frame<'a>,
    human_readable: bool,
    is_whole: bool,
    pub(super) clock: Clock,
    pub(super) slots: Vec<Slot>,
    manifest: Manifest,
    pub(super) edits: Edits,
    /// The tuning that will be in force, for attributes that a patch adds.
    pub(super) tuning: Tuning,
    /// The packs that it was made with and that are not loaded.
    missing_packs: Vec<String>,
}

impl<'a> Opened<'a> {
    pub(super) fn new(
        bytes: &'a [u8],
        options: &'a LoadOptions,
    ) -> Result<(Self, Scope), LoadError> {
        for set in &options.sets {
            set.check_numbers().map_err(|error| LoadError::InvalidSet { name: set.name, error })?;
        }
        let (version, contents) = envelope::open(bytes, options.size_limit)?;
        let frame = Frame { version, options, budget: Budget::for_size(bytes.len()) };
        let (mut slots, mut flaw) = (Vec::new(), None);
        let tree = parse_contents(contents, &mut |position, node| match flaw
            .is_none()
            .then(|| frame.entry(node))
        {
            Some(Ok((Entry { id, .. }, record))) => {
                slots.push(Slot { id, position: record.and(NonZeroUsize::new(position)) });
            }
            Some(Err(error)) => flaw = Some(error),
            None => {}
        })?;
        let (rest, _) = Contents::<Deferred>::decode(version, &tree, &frame.recovery())?;
        flaw.map_or(Ok(()), Err)?;
        slots.shrink_to_fit();

        let Contents { tick_rate, tick, scope, declarations, actors: _, human_readable, packs } =
            rest;
        let (catalog, mut missing_packs) = (Catalog::scoped(), packs);
        missing_packs.retain(|name| catalog.about().is_none_or(|it| !it.packs.contains(name)));
        require(tick_rate > 0 && tick <= LAST_TICK, "the tick or the tick rate is impossible")?;
        let save = Self {
            contents,
            frame,
            human_readable,
            is_whole: matches!(scope, Scope::System { .. }),
            clock: Clock { tick, rate: tick_rate },
            slots,
            edits: declarations.compare(),
            manifest: declarations,
            tuning: Tuning::default(),
            missing_packs,
        };
        Ok((save, scope))
    }

    /// The tree of each entry that has a record, and the fields in it that have followed their packs.
    pub(super) fn trees(&self) -> impl Iterator<Item = Result<(Node<'a>, Changed), LoadError>> {
        self.slots.iter().filter_map(|slot| slot.position).map(|position| {
            let mut tree = parse_entry(self.contents, position.get())?;
            let changed = defaults::follow(&mut tree, &self.manifest);
            Ok((tree, changed))
        })
    }

    /// The entry in one of the [trees](Self::trees), with the node of its record.
    pub(super) fn entry<'t>(
        &'t self,
        tree: &'t Node<'t>,
    ) -> Result<(Entry<Deferred>, &'t Node<'t>), LoadError> {
        let (entry, record) = self.frame.entry(tree)?;
        Ok((entry, record.ok_or(Contradiction("an actor is missing"))?))
    }

    /// For one record.
    pub(super) fn recovery<'t>(&'t self, edits: Option<&'t Edits>) -> Recovery<'t> {
        Recovery::new(self.frame.options, &self.frame.budget, self.human_readable, edits)
    }

    /// Decodes a record, migrates it to the latest version, and converts it for the runtime.
    pub(super) fn decode<'t>(
        &self,
        entry: &Entry<Deferred>,
        node: &'t Node<'t>,
        recovery: &Recovery<'t>,
    ) -> Result<(Actor, Damage), LoadError> {
        let (stored, losses) = latest::Actor::decode(self.frame.version, node, recovery)?;
        let damage = Damage::new(&stored, losses, node, recovery);
        Ok((stored.restore().map_err(|it| it.within(entry.id))?, damage))
    }

    /// Repairs and checks a decoded record, which is to be the actor `id` under the clock `to`.
    pub(super) fn admit(
        &self,
        entry: &Entry<Deferred>,
        decoded: (Actor, Damage),
        (id, to): (ActorId, Clock),
        changes: &mut Vec<LoadChange>,
    ) -> Result<Repaired, LoadError> {
        let repaired = repair(id, decoded, &self.edits, &self.tuning, changes);
        let mut repaired = repaired.map_err(|it| it.within(entry.id))?;
        let record = &mut repaired.record;
        record.check_clocks(to.tick, to.rate).map_err(|it| it.within(entry.id))?;
        let is_known = |item| !self.is_whole || self.accounts_for(item);
        let is_sound = record.abilities.grants.iter().filter_map(|grant| grant.item).all(is_known);
        require(is_sound, "an item has never existed").map_err(|it| it.within(entry.id))?;
        record.restore_listings(&entry.sets);
        Ok(repaired)
    }

    /// Decodes, checks and repairs every record.
    pub(super) fn records(
        &self,
        mut translation: Translation,
        LoadReport { changes, ids }: &mut LoadReport,
    ) -> Result<Vec<Repaired>, LoadError> {
        let (from, to) = (translation.from, translation.to);
        if from.rate != to.rate {
            changes.push(LoadChange::TickRateConverted { old: from.rate, new: to.rate });
        }
        let missing = self.missing_packs.iter().cloned();
        changes.extend(missing.map(|name| LoadChange::PackMissing { name }));
        let count = self.slots.iter().filter(|slot| slot.has_record()).count();
        let (mut records, mut layouts) = (Vec::with_capacity(count), Layouts::default());
        for tree in self.trees() {
            let (tree, changed) = tree?;
            let (entry, node) = self.entry(&tree)?;
            let id = ids[&entry.id];
            changes.extend(changed.into_iter().map(|(definition, field)| {
                LoadChange::FieldChanged { actor: id, definition: definition.into(), field }
            }));
            if from.rate != to.rate || translation.ids.is_some() {
                translation.apply_to_record(node);
            }
            if std::mem::take(&mut translation.shortened_past) {
                changes.push(LoadChange::PastShortened { actor: id });
            }
            let recovery = self.recovery(Some(&self.edits));
            let blame = |error| self.blame_packs(error, recovery.unknown_name.take());
            let mut decoded = self.decode(&entry, node, &recovery).map_err(blame)?;
            translation.apply_to_packed_ids(&mut decoded.0);
            let mut repaired = self.admit(&entry, decoded, (id, to), changes)?;
            // Otherwise each would hold a layout of its own until it is put into the system.
            repaired.record.body.attributes.share_layout(&mut layouts);
            records.push(repaired);
        }
        Ok(records)
    }

    /// An unknown name most likely came from a pack that is missing.
    pub(super) fn blame_packs(&self, error: LoadError, name: String) -> LoadError {
        use LoadError::{UnknownGameFeature, UnknownName, UnknownTag};
        match error {
            UnknownName { .. } | UnknownTag { .. } | UnknownGameFeature { .. }
                if !self.missing_packs.is_empty() =>
            {
                LoadError::MissingPacks { packs: self.missing_packs.clone(), name }
            }
            other => other,
        }
    }

    /// Whether a whole system's slots could have given out `id`, or never will.
    fn accounts_for(&self, id: ActorId) -> bool {
        id.generation() == NonZeroU32::MAX
            || self.slots.get(id.index()).is_some_and(|slot| {
                id.generation() < slot.id.generation() || id == slot.id && slot.has_record()
            })
    }
}
