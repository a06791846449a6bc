//! Target results that a client has produced. The server takes each once, however early it came,
//! and the client replays them rather than trace again.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Command;
use crate::ability::NetPolicy;
use crate::actor::Actor;
use crate::id::{ActorId, Key, RunId};
use crate::system::AbilitySystem;
use crate::target::{MAX_QUEUED, Order, Producer, TargetData, TargetError};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Claim {
    pub(crate) run: Key,
    /// How many of the run's waits for targets had finished before this one.
    pub(crate) index: u32,
    /// The tick on which it was produced, and the tick of the others' state that it was aimed at.
    pub(crate) tick: u64,
    pub(crate) seen: u64,
    /// Whether a confirm brought it about. It must then not be taken earlier in its tick than that.
    pub(crate) confirmed: bool,
    pub(crate) result: Result<TargetData, TargetError>,
}

impl Claim {
    pub(crate) fn is_sound(&self) -> bool {
        match &self.result {
            Ok(data) => Order::Claimed { data: data.clone(), seen_at: None }.check().is_ok(),
            Err(_) => true,
        }
    }

    fn is_due(&self, now: u64, confirming: bool) -> bool {
        self.tick < now || self.tick == now && (confirming || !self.confirmed)
    }
}

#[derive(Clone, Default)]
pub(crate) struct Claims(BTreeMap<ActorId, Vec<Claim>>);

impl Claims {
    /// A newer claim for the same wait replaces the older. Past `most`, the oldest is dropped.
    fn insert(&mut self, actor: ActorId, claim: Claim, most: usize) {
        let claims = self.0.entry(actor).or_default();
        claims.retain(|old| (old.run, old.index) != (claim.run, claim.index));
        claims.push(claim);
        if claims.len() > most {
            claims.remove(0);
        }
    }

    pub(super) fn receive(&mut self, actor: ActorId, claim: Claim) {
        self.insert(actor, claim, MAX_QUEUED);
    }

    fn get(&self, run: RunId, index: u32) -> Option<&Claim> {
        self.0.get(&run.actor)?.iter().find(|claim| (claim.run, claim.index) == (run.key, index))
    }

    /// Drops those that the server's records show to be used, and those from before `since` whose
    /// run is not there.
    pub(crate) fn prune<'a>(
        &mut self,
        since: u64,
        record_of: impl Fn(ActorId) -> Option<&'a Actor>,
    ) {
        self.0.retain(|&actor, claims| {
            let Some(record) = record_of(actor) else { return false };
            claims.retain(|claim| match record.abilities.runs.get(claim.run.0) {
                Some(run) => claim.index >= run.extras.aiming.finished,
                None => claim.tick >= since,
            });
            !claims.is_empty()
        });
    }

    pub(crate) fn forget(&mut self, actor: ActorId, run: Option<Key>) {
        if let Some(claims) = self.0.get_mut(&actor) {
            claims.retain(|claim| run.is_some_and(|run| run != claim.run));
        }
    }
}

/// Where a wait for targets gets its result.
pub(crate) enum Supply {
    /// From its targeter.
    Here,
    /// From the client, and not yet.
    NotYet,
    /// From the client's record of an earlier simulation.
    Recorded(Result<TargetData, TargetError>),
    /// From the client, to be validated against the tick that it saw.
    Claimed(Result<TargetData, TargetError>, u64),
}

impl AbilitySystem {
    /// Whether a run's client makes the result of its present wait, and which result that is.
    fn awaited(&self, run: RunId, producer: Producer) -> (bool, u32) {
        let is_players = producer == Producer::Client && !self.is_unmanned(run.actor);
        self.world.run(run).map_or((false, 0), |run| {
            let is_clients = is_players && run.def.net == NetPolicy::Predicted;
            (is_clients, run.extras.aiming.finished)
        })
    }

    pub(crate) fn target_supply(&self, run: RunId, producer: Producer, confirming: bool) -> Supply {
        let Some(remote) = &self.remote else { return Supply::Here };
        let (is_clients, index) = self.awaited(run, producer);
        let claim = remote.claims.get(run, index);
        let due = claim.filter(|claim| claim.is_due(self.tick(), confirming));
        if self.serves(run.actor) && is_clients {
            return due
                .map_or(Supply::NotYet, |claim| Supply::Claimed(claim.result.clone(), claim.seen));
        }
        match (claim.filter(|_| remote.predicting.is_some()), due) {
            (None, _) => Supply::Here,
            (_, Some(claim)) => Supply::Recorded(claim.result.clone()),
            (_, None) => Supply::NotYet,
        }
    }

    /// On a client, keeps a result that was produced here, and sends it if the server waits for it.
    #[inline]
    pub(crate) fn record_targets(
        &mut self,
        run: RunId,
        producer: Producer,
        confirmed: bool,
        result: &Result<TargetData, TargetError>,
    ) {
        const MAX_RECORDED: usize = 1024;
        let Some(seen) = self.predicting().map(|client| client.seen) else { return };
        let (RunId { actor, key }, tick) = (run, self.tick());
        let (is_clients, index) = self.awaited(run, producer);
        let claim = Claim { run: key, index, tick, seen, confirmed, result: result.clone() };
        if is_clients {
            self.journal(actor, Command::Claim(Box::new(claim.clone())));
        }
        if let Some(remote) = &mut self.remote {
            remote.claims.insert(actor, claim, MAX_RECORDED);
        }
    }
}
