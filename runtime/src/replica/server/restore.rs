//! Takes a server's clients along when the game loads or restores its system.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{ClientId, ReplicaServer, ServerEvent};
use crate::id::ActorId;
use crate::init::Controller;
use crate::replica::happening::Noted;
use crate::system::{AbilitySystem, ChangeMark, Remote, Serving};

/// How many dead actors' relevance is remembered.
const MAX_DEAD: usize = 1 << 16;

/// The clients from which dead actors were hidden, since a load may bring those back.
#[derive(Default)]
pub(super) struct HiddenDead {
    /// Each comes with whether the game hid a spawn itself, and not by hiding its maker.
    clients: BTreeMap<ActorId, BTreeMap<ClientId, bool>>,
    /// Oldest first.
    order: VecDeque<ActorId>,
}

impl HiddenDead {
    pub(super) fn add(&mut self, actor: ActorId, clients: BTreeMap<ClientId, bool>) {
        self.clients.insert(actor, clients);
        self.order.push_back(actor);
        if self.order.len() > MAX_DEAD {
            self.order.pop_front().map(|oldest| self.clients.remove(&oldest));
        }
    }

    pub(super) fn forget(&mut self, client: ClientId) {
        self.clients.values_mut().for_each(|clients| _ = clients.remove(&client));
    }

    fn take(&mut self, actor: ActorId) -> BTreeMap<ClientId, bool> {
        self.clients.remove(&actor).unwrap_or_default()
    }
}

impl ReplicaServer {
    /// Catches up with all that the game has done to the system. Every call that is given the
    /// system begins with this.
    pub(super) fn follow(&mut self, system: &mut AbilitySystem) {
        let stamp = system.serving_mut().map(|serving| serving.stamp);
        let tick = self.timeline.connection_tick(system.tick());
        if stamp == Some(Some(self.stamp)) && tick >= self.tick {
            self.tick = tick;
        } else {
            // A copy of the system has the queues that it had then, and those were sent.
            if stamp != Some(None) {
                Noted::take_all(system, &self.rules);
                self.former_owners.clear();
            }
            self.timeline.since = self.tick + 1;
            self.timeline.offset = system.tick().wrapping_sub(self.tick).cast_signed();
            self.adopt(system);
            self.report(ServerEvent::Restored);
        }
        self.stamp += 1;
        let Some(serving) = system.serving_mut() else { return };
        serving.stamp = Some(self.stamp);
        let births = std::mem::take(&mut serving.births);
        for actor in std::mem::take(&mut serving.replaced) {
            self.reconcile(system, actor);
        }
        self.admit(system, births);
    }

    /// Makes a system whose actors may all be new to this server its authority.
    pub(super) fn adopt(&mut self, system: &mut AbilitySystem) {
        system.change_world(|world| world.secret = Some(self.secret));
        let leased = system.serving_mut().into_iter().flat_map(|serving| &serving.leased);
        let holders = leased.map(|&(holder, _)| holder).chain(self.predicted_spawns.clone());
        for actor in holders.collect::<BTreeSet<_>>() {
            self.stop_predicting(system, actor);
        }
        let mut serving = system.serving_mut().map(std::mem::take).unwrap_or_default();
        serving.owners = self.owners.iter().map(|(&actor, owner)| (actor, owner.0)).collect();
        serving.refusals.clear();
        serving.starts.clear();
        serving.births.clear();
        self.feed = Default::default();
        self.former_owners.clear();
        serving.replaced = system.actors().collect();
        let serving = Some(Serving { stamp: Some(self.stamp), ..serving });
        system.set_remote(Remote {
            patience: Some(self.rules.patience),
            serving,
            ..Remote::default()
        });
        self.images.invalidate_all();
        self.review_all();
        for subscriber in self.subscribers.values_mut() {
            subscriber.unheard.clear();
            subscriber.starts.clear();
        }
        self.forget_missing(system);
    }

    /// Has the next send look at every actor for every client.
    pub(super) fn review_all(&mut self) {
        self.mark = ChangeMark::default();
        for subscriber in self.subscribers.values_mut() {
            subscriber.is_new = true;
            subscriber.dirty.extend(subscriber.slots.in_use());
        }
    }

    /// Gives a record that came from a save or a snapshot the controller and the input that its
    /// present owner has, if it has one. One that was hidden when it died is hidden again.
    fn reconcile(&mut self, system: &mut AbilitySystem, actor: ActorId) {
        self.stop_predicting(system, actor);
        for (client, is_chosen) in self.hidden_dead.take(actor) {
            if is_chosen {
                self.heirs.note_choice(actor, client);
            }
            self.change_relevance(actor, client, false);
        }
        self.follow_maker_again(system, actor);
        let owner = self.owner(actor);
        if owner.is_none() && system.controller(actor) != Ok(Controller::RemotePlayer) {
            return;
        }
        let controller = if owner.is_some() { Controller::RemotePlayer } else { Controller::None };
        system.set_controller(actor, controller).ok();
        self.remove_input_values(system, actor);
        match owner.and_then(|owner| self.subscribers.get(&owner)?.controls.held.get(&actor)) {
            Some(held) => held.impose(system, actor),
            None => {
                system.clear_input(actor);
                self.orphans.push(actor);
            }
        }
    }
}
