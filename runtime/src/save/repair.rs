//! Turns one saved record into one that fits the present declarations, and reports the changes.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;

use super::LoadChange;
use super::decode::Reader;
use super::manifest::Edits;
use super::recovery::{Losses, Recovery};
use super::schema::Salvaged::{Damaged, Lost, Whole};
use super::schema::latest;
use super::sets::members;
use super::tree::{EFFECT, Node};
use crate::ability::{Instance, Run, Subject};
use crate::actor::Actor;
use crate::actor::validate::{Contradiction, require};
use crate::attribute::{Attribute, Cause, Reading, Report, Writer};
use crate::effect::EffectDef;
use crate::id::{ActorId, DeclarationKind, EffectId, Key, registry};
use crate::tag::TagCounts;
use crate::tuning::Tuning;

/// A checked record, ready to be put into a system.
pub(super) struct Repaired {
    pub(super) id: ActorId,
    pub(super) record: Actor,
    /// Boxed, since it moves to another list while the first is still held.
    pub(super) cleanup: Box<Cleanup>,
}

/// The repairs that need the whole system.
#[derive(Default)]
pub(super) struct Cleanup {
    /// The runs that no longer fit.
    pub(super) stale_runs: Vec<Key>,
    /// Each run that was removed without its `end` hook, with its grant.
    pub(super) interrupted: Vec<(Key, Key)>,
    /// What such runs held.
    pub(super) released: Vec<EffectId>,
    /// What such runs kept frozen.
    pub(super) thawed: Vec<EffectId>,
    /// The effects and runs that were dropped or edited, whose abilities may have to go.
    pub(super) givers: Vec<Key>,
    pub(super) edited_effects: Vec<Key>,
    /// The attributes as they were saved.
    pub(super) readings: Vec<(Attribute, Reading)>,
}

/// What was dropped while one record was decoded.
#[derive(Default)]
pub(super) struct Damage {
    losses: Losses,
    lost_effects: Vec<Key>,
    damaged_effects: BTreeSet<Key>,
    /// Each saved grant, with whether it is whole.
    grants: BTreeMap<Key, bool>,
    /// Each saved run.
    runs: Vec<SavedRun>,
    /// For each granted set, the names of the attributes that were dropped from it.
    lost_attributes: Vec<Vec<String>>,
}

struct SavedRun {
    key: Key,
    grant: Key,
    is_whole: bool,
    /// The effects that it held and those that it kept frozen, if the run was dropped.
    lost_holds: Option<[Vec<EffectId>; 2]>,
}

impl Damage {
    pub(super) fn new<'t>(
        record: &latest::Actor,
        losses: Losses,
        node: &'t Node<'t>,
        recovery: &Recovery<'t>,
    ) -> Self {
        let mut damage = Self { losses, ..Self::default() };
        find_dropped_effect_fields(node, recovery, &mut damage.losses.fields);
        for effect in &record.body.effects {
            match effect {
                Whole(_) => {}
                Damaged(effect) => _ = damage.damaged_effects.insert(effect.key),
                Lost(stub) => damage.lost_effects.push(stub.key),
            }
        }
        damage.grants.extend(record.abilities.grants.iter().map(|grant| match grant {
            Whole(grant) => (grant.key, true),
            Damaged(latest::Grant { key, .. }) | Lost(latest::Keyed { key }) => (*key, false),
        }));
        damage.runs.extend(record.abilities.runs.iter().map(|saved| match saved {
            &Whole(latest::Run { key, grant, .. }) | &Damaged(latest::Run { key, grant, .. }) => {
                SavedRun { key, grant, is_whole: matches!(saved, Whole(_)), lost_holds: None }
            }
            &Lost(latest::LostRun { key, grant, ref extras }) => {
                let (mut effects, mut frozen) = (Vec::new(), Vec::new());
                for held in &extras.held {
                    match *held {
                        latest::LostHeld::Effect(id) => effects.push(id),
                        latest::LostHeld::Freeze(id) => frozen.push(id),
                        _ => {}
                    }
                }
                SavedRun { key, grant, is_whole: false, lost_holds: Some([effects, frozen]) }
            }
        }));
        damage.lost_attributes.extend(record.abilities.sets.iter().map(|set| {
            let lost = |it: &_| if let Lost(name) = it { Some(String::clone(name)) } else { None };
            set.attributes.iter().filter_map(lost).collect()
        }));
        damage
    }
}

