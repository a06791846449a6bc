//! The calls about abilities. They lend the rules in `ability` what those need, and run the game's
//! code in between.

mod cooldowns;
mod grant;
mod run;
mod start;

use super::AbilitySystem;
use crate::ability::{Abilities, AbilitySelector, Caster, Run, RunExtras};
use crate::actor::{AbilityView, Actor};
use crate::effect::World;
use crate::id::{ActorId, RunId, StaleActor};
use crate::store::Sparse;

/// An actor's abilities while they are out of its record. They go back even if the game's code
/// panics in a rule.
struct Loan<'a> {
    world: &'a mut World<Actor>,
    actor: ActorId,
    own: Sparse<Abilities>,
}

impl Drop for Loan<'_> {
    #[inline]
    fn drop(&mut self) {
        if let Ok(record) = self.world.actors.edit(self.actor) {
            std::mem::swap(&mut record.abilities, &mut self.own);
        }
    }
}

impl AbilitySystem {
    /// Applies one of the actor's ability rules, and reacts.
    pub(crate) fn cast<T>(
        &mut self,
        actor: ActorId,
        rule: impl FnOnce(&mut Caster<'_, Actor>) -> T,
    ) -> Result<T, StaleActor> {
        self.change(|system| system.lend(actor, rule))
    }

    /// As [`Self::cast`], for one part of a larger [change](Self::change), which reacts at its end.
    #[inline]
    pub(super) fn lend<T>(
        &mut self,
        actor: ActorId,
        rule: impl FnOnce(&mut Caster<'_, Actor>) -> T,
    ) -> Result<T, StaleActor> {
        let record = self.world.actors.edit(actor)?;
        let (ownership, own) = (record.ownership(), std::mem::take(&mut record.abilities));
        let mut loan = Loan { world: &mut self.world, actor, own };
        Ok(rule(&mut Caster {
            actor,
            ownership,
            own: loan.own.edit(),
            world: loan.world,
            woken: &mut self.agenda.woken,
            backdating: self.remote.as_mut().map(|remote| &mut remote.backdating),
        }))
    }

    /// For changes that report nothing.
    #[inline]
    pub(crate) fn abilities_mut(&mut self, actor: ActorId) -> Result<&mut Abilities, StaleActor> {
        Ok(self.world.actors.edit(actor)?.abilities.edit())
    }

    #[inline]
    pub(crate) fn run_extras(&mut self, id: RunId) -> Option<&mut RunExtras> {
        let own = self.world.actors.edit(id.actor).ok()?.abilities.used_mut()?;
        Some(own.runs.get_mut(id.key.0)?.extras.edit())
    }

    /// Queues the actor's runs that pass `test` to be resumed.
    pub(crate) fn wake_runs(&mut self, actor: ActorId, test: impl FnMut(&Run) -> bool) {
        let runs = self.world.abilities(actor).runs_where(actor, test);
        if !runs.is_empty() {
            self.lend(actor, |caster| runs.iter().for_each(|run| caster.wake(run.key))).ok();
        }
    }

    /// One of the actor's abilities: the oldest grant, if a kind of ability has several.
    pub fn ability(
        &self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
    ) -> Option<AbilityView<'_>> {
        let caster = self.world.caster(actor).ok()?;
        let grant =
            caster.own.grants.get(caster.own.select(actor, ability.into()).first()?.key.0)?;
        Some(AbilityView { caster, grant })
    }

    /// The actor's abilities, oldest first.
    pub fn abilities(&self, actor: ActorId) -> impl Iterator<Item = AbilityView<'_>> {
        let caster = self.world.caster(actor).into_iter();
        caster.flat_map(|caster| {
            caster.own.grants.iter().map(move |grant| AbilityView { caster, grant })
        })
    }

    /// Whether the actor has a run of an ability.
    pub fn is_running(&self, actor: ActorId, ability: impl Into<AbilitySelector>) -> bool {
        let mut grants = self.world.abilities(actor).select(actor, ability.into()).into_iter();
        grants.any(|grant| self.world.granted(grant).is_some_and(|grant| grant.running > 0))
    }
}
