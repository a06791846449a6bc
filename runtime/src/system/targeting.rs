//! What a game calls to answer a run that is aiming, and to see what it aims at.

use serde::{Deserialize, Serialize};

use crate::ability::listen::Topic;
use crate::ability::{AbilitySelector, Refusal, Run};
use crate::id::{ActorId, Key, RunId, StaleActor};
use crate::system::AbilitySystem;
use crate::tag::TagCounts;
use crate::target::{
    ActorQuery, Aiming, Answer, Game, Order, Presence, Preview, Roster, SupplyError, Survey,
    TargetData,
};
use crate::time::{Moment, Now};

/// Why [`AbilitySystem::activate_with_targets`] started nothing.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum TargetedRefusal {
    /// The ability cannot start.
    #[error(transparent)]
    Ability(#[from] Refusal),
    /// The data cannot be used.
    #[error(transparent)]
    Data(#[from] SupplyError),
}

/// One call that answers an actor's targeting, as data that can be recorded and replayed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(clippy::large_enum_variant, reason = "boxing the data would allocate for each shot")]
pub(crate) enum TargetCommand {
    /// For the open waits that listen to the player.
    Player(Answer),
    ConfirmAll,
    /// For one run's open wait or series.
    Answer {
        run: Key,
        answer: Answer,
    },
    /// For one run's open or next wait.
    Order {
        run: Key,
        order: Order,
    },
}

impl AbilitySystem {
    /// Where a living actor is: where the game says, or where a spawn's flight has taken it.
    pub fn position_of(&self, actor: ActorId, game: &dyn Game) -> Option<[f32; 3]> {
        Survey { game, roster: self }.position(&ActorQuery::new(actor))
    }

    /// The player's confirm. It reaches the actor's `UserConfirmed` waits that are open now, and
    /// they act on it in the next [`step`](Self::step) or [`settle`](Self::settle).
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn confirm(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        self.command_actor(actor, TargetCommand::Player(Answer::Confirm))
    }

    /// The player's cancel. It reaches the same waits as [`confirm`](Self::confirm), and beats a
    /// confirm that they have not acted on yet.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn cancel_targeting(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        self.command_actor(actor, TargetCommand::Player(Answer::Cancel))
    }

    /// Confirms every wait of the actor's that is open now, whatever its type.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn confirm_all(&mut self, actor: ActorId) -> Result<(), StaleActor> {
        self.command_actor(actor, TargetCommand::ConfirmAll)
    }

    /// Confirms one run's open wait, whatever its type, or the next wait of its series. It does
    /// nothing to a run that is not aiming.
    ///
    /// # Errors
    /// If the run has ended, or its series has too many confirms waiting.
    pub fn confirm_run(&mut self, run: RunId) -> Result<(), SupplyError> {
        self.command_targeting(
            run.actor,
            TargetCommand::Answer { run: run.key, answer: Answer::Confirm },
        )
    }

    /// Cancels what [`confirm_run`](Self::confirm_run) would confirm. The run carries on.
    ///
    /// # Errors
    /// If the run has ended.
    pub fn cancel_run_targeting(&mut self, run: RunId) -> Result<(), SupplyError> {
        self.command_targeting(
            run.actor,
            TargetCommand::Answer { run: run.key, answer: Answer::Cancel },
        )
    }

    /// Answers the run's open or next wait for targets with trusted data, such as an AI's.
    ///
    /// # Errors
    /// If the run has ended or has too many results waiting, or a number is not finite.
    pub fn supply_targets(&mut self, run: RunId, targets: TargetData) -> Result<(), SupplyError> {
        self.order(run, Order::Supplied(targets))
    }

    /// Answers the run's open or next wait for targets with data that is not trusted. Its targeter
    /// [validates](crate::target::Targeter::validate) it against the tick `seen_at`, or against the
    /// present for `None` or a future tick. The caller limits how far back that may be.
    ///
    /// # Errors
    /// If the run has ended or has too many results waiting, the data is too large, or a number is
    /// not finite.
    pub fn claim_targets(
        &mut self,
        run: RunId,
        targets: TargetData,
        seen_at: Option<u64>,
    ) -> Result<(), SupplyError> {
        let seen_at = seen_at.filter(|&tick| tick <= self.tick()).map(Moment::at_tick);
        self.order(run, Order::Claimed { data: targets, seen_at })
    }

    /// As [`activate`](Self::activate), with trusted data for the run's first wait for targets.
    ///
    /// # Errors
    /// If the ability cannot start, or a number is not finite. Nothing changes.
    pub fn activate_with_targets(
        &mut self,
        actor: ActorId,
        ability: impl Into<AbilitySelector>,
        targets: TargetData,
        game: &dyn Game,
    ) -> Result<RunId, TargetedRefusal> {
        let order = Order::Supplied(targets);
        order.check()?;
        let run = self.start_for_game(actor, ability.into(), None, game)?;
        // It fails only if a reaction to the start has ended the run already.
        self.order(run, order).ok();
        self.resume(run, game);
        self.settle(game);
        Ok(run)
    }

    /// Whether one of the actor's runs waits for targets or for a confirm.
    pub fn is_aiming(&self, actor: ActorId) -> bool {
        self.open_runs(actor).next().is_some()
    }

    /// What the actor aimed at in the last step, less any actor despawned since. If several of its
    /// runs are aiming, it is the oldest one's.
    pub fn preview(&self, actor: ActorId) -> Option<Preview> {
        let aiming =
            self.open_runs(actor).map(|run| &run.extras.aiming).find(|it| it.has_preview)?;
        let mut preview = Preview::clone(&aiming.preview);
        preview.targets.retain_actors(|target| self.contains(target));
        Some(preview)
    }

    fn open_runs(&self, actor: ActorId) -> impl Iterator<Item = &Run> {
        self.world.abilities(actor).runs.iter().filter(move |run| is_open(run, actor))
    }

    fn command_actor(&mut self, actor: ActorId, command: TargetCommand) -> Result<(), StaleActor> {
        self.command_targeting(actor, command).map_err(|_| StaleActor { actor })
    }

    fn order(&mut self, run: RunId, order: Order) -> Result<(), SupplyError> {
        self.command_targeting(run.actor, TargetCommand::Order { run: run.key, order })
    }

    /// Every answer from outside a script passes through here.
    pub(crate) fn command_targeting(
        &mut self,
        actor: ActorId,
        command: TargetCommand,
    ) -> Result<(), SupplyError> {
        if self.permit_answer(actor, &command) {
            self.answer_targeting(actor, command)
        } else {
            Ok(())
        }
    }

    pub(crate) fn answer_targeting(
        &mut self,
        actor: ActorId,
        command: TargetCommand,
    ) -> Result<(), SupplyError> {
        self.world.actors.get(actor).map_err(|_| SupplyError::Ended)?;
        let open = self.world.abilities(actor).runs_where(actor, |run| is_open(run, actor));
        let addressed = match command {
            TargetCommand::Player(answer) => {
                for &run in &open {
                    self.aiming(run)?.hear_player(answer);
                }
                None
            }
            TargetCommand::ConfirmAll => {
                for &run in &open {
                    // A series that is full has a confirm waiting already.
                    self.aiming(run)?.hear_game(Answer::Confirm).ok();
                }
                None
            }
            TargetCommand::Answer { run: key, answer } => {
                let run = RunId { actor, key };
                let aiming = self.aiming(run)?;
                if open.contains(&run) || aiming.series.is_some() {
                    aiming.hear_game(answer)?;
                }
                Some(run)
            }
            TargetCommand::Order { run: key, order } => {
                let run = RunId { actor, key };
                self.aiming(run)?.queue(order)?;
                Some(run)
            }
        };
        let is_addressed = |run: &Run| addressed.is_none_or(|only| only.key == run.key);
        self.wake_runs(actor, |run| is_open(run, actor) && is_addressed(run));
        Ok(())
    }

    fn aiming(&mut self, run: RunId) -> Result<&mut Aiming, SupplyError> {
        Ok(&mut self.run_extras(run).ok_or(SupplyError::Ended)?.aiming)
    }
}

/// Whether the run's latest poll left it waiting for targets or a confirm.
fn is_open(run: &Run, owner: ActorId) -> bool {
    run.listens(owner, Topic::Target)
}

impl Roster for AbilitySystem {
    fn tags_of(&self, actor: ActorId) -> Option<&TagCounts> {
        self.tags(actor).ok()
    }

    fn is_embodied(&self, actor: ActorId) -> bool {
        self.has_avatar(actor)
    }

    fn presence_of(&self, actor: ActorId) -> Option<&Presence> {
        Some(&self.world.actors.get(actor).ok()?.origin()?.presence)
    }

    fn now_of(&self, actor: ActorId) -> Now {
        self.world.now(actor)
    }
}
