//! Passes what has happened on to the clients that it concerns, as notices or through the feed.

use smallvec::SmallVec;

use super::feed::{self, Batch, Shared};
use super::{ClientId, ReplicaServer};
use crate::ability::NetPolicy;
use crate::id::{ActorId, GrantId};
use crate::replica::happening::{Noted, Sight};
use crate::replica::message::{Notice, ServerRefusal};
use crate::replica::reason::Reason;
use crate::replica::rules::{Audience, in_ticks};
use crate::system::{AbilitySystem, Note};
use crate::time::{Span, secs};

/// How long a happening waits for room before it is dropped.
const SHELF_LIFE: Span = secs(1.0);

impl ReplicaServer {
    /// A client learns from a checkpoint's grants which runs the server began. So it is told of a
    /// grant that is revoked, despawned or another's before it has surely seen one.
    pub(super) fn route_starts(&mut self, system: &mut AbilitySystem) {
        let starts = system.serving_mut().map(|serving| std::mem::take(&mut serving.starts));
        for (owner, start) in starts.unwrap_or_default() {
            if let Some(owner) =
                self.subscribers.get_mut(&ClientId(owner)).filter(|it| it.is_welcome)
            {
                let grant = GrantId { actor: start.run.actor, key: start.grant };
                owner.starts.insert(grant, (start.count, self.tick));
            }
        }
        for subscriber in self.subscribers.values_mut() {
            let seen = subscriber.checkpoint.saturating_sub(self.rate.into());
            subscriber.starts.retain(|_, (_, tick)| *tick >= seen);
            let is_gone = |grant: &GrantId, _: &mut _| {
                !subscriber.owned.contains(&grant.actor) || system.world().granted(*grant).is_none()
            };
            for (grant, (count, _)) in subscriber.starts.extract_if(.., is_gone).collect::<Vec<_>>()
            {
                subscriber.notify_if_room(&Notice::Activated(grant, count), &self.edition.codec);
            }
        }
    }

    pub(super) fn route_refusals(&mut self, system: &mut AbilitySystem) {
        let refusals = system.serving_mut().map(|serving| std::mem::take(&mut serving.refusals));
        for (actor, ability, refusal) in refusals.unwrap_or_default() {
            let owner = self.owners.get(&actor).and_then(|owner| self.subscribers.get_mut(owner));
            let Some(owner) = owner.filter(|owner| owner.is_welcome) else { continue };
            let grants = system.world().abilities(actor).select(actor, ability.into()).into_iter();
            let grants = grants.filter_map(|grant| system.world().granted(grant));
            let predicted = grants.filter(|grant| grant.def.net == NetPolicy::Predicted);
            let activations = predicted.map(|grant| (grant.key, grant.activations)).collect();
            let reason = Reason::of(&refusal, ability.0.definition(), &self.rules);
            let refusal =
                ServerRefusal { actor, ability, tick: system.tick(), activations, reason };
            let codec = &self.edition.codec;
            let bytes = codec.encode(&refusal, "Refusal").expect("a refusal holds no game's type");
            owner.notify_if_room(&Notice::Refusal(bytes), codec);
        }
    }

    /// Sends each happening as a notice to those who must have it first, in order or without its
    /// source's amounts, and puts it in the feed for the rest.
    pub(super) fn route_happenings(&mut self, system: &mut AbilitySystem) {
        let (mut batch, mut ordered) = (Batch::new(), 0);
        for noted in Noted::take_all(system, &self.rules) {
            let actor = noted.actor();
            ordered += usize::from(noted.is_ordered());
            let former = noted.is_ordered().then(|| self.former_owner(actor, ordered)).flatten();
            let owner = former.or_else(|| self.owner(actor));
            let mut told: SmallVec<[ClientId; 2]> =
                owner.into_iter().chain(noted.source().and_then(|it| self.owner(it))).collect();
            told.dedup();
            let common = (Audience::Everyone, Some(Audience::Everyone));
            let shared = self.encode(&noted, common);
            if shared.is_some() && (noted.is_ordered() || noted.shows_source()) {
                let is_apart = |client| {
                    let sight = self.sight(client, &noted, owner);
                    sight.is_some_and(|sight| noted.is_ordered() || sight != common)
                };
                let others = self.candidates(&noted).into_iter().filter(|it| !told.contains(it));
                let others: Vec<_> = others.filter(|&client| is_apart(client)).collect();
                told.extend(others);
            }
            for &client in &told {
                let bytes = match self.sight(client, &noted, owner) {
                    Some(sight) if sight == common => shared.clone(),
                    sight => sight.and_then(|sight| self.encode(&noted, sight)),
                };
                bytes.into_iter().for_each(|bytes| self.tell(client, &noted, bytes));
            }
            if let Some(bytes) = shared.filter(|_| !noted.is_ordered()) {
                batch.entry(actor).or_default().push(Shared { told, bytes });
            }
        }
        self.former_owners.clear();
        self.add_to_feed(batch);
    }

