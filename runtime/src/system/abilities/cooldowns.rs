//! Shortens and resets cooldowns.

use crate::ability::recharge::CooldownError;
use crate::ability::{AbilitySelector, Caster, Subject};
use crate::actor::Actor;
use crate::id::{ActorId, StaleActor};
use crate::system::AbilitySystem;
use crate::tag::Tag;
use crate::time::{Progress, Span};

impl AbilitySystem {
    /// Gives an ability all its charges back, and waives a cooldown that waits for its run to end.
    /// Its shared cooldowns run on.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn reset_cooldown(
        &mut self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
    ) -> Result<(), StaleActor> {
        let subjects = self.world.abilities(actor).subjects(actor, ability.into());
        self.change_cooldowns(actor, &subjects, |caster, it| caster.reset_cooldown(it))
    }

    /// Takes `time` off an ability's cooldown. Turns come only off a cooldown in turns, and time
    /// only off one in time.
    ///
    /// # Errors
    /// If the actor is gone, or the span is invalid.
    pub fn reduce_cooldown(
        &mut self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
        time: Span,
    ) -> Result<(), CooldownError> {
        let subjects = self.world.abilities(actor).subjects(actor, ability.into());
        self.reduce(actor, &subjects, time)
    }

    /// How far a shared cooldown has come, if it is running.
    pub fn shared_cooldown(&self, actor: ActorId, tag: Tag) -> Option<Progress> {
        let cooldown = self.world.abilities(actor).cooldown(Subject::Shared(tag))?;
        Some(cooldown.progress(self.world.now(actor), 0))
    }

    /// Ends a shared cooldown.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn reset_shared_cooldown(&mut self, actor: ActorId, tag: Tag) -> Result<(), StaleActor> {
        self.change_cooldowns(actor, &[Subject::Shared(tag)], |caster, it| {
            caster.reset_cooldown(it)
        })
    }

    /// Takes `time` off a shared cooldown.
    ///
    /// # Errors
    /// If the actor is gone, or the span is invalid.
    pub fn reduce_shared_cooldown(
        &mut self,
        actor: ActorId,
        tag: Tag,
        time: Span,
    ) -> Result<(), CooldownError> {
        self.reduce(actor, &[Subject::Shared(tag)], time)
    }

    fn reduce(
        &mut self,
        actor: ActorId,
        subjects: &[Subject],
        time: Span,
    ) -> Result<(), CooldownError> {
        let time = self.world.now_for(self.world.body(actor)?).length(time)?;
        Ok(self.change_cooldowns(actor, subjects, |caster, it| caster.reduce_cooldown(it, time))?)
    }

    /// Leaves the actor unmarked if it has none of them.
    fn change_cooldowns(
        &mut self,
        actor: ActorId,
        subjects: &[Subject],
        change: impl Fn(&mut Caster<'_, Actor>, Subject),
    ) -> Result<(), StaleActor> {
        let own = &self.world.actors.get(actor)?.abilities;
        if subjects.iter().all(|subject| own.cooldowns.get(subject.key()).is_none())
            && own.runs.iter().all(|run| !run.def.cooldown_at_end)
        {
            return Ok(());
        }
        self.cast(actor, |caster| subjects.iter().for_each(|&subject| change(caster, subject)))
    }
}
