//! Attributes, effects and abilities that are given and taken back together.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::caster::Caster;
use super::grant::{Grant, GrantError};
use super::state::Abilities;
use crate::attribute::support::{AttributeDef, AttributeSetDef};
use crate::attribute::{Attribute, AttributeError, AttributeSet, bases_of};
use crate::effect::{EffectDef, EffectSpec, Record, Tenure, World};
use crate::event::Fault;
use crate::id::declaration::Declaration;
use crate::id::{AbilityRef, ActorId, EffectId, Key};
use crate::store::Shared;

/// A kit: a hero's, a weapon's or a class's. It gives its attributes, then its effects, then its
/// abilities, so each can rely on those before.
#[derive(Clone, Debug)]
pub struct AbilitySet {
    pub(crate) name: &'static str,
    pub(crate) attributes: Vec<(&'static Declaration, Vec<f32>)>,
    pub(crate) effects: Vec<EffectSpec>,
    pub(crate) abilities: SmallVec<[Grant; 1]>,
    pub(crate) item: Option<ActorId>,
    /// The pack's definition that it is. One that the game has added to is the game's.
    pub(crate) loaded: Option<&'static Declaration>,
}

impl AbilitySet {
    /// An empty set. The name lets an old save follow what a patch adds to it or takes from it.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            attributes: Vec::new(),
            effects: Vec::new(),
            abilities: SmallVec::new(),
            item: None,
            loaded: None,
        }
    }

    /// Adds attributes. An actor that has them already keeps its own.
    #[must_use]
    pub fn with_attributes<S: AttributeSet>(mut self, values: S) -> Self {
        self.attributes.push((S::DECLARATION, bases_of(values).into_vec()));
        Self { loaded: None, ..self }
    }

    /// Adds an effect. Unless it names another, its source is the actor.
    #[must_use]
    pub fn with_effect(mut self, effect: impl Into<EffectSpec>) -> Self {
        self.effects.push(effect.into());
        Self { loaded: None, ..self }
    }

    /// Adds an ability.
    #[must_use]
    pub fn with_ability(mut self, ability: impl Into<Grant>) -> Self {
        self.abilities.push(ability.into());
        Self { loaded: None, ..self }
    }

    /// Names the item of each ability and effect that names none.
    #[must_use]
    pub fn with_item(self, item: ActorId) -> Self {
        Self { item: Some(item), ..self }
    }

    pub(crate) fn check_numbers(&self) -> Result<(), GrantError> {
        let abilities = self.abilities.iter().filter(|grant| !grant.0.level.is_finite());
        let attributes =
            self.attributes.iter().filter(|(_, bases)| !bases.iter().all(|base| base.is_finite()));
        let effects = self.effects.iter().filter(|spec| !spec.is_finite());
        let mut unsound = (abilities.map(|grant| grant.ability().name()))
            .chain(attributes.map(|(declaration, _)| declaration.name))
            .chain(effects.map(|spec| spec.effect().name()));
        unsound.next().map_or(Ok(()), |name| Err(GrantError::NotFinite(name)))
    }

    pub(crate) fn listing(&self, is_featured: bool) -> Shared<Listing> {
        Shared::from(Listing {
            version: self.loaded.map(|declaration| declaration.shape),
            is_featured,
            attributes: self.attributes.iter().map(|(set, _)| set.name.into()).collect(),
            effects: self.effects.iter().map(|spec| spec.effect().name().into()).collect(),
        })
    }
}

/// One granting of an [`AbilitySet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SetId {
    pub(crate) actor: ActorId,
    pub(crate) key: Key,
}

impl SetId {
    /// The actor that was given the set.
    pub const fn actor(self) -> ActorId {
        self.actor
    }
}

/// What a set gave. Its abilities are the grants whose giver is `key`.
#[derive(Serialize, Deserialize)]
pub(crate) struct GrantedSet {
    pub(crate) key: Key,
    pub(crate) name: Cow<'static, str>,
    pub(crate) item: Option<ActorId>,
    /// One attribute of each set that it added, or shares with another that did.
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) effects: Vec<Key>,
    /// Every ability that it listed, so that a load does not grant a revoked one again.
    pub(crate) abilities: SmallVec<[AbilityRef; 2]>,
    /// Only a load reads it, so saves keep it beside the record, and it is neither hashed nor sent.
    /// It is `None` if the set came from a save that lacks it.
    #[serde(skip)]
    pub(crate) listing: Option<Shared<Listing>>,
}