/// An effect reads its fields as a map, so no deserializer sees which of them it ignores.
fn find_dropped_effect_fields<'t>(
    node: &'t Node<'t>,
    recovery: &Recovery<'t>,
    dropped: &mut BTreeSet<String>,
) {
    if node.entries().iter().any(|[key, _]| key.text() == Some(EFFECT))
        && let Ok(saved) = latest::EffectFields::deserialize(Reader::root(node, recovery).partial())
    {
        let declared = saved.effect.0.definition::<EffectDef>().fields;
        for name in saved.fields.keys().map(String::as_str) {
            if !declared.iter().any(|it| it.names().any(|known| known == name)) {
                dropped.insert(format!("{}.{name}", saved.effect));
            }
        }
    }
    for part in node.parts().iter().filter(|part| !part.parts().is_empty() && !part.is_lost()) {
        find_dropped_effect_fields(part, recovery, dropped);
    }
}

pub(super) fn repair(
    id: ActorId,
    (record, mut damage): (Actor, Damage),
    edits: &Edits,
    tuning: &Tuning,
    changes: &mut Vec<LoadChange>,
) -> Result<Repaired, Contradiction> {
    let Losses { names, fields } = std::mem::take(&mut damage.losses);
    let is_patched = !names.is_empty();
    for (name, place) in names {
        changes.push(LoadChange::Dropped { actor: id, name, place });
    }
    changes.extend(fields.into_iter().map(|place| LoadChange::FieldDropped { actor: id, place }));

    let mut repairer =
        Repairer { id, record, cleanup: Cleanup::default(), edits, tuning, changes, is_patched };
    repairer.repair_attributes()?;
    repairer.repair_effects(&damage)?;
    repairer.repair_grants()?;
    repairer.repair_runs(&damage)?;
    repairer.repair_sets(&damage);
    repairer.count_tags()?;
    let Repairer { mut record, cleanup, .. } = repairer;
    record.body.choose_counted(|effect, modifier| {
        edits.of_effect(effect).is_ok_and(|edit| edit.refit.is_new(modifier))
    });
    record.rebuild()?;
    if cleanup.edited_effects.is_empty() {
        // Clamps and recomputes the values, since ranges and formulas may have been edited.
        let (attributes, tags) = (&mut record.body.attributes, &record.body.tags);
        let cause = Cause::default();
        Writer { actor: id, attributes, tags, cause, observer: &mut |_: Report| {} }.refresh_all();
    }
    Ok(Repaired { id, record, cleanup: cleanup.into() })
}

struct Repairer<'a> {
    id: ActorId,
    record: Actor,
    cleanup: Cleanup,
    edits: &'a Edits,
    tuning: &'a Tuning,
    changes: &'a mut Vec<LoadChange>,
    /// Whether a patch explains why the saved tag counts are not what their holders add up to.
    is_patched: bool,
}

