//! Turns one saved record into one that fits the present declarations, and reports the changes.

use std::collections::{BTreeMap, BTreeSet};

use super::losses::{Losses, Triage};
use super::manifest::Edits;
use super::tree::{Fate, Node};
use super::{LoadChange, LoadError};
use crate::ability::{Run, Subject};
use crate::actor::Actor;
use crate::actor::validate::{Contradiction, require};
use crate::attribute::support::AttributeSetDef;
use crate::attribute::{Attribute, Cause, Reading, Writer};
use crate::effect::EffectDef;
use crate::id::{ActorId, DeclarationKind, EffectId, EffectRef, Key, registry};
use crate::tag::TagCounts;
use crate::tuning::Tuning;

/// A sound record, and what is left to do once it is in a system.
pub(super) struct Mended {
    pub(super) id: ActorId,
    pub(super) record: Actor,
    pub(super) chores: Chores,
}

#[derive(Default)]
pub(super) struct Chores {
    /// The runs that no longer fit.
    pub(super) stale_runs: Vec<Key>,
    /// The grant of each run that could not even be kept to be cancelled.
    pub(super) interrupted: Vec<Key>,
    /// What such runs held.
    pub(super) released: Vec<EffectId>,
    /// The effects that were dropped or edited, whose abilities may have to go.
    pub(super) givers: Vec<Key>,
    pub(super) edited_effects: Vec<Key>,
    /// The attributes as they were saved.
    pub(super) readings: Vec<(Attribute, Reading)>,
}

pub(super) fn mend<'t>(
    (saved_id, id): (ActorId, ActorId),
    node: &'t Node<'t>,
    (record, mut losses): (Actor, Losses),
    triage: &Triage<'t>,
    (edits, tuning): (&Edits, &Tuning),
    changes: &mut Vec<LoadChange>,
) -> Result<Mended, LoadError> {
    find_dropped_effect_fields(node, &mut losses.fields);
    let is_patched = !losses.names.is_empty();
    let names = losses.names.into_iter();
    changes.extend(names.map(|(name, place)| LoadChange::Dropped { actor: id, name, place }));
    changes.extend(
        losses.fields.into_iter().map(|place| LoadChange::FieldDropped { actor: id, place }),
    );

    let mut mender =
        Mender { id, record, chores: Chores::default(), edits, tuning, changes, is_patched };
    mender.run(node, triage).map_err(|contradiction| contradiction.within(saved_id))?;
    Ok(Mended { id, record: mender.record, chores: mender.chores })
}

fn key_of(node: &Node<'_>, field: &str) -> Option<Key> {
    node.get(&[field])?.number().map(Key)
}

/// The ability's name and the script's state, of a grant or a run that has one.
fn script_of<'n, 't>(holder: &'n Node<'t>) -> Option<(&'t str, &'n Node<'t>)> {
    let (name, instance) = holder.get(&["instance"])?.only_entry()?;
    Some((name, instance.get(&["script"]).filter(|script| !script.is_null())?))
}

/// Keeps the state of an edited script from being read at all, since it might seem to fit.
pub(super) fn mark_scripts(record: &Node<'_>, edits: &Edits) {
    let holders =
        ["grants", "runs"].into_iter().flat_map(|list| record.items(&["abilities", list]));
    for (name, script) in holders.filter_map(script_of) {
        let is_edited = edits.abilities.get(name).is_some_and(|it| it.script || it.concurrency);
        script.fate.set(if is_edited { Fate::Cleared } else { Fate::Script });
    }
}

/// An effect reads its fields as a map, so no deserializer sees which of them it ignores.
fn find_dropped_effect_fields(node: &Node<'_>, dropped: &mut BTreeSet<String>) {
    if let Some(Ok(effect)) = node.get(&["$effect"]).and_then(Node::text).map(EffectRef::find) {
        let declared = effect.0.definition::<EffectDef>().fields;
        let saved = node.get(&["fields"]).map_or(&[][..], Node::entries);
        for name in saved.iter().filter_map(|[key, _]| key.text()) {
            if !declared.iter().any(|it| it.name == name || it.renamed_from.contains(&name)) {
                dropped.insert(format!("{effect}.{name}"));
            }
        }
    }
    for part in node.parts().iter().filter(|part| !part.is_lost()) {
        find_dropped_effect_fields(part, dropped);
    }
}

struct Mender<'a> {
    id: ActorId,
    record: Actor,
    chores: Chores,
    edits: &'a Edits,
    tuning: &'a Tuning,
    changes: &'a mut Vec<LoadChange>,
    /// Whether a patch explains why the saved tag counts are not what their holders add up to.
    is_patched: bool,
}

