//! What the game tells a load.

use std::collections::{BTreeMap, BTreeSet};

use crate::ability::feature::GameFeature;
use crate::ability::set::AbilitySet;
use crate::id::ActorId;

/// The most bytes that a save may have, unless the game says otherwise.
pub(super) const SIZE_LIMIT: u64 = 256 << 20;

/// What a load needs to know beyond the declarations. One value serves any number of loads.
#[derive(Clone, Debug)]
#[must_use]
pub struct LoadOptions {
    /// In lower case.
    removed: BTreeSet<String>,
    drops_unknown: bool,
    pub(super) sets: Vec<AbilitySet>,
    pub(super) features: Vec<GameFeature>,
    pub(super) links: BTreeMap<ActorId, ActorId>,
    pub(super) size_limit: u64,
}

impl Default for LoadOptions {
    fn default() -> Self {
        let (removed, sets, features, links) = Default::default();
        Self { removed, drops_unknown: false, sets, features, links, size_limit: SIZE_LIMIT }
    }
}

impl LoadOptions {
    /// Every unknown name is an error, and a save may have up to 256 MiB.
    pub fn new() -> Self {
        Self::default()
    }

    /// Says that the game no longer declares these names, so what uses them is dropped and reported.
    ///
    /// A tag covers those under it, and an attribute set covers its attributes. One attribute is
    /// written `Vitals.stamina`. A name that is still declared is not dropped.
    pub fn removed(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.removed.extend(names.into_iter().map(|name| name.into().to_ascii_lowercase()));
        self
    }

    /// Treats every unknown name as removed. A crate that is merely unlinked then loses its data.
    pub fn drop_unknown(self) -> Self {
        Self { drops_unknown: true, ..self }
    }

    /// Gives a set as it is now. Each actor that was granted a set of this name gains the attributes,
    /// effects and abilities that it did not list then, and loses those that it no longer lists.
    pub fn with_set(mut self, set: AbilitySet) -> Self {
        self.sets.retain(|known| known.name != set.name);
        self.sets.push(set);
        self
    }

    /// Gives a game feature that was made in Rust, as it is now, for a save in which it was on. One
    /// that a pack defines, or that is on in the system already, need not be given.
    pub fn with_game_feature(mut self, feature: GameFeature) -> Self {
        self.features.retain(|known| known.name != feature.name);
        self.features.push(feature);
        self
    }

    /// For `load_actor`: says that the actor which was `saved` where the save was made is `present`
    /// here. Without this, the id of an actor that is not in the save becomes stale.
    pub fn with_link(mut self, saved: ActorId, present: ActorId) -> Self {
        self.links.insert(saved, present);
        self
    }

    /// Sets the most bytes that a save may have.
    pub fn with_size_limit(self, bytes: u64) -> Self {
        Self { size_limit: bytes, ..self }
    }

    pub(super) fn may_drop(&self, name: &str) -> bool {
        let name = name.to_ascii_lowercase();
        let mut covering = name.match_indices('.').map(|(end, _)| &name[..end]).chain([&*name]);
        self.drops_unknown || covering.any(|name| self.removed.contains(name))
    }
}
