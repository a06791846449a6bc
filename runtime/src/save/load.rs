//! Loads saves. All that can fail comes first, on records that no system holds yet.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use super::manifest::Edits;
use super::recovery::Recovery;
use super::repair::{Damage, Repaired, repair};
use super::schema::latest::{self, Contents, Entry, Scope};
use super::schema::{Deferred, Stores, Versioned};
use super::translate::{Clock, Translation};
use super::tree::{self, Node};
use super::{LoadChange, LoadError, LoadOptions, LoadReport, defaults, envelope};
use crate::ability::feature::GameFeature;
use crate::actor::Actor;
use crate::actor::validate::{LAST_TICK, require};
use crate::id::catalog::Catalog;
use crate::id::{ActorId, DeclarationKind, EffectId};
use crate::system::{AbilitySystem, Features};
use crate::tuning::Tuning;

/// A save's format version and contents, with no types yet.
pub(super) struct Parsed<'a> {
    version: u32,
    size: usize,
    tree: Node<'a>,
}

impl<'a> Parsed<'a> {
    pub(super) fn new(bytes: &'a [u8], options: &LoadOptions) -> Result<Self, LoadError> {
        for set in &options.sets {
            set.check_numbers().map_err(|error| LoadError::InvalidSet { name: set.name, error })?;
        }
        let (version, contents) = envelope::open(bytes, options.size_limit)?;
        let mut tree = tree::parse(contents)?;
        defaults::follow(&mut tree, options, bytes.len());
        Ok(Self { version, size: bytes.len(), tree })
    }
}

/// A save whose records are still untyped.
pub(super) struct Opened<'t> {
    parsed: &'t Parsed<'t>,
    human_readable: bool,
    is_whole: bool,
    pub(super) clock: Clock,
    actors: Vec<Entry<Deferred>>,
    nodes: Vec<&'t Node<'t>>,
    pub(super) edits: Edits,
    /// The tuning that will be in force, for attributes that a patch adds.
    pub(super) tuning: Tuning,
    /// The packs that it was made with and that are not loaded.
    missing_packs: Vec<String>,
}

impl<'t> Opened<'t> {
    pub(super) fn new(
        parsed: &'t Parsed<'t>,
        options: &'t LoadOptions,
    ) -> Result<(Self, Scope), LoadError> {
        // Only the game's data, in the records, can have two forms.
        let recovery = Recovery::new(options, parsed.size, false, None);
        let (contents, _) = Contents::decode(parsed.version, &parsed.tree, &recovery)?;
        let Contents { tick_rate, tick, scope, declarations, actors, human_readable, packs } =
            contents;
        let (catalog, mut missing_packs) = (Catalog::scoped(), packs);
        missing_packs.retain(|name| catalog.about().is_none_or(|it| !it.packs.contains(name)));
        require(tick_rate > 0 && tick <= LAST_TICK, "the tick or the tick rate is impossible")?;
        let (clock, edits) = (Clock { tick, rate: tick_rate }, declarations.compare());
        let is_whole = matches!(scope, Scope::System { .. });
        let (nodes, tuning) = (recovery.deferred.take(), Tuning::default());
        Ok((
            Self {
                parsed,
                human_readable,
                is_whole,
                clock,
                actors,
                nodes,
                edits,
                tuning,
                missing_packs,
            },
            scope,
        ))
    }

