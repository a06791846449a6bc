//! Hands out ticks, checks each prediction against the server, and replays after a wrong one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use super::replay::Replay;
use super::{ClientEvent, ReplicaClient, Stage, Tick, mirror};
use crate::actor::Actor;
use crate::id::ActorId;
use crate::replica::message::{Checkpoint, Departure, Timeline};
use crate::replica::rules::{GRACE, MAX_LEAD, in_ticks};
use crate::system::{AbilitySystem, ChangeMark};
use crate::target::Game;
use crate::tuning::Tuning;

/// The client's own actors on one tick. Ticks share a record that has not changed.
pub(super) type Frame = BTreeMap<ActorId, Arc<Actor>>;

#[derive(Default)]
pub(super) struct Prediction {
    pub(super) owned: BTreeSet<ActorId>,
    /// Those of them that are spawns which the client does not command.
    pub(super) spawns: BTreeSet<ActorId>,
    history: VecDeque<(u64, Frame)>,
    mark: ChangeMark,
    /// The tick that was handed out and has not been recorded.
    open: Option<u64>,
    pub(super) replay: Option<Replay>,
    /// The tick of the latest state that was checked. `None` until the clock has been set.
    checked: Option<u64>,
    pub(super) timeline: Timeline,
    /// How many new ticks have been handed out since none was due.
    caught_up: u64,
    /// Each holds from the step that makes its tick, which is the connection's.
    pub(super) tunings: BTreeMap<u64, Tuning>,
}

impl Prediction {
    pub(super) fn has_begun(&self) -> bool {
        self.checked.is_some()
    }

    fn tuning_on(&self, tick: u64) -> Option<(&u64, &Tuning)> {
        self.tunings.range(..=self.timeline.connection_tick(tick)).next_back()
    }

    /// Sets the clock and the tuning back, or on, to `tick`.
    pub(super) fn set_clock(&self, system: &mut AbilitySystem, tick: u64) {
        system.change_world(|world| {
            world.reset_clock(tick);
            if let Some((_, tuning)) = self.tuning_on(tick) {
                world.tuning = tuning.clone();
            }
        });
    }

    /// Makes the present the only frame.
    pub(super) fn restart(&mut self, system: &mut AbilitySystem) {
        self.history.clear();
        self.record(system);
    }

    fn record(&mut self, system: &mut AbilitySystem) {
        let changed: BTreeSet<ActorId> = system.changed_since(self.mark).collect();
        let last = self.history.back().map(|(_, frame)| frame);
        let records = self.owned.iter().filter_map(|&actor| {
            let present = system.world().actors.get(actor).ok()?;
            let record = match last.and_then(|frame| frame.get(&actor)) {
                Some(same) if !changed.contains(&actor) => Arc::clone(same),
                _ => Arc::new(present.clone()),
            };
            Some((actor, record))
        });
        self.history.push_back((system.tick(), records.collect()));
        self.mark = system.mark();
    }

    pub(super) fn frame(&self, tick: u64) -> Option<&Frame> {
        self.history.iter().find(|(recorded, _)| *recorded == tick).map(|(_, frame)| frame)
    }
}

impl ReplicaClient {
    /// The next tick to simulate. `target` is the connection's tick to have simulated by now.
    pub(crate) fn next_tick(
        &mut self,
        system: &mut AbilitySystem,
        game: &dyn Game,
        target: Option<u64>,
    ) -> Option<Tick> {
        self.follow_spawns(system);
        if self.prediction.open.take() == Some(system.tick()) {
            // Checkpoints are made only on the ticks that the interval divides.
            let tick = self.prediction.timeline.connection_tick(system.tick());
            if tick.is_multiple_of(in_ticks(self.rules.send_interval, self.rate)) {
                self.prediction.record(system);
            }
            system.remote_mut().into_iter().for_each(|(remote, _)| remote.backdating.late.clear());
        }
        self.collect(system);
        if self.prediction.replay.is_none() {
            if self.stage != Stage::Playing {
                return None;
            }
            self.apply_server_state(system);
        }
        let replay = self.continue_replay(system, game);
        if !replay {
            self.show(system);
            let target = self.reachable(target);
            if let Some(target) = target {
                self.set_lags(system, target.max(system.tick()));
            }
            if !self.is_behind(system, target) {
                self.prediction.caught_up = 0;
                return None;
            }
            self.prediction.caught_up += 1;
            self.apply_tuning(system);
        }
        self.prediction.open = Some(system.tick() + 1);
        self.prediction.open.map(|number| Tick { number, replay })
    }

    /// The system's tick to have simulated by now, once the clock has been set.
    fn reachable(&self, target: Option<u64>) -> Option<u64> {
        let limit = self.inbox.tick + in_ticks(MAX_LEAD, self.rate);
        let target = target.filter(|_| self.prediction.has_begun())?;
        Some(self.prediction.timeline.system_tick(target.min(limit)))
    }

    /// However far away a false tick in a datagram is, one frame catches up only so much. A tick of
    /// other content waits for the server's patched state.
    fn is_behind(&self, system: &AbilitySystem, target: Option<u64>) -> bool {
        let Prediction { caught_up, timeline, .. } = self.prediction;
        let coming = timeline.connection_tick(system.tick() + 1);
        caught_up < 4 * in_ticks(MAX_LEAD, self.rate)
            && target.is_some_and(|it| system.tick() < it)
            && self.editions.lacked_by(system, coming).is_none()
    }

