//! Tells a client's game and its local abilities what the server has done.

use std::collections::BTreeMap;

use crate::ability::{AbilitySelector, Group, Listeners, Run};
use crate::actor::Actor;
use crate::cue::CuePhase;
use crate::effect::Record;
use crate::event::{EndReason, Event};
use crate::id::{AbilityRef, ActorId, RunId};
use crate::system::AbilitySystem;

impl AbilitySystem {
    /// Queues an event that the server has reacted to. Only the game and local abilities hear it.
    pub(crate) fn relay(&mut self, event: Event) {
        self.relay_all([event]);
    }

    /// As [`Self::relay`]. What local abilities do in response comes after the last of them.
    pub(crate) fn relay_all(&mut self, events: impl IntoIterator<Item = Event>) {
        self.batch(|system| {
            let first = system.world.events.unread.len();
            system.world.events.unread.extend(events);
            system.world.events.mark_handled();
            for index in first..system.world.events.unread.len() {
                match system.world.events.unread[index] {
                    Event::AbilityStarted { ability, run, .. } => {
                        system.displace_local_runs(ability, run)
                    }
                    Event::Hit { actor, effect, source, .. } => {
                        system.hear_hit(actor, effect, source)
                    }
                    _ => {}
                }
                system.notify(index, Listeners::Local);
            }
        });
        self.trim_queues();
    }

    /// Cancels the local runs that `run` would have cancelled, had it begun here.
    fn displace_local_runs(&mut self, ability: AbilityRef, run: RunId) {
        let own = self.world.abilities(run.actor);
        let grants = own.select(run.actor, AbilitySelector::Ability(ability));
        let Some(grant) = grants.first().and_then(|&grant| self.world.granted(grant)) else {
            return;
        };
        let cancelled = own.cancelled_by(run, grant.key);
        let is_replaced = |other: &Run| {
            grant.def.group != Group::Independent && other.group == Group::ExclusiveReplaceable
        };
        self.cancel_runs(own.runs_where(run.actor, |other| {
            other.def.is_local() && (is_replaced(other) || cancelled.contains(&other.id(run.actor)))
        }));
    }

    /// Lets the messages of the chosen runs be heard again.
    pub(crate) fn forget_messages(&mut self, is_chosen: impl Fn(RunId) -> bool) {
        if let Some(client) = self.predicting_mut() {
            client.posted.retain(|&(run, _), _| !is_chosen(run));
        }
    }

    /// Calls the `end` hooks of runs that a correction has removed, on the `records` that held them.
    /// Their messages, one-off cues, faults and stopped timelines are kept. All else is the server's
    /// to decide.
    pub(crate) fn call_end_hooks(
        &mut self,
        records: BTreeMap<ActorId, Actor>,
        runs: &[(RunId, EndReason)],
    ) {
        self.batch(|system| {
            let (events, cues) = (system.world.events.unread.len(), system.world.cues.len());
            let swap = |(id, record): (ActorId, _)| {
                let actors = &mut system.world.actors;
                (actors.id_at(id.index()).unwrap_or(id), actors.put(id, Some(record)))
            };
            let present: Vec<_> = records.into_iter().map(swap).collect();
            runs.iter().for_each(|&(run, reason)| system.end_run(run, reason));

            let world = &mut system.world;
            for (id, record) in present {
                if record.as_ref().is_none_or(Record::is_proxy) {
                    world.timers.cancel_all(id.index());
                }
                world.actors.put(id, record);
            }
            world.follow_ups.clear();
            world.ordered.clear();
            let is_kept =
                |it: &Event| matches!(it, Event::Fault { .. } | Event::TimelineStopped { .. });
            world.events.unread.extract_if(events.., |event| !is_kept(event)).for_each(drop);
            world.cues.extract_if(cues.., |cue| cue.phase != CuePhase::Executed).for_each(drop);
        });
    }
}