    pub(super) fn recovery<'a>(
        &self,
        options: &'a LoadOptions,
        edits: Option<&'a Edits>,
    ) -> Recovery<'a> {
        Recovery::new(options, self.parsed.size, self.human_readable, edits)
    }

    /// The entries that have a record, with its node.
    pub(super) fn untyped(&self) -> impl Iterator<Item = (&Entry<Deferred>, &Node<'_>)> {
        self.actors.iter().filter_map(|entry| Some((entry, self.nodes[entry.record?.0])))
    }

    /// Decodes a record, migrates it to the latest version, and converts it for the runtime.
    pub(super) fn decode<'a>(
        &self,
        entry: &Entry<Deferred>,
        node: &'a Node<'a>,
        recovery: &Recovery<'a>,
    ) -> Result<(Actor, Damage), LoadError> {
        let (stored, losses) = latest::Actor::decode(self.parsed.version, node, recovery)?;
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
        options: &LoadOptions,
        report: &mut LoadReport,
    ) -> Result<Vec<Repaired>, LoadError> {
        let (from, to) = (translation.from, translation.to);
        if from.rate != to.rate {
            report.changes.push(LoadChange::TickRateConverted { old: from.rate, new: to.rate });
        }
        let missing = self.missing_packs.iter().cloned();
        report.changes.extend(missing.map(|name| LoadChange::PackMissing { name }));
        for (entry, node) in self.untyped() {
            if from.rate != to.rate || translation.ids.is_some() {
                translation.apply_to_record(node);
            }
            if std::mem::take(&mut translation.shortened_past) {
                report.changes.push(LoadChange::PastShortened { actor: report.ids[&entry.id] });
            }
        }
        let recovery = self.recovery(options, Some(&self.edits));
        let mut records = Vec::new();
        for (entry, node) in self.untyped() {
            let decoded = self.decode(entry, node, &recovery);
            let blame = |error| self.blame_packs(error, recovery.unknown_name.take());
            let (mut decoded, id) = (decoded.map_err(blame)?, report.ids[&entry.id]);
            translation.apply_to_packed_ids(&mut decoded.0);
            records.push(self.admit(entry, decoded, (id, to), &mut report.changes)?);
        }
        Ok(records)
    }

    /// An unknown name most likely came from a pack that is missing.
    fn blame_packs(&self, error: LoadError, name: String) -> LoadError {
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
            || self.actors.get(id.index()).is_some_and(|slot| {
                id.generation() < slot.id.generation() || id == slot.id && slot.record.is_some()
            })
    }
}

impl AbilitySystem {
    /// Replaces every actor, the tick and the seeds with those of a [`save`](Self::save). Actors keep
    /// their ids, and unread events, cues and messages are discarded.
    ///
    /// The system keeps its tick rate, to which all times are converted. It keeps its tuning too,
    /// unless it has none. It keeps its content, so give it that first.
    ///
    /// # Errors
    /// If the save is damaged, too large or too new, or names what this build does not declare.
    /// Nothing changes.
    ///
    /// # Examples
    /// [`save`](Self::save) shows a save and a load.
    pub fn load(&mut self, bytes: &[u8], options: &LoadOptions) -> Result<LoadReport, LoadError> {
        self.with_content(options, |system, options| system.load_whole(bytes, options))
    }

    /// Runs a load with the content's names at hand, and with those that it says are gone.
    fn with_content<T>(
        &mut self,
        options: &LoadOptions,
        load: impl FnOnce(&mut Self, &LoadOptions) -> T,
    ) -> T {
        let catalog = self.world().catalog.clone();
        let removed = catalog.about().map(|about| &about.removed).filter(|it| !it.is_empty());
        let extended = removed.map(|names| options.clone().removed(names));
        catalog.scope(|| load(self, extended.as_ref().unwrap_or(options)))
    }

    /// The present definitions of the features of these names, less those that may be dropped.
    pub(super) fn find_features(
        &self,
        names: impl IntoIterator<Item = String>,
        options: &LoadOptions,
        changes: &mut Vec<LoadChange>,
    ) -> Result<Features, String> {
        let (mut found, catalog) = (Vec::<GameFeature>::new(), Catalog::scoped());
        for name in names {
            let on = self.features().on().iter().filter(|feature| feature.loaded.is_none());
            let given = options.features.iter().chain(on).find(|feature| feature.name == name);
            let loaded = || Some(catalog.find(DeclarationKind::GameFeature, &name)?.definition());
            match given.or_else(loaded) {
                Some(feature) if found.iter().any(|it| it.name == feature.name) => {}
                Some(feature) => found.push(feature.clone()),
                None if options.may_drop(&name) => {
                    changes.push(LoadChange::GameFeatureDropped { name })
                }
                None => return Err(name),
            }
        }
        Ok(Features::new(found))
    }

