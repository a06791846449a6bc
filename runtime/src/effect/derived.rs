//! What follows from an actor's effects and runs, kept so that it need not be searched for.

use super::active::ActiveEffect;
use super::definition::EffectDef;
use super::live::Links;
use super::spec::EffectSpec;
use super::summary::Summary;
use super::world::Body;
use crate::id::Key;
use crate::store::{Row, Sparse, Table};
use crate::tag::TagCounts;

/// A list of an actor's effects, so that a change visits only those that it concerns.
#[derive(Clone, Copy)]
pub(crate) enum EffectIndex {
    FollowsTags,
    FollowsAttributes,
    GivesImmunity,
    Intercepts,
    Scoped,
    ScalesTime,
    HasRivals,
}

#[derive(Default)]
pub(crate) struct Derived {
    /// The effects in each index, oldest first.
    indexes: [Table<Key>; 7],
    pub(super) links: Links,
    /// The ability tags that are blocked.
    pub(crate) blocks: TagCounts,
    /// Only an actor that a client owns has one.
    pub(crate) summary: Sparse<Summary>,
}

clone_in_place!(Derived { indexes, links, blocks, summary });
blank!(Derived);

impl Row for Key {
    #[inline]
    fn key(&self) -> u64 {
        self.0
    }
}

impl EffectDef {
    /// The indexes that list the effect while it lasts.
    #[inline]
    fn indexes(&self) -> impl Iterator<Item = usize> + use<> {
        let listed = [
            self.follows_tags,
            self.follows_attributes,
            !self.immune_to.is_empty(),
            !self.intercepts.is_empty(),
            self.has_scoped,
            self.scales_time,
            self.rivals.is_some(),
        ];
        let mut bits = listed.into_iter().rfold(0_u32, |bits, is_in| bits << 1 | u32::from(is_in));
        std::iter::from_fn(move || {
            let index = bits.trailing_zeros() as usize;
            bits &= bits.checked_sub(1)?;
            Some(index)
        })
    }
}

impl Sparse<Derived> {
    pub(crate) fn add_effect(&mut self, spec: &EffectSpec, key: Key) {
        spec.def().indexes().for_each(|index| _ = self.edit().indexes[index].push(key));
        if spec.def().follows_attributes {
            self.links.add(key, spec);
        }
    }

    pub(super) fn remove_effect(&mut self, spec: &EffectSpec, key: Key) {
        spec.def().indexes().for_each(|index| _ = self.edit().indexes[index].remove(key.0));
        if spec.def().follows_attributes {
            self.links.remove(key);
        }
    }

    /// Oldest first.
    #[inline]
    pub(super) fn keys(&self, index: EffectIndex) -> impl Iterator<Item = &Key> {
        Table::iter_of(self.used().map(|derived| &derived.indexes[index as usize]))
    }

    #[inline]
    pub(crate) fn has(&self, index: EffectIndex) -> bool {
        self.used().is_some_and(|derived| !derived.indexes[index as usize].is_empty())
    }
}

impl Body {
    /// The effects in `index`, oldest first.
    #[inline]
    pub(crate) fn effects_in(&self, index: EffectIndex) -> impl Iterator<Item = &ActiveEffect> {
        self.derived.keys(index).filter_map(|key| self.effects.get(key.0))
    }
}
