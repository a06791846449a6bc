//! Gives the game what has happened on the server, less what it has had from prediction.

use super::ReplicaClient;
use crate::event::Event;
use crate::id::{ActorId, RunId};
use crate::replica::activity;
use crate::replica::happening::{Happening, Ordered};
use crate::replica::rules::{MAX_LEAD, in_ticks};
use crate::system::{AbilitySystem, Emitted};
use crate::trigger::GameplayEvent;

pub(super) struct Arrived {
    /// The connection's tick of its send.
    pub(super) tick: u64,
    pub(super) actor: ActorId,
    /// All that concerns the client's own actors is, even before it knows that they are its own.
    pub(super) is_notice: bool,
    pub(super) happening: Happening,
}

impl ReplicaClient {
    /// Call it once the state that came with them is in the system, and never during a replay.
    pub(super) fn hear_happenings(&mut self, system: &mut AbilitySystem) {
        activity::announce(system);
        self.hear(system, |_| true);
        if let Some(client) = system.predicting_mut() {
            let settled = self.cues.settled();
            client.events.retain(|&(tick, ..)| tick >= settled);
            // After a correction, a script may send a message much later than was predicted.
            let long_ago = settled.saturating_sub(in_ticks(MAX_LEAD, self.rate));
            client.posted.retain(|_, posted| *posted >= long_ago);
        }
    }

    /// The server has loaded or restored, so keys and ticks may come again.
    pub(super) fn forget_predicted(&mut self, system: &mut AbilitySystem) {
        self.cues.forget_played();
        if let Some(client) = system.predicting_mut() {
            client.events.clear();
            client.posted.clear();
        }
    }

    /// Call it before a replay, whose scripts may send the messages that come after these.
    pub(super) fn hear_messages(&mut self, system: &mut AbilitySystem) {
        self.hear(system, |it| matches!(it, Happening::Ordered(Ordered::Message { .. })));
    }

    fn hear(&mut self, system: &mut AbilitySystem, is_chosen: impl Fn(&Happening) -> bool) {
        let timeline = self.prediction.timeline;
        // A notice waits for the client to reach its tick, since it may predict the same on its way.
        let reached = self.prediction.has_begun().then(|| timeline.connection_tick(system.tick()));
        let is_due = |it: &mut Arrived| {
            is_chosen(&it.happening) && (!it.is_notice || Some(it.tick) <= reached)
        };
        let due: Vec<_> = self.happenings.extract_if(.., is_due).collect();
        // A load has undone the earlier ones.
        for Arrived { tick, actor, is_notice, happening } in
            due.into_iter().filter(|it| it.tick >= timeline.since)
        {
            let tick = timeline.system_tick(tick);
            match happening {
                Happening::Cue(cue) => self.cues.hear(system, cue, is_notice),
                Happening::Hit(hit, cue) => {
                    cue.into_iter().for_each(|cue| self.cues.hear(system, cue, is_notice));
                    system.relay(hit.event(actor));
                }
                Happening::Ordered(Ordered::Event(event)) => hear_event(system, tick, actor, event),
                Happening::Ordered(Ordered::Message { run, ordinal, message }) => {
                    let message = Emitted { actor, key: run.child(ordinal.into()), message };
                    system.post_arrived(RunId { actor, key: run }, message);
                }
            }
        }
    }
}

/// Relays an event that the server sent on the tick `sent`, unless it answers to a predicted one.
fn hear_event(system: &mut AbilitySystem, sent: u64, actor: ActorId, event: GameplayEvent) {
    let Some(client) = system.predicting_mut() else { return };
    let name = |it: &GameplayEvent| (it.tag(), it.instigator(), it.target());
    let alike = || {
        let all = client.events.iter().enumerate();
        all.filter(|(_, (_, to, predicted))| *to == actor && name(predicted) == name(&event))
    };
    // A prediction with the wrong magnitude still counts, if the server had reached its tick.
    let same = alike().find(|(_, (.., predicted))| predicted.magnitude() == event.magnitude());
    if let Some((at, _)) = same.or_else(|| alike().find(|(_, (tick, ..))| *tick <= sent)) {
        client.events.remove(at);
        return;
    }
    system.relay(Event::Gameplay { actor, event });
}