    fn load_whole(&mut self, bytes: &[u8], options: &LoadOptions) -> Result<LoadReport, LoadError> {
        let parsed = Parsed::new(bytes, options)?;
        let (mut save, Scope::System { seed, secret, tuning, features }) =
            Opened::new(&parsed, options)?
        else {
            return Err(LoadError::WrongKind);
        };
        let mut report = LoadReport::default();
        for (index, Entry { id, record, .. }) in save.actors.iter().enumerate() {
            let is_retired = id.generation() == NonZeroU32::MAX && record.is_some();
            require(id.index() == index && !is_retired, "an actor's id does not fit its slot")?;
            report.ids.extend(record.map(|_| (*id, *id)));
        }
        let (from, rate) = (save.clock, self.world().rate);
        let tick = u128::from(from.tick) * u128::from(rate) / u128::from(from.rate);
        require(tick <= LAST_TICK.into(), "the tick is too great for this tick rate")?;
        let to = Clock { tick: tick as u64, rate };
        let translation = Translation { from, to, ids: None, shortened_past: false };
        save.tuning = if self.tuning().rows().len() == 0 { &tuning } else { self.tuning() }.clone();
        let records = save.records(translation, options, &mut report)?;

        let features =
            self.find_features(features, options, &mut report.changes).map_err(|name| {
                save.blame_packs(LoadError::UnknownGameFeature { name: name.clone() }, name)
            })?;
        self.clear(to.tick, seed, secret);
        if save.tuning != tuning {
            report.changes.push(LoadChange::TuningKept {});
        }
        self.change_world(|world| {
            world.tuning = save.tuning.clone();
            save.actors.iter().for_each(|entry| _ = world.actors.put(entry.id, None));
        });
        self.batch(|system| {
            system.resume_loaded(records, &[], &save.edits, &mut report);
            system.set_features(features);
        });
        self.patch_sets(&options.sets, &mut report);
        Ok(report)
    }

    /// Adds the actor of a [`save_actor`](Self::save_actor), and those that came with it, and returns
    /// its new id. [`LoadReport::new_id`] gives the others'.
    ///
    /// Every id in their state is changed to match, and that of an actor left behind becomes stale.
    /// Effects, cooldowns and waits have as long to go as they had.
    ///
    /// # Errors
    /// As for [`load`](Self::load). Nothing changes.
    pub fn load_actor(
        &mut self,
        bytes: &[u8],
        options: &LoadOptions,
    ) -> Result<(ActorId, LoadReport), LoadError> {
        self.with_content(options, |system, options| system.load_party(bytes, options))
    }

    fn load_party(
        &mut self,
        bytes: &[u8],
        options: &LoadOptions,
    ) -> Result<(ActorId, LoadReport), LoadError> {
        let parsed = Parsed::new(bytes, options)?;
        let (mut save, Scope::Actor { borrowed, frozen }) = Opened::new(&parsed, options)? else {
            return Err(LoadError::WrongKind);
        };
        let present = save.actors.iter().filter(|entry| entry.record.is_some());
        let ids: BTreeMap<_, _> = present.map(|entry| entry.id).zip(self.next_ids()).collect();
        let is_sound = !ids.is_empty() && ids.len() == save.actors.len();
        require(is_sound, "an actor is missing, or is there twice")?;
        let moved = |id: &EffectId| Some(EffectId { actor: *ids.get(&id.actor)?, ..*id });
        let borrowed: Vec<_> = borrowed.iter().filter_map(moved).collect();
        let frozen: Vec<_> = frozen.iter().filter_map(moved).collect();

        let mut links = options.links.clone();
        links.extend(&ids);
        let (from, to) = (save.clock, Clock { tick: self.world().tick, rate: self.world().rate });
        let translation = Translation { from, to, ids: Some(links), shortened_past: false };
        let mut report = LoadReport { ids, changes: Vec::new() };
        save.tuning = self.tuning().clone();
        let records = save.records(translation, options, &mut report)?;

        self.batch(|system| system.resume_loaded(records, &borrowed, &save.edits, &mut report));
        frozen.into_iter().for_each(|id| _ = self.thaw_effect(id));
        self.patch_sets(&options.sets, &mut report);
        for &actor in report.ids.values() {
            self.wake_waits_on_missing(actor);
            self.follow_features(actor);
        }
        Ok((report.ids[&save.actors[0].id], report))
    }

    /// Starts a new system's clock at `tick`, such as the last level's, so that the actors which are
    /// loaded into it can remember moments before its first step.
    ///
    /// # Panics
    /// If the system has actors, or `tick` is over 2⁴¹.
    #[must_use]
    pub fn starting_at(mut self, tick: u64) -> Self {
        assert!(self.actors().next().is_none(), "set the first tick before spawning");
        assert!(tick <= LAST_TICK, "the first tick is too great");
        self.change_world(|world| world.reset_clock(tick));
        self
    }

    /// The ids that spawning would give, in order.
    fn next_ids(&self) -> impl Iterator<Item = ActorId> {
        let empty = self.world().slots().filter(|(_, record)| record.is_none()).map(|(id, _)| id);
        let unused = self.world().actors.slots.len() as u32..;
        empty
            .filter(|id| id.generation() < NonZeroU32::MAX)
            .chain(unused.map(|slot| ActorId::new(slot, NonZeroU32::MIN)))
    }
}
