//! Lets a client foresee the ids of its spawns. A server leases a few to each actor that a client
//! predicts, and both machines pick among them by the spawn's cause. So a cast that only one of
//! them makes rarely changes the id of another.

use super::secrecy::is_predicted;
use crate::actor::Actor;
use crate::id::{ActorId, GrantId, Key, RunId};
use crate::script::code::AbilityCode;
use crate::system::AbilitySystem;

const FEW: usize = 4;

/// How many spawns an actor can be predicted to make in a second. Spawns are many, so they get few.
fn allowance(maker: &Actor) -> usize {
    if maker.is_unmanned() { FEW } else { 32 }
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
        if self.predicting().is_some() {
            let id = is_predicted(def).then(|| self.take_lease(run, key))?;
            let id = id.filter(|id| self.world.actors.id_at(id.index()).is_none())?;
            self.predicting_mut()?.spawned.push(id);
            return Some(id);
        }
        let leased = self.client_predicts(maker, def, maker).then(|| self.take_lease(run, key));
        if leased.is_some() {
            // Its script may spawn in a way that the macro cannot see.
            let record = self.world.actors.edit(maker).ok()?;
            let count = allowance(record);
            record.lineage.leases.ids.resize(count, None);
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

    /// Keeps the count of presses for a predicted run that has just begun, if it may spawn. A refusal
    /// changes the keys of the runs that follow it, but not that count.
    pub(super) fn keep_press_count(&mut self, run: RunId, grant: GrantId) -> Option<()> {
        let grant = self.world.granted(grant)?;
        let (def, input, actor) = (grant.def, grant.input()?, run.actor);
        let is_foreseen =
            self.predicts(actor) && is_predicted(def) || self.client_predicts(actor, def, actor);
        if is_foreseen && AbilityCode::find(def).spawns {
            let record = self.world.actors.edit(actor).ok()?;
            let count = record.input.key(input).presses;
            record.lineage.leases.presses.push((run.key, count));
        }
        Some(())
    }

    /// A number for the spawn that a run is making, if a press began the run.
    fn press_behind(&self, id: RunId) -> Option<u64> {
        /// Odd, so that a row of presses goes through all the leases.
        const SPAWNS_A_PRESS: u64 = 5;
        let (record, run) = (self.world.actors.get(id.actor).ok()?, self.world.run(id)?);
        let &(_, count) = record.lineage.leases.presses.iter().find(|it| it.0 == id.key)?;
        Some(run.grant.0.wrapping_add(u64::from(count) * SPAWNS_A_PRESS + u64::from(run.ordinal)))
    }

    fn take_lease(&mut self, run: RunId, key: Key) -> Option<ActorId> {
        let (choice, tick) = (self.press_behind(run).unwrap_or(key.0), self.world.tick);
        let record = self.world.actors.edit(run.actor).ok()?;
        // The list may grow before the client hears of it, so its length must not count.
        let count = allowance(record);
        let first = (choice % count as u64) as usize;
        let leases = &mut record.lineage.used_mut()?.leases.ids;
        let mut order = (first..count).chain(0..first);
        let lease = order.find_map(|at| leases.get_mut(at)?.take_if(|lease| lease.from <= tick));
        lease.map(|lease| lease.id)
    }

    /// Replaces the leases that a client's actor has used, or gives it its first if it may spawn.
    #[cfg(feature = "net")]
    pub(crate) fn renew_leases(&mut self, actor: ActorId) {
        use crate::actor::Lease;

        /// With this many ids leased, an actor that has yet to spawn gets few. It may never spawn.
        const MANY_LEASES: usize = 1 << 13;

        let has_many = self.serving_mut().is_some_and(|it| it.leased.len() >= MANY_LEASES);
        let Ok(record @ Actor { lineage, abilities, .. }) = self.world.actors.get(actor) else {
            return;
        };
        let defs = || abilities.grants.iter().map(|grant| grant.def);
        let is_first = lineage.leases.ids.is_empty()
            && defs().any(|def| is_predicted(def) && AbilityCode::find(def).spawns);
        if !is_first && lineage.leases.ids.iter().all(Option::is_some) {
            return;
        }
        let mut leases = lineage.leases.ids.clone();
        leases.resize(if is_first && has_many { FEW } else { allowance(record) }, None);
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
            .for_each(|it| it.lineage.leases.ids.clone_from(&leases));
    }

    /// On a server, frees the slots that are leased to the actor.
    pub(crate) fn end_leases(&mut self, actor: ActorId) {
        let Some(server) = self.remote.as_mut().and_then(|it| it.serving.as_mut()) else { return };
        let [first, last] = ActorId::BOUNDS.map(|id| (actor, id));
        for (_, id) in server.leased.extract_if(first..=last, |_| true) {
            self.world.actors.end_lease(id);
        }
        let has_any = |record: &Actor| !record.lineage.leases.ids.is_empty();
        if self.world.actors.get(actor).is_ok_and(has_any) {
            self.world.actors.edit(actor).into_iter().for_each(|it| it.lineage.leases.ids.clear());
        }
    }

    /// Whether the actor is a spawn that no player commands.
    #[inline]
    pub(crate) fn is_unmanned(&self, actor: ActorId) -> bool {
        self.world.actors.get(actor).is_ok_and(Actor::is_unmanned)
    }
}
