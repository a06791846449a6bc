//! Says which clients see a new spawn, and which one predicts it.

use super::{ClientId, ReplicaServer};
use crate::id::ActorId;
use crate::system::{AbilitySystem, Birth};

impl ReplicaServer {
    /// A spawn is seen by those who saw its maker when it was made.
    pub(super) fn admit(&mut self, system: &mut AbilitySystem, birth: Birth) {
        let Birth { spawn, maker, predicted_by } = birth;
        for client in self.exceptions.get(&maker).cloned().unwrap_or_default() {
            self.set_relevant(spawn, client, !self.relevant_by_default);
        }
        self.owner(maker).into_iter().for_each(|owner| self.set_relevant(spawn, owner, true));
        if let Some(client) = predicted_by {
            self.predicted_spawns.insert(spawn);
            self.assign(system, spawn, Some(ClientId(client)));
        }
    }

    /// Lets no client predict the actor as a spawn, or foresee the ids of the actor's spawns.
    pub(super) fn stop_predicting(&mut self, system: &mut AbilitySystem, actor: ActorId) {
        system.end_leases(actor);
        if self.predicted_spawns.remove(&actor) {
            self.assign(system, actor, None);
        }
    }
}
