//! The runtime's common calls, by entity.

use bevy_ecs::entity::Entity;
use prowess::ability::AbilitySelector;
use prowess::attribute::AttributeError;
use prowess::effect::EffectError;
use prowess::input::{AxisValue, InputError};
use prowess::prelude::*;
use prowess::target::Preview;
use prowess::{AbilityView, AddTagError, GameData, GrantError, SendError, SetId, StaleActor};

use crate::input::Order;
use crate::{NotAnActor, Prowess};

/// Why a call on an entity changed nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CallError<E> {
    /// The entity is not an actor.
    #[error(transparent)]
    NotAnActor(#[from] NotAnActor),
    /// The runtime's own error.
    #[error(transparent)]
    Failed(E),
}

impl Prowess {
    pub(crate) fn call<T, E>(
        &mut self,
        entity: Entity,
        call: impl FnOnce(&mut AbilitySystem, ActorId) -> Result<T, E>,
    ) -> Result<T, CallError<E>> {
        let actor = self.actor(entity)?;
        call(&mut self.system, actor).map_err(CallError::Failed)
    }

    /// For a call that can fail only because its actor is gone.
    fn call_living<'a, T>(
        &'a mut self,
        entity: Entity,
        call: impl FnOnce(&'a mut AbilitySystem, ActorId) -> Result<T, StaleActor>,
    ) -> Result<T, NotAnActor> {
        let actor = self.actor(entity)?;
        call(&mut self.system, actor).map_err(|_| NotAnActor { entity })
    }

    /// Whether the entity is an actor with `tag`, or a tag under it.
    pub fn has_tag(&self, entity: Entity, tag: Tag) -> bool {
        self.actor(entity).is_ok_and(|actor| self.system.has_tag(actor, tag))
    }

    /// An attribute's current value.
    pub fn value(
        &self,
        entity: Entity,
        attribute: Attribute,
    ) -> Result<f32, CallError<AttributeError>> {
        self.system.value(self.actor(entity)?, attribute).map_err(CallError::Failed)
    }