clone_in_place!(GrantedSet { key, name, item, attributes, effects, abilities, listing });

/// The names of the attribute sets and effects that a set listed, including instant and refused
/// ones.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Listing {
    pub(crate) attributes: Vec<Cow<'static, str>>,
    pub(crate) effects: Vec<Cow<'static, str>>,
    /// For a pack's set, the hash of its definition.
    pub(crate) version: Option<u64>,
    /// Whether a game feature gave it, and will take it back.
    pub(crate) is_featured: bool,
}

shareable!(Listing);

impl GrantedSet {
    pub(crate) fn is_featured(&self) -> bool {
        self.listing.as_ref().is_some_and(|listing| listing.is_featured)
    }
}

impl<R: Record> World<R> {
    fn check_set(&self, set: &AbilitySet) -> Result<(), GrantError> {
        for item in set.abilities.iter().filter_map(|grant| grant.0.item).chain(set.item) {
            self.actors.get(item)?;
        }
        let attributes = set.attributes.iter().map(|&(declaration, _)| declaration);
        let effects = set.effects.iter().map(|spec| spec.effect().0);
        for part in attributes.chain(effects).chain(set.abilities.iter().map(|it| it.ability().0)) {
            self.catalog.newer(part)?;
        }
        set.check_numbers()
    }

    /// The version of `set` that is in force, once it has been checked.
    pub(crate) fn admit_set<'a>(
        &self,
        set: &'a AbilitySet,
    ) -> Result<Cow<'a, AbilitySet>, GrantError> {
        let newer = set.loaded.map_or(Ok(None), |declaration| self.catalog.newer(declaration))?;
        let set = newer.map_or(Cow::Borrowed(set), |newer| {
            Cow::Owned(AbilitySet { item: set.item, ..newer.definition::<AbilitySet>().clone() })
        });
        self.check_set(&set).map(|()| set)
    }
}

impl Abilities {
    pub(crate) fn set_mut(&mut self, key: Key) -> Option<&mut GrantedSet> {
        self.sets.used_mut()?.iter_mut().rfind(|given| given.key == key)
    }

    /// Forgets a set, whose parts the caller then takes back.
    pub(crate) fn remove_set(&mut self, key: Key) -> Option<GrantedSet> {
        let at = self.sets.iter().position(|set| set.key == key)?;
        Some(self.sets.remove(at))
    }

    fn a_set_holds(&self, member: Attribute) -> bool {
        // A patch may have changed which attribute of a set is its first.
        let is_same_set = |held: &Attribute| held.set().identity == member.set().identity;
        self.sets.iter().any(|set| set.attributes.iter().any(is_same_set))
    }
}

