//! Puts other content into a running system. The actors that use what has changed are saved under
//! the old content and loaded under the new, so a reload follows the rules of any other patch.

use std::collections::HashSet;

use serde::Serialize;

use super::open::Opened;
use super::repair::Repaired;
use super::schema::latest::{Entry, Scope};
use super::translate::Translation;
use super::{LoadChange, LoadError, LoadOptions, LoadReport, SaveError};
use crate::actor::Actor;
use crate::attribute::Layouts;
use crate::cue::{Cue, switched};
use crate::effect::{Record, World};
use crate::event::{EndReason, Event};
use crate::id::catalog::Catalog;
use crate::store::walk::{Leaf, Sink, Step};
use crate::system::{AbilitySystem, MissingRows};
use crate::tag::{StagedTags, Tag};

/// Content could not be put into a system. The old content stays in force, and nothing has changed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ReloadError {
    /// Its formulas name rows that the system's tuning lacks.
    #[error("the tuning lacks rows, so call `set_tuning` first:\n{0}")]
    MissingRows(#[from] MissingRows),
    /// An actor that must be patched holds a value which cannot be saved.
    #[error(transparent)]
    Unsaveable(#[from] SaveError),
    /// An actor's state cannot be fitted to the new definitions.
    #[error(transparent)]
    Unfit(#[from] LoadError),
}

/// Looks for some names in a record.
struct Search<'a> {
    names: &'a HashSet<&'static str>,
    is_found: bool,
}

impl Sink for Search<'_> {
    // Only that form has the ability behind a spec.
    const IS_HUMAN_READABLE: bool = true;

    fn take(&mut self, step: Step<'_>) {
        self.is_found |= match step {
            Step::Leaf(Leaf::Text(name)) => self.names.contains(name),
            // An attribute, as `Set.field`.
            Step::Leaf(Leaf::Shown(name)) => {
                name.to_string().rsplit_once('.').is_some_and(|(set, _)| self.names.contains(set))
            }
            _ => false,
        };
    }

    fn is_done(&self) -> bool {
        self.is_found
    }
}

/// Whether `value` holds one of the names.
fn mentions(value: &impl Serialize, names: &HashSet<&'static str>) -> bool {
    let mut search = Search { names, is_found: false };
    search.walk(value);
    search.is_found
}

impl AbilitySystem {
    /// Replaces the catalog. It does not check the tuning.
    pub(crate) fn install_catalog(&mut self, new: Catalog) -> Result<LoadReport, ReloadError> {
        if self.executing().is_some() {
            return Err(SaveError::InsideAbility.into());
        }
        let lost_tags = lost_tags(&self.world().catalog, &new);
        let old = self.world().catalog.declarations().iter();
        let names: HashSet<_> =
            old.filter(|it| !matches!(new.newer(it), Ok(None))).map(|it| it.name).collect();
        // A proxy is replaced by the server's next word on it.
        let is_concerned =
            |record: &&Actor| !names.is_empty() && !record.is_proxy() && mentions(record, &names);
        let concerned = self
            .world()
            .slots()
            .filter_map(|(id, record)| Some(Entry::new(id, Some(record.filter(is_concerned)?))));
        let scope = Scope::Actor { borrowed: Vec::new(), frozen: Vec::new() };
        let (contents, bytes) = self.encode(scope, concerned.collect())?;
        let ids = contents.actors.iter().map(|entry| (entry.id, entry.id)).collect();
        let options = LoadOptions::new().removed(names.iter().copied()).with_size_limit(u64::MAX);
        let mut report = LoadReport { ids, changes: Vec::new() };

        new.clone()
            .scope(|| {
                let (mut save, _) = Opened::new(&bytes, &options)?;
                let (from, to) = (save.clock, save.clock);
                save.tuning = self.tuning().clone();
                let translation = Translation { from, to, ids: None, shortened_past: false };
                let mut records = save.records(translation, &mut report)?;
                let on = self.enabled_game_features().map(Into::into);
                let features = self.find_features(on, &options, &mut report.changes);
                let features = features.map_err(|name| LoadError::UnknownGameFeature { name })?;

                self.batch(|system| {
                    system.change_world(|world| {
                        (world.catalog, world.layouts) = (new, Layouts::default());
                        records.iter_mut().for_each(|repaired| succeed(world, repaired, &names));
                    });
                    system.resume_loaded(records, &[], &save.edits, &mut report);
                    system.take_loose_tags(&lost_tags, &mut report.changes);
                    system.set_features(features);
                });
                self.patch_sets(&[], &mut report);
                Ok(())
            })
            .map_err(ReloadError::Unfit)?;
        Ok(report)
    }

