//! The authority: who owns and sees each actor, what each client is sent, and what it may do.

mod commands;
mod compose;
mod event;
mod feed;
mod images;
mod plans;
mod publish;
mod restore;
mod route;
mod spawns;
mod subscriber;
mod tracked;
mod updates;

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use commands::InputCheck;
pub(crate) use commands::Verdict;
pub(crate) use compose::{Lane, Outgoing, Receipt, Room};
pub use event::{ClientId, ServerEvent};
use subscriber::Subscriber;

use super::codec::Codec;
use super::edition::Edition;
use super::manifest::Manifest;
use super::message::{Departure, Notice, Timeline};
use super::rules::{Rules, in_ticks};
use crate::id::data::Data;
use crate::id::{ActorId, GameData, StaleActor};
use crate::init::Controller;
use crate::random::Secret;
use crate::system::{AbilitySystem, ChangeMark};
use crate::time::Span;

const MAX_UNREAD: usize = 1 << 20;

pub(crate) struct ReplicaServer {
    pub(crate) rules: Rules,
    /// Requests use the build's names alone, since a client's content may be older.
    build: Codec,
    edition: Edition,
    relevant_by_default: bool,
    max_rewind: Span,
    secret: Secret,
    pub(crate) rate: u32,
    /// The connections' clock. It counts the system's steps, and no load moves it.
    pub(crate) tick: u64,
    /// The number of the latest send: its tick, divided by the interval.
    send: u64,
    timeline: Timeline,
    /// How many calls it has been given the system for.
    stamp: u64,
    mark: ChangeMark,
    subscribers: BTreeMap<ClientId, Subscriber>,
    owners: BTreeMap<ActorId, ClientId>,
    /// Those of the owned actors that their clients predict and do not command.
    predicted_spawns: BTreeSet<ActorId>,
    /// Who has lost an actor since the last send, and after how many messages and events.
    former_owners: BTreeMap<(ActorId, usize), ClientId>,
    /// For an actor, the clients to which its relevance is not the default, connected or not.
    exceptions: BTreeMap<ActorId, BTreeSet<ClientId>>,
    /// What is hidden from whom, with the relevance that it has once it is not.
    hidden: BTreeMap<(ActorId, ClientId), bool>,
    heirs: spawns::Heirs,
    hidden_dead: restore::HiddenDead,
    priorities: BTreeMap<ActorId, f32>,
    inputs: BTreeMap<&'static str, InputCheck>,
    /// Loaded actors that may hold an absent player's input, of types that are not yet accepted.
    orphans: Vec<ActorId>,
    images: images::Images,
    feed: feed::Feed,
    plans: plans::Plans,
    pub(crate) events: VecDeque<ServerEvent>,
}

/// How far a client is behind.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arrears {
    pub(crate) checkpoint_age: u64,
    pub(crate) waiting_actors: usize,
    pub(crate) dropped: u64,
}

impl ReplicaServer {
    pub(crate) fn new(
        system: &mut AbilitySystem,
        secret: Secret,
        (rules, build): (Rules, Codec),
        relevant_by_default: bool,
        max_rewind: Span,
    ) -> Self {
        let mut server = Self {
            send: system.tick() / in_ticks(rules.send_interval, system.tick_rate()),
            rules,
            edition: Edition::new(system.world().catalog.clone(), &build),
            build,
            relevant_by_default,
            max_rewind,
            secret,
            rate: system.tick_rate(),
            tick: system.tick(),
            timeline: Timeline::default(),
            stamp: 0,
            mark: ChangeMark::default(),
            subscribers: BTreeMap::new(),
            owners: BTreeMap::new(),
            predicted_spawns: BTreeSet::new(),
            former_owners: BTreeMap::new(),
            exceptions: BTreeMap::new(),
            hidden: BTreeMap::new(),
            heirs: spawns::Heirs::default(),
            hidden_dead: restore::HiddenDead::default(),
            priorities: BTreeMap::new(),
            inputs: BTreeMap::new(),
            orphans: Vec::new(),
            images: images::Images::default(),
            feed: feed::Feed::default(),
            plans: plans::Plans::new(system),
            events: VecDeque::new(),
        };
        server.adopt(system);
        server.follow(system);
        server
    }

    pub(crate) fn report(&mut self, event: ServerEvent) {
        if self.events.len() == MAX_UNREAD {
            self.events.pop_front();
        }
        self.events.push_back(event);
    }

    pub(crate) fn accept_input<T: GameData>(
        &mut self,
        check: impl Fn(&mut T) -> bool + Send + Sync + 'static,
    ) {
        let read = move |codec: &Codec, bytes: &[u8]| {
            let mut value = codec.decode::<T>(bytes)?;
            check(&mut value).then(|| Data::new(value))
        };
        self.inputs.insert(T::NAME, Box::new(read));
    }

