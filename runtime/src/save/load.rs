//! Loads saves. All that can fail comes first, on records that no system holds yet.

use std::collections::BTreeMap;
use std::num::NonZeroU32;

use super::open::Opened;
use super::schema::latest::Scope;
use super::translate::{Clock, Translation};
use super::{LoadChange, LoadError, LoadOptions, LoadReport};
use crate::ability::feature::GameFeature;
use crate::actor::validate::{LAST_TICK, require};
use crate::id::catalog::Catalog;
use crate::id::{ActorId, DeclarationKind, EffectId};
use crate::system::{AbilitySystem, Features};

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
        let (mut save, Scope::System { seed, secret, tuning, features }) =
            Opened::new(bytes, options)?
        else {
            return Err(LoadError::WrongKind);
        };
        let mut report = LoadReport::default();
        for (index, slot) in save.slots.iter().enumerate() {
            let id = slot.id;
            let is_retired = id.generation() == NonZeroU32::MAX && slot.has_record();
            require(id.index() == index && !is_retired, "an actor's id does not fit its slot")?;
            report.ids.extend(slot.has_record().then_some((id, id)));
        }
        let (from, rate) = (save.clock, self.world().rate);
        let tick = u128::from(from.tick) * u128::from(rate) / u128::from(from.rate);
        require(tick <= LAST_TICK.into(), "the tick is too great for this tick rate")?;
        let to = Clock { tick: tick as u64, rate };
        let translation = Translation { from, to, ids: None, shortened_past: false };
        save.tuning = if self.tuning().rows().len() == 0 { &tuning } else { self.tuning() }.clone();
        let records = save.records(translation, &mut report)?;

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
            world.actors.make_room(save.slots.len());
            save.slots.iter().for_each(|slot| _ = world.actors.put(slot.id, None));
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
        let (mut save, Scope::Actor { borrowed, frozen }) = Opened::new(bytes, options)? else {
            return Err(LoadError::WrongKind);
        };
        let present = save.slots.iter().filter(|slot| slot.has_record());
        let ids: BTreeMap<_, _> = present.map(|slot| slot.id).zip(self.next_ids()).collect();
        let is_sound = !ids.is_empty() && ids.len() == save.slots.len();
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
        let records = save.records(translation, &mut report)?;

        let slots = records.last().map_or(0, |last| last.id.index() + 1);
        self.change_world(|world| world.actors.make_room(slots));
        self.batch(|system| system.resume_loaded(records, &borrowed, &save.edits, &mut report));
        frozen.into_iter().for_each(|id| _ = self.thaw_effect(id));
        self.patch_sets(&options.sets, &mut report);
        for &actor in report.ids.values() {
            self.wake_waits_on_missing(actor);
            self.follow_features(actor);
        }
        Ok((report.ids[&save.slots[0].id], report))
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
