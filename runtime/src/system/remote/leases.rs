//! Lets a client foresee the ids of its spawns. A server leases a few to each actor that a client
//! predicts, and both machines pick among them by the spawn's cause. So a cast that only one of
//! them makes rarely changes the id of another.

use crate::ability::NetPolicy;
use crate::actor::Actor;
use crate::id::{ActorId, Key, RunId};
use crate::system::AbilitySystem;

/// How many spawns an actor can be predicted to make in a second. Spawns are many, so they get few.
fn allowance(maker: &Actor) -> usize {
    if maker.is_unmanned() { 4 } else { 32 }
}

/// A spawn that a server has made.
#[derive(Clone, Copy)]
pub(crate) struct Birth {
    pub(crate) spawn: ActorId,
    pub(crate) maker: ActorId,
    /// The number of the client that predicts it.
    pub(crate) predicted_by: Option<u64>,
}

impl AbilitySystem {
    /// The id of the spawn that `run` makes under `key`. A client that cannot foresee it gets `None`.
    pub(in crate::system) fn id_for_spawn(&mut self, run: RunId, key: Key) -> Option<ActorId> {
        let (maker, def) = (run.actor, self.world.run(run)?.def);
        let choice = self.press_behind(run).unwrap_or(key.0);
        if self.predicting().is_some() {
            let is_predicted = def.net == NetPolicy::Predicted && !def.only_server_starts;
            let id = is_predicted.then(|| self.take_lease(maker, choice))?;
            let id = id.filter(|id| self.world.actors.id_at(id.index()).is_none())?;
            self.predicting_mut()?.spawned.push(id);
            return Some(id);
        }
        let leased =
            self.client_predicts(maker, def, maker).then(|| self.take_lease(maker, choice));
        if leased.is_some() {
            // Its script may spawn in a way that the macro cannot see.
            let record = self.world.actors.edit(maker).ok()?;
            let count = allowance(record);
            record.lineage.leases.resize(count, None);
        }
        let leased = leased.flatten().filter(|&id| self.world.actors.is_leased(id));
        let spawn = leased.unwrap_or_else(|| self.world.actors.next_id());
        if let Some(server) = self.serving_mut() {
            server.leased.remove(&(maker, spawn));
            let predicted_by = leased.and(server.owners.get(&maker).copied());
            server.owners.extend(predicted_by.map(|client| (spawn, client)));
            server.births.push(Birth { spawn, maker, predicted_by });
        }
        Some(spawn)
    }

    /// A number for a spawn that a press makes at once. A refusal changes the keys of the runs that
    /// follow it, but not the count of presses. Later in a run, the two machines' counts may differ.
    fn press_behind(&self, id: RunId) -> Option<u64> {
        /// Odd, so that a row of presses goes through all the leases.
        const SPAWNS_A_PRESS: u64 = 5;
        let (record, run) = (self.world.actors.get(id.actor).ok()?, self.world.run(id)?);
        let input = record.abilities.grants.get(run.grant.0)?.input()?;
        let nth =
            u64::from(record.input.key(input).presses) * SPAWNS_A_PRESS + u64::from(run.ordinal);
        (run.started == self.world.now(id.actor).on(false)).then(|| run.grant.0.wrapping_add(nth))
    }

    fn take_lease(&mut self, maker: ActorId, choice: u64) -> Option<ActorId> {
        let tick = self.world.tick;
        let leases = &mut self.world.actors.edit(maker).ok()?.lineage.used_mut()?.leases;
        let first = choice.checked_rem(leases.len() as u64)? as usize;
        let mut order = (first..leases.len()).chain(0..first);
        order.find_map(|at| leases[at].take_if(|lease| lease.from <= tick)).map(|lease| lease.id)
    }

    /// Replaces the leases that a client's actor has used, or gives it its first if it may spawn.
    #[cfg(feature = "net")]
    pub(crate) fn renew_leases(&mut self, actor: ActorId) {
        use crate::actor::Lease;
        use crate::script::code::AbilityCode;

        let Ok(record @ Actor { lineage, abilities, .. }) = self.world.actors.get(actor) else {
            return;
        };
        let defs = || abilities.grants.iter().map(|grant| grant.def);
        let is_first = lineage.leases.is_empty()
            && defs().any(|def| def.net == NetPolicy::Predicted && AbilityCode::find(def).spawns);
        if !is_first && lineage.leases.iter().all(Option::is_some) {
            return;
        }
        let mut leases = lineage.leases.clone();
        leases.resize(allowance(record), None);
        // Until a client has heard of a new lease, it must pick as the server does without it.
        let from = if is_first { 0 } else { self.world.tick + u64::from(self.world.rate) };
        for lease in leases.iter_mut().filter(|lease| lease.is_none()) {
            let id = self.world.actors.lease();
            *lease = Some(Lease { id, from });
            self.serving_mut().map(|server| server.leased.insert((actor, id)));
        }
        self.world
            .actors
            .edit(actor)
            .into_iter()
            .for_each(|it| it.lineage.leases.clone_from(&leases));
    }

    /// On a server, frees the slots that are leased to the actor.
    pub(crate) fn end_leases(&mut self, actor: ActorId) {
        let Some(server) = self.remote.as_mut().and_then(|it| it.serving.as_mut()) else { return };
        let [first, last] = ActorId::BOUNDS.map(|id| (actor, id));
        for (_, id) in server.leased.extract_if(first..=last, |_| true) {
            self.world.actors.end_lease(id);
        }
        let has_any = |record: &Actor| !record.lineage.leases.is_empty();
        if self.world.actors.get(actor).is_ok_and(has_any) {
            self.world.actors.edit(actor).into_iter().for_each(|it| it.lineage.leases.clear());
        }
    }

    /// Whether the actor is a spawn that no player commands.
    #[inline]
    pub(crate) fn is_unmanned(&self, actor: ActorId) -> bool {
        self.world.actors.get(actor).is_ok_and(Actor::is_unmanned)
    }
}