    /// Call it before any of the coming tick's requests is performed.
    pub(crate) fn before_step(&mut self, system: &mut AbilitySystem) {
        self.follow(system);
        for actor in std::mem::take(&mut self.orphans) {
            self.remove_input_values(system, actor);
        }
        self.carry_out_plans(system);
    }

    /// Begins to keep track of a client, which is sent nothing until it is welcomed or refused.
    pub(crate) fn add(&mut self, client: ClientId) {
        let mut subscriber = Subscriber::default();
        let owned = self.owners.iter().filter(|(_, owner)| **owner == client);
        subscriber.owned.extend(owned.map(|(&actor, _)| actor));
        subscriber.exceptions.extend(self.exceptions_for(client));
        self.subscribers.insert(client, subscriber);
    }

    /// `files` is the hash of the files of the client's own content.
    pub(crate) fn welcome(&mut self, client: ClientId, files: Option<u64>, datagram_size: u16) {
        let Some(subscriber) = self.subscribers.get_mut(&client) else { return };
        (subscriber.is_welcome, subscriber.is_new, subscriber.checkpoint) = (true, true, self.tick);
        self.brief(client, files, datagram_size);
        self.report(ServerEvent::Joined { client });
    }

    /// Tells a client of another build what this one declares.
    pub(crate) fn refuse(&mut self, client: ClientId, manifest: Manifest) {
        if let Some(subscriber) = self.subscribers.get_mut(&client) {
            subscriber.notify(&Notice::Refused(manifest), &Codec::default());
        }
    }

    pub(crate) fn remove(
        &mut self,
        system: &mut AbilitySystem,
        client: ClientId,
        reason: Departure,
    ) {
        self.follow(system);
        if let Some(subscriber) = self.subscribers.remove(&client) {
            subscriber.owned.iter().for_each(|&actor| self.release_input(system, actor));
            self.report(ServerEvent::Left { client, reason });
        }
    }

    /// The client has the whole of a message.
    pub(crate) fn acknowledge(&mut self, client: ClientId, receipt: Receipt) {
        if let Some(subscriber) = self.subscribers.get_mut(&client) {
            subscriber.acknowledge(receipt);
        }
    }

    /// Whether a client has left too much unacknowledged.
    pub(crate) fn is_overrun(&self, client: ClientId) -> bool {
        self.subscribers.get(&client).is_some_and(Subscriber::is_overrun)
    }

    pub(crate) fn arrears(&self, client: ClientId) -> Arrears {
        let Some(it) = self.subscribers.get(&client).filter(|it| it.is_welcome) else {
            return Arrears::default();
        };
        let is_waiting =
            |slot: &&u32| it.slots.get(**slot).is_some_and(|it| it.due_since.is_some());
        let waiting_actors = it.dirty.iter().filter(is_waiting).count();
        Arrears { checkpoint_age: self.tick - it.checkpoint, waiting_actors, dropped: it.dropped }
    }

    /// Releases the buttons, targeting and input values that a client set on an actor.
    fn release_input(&self, system: &mut AbilitySystem, actor: ActorId) {
        system.release_all(actor).ok();
        system.cancel_targeting(actor).ok();
        self.remove_input_values(system, actor);
        if let Some((remote, _)) = system.remote_mut() {
            remote.claims.forget(actor, None);
        }
    }

    fn remove_input_values(&self, system: &mut AbilitySystem, actor: ActorId) {
        system.change_world(|world| {
            if let Some(state) = world.actors.edit(actor).ok().and_then(|it| it.state.used_mut()) {
                state.values.retain(|data| !self.inputs.contains_key(data.declaration.name));
            }
        });
    }

    pub(crate) fn set_owner(
        &mut self,
        system: &mut AbilitySystem,
        actor: ActorId,
        owner: Option<ClientId>,
    ) -> Result<(), StaleActor> {
        self.follow(system);
        system.controller(actor)?;
        if self.owner(actor) == owner && !self.predicted_spawns.contains(&actor) {
            return Ok(());
        }
        let is_its = |spawn: &ActorId| {
            system.spawned(*spawn).is_some_and(|it| [it.maker(), it.instigator()].contains(&actor))
        };
        for spawn in self.predicted_spawns.iter().copied().filter(is_its).collect::<Vec<_>>() {
            self.stop_predicting(system, spawn);
        }
        self.stop_predicting(system, actor);
        self.release_input(system, actor);
        self.assign(system, actor, owner);
        let controller = if owner.is_some() { Controller::RemotePlayer } else { Controller::None };
        system.set_controller(actor, controller)
    }

