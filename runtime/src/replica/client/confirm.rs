//! Says of each predicted run whether the server began it too.

use std::collections::{BTreeMap, BTreeSet};

use super::{ClientEvent, ReplicaClient};
use crate::ability::{AbilityDef, NetPolicy, Refusal};
use crate::event::Event;
use crate::id::{GrantId, Key, RunId};
use crate::replica::message::ServerRefusal;
use crate::replica::rules::in_ticks;
use crate::system::{AbilitySystem, Start};
use crate::time::secs;

#[derive(Default)]
pub(super) struct PredictedStarts {
    /// Oldest first. A replay that begins one again does not list it twice.
    open: Vec<Start>,
    /// The tick of each run's latest start, and of its latest confirmed one, kept for as long as a
    /// replay may begin it again.
    tracked: BTreeMap<RunId, u64>,
    confirmed: BTreeMap<RunId, u64>,
    /// Rejected runs whose messages cannot be forgotten yet, since they have still to end here.
    dying: Vec<RunId>,
    pub(super) refusals: Vec<ServerRefusal>,
    /// The last counts of grants that have gone.
    pub(super) activated: BTreeMap<GrantId, u32>,
}

impl PredictedStarts {
    pub(super) fn track(&mut self, starts: Vec<Start>) {
        for start in starts {
            if self.tracked.get(&start.run).is_none_or(|&tick| tick < start.tick) {
                self.tracked.insert(start.run, start.tick);
                self.dying.retain(|&run| run != start.run);
                self.open.push(start);
            }
        }
    }

    /// Lets the next attempt of each rejected run that is over be heard.
    pub(super) fn forget_ended(&mut self, system: &mut AbilitySystem) {
        let has_ended = |run: &mut RunId| system.world().run(*run).is_none();
        let ended: BTreeSet<RunId> = self.dying.extract_if(.., has_ended).collect();
        if !ended.is_empty() {
            system.forget_messages(|run| ended.contains(&run));
        }
    }
}

impl ReplicaClient {
    /// Confirms the runs that the server's state on `tick` has counted, and gives up on old ones.
    pub(super) fn confirm_starts(&mut self, system: &mut AbilitySystem, tick: u64) {
        let overdue = tick.saturating_sub(in_ticks(secs(1.0), self.rate));
        self.starts.tracked.retain(|_, started| *started >= overdue);
        self.starts.confirmed.retain(|_, started| *started >= overdue);
        // The server may have begun a rejected run after all, a little later.
        self.starts.dying.retain(|run| {
            let record = self.received.own_record(run.actor);
            record.is_none_or(|record| record.abilities.runs.get(run.key.0).is_none())
        });
        let activated = std::mem::take(&mut self.starts.activated);
        for start in std::mem::take(&mut self.starts.open) {
            let Start { run, ability, .. } = start;
            let record = self.received.own_record(run.actor);
            let grant = record.and_then(|record| record.abilities.grants.get(start.grant.0));
            let last = activated.get(&GrantId { actor: run.actor, key: start.grant }).copied();
            if grant.map(|grant| grant.activations).max(last) >= Some(start.count) {
                if self.starts.confirmed.insert(run, start.tick).is_none() {
                    self.report(ClientEvent::Confirmed { run, ability });
                }
            } else if start.tick < overdue.min(self.commands.awaited()) {
                let refusal = if grant.is_some() { Refusal::Network } else { Refusal::NotGranted };
                self.reject(system, start, refusal);
            } else {
                self.starts.open.push(start);
            }
        }
    }

    pub(super) fn handle_refusals(&mut self, system: &mut AbilitySystem) {
        for ServerRefusal { actor, ability, tick, activations, reason } in
            std::mem::take(&mut self.starts.refusals)
        {
            let def: &AbilityDef = ability.0.definition();
            let refusal = reason.into_refusal(def);
            let is_refused = |start: &Start| {
                let is_uncounted =
                    |&(grant, count): &(Key, u32)| grant == start.grant && count < start.count;
                start.run.actor == actor
                    && start.tick <= tick
                    && activations.iter().any(is_uncounted)
            };
            if let Some(at) = self.starts.open.iter().position(is_refused) {
                let start = self.starts.open.remove(at);
                self.reject(system, start, refusal);
            } else if def.net == NetPolicy::Server {
                // Only the server checks this ability. The client reports a predicted one's refusal
                // itself.
                system.relay(Event::AbilityRefused { actor, ability, refusal });
            }
        }
        self.starts.forget_ended(system);
    }

    /// Gives up on every prediction, and forgets the verdicts so far.
    pub(super) fn reject_all(&mut self, system: &mut AbilitySystem) {
        for start in std::mem::take(&mut self.starts.open) {
            self.reject(system, start, Refusal::Network);
        }
        self.starts = PredictedStarts::default();
    }

    /// The grant's next run will have the same key, so nothing of this one may be left under it.
    fn reject(&mut self, system: &mut AbilitySystem, start: Start, refusal: Refusal) {
        let Start { run, ability, .. } = start;
        if !self.starts.open.iter().any(|later| later.run == run) {
            self.cues.retract_run(system, run);
            if let Some((remote, _)) = system.remote_mut() {
                remote.claims.forget(run.actor, Some(run.key));
            }
            self.starts.dying.push(run);
        }
        self.report(ClientEvent::Rejected { run, ability, refusal });
    }
}
