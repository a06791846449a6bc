//! Says which clients see a new spawn, and which one predicts it.

use std::collections::BTreeSet;

use super::{ClientId, ReplicaServer};
use crate::id::ActorId;
use crate::system::{AbilitySystem, Birth};

impl ReplicaServer {
    /// A spawn is seen by those who see its maker, unless the game has said otherwise already.
    pub(super) fn admit(&mut self, system: &mut AbilitySystem, births: Vec<Birth>) {
        let chosen = self.chosen.iter().copied().filter(|_| !births.is_empty());
        let chosen: BTreeSet<_> = chosen.filter(|it| system.spawned(it.0).is_some()).collect();
        for Birth { spawn, maker, predicted_by } in births {
            let exceptions = self.exceptions.get(&maker).cloned().unwrap_or_default();
            let by_default = self.relevant_by_default;
            let inherited = exceptions.into_iter().map(|client| (client, !by_default));
            for (client, sees) in inherited.chain(self.owner(maker).map(|owner| (owner, true))) {
                if !chosen.contains(&(spawn, client)) {
                    self.set_relevant(spawn, client, sees);
                }
            }
            if let Some(client) = predicted_by {
                self.predicted_spawns.insert(spawn);
                self.assign(system, spawn, Some(ClientId(client)));
            }
        }
        self.chosen.clear();
    }

    /// Lets no client predict the actor as a spawn, or foresee the ids of the actor's spawns.
    pub(super) fn stop_predicting(&mut self, system: &mut AbilitySystem, actor: ActorId) {
        system.end_leases(actor);
        if self.predicted_spawns.remove(&actor) {
            self.assign(system, actor, None);
        }
    }
}