    /// The clients that may need a happening as a notice, besides the owners of its actor and source.
    fn candidates(&self, noted: &Noted) -> Vec<ClientId> {
        let exceptions = |actor: Option<ActorId>| {
            actor.and_then(|actor| self.exceptions.get(&actor)).into_iter().flatten().copied()
        };
        match (self.relevant_by_default, noted.is_ordered()) {
            (true, true) => self.subscribers.keys().copied().collect(),
            (true, false) => exceptions(noted.source()).collect(),
            (false, _) => {
                let (actor, owner) = (noted.actor(), self.owner(noted.actor()));
                exceptions(Some(actor)).filter(|&it| Some(it) != owner).chain(owner).collect()
            }
        }
    }

    /// Call it before an actor's owner changes, so that the messages and events so far go to that one.
    pub(super) fn note_former_owner(&mut self, system: &mut AbilitySystem, actor: ActorId) {
        if let Some((owner, serving)) = self.owner(actor).zip(system.serving_mut()) {
            let is_ordered = |it: &&Note| matches!(it, Note::Event { .. } | Note::Message { .. });
            let count = serving.notes.iter().filter(is_ordered).count();
            self.former_owners.entry((actor, count)).or_insert(owner);
        }
    }

    /// The first client to lose an actor after this send's first `count` messages and events.
    fn former_owner(&self, actor: ActorId, count: usize) -> Option<ClientId> {
        self.former_owners.range((actor, count)..=(actor, usize::MAX)).next().map(|(_, &it)| it)
    }

    /// `None` if the client does not see whom it happened to, whose owner was `owner`.
    fn sight(&self, client: ClientId, noted: &Noted, owner: Option<ClientId>) -> Option<Sight> {
        let subscriber = self.subscribers.get(&client).filter(|it| it.is_welcome)?;
        let audience = |actor, owner| match owner == Some(client) {
            true => Some(Audience::Owner),
            false => subscriber.sees(actor, self.relevant_by_default).then_some(Audience::Everyone),
        };
        let of_source =
            noted.source().map_or(Some(Audience::Everyone), |it| audience(it, self.owner(it)));
        Some((audience(noted.actor(), owner)?, of_source))
    }

    fn encode(&mut self, noted: &Noted, sight: Sight) -> Option<Vec<u8>> {
        let encoded = noted.encode(sight, &self.rules, &self.edition.codec);
        encoded.inspect_err(|&error| self.report_unsendable(noted.actor(), error)).ok()?
    }

    fn tell(&mut self, client: ClientId, noted: &Noted, bytes: Vec<u8>) {
        let (actor, codec) = (noted.actor(), &self.edition.codec);
        let Some(subscriber) = self.subscribers.get_mut(&client) else { return };
        let notice = Notice::Happening(actor, bytes);
        if noted.is_ordered() {
            subscriber.notify(&notice, codec);
        } else if !subscriber.notify_if_room(&notice, codec) {
            subscriber.drop_own_happening(codec);
        }
    }

    /// In sends.
    pub(super) fn shelf_life(&self) -> u64 {
        in_ticks(SHELF_LIFE, self.rate).div_ceil(in_ticks(self.rules.send_interval, self.rate))
    }

    fn add_to_feed(&mut self, batch: Batch) {
        let oldest = self.send.saturating_sub(self.shelf_life());
        let expired: Vec<_> =
            std::iter::from_fn(|| self.feed.0.pop_front_if(|(send, _)| *send < oldest)).collect();
        for (&client, subscriber) in self.subscribers.iter_mut().filter(|(_, it)| it.is_welcome) {
            for (send, batch) in &expired {
                for (&actor, _) in subscriber.unheard.iter().filter(|(_, since)| *since <= send) {
                    subscriber.dropped += feed::for_client(batch, actor, client).count() as u64;
                }
            }
            // Only one of the two lists can be long for every client.
            let candidates: Vec<ActorId> = match self.relevant_by_default {
                true => batch.keys().copied().collect(),
                false => subscriber.exceptions.union(&subscriber.owned).copied().collect(),
            };
            for actor in candidates {
                if subscriber.sees(actor, self.relevant_by_default)
                    && feed::for_client(&batch, actor, client).next().is_some()
                {
                    subscriber.unheard.entry(actor).or_insert(self.send);
                }
            }
        }
        self.feed.0.push_back((self.send, batch));
    }
}
