//! Gives abilities and takes them back.

use std::any::Any;

use super::code::{Ability, Instance};
use super::end::EndReason;
use crate::ability::{Granted, StaleGrant, TagRelationships};
use crate::effect::{EffectDef, News, Revoke};
use crate::id::{AbilityRef, ActorId, EffectId, GrantId, Key, StaleActor};
use crate::input::Activation;
use crate::system::actor::Task;
use crate::system::{AbilitySystem, Event};
use crate::tag::Tag;

/// An ability with its fields, level, input and item, ready to be granted. Any ability converts
/// into one.
#[derive(Clone)]
pub struct Grant(pub(crate) Granted<Instance>);

impl Grant {
    /// The ability at level 1, with its declared input.
    pub fn new<A: Ability>(ability: A) -> Self {
        let mut grant = Granted::new(A::DECLARATION.definition(), Some(Instance::new(ability)));
        grant.lacks_hooks = A::__LACKS_HOOKS;
        Self(grant)
    }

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

impl<A: Ability> From<A> for Grant {
    fn from(ability: A) -> Self {
        Self::new(ability)
    }
}

impl std::fmt::Debug for Grant {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct(self.ability().name()).field("level", &self.0.level).finish_non_exhaustive()
    }
}

/// Wraps an ability that an effect grants.
pub fn gift(ability: impl Into<Grant>) -> Box<dyn Any> {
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
}

impl AbilitySystem {
    /// Gives the actor an ability. Granting one twice gives two grants.
    ///
    /// # Errors
    /// If the actor or the item is gone, or the level is not finite.
    pub fn grant(
        &mut self,
        actor: ActorId,
        ability: impl Into<Grant>,
    ) -> Result<GrantId, GrantError> {
        let grant = ability.into();
        self.check_grant(&grant)?;
        self.hide_call_count(actor, grant.ability().name());
        let key = self.world.actors.edit(actor)?.next_key();
        let id = self.add_grant(GrantId { actor, key }, grant, None)?;
        self.react();
        Ok(id)
    }

    pub(crate) fn check_grant(&self, grant: &Grant) -> Result<(), GrantError> {
        if let Some(item) = grant.0.item {
            self.world.actors.get(item)?;
        }
        if grant.0.level.is_finite() {
            Ok(())
        } else {
            Err(GrantError::NotFinite(grant.ability().name()))
        }
    }

    pub(crate) fn add_grant(
        &mut self,
        id: GrantId,
        Grant(mut grant): Grant,
        giver: Option<Key>,
    ) -> Result<GrantId, StaleActor> {
        let (actor, def) = (id.actor, grant.def);
        let record = self.world.actors.edit(actor)?;
        let own = record.abilities.edit();
        let key = Key(own.grants.free_key(id.key.0));
        grant.key = key;
        grant.set_giver(giver);
        own.grants.push(grant);
        if def.is_reactive() {
            own.reactive.push(key);
            record.body.heeded |= News::TAGS;
        }
        let grant = GrantId { actor, key };
        self.emit(Event::AbilityGranted { actor, ability: def.ability, grant });
        if def.activation == Activation::OnSpawn && self.has_avatar(actor) {
            self.queue_start(grant, None);
        }
        Ok(grant)
    }

    pub(crate) fn start_on_spawn(&mut self, actor: ActorId) {
        let Ok(record) = self.world.actors.get(actor) else { return };
        let grants = &record.abilities.grants;
        for key in grants
            .keys_where(|grant| grant.def.activation == Activation::OnSpawn && grant.running == 0)
        {
            let queued = |task: &Task| matches!(task, Task::Start { grant, .. } if grant.0 == key);
            if self
                .world
                .actors
                .get(actor)
                .is_ok_and(|record| !record.abilities.tasks.iter().any(queued))
            {
                self.queue_start(GrantId { actor, key: Key(key) }, None);
            }
        }
    }

