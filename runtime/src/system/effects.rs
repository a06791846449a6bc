//! Applies, removes and lists effects from outside a script.

use super::{AbilitySystem, Actor};
use crate::effect::{
    EffectError, EffectQuery, EffectSpec, EffectView, RemovalReason, StaleEffect, Tenure,
};
use crate::id::{ActorId, EffectId, Key, StaleActor};
use crate::store::long_way;

impl AbilitySystem {
    /// Applies an effect or a spec to `target`. The id of an instant effect is stale at once.
    ///
    /// # Errors
    /// If the target is gone or refuses it, or one of its numbers is unsound. Nothing changes,
    /// except what an overflowing stack is declared to do.
    #[inline]
    pub fn apply(
        &mut self,
        target: ActorId,
        effect: impl Into<EffectSpec>,
    ) -> Result<EffectId, EffectError> {
        let mut spec = effect.into();
        spec.is_predicted = false;
        self.hide_call_count(target, spec.effect().name());
        match self.apply_flat(target, &mut spec) {
            Some(key) => Ok(EffectId { actor: target, key: Key(key) }),
            None => self.apply_in_full(target, &mut spec),
        }
    }

    /// Gives the key as a number, which comes back in a register.
    fn apply_flat(&mut self, target: ActorId, spec: &mut EffectSpec) -> Option<u64> {
        let key = self.world.actors.get(target).ok()?.coming_key();
        let take_key = |record: &mut Actor| {
            record.next_key();
            record.body.heeded
        };
        let Some(heeded) = self.world.apply_flat(EffectId { actor: target, key }, spec, take_key)
        else {
            return long_way();
        };
        self.react_about(target, heeded);
        Some(key.0)
    }

    fn apply_in_full(
        &mut self,
        target: ActorId,
        spec: &mut EffectSpec,
    ) -> Result<EffectId, EffectError> {
        let key = self.world.actors.edit(target)?.next_key();
        let applied = self.world.apply(EffectId { actor: target, key }, spec, Tenure::Applied);
        // An unlucky roll must use up its key, or the next would be the same roll.
        if applied
            .as_ref()
            .is_err_and(|error| !matches!(error, EffectError::Unlucky | EffectError::StackFull))
        {
            let calls = &mut self.world.actors.edit(target)?.calls;
            *calls = calls.wrapping_sub(1);
        }
        self.react();
        applied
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
        if self.remove_by_key(id.actor, id.key) { Ok(()) } else { Err(StaleEffect { id }) }
    }

    /// Takes the id apart, so that it comes in registers.
    fn remove_by_key(&mut self, actor: ActorId, key: Key) -> bool {
        let Some(heeded) = self.world.remove_inline(EffectId { actor, key }, RemovalReason::Early)
        else {
            return long_way::<()>().is_some();
        };
        self.react_about(actor, heeded);
        true
    }

    /// Removes up to `count` stacks of an effect, and the effect with the last one.
    ///
    /// # Errors
    /// If it has ended already.
    pub fn remove_stacks(&mut self, id: EffectId, count: u32) -> Result<(), StaleEffect> {
        let removed = self.world.remove_stacks(id, count);
        self.react();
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
        let matched = self.world.remove_where(actor, count, |spec| query.matches(spec));
        self.react();
        matched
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
        let query = query.into();
        let matching = self.effects(actor).filter(|effect| query.matches(effect.spec()));
        matching.map(EffectView::stacks).fold(0, u32::saturating_add)
    }
}
