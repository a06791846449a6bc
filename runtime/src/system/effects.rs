//! Applies, removes and lists effects from outside a script.

use super::AbilitySystem;
use crate::effect::{
    EffectError, EffectQuery, EffectSpec, EffectView, Retime, StaleEffect, Tenure, TimerError,
};
use crate::id::{ActorId, EffectId, StaleActor};
use crate::time::Span;

impl AbilitySystem {
    /// Applies an effect or a spec to `target`. The id of an instant effect is stale at once.
    ///
    /// # Errors
    /// If the target is gone or refuses it, or one of its numbers is unsound. Nothing changes,
    /// except what an overflowing stack is declared to do, and what interceptors do.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// #[attributes]
    /// struct Vitals {
    ///     #[attribute(default = 100.0)]
    ///     health: f32,
    /// }
    ///
    /// #[effect(modifiers = [add(Vitals::HEALTH, Self::AMOUNT.times(-1.0))])]
    /// struct Damage {
    ///     amount: f32,
    /// }
    ///
    /// let mut system = AbilitySystem::new(60);
    /// let hero = system.spawn();
    /// system.add_attributes(hero, Vitals::default())?;
    /// system.apply(hero, Damage { amount: 40.0 })?;
    /// assert_eq!(system.value(hero, Vitals::HEALTH)?, 60.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[inline]
    pub fn apply(
        &mut self,
        target: ActorId,
        effect: impl Into<EffectSpec>,
    ) -> Result<EffectId, EffectError> {
        self.apply_spec(target, &mut effect.into())
    }

    fn apply_spec(
        &mut self,
        target: ActorId,
        spec: &mut EffectSpec,
    ) -> Result<EffectId, EffectError> {
        spec.is_predicted = false;
        let id = EffectId { actor: target, key: self.next_key(target, spec.effect().name())? };
        self.change_world(|world| match world.apply(id, spec, Tenure::Applied) {
            Ok(id) => Ok(id),
            // An unlucky roll uses up its key, or it would come again.
            Err(
                error @ (EffectError::Unlucky | EffectError::StackFull | EffectError::Blocked(_)),
            ) => Err(error),
            Err(refusal) => {
                let calls = &mut world.actors.edit(target)?.calls;
                *calls = calls.wrapping_sub(1);
                Err(refusal)
            }
        })
    }

    /// Makes a spec from `source` that holds its tags and attributes as they are now.
    ///
    /// # Errors
    /// If the source is gone.
    pub fn spec(
        &mut self,
        source: ActorId,
        effect: impl Into<EffectSpec>,
    ) -> Result<EffectSpec, StaleActor> {
        self.world.actors.get(source)?;
        let mut spec = effect.into().with_source(source);
        self.world.capture(&mut spec, true);
        Ok(spec)
    }

    /// Removes an effect with all its stacks.
    ///
    /// # Errors
    /// If it has ended already.
    #[inline]
    pub fn remove_effect(&mut self, id: EffectId) -> Result<(), StaleEffect> {
        self.remove_stacks(id, u32::MAX)
    }

    /// Removes up to `count` stacks of an effect, and the effect with the last one.
    ///
    /// # Errors
    /// If it has ended already.
    pub fn remove_stacks(&mut self, id: EffectId, count: u32) -> Result<(), StaleEffect> {
        let removed = self.change_world(|world| world.remove_stacks(id, count));
        if removed { Ok(()) } else { Err(StaleEffect { id }) }
    }

    /// Removes the actor's effects that match, and counts them.
    pub fn remove_effects(&mut self, actor: ActorId, query: impl Into<EffectQuery>) -> usize {
        self.remove_stacks_of(actor, query, u32::MAX)
    }

    /// Removes up to `count` stacks from each of the actor's effects that match, and counts those
    /// effects.
    pub fn remove_stacks_of(
        &mut self,
        actor: ActorId,
        query: impl Into<EffectQuery>,
        count: u32,
    ) -> usize {
        let query = query.into();
        self.change_world(|world| world.remove_where(actor, count, |spec| query.matches(spec)))
    }

    /// A lasting effect, unless it has ended.
    pub fn effect(&self, id: EffectId) -> Option<EffectView<'_>> {
        Some(EffectView {
            actor: id.actor,
            effect: self.world.effect(id)?,
            now: self.world.now(id.actor),
        })
    }

    /// The actor's lasting effects, oldest first.
    pub fn effects(&self, actor: ActorId) -> impl Iterator<Item = EffectView<'_>> {
        let now = self.world.now(actor);
        let effects = self.world.body(actor).into_iter().flat_map(|body| body.effects.iter());
        effects.map(move |effect| EffectView { actor, effect, now })
    }

    /// The stacks of all the actor's effects that match, summed.
    pub fn stacks(&self, actor: ActorId, query: impl Into<EffectQuery>) -> u32 {
        query.into().stacks(self.effects(actor))
    }

    /// Gives an effect more time. Its period goes on as it was.
    ///
    /// # Errors
    /// If it has ended or is infinite, or `span` is invalid or on another clock than its duration.
    pub fn extend_effect(&mut self, id: EffectId, span: Span) -> Result<(), TimerError> {
        self.change_world(|world| world.retime(id, Retime::Extend(span)))
    }

    /// Takes time from an effect, which expires at once if none is left.
    ///
    /// # Errors
    /// As [`extend_effect`](Self::extend_effect).
    pub fn shorten_effect(&mut self, id: EffectId, span: Span) -> Result<(), TimerError> {
        self.change_world(|world| world.retime(id, Retime::Shorten(span)))
    }

    /// Stops an effect's duration. It stays in force and goes on hitting. Each freeze needs a
    /// [thaw](Self::thaw_effect) of its own.
    ///
    /// # Errors
    /// If it has ended, or is infinite.
    pub fn freeze_effect(&mut self, id: EffectId) -> Result<(), TimerError> {
        self.change_world(|world| world.retime(id, Retime::Freeze))
    }

    /// Takes back one [`freeze_effect`](Self::freeze_effect), if there is one.
    ///
    /// # Errors
    /// If it has ended, or is infinite.
    pub fn thaw_effect(&mut self, id: EffectId) -> Result<(), TimerError> {
        self.change_world(|world| world.retime(id, Retime::Thaw))
    }
}
