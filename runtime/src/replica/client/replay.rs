//! Puts a client's own actors back to the server's state, and plays the ticks since then again.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::{ReplicaClient, diff};
use crate::actor::Actor;
use crate::effect::World;
use crate::event::Event;
use crate::id::ActorId;
use crate::replica::rules::{GRACE, in_ticks};
use crate::replica::view::merge_local_abilities;
use crate::system::AbilitySystem;
use crate::target::Game;

pub(super) struct Replay {
    until: u64,
    /// The first pending command that has not been performed again.
    next_command: usize,
    /// The actors as the game last saw them, and the events that it had not taken.
    before: BTreeMap<ActorId, Actor>,
    unread: Vec<Event>,
}

impl ReplicaClient {
    /// Puts the client's own actors back to the server's state on `tick`.
    pub(super) fn rewind(&mut self, system: &mut AbilitySystem, tick: u64, until: u64) {
        let views: Vec<_> = self.received.own.values().cloned().collect();
        let frame = self.prediction.frame(tick).cloned().unwrap_or_default();
        self.prediction.set_clock(system, tick);
        let mut before = BTreeMap::new();
        for mut view in views {
            let is_owned = self.prediction.owned.contains(&view.id);
            let present = system.world().actors.get(view.id).ok().filter(|_| is_owned);
            let plain = view.record.clone();
            merge_local_abilities(
                &mut view.record,
                frame.get(&view.id).map(Arc::as_ref).or(present),
            );
            let record = if view.record.rebuild().is_ok() { view.record } else { plain };
            before.extend(self.install(system, view.id, record).map(|old| (view.id, old)));
        }
        self.prediction.restart(system);
        self.cues.begin_replay(tick);
        let unread = system.change_world(|world| std::mem::take(&mut world.events).unread);
        self.prediction.replay = Some(Replay { until, next_command: 0, before, unread });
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
        if goes_on {
            self.stats.replayed_ticks += 1;
            self.prediction.replay = Some(replay);
            return true;
        }

        self.collect(system);
        // The game has already seen these ticks' events, so drop them and emit the difference
        // instead. Init events are kept, since init is never replayed.
        system.change_world(|World { events, .. }| {
            let happened = std::mem::replace(&mut events.unread, replay.unread).into_iter();
            events
                .unread
                .extend(happened.filter(|it| matches!(it, Event::InitStateChanged { .. })));
            events.mark_handled();
        });
        for (actor, old) in &replay.before {
            diff::emit_events(system, *actor, old);
            self.cues.review(*actor, false);
        }
        system.predicting_mut().into_iter().for_each(|client| client.replaying = false);
        false
    }

    /// The server has loaded or restored, so nothing that was predicted will be confirmed, and keys
    /// may come again. A [`rewind`](Self::rewind) to the server's new tick follows.
    pub(super) fn forget_timeline(&mut self, system: &mut AbilitySystem) {
        self.starts = Default::default();
        if let Some((remote, _)) = system.remote_mut() {
            (remote.claims, remote.backdating) = Default::default();
        }
        system.predicting_mut().into_iter().for_each(|client| client.posted.clear());
    }
}
