//! Calls that wait for Bevy's next sync point.

use std::error::Error;
use std::fmt;
use std::ops::{Deref, DerefMut};

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use prowess::ability::AbilitySelector;
use prowess::init::InitGroup;
use prowess::prelude::*;

use crate::sealed::Sealed;
use crate::{CallError, CallFailed, Prowess, ProwessWorld, mirror, synced};

/// Changes actors from a system. It has all the methods of [`Prowess`], which act at once.
///
/// It borrows no component, so it goes with any query.
#[derive(SystemParam)]
pub struct Abilities<'w, 's> {
    prowess: ResMut<'w, Prowess>,
    commands: Commands<'w, 's>,
}

impl Abilities<'_, '_> {
    /// Starts an ability at the next sync point, since its script may read the whole world. A
    /// refusal arrives as [`CallFailed`].
    pub fn activate(&mut self, entity: Entity, ability: impl Into<AbilitySelector>) {
        queue_activation(&mut self.commands, entity, ability.into());
    }
}

impl fmt::Debug for Abilities<'_, '_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Abilities").field("prowess", &*self.prowess).finish_non_exhaustive()
    }
}

impl Deref for Abilities<'_, '_> {
    type Target = Prowess;

    fn deref(&self) -> &Prowess {
        &self.prowess
    }
}

impl DerefMut for Abilities<'_, '_> {
    fn deref_mut(&mut self) -> &mut Prowess {
        &mut self.prowess
    }
}

/// Calls on [`EntityCommands`], so that an actor can be set up as it is spawned.
///
/// One that fails changes nothing, and sends [`CallFailed`].
pub trait ProwessCommands: Sealed {
    /// Makes any call on the entity's actor.
    fn with_actor<T, E: Error + Send + Sync + 'static>(
        &mut self,
        call: impl FnOnce(&mut AbilitySystem, ActorId) -> Result<T, E> + Send + 'static,
    ) -> &mut Self;

    /// Starts an ability.
    fn activate(&mut self, ability: impl Into<AbilitySelector>) -> &mut Self;

    /// Cancels an ability's runs.
    fn cancel(&mut self, ability: impl Into<AbilitySelector>) -> &mut Self {
        let ability = ability.into();
        self.with_actor(move |system, actor| {
            Ok::<_, std::convert::Infallible>(system.cancel(actor, ability))
        })
    }

    /// Adds a set of attributes.
    fn add_attributes(&mut self, values: impl AttributeSet + Send + 'static) -> &mut Self {
        self.with_actor(|system, actor| system.add_attributes(actor, values))
    }

    /// Grants an ability.
    fn grant(&mut self, ability: impl Into<Grant>) -> &mut Self {
        let grant = ability.into();
        self.with_actor(|system, actor| system.grant(actor, grant))
    }

    /// Grants a set of attributes, effects and abilities.
    fn grant_set(&mut self, set: AbilitySet) -> &mut Self {
        self.with_actor(move |system, actor| system.grant_set(actor, &set))
    }

    /// Applies an effect.
    fn apply(&mut self, effect: impl Into<EffectSpec>) -> &mut Self {
        let spec = effect.into();
        self.with_actor(|system, actor| system.apply(actor, spec))
    }

    /// Adds one count of a tag.
    fn add_tag(&mut self, tag: Tag) -> &mut Self {
        self.with_actor(move |system, actor| system.add_tag(actor, tag))
    }

    /// Removes one count of a tag.
    fn remove_tag(&mut self, tag: Tag) -> &mut Self {
        self.with_actor(move |system, actor| system.remove_tag(actor, tag))
    }

    /// Sends a gameplay event.
    fn send_event(&mut self, event: impl Into<GameplayEvent>) -> &mut Self {
        let event = event.into();
        self.with_actor(|system, actor| system.send_event(actor, event))
    }

    /// Adds a group of init features.
    fn add_features(&mut self, group: impl InitGroup + Send + 'static) -> &mut Self {
        self.with_actor(|system, actor| system.add_features(actor, group))
    }

    /// Provides a fact that init features wait for.
    fn provide(&mut self, fact: Tag) -> &mut Self {
        self.with_actor(move |system, actor| system.provide(actor, fact))
    }
}

impl ProwessCommands for EntityCommands<'_> {
    fn with_actor<T, E: Error + Send + Sync + 'static>(
        &mut self,
        call: impl FnOnce(&mut AbilitySystem, ActorId) -> Result<T, E> + Send + 'static,
    ) -> &mut Self {
        let entity = self.id();
        self.commands().queue(move |world: &mut World| {
            let result = world.resource_mut::<Prowess>().call(entity, call);
            report(world, entity, result);
        });
        self
    }

    fn activate(&mut self, ability: impl Into<AbilitySelector>) -> &mut Self {
        let entity = self.id();
        queue_activation(&mut self.commands(), entity, ability.into());
        self
    }
}

fn queue_activation(commands: &mut Commands, entity: Entity, ability: AbilitySelector) {
    commands.queue(move |world: &mut World| {
        synced::store_entity(world, entity);
        let result = world.with_game(|prowess, game| {
            prowess.call(entity, |system, actor| system.activate(actor, ability, game))
        });
        mirror::follow_system(world);
        report(world, entity, result);
    });
}

fn report<T, E: Error + Send + Sync + 'static>(
    world: &mut World,
    entity: Entity,
    result: Result<T, CallError<E>>,
) {
    match result {
        Ok(_) => {}
        Err(CallError::NotAnActor(error)) => CallFailed::send(world, entity, error),
        Err(CallError::Failed(error)) => CallFailed::send(world, entity, error),
    }
}
