//! Puts a client's own actors back to the server's state, and plays the ticks since then again.

use std::collections::BTreeMap;

use super::diff::{self, Gap};
use super::runs::{Replayed, Runs};
use super::{ReplicaClient, local, spawns};
use crate::actor::Actor;
use crate::effect::World;
use crate::event::{EndReason, Event};
use crate::id::{ActorId, RunId};
use crate::replica::rules::{GRACE, in_ticks};
use crate::system::AbilitySystem;
use crate::target::Game;

pub(super) struct Replay {
    until: u64,
    /// The first pending command that has not been performed again.
    next_command: usize,
    /// The actors as the game last saw them, and the events that it had not taken.
    before: BTreeMap<ActorId, Actor>,
    unread: Vec<Event>,
    /// The actors that the game has not seen yet.
    pub(super) appeared: Vec<ActorId>,
}

impl ReplicaClient {
    /// Puts the client's own actors back to the server's state on `tick`.
    pub(super) fn rewind(&mut self, system: &mut AbilitySystem, tick: u64, until: u64) {
        let records = self.received.own.values().map(|view| (view.id, view.record.clone()));
        let records: Vec<_> = records.collect();
        // The `end` hooks of actors that have left their slots must not touch the server's state.
        records.iter().for_each(|&(id, _)| self.vacate(system, id.index(), Some(id)));
        self.prediction.set_clock(system, tick);
        let (mut before, mut appeared) = (BTreeMap::new(), Vec::new());
        self.withdraw_spawns(system, &mut before);
        for (id, record) in records {
            match self.install(system, id, record) {
                Some(old) => _ = before.insert(id, old),
                None => appeared.push(id),
            }
        }
        self.prediction.restart(system);
        // What `end` hooks have just played is no part of the replay.
        self.cues.take_predicted(system, &self.rules);
        self.cues.begin_replay();
        self.hear_messages(system);
        let unread = system.change_world(|world| std::mem::take(&mut world.events).unread);
        self.prediction.replay = Some(Replay { until, next_command: 0, before, unread, appeared });
        system.remote_mut().into_iter().for_each(|(remote, _)| remote.intents.clear());
        system.predicting_mut().into_iter().for_each(|client| client.replaying = true);
    }

    /// Performs the next tick's commands again. Says whether that tick is part of a replay.
    pub(super) fn continue_replay(&mut self, system: &mut AbilitySystem, game: &dyn Game) -> bool {
        let Some(mut replay) = self.prediction.replay.take() else { return false };
        let goes_on = system.tick() < replay.until;
        if goes_on {
            self.apply_tuning(system);
        }
        let (coming, grace) = (system.tick() + 1, in_ticks(GRACE, self.rate));
        while let Some(pending) =
            self.commands.pending.get(replay.next_command).filter(|pending| pending.stamp <= coming)
        {
            replay.next_command += 1;
            if system.predicts(pending.actor) {
                system.perform_stamped(pending.actor, &pending.command, pending.stamp, grace, game);
            }
        }
        self.prediction.replay = Some(replay);
        if goes_on {
            self.stats.replayed_ticks += 1;
        } else {
            self.finish_replay(system);
        }
        goes_on
    }

    /// The game has already seen these ticks' events, so it is told the difference instead.
    fn finish_replay(&mut self, system: &mut AbilitySystem) {
        self.collect(system);
        let Some(Replay { before, unread, mut appeared, .. }) = self.prediction.replay.take()
        else {
            return;
        };
        appeared.retain(|actor| system.contains(*actor) && !before.contains_key(actor));
        let replayed = system.change_world(|World { events, .. }| {
            let mut replayed = Replayed::new();
            for event in std::mem::replace(&mut events.unread, unread) {
                match event {
                    Event::AbilityEnded { run, reason, .. } => _ = replayed.insert(run, reason),
                    // Init is never replayed.
                    Event::InitStateChanged { .. } => events.push(event),
                    _ => {}
                }
            }
            events.mark_handled();
            replayed
        });
        let has_new_timeline = system.predicting_mut().is_some_and(|client| {
            client.replaying = false;
            std::mem::take(&mut client.has_new_timeline)
        });

        let (mut events, mut changes, nothing) = (Vec::new(), Vec::new(), Actor::default());
        for (&actor, old) in &before {
            if !system.contains(actor) {
                spawns::retract(actor, old, &replayed, &mut events);
                continue;
            }
            let gap = Gap::since(old, has_new_timeline);
            changes.push((actor, local::put_back(system, actor, old, gap)));
            diff::explain(system, actor, old, gap, &replayed, &mut events);
        }
        for actor in appeared {
            if self.prediction.spawns.contains(&actor) {
                self.introduce(system, actor);
            }
            changes.push((actor, local::put_back(system, actor, &nothing, Gap::Jump)));
            if let Ok(new) = system.world().actors.get(actor) {
                let (old, gap, replayed) = (&nothing, Gap::Jump, &replayed);
                Runs { actor, old, new, gap, replayed }.started(&mut events);
            }
        }
        announce(system, before, &replayed, events);
        self.starts.forget_ended(system);
        for (actor, changes) in changes {
            local::follow(system, actor, &changes);
            system.wake_waits_on_missing(actor);
            system.reconcile_device(actor, changes.has_died);
            self.cues.review(actor, false);
        }
        // Lasting cues that local abilities have just switched must be known before the review.
        self.collect(system);
    }

    /// The server has loaded or restored, so nothing that was predicted will be confirmed, and keys
    /// may come again. Every run ends, and those that the new state has start afresh. A
    /// [`rewind`](Self::rewind) to the server's new tick follows.
    pub(super) fn forget_timeline(&mut self, system: &mut AbilitySystem) {
        system.end_all_runs(self.prediction.owned.iter().copied(), EndReason::Corrected);
        self.collect(system);
        self.reject_all(system);
        if let Some((remote, _)) = system.remote_mut() {
            (remote.claims, remote.backdating) = Default::default();
        }
        system.predicting_mut().into_iter().for_each(|client| client.has_new_timeline = true);
        self.forget_predicted(system);
    }
}

/// Relays the events of a difference, and calls the `end` hooks that the runs in `before` are owed.
pub(super) fn announce(
    system: &mut AbilitySystem,
    before: BTreeMap<ActorId, Actor>,
    replayed: &Replayed,
    events: Vec<Event>,
) {
    let is_owed = |run: RunId| {
        let old = before.get(&run.actor).and_then(|old| old.abilities.runs.get(run.key.0));
        old.is_some() && !replayed.contains_key(&run)
    };
    let owed = events.iter().filter_map(|event| match *event {
        Event::AbilityEnded { run, reason, .. } if is_owed(run) => Some((run, reason)),
        _ => None,
    });
    let owed: Vec<_> = owed.collect();
    if !owed.is_empty() {
        system.call_end_hooks(before, &owed);
    }
    // A run that was undone may begin again under the same key, and is then told afresh.
    for &(run, _) in owed.iter().filter(|(_, reason)| *reason == EndReason::Corrected) {
        system.forget_messages(|from| from == run);
    }
    system.relay_all(events);
}