    fn assign(&mut self, system: &mut AbilitySystem, actor: ActorId, owner: Option<ClientId>) {
        self.note_former_owner(system, actor);
        for client in self.owner(actor).into_iter().chain(owner) {
            self.heirs.note_change(actor, client);
        }
        if let Some(old) = self.owners.remove(&actor).and_then(|it| self.subscribers.get_mut(&it)) {
            old.owned.remove(&actor);
            old.controls.held.remove(&actor);
            old.reconsider(actor, self.relevant_by_default);
        }
        self.owners.extend(owner.map(|owner| (actor, owner)));
        if let Some(serving) = system.serving_mut() {
            serving.owners.remove(&actor);
            serving.owners.extend(owner.map(|owner| (actor, owner.0)));
        }
        if let Some(new) = owner.and_then(|owner| self.subscribers.get_mut(&owner)) {
            new.owned.insert(actor);
            new.reconsider(actor, self.relevant_by_default);
        }
    }

    pub(crate) fn owner(&self, actor: ActorId) -> Option<ClientId> {
        self.owners.get(&actor).copied()
    }

    pub(crate) fn set_relevant(&mut self, actor: ActorId, client: ClientId, relevant: bool) {
        self.heirs.note_choice(actor, client);
        self.change_relevance(actor, client, relevant);
    }

    pub(crate) fn set_hidden(&mut self, actor: ActorId, client: ClientId, hidden: bool) {
        let relevant = self.hidden.remove(&(actor, client)).unwrap_or_else(|| {
            let is_exception = self.exceptions.get(&actor).is_some_and(|it| it.contains(&client));
            is_exception != self.relevant_by_default
        });
        self.hidden.extend(hidden.then_some(((actor, client), relevant)));
        self.change_relevance(actor, client, relevant);
    }

    fn change_relevance(&mut self, actor: ActorId, client: ClientId, mut relevant: bool) {
        if let Some(once_shown) = self.hidden.get_mut(&(actor, client)) {
            *once_shown = std::mem::take(&mut relevant);
        }
        let is_exception = relevant != self.relevant_by_default;
        let has_changed = match is_exception {
            true => self.exceptions.entry(actor).or_default().insert(client),
            false => self.exceptions.get_mut(&actor).is_some_and(|it| it.remove(&client)),
        };
        if has_changed {
            self.heirs.note_change(actor, client);
        }
        let Some(it) = self.subscribers.get_mut(&client) else { return };
        if if is_exception { it.exceptions.insert(actor) } else { it.exceptions.remove(&actor) } {
            it.reconsider(actor, self.relevant_by_default);
        }
    }

    pub(crate) fn reset_relevance(&mut self, client: ClientId) {
        self.hidden_dead.forget(client);
        self.hidden.retain(|&(_, from), _| from != client);
        for actor in self.exceptions_for(client).collect::<Vec<_>>() {
            self.change_relevance(actor, client, self.relevant_by_default);
        }
        self.heirs.forget_choices(client);
    }

    fn exceptions_for(&self, client: ClientId) -> impl Iterator<Item = ActorId> {
        let named = self.exceptions.iter().filter(move |(_, clients)| clients.contains(&client));
        named.map(|(&actor, _)| actor)
    }

    pub(crate) fn set_priority(&mut self, actor: ActorId, priority: f32) {
        self.priorities.insert(actor, priority.max(f32::MIN_POSITIVE));
    }

    /// Forgets the owners, relevance and priorities of the actors that are gone.
    fn forget_missing(&mut self, system: &mut AbilitySystem) {
        self.priorities.retain(|&actor, _| system.contains(actor));
        for (actor, mut clients) in
            self.exceptions.extract_if(.., |&actor, _| !system.contains(actor))
        {
            for &client in &clients {
                self.subscribers.entry(client).and_modify(|it| _ = it.exceptions.remove(&actor));
            }
            // Hiding ends with the actor, so a load brings back only its relevance.
            clients.retain(|&client| self.hidden.get(&(actor, client)) != Some(&true));
            if self.relevant_by_default && !clients.is_empty() {
                let clients = clients.into_iter().map(|it| (it, self.heirs.is_chosen(actor, it)));
                self.hidden_dead.add(actor, clients.collect());
            }
        }
        self.hidden.retain(|&(actor, _), _| system.contains(actor));
        self.heirs.forget_missing(system);
        let gone: Vec<_> =
            self.owners.extract_if(.., |&actor, _| !system.contains(actor)).collect();
        for (actor, owner) in gone {
            self.predicted_spawns.remove(&actor);
            system.serving_mut().map(|serving| serving.owners.remove(&actor));
            if let Some(owner) = self.subscribers.get_mut(&owner) {
                owner.owned.remove(&actor);
                owner.controls.held.remove(&actor);
            }
        }
    }

    fn broadcast(&mut self, notice: &Notice) {
        for subscriber in self.subscribers.values_mut().filter(|it| it.is_welcome) {
            subscriber.notify(notice, &self.edition.codec);
        }
    }
}
