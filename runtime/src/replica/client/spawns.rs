//! Follows the spawns that a client predicts. They come and go in its replays, and the game is told
//! only of the difference.

use std::collections::BTreeMap;

use super::diff::Gap;
use super::runs::{Replayed, Runs};
use super::{ClientEvent, ReplicaClient, mirror};
use crate::actor::Actor;
use crate::event::Event;
use crate::id::ActorId;
use crate::replica::rules::in_ticks;
use crate::system::AbilitySystem;

impl ReplicaClient {
    /// Takes on the spawns that scripts have made, and lets go of those that have been despawned.
    pub(super) fn follow_spawns(&mut self, system: &mut AbilitySystem) {
        let spawned = system.predicting_mut().map(|client| std::mem::take(&mut client.spawned));
        for actor in spawned.unwrap_or_default() {
            self.prediction.owned.insert(actor);
            self.prediction.spawns.insert(actor);
            match &mut self.prediction.replay {
                Some(replay) => replay.appeared.push(actor),
                None if system.contains(actor) => self.report(ClientEvent::Appeared { actor }),
                None => {}
            }
        }
        let gone = self.prediction.spawns.extract_if(.., |&actor| !system.contains(actor));
        for actor in gone.collect::<Vec<_>>() {
            self.prediction.owned.remove(&actor);
            self.cues.review(actor, false);
            mirror::forget(system, actor);
        }
    }

    /// Takes the spawns that the server's state lacks out of the system, and tells nobody.
    pub(super) fn withdraw_spawns(
        &mut self,
        system: &mut AbilitySystem,
        before: &mut BTreeMap<ActorId, Actor>,
    ) {
        for &id in
            self.prediction.spawns.iter().filter(|&&it| self.received.own_record(it).is_none())
        {
            before
                .extend(system.change_world(|world| world.actors.put(id, None)).map(|it| (id, it)));
        }
        self.follow_spawns(system);
    }

    /// Has the spawns that have just come shown on the server's latest tick when the system reaches
    /// `present`. Each keeps its lag through jitter, so that it flies evenly between two states.
    pub(super) fn set_lags(&mut self, system: &mut AbilitySystem, present: u64) {
        let lag = present.saturating_sub(self.server_tick());
        let slack = in_ticks(self.rules.send_interval, self.rate);
        for actor in std::mem::take(&mut self.arrived_spawns) {
            if system.contains(actor)
                && let Some(client) = system.predicting_mut()
            {
                let kept = &mut client.shown.entry(actor).or_default().lag;
                *kept = kept.filter(|kept| kept.abs_diff(lag) <= slack).or(Some(lag));
            }
        }
    }

    /// Tells the game of an actor that is new to it.
    pub(super) fn introduce(&mut self, system: &mut AbilitySystem, actor: ActorId) {
        self.report(ClientEvent::Appeared { actor });
        if let Some(instigator) = system.spawned(actor).map(|spawn| spawn.instigator()) {
            system.relay(Event::Spawned { actor, instigator });
        }
    }
}

/// Adds the events of a spawn that was `old` before a replay, and is not there after it.
pub(super) fn retract(actor: ActorId, old: &Actor, replayed: &Replayed, events: &mut Vec<Event>) {
    Runs { actor, old, new: &Actor::default(), gap: Gap::Jump, replayed }.ended(events);
    events.push(Event::Despawned { actor });
}