impl Repairer<'_> {
    /// Lays each set out as it is declared now, with its new attributes at their defaults.
    fn repair_attributes(&mut self) -> Result<(), Contradiction> {
        let (actor, saved) = (self.id, &self.record.body.attributes);
        let mut declared = Vec::new();
        for (member, _) in saved.iter() {
            if !declared.contains(&member) {
                declared.extend(members(member.set()));
            }
        }
        let added = declared.iter().filter(|&&attribute| saved.position(attribute).is_none());
        self.changes
            .extend(added.map(|&attribute| LoadChange::AttributeAdded { actor, attribute }));
        let repaired = saved
            .rearranged(&declared, self.tuning)
            .map_err(|_| Contradiction("attributes depend on each other in a circle"))?;
        self.cleanup.readings = saved.iter().collect();
        self.record.body.attributes = repaired;
        Ok(())
    }

    fn repair_effects(&mut self, damage: &Damage) -> Result<(), Contradiction> {
        let (actor, effects) = (self.id, &mut self.record.body.effects);
        self.cleanup.givers.extend(&damage.lost_effects);
        for key in effects.keys_where(|_| true).into_iter().map(Key) {
            let Some(saved) = effects.get_mut(key.0) else { continue };
            let (edit, effect) = (self.edits.of_effect(saved)?, saved.spec.effect());
            let is_sound = edit.refit.explains(saved, damage.damaged_effects.contains(&key));
            require(is_sound, "an effect's amounts, timers or stacks do not fit its declaration")?;
            if saved.spec.def().is_instant() {
                effects.remove(key.0);
                self.cleanup.givers.push(key);
                self.changes.push(LoadChange::EffectRemoved { actor, effect });
            } else if edit.refit.begin(saved)
                || edit.refit.is_edited
                || edit.grants
                || edit.abilities
            {
                self.cleanup.edited_effects.push(key);
                self.cleanup.givers.extend(edit.abilities.then_some(key));
                self.changes.push(LoadChange::EffectEdited { actor, effect });
            } else {
                continue;
            }
            self.is_patched = true;
        }
        Ok(())
    }

    fn repair_grants(&mut self) -> Result<(), Contradiction> {
        let Some(own) = self.record.abilities.used_mut() else { return Ok(()) };
        for grant in own.grants.iter_mut() {
            let (ability, def) = (grant.def.ability, grant.def);
            let edit = self.edits.of_ability(ability)?;
            // An input that the game chose for this grant stays.
            let rebinds = edit.old_input == Some(grant.input());
            if rebinds {
                grant.set_input(def.input);
            }
            let cooldown = own.cooldowns.get_mut(grant.cooldown().key());
            let owing = cooldown.filter(|it| edit.fewer_charges && it.spent > def.charges);
            let forgiven = owing.map(|cooldown| cooldown.spent = def.charges).is_some();
            let regrants = edit.grants && own.runs.in_group(grant.key.0).next().is_some();
            self.is_patched |= regrants;
            if rebinds || forgiven || regrants {
                self.changes.push(LoadChange::AbilityEdited { actor: self.id, ability });
            }
        }
        Ok(())
    }

    fn repair_runs(&mut self, damage: &Damage) -> Result<(), Contradiction> {
        let Some(own) = self.record.abilities.used_mut() else { return Ok(()) };
        let has_script =
            |it: &Option<Instance>| it.as_ref().is_some_and(|it| it.0.saved().script.is_some());
        for saved @ &SavedRun { key, is_whole, .. } in &damage.runs {
            let is_grant_whole = damage.grants.get(&saved.grant);
            let is_grant_whole = *is_grant_whole.ok_or(Contradiction("a run has no grant"))?;
            let grant = own.grants.get(saved.grant.0);
            let edit = grant.map(|it| self.edits.of_ability(it.def.ability)).transpose()?;
            let run = own.runs.get(key.0).filter(|_| saved.lost_holds.is_none());
            if let (Some(run), Some(grant), Some(edit)) = (run, grant, edit)
                && !edit.concurrency
            {
                let has_script = has_script(&run.instance) || has_script(&grant.instance);
                let may_lack = edit.script || !is_whole || !is_grant_whole;
                require(has_script || may_lack, "a run has no script")?;
                self.cleanup.stale_runs.extend((!is_whole || !has_script).then_some(key));
                continue;
            }
            self.is_patched = true;
            self.cleanup.interrupted.push((key, saved.grant));
            self.cleanup.givers.push(key);
            let (run, [held, frozen]) =
                (own.runs.remove(key.0), saved.lost_holds.clone().unwrap_or_default());
            self.cleanup.released.extend(run.iter().flat_map(Run::held_effects).chain(held));
            self.cleanup.thawed.extend(run.iter().flat_map(Run::frozen_effects).chain(frozen));
        }
        Ok(())
    }

    /// Removes the dropped effects from each granted set. A set refers to an attribute set by one of
    /// its attributes, so if that one was dropped, another takes its place.
    fn repair_sets(&mut self, damage: &Damage) {
        let Some(own) = self.record.abilities.used_mut() else { return };
        let Some(sets) = own.sets.used_mut() else { return };
        let effects = &self.record.body.effects;
        let givers = self.cleanup.givers.iter();
        let dropped: BTreeSet<_> = givers.filter(|key| effects.get(key.0).is_none()).collect();
        for (set, lost) in sets.iter_mut().zip(&damage.lost_attributes) {
            set.effects.retain(|key| !dropped.contains(key));
            set.attributes.extend(lost.iter().filter_map(|name| {
                let name = name.rsplit_once('.')?.0;
                members(registry::find(DeclarationKind::Attributes, name).ok()?).next()
            }));
        }
    }

    /// Recounts the tags that effects, runs and cooldowns hold.
    fn count_tags(&mut self) -> Result<(), Contradiction> {
        let (body, own) = (&mut self.record.body, &self.record.abilities);
        let mut counts = TagCounts::default();
        for (tag, count) in body.tags.loose_tags() {
            let added = counts.add_loose(tag, count, |_, _, _| {});
            require(added.is_ok(), "a tag's count is too great")?;
        }
        let active = body.effects.iter().filter(|effect| !effect.inhibited);
        let granted = active.flat_map(|effect| effect.spec.def().grants).copied();
        let held = own.runs.iter().flat_map(Run::held_tags);
        let shared = own.cooldowns.running().filter_map(|cooldown| match cooldown.subject {
            Subject::Shared(tag) => Some(tag),
            Subject::Ability(..) => None,
        });
        granted.chain(held).chain(shared).for_each(|tag| counts.add(tag, |_, _, _| {}));
        require(self.is_patched || counts == body.tags, "tag counts do not match their holders")?;
        body.tags = counts;
        Ok(())
    }
}
