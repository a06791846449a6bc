//! A part of a game that can be switched on and off, as Lyra's game features are.

use super::set::AbilitySet;
use crate::id::declaration::Declaration;
use crate::tag::Tag;

/// Sets that every actor with some tag has while the feature is
/// [on](crate::AbilitySystem::enable_game_feature): a mode's rules, a season's event or a mutator.
#[derive(Clone, Debug)]
#[must_use]
pub struct GameFeature {
    pub(crate) name: &'static str,
    pub(crate) sets: Vec<(Tag, AbilitySet)>,
    /// The pack's definition that it is. One that the game has added to is the game's.
    pub(crate) loaded: Option<&'static Declaration>,
}

impl GameFeature {
    /// A feature that gives nothing yet. Saves know it by its name.
    pub fn new(name: &'static str) -> Self {
        Self { name, sets: Vec::new(), loaded: None }
    }

    /// Gives `set` to each actor for as long as it has `tag`, or a tag under it.
    pub fn with_set(mut self, tag: Tag, set: AbilitySet) -> Self {
        self.sets.push((tag, set));
        Self { loaded: None, ..self }
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }
}
