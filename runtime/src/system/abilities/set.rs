//! Attributes, effects and abilities that are given and taken back together.

use serde::{Deserialize, Serialize};

use super::grant::{Grant, GrantError};
use crate::ability::StaleGrant;
use crate::attribute::support::AttributeSetDef;
use crate::attribute::{Attribute, AttributeError, AttributeSet};
use crate::effect::{EffectSpec, Revoke, Tenure};
use crate::id::declaration::Declaration;
use crate::id::{AbilityRef, ActorId, EffectId, GrantId, Key};
use crate::system::attributes::bases_of;
use crate::system::{AbilitySystem, Fault};

/// A kit: a hero's, a weapon's or a class's. It gives its attributes, then its effects, then its
/// abilities, so each can rely on those before.
#[derive(Clone, Debug)]
pub struct AbilitySet {
    pub(crate) name: &'static str,
    attributes: Vec<(&'static Declaration, Vec<f32>)>,
    effects: Vec<EffectSpec>,
    pub(crate) abilities: Vec<Grant>,
    pub(crate) item: Option<ActorId>,
}

impl AbilitySet {
    /// An empty set. The name lets an old save gain the abilities that a patch adds to it.
    pub fn new(name: &'static str) -> Self {
        Self {
            name,
            attributes: Vec::new(),
            effects: Vec::new(),
            abilities: Vec::new(),
            item: None,
        }
    }

    /// Adds attributes. An actor that has them already keeps its own.
    #[must_use]
    pub fn with_attributes<S: AttributeSet>(mut self, values: S) -> Self {
        self.attributes.push((S::DECLARATION, bases_of(values).into_vec()));
        self
    }

    /// Adds an effect. Unless it names another, its source is the actor.
    #[must_use]
    pub fn with_effect(mut self, effect: impl Into<EffectSpec>) -> Self {
        self.effects.push(effect.into());
        self
    }

    /// Adds an ability.
    #[must_use]
    pub fn with_ability(mut self, ability: impl Into<Grant>) -> Self {
        self.abilities.push(ability.into());
        self
    }

    /// Names the item of each ability and effect that names none.
    #[must_use]
    pub fn with_item(self, item: ActorId) -> Self {
        Self { item: Some(item), ..self }
    }
}

/// One granting of an [`AbilitySet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SetId {
    actor: ActorId,
    key: Key,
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
    pub(crate) name: String,
    pub(crate) item: Option<ActorId>,
    /// One attribute of each set that it added, or shares with another that did.
    pub(crate) attributes: Vec<Attribute>,
    pub(crate) effects: Vec<Key>,
    /// All that it listed, so that one which the game revoked is not taken for new.
    pub(crate) abilities: Vec<AbilityRef>,
}

clone_in_place!(GrantedSet { key, name, item, attributes, effects, abilities });

impl AbilitySystem {
    /// Gives the actor a set. An effect that the actor refuses is skipped.
    ///
    /// # Errors
    /// If the actor or an item is gone, or the set holds a number that is not finite.
    pub fn grant_set(&mut self, actor: ActorId, set: &AbilitySet) -> Result<SetId, GrantError> {
        self.check_set(set)?;
        self.hide_call_count(actor, set.name);
        let key = self.world.actors.edit(actor)?.next_key();
        let abilities = set.abilities.iter().map(Grant::ability).collect();
        let (attributes, effects) = (Vec::new(), Vec::new());
        let mut given = GrantedSet {
            key,
            name: set.name.into(),
            item: set.item,
            attributes,
            effects,
            abilities,
        };

        for (declaration, bases) in &set.attributes {
            let first = declaration.definition::<AttributeSetDef>().attributes.first();
            let first = first.map(|def| def.attribute);
            match self.world.add_attributes(actor, declaration, bases) {
                Ok(()) => given.attributes.extend(first),
                Err(AttributeError::AlreadyAdded(_)) => {
                    given.attributes.extend(first.filter(|&first| self.set_holds(actor, first)));
                }
                Err(error) => self.fault(actor, Fault::Attribute(error)),
            }
        }
        for (spec, ordinal) in set.effects.iter().zip(0..) {
            let spec = EffectSpec {
                source: spec.source.or(Some(actor)),
                item: spec.item.or(set.item),
                ..spec.clone()
            };
            let id = self.world.apply_or_report(
                EffectId { actor, key: key.child(0).child(ordinal) },
                spec,
                Tenure::Held,
            );
            given.effects.extend(id.filter(|&id| self.world.effect(id).is_some()).map(|id| id.key));
        }
        for (grant, ordinal) in set.abilities.iter().zip(0..) {
            let mut grant = grant.clone();
            grant.0.item = grant.0.item.or(set.item);
            self.add_grant(GrantId { actor, key: key.child(1).child(ordinal) }, grant, Some(key))?;
        }
        self.world.actors.edit(actor)?.abilities.edit().sets.push(given);
        self.follow_attribute_sets(actor);
        self.react();
        Ok(SetId { actor, key })
    }

    fn check_set(&self, set: &AbilitySet) -> Result<(), GrantError> {
        set.abilities.iter().try_for_each(|grant| self.check_grant(grant))?;
        if let Some(item) = set.item {
            self.world.actors.get(item)?;
        }
        let attributes =
            set.attributes.iter().filter(|(_, bases)| !bases.iter().all(|base| base.is_finite()));
        let effects =
            set.effects.iter().filter(|spec| !spec.is_finite()).map(|spec| spec.effect().name());
        let unsound = attributes.map(|(declaration, _)| declaration.name).chain(effects).next();
        unsound.map_or(Ok(()), |name| Err(GrantError::NotFinite(name)))
    }

    /// Takes back exactly what a set gave: its abilities, then its effects, then its attributes.
    /// Attributes that another of the actor's sets lists stay until that one goes.
    ///
    /// # Errors
    /// If it has been taken back already.
    pub fn revoke_set(&mut self, set: SetId) -> Result<(), StaleGrant> {
        let SetId { actor, key } = set;
        let stale = StaleGrant { actor };
        let own = self.world.actors.edit(actor).map_err(|_| stale)?.abilities.edit();
        let at = own.sets.iter().position(|set| set.key == key).ok_or(stale)?;
        let given = own.sets.remove(at);
        for grant in own.grants.keys_where(|grant| grant.giver() == Some(key)) {
            // An `end` hook may have revoked it since.
            self.revoke_as(GrantId { actor, key: Key(grant) }, Revoke::AtOnce).ok();
        }
        for key in given.effects {
            self.world.release(EffectId { actor, key });
        }
        for attribute in given.attributes {
            if !self.set_holds(actor, attribute) {
                self.world.remove_attributes(actor, attribute.set());
            }
        }
        self.follow_attribute_sets(actor);
        self.react();
        Ok(())
    }

    fn set_holds(&self, actor: ActorId, attribute: Attribute) -> bool {
        self.world.actors.get(actor).is_ok_and(|record| {
            record.abilities.sets.iter().any(|set| set.attributes.contains(&attribute))
        })
    }
}
