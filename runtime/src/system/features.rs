//! Switches game features on and off, and has each actor's sets follow them and its tags.

use std::sync::Arc;

use super::AbilitySystem;
use crate::ability::feature::GameFeature;
use crate::ability::grant::GrantError;
use crate::ability::set::{AbilitySet, SetId};
use crate::effect::Record;
use crate::id::declaration::Declaration;
use crate::id::hash::{hash_name, mix};
use crate::id::{ActorId, Key};
use crate::tag::Tag;

/// The features that are on, oldest first. Snapshots share the list.
#[derive(Clone, Default)]
pub(crate) struct Features(Option<Arc<[GameFeature]>>);

impl Features {
    pub(crate) fn new(features: Vec<GameFeature>) -> Self {
        Self((!features.is_empty()).then(|| features.into()))
    }

    #[inline]
    pub(crate) fn on(&self) -> &[GameFeature] {
        self.0.as_deref().unwrap_or_default()
    }

    pub(crate) fn hash(&self) -> Option<u64> {
        self.0.as_ref().map(|on| on.iter().fold(0, |hash, it| mix(hash, hash_name(it.name))))
    }

    /// Whether gaining or losing `tag` gives or takes a set.
    #[inline]
    pub(super) fn follow(&self, tag: Tag) -> bool {
        self.on().iter().any(|feature| feature.sets.iter().any(|(wanted, _)| wanted.is(tag)))
    }
}

/// It follows from names alone, so a loaded actor is known to have the set.
fn key_of(seed: u64, feature: &str, set: &str) -> Key {
    Key(seed).child(hash_name(feature)).child(hash_name(set))
}

/// Whether `key` is that of the feature's set, under any names that the two have had.
fn is_key_of(key: Key, seed: u64, feature: &GameFeature, set: &AbilitySet) -> bool {
    let names = |name: &'static str, loaded: Option<&'static Declaration>| {
        loaded.into_iter().flat_map(|it| it.renamed_from).copied().chain([name])
    };
    names(feature.name, feature.loaded)
        .any(|feature| names(set.name, set.loaded).any(|set| key == key_of(seed, feature, set)))
}

impl AbilitySystem {
    /// Switches a feature on, in place of any of the same name. Every actor with one of its tags
    /// gains that tag's set now, and any other when it gains the tag. Losing the tag takes the set
    /// back.
    ///
    /// In a networked game, call it on the server. Clients are sent the sets, as any others.
    ///
    /// # Errors
    /// If one of its sets could not be granted. Nothing changes.
    pub fn enable_game_feature(&mut self, feature: &GameFeature) -> Result<(), GrantError> {
        let newer = feature.loaded.map_or(Ok(None), |it| self.world.catalog.newer(it))?;
        let feature: &GameFeature = newer.map_or(feature, |newer| newer.definition());
        feature.sets.iter().try_for_each(|(_, set)| self.world.admit_set(set).map(drop))?;
        let mut on = self.features.on().to_vec();
        match on.iter_mut().find(|it| it.name == feature.name) {
            Some(same) => same.clone_from(feature),
            None => on.push(feature.clone()),
        }
        self.set_features(Features::new(on));
        Ok(())
    }

    /// Switches a feature off, takes back all that it gave, and says whether it was on.
    pub fn disable_game_feature(&mut self, name: &str) -> bool {
        let was_on = self.enabled_game_features().any(|it| it == name);
        if was_on {
            let others = self.features.on().iter().filter(|it| it.name != name);
            self.set_features(Features::new(others.cloned().collect()));
        }
        was_on
    }

    /// The names of the features that are on, oldest first.
    pub fn enabled_game_features(&self) -> impl Iterator<Item = &'static str> {
        self.features.on().iter().map(GameFeature::name)
    }

    pub(crate) fn features(&self) -> &Features {
        &self.features
    }

    pub(crate) fn set_features(&mut self, features: Features) {
        self.features = features;
        for actor in self.actors().collect::<Vec<_>>() {
            self.follow_features(actor);
        }
    }

    /// Gives the actor the sets that its tags call for, and takes back those that they do not.
    pub(crate) fn follow_features(&mut self, actor: ActorId) {
        let Some(record) = self.world.actors.get(actor).ok().filter(|it| it.is_authority()) else {
            return;
        };
        let (features, body) = (self.features.clone(), &record.body);
        let mut wanted: Vec<(Key, &GameFeature, &AbilitySet)> = Vec::new();
        for feature in features.on() {
            for (_, set) in feature.sets.iter().filter(|(tag, _)| body.tags.has(*tag)) {
                let key = key_of(body.seed, feature.name, set.name);
                wanted.extend(wanted.iter().all(|it| it.0 != key).then_some((key, feature, set)));
            }
        }
        let held = record.abilities.sets.iter().filter(|given| given.is_featured());
        let mut held: Vec<_> = held.map(|given| given.key).collect();
        wanted.retain(|&(_, feature, set)| {
            held.extract_if(.., |key| is_key_of(*key, body.seed, feature, set)).next().is_none()
        });

        self.batch(|system| {
            // Giving comes first, so that attributes which both list keep their values.
            for (key, _, set) in wanted {
                // Its item may be gone by now.
                let Ok(set) = system.world.admit_set(set) else { continue };
                let give = |caster: &mut crate::ability::Caster<'_, _>| {
                    caster.grant_set(key, &set);
                    if let Some(given) = caster.own.set_mut(key) {
                        given.listing = Some(set.listing(true));
                    }
                };
                system.lend(actor, give).ok();
                system.follow_attribute_sets(actor);
            }
            held.into_iter().for_each(|key| _ = system.revoke_set(SetId { actor, key }));
        });
    }
}
