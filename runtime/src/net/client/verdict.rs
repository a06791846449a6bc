//! Says of each predicted run whether the server began it too.

use super::{Client, ClientEvent};
use crate::ability::{AbilityDef, NetPolicy, Refusal};
use crate::event::Event;
use crate::id::{AbilityRef, ActorId, Key};
use crate::net::config::in_ticks;
use crate::system::{AbilitySystem, Start};
use crate::time::secs;

/// A refusal of the server's.
pub(super) struct Heard {
    pub(super) actor: ActorId,
    pub(super) ability: AbilityRef,
    pub(super) tick: u64,
    /// How often each grant of the ability had been activated by then.
    pub(super) activations: Vec<(Key, u32)>,
    pub(super) refusal: Refusal,
}

#[derive(Default)]
pub(super) struct Verdicts {
    /// Oldest first. A replay that begins one again does not list it twice.
    open: Vec<Start>,
    /// Those that have had their verdict, and whether it was to confirm, for as long
    /// as a replay may begin them again.
    judged: Vec<(Start, bool)>,
    heard: Vec<Heard>,
}

impl Verdicts {
    pub(super) fn expect(&mut self, starts: Vec<Start>) {
        for start in starts {
            let is_repeat = |old: &Start| old.run == start.run && old.tick >= start.tick;
            if !self.open.iter().chain(self.judged.iter().map(|judged| &judged.0)).any(is_repeat) {
                self.open.push(start);
            }
        }
    }

    pub(super) fn hear(&mut self, refusal: Heard) {
        self.heard.push(refusal);
    }
}

impl Client {
    /// Confirms the runs that the server's state on `tick` has counted, and gives up on old ones.
    pub(super) fn judge_starts(&mut self, system: &mut AbilitySystem, tick: u64) {
        let overdue = tick.saturating_sub(in_ticks(secs(1.0), self.rate));
        let awaited = self.uplink.pending.front().map_or(u64::MAX, |pending| pending.stamp);
        self.verdicts.judged.retain(|(start, _)| start.tick >= overdue);
        for start in std::mem::take(&mut self.verdicts.open) {
            let Start { run, ability, .. } = start;
            let view = self
                .replica
                .own
                .get(&(run.actor.index() as u32))
                .filter(|view| view.id == run.actor);
            let grant = view.and_then(|view| view.record.abilities.grants.get(start.grant.0));
            if grant.is_some_and(|grant| grant.activations >= start.count) {
                if !self.verdicts.judged.iter().any(|&(old, confirmed)| confirmed && old.run == run)
                {
                    self.report(ClientEvent::Confirmed { run, ability });
                }
                self.verdicts.judged.push((start, true));
            } else if start.tick < overdue.min(awaited) {
                let refusal = if grant.is_some() { Refusal::Network } else { Refusal::NotGranted };
                self.reject(system, start, refusal);
            } else {
                self.verdicts.open.push(start);
            }
        }
    }

    pub(super) fn judge_refusals(&mut self, system: &mut AbilitySystem) {
        for Heard { actor, ability, tick, activations, refusal } in
            std::mem::take(&mut self.verdicts.heard)
        {
            let is_refused = |start: &Start| {
                let is_uncounted =
                    |&(grant, count): &(Key, u32)| grant == start.grant && count < start.count;
                start.run.actor == actor
                    && start.tick <= tick
                    && activations.iter().any(is_uncounted)
            };
            if let Some(at) = self.verdicts.open.iter().position(is_refused) {
                let start = self.verdicts.open.remove(at);
                self.reject(system, start, refusal);
            } else if ability.0.definition::<AbilityDef>().net == NetPolicy::Server {
                // The client could not know, whereas it has refused a predicted ability by itself.
                system.relay(Event::AbilityRefused { actor, ability, refusal });
            }
        }
    }

    /// The grant's next run will have the same key, so nothing of this one may be left under it.
    fn reject(&mut self, system: &mut AbilitySystem, start: Start, refusal: Refusal) {
        let Start { run, ability, .. } = start;
        if !self.verdicts.open.iter().any(|later| later.run == run) {
            self.cues.retract_run(system, run);
            if let Some((remote, _)) = system.remote_mut() {
                remote.claims.forget(run.actor, Some(run.key));
                remote
                    .predicting
                    .iter_mut()
                    .for_each(|client| client.posted.retain(|(from, _), _| *from != run));
            }
        }
        self.verdicts.judged.push((start, false));
        self.report(ClientEvent::Rejected { run, ability, refusal });
    }
}