    /// Takes an ability back. Its runs end at once, even if they cannot be cancelled. Its cooldown
    /// runs on.
    ///
    /// # Errors
    /// If it has been revoked already.
    pub fn revoke(&mut self, grant: GrantId) -> Result<(), StaleGrant> {
        self.revoke_as(grant, Revoke::AtOnce)?;
        self.react();
        Ok(())
    }

    /// Takes an ability back once its runs have ended. Until then it starts no more.
    ///
    /// # Errors
    /// If it has been revoked already.
    pub fn revoke_when_ended(&mut self, grant: GrantId) -> Result<(), StaleGrant> {
        self.revoke_as(grant, Revoke::WhenEnded)?;
        self.react();
        Ok(())
    }

    pub(crate) fn revoke_as(&mut self, id: GrantId, when: Revoke) -> Result<(), StaleGrant> {
        let grant = self.granted_mut(id).ok_or(StaleGrant { actor: id.actor })?;
        if when == Revoke::Never {
            return Ok(());
        }
        grant.leaving = true;
        if when == Revoke::AtOnce {
            self.runs_of(id).into_iter().for_each(|run| self.end_run(run, EndReason::Revoked));
        }
        self.drop_if_left(id);
        Ok(())
    }

    /// Removes a grant that is leaving and has no more runs.
    pub(super) fn drop_if_left(&mut self, id: GrantId) {
        let left = self.granted(id).filter(|grant| grant.leaving && grant.running == 0);
        let Some(def) = left.map(|grant| grant.def) else { return };
        let Ok(record) = self.world.actors.edit(id.actor) else { return };
        let own = record.abilities.edit();
        own.grants.remove(id.key.0);
        if def.is_reactive() {
            own.reactive.retain(|key| *key != id.key);
        }
        self.emit(Event::AbilityRevoked { actor: id.actor, ability: def.ability, grant: id });
    }

    /// Gives or takes an effect's abilities, according to whether it is there and uninhibited.
    pub(crate) fn settle_gifts(&mut self, def: &EffectDef, id: EffectId) {
        let on = self.world.effect(id).is_some_and(|effect| !effect.inhibited);
        let (level, item) = self
            .world
            .effect(id)
            .map_or((None, None), |effect| (effect.spec.level, effect.spec.item));
        for (make, ordinal) in def.abilities.iter().zip(0..) {
            let grant = GrantId { actor: id.actor, key: id.key.child(u64::MAX).child(ordinal) };
            match (on, self.granted_mut(grant)) {
                (true, Some(kept)) => kept.leaving = false,
                (true, None) => {
                    let Ok(mut gift) = make().downcast::<Grant>() else { continue };
                    gift.0.level = level.unwrap_or(gift.0.level);
                    gift.0.item = item.or(gift.0.item);
                    self.add_grant(grant, *gift, Some(id.key)).ok();
                }
                (false, _) => drop(self.revoke_as(grant, def.revoke)),
            }
        }
    }

    /// Changes the level of a grant, for its later costs, cooldowns and effects.
    ///
    /// # Errors
    /// If it has been revoked, or the level is not finite.
    pub fn set_level(&mut self, grant: GrantId, level: f32) -> Result<(), GrantError> {
        let granted = self.granted_mut(grant).ok_or(StaleGrant { actor: grant.actor })?;
        if !level.is_finite() {
            return Err(GrantError::NotFinite(granted.def.ability.name()));
        }
        granted.level = level;
        Ok(())
    }

    /// Lays tag rules over all of the actor's abilities, in place of any it had.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn set_tag_relationships(
        &mut self,
        actor: ActorId,
        mapping: TagRelationships,
    ) -> Result<(), StaleActor> {
        self.world.actors.edit(actor)?.abilities.edit().mapping = mapping;
        Ok(())
    }

    /// Keeps all of the actor's abilities from starting, or lets them again. Runs go on.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn set_suspended(&mut self, actor: ActorId, suspended: bool) -> Result<(), StaleActor> {
        self.world.actors.edit(actor)?.abilities.edit().suspended = suspended;
        Ok(())
    }
}
