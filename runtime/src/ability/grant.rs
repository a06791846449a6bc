//! Gives abilities and takes them back.

use std::any::Any;

use serde::{Deserialize, Deserializer, Serialize};

use super::caster::Caster;
use super::definition::AbilityDef;
use super::granted::{Granted, StaleGrant};
use super::run::RunIds;
use crate::effect::{EffectDef, Record, World};
use crate::event::Event;
use crate::id::{AbilityRef, ActorId, EffectId, GrantId, Key, NotLoaded, StaleActor};
use crate::input::Activation;
use crate::tag::Tag;

/// An ability with its fields, level, input and item, ready to be granted. Any ability converts
/// into one. It can be saved, so a script or the game's data may keep one.
#[derive(Clone, Serialize)]
#[serde(transparent)]
pub struct Grant(pub(crate) Granted);

impl<'de> Deserialize<'de> for Grant {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let grant = Granted::deserialize(deserializer)?.to_grant();
        grant.ok_or_else(|| serde::de::Error::custom("a grant lacks its ability's fields"))
    }
}

impl Granted {
    /// A new grant like this one, unless its fields are not at hand.
    pub(crate) fn to_grant(&self) -> Option<Grant> {
        let fields = self.instance.as_ref().filter(|it| it.0.base() == self.def.base)?;
        let Self { def, level, item, ref overrides, .. } = *self;
        let (overrides, mut fields) = (overrides.clone(), fields.clone());
        fields.0.stop();
        let mut copy = Self { level, item, overrides, ..Self::new(def, Some(fields)) };
        copy.set_giver(None);
        Some(Grant(copy))
    }

    /// Makes it a new grant of another version of its ability, with that one's fields.
    fn update(&mut self, newer: &'static AbilityDef) {
        let input = if self.input() == self.def.input { newer.input } else { self.input() };
        self.def = newer;
        *self.instance = newer.prototype.map(|prototype| prototype.instance.clone());
        self.set_input(input);
        self.set_numbers(Default::default());
    }
}

impl Grant {
    /// Sets the level at which its costs, cooldown and effects are read.
    #[must_use]
    pub fn with_level(mut self, level: f32) -> Self {
        self.0.level = level;
        self
    }

    /// Binds it to another input than the declared one, or to none.
    #[must_use]
    pub fn with_input(mut self, input: impl Into<Option<Tag>>) -> Self {
        self.0.set_input(input.into());
        self
    }

    /// Names the item that it comes from: an actor of its own, such as a gun with a magazine.
    #[must_use]
    pub fn with_item(mut self, item: ActorId) -> Self {
        self.0.item = Some(item);
        self
    }

    /// Adds a tag to those that describe it.
    #[must_use]
    pub fn with_tag(mut self, tag: Tag) -> Self {
        self.0.add_tag(tag);
        self
    }

    /// Which ability it is.
    pub fn ability(&self) -> AbilityRef {
        self.0.def.ability
    }
}

impl std::fmt::Debug for Grant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct(self.ability().name()).field("level", &self.0.level).finish_non_exhaustive()
    }
}

/// Hides the type of an ability that an effect grants.
pub fn erase_grant(ability: impl Into<Grant>) -> Box<dyn Any> {
    Box::new(ability.into())
}

/// An ability could not be granted or changed. Nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum GrantError {
    /// The actor or the item is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// The grant has been revoked.
    #[error(transparent)]
    Revoked(#[from] StaleGrant),
    /// A level, or a starting value in a set, is NaN or infinite.
    #[error("`{0}` was given a number that is not finite")]
    NotFinite(&'static str),
    /// It is from a pack that the system does not have.
    #[error(transparent)]
    NotLoaded(#[from] NotLoaded),
}

/// The key of the `ordinal`th ability that the effect with this key grants.
fn key_from_effect(effect: Key, ordinal: u64) -> Key {
    effect.child(u64::MAX).child(ordinal)
}

impl EffectId {
    /// The grants that this effect gives, in the order in which `def` lists their abilities.
    pub(crate) fn grants(self, def: &EffectDef) -> impl Iterator<Item = GrantId> + use<> {
        let keys = (0..def.abilities.len() as u64).map(move |at| key_from_effect(self.key, at));
        keys.map(move |key| GrantId { actor: self.actor, key })
    }
}

impl<R: Record> World<R> {
    pub(crate) fn check_grant(&self, grant: &Grant) -> Result<(), GrantError> {
        if let Some(item) = grant.0.item {
            self.actors.get(item)?;
        }
        self.catalog.newer(grant.ability().0)?;
        if grant.0.level.is_finite() {
            Ok(())
        } else {
            Err(GrantError::NotFinite(grant.ability().name()))
        }
    }
}

impl<R: Record> Caster<'_, R> {
    /// Adds a grant under `key`, or the next key that is free. `giver` is an effect, a set or a run.
    pub(crate) fn grant(
        &mut self,
        key: Key,
        Grant(mut grant): Grant,
        giver: Option<Key>,
    ) -> GrantId {
        if let Ok(Some(newer)) = self.world.catalog.newer(grant.def.ability.0) {
            grant.update(newer.definition());
        }
        let (actor, def) = (self.actor, grant.def);
        let key = Key(self.own.grants.free_key(key.0));
        grant.key = key;
        grant.set_giver(giver);
        grant.read_fields();
        grant.level = self.own.rank_of(&grant).unwrap_or(grant.level);
        self.own.grants.push(grant);
        if def.is_reactive() {
            self.own.reactive.push(key);
        }
        let grant = GrantId { actor, key };
        self.world.events.push(Event::AbilityGranted { actor, ability: def.ability, grant });
        if def.activation == Activation::OnSpawn && self.has_avatar() {
            self.queue_start(key, None);
        }
        grant
    }

    /// Gives the abilities of an active effect, and keeps those that were leaving.
    pub(crate) fn grant_from_effect(&mut self, id: EffectId) {
        let Some(spec) = self.world.effect(id).map(|effect| &effect.spec) else { return };
        let (def, level, item) = (spec.def(), spec.level, spec.item);
        for (make, GrantId { key, .. }) in def.abilities.iter().zip(id.grants(def)) {
            if let Some(kept) = self.own.grants.get_mut(key.0) {
                kept.leaving = false;
            } else if let Ok(mut grant) = make().downcast::<Grant>() {
                grant.0.level = level.unwrap_or(grant.0.level);
                grant.0.item = item.or(grant.0.item);
                self.grant(key, *grant, Some(id.key));
            }
        }
    }

    /// Lets a grant start no more, and has it go with its last run. Returns its runs.
    pub(crate) fn revoke(&mut self, key: Key) -> Result<RunIds, StaleGrant> {
        let actor = self.actor;
        self.own.grants.get_mut(key.0).ok_or(StaleGrant { actor })?.leaving = true;
        self.remove_if_left(key);
        Ok(self.own.runs_of(GrantId { actor, key }))
    }

    /// Removes a grant that is leaving and has no more runs.
    pub(super) fn remove_if_left(&mut self, key: Key) {
        if self.own.grants.get(key.0).is_some_and(|grant| grant.leaving && grant.running == 0)
            && let Some(Granted { def, .. }) = self.own.grants.remove(key.0)
        {
            if def.is_reactive() {
                self.own.reactive.retain(|reactive| *reactive != key);
            }
            let (actor, ability) = (self.actor, def.ability);
            let grant = GrantId { actor, key };
            self.world.events.push(Event::AbilityRevoked { actor, ability, grant });
        }
    }
}
