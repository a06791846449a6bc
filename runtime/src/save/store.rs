//! Writes saves.

use std::collections::BTreeSet;

use serde::{Serialize, Serializer};

use super::encode::{append, encode};
use super::manifest::Manifest;
use super::options::SIZE_LIMIT;
use super::schema::Stores;
use super::schema::latest::{self, Contents, Entry, Scope};
use super::verify::verify;
use super::{SaveError, envelope};
use crate::actor::Actor;
use crate::id::ActorId;
use crate::init::Role;
use crate::system::AbilitySystem;

/// A record that is converted as it is written, so that only one is copied at a time.
#[derive(Clone, Copy)]
pub(super) struct Record<'a>(pub(super) &'a Actor);

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        latest::Actor::store(self.0).serialize(serializer)
    }
}

impl<'a> Entry<Record<'a>> {
    pub(super) fn new(id: ActorId, record: Option<&'a Actor>) -> Self {
        let sets = record.map(Actor::listings).unwrap_or_default();
        Self { id, record: record.map(Record), sets }
    }
}

impl Actor {
    /// The items that its abilities and its own effects come from.
    fn items(&self, id: ActorId) -> impl Iterator<Item = ActorId> {
        let grants = self.abilities.grants.iter().map(|grant| grant.item);
        let sets = self.abilities.sets.iter().map(|set| set.item);
        let specs = self.body.effects.iter().map(|effect| &effect.spec);
        let effects = specs.filter(move |spec| spec.source == Some(id)).map(|spec| spec.item);
        grants.chain(sets).chain(effects).flatten()
    }

    /// Whether an ability's code is executing, which takes its fields out of the record.
    fn is_executing(&self) -> bool {
        let own = &self.abilities;
        self.role == Role::Authority
            && (own.grants.iter().any(|grant| grant.instance.is_none())
                || own.runs.iter().any(|run| run.def.concurrent && run.instance.is_none()))
    }
}