    /// Takes these tags from the actors that the game has given them to.
    fn take_loose_tags(&mut self, lost: &HashSet<Tag>, changes: &mut Vec<LoadChange>) {
        let mut held = Vec::new();
        for (actor, record) in self.world().slots().filter(|_| !lost.is_empty()) {
            let own = record.into_iter().filter(|record| !record.is_proxy());
            let tags = own.flat_map(|record| record.body.tags.loose_tags());
            held.extend(tags.filter(|(tag, _)| lost.contains(tag)).map(|it| (actor, it)));
        }
        for (actor, (tag, count)) in held {
            self.remove_tag_stacks(actor, tag, count).ok();
            let (name, place) = (tag.name().into(), "body.tags".into());
            changes.push(LoadChange::Dropped { actor, name, place });
        }
    }
}

/// The tags that only the old packs define. This process still knows them, but one that loads its
/// save or joins its game would not.
fn lost_tags(old: &Catalog, new: &Catalog) -> HashSet<Tag> {
    let [old, new] = [old, new].map(|it| it.about().map_or(&[][..], |about| &about.tags));
    let kept: HashSet<_> = new.iter().collect();
    let lost = old.iter().filter(|name| !kept.contains(name));
    let known = lost.filter_map(|name| StagedTags::find(name));
    known.filter(|it| it.is_loaded).map(|it| it.tag).collect()
}

/// Gives `new` what no save holds of `old`. The game's values may have fields that serde skips, so
/// those that have none of the `changed` names are kept as they are.
fn keep_unsaved(old: &Actor, new: &mut Actor, changed: &HashSet<&'static str>) {
    for effect in new.body.effects.iter_mut() {
        let old = old.body.effects.get(effect.key.0);
        effect.spec.is_predicted = old.is_some_and(|old| old.spec.is_predicted);
    }
    for data in old.state.values.iter().filter(|data| !mentions(data, changed)) {
        new.state.edit().insert(data.clone());
    }
    if let Some(init) = new.init.used_mut() {
        init.given.clone_from(&old.init.given);
    }
    let (old, Some(new)) = (&*old.abilities, new.abilities.used_mut()) else { return };
    for grant in new.grants.iter_mut() {
        if let Some(old) = old.grants.get(grant.key.0).filter(|it| !mentions(it, changed)) {
            grant.instance.clone_from(&old.instance);
        }
    }
    for run in new.runs.iter_mut() {
        if let Some(old) = old.runs.get(run.key.0).filter(|it| !mentions(it, changed)) {
            run.instance.clone_from(&old.instance);
        }
    }
}

/// Has a repaired record carry on from the one that it replaces, and reports how the two differ.
/// After a load the game reads everything afresh, but here it plays on.
fn succeed(world: &mut World<Actor>, repaired: &mut Repaired, changed: &HashSet<&'static str>) {
    let (actor, new) = (repaired.id, &mut repaired.record);
    let Ok(old) = world.actors.get(actor) else { return };
    keep_unsaved(old, new, changed);

    let mut events = Vec::new();
    old.explain_values(actor, new, &mut events);
    old.explain_effects(actor, new, world.now(actor), &mut events);
    for run in old.abilities.runs.iter().filter(|it| new.abilities.runs.get(it.key.0).is_none()) {
        let (ability, run) = (run.def.ability, run.id(actor));
        events.push(Event::AbilityEnded { actor, ability, run, reason: EndReason::Cancelled });
    }
    old.explain_grants(actor, new, &mut events);
    events.into_iter().for_each(|event| world.events.push(event));

    let [before, after] = [old, new].map(|record| record.cues(actor).collect::<Vec<_>>());
    for (cues, others, is_on) in [(&before, &after, false), (&after, &before, true)] {
        let is_kept = |cue: &Cue| others.iter().any(|it| (it.tag, it.key) == (cue.tag, cue.key));
        let changed = cues.iter().filter(|cue| !is_kept(cue));
        changed.for_each(|cue| cue.play(switched(is_on), &mut world.cues));
    }
}
