//! Updates the ability sets of loaded actors to match those in the load options, the game features
//! and the content.

use super::schema::{Stores, latest};
use super::{LoadChange, LoadReport};
use crate::ability::GrantedSet;
use crate::ability::grant::Grant;
use crate::ability::set::{AbilitySet, SetId};
use crate::actor::Actor;
use crate::attribute::Attribute;
use crate::attribute::support::AttributeSetDef;
use crate::effect::EffectSpec;
use crate::id::declaration::Declaration;
use crate::id::{AbilityRef, ActorId, DeclarationKind, EffectRef, GrantId, Key};
use crate::store::outline::Outline;
use crate::system::AbilitySystem;
use std::borrow::Cow;

impl Actor {
    pub(super) fn listings(&self) -> Vec<(Key, latest::Listing)> {
        let sets = self.abilities.sets.iter();
        sets.filter_map(|set| Some((set.key, Stores::store(set.listing.as_deref()?)))).collect()
    }

    pub(super) fn restore_listings(&mut self, listings: &[(Key, latest::Listing)]) {
        let Some(sets) = self.abilities.used_mut().and_then(|own| own.sets.used_mut()) else {
            return;
        };
        // The listings were saved in the order of the sets.
        let mut listings = listings.iter().peekable();
        for set in sets {
            let listing = listings.next_if(|(key, _)| *key == set.key);
            set.listing = listing.and_then(|(_, it)| it.clone().restore().ok()).map(Into::into);
        }
    }
}

/// How one granted set differs from what it lists now.
struct Patch<'a> {
    id: SetId,
    set: &'a AbilitySet,
    /// Whether a pack gave it, and has edited it since. Its entries then hold as they are written.
    is_rewritten: bool,
    new_attributes: Vec<&'a (&'static Declaration, Vec<f32>)>,
    new_effects: Vec<&'a EffectSpec>,
    new_abilities: Vec<&'a Grant>,
    old_attributes: Vec<Attribute>,
    old_effects: Vec<(Key, EffectRef)>,
    old_grants: Vec<(Key, AbilityRef)>,
    /// The grants that stay in a rewritten set, each with its entry.
    relisted: Vec<(Key, &'a Grant)>,
    /// The abilities that it listed and still does.
    kept_abilities: Vec<AbilityRef>,
}

/// Removes the pairs that `fit` from both lists, using each item once.
fn pair_off<A, B>(new: &mut Vec<A>, old: &mut Vec<B>, mut fit: impl FnMut(&A, &B) -> bool) {
    new.retain(|new| old.iter().position(|old| fit(new, old)).map(|at| old.remove(at)).is_none());
}

fn version(given: &GrantedSet) -> Option<u64> {
    given.listing.as_ref()?.version
}

fn is_named(declaration: &Declaration, name: &str) -> bool {
    declaration.names().any(|known| known == name)
}

impl<'a> Patch<'a> {
    fn new(actor: ActorId, record: &Actor, given: &GrantedSet, set: &'a AbilitySet) -> Self {
        let mut patch = Self {
            id: SetId { actor, key: given.key },
            set,
            is_rewritten: set.loaded.is_some() && set.loaded.map(|it| it.shape) != version(given),
            relisted: Vec::new(),
            new_attributes: set.attributes.iter().collect(),
            new_effects: Vec::new(),
            new_abilities: set.abilities.iter().collect(),
            old_attributes: given.attributes.clone(),
            old_effects: Vec::new(),
            old_grants: Vec::new(),
            kept_abilities: given.abilities.to_vec(),
        };
        patch.compare_attributes(given);
        patch.compare_effects(record, given);
        patch.compare_abilities(record, given);
        patch
    }

    fn compare_attributes(&mut self, given: &GrantedSet) {
        let is_in = |held: &Attribute, set: &Declaration| held.set().identity == set.identity;
        let listed = given.listing.as_ref().map_or(&[][..], |listing| &listing.attributes);
        self.new_attributes.retain(|(set, _)| {
            !given.attributes.iter().any(|held| is_in(held, set))
                && !listed.iter().any(|name| is_named(set, name))
        });
        self.old_attributes.retain(|held| !self.set.attributes.iter().any(|it| is_in(held, it.0)));
    }

