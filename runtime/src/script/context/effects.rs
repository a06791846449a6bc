//! What a run can do with effects.

use super::{RunContext, Targets};
use crate::ability::Held;
use crate::actor::AbilityView;
use crate::effect::{EffectError, EffectQuery, EffectSpec, Retime, Tenure, TimerError};
use crate::id::hash::mix;
use crate::id::{ActorId, EffectId};
use crate::init::Role;
use crate::time::Span;

impl RunContext<'_> {
    /// Applies an effect that outlives this run, and counts the targets that took it. A target
    /// that is gone is skipped, and an unsound number is a fault event.
    ///
    /// # Examples
    /// [`wait_target`](crate::AbilityContext::wait_target) shows an ability that applies an effect to
    /// what it has aimed at.
    pub fn apply(&mut self, targets: impl Targets, effect: impl Into<EffectSpec>) -> usize {
        let (spec, key) = (effect.into(), self.next_key());
        let mut applied = 0;
        for (actor, place) in targets.places() {
            let spec = EffectSpec { place: spec.place.or(place.map(Into::into)), ..spec.clone() };
            applied +=
                usize::from(self.apply_as(EffectId { actor, key }, spec, Tenure::Applied).is_ok());
        }
        applied
    }

    /// Applies an effect to the owner that outlives this run. Returns its id, if it was applied.
    pub fn apply_to_self(&mut self, effect: impl Into<EffectSpec>) -> Option<EffectId> {
        self.apply_to(self.actor(), effect)
    }

    /// As [`apply`](Self::apply), for one target. Returns the effect's id, if it was applied.
    pub fn apply_to(&mut self, target: ActorId, effect: impl Into<EffectSpec>) -> Option<EffectId> {
        self.try_apply_to(target, effect).ok()
    }

    /// As [`apply_to`](Self::apply_to), and says why the effect was refused.
    ///
    /// A client cannot check an actor that it does not own, so there it assumes success.
    ///
    /// # Errors
    /// As [`AbilitySystem::apply`](crate::AbilitySystem::apply).
    pub fn try_apply_to(
        &mut self,
        target: ActorId,
        effect: impl Into<EffectSpec>,
    ) -> Result<EffectId, EffectError> {
        let id = EffectId { actor: target, key: self.next_key() };
        self.apply_as(id, effect.into(), Tenure::Applied)
    }

    /// Applies an effect to the owner until this run ends.
    pub fn hold(&mut self, effect: impl Into<EffectSpec>) -> Option<EffectId> {
        self.hold_on(self.actor(), effect)
    }

    /// Applies an effect to `target` until this run ends.
    pub fn hold_on(&mut self, target: ActorId, effect: impl Into<EffectSpec>) -> Option<EffectId> {
        let id = EffectId { actor: target, key: self.next_key() };
        let id = self.apply_as(id, effect.into(), Tenure::Held).ok()?;
        self.hold_while_there(Held::Effect(id));
        Some(id)
    }

    /// Takes back every effect that this run [holds on](Self::hold_on) `target`. What others hold
    /// or have applied stays.
    pub fn release_on(&mut self, target: ActorId) {
        let is_on_it = |held: &Held| matches!(held, Held::Effect(id) if id.actor == target);
        while self.record().extras.held.iter().any(is_on_it) {
            self.release(is_on_it);
        }
    }

    /// Makes a spec that holds the owner's tags and attributes as they are now, for a projectile
    /// or a trap to apply later.
    pub fn spec(&mut self, effect: impl Into<EffectSpec>) -> EffectSpec {
        let mut spec = self.with_run_defaults(effect.into());
        self.system.world().capture(&mut spec, true);
        spec
    }

    #[inline]
    fn with_run_defaults(&self, spec: EffectSpec) -> EffectSpec {
        let AbilityView { caster, grant } = self.view();
        caster.spec(grant, spec)
    }

    fn apply_as(
        &mut self,
        id: EffectId,
        spec: EffectSpec,
        tenure: Tenure,
    ) -> Result<EffectId, EffectError> {
        let is_predicted = self.system.client_predicts(self.actor(), self.def, id.actor);
        let spec = EffectSpec { is_predicted, ..self.with_run_defaults(spec) };
        self.system.change_world(|world| world.apply_or_report(id, spec, tenure))
    }

    /// Removes an effect, and says whether it was there.
    pub fn remove_effect(&mut self, id: EffectId) -> bool {
        self.system.remove_effect(id).is_ok()
    }

    /// Removes an actor's effects that match, and counts them.
    pub fn remove_effects(&mut self, actor: ActorId, query: impl Into<EffectQuery>) -> usize {
        self.system.remove_effects(actor, query)
    }

    /// Removes up to `count` stacks from each of an actor's effects that match, and counts those
    /// effects.
    pub fn remove_stacks_of(
        &mut self,
        actor: ActorId,
        query: impl Into<EffectQuery>,
        count: u32,
    ) -> usize {
        self.system.remove_stacks_of(actor, query, count)
    }

    /// Gives an effect more time.
    ///
    /// # Errors
    /// As [`AbilitySystem::extend_effect`](crate::AbilitySystem::extend_effect).
    pub fn extend_effect(&mut self, id: EffectId, span: Span) -> Result<(), TimerError> {
        self.retime(id, Retime::Extend(span))
    }

    /// Takes time from an effect, which expires if none is left.
    ///
    /// # Errors
    /// As [`AbilitySystem::shorten_effect`](crate::AbilitySystem::shorten_effect).
    pub fn shorten_effect(&mut self, id: EffectId, span: Span) -> Result<(), TimerError> {
        self.retime(id, Retime::Shorten(span))
    }

    /// Stops an effect's duration until this run ends or thaws it.
    ///
    /// # Errors
    /// If the effect has ended, or is infinite.
    pub fn freeze_effect(&mut self, id: EffectId) -> Result<(), TimerError> {
        self.retime(id, Retime::Freeze)?;
        self.hold_while_there(Held::Freeze(id));
        Ok(())
    }

    /// A client cannot check an actor that it does not own, so there it assumes success.
    fn retime(&mut self, id: EffectId, change: Retime) -> Result<(), TimerError> {
        if self.system.role(id.actor) == Ok(Role::Proxy) {
            return Ok(());
        }
        self.system.change_world(|world| world.retime(id, change))
    }

    /// Takes back one [`freeze_effect`](Self::freeze_effect).
    pub fn thaw_effect(&mut self, id: EffectId) {
        self.release(|held| matches!(held, Held::Freeze(other) if *other == id));
    }

    /// Holds `new`, and forgets what it held that has gone, so that a long run piles up no ids.
    pub(super) fn hold_while_there(&mut self, new: Held) {
        /// A longer list is swept by chance, so that each hold costs about this many looks.
        const SWEPT: u64 = 16;
        let (mut held, ordinal) = (std::mem::take(&mut self.extras().held), self.record().ordinal);
        let (world, count) = (self.system.world(), held.len() as u64);
        if mix(ordinal.into(), count) % (count + 1) <= SWEPT {
            held.retain(|held| match *held {
                Held::Effect(id) | Held::Freeze(id) => world.effect(id).is_some(),
                Held::Grant(key) => world.abilities(self.run.actor).grants.get(key.0).is_some(),
                _ => true,
            });
        }
        held.push(new);
        self.extras().held = held;
    }
}
