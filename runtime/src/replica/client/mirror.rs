//! Puts the server's records into the client's system.

use super::diff::{self, Gap};
use super::predict::Prediction;
use super::runs::{self, Replayed};
use super::{ClientEvent, ReplicaClient, replay};
use crate::actor::Actor;
use crate::cue::{Cue, CuePhase};
use crate::event::{EndReason, Event};
use crate::id::{ActorId, RunId};
use crate::init::Role;
use crate::replica::view::{View, is_same};
use crate::system::AbilitySystem;

/// Empties a system, and returns the cues that the game must still be given.
pub(super) fn clear(system: &mut AbilitySystem) -> Vec<Cue> {
    let mut cues = Vec::new();
    system.predicting_mut().into_iter().for_each(|client| client.replaying = false);
    system.take_cues(&mut cues);
    cues.append(system.cues_mut());
    let actors: Vec<_> = system.actors().collect();
    for &actor in &actors {
        system.active_cues(actor).for_each(|cue| cue.play(&[CuePhase::Removed], &mut cues));
    }
    actors.into_iter().for_each(|actor| remove(system, actor));
    system.change_world(|world| {
        world.cues.clear();
        world.actors.forget_from(0);
        world.reset_clock(world.tick);
    });
    cues
}

fn remove(system: &mut AbilitySystem, actor: ActorId) {
    if let Ok(record) = system.world().actors.get(actor)
        && record.role != Role::Proxy
    {
        let on_server =
            runs::open(record).filter(|(key, _)| record.abilities.runs.get(key.0).is_none());
        let ends = on_server.map(|(key, grant)| {
            let (ability, run) = (grant.def.ability, RunId { actor, key });
            Event::AbilityEnded { actor, ability, run, reason: EndReason::Despawned }
        });
        system.relay_all(ends.collect::<Vec<_>>());
        system.despawn(actor).ok();
    } else {
        system.change_world(|world| world.actors.remove(actor));
        system.relay(Event::Despawned { actor });
    }
    system.change_world(|world| world.timers.cancel_all(actor.index()));
    forget(system, actor);
}

pub(super) fn forget(system: &mut AbilitySystem, actor: ActorId) {
    if let Some(client) = system.predicting_mut() {
        client.devices.remove(&actor);
        client.foreign_cues.remove(&actor);
        client.shown.remove(&actor);
    }
}

pub(super) fn set_foreign_cues(system: &mut AbilitySystem, actor: ActorId, cues: &[Cue]) {
    if let Some(client) = system.predicting_mut() {
        client.foreign_cues.insert(
            actor,
            cues.iter().map(|&cue| Cue { actor, phase: CuePhase::Active, ..cue }).collect(),
        );
    }
}

impl ReplicaClient {
    /// Shows the server's state of the actors that are only watched, wherever news has come or
    /// this machine has changed one.
    pub(super) fn mirror_others(&mut self, system: &mut AbilitySystem) {
        let actors = &system.world().actors;
        for slot in actors.changed_since(self.mirrored.0) {
            if actors.id_at(slot).is_some_and(|it| self.prediction.owned.contains(&it)) {
                continue;
            }
            let Some(view) = self.received.given(slot as u32) else { continue };
            // A record also counts as changed when its init moves on, or when a call has no effect.
            let here = actors.get(view.id);
            if !here.is_ok_and(|here| is_same(view.id, here, &view.record, &self.rules)) {
                self.received.arrived.insert(slot as u32, Some(view));
            }
        }
        for (slot, view) in std::mem::take(&mut self.received.arrived) {
            self.mirror_other(system, slot, view);
        }
        self.mirrored = system.mark();
    }

    /// Shows the latest state of a slot that the client does not own.
    fn mirror_other(&mut self, system: &mut AbilitySystem, slot: u32, view: Option<View>) {
        let Some(View { id, record, cues, activity, .. }) = view else {
            // The next replay decides on a predicted spawn, which may be newer than this news.
            let present = system.world().actors.id_at(slot as usize);
            let predicted = present.filter(|it| self.prediction.spawns.contains(it));
            return self.vacate(system, slot as usize, predicted);
        };
        if let Some(old) = self.install(system, id, record) {
            let (mut events, replayed) = (Vec::new(), Replayed::new());
            diff::explain(system, id, &old, Gap::Jump, &replayed, &mut events);
            if old.role == Role::Owner {
                // The server goes on with the runs, so the messages that were predicted must not be
                // heard again, and those of the `end` hooks must not be taken for the server's.
                let posted = system.predicting_mut().map(|it| std::mem::take(&mut it.posted));
                replay::announce(system, [(id, old)].into(), &replayed, events);
                if let Some((client, posted)) = system.predicting_mut().zip(posted) {
                    client.posted = posted;
                }
                system.reconcile_device(id, false);
            } else {
                system.relay_all(events);
            }
        }
        set_foreign_cues(system, id, &cues);
        activity.install(system, id);
    }

    /// Despawns the actor in a slot, unless it is `except`.
    pub(super) fn vacate(
        &mut self,
        system: &mut AbilitySystem,
        slot: usize,
        except: Option<ActorId>,
    ) {
        if let Some(old) = system.world().actors.id_at(slot).filter(|&old| Some(old) != except) {
            self.prediction.owned.remove(&old);
            self.prediction.spawns.remove(&old);
            self.cues.review(old, false);
            remove(system, old);
        }
    }

    /// Replaces an actor's record, keeping its init, and returns the old one if it was there.
    pub(super) fn install(
        &mut self,
        system: &mut AbilitySystem,
        id: ActorId,
        mut record: Actor,
    ) -> Option<Actor> {
        self.vacate(system, id.index(), Some(id));
        let mut old = system.change_world(|world| world.actors.put(id, None));
        if let Some(old) = &mut old {
            record.init = std::mem::take(&mut old.init);
            let has_died = record.deaths != old.deaths;
            record.init.used_mut().into_iter().filter(|_| has_died).for_each(|init| init.restart());
        }
        self.cues.review(id, old.is_none());
        self.arrived_spawns.extend(record.origin().map(|_| id));

        let is_owned = record.role == Role::Owner;
        let is_spawn = is_owned && record.is_unmanned();
        let Prediction { owned, spawns, .. } = &mut self.prediction;
        let was_commanded = owned.remove(&id) & !spawns.remove(&id);
        owned.extend(is_owned.then_some(id));
        spawns.extend(is_spawn.then_some(id));
        let is_commanded = is_owned && !is_spawn;
        if is_commanded && !was_commanded {
            // If it was this client's a moment ago, the runs that the server never began will begin
            // afresh under the same keys.
            let begun: Vec<_> = record.abilities.runs.iter().map(|run| run.key).collect();
            system.forget_messages(|run| run.actor == id && !begun.contains(&run.key));
        }
        if is_owned {
            system.install(id, record);
        } else {
            // Only the server advances this actor, so its timers are not scheduled.
            system.change_world(|world| {
                world.actors.put(id, Some(record));
                world.timers.cancel_all(id.index());
            });
        }
        // A replay may despawn a predicted spawn again, so the game hears of that afterwards.
        if old.is_none() && !is_spawn {
            self.introduce(system, id);
        }
        match (was_commanded, is_commanded) {
            (false, true) => self.report(ClientEvent::Gained { actor: id }),
            (true, false) => self.report(ClientEvent::Yielded { actor: id }),
            _ => {}
        }
        system.wake_init(id);
        if old.is_none() {
            system.wake_watchers(id, |def| def.is_local());
        }
        old
    }
}
