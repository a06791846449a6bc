//! All that a client can ask of an actor. It records each request, and the server and every replay
//! perform it in the same way.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Claim;
use crate::ability::listen::Topic;
use crate::ability::{NetPolicy, Refusal, Run, Starter};
use crate::id::data::Data;
use crate::id::{ActorId, GameData, GrantId, Key, RunId, StaleActor};
use crate::init::Role;
use crate::input::InputCommand;
use crate::system::AbilitySystem;
use crate::system::targeting::TargetCommand;
use crate::tag::Tag;
use crate::target::{Answer, Game};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Command {
    Press(Tag),
    Release(Tag),
    Activate {
        grant: Key,
    },
    Cancel {
        run: Key,
    },
    /// The player's confirm or cancel.
    Answer(Answer),
    AnswerRun {
        run: Key,
        answer: Answer,
    },
    Claim(Box<Claim>),
    /// Goes before a press of `input` on which something is running. The press is an answer to the
    /// runs of `grants`, and is not to start those.
    PressFor {
        input: Tag,
        grants: Vec<Key>,
    },
    /// The game's own input. It travels apart, so that its type is checked before it is decoded.
    #[serde(skip)]
    Input(Arc<Data>),
}

impl Command {
    /// Whether it can lead to a cooldown, which is then dated from its stamp.
    fn can_commit(&self) -> bool {
        !matches!(self, Self::Cancel { .. } | Self::PressFor { .. } | Self::Input(_))
    }
}

