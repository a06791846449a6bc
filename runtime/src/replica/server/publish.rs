//! Notes, once for all clients, what has changed since the last send.

use super::compose::{Composer, Outgoing, Room};
use super::{ClientId, ReplicaServer, ServerEvent};
use crate::id::ActorId;
use crate::replica::codec::EncodeError;
use crate::replica::rules::{Audience, GRACE, in_ticks};
use crate::system::AbilitySystem;

impl ReplicaServer {
    /// Notes what the tick did. Says whether it is time to send, and if so gets ready to
    /// [`compose`](Self::compose).
    pub(crate) fn after_step(&mut self, system: &mut AbilitySystem) -> bool {
        self.follow(system);
        self.follow_changes(system);
        self.route_refusals(system);
        let since = system.tick().saturating_sub(in_ticks(GRACE, self.rate));
        if let Some((remote, world)) = system.remote_mut() {
            remote.backdating.late.clear();
            remote.claims.prune(since, |actor| world.actors.get(actor).ok());
            remote.backdating.recovered.retain(|_, &mut (tick, _)| tick >= since);
        }
        // Clients keep their predictions for the ticks that the interval divides.
        let interval = in_ticks(self.rules.send_interval, self.rate);
        let is_due = self.tick / interval > self.send;
        if is_due {
            self.send = self.tick / interval;
            self.route_starts(system);
            self.route_happenings(system);
            self.note_changes(system);
        }
        is_due
    }

    fn note_changes(&mut self, system: &mut AbilitySystem) {
        let owned = system.changed_since(self.mark).filter(|it| self.owners.contains_key(it));
        let mut owned: Vec<_> = owned.collect();
        owned.sort_unstable();
        owned.into_iter().for_each(|actor| system.renew_leases(actor));
        let actors = &system.world().actors;
        let mut changed: Vec<u32> = actors.changed_since(self.mark.0).map(|it| it as u32).collect();
        changed.sort_unstable();
        for &slot in &changed {
            let actor = actors.id_at(slot as usize);
            let is_owned = actor.is_some_and(|actor| self.owners.contains_key(&actor));
            self.images.invalidate(slot as usize, actor.is_some(), is_owned);
        }
        // Most clients watch most actors, so those whose changes do not show are left out at once.
        let mut shows = |slot: &u32| {
            actors.id_at(*slot as usize).is_none_or(|actor| {
                let shown = (actor, Audience::Everyone);
                let form = (&self.rules, &self.edition.codec);
                self.images.current(shown, system, form, self.send).changed == self.send
            })
        };
        let is_watched =
            self.relevant_by_default && self.subscribers.values().any(|it| it.is_welcome);
        let shown: Vec<u32> =
            changed.iter().copied().filter(|it| is_watched && shows(it)).collect();
        for subscriber in self.subscribers.values_mut().filter(|it| it.is_welcome) {
            let is_new = std::mem::take(&mut subscriber.is_new);
            subscriber.dirty.extend(&shown);
            if is_new && self.relevant_by_default {
                subscriber.dirty.extend(actors.ids().map(|actor| actor.index() as u32));
            }
            let relevant = (!self.relevant_by_default).then_some(&subscriber.exceptions);
            let named = subscriber.owned.iter().chain(relevant.into_iter().flatten());
            let slots = named.map(|actor| actor.index() as u32);
            subscriber.dirty.extend(slots.filter(|it| is_new || changed.binary_search(it).is_ok()));
            subscriber.dirty.sort();
            subscriber.dirty.dedup();
        }
        self.mark = system.mark();
        self.forget_missing(system);
    }

    /// Adds a client's messages for this send to `out`. Says whether anything had to wait.
    pub(crate) fn compose(
        &mut self,
        system: &AbilitySystem,
        client: ClientId,
        room: Room,
        out: &mut Vec<Outgoing>,
    ) -> bool {
        let shelf_life = self.shelf_life();
        let Some(subscriber) = self.subscribers.get_mut(&client) else { return false };
        let mut composer = Composer {
            system,
            rules: &self.rules,
            codec: &self.edition.codec,
            relevant_by_default: self.relevant_by_default,
            priorities: &self.priorities,
            images: &mut self.images,
            feed: &self.feed,
            tick: self.tick,
            send: self.send,
            shelf_life,
            timeline: self.timeline,
        };
        composer.compose((client, subscriber), room, out)
    }

    /// Call it when every client's messages are made.
    pub(crate) fn end_send(&mut self) {
        self.images.end_send();
        for (actor, error) in std::mem::take(&mut self.images.errors) {
            self.report_unsendable(actor, error);
        }
    }

    pub(super) fn report_unsendable(&mut self, actor: ActorId, error: EncodeError) {
        let event = ServerEvent::Unsendable { actor, error };
        if self.events.back() != Some(&event) {
            self.report(event);
        }
    }
}