impl<R: Record> Caster<'_, R> {
    pub(crate) fn grant_set(&mut self, key: Key, set: &AbilitySet) {
        self.open_set(key, set);
        self.give_effects(key, set, |_| true);
        self.give_abilities(key, set);
    }

    /// Grants `set` in place of the set `old`, whose abilities have been taken back. Values go
    /// straight from what they were with the one to what they are with the other.
    pub(crate) fn swap_set(&mut self, old: Key, key: Key, set: &AbilitySet) {
        let swap = self.world.begin_swap(self.actor);
        // Attributes that both list pass from one to the other.
        self.open_set(key, set);
        self.own.remove_set(old).into_iter().for_each(|given| self.take_rest(given));
        self.give_effects(key, set, |def| !def.hits_at_once());
        self.world.end_swap(swap, None);
        self.give_effects(key, set, EffectDef::hits_at_once);
        self.give_abilities(key, set);
    }

    /// Records the set, and gives its attributes.
    fn open_set(&mut self, key: Key, set: &AbilitySet) {
        self.own.sets.push(GrantedSet {
            key,
            name: set.name.into(),
            item: set.item,
            attributes: Vec::new(),
            effects: Vec::new(),
            abilities: SmallVec::new(),
            listing: Some(set.listing(false)),
        });
        for (declaration, bases) in &set.attributes {
            self.give_attributes(key, declaration, bases);
        }
    }

    fn give_effects(&mut self, key: Key, set: &AbilitySet, is_chosen: fn(&EffectDef) -> bool) {
        for (spec, ordinal) in set.effects.iter().zip(0..).filter(|it| is_chosen(it.0.def())) {
            self.give_effect(key, key.child(0).child(ordinal), spec.clone());
        }
    }

    fn give_abilities(&mut self, key: Key, set: &AbilitySet) {
        for (grant, ordinal) in set.abilities.iter().zip(0..) {
            self.give_ability(key, key.child(1).child(ordinal), grant.clone());
        }
    }

    /// Adds attributes for the granted `set` to hold, and says whether they were new to the actor.
    pub(crate) fn give_attributes(
        &mut self,
        set: Key,
        declaration: &'static Declaration,
        bases: &[f32],
    ) -> bool {
        let defs = declaration.definition::<AttributeSetDef>().attributes;
        if let Ok(Some(newer)) = self.world.catalog.newer(declaration) {
            // As with an effect's fields, a value that was the default takes the new one.
            let base = |new: &AttributeDef| {
                let mut chosen = defs.iter().zip(bases).filter(|(old, base)| old.default != **base);
                chosen.find(|it| it.0.attribute == new.attribute).map_or(new.default, |it| *it.1)
            };
            let defs = newer.definition::<AttributeSetDef>().attributes;
            return self.give_attributes(set, newer, &defs.iter().map(base).collect::<Vec<_>>());
        }
        let first = defs.first();
        let first = first.map(|def| def.attribute);
        let added = self.world.add_attributes(self.actor, declaration, bases);
        let held = match added {
            Ok(()) => first,
            Err(AttributeError::AlreadyAdded(_)) => first.filter(|&it| self.own.a_set_holds(it)),
            Err(error) => {
                self.world.events.fault(self.actor, Fault::Attribute(error));
                return false;
            }
        };
        if let Some(given) = self.own.set_mut(set) {
            given.attributes.extend(held);
        }
        added.is_ok()
    }

    /// Applies an effect for the granted `set` to hold, and says whether the actor took it.
    pub(crate) fn give_effect(&mut self, set: Key, key: Key, mut spec: EffectSpec) -> bool {
        let (actor, Some(given)) = (self.actor, self.own.set_mut(set)) else { return false };
        (spec.source, spec.item) = (spec.source.or(Some(actor)), spec.item.or(given.item));
        let id = self.world.apply_or_report(EffectId { actor, key }, spec, Tenure::Held).ok();
        // A set holds effects only on its own actor, so one that was redirected goes again.
        id.into_iter().filter(|id| id.actor != actor).for_each(|id| self.world.release(id));
        let id = id.filter(|id| id.actor == actor);
        given.effects.extend(id.filter(|&id| self.world.effect(id).is_some()).map(|id| id.key));
        id.is_some()
    }

    /// Grants an ability as part of `set`, unless the actor has lost that, and says whether it did.
    pub(crate) fn give_ability(&mut self, set: Key, key: Key, mut grant: Grant) -> bool {
        let Some(given) = self.own.set_mut(set) else { return false };
        given.abilities.push(grant.ability());
        grant.0.item = grant.0.item.or(given.item);
        self.grant(key, grant, Some(set));
        true
    }

    /// Takes back the effects and then the attributes of a set that has been removed.
    pub(crate) fn take_rest(&mut self, given: GrantedSet) {
        given.effects.into_iter().for_each(|key| _ = self.take_effect(key));
        given.attributes.into_iter().for_each(|member| _ = self.take_attributes(member));
    }

    /// Ends a set's hold of an effect, and says whether the effect was still there.
    pub(crate) fn take_effect(&mut self, key: Key) -> bool {
        let id = EffectId { actor: self.actor, key };
        let is_there = self.world.effect(id).is_some();
        self.world.release(id);
        is_there
    }

    /// Removes the attribute set of `member`, unless a granted set still holds it, and says whether
    /// it did.
    pub(crate) fn take_attributes(&mut self, member: Attribute) -> bool {
        !self.own.a_set_holds(member) && self.world.remove_attributes(self.actor, member.set())
    }
}