impl AbilitySystem {
    /// Sets the actor's value of one of the game's own input types, such as a stick's direction.
    /// Read it back with [`state`](Self::state).
    ///
    /// On a client it is also sent to the server and replayed, so movement that reads it is
    /// predicted. It costs nothing while it stays the same.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn set_input<T: GameData + PartialEq>(
        &mut self,
        actor: ActorId,
        value: T,
    ) -> Result<(), StaleActor> {
        if self.world.actors.get(actor)?.state.get() == Some(&value) || self.is_replaying() {
            return Ok(());
        }
        if self.predicts(actor) {
            self.journal(actor, Command::Input(Arc::new(Data::new(value.clone()))));
        }
        let state = self.world.actors.edit(actor)?.state.edit();
        state.get_or_insert_with(|| value.clone()).clone_from(&value);
        Ok(())
    }

    /// Records a command for the tick that is being simulated, or else for the next.
    pub(crate) fn journal(&mut self, actor: ActorId, command: Command) {
        let stamp = self.tick() + u64::from(!self.agenda.is_stepping);
        if let Some(client) = self.predicting_mut() {
            client.journal.push((stamp, actor, command));
        }
    }

    /// Performs a command that was meant for the tick `stamp`. If that has passed, cooldowns that
    /// start on the coming tick are dated from it, though at most `grace` ticks back.
    pub(crate) fn perform_stamped(
        &mut self,
        actor: ActorId,
        command: &Command,
        stamp: u64,
        grace: u64,
        game: &dyn Game,
    ) {
        let coming = self.tick() + 1;
        if let Some(remote) =
            self.remote.as_mut().filter(|_| stamp < coming && command.can_commit())
        {
            // `activate` runs before its tick, and so did its cooldown on the client.
            let meant = stamp.saturating_sub(matches!(command, Command::Activate { .. }).into());
            remote.backdating.late.insert(actor, meant.max(coming.saturating_sub(grace)));
        }
        self.perform(actor, command, game);
    }

    /// Does what a client asked, as far as a client may.
    pub(super) fn perform(&mut self, actor: ActorId, command: &Command, game: &dyn Game) {
        let run_id = |key| RunId { actor, key };
        match *command {
            Command::PressFor { input, ref grants } => self.expect_press(actor, input, grants),
            Command::Press(tag) => {
                self.note_press(actor, tag);
                _ = self.change_own_input(actor, |state| state.apply(InputCommand::Press(tag)))
            }
            Command::Release(tag) => {
                _ = self.change_own_input(actor, |state| state.apply(InputCommand::Release(tag)))
            }
            Command::Activate { grant } => {
                self.perform_activation(GrantId { actor, key: grant }, game)
            }
            Command::Cancel { run } => {
                if self.world.run(run_id(run)).is_some_and(Run::client_may_cancel) {
                    self.cancel_runs([run_id(run)]);
                }
            }
            Command::Answer(answer) => {
                _ = self.answer_targeting(actor, TargetCommand::Player(answer))
            }
            Command::AnswerRun { run, answer } => {
                if self.world.run(run_id(run)).is_some_and(|run| run.def.net != NetPolicy::Server) {
                    self.answer_targeting(actor, TargetCommand::Answer { run, answer }).ok();
                }
            }
            Command::Claim(ref claim) => self.perform_claim(actor, claim, game),
            Command::Input(ref value) => {
                if let Ok(record) = self.world.actors.edit(actor) {
                    record.state.edit().insert(Data::clone(value));
                }
            }
        }
    }

    fn perform_activation(&mut self, grant: GrantId, game: &dyn Game) {
        let (Ok(caster), Some(granted)) =
            (self.world.caster(grant.actor), self.world.granted(grant))
        else {
            return;
        };
        let ability = granted.def.ability;
        let started = match caster.check_client(grant.key) {
            Ok(()) if !caster.player_may_start(granted.def) => return,
            permitted => permitted.and_then(|()| self.start_for_player(grant, game)),
        };
        self.resume_or_report(grant.actor, ability, started, game);
        self.settle(game);
    }

    /// Starts a run that the actor's player asks for. If that is a client, it may cancel the run.
    pub(in crate::system) fn start_for_player(
        &mut self,
        grant: GrantId,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        let is_client = self.predicts(grant.actor) || self.serves(grant.actor);
        self.start(grant, None, if is_client { Starter::Client } else { Starter::Game }, game)
    }

    fn perform_claim(&mut self, actor: ActorId, claim: &Claim, game: &dyn Game) {
        if let Some(remote) = self.remote.as_mut().filter(|remote| remote.serving.is_some()) {
            remote.claims.receive(actor, claim.clone());
        }
        // A wait looks on every step, so only a result made between two steps needs a push.
        let run = RunId { actor, key: claim.run };
        if claim.tick == self.tick()
            && self.world.run(run).is_some_and(|run| run.listens(actor, Topic::Target))
        {
            self.wake_runs(actor, |it| it.key == run.key);
            self.settle(game);
        }
    }

    /// `activate` on a client. A server ability is only asked for, and its id names no run here.
    pub(in crate::system) fn predict_start(
        &mut self,
        grant: GrantId,
        game: &dyn Game,
    ) -> Result<RunId, Refusal> {
        self.world.caster(grant.actor)?.check_client(grant.key)?;
        let run = match self.world.granted(grant).ok_or(Refusal::NotGranted)?.def.net {
            _ if self.is_replaying() => return Err(Refusal::Network),
            NetPolicy::Server => RunId { actor: grant.actor, key: grant.key },
            _ => self.start_for_player(grant, game)?,
        };
        self.journal(grant.actor, Command::Activate { grant: grant.key });
        Ok(run)
    }

    /// Whether a cancel from outside any script may go ahead. A client also asks the server.
    pub(crate) fn permit_cancel(&mut self, id: RunId) -> bool {
        if self.role(id.actor) != Ok(Role::Owner) || self.predicting().is_none() {
            return true;
        }
        let permitted = !self.is_replaying()
            && self.world.run(id).is_some_and(|run| run.cancellable && run.client_may_cancel());
        if permitted && self.world.run(id).is_some_and(|run| !run.def.is_local()) {
            self.journal(id.actor, Command::Cancel { run: id.key });
        }
        permitted
    }

    /// On a client, records an answer from outside any script. Says whether it may go ahead.
    pub(crate) fn permit_answer(&mut self, actor: ActorId, command: &TargetCommand) -> bool {
        if !self.predicts(actor) || self.is_replaying() {
            return !self.is_replaying();
        }
        match *command {
            TargetCommand::Player(answer) => self.journal(actor, Command::Answer(answer)),
            TargetCommand::Answer { run, answer } => {
                self.journal(actor, Command::AnswerRun { run, answer })
            }
            TargetCommand::ConfirmAll => {
                for run in self
                    .world
                    .abilities(actor)
                    .runs_where(actor, |run| run.listens(actor, Topic::Target))
                {
                    self.journal(
                        actor,
                        Command::AnswerRun { run: run.key, answer: Answer::Confirm },
                    );
                }
            }
            // The wait that takes the data records it.
            TargetCommand::Order { .. } => {}
        }
        true
    }
}