    fn compare_effects(&mut self, record: &Actor, given: &GrantedSet) {
        let effects = &record.body.effects;
        let mut active: Vec<_> = given.effects.iter().filter_map(|it| effects.get(it.0)).collect();
        let listed = given.listing.as_ref().map_or(&[][..], |listing| &listing.effects);
        let mut ended: Vec<&Cow<'_, str>> = listed.iter().collect();
        pair_off(&mut active.clone(), &mut ended, |it, name| is_named(it.spec.effect().0, name));

        // Of two effects of one kind, the one with the same fields and level is the one that stays.
        let mut new: Vec<_> = self.set.effects.iter().zip(0..).collect();
        let terms = |spec: &EffectSpec| Outline::of(&(&spec.effect, spec.level));
        pair_off(&mut new, &mut active, |(new, _), old| terms(new) == terms(&old.spec));
        if !self.is_rewritten {
            pair_off(&mut new, &mut active, |(new, _), old| new.effect() == old.spec.effect());
        }
        pair_off(&mut new, &mut ended, |(new, _), name| is_named(new.effect().0, name));
        if given.listing.is_none() {
            // Only the keys of its lasting effects are known. Nothing may be given a second time.
            new.retain(|(spec, _)| !spec.def().is_instant());
            let keys = given.effects.iter().copied();
            let mut ended: Vec<_> = keys.filter(|key| effects.get(key.0).is_none()).collect();
            let is_at = |ordinal, key| given.key.child(0).child(ordinal) == key;
            let is_timed = |spec: &EffectSpec| spec.def().is_timed();
            pair_off(&mut new, &mut ended, |&(spec, at), &key| is_timed(spec) && is_at(at, key));
            pair_off(&mut new, &mut ended, |&(spec, _), _| is_timed(spec));
            pair_off(&mut new, &mut ended, |&(_, at), &key| is_at(at, key));
            pair_off(&mut new, &mut ended, |_, _| true);
        }
        self.new_effects = new.into_iter().map(|(spec, _)| spec).collect();
        self.old_effects = active.iter().map(|old| (old.key, old.spec.effect())).collect();
    }

    fn compare_abilities(&mut self, record: &Actor, given: &GrantedSet) {
        let grants = record.abilities.grants.iter();
        let mut held: Vec<_> = grants.filter(|grant| grant.giver() == Some(given.key)).collect();
        let mut revoked = given.abilities.to_vec();
        pair_off(&mut held.clone(), &mut revoked, |grant, &it| grant.def.ability == it);

        // Of two grants of one ability, the one with the same input, then level, is the one that stays.
        let new = &mut self.new_abilities;
        for (by_input, by_level) in [(true, true), (true, false), (false, false)] {
            pair_off(new, &mut held, |new, old| {
                let fits = new.ability() == old.def.ability
                    && (!by_input || new.0.input() == old.input())
                    && (!by_level || new.0.level == old.level);
                if fits && self.is_rewritten {
                    self.relisted.push((old.key, *new));
                }
                fits
            });
        }
        pair_off(new, &mut revoked, |new, &old| new.ability() == old);
        self.old_grants = held.iter().map(|old| (old.key, old.def.ability)).collect();
        revoked.extend(held.iter().map(|old| old.def.ability));
        pair_off(&mut self.kept_abilities, &mut revoked, AbilityRef::eq);
    }
}

pub(super) fn members(set: &Declaration) -> impl Iterator<Item = Attribute> {
    set.definition::<AttributeSetDef>().attributes.iter().map(|def| def.attribute)
}

impl AbilitySystem {
    pub(super) fn patch_sets(&mut self, sets: &[AbilitySet], report: &mut LoadReport) {
        for &actor in report.ids.values() {
            self.batch(|system| system.patch_actor(actor, sets, &mut report.changes));
        }
    }

