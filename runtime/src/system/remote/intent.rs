//! Keeps a press to what the player meant by it, when the server has started or ended a run on that
//! input before the client could know.
//!
//! An intent can only make a press do less, so a forged one gains a client nothing.

use std::collections::BTreeMap;

use super::Command;
use crate::ability::listen::Topic;
use crate::ability::{Granted, Run};
use crate::actor::Actor;
use crate::id::{ActorId, GrantId, Key};
use crate::input::{Activation, Edges};
use crate::system::AbilitySystem;
use crate::tag::Tag;

/// For the presses that await the next input pass.
pub(crate) type Intents = BTreeMap<(ActorId, Tag), Intent>;

#[derive(Clone, Default)]
pub(crate) struct Intent {
    /// The grants that the press is not to start, and whether each was running when it came.
    answers: Vec<(Key, bool)>,
    /// Whether it was meant as a start, so that a run which the player did not know must not hear it.
    is_unheard: bool,
    has_come: bool,
}

impl AbilitySystem {
    fn bound_to(&self, actor: ActorId, input: Tag) -> impl Iterator<Item = &Granted> {
        let grants = self.world.abilities(actor).grants.iter();
        grants.filter(move |grant| grant.input() == Some(input) && grant.is_reported())
    }

    fn runs_on(&self, actor: ActorId, input: Tag) -> impl Iterator<Item = &Run> {
        let runs = &self.world.abilities(actor).runs;
        self.bound_to(actor, input).flat_map(|grant| runs.in_group(grant.key.0))
    }

    /// On a client, what must go before a press of `input` for the server to take it as it is meant.
    pub(super) fn intent_of(&self, actor: ActorId, input: Tag) -> Option<Command> {
        let (mut grants, mut is_needed) = (Vec::new(), false);
        let (own, summary) = (self.world.abilities(actor), self.world.body(actor).ok()?.summary());
        for &Granted { key, def, .. } in self.bound_to(actor, input) {
            let predicted = own.runs.in_group(key.0);
            let predicted = predicted.map(|run| (run.listens(actor, Topic::Input), run.by_client));
            let reported = summary.runs.iter().filter(|run| run.grant == key);
            let starts_once =
                def.activation == Activation::OnInputTriggered && !def.concurrent && !def.retrigger;
            for (listens, by_client) in predicted.chain(reported.map(|it| (it.hears_input, false)))
            {
                grants.extend((listens && starts_once).then_some(key));
                is_needed |= !by_client;
            }
        }
        (is_needed || !grants.is_empty()).then_some(Command::PressFor { input, grants })
    }

    /// Performs a [`Command::PressFor`].
    pub(super) fn expect_press(&mut self, actor: ActorId, input: Tag, grants: &[Key]) {
        if self.bound_to(actor, input).next().is_none() {
            return;
        }
        let named = self.bound_to(actor, input).filter(|grant| grants.contains(&grant.key));
        let answers = named.map(|grant| (grant.key, grant.running > 0)).collect();
        if let Some(remote) = &mut self.remote {
            remote.intents.insert((actor, input), Intent { answers, ..Intent::default() });
        }
    }

    /// A press with no intent before it comes from a player who saw no run of the server's on it.
    pub(super) fn note_press(&mut self, actor: ActorId, input: Tag) {
        // Until the server says that its run listens again, the next press is a start.
        if self.world.body(actor).is_ok_and(|body| !body.summary().runs.is_empty())
            && let Ok(Actor { body, abilities, .. }) = self.world.actors.edit(actor)
        {
            for run in &mut body.summary_mut().runs {
                let grant = abilities.grants.get(run.grant.0);
                run.hears_input &= grant.is_some_and(|grant| grant.input() != Some(input));
                run.awaits_press &= run.hears_input;
            }
        }
        let is_unheard = self.runs_on(actor, input).any(|run| !run.by_client);
        let Some(intents) = self.remote.as_mut().map(|remote| &mut remote.intents) else { return };
        match intents.get_mut(&(actor, input)).filter(|intent| !intent.has_come) {
            Some(intent) => intent.has_come = true,
            None if is_unheard => {
                intents.insert(
                    (actor, input),
                    Intent { answers: Vec::new(), is_unheard, has_come: true },
                );
            }
            None => _ = intents.remove(&(actor, input)),
        }
    }

    /// Applies the intents of a pass's presses, and gives the grants that those are not to start.
    pub(in crate::system) fn apply_intents(&mut self, actor: ActorId, edges: &Edges) -> Vec<Key> {
        let mut barred = Vec::new();
        for &input in &edges.pressed {
            let intent = self.remote.as_mut().and_then(|it| it.intents.remove(&(actor, input)));
            let Some(Intent { mut answers, is_unheard, .. }) = intent else { continue };
            if is_unheard && let Ok(record) = self.world.actors.edit(actor) {
                record.input.edit().keys.edit(input).uncount_press();
                // Nor may such a run find it in the buffer.
                barred
                    .extend(self.bound_to(actor, input).filter(|it| it.is_busy()).map(|it| it.key));
            }
            let is_idle = |system: &Self, key| {
                system.world.granted(GrantId { actor, key }).is_none_or(|it| it.running == 0)
            };
            // If the client itself sees the run end before the pass, the press is a start after all,
            // as it is offline.
            if self.predicts(actor) && !self.is_replaying() {
                let count = answers.len();
                answers.retain(|&(key, was_running)| !(was_running && is_idle(self, key)));
                if answers.len() < count {
                    let grants = answers.iter().map(|&(key, _)| key).collect();
                    self.journal(actor, Command::PressFor { input, grants });
                }
            }
            barred.extend(answers.iter().map(|&(key, _)| key).filter(|&key| is_idle(self, key)));
        }
        barred
    }
}
