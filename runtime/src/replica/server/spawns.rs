//! Says which clients see a spawn, and which one predicts it.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::take;

use super::{ClientId, ReplicaServer};
use crate::id::ActorId;
use crate::system::{AbilitySystem, Birth};

/// The spawns whose relevance follows another actor's.
#[derive(Default)]
pub(super) struct Heirs {
    /// Whom each follows: the nearest of its makers that is still there.
    sources: BTreeMap<ActorId, ActorId>,
    /// The same pairs, with the source first.
    by_source: BTreeSet<(ActorId, ActorId)>,
    /// The spawns whose relevance to a client the game has set itself.
    chosen: BTreeSet<(ActorId, ClientId)>,
    /// What the game has set since the server last looked, of spawns and other actors.
    new_choices: Vec<(ActorId, ClientId)>,
    /// The sources that a client may have begun or ceased to see.
    changed: Vec<(ActorId, ClientId)>,
}

impl Heirs {
    pub(super) fn note_choice(&mut self, actor: ActorId, client: ClientId) {
        self.new_choices.push((actor, client));
    }

    pub(super) fn is_chosen(&self, spawn: ActorId, client: ClientId) -> bool {
        self.chosen.contains(&(spawn, client))
    }

    pub(super) fn note_change(&mut self, actor: ActorId, client: ClientId) {
        if self.of(actor).next().is_some() {
            self.changed.push((actor, client));
        }
    }

    pub(super) fn forget_choices(&mut self, client: ClientId) {
        self.new_choices.retain(|it| it.1 != client);
        self.chosen.retain(|it| it.1 != client);
        self.changed.extend(self.sources.values().map(|&source| (source, client)));
    }

    /// The heirs of an actor that is gone follow its source, or else stay as they are.
    pub(super) fn forget_missing(&mut self, system: &AbilitySystem) {
        self.chosen.retain(|it| system.contains(it.0));
        let gone = self.sources.keys().copied().filter(|&spawn| !system.contains(spawn));
        for spawn in gone.collect::<Vec<_>>() {
            let source = self.link(spawn, None);
            for heir in self.of(spawn).collect::<Vec<_>>() {
                self.link(heir, source);
            }
        }
    }

    fn of(&self, source: ActorId) -> impl Iterator<Item = ActorId> {
        let [first, last] = ActorId::BOUNDS.map(|heir| (source, heir));
        self.by_source.range(first..=last).map(|&(_, heir)| heir)
    }

    /// Returns the former source.
    fn link(&mut self, spawn: ActorId, source: Option<ActorId>) -> Option<ActorId> {
        let old = self.sources.remove(&spawn);
        old.map(|old| self.by_source.remove(&(old, spawn)));
        self.sources.extend(source.map(|source| (spawn, source)));
        self.by_source.extend(source.map(|source| (source, spawn)));
        old
    }
}

impl ReplicaServer {
    /// Takes on new spawns. Each spawn is then seen by those who see its maker, unless the game has
    /// said otherwise.
    pub(super) fn admit(&mut self, system: &mut AbilitySystem, births: Vec<Birth>) {
        self.sort_choices(system);
        for Birth { spawn, maker, predicted_by } in births {
            self.follow_relevance(spawn, maker);
            if let Some(client) = predicted_by {
                self.predicted_spawns.insert(spawn);
                self.assign(system, spawn, Some(ClientId(client)));
            }
        }
        while !self.heirs.changed.is_empty() {
            for (source, client) in BTreeSet::from_iter(take(&mut self.heirs.changed)) {
                for heir in self.heirs.of(source).collect::<Vec<_>>() {
                    self.inherit(heir, source, client);
                }
            }
        }
    }

    /// For an actor whose record came from a save or a snapshot.
    pub(super) fn follow_maker_again(&mut self, system: &AbilitySystem, actor: ActorId) {
        self.sort_choices(system);
        let Some(spawn) = system.spawned(actor) else {
            self.heirs.link(actor, None);
            return;
        };
        // A false save may name makers in a circle, but each is nearer the instigator in a true one.
        let is_above = |&it: &ActorId| {
            system.contains(it)
                && system.spawned(it).is_none_or(|it| it.origin.depth < spawn.origin.depth)
        };
        let known = self.heirs.sources.get(&actor).copied();
        let sources = [Some(spawn.maker()), known, Some(spawn.instigator())];
        match sources.into_iter().flatten().find(is_above) {
            Some(source) => self.follow_relevance(actor, source),
            None => _ = self.heirs.link(actor, None),
        }
    }

    fn sort_choices(&mut self, system: &AbilitySystem) {
        let Heirs { chosen, new_choices, .. } = &mut self.heirs;
        // One that has gone may have been a spawn, which a load can bring back.
        let may_be_spawn = |actor| system.spawned(actor).is_some() || !system.contains(actor);
        chosen.extend(new_choices.drain(..).filter(|it| may_be_spawn(it.0)));
    }

    fn follow_relevance(&mut self, spawn: ActorId, source: ActorId) {
        self.heirs.link(spawn, Some(source));
        let named = [source, spawn].into_iter().filter_map(|it| self.exceptions.get(&it));
        for client in named.flatten().copied().chain(self.owner(source)).collect::<Vec<_>>() {
            self.inherit(spawn, source, client);
        }
    }

    fn inherit(&mut self, spawn: ActorId, source: ActorId, client: ClientId) {
        if !self.heirs.is_chosen(spawn, client) {
            let is_exception = self.exceptions.get(&source).is_some_and(|it| it.contains(&client));
            let sees =
                is_exception != self.relevant_by_default || self.owner(source) == Some(client);
            self.change_relevance(spawn, client, sees);
        }
    }

    /// Lets no client predict the actor as a spawn, or foresee the ids of the actor's spawns.
    pub(super) fn stop_predicting(&mut self, system: &mut AbilitySystem, actor: ActorId) {
        system.end_leases(actor);
        if self.predicted_spawns.remove(&actor) {
            self.assign(system, actor, None);
        }
    }
}
