//! Keeps a server's draws and keys from telling clients what they are not sent.

use std::collections::BTreeMap;

use crate::ability::{AbilityDef, NetPolicy};
use crate::id::ActorId;
use crate::id::hash::{hash_name, mix};
use crate::system::AbilitySystem;

/// How often the game has given each thing to each actor on one tick.
#[derive(Clone, Default)]
pub(crate) struct Calls {
    tick: u64,
    counts: BTreeMap<(ActorId, u64), u64>,
}

/// Whether an owner's client runs the ability as the server does.
pub(super) fn is_predicted(def: &AbilityDef) -> bool {
    def.net == NetPolicy::Predicted && !def.only_server_starts
}

impl AbilitySystem {
    /// Whether this is a server, and a client predicts what `actor`'s run of `def` does to `target`.
    #[inline]
    pub(crate) fn client_predicts(
        &self,
        actor: ActorId,
        def: &AbilityDef,
        target: ActorId,
    ) -> bool {
        let server = self.remote.as_ref().and_then(|remote| remote.serving.as_ref());
        server.filter(|_| is_predicted(def)).is_some_and(|server| {
            server.owners.get(&actor).is_some_and(|owner| server.owners.get(&target) == Some(owner))
        })
    }

    /// On a server, makes the key of the next thing that the game gives the actor depend on that
    /// thing's name and the tick. Keys reach clients in cues, so one count of all calls would show
    /// how many hidden things came before.
    #[inline]
    pub(in crate::system) fn hide_call_count(&mut self, actor: ActorId, name: &str) {
        let tick = self.tick();
        let Some(calls) = self.serving_mut().map(|server| &mut server.calls) else { return };
        if std::mem::replace(&mut calls.tick, tick) != tick {
            calls.counts.clear();
        }
        let name = hash_name(name);
        let count = *calls.counts.entry((actor, name)).and_modify(|count| *count += 1).or_default();
        if let Ok(record) = self.world.actors.edit(actor) {
            record.calls = mix(mix(name, tick), count);
        }
    }
}