    /// A granted ability, with its cooldown, charges and cost.
    pub fn ability(
        &self,
        entity: Entity,
        ability: impl Into<AbilitySelector>,
    ) -> Option<AbilityView<'_>> {
        self.system.ability(self.actor(entity).ok()?, ability)
    }

    /// Whether the ability is running.
    pub fn is_running(&self, entity: Entity, ability: impl Into<AbilitySelector>) -> bool {
        self.actor(entity).is_ok_and(|actor| self.system.is_running(actor, ability))
    }

    /// What the entity would hit if it confirmed now.
    pub fn preview(&self, entity: Entity) -> Option<Preview> {
        self.system.preview(self.actor(entity).ok()?)
    }

    /// The actor's value of one of the game's own types, if it has one.
    pub fn state<T: GameData>(&self, entity: Entity) -> Option<&T> {
        self.system.state(self.actor(entity).ok()?)
    }

    /// As [`AbilitySystem::state_mut`].
    pub fn state_mut<T: GameData + Default>(
        &mut self,
        entity: Entity,
    ) -> Result<&mut T, NotAnActor> {
        self.call_living(entity, AbilitySystem::state_mut)
    }

    /// As [`AbilitySystem::add_attributes`].
    pub fn add_attributes(
        &mut self,
        entity: Entity,
        values: impl AttributeSet,
    ) -> Result<(), CallError<AttributeError>> {
        self.call(entity, |system, actor| system.add_attributes(actor, values))
    }

    /// As [`AbilitySystem::set_base`].
    pub fn set_base(
        &mut self,
        entity: Entity,
        attribute: Attribute,
        base: f32,
    ) -> Result<f32, CallError<AttributeError>> {
        self.call(entity, |system, actor| system.set_base(actor, attribute, base))
    }

    /// As [`AbilitySystem::add_tag`].
    pub fn add_tag(&mut self, entity: Entity, tag: Tag) -> Result<(), CallError<AddTagError>> {
        self.call(entity, |system, actor| system.add_tag(actor, tag))
    }

    /// As [`AbilitySystem::remove_tag`].
    pub fn remove_tag(&mut self, entity: Entity, tag: Tag) -> Result<bool, NotAnActor> {
        self.call_living(entity, |system, actor| system.remove_tag(actor, tag))
    }

    /// As [`AbilitySystem::apply`].
    pub fn apply(
        &mut self,
        target: Entity,
        effect: impl Into<EffectSpec>,
    ) -> Result<EffectId, CallError<EffectError>> {
        self.call(target, |system, actor| system.apply(actor, effect))
    }

    /// An effect with `source` as its source, as [`AbilitySystem::spec`].
    pub fn spec(
        &mut self,
        source: Entity,
        effect: impl Into<EffectSpec>,
    ) -> Result<EffectSpec, NotAnActor> {
        self.call_living(source, |system, actor| system.spec(actor, effect))
    }

    /// Removes the effects that match, and counts them.
    pub fn remove_effects(&mut self, entity: Entity, query: impl Into<EffectQuery>) -> usize {
        self.actor(entity).map_or(0, |actor| self.system.remove_effects(actor, query))
    }

    /// As [`AbilitySystem::grant`].
    pub fn grant(
        &mut self,
        entity: Entity,
        ability: impl Into<Grant>,
    ) -> Result<GrantId, CallError<GrantError>> {
        self.call(entity, |system, actor| system.grant(actor, ability))
    }

    /// As [`AbilitySystem::grant_set`].
    pub fn grant_set(
        &mut self,
        entity: Entity,
        set: &AbilitySet,
    ) -> Result<SetId, CallError<GrantError>> {
        self.call(entity, |system, actor| system.grant_set(actor, set))
    }

    /// Cancels the ability's runs, and counts them.
    pub fn cancel(&mut self, entity: Entity, ability: impl Into<AbilitySelector>) -> usize {
        self.actor(entity).map_or(0, |actor| self.system.cancel(actor, ability))
    }

    /// As [`AbilitySystem::send_event`].
    pub fn send_event(
        &mut self,
        entity: Entity,
        event: impl Into<GameplayEvent>,
    ) -> Result<usize, CallError<SendError>> {
        self.call(entity, |system, actor| system.send_event(actor, event))
    }

    /// Provides a fact that init features wait for, as [`AbilitySystem::provide`].
    pub fn provide(&mut self, entity: Entity, fact: Tag) -> Result<(), NotAnActor> {
        self.call_living(entity, |system, actor| system.provide(actor, fact))
    }

    /// Takes the avatar away, as on death. The entity stays. See [`AbilitySystem::detach`].
    pub fn detach(&mut self, entity: Entity) -> Result<(), NotAnActor> {
        self.call_living(entity, AbilitySystem::detach)
    }

    /// Gives the actor a new avatar, as [`AbilitySystem::respawn`].
    pub fn respawn(&mut self, entity: Entity) -> Result<(), NotAnActor> {
        self.call_living(entity, AbilitySystem::respawn)
    }

    /// Presses an ability input and holds it. Each call reaches a tick of its own, however many
    /// frames or ticks pass.
    pub fn press(&mut self, entity: Entity, input: Tag) -> Result<(), NotAnActor> {
        self.order(entity, Order::Press(input))
    }

    /// Releases an ability input, in order with the presses.
    pub fn release(&mut self, entity: Entity, input: Tag) -> Result<(), NotAnActor> {
        self.order(entity, Order::Release(input))
    }

    /// Presses or releases an ability input, unless it is that way already. Call it on every tick
    /// with the state of a button.
    pub fn set_held(
        &mut self,
        entity: Entity,
        input: Tag,
        is_down: bool,
    ) -> Result<(), NotAnActor> {
        let actor = self.actor(entity)?;
        let queued = self.input.will_hold(actor, input);
        match (queued.unwrap_or_else(|| self.system.is_held(actor, input)), is_down) {
            (false, true) => self.press(entity, input),
            (true, false) => self.release(entity, input),
            _ => Ok(()),
        }
    }

    /// Confirms what the entity aims at, after the presses before it have had their tick.
    pub fn confirm(&mut self, entity: Entity) -> Result<(), NotAnActor> {
        self.order(entity, Order::Confirm)
    }

    /// Cancels the entity's aiming, after the presses before it have had their tick.
    pub fn cancel_targeting(&mut self, entity: Entity) -> Result<(), NotAnActor> {
        self.order(entity, Order::Cancel)
    }

    /// Reports an action to the actor's input configs, as [`AbilitySystem::set_action`], in order
    /// with the presses.
    pub fn set_action(
        &mut self,
        entity: Entity,
        action: Tag,
        value: impl Into<AxisValue>,
    ) -> Result<(), CallError<InputError>> {
        let value = value.into();
        if !value.xyz().iter().all(|axis| axis.is_finite()) {
            return Err(CallError::Failed(InputError::NotFinite(action)));
        }
        Ok(self.order(entity, Order::Action(action, value))?)
    }

    pub(crate) fn order(&mut self, entity: Entity, order: Order) -> Result<(), NotAnActor> {
        let actor = self.actor(entity)?;
        // A replayed tick has its input already.
        if !self.is_replaying {
            self.input.push(actor, order);
        }
        Ok(())
    }
}