impl Mender<'_> {
    fn run<'t>(&mut self, node: &'t Node<'t>, triage: &Triage<'t>) -> Result<(), Contradiction> {
        self.mend_attributes()?;
        self.mend_effects(node)?;
        self.mend_grants()?;
        self.mend_runs(node, triage)?;
        self.mend_sets(node);
        self.count_tags()?;
        let edits = self.edits;
        self.record.body.choose_counted(|effect, modifier| {
            edits.of_effect(effect).is_ok_and(|edit| edit.refit.is_new(modifier))
        });
        self.record.rebuild()?;
        if self.chores.edited_effects.is_empty() {
            self.refresh_attributes();
        }
        Ok(())
    }

    /// Lays each set out as it is declared now, with its new attributes at their defaults.
    fn mend_attributes(&mut self) -> Result<(), Contradiction> {
        let (actor, saved) = (self.id, &self.record.body.attributes);
        let mut declared = Vec::new();
        for (member, _) in saved.iter() {
            if !declared.contains(&member) {
                let set = member.set().definition::<AttributeSetDef>();
                declared.extend(set.attributes.iter().map(|def| def.attribute));
            }
        }
        let added = declared.iter().filter(|&&attribute| saved.position(attribute).is_none());
        self.changes
            .extend(added.map(|&attribute| LoadChange::AttributeAdded { actor, attribute }));
        let mended = saved
            .rearranged(&declared, self.tuning)
            .map_err(|_| Contradiction("attributes depend on each other in a circle"))?;
        self.chores.readings = saved.iter().collect();
        self.record.body.attributes = mended;
        Ok(())
    }

    fn mend_effects(&mut self, node: &Node<'_>) -> Result<(), Contradiction> {
        let (actor, effects) = (self.id, &mut self.record.body.effects);
        for node in node.items(&["body", "effects"]) {
            let Some(key) = key_of(node, "key") else { continue };
            let Some(saved) = effects.get_mut(key.0).filter(|_| !node.is_lost()) else {
                self.chores.givers.push(key);
                continue;
            };
            let (edit, effect) = (self.edits.of_effect(saved)?, saved.spec.effect());
            let is_sound = edit.refit.explains(saved, node.has_loss());
            require(is_sound, "an effect's amounts, timers or stacks do not fit its declaration")?;
            if saved.spec.def().is_instant() {
                effects.remove(key.0);
                self.chores.givers.push(key);
                self.changes.push(LoadChange::EffectRemoved { actor, effect });
            } else if edit.refit.begin(saved) || edit.refit.is_edited || edit.grants || edit.gifts {
                self.chores.edited_effects.push(key);
                self.chores.givers.extend(edit.gifts.then_some(key));
                self.changes.push(LoadChange::EffectEdited { actor, effect });
            } else {
                continue;
            }
            self.is_patched = true;
        }
        Ok(())
    }

    fn mend_grants(&mut self) -> Result<(), Contradiction> {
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

    fn mend_runs<'t>(
        &mut self,
        node: &'t Node<'t>,
        triage: &Triage<'t>,
    ) -> Result<(), Contradiction> {
        let Some(own) = self.record.abilities.used_mut() else { return Ok(()) };
        let grants = node.items(&["abilities", "grants"]).iter();
        let grants: BTreeMap<_, _> = grants.map(|grant| (key_of(grant, "key"), grant)).collect();
        for node in node.items(&["abilities", "runs"]) {
            let (Some(key), Some(grant)) = (key_of(node, "key"), key_of(node, "grant")) else {
                continue;
            };
            let grant_node = grants.get(&Some(grant)).ok_or(Contradiction("a run has no grant"))?;
            let edit = own.grants.get(grant.0).map(|it| self.edits.of_ability(it.def.ability));
            if node.is_lost() || edit.transpose()?.is_none_or(|edit| edit.concurrency) {
                own.runs.remove(key.0);
                self.is_patched = true;
                self.chores.interrupted.push(grant);
                let held = node.items(&["extras", "held"]).iter();
                let effects = held.filter_map(|held| triage.decode(held.get(&["Effect"])?).ok());
                self.chores.released.extend(effects.map(|(effect, _): (EffectId, _)| effect));
                continue;
            }
            let script = script_of(node).or_else(|| script_of(grant_node));
            require(script.is_some(), "a run has no script")?;
            if node.has_loss() || script.is_some_and(|(_, script)| script.is_lost()) {
                self.chores.stale_runs.push(key);
            }
        }
        Ok(())
    }

    /// A granted set knows each of its attribute sets by one attribute, which may have been removed.
    /// It forgets the effects that this load has dropped.
    fn mend_sets(&mut self, node: &Node<'_>) {
        let Some(own) = self.record.abilities.used_mut() else { return };
        let Some(sets) = own.sets.used_mut() else { return };
        let effects = &self.record.body.effects;
        let givers = self.chores.givers.iter();
        let dropped: BTreeSet<_> = givers.filter(|key| effects.get(key.0).is_none()).collect();
        for (set, node) in sets.iter_mut().zip(node.items(&["abilities", "sets"])) {
            set.effects.retain(|key| !dropped.contains(key));
            let lost = node.items(&["attributes"]).iter().filter(|name| name.is_lost());
            set.attributes.extend(lost.filter_map(|name| {
                let name = name.text()?.rsplit_once('.')?.0;
                let declaration = registry::find(DeclarationKind::Attributes, name).ok()?;
                Some(declaration.definition::<AttributeSetDef>().attributes.first()?.attribute)
            }));
        }
    }

    /// Counts the held tags afresh from what holds them.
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

    /// Brings values within ranges and up to formulas that may have been edited.
    fn refresh_attributes(&mut self) {
        let (actor, body, cause) = (self.id, &mut self.record.body, Cause::default());
        let (attributes, tags) = (&mut body.attributes, &body.tags);
        Writer { actor, attributes, tags, cause, report: &mut |_| {} }.refresh_all();
    }
}