impl AbilitySystem {
    /// The whole system as bytes for [`load`](Self::load), running abilities included. Unread
    /// events, cues and messages are left out. The secret seed is in it, so keep it from players
    /// who must not know that.
    ///
    /// # Errors
    /// If a load would not give back one of the game's values, the save would be over 256 MiB, or an
    /// ability calls this.
    ///
    /// # Examples
    /// ```standalone_crate
    /// # use prowess::prelude::*;
    /// use prowess::save::LoadOptions;
    ///
    /// # #[ability]
    /// # struct Cast;
    /// # #[script]
    /// # impl Ability for Cast {
    /// #     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
    /// #         cx.wait(secs(1.0)).await;
    /// #         Ok(())
    /// #     }
    /// # }
    /// # let mut system = AbilitySystem::new(60);
    /// # let hero = system.spawn();
    /// # system.grant(hero, Cast)?;
    /// system.activate(hero, Cast, &())?;
    /// let bytes = system.save()?;
    ///
    /// let mut later = AbilitySystem::new(60);
    /// let report = later.load(&bytes, &LoadOptions::new())?;
    /// assert!(report.changes().is_empty()); // after a patch, it lists what had to change
    /// assert!(later.is_running(hero, Cast));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn save(&self) -> Result<Vec<u8>, SaveError> {
        self.save_with_size_limit(SIZE_LIMIT)
    }

    /// As [`save`](Self::save), for a game that loads with another
    /// [size limit](super::LoadOptions::with_size_limit).
    ///
    /// # Errors
    /// As for [`save`](Self::save), with this limit.
    pub fn save_with_size_limit(&self, bytes: u64) -> Result<Vec<u8>, SaveError> {
        let mut actors: Vec<_> =
            self.world().slots().map(|(id, record)| Entry::new(id, record)).collect();
        // A rollback leaves unused slots at the end, and equal states should give equal bytes.
        while actors
            .pop_if(|last| last.record.is_none() && last.id.generation().get() == 1)
            .is_some()
        {}
        let (seed, secret, tuning) = (self.seed(), self.secret(), self.world().tuning.clone());
        let features = self.enabled_game_features().map(Into::into).collect();
        self.write(Scope::System { seed, secret, tuning, features }, actors, bytes)
    }

    /// One actor as bytes for [`load_actor`](Self::load_actor), with the items that its abilities,
    /// its sets and its own effects name.
    ///
    /// # Errors
    /// If the actor is gone, or as for [`save`](Self::save).
    pub fn save_actor(&self, actor: ActorId) -> Result<Vec<u8>, SaveError> {
        self.save_actor_with(actor, &[])
    }

    /// As [`save_actor`](Self::save_actor), with more actors and their items: a pet, a party, or the
    /// items in a bag. Their ids for each other stay right.
    ///
    /// # Errors
    /// If one of them is gone, or as for [`save`](Self::save).
    pub fn save_actor_with(
        &self,
        actor: ActorId,
        others: &[ActorId],
    ) -> Result<Vec<u8>, SaveError> {
        let mut listed = BTreeSet::new();
        let wanted = [actor].into_iter().chain(others.iter().copied());
        let mut ids: Vec<_> = wanted.filter(|&id| listed.insert(id)).collect();
        let mut actors = Vec::new();
        while let Some(&id) = ids.get(actors.len()) {
            let record = self.world().actors.get(id)?;
            ids.extend(record.items(id).filter(|&item| self.contains(item) && listed.insert(item)));
            actors.push(Entry::new(id, Some(record)));
        }
        let outsiders = self.world().slots().filter(|(id, _)| !listed.contains(id));
        let runs = outsiders.flat_map(|(_, record)| record).flat_map(|it| it.abilities.runs.iter());
        let (mut borrowed, mut frozen) = (Vec::new(), Vec::new());
        for run in runs {
            borrowed.extend(run.held_effects().filter(|effect| listed.contains(&effect.actor)));
            frozen.extend(run.frozen_effects().filter(|effect| listed.contains(&effect.actor)));
        }
        self.write(Scope::Actor { borrowed, frozen }, actors, SIZE_LIMIT)
    }

    fn write(
        &self,
        scope: Scope,
        actors: Vec<Entry<Record<'_>>>,
        limit: u64,
    ) -> Result<Vec<u8>, SaveError> {
        let (contents, bytes) = self.encode(scope, actors)?;
        self.world().catalog.scope(|| verify(&bytes, &contents, limit))?;
        Ok(bytes)
    }

    /// A save that has not been read back.
    pub(super) fn encode<'a>(
        &self,
        scope: Scope,
        actors: Vec<Entry<Record<'a>>>,
    ) -> Result<(Contents<Record<'a>>, Vec<u8>), SaveError> {
        let mut declarations = Manifest::default();
        for Record(record) in actors.iter().filter_map(|entry| entry.record) {
            if record.is_executing() {
                return Err(SaveError::InsideAbility);
            }
            declarations.note(record, &self.world().catalog);
        }
        let (tick_rate, tick) = (self.world().rate, self.world().tick);
        let packs = self.world().catalog.about().map(|it| it.packs.clone()).unwrap_or_default();
        let contents =
            Contents { tick_rate, tick, scope, declarations, actors, human_readable: true, packs };
        let bytes = envelope::seal(|bytes| append(bytes, &contents))
            .map_err(|error| contents.locate(error))?;
        Ok((contents, bytes))
    }
}

impl Contents<Record<'_>> {
    /// Finds the actor that could not be encoded, and names the place from its record.
    fn locate(&self, error: SaveError) -> SaveError {
        let SaveError::Unsaveable { place, problem, .. } = error else { return error };
        // Two lists stand for `Contents` and its `actors`, so that the depth is the same.
        let entry = self.actors.iter().find(|&entry| encode(&[[entry]]).is_err());
        let place = place.trim_start_matches("actors.record.").into();
        SaveError::Unsaveable { actor: entry.map(|entry| entry.id), place, problem }
    }
}