    /// Takes what the system has noted since the last call.
    pub(super) fn collect(&mut self, system: &mut AbilitySystem) {
        self.follow_spawns(system);
        self.cues.take_predicted(system, &self.rules);
        let Some(client) = system.predicting_mut() else { return };
        let (journal, starts) =
            (std::mem::take(&mut client.journal), std::mem::take(&mut client.starts));
        self.starts.track(starts);
        // A command is read back as it is encoded, and may name loaded definitions.
        system.world().catalog.scope(|| {
            for (stamp, actor, command) in journal {
                self.command(stamp, actor, command);
            }
            if !system.is_replaying() {
                self.submit_deferred(system.tick() + 1);
            }
        });
    }

    fn apply_server_state(&mut self, system: &mut AbilitySystem) {
        if let Some((remote, _)) = system.remote_mut() {
            remote.patience = Some(self.rules.patience);
        }
        for slot in self.received.decode(&self.editions) {
            self.report(ClientEvent::Unreadable { index: slot as usize });
        }
        self.mirror_others(system);
        self.handle_refusals(system);
        if let Some((tick, checkpoint)) = self.inbox.take_checkpoint() {
            self.check(system, tick, checkpoint);
        }
        if let Some(client) = system.predicting_mut() {
            client.seen = self.seen_tick();
        }
        // A checkpoint that takes longer than this to come is replayed from, without a comparison.
        let oldest = system.tick().saturating_sub(2 * in_ticks(MAX_LEAD, self.rate));
        while self.prediction.history.pop_front_if(|(tick, _)| *tick < oldest).is_some() {}
    }

    /// Moves all that is counted in the system's ticks to the server's new timeline. Returns what
    /// the present tick is there.
    fn change_timeline(&mut self, system: &mut AbilitySystem, new: Timeline) -> u64 {
        let old = std::mem::replace(&mut self.prediction.timeline, new);
        let moved = |tick: u64| new.system_tick(old.connection_tick(tick));
        self.commands.pending.iter_mut().for_each(|pending| pending.stamp = moved(pending.stamp));
        self.prediction.history.clear();
        if self.prediction.checked.take().is_some() {
            self.forget_timeline(system);
            self.report(ClientEvent::Restored);
        }
        moved(system.tick())
    }

    fn check(&mut self, system: &mut AbilitySystem, tick: u64, checkpoint: Checkpoint) {
        let (grace, was_running) = (in_ticks(GRACE, self.rate), self.prediction.checked.is_some());
        let tick = checkpoint.timeline.system_tick(tick);
        let present = match checkpoint.timeline == self.prediction.timeline {
            true => system.tick(),
            false => self.change_timeline(system, checkpoint.timeline),
        };
        self.commands.forget(checkpoint.performed);
        // Skip a state that lacks a late command: it is about to change, and would cause two
        // corrections.
        let awaits_command = self.commands.awaited() <= tick;
        let is_skipped = |checked| tick <= checked || awaits_command && tick < checked + grace;
        if self.prediction.checked.is_some_and(is_skipped) {
            return;
        }
        self.prediction.checked = Some(tick);
        self.confirm_starts(system, tick);
        self.forget_before(system, tick, grace);

        let mut own = self.received.own.values();
        if own.any(|view| view.record.check_clocks(tick, self.rate).is_err()) {
            return self.end(ClientEvent::Lost { reason: Departure::Misbehaved });
        }
        if self.take_edition(system, checkpoint.timeline.connection_tick(tick)) {
            self.prediction.history.clear();
        }
        let frame = self.prediction.frame(tick);
        match frame.and_then(|frame| self.received.agrees_with(frame, &self.rules)) {
            Some(true) => self.stats.agreed_tick = tick,
            wrong => {
                if wrong.is_some() {
                    self.stats.corrections += 1;
                    self.report(ClientEvent::Corrected { tick });
                }
                self.rewind(system, tick, if was_running { present.max(tick) } else { tick });
            }
        }
        for view in self.received.own.values() {
            // A spawn that is predicted to have gone since.
            if !system.contains(view.id) {
                continue;
            }
            mirror::set_foreign_cues(system, view.id, &view.cues);
            view.activity.install(system, view.id);
            self.cues.review(view.id, false);
        }
    }

    fn forget_before(&mut self, system: &mut AbilitySystem, tick: u64, grace: u64) {
        let prediction = &mut self.prediction;
        while prediction.history.pop_front_if(|(recorded, _)| *recorded < tick).is_some() {}
        if let Some((&current, _)) = prediction.tuning_on(tick) {
            prediction.tunings = prediction.tunings.split_off(&current);
        }
        let Some((remote, _)) = system.remote_mut() else { return };
        let since = self.commands.awaited().min(tick).saturating_sub(grace);
        remote.claims.prune(since, |actor| self.received.own_record(actor));
    }

    pub(super) fn apply_tuning(&self, system: &mut AbilitySystem) {
        if let Some((_, tuning)) = self.prediction.tuning_on(system.tick() + 1)
            && tuning != system.tuning()
        {
            system.install_tuning(tuning.clone());
        }
    }

    fn show(&mut self, system: &mut AbilitySystem) {
        self.stats.lead = system.tick().saturating_sub(self.server_tick());
        let confirmed_up_to = self.prediction.checked.unwrap_or(0).min(self.commands.awaited());
        let confirmed_up_to =
            confirmed_up_to.min(self.prediction.timeline.system_tick(self.inbox.heard_through));
        let settled = confirmed_up_to.saturating_sub(2 * in_ticks(GRACE, self.rate));
        self.cues.show(system, &self.rules);
        self.hear_happenings(system);
        self.cues.settle(system, settled, std::mem::take(&mut self.inbox.some_dropped));
    }
}
