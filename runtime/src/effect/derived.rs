//! What follows from an actor's effects and runs, kept so that it need not be searched for.

use super::active::ActiveEffect;
use super::definition::EffectDef;
use super::world::Body;
use crate::id::Key;
use crate::store::{Row, Table};
use crate::tag::TagCounts;

/// A reason for an effect to be looked at while it lasts.
#[derive(Clone, Copy)]
pub(crate) enum Duty {
    FollowsTags,
    FollowsAttributes,
    GivesImmunity,
}

#[derive(Default)]
pub(crate) struct Derived {
    /// The effects with each duty, oldest first.
    rosters: [Table<Key>; 3],
    /// The ability tags that are blocked.
    pub(crate) blocks: TagCounts,
}

clone_in_place!(Derived { rosters, blocks });
blank!(Derived);

impl Row for Key {
    #[inline]
    fn key(&self) -> u64 {
        self.0
    }
}

impl Derived {
    fn rosters_of(&mut self, def: &EffectDef) -> impl Iterator<Item = &mut Table<Key>> {
        let duties = [def.follows_tags, def.follows_attributes, !def.immune_to.is_empty()];
        self.rosters.iter_mut().zip(duties).filter_map(|(roster, has)| has.then_some(roster))
    }

    pub(crate) fn enter(&mut self, def: &EffectDef, key: Key) {
        self.rosters_of(def).for_each(|roster| roster.push(key));
    }

    pub(super) fn leave(&mut self, def: &EffectDef, key: Key) {
        self.rosters_of(def).for_each(|roster| roster.remove(key.0));
    }

    #[inline]
    pub(crate) fn has(&self, duty: Duty) -> bool {
        !self.rosters[duty as usize].is_empty()
    }
}

impl Body {
    /// The effects that have `duty`, oldest first.
    #[inline]
    pub(crate) fn effects_that(&self, duty: Duty) -> impl Iterator<Item = &ActiveEffect> {
        let keys = self.derived.used().into_iter();
        let keys = keys.flat_map(move |derived| derived.rosters[duty as usize].iter());
        keys.filter_map(|key| self.effects.get(key.0))
    }
}
