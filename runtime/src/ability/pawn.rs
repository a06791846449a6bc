//! All that makes an actor one kind of pawn, as Lyra's pawn data does.

use super::grant::GrantError;
use super::mapping::TagRelationships;
use super::set::AbilitySet;
use crate::id::StaleActor;
use crate::id::declaration::Declaration;
use crate::init::support::InitPlan;
use crate::init::{InitError, InitGroup};
use crate::input::InputConfig;

/// The sets, input configs, tag relationships and init features of one kind of pawn, which
/// [`grant_pawn_data`](crate::AbilitySystem::grant_pawn_data) gives in one call.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct PawnData {
    pub(crate) sets: Vec<AbilitySet>,
    pub(crate) input_configs: Vec<InputConfig>,
    pub(crate) tag_relationships: Option<TagRelationships>,
    pub(crate) init_features: Vec<&'static InitPlan>,
    /// The pack's definition that it is. One that the game has added to is the game's.
    pub(crate) loaded: Option<&'static Declaration>,
}

impl PawnData {
    /// Data that gives nothing yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a set, which is granted after the earlier ones.
    pub fn with_set(mut self, set: AbilitySet) -> Self {
        self.sets.push(set);
        Self { loaded: None, ..self }
    }

    /// Adds an input config.
    pub fn with_input_config(mut self, config: InputConfig) -> Self {
        self.input_configs.push(config);
        Self { loaded: None, ..self }
    }

    /// Sets the tag rules that are laid over the pawn's abilities.
    pub fn with_tag_relationships(self, mapping: TagRelationships) -> Self {
        Self { tag_relationships: Some(mapping), loaded: None, ..self }
    }

    /// Adds a group of init features, or one.
    pub fn with_init_features<G: InitGroup>(mut self, _group: G) -> Self {
        self.init_features.extend(G::PLANS);
        Self { loaded: None, ..self }
    }
}

/// Pawn data could not be given. Nothing changed.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PawnError {
    /// The actor is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// One of its sets cannot be granted, or it is from a pack that the system does not have.
    #[error(transparent)]
    Grant(#[from] GrantError),
    /// Its init features cannot be added.
    #[error(transparent)]
    Init(#[from] InitError),
}
