//! Gives abilities and sets, and takes them back.

use crate::ability::grant::{Grant, GrantError};
use crate::ability::set::{AbilitySet, SetId};
use crate::ability::{StaleGrant, TagRelationships};
use crate::effect::{EffectDef, Revoke};
use crate::event::EndReason;
use crate::id::{ActorId, EffectId, GrantId, Key, StaleActor};
use crate::system::AbilitySystem;

impl AbilitySystem {
    /// Gives the actor an ability. Granting one twice gives two grants.
    ///
    /// # Errors
    /// If the actor or the item is gone, the level is not finite, or the ability is from a pack that
    /// the system lacks.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// #[ability]
    /// struct Dash {
    ///     metres: f32,
    /// }
    /// # #[script]
    /// # impl Ability for Dash {
    /// #     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
    /// #         cx.wait(secs(1.0)).await;
    /// #         Ok(())
    /// #     }
    /// # }
    ///
    /// let mut system = AbilitySystem::new(60);
    /// let hero = system.spawn();
    /// let dash = system.grant(hero, Dash { metres: 3.0 })?;
    /// system.revoke(dash)?;
    ///
    /// // A `Grant` also carries a level, an input or an item.
    /// system.grant(hero, Grant::new(Dash { metres: 5.0 }).with_level(2.0))?;
    /// assert_eq!(system.abilities(hero).count(), 1);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn grant(
        &mut self,
        actor: ActorId,
        ability: impl Into<Grant>,
    ) -> Result<GrantId, GrantError> {
        let grant = ability.into();
        self.world.check_grant(&grant)?;
        let key = self.next_key(actor, grant.ability().name())?;
        Ok(self.cast(actor, |caster| caster.grant(key, grant, None))?)
    }

    /// Takes an ability back. Its runs end at once, even if they cannot be cancelled. Its cooldown
    /// runs on.
    ///
    /// # Errors
    /// If it has been revoked already.
    pub fn revoke(&mut self, grant: GrantId) -> Result<(), StaleGrant> {
        self.change(|system| system.take_grant(grant, Revoke::AtOnce))
    }

    /// Takes an ability back once its runs have ended. Until then it starts no more.
    ///
    /// # Errors
    /// If it has been revoked already.
    pub fn revoke_when_ended(&mut self, grant: GrantId) -> Result<(), StaleGrant> {
        self.change(|system| system.take_grant(grant, Revoke::WhenEnded))
    }

    pub(super) fn take_grant(&mut self, id: GrantId, when: Revoke) -> Result<(), StaleGrant> {
        let stale = StaleGrant { actor: id.actor };
        self.world.granted(id).ok_or(stale)?;
        let runs = self.lend(id.actor, |caster| caster.revoke(id.key)).map_err(|_| stale)??;
        if when == Revoke::AtOnce {
            runs.into_iter().for_each(|run| self.end_run(run, EndReason::Revoked));
        }
        Ok(())
    }

    /// Gives or takes an effect's abilities, according to whether it is there and uninhibited.
    pub(crate) fn follow_effect_grants(&mut self, def: &EffectDef, id: EffectId) {
        self.change(|system| {
            if system.world.effect(id).is_some_and(|effect| !effect.inhibited) {
                system.lend(id.actor, |caster| caster.grant_from_effect(id)).ok();
            } else if def.revoke != Revoke::Never {
                id.grants(def).for_each(|grant| _ = system.take_grant(grant, def.revoke));
            }
        });
    }

    /// Gives the actor a set. An effect that the actor refuses is skipped.
    ///
    /// # Errors
    /// If the actor or an item is gone, or the set holds a number that is not finite or a part of a
    /// pack that the system lacks.
    pub fn grant_set(&mut self, actor: ActorId, set: &AbilitySet) -> Result<SetId, GrantError> {
        let set = &*self.world.admit_set(set)?;
        let key = self.next_set_key(actor, set)?;
        self.change(|system| {
            system.lend(actor, |caster| caster.grant_set(key, set))?;
            system.follow_attribute_sets(actor);
            Ok(SetId { actor, key })
        })
    }

    fn next_set_key(&mut self, actor: ActorId, set: &AbilitySet) -> Result<Key, StaleActor> {
        let mut key = self.next_key(actor, set.name)?;
        // A server's keys follow from the tick, and a load or a restore can bring a tick round again.
        while self.world.abilities(actor).sets.iter().any(|given| given.key == key) {
            key = self.world.actors.edit(actor)?.next_key();
        }
        Ok(key)
    }

    /// Takes back `old` and gives `new`, as when a ring or a form is changed. No value is clamped or
    /// reported in between, and attributes that both list keep their values. Effects of `new` that
    /// hit at once come after its lasting ones. The runs of `old` end first, with what they hold.
    ///
    /// # Errors
    /// If `old` has been taken back already, or as [`grant_set`](Self::grant_set).
    pub fn swap_set(&mut self, old: SetId, new: &AbilitySet) -> Result<SetId, GrantError> {
        let actor = old.actor;
        if self.world.abilities(actor).sets.iter().all(|given| given.key != old.key) {
            return Err(StaleGrant { actor }.into());
        }
        let new = &*self.world.admit_set(new)?;
        let key = self.next_set_key(actor, new)?;
        self.batch(|system| {
            system.take_abilities(old);
            system.lend(actor, |caster| caster.swap_set(old.key, key, new))?;
            system.follow_attribute_sets(actor);
            Ok(SetId { actor, key })
        })
    }

    fn take_abilities(&mut self, SetId { actor, key }: SetId) {
        for grant in self.world.abilities(actor).grants.keys_where(|it| it.giver() == Some(key)) {
            // An `end` hook may have revoked it since.
            self.take_grant(GrantId { actor, key: Key(grant) }, Revoke::AtOnce).ok();
        }
    }

    /// Takes back exactly what a set gave: its abilities, then its effects, then its attributes.
    /// Attributes that another of the actor's sets lists stay until that one goes.
    ///
    /// # Errors
    /// If it has been taken back already.
    pub fn revoke_set(&mut self, set: SetId) -> Result<(), StaleGrant> {
        let SetId { actor, key } = set;
        let given = self.abilities_mut(actor).ok().and_then(|own| own.remove_set(key));
        let given = given.ok_or(StaleGrant { actor })?;
        self.change(|system| {
            system.take_abilities(set);
            system.lend(actor, |caster| caster.take_rest(given)).ok();
            system.follow_attribute_sets(actor);
        });
        Ok(())
    }

    /// Changes the level of a grant, for its later costs, cooldowns and effects, and for the effects
    /// that its runs hold. If a set, an effect or a run gave it, it has this level again when it is
    /// given back.
    ///
    /// # Errors
    /// If it has been revoked, or the level is not finite.
    pub fn set_level(&mut self, grant: GrantId, level: f32) -> Result<(), GrantError> {
        let granted = self.world.granted(grant).ok_or(StaleGrant { actor: grant.actor })?;
        if !level.is_finite() {
            return Err(GrantError::NotFinite(granted.def.ability.name()));
        }
        Ok(self.cast(grant.actor, |caster| caster.set_level(grant.key, level))?)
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
        self.abilities_mut(actor).map(|own| own.mapping = mapping)
    }

    /// Keeps all of the actor's abilities from starting, or lets them again. Runs go on.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn set_suspended(&mut self, actor: ActorId, suspended: bool) -> Result<(), StaleActor> {
        self.abilities_mut(actor).map(|own| own.suspended = suspended)
    }
}
