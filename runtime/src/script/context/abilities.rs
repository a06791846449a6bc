//! What a run can do with its own ability, and with its owner's others.

use super::RunContext;
use super::reading::LIVES;
use crate::ability::grant::{Grant, GrantError};
use crate::ability::{AbilitySelector, Commit, Group, Held, Refusal};
use crate::id::{ActorId, GrantId, Key};
use crate::tag::Tag;
use crate::time::Span;

impl RunContext<'_> {
    /// Pays the costs and starts the cooldowns of an ability declared with `manual_commit`. It may
    /// be called again and again, as a gun does for each round.
    ///
    /// # Errors
    /// If a cooldown is running or a cost cannot be paid. Nothing is paid.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// #[attributes]
    /// struct Gun {
    ///     #[attribute(default = 3.0)]
    ///     rounds: f32,
    /// }
    ///
    /// #[ability(cost = [spend(Gun::ROUNDS, 1.0)], manual_commit)]
    /// struct EmptyTheMagazine;
    ///
    /// #[script]
    /// impl Ability for EmptyTheMagazine {
    ///     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
    ///         while cx.commit().is_ok() {
    ///             cx.wait(millis(100)).await;
    ///         }
    ///         Ok(())
    ///     }
    /// }
    /// # let mut system = AbilitySystem::new(60);
    /// # let hero = system.spawn();
    /// # system.grant(hero, EmptyTheMagazine)?;
    /// # system.add_attributes(hero, Gun::default())?;
    /// # system.activate(hero, EmptyTheMagazine, &())?;
    /// # (0..30).for_each(|_| system.step(&()));
    /// # assert_eq!(system.value(hero, Gun::ROUNDS)?, 0.0);
    /// # assert!(!system.is_running(hero, EmptyTheMagazine));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn commit(&mut self) -> Result<(), Refusal> {
        self.commit_part(Commit::All)
    }

    /// As [`commit`](Self::commit), for the costs alone, as for an upkeep.
    ///
    /// # Errors
    /// If a cost cannot be paid. Nothing is paid.
    pub fn commit_cost(&mut self) -> Result<(), Refusal> {
        self.commit_part(Commit::Costs)
    }

    /// As [`commit`](Self::commit), for the cooldowns alone. They start now, even with
    /// `cooldown_at_end`.
    ///
    /// # Errors
    /// If a cooldown is running.
    pub fn commit_cooldown(&mut self) -> Result<(), Refusal> {
        self.commit_part(Commit::Cooldowns)
    }

    fn commit_part(&mut self, what: Commit) -> Result<(), Refusal> {
        // A script that has been ended from outside must not pay, but its `end` hook may.
        if self.record().ending.is_some() && self.system.executing() == Some(self.run) {
            return Err(Refusal::NotGranted);
        }
        let run = self.run.key;
        self.cast(|caster| caster.commit(run, what))
    }

    /// Gives the owner an ability that outlives this run.
    ///
    /// # Errors
    /// If its item is gone, or its level is not finite.
    pub fn grant_ability(&mut self, ability: impl Into<Grant>) -> Result<GrantId, GrantError> {
        self.give(ability.into(), None)
    }

    /// Gives the owner an ability until this run ends, which ends that one's runs too.
    ///
    /// # Errors
    /// As [`grant_ability`](Self::grant_ability).
    pub fn hold_ability(&mut self, ability: impl Into<Grant>) -> Result<GrantId, GrantError> {
        let id = self.give(ability.into(), Some(self.run.key))?;
        self.hold_while_there(Held::Grant(id.key));
        Ok(id)
    }

    fn give(&mut self, grant: Grant, giver: Option<Key>) -> Result<GrantId, GrantError> {
        self.system.world().check_grant(&grant)?;
        let key = self.next_key();
        Ok(self.cast(|caster| caster.grant(key, grant, giver)))
    }

    /// Takes an ability back and ends its runs. Says whether it was there.
    pub fn revoke(&mut self, grant: GrantId) -> bool {
        self.system.revoke(grant).is_ok()
    }

    /// Has the owner's timeline go on at another rate, and says whether one is playing. A rate that
    /// is not a finite number above zero ends the run with a fault.
    pub fn set_timeline_rate(&mut self, rate: f32) -> bool {
        self.system.set_timeline_rate(self.run.actor, rate).unwrap_or_else(|error| {
            self.system.abandon(self.run, format_args!("changes a timeline's rate, but {error}"));
            false
        })
    }

    /// Cancels the runs of one of the owner's abilities, and counts them.
    pub fn cancel(&mut self, ability: impl Into<AbilitySelector>) -> usize {
        let runs = self.system.selected_runs(self.run.actor, ability.into());
        self.system.cancel_runs(runs)
    }

    /// Cancels an actor's running abilities that have `tag`, except this run, and counts them.
    pub fn cancel_tagged(&mut self, actor: ActorId, tag: Tag) -> usize {
        let own = self.system.world().abilities(actor);
        let mut runs = own.runs_of_grants(actor, |grant| grant.is_tagged(tag));
        runs.retain(|run| *run != self.run);
        self.system.cancel_runs(runs)
    }

    /// Gives one of the owner's abilities all its charges back.
    pub fn reset_cooldown(&mut self, ability: impl Into<AbilitySelector>) {
        self.system.reset_cooldown(self.run.actor, ability).expect(LIVES);
    }

    /// Takes `time` off the cooldown of one of the owner's abilities. An invalid span ends the run
    /// with a fault.
    pub fn reduce_cooldown(&mut self, ability: impl Into<AbilitySelector>, time: Span) {
        if let Err(error) = self.system.reduce_cooldown(self.run.actor, ability, time) {
            self.system.abandon(self.run, format_args!("reduces a cooldown, but {error}"));
        }
    }

    /// Says whether this run can be cancelled from now on. Returns false, and changes nothing, if a
    /// replaceable run asks to be uncancellable.
    pub fn set_cancellable(&mut self, cancellable: bool) -> bool {
        self.record_mut().set_cancellable(cancellable)
    }

    /// Moves this run to another group. Returns false, and changes nothing, if another run blocks
    /// that group, or an uncancellable run asks to be replaceable.
    pub fn set_group(&mut self, group: Group) -> bool {
        let run = self.run;
        let is_moved = self.abilities_mut().set_group(run.key, group);
        if is_moved {
            self.system.cancel_runs(self.system.world().abilities(run.actor).replaced_by(run));
        }
        is_moved
    }
}
