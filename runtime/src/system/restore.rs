//! Puts whole records and clocks into a system: from a snapshot, a save or the network.

use super::AbilitySystem;
use super::features::Features;
use super::step::Agenda;
use crate::ability::Run;
use crate::ability::listen::Topic;
#[cfg(any(feature = "net", feature = "save"))]
use crate::actor::Actor;
use crate::effect::Input;
use crate::id::ActorId;
use crate::store::{Watchers, Wheel};
use crate::tuning::Tuning;

/// A copy of the state that belongs to no one actor.
pub(crate) struct Globals {
    pub(crate) rate: u32,
    pub(crate) seed: u64,
    secret: u64,
    pub(crate) tuning: Tuning,
    pub(crate) features: Features,
    timers: Wheel,
    agenda: Agenda,
    followers: Watchers<Input>,
    listeners: Watchers<Topic>,
}

clone_in_place!(Globals {
    rate,
    seed,
    secret,
    tuning,
    features,
    timers,
    agenda,
    followers,
    listeners
});

impl Default for Globals {
    fn default() -> Self {
        let (tuning, features, agenda, followers, listeners) = Default::default();
        Self {
            rate: 0,
            seed: 0,
            secret: 0,
            tuning,
            features,
            timers: Wheel::new(0),
            agenda,
            followers,
            listeners,
        }
    }
}

impl AbilitySystem {
    pub(crate) fn copy_globals(&self, copy: &mut Globals) {
        (copy.rate, copy.seed, copy.secret) = (self.world.rate, self.seed, self.secret);
        copy.tuning.clone_from(&self.world.tuning);
        copy.features.clone_from(&self.features);
        copy.timers.clone_from(&self.world.timers);
        copy.agenda.clone_from(&self.agenda);
        copy.followers.clone_from(&self.world.followers);
        copy.listeners.clone_from(&self.listeners);
    }

    pub(crate) fn restore_globals(&mut self, tick: u64, copy: &Globals) {
        self.note_restore();
        (self.world.tick, self.world.rate) = (tick, copy.rate);
        (self.seed, self.secret) = (copy.seed, copy.secret);
        self.world.tuning.clone_from(&copy.tuning);
        self.features.clone_from(&copy.features);
        self.world.timers.clone_from(&copy.timers);
        self.agenda.clone_from(&copy.agenda);
        self.world.followers.clone_from(&copy.followers);
        self.listeners.clone_from(&copy.listeners);
    }

    /// Drops every actor and all that is unread, for a save to take their place. A save with no
    /// secret leaves the game's.
    #[cfg(feature = "save")]
    pub(crate) fn clear(&mut self, tick: u64, seed: u64, secret: u64) {
        self.note_restore();
        self.world.actors.forget_from(0);
        self.world.reset_clock(tick);
        (self.world.followers, self.listeners) = Default::default();
        (self.agenda, self.messages, self.features) = Default::default();
        (self.seed, self.secret) = (seed, if secret == 0 { self.secret } else { secret });
        self.take_events(&mut Vec::new());
        self.take_cues(&mut Vec::new());
    }

    /// Makes `record` the actor `id`, whatever its slot held. It sends no events.
    #[cfg(any(feature = "net", feature = "save"))]
    pub(crate) fn install(&mut self, id: ActorId, mut record: Actor) {
        record.body.attributes.share_layout(&mut self.world.layouts);
        self.world.actors.put(id, Some(record));
        self.reindex(id);
    }

    /// Enters an actor whose record was overwritten in every queue and index that needs it.
    pub(crate) fn reindex(&mut self, id: ActorId) {
        self.serving_mut().into_iter().for_each(|server| server.replaced.push(id));
        let Ok(record) = self.world.actors.get(id) else { return };
        self.world.timers.schedule(id.index(), record.next_due(self.world.tick));
        if record.is_woken() {
            self.agenda.woken.add(id.index());
        }
        if record.input.needs_pass() {
            self.agenda.input.add(id.index());
        }
        let topics = record.abilities.runs.iter().flat_map(Run::topics);
        for (about, topic) in topics.filter(|&(about, _)| about != id) {
            self.listeners.add(about.index(), topic, id.index());
        }
        self.world.watch_all_inputs(id);
    }

    /// Wakes the runs that wait on an actor which is not there, as its despawning would have.
    pub(crate) fn wake_waits_on_missing(&mut self, id: ActorId) {
        let is_stuck = |run: &Run| run.topics().any(|(other, _)| !self.contains(other));
        let stuck = self.world.abilities(id).runs_where(id, is_stuck);
        stuck.into_iter().for_each(|run| _ = self.lend(id, |caster| caster.wake(run.key)));
    }
}
