//! An actor's attributes.

use super::AbilitySystem;
use crate::ability::Run;
use crate::ability::listen::Topic;
use crate::attribute::{Attribute, AttributeError, AttributeSet, Cause, Write, bases_of};
use crate::effect::breakdown::Breakdown;
use crate::id::{ActorId, StaleActor};
use crate::tag::HasTags;

impl AbilitySystem {
    /// Gives the actor a set of attributes, with these starting values clamped to their ranges.
    ///
    /// # Errors
    /// If the actor is gone or has the set, a value is not finite, or the set closes a cycle.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// #[attributes]
    /// struct Vitals {
    ///     #[attribute(default = 100.0, max = 100.0)]
    ///     health: f32,
    /// }
    ///
    /// let mut system = AbilitySystem::new(60);
    /// let hero = system.spawn();
    /// system.add_attributes(hero, Vitals { health: 250.0 })?;
    /// assert_eq!(system.value(hero, Vitals::HEALTH)?, 100.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn add_attributes<S: AttributeSet>(
        &mut self,
        actor: ActorId,
        values: S,
    ) -> Result<(), AttributeError> {
        self.change(|system| {
            system.world.add_attributes(actor, S::DECLARATION, &bases_of(values))?;
            system.follow_attribute_sets(actor);
            Ok(())
        })
    }

    /// Takes a set of attributes away, and says whether the actor had it.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn remove_attributes<S: AttributeSet>(
        &mut self,
        actor: ActorId,
    ) -> Result<bool, StaleActor> {
        self.world.actors.get(actor)?;
        self.change(|system| {
            let removed = system.world.remove_attributes(actor, S::DECLARATION);
            system.follow_attribute_sets(actor);
            Ok(removed)
        })
    }

    /// Tells all that reads the actor's attributes that a set has come or gone, which no event does.
    pub(crate) fn follow_attribute_sets(&mut self, actor: ActorId) {
        self.change(|system| {
            // The reaction loop then looks at every effect that reads the actor.
            system.world.rescoped.push(actor);
            let is_value = |topic| matches!(topic, Topic::Attribute(_));
            let is_read =
                |run: &Run| run.topics().any(|(about, it)| about == actor && is_value(it));
            system.wake_runs(actor, is_read);
            system.for_listeners(actor, is_value, |system, it| system.wake_runs(it, is_read));
        });
    }

    /// An attribute's current value.
    ///
    /// # Errors
    /// If the actor is gone or lacks it.
    #[inline]
    pub fn value(&self, actor: ActorId, attribute: Attribute) -> Result<f32, AttributeError> {
        self.world.body(actor)?.attributes.value(attribute)
    }

    /// An attribute's value for something that is tagged with `tags`: its current value, with the
    /// modifiers that are [for those](crate::effect::Modifier::for_tags).
    ///
    /// # Errors
    /// If the actor is gone or lacks it.
    pub fn value_for(
        &self,
        actor: ActorId,
        attribute: Attribute,
        tags: &(impl HasTags + ?Sized),
    ) -> Result<f32, AttributeError> {
        let value = self.world.body(actor)?.read_for(attribute, tags);
        Ok(value.ok_or(AttributeError::Missing(attribute))?.current)
    }

    /// An attribute's value before lasting modifiers.
    ///
    /// # Errors
    /// If the actor is gone or lacks it.
    pub fn base(&self, actor: ActorId, attribute: Attribute) -> Result<f32, AttributeError> {
        let value = self.world.body(actor)?.attributes.read(attribute);
        Ok(value.ok_or(AttributeError::Missing(attribute))?.base)
    }

    /// Writes an attribute's base, through its hooks and range. Returns by how much it changed.
    ///
    /// # Errors
    /// If the actor is gone or lacks it, it is derived, or `base` is not finite.
    pub fn set_base(
        &mut self,
        actor: ActorId,
        attribute: Attribute,
        base: f32,
    ) -> Result<f32, AttributeError> {
        self.change_world(|world| world.write(actor, attribute, Cause::default(), Write::set(base)))
    }

    /// Each of the actor's attributes with its current value, in the order in which they were added.
    pub fn values(&self, actor: ActorId) -> impl Iterator<Item = (Attribute, f32)> {
        let all = self.world.body(actor).into_iter().flat_map(|body| body.attributes.iter());
        all.map(|(attribute, value)| (attribute, value.current))
    }

    /// How an attribute's current value was reached.
    ///
    /// # Errors
    /// If the actor is gone or lacks it.
    pub fn breakdown(
        &self,
        actor: ActorId,
        attribute: Attribute,
    ) -> Result<Breakdown, AttributeError> {
        self.world.body(actor)?.breakdown(actor, attribute)
    }
}