    fn patch_actor(&mut self, actor: ActorId, sets: &[AbilitySet], changes: &mut Vec<LoadChange>) {
        let Ok(record) = self.world().actors.get(actor) else { return };
        let (catalog, features) = (&self.world().catalog, self.features().clone());
        let patches = record.abilities.sets.iter().filter_map(|given| {
            let featured = features.on().iter().flat_map(|it| &it.sets).map(|(_, set)| set);
            let featured = featured.filter(|set| given.is_featured() && set.loaded.is_none());
            let loaded = || {
                let (old, new) =
                    (version(given)?, catalog.find(DeclarationKind::AbilitySet, &given.name)?);
                (old != new.shape).then(|| new.definition())
            };
            let set =
                sets.iter().chain(featured).find(|set| set.name == given.name).or_else(loaded)?;
            Some(Patch::new(actor, record, given, set))
        });
        let mut patches: Vec<_> = patches.collect();
        let before = changes.len();
        // Giving comes first, so that attributes which move to another set keep their values,
        // and a bonus that replaces another never lets a maximum dip.
        patches.iter().for_each(|patch| self.give_new_attributes(patch, changes));
        patches.iter_mut().for_each(|patch| self.give_new_effects(patch, changes));
        let given = changes.len();
        patches.iter().for_each(|patch| self.take_old(patch, changes));
        if changes.len() > given {
            // A removed effect may have blocked a new one, so try those again.
            patches.iter_mut().for_each(|patch| self.give_new_effects(patch, changes));
        }
        patches.iter().for_each(|patch| self.give_new_abilities(patch, changes));
        if changes.len() > before {
            self.follow_attribute_sets(actor);
        }
    }

    fn give_new_attributes(&mut self, patch: &Patch<'_>, changes: &mut Vec<LoadChange>) {
        let SetId { actor, key } = patch.id;
        for (set, bases) in &patch.new_attributes {
            if self.cast(actor, |caster| caster.give_attributes(key, set, bases)) == Ok(true) {
                let change = |attribute| LoadChange::AttributeAdded { actor, attribute };
                changes.extend(members(set).map(change));
            }
        }
    }

    /// Effects that the actor refuses stay in the patch, to be tried again.
    fn give_new_effects(&mut self, patch: &mut Patch<'_>, changes: &mut Vec<LoadChange>) {
        let (id, actor) = (patch.id, patch.id.actor);
        patch.new_effects.retain(|&spec| {
            let Ok(key) = self.next_key(actor, spec.effect().name()) else { return false };
            // The item comes from the granted set, since one set in the options serves all actors.
            let given = EffectSpec { item: None, ..spec.clone() };
            let is_taken =
                self.cast(actor, |caster| caster.give_effect(id.key, key, given)) == Ok(true);
            changes
                .extend(is_taken.then(|| LoadChange::EffectAdded { actor, effect: spec.effect() }));
            !is_taken
        });
    }

    fn give_new_abilities(&mut self, patch: &Patch<'_>, changes: &mut Vec<LoadChange>) {
        let actor = patch.id.actor;
        for &grant in &patch.new_abilities {
            let Ok(key) = self.next_key(actor, grant.ability().name()) else { return };
            let (ability, mut grant) = (grant.ability(), grant.clone());
            grant.0.item = None;
            if self.cast(actor, |caster| caster.give_ability(patch.id.key, key, grant)) == Ok(true)
            {
                changes.push(LoadChange::AbilityAdded { actor, ability });
            }
        }
    }

    fn take_old(&mut self, patch: &Patch<'_>, changes: &mut Vec<LoadChange>) {
        let SetId { actor, key } = patch.id;
        let Some(given) = self.abilities_mut(actor).ok().and_then(|own| own.set_mut(key)) else {
            return;
        };
        given.listing = Some(patch.set.listing(given.is_featured()));
        given.name = patch.set.name.into();
        given.abilities = patch.kept_abilities[..].into();
        given.attributes.retain(|held| !patch.old_attributes.contains(held));
        pair_off(&mut given.effects, &mut patch.old_effects.clone(), |key, old| *key == old.0);
        let is_spawn = self.spawned(actor).is_some();
        for &(key, entry) in &patch.relisted {
            // At level 1, a spawn's ability has the level of the one that made it.
            let level = Some(entry.0.level).filter(|&level| !is_spawn || level != 1.0);
            if self.cast(actor, |caster| caster.relist(key, &entry.0, level)) == Ok(true) {
                changes.push(LoadChange::AbilityEdited { actor, ability: entry.ability() });
            }
        }
        for &(key, ability) in &patch.old_grants {
            if self.revoke(GrantId { actor, key }).is_ok() {
                changes.push(LoadChange::AbilityRevoked { actor, ability });
            }
        }
        for &(key, effect) in &patch.old_effects {
            if self.cast(actor, |caster| caster.take_effect(key)) == Ok(true) {
                changes.push(LoadChange::EffectRemoved { actor, effect });
            }
        }
        for &member in &patch.old_attributes {
            if self.cast(actor, |caster| caster.take_attributes(member)) == Ok(true) {
                let change = |attribute| LoadChange::AttributeRemoved { actor, attribute };
                changes.extend(members(member.set()).map(change));
            }
        }
    }
}
