//! Modifiers that count only when they are asked for: those of abilities, of time, and of
//! attributes that are read for some tags.

use super::active::ActiveEffect;
use super::derived::EffectIndex;
use super::stat::Stat;
use super::world::Body;
use crate::attribute::{Attribute, Contribution, Contributions, Reading, combine};
use crate::tag::{HasTags, Tag};

/// The tags that a stat is read for: an ability's, or a spec's.
#[derive(Clone, Copy, Default)]
pub(crate) struct Scope<'a>(pub(crate) [&'a [Tag]; 3]);

impl HasTags for Scope<'_> {
    fn has(&self, tag: Tag) -> bool {
        self.0.iter().any(|tags| tags.has(tag))
    }

    fn has_exact(&self, tag: Tag) -> bool {
        self.0.iter().any(|tags| tags.has_exact(tag))
    }
}

impl Body {
    #[inline]
    pub(crate) fn has_scoped(&self) -> bool {
        self.derived.has(EffectIndex::Scoped)
    }

    /// The scoped modifiers that count for `scope` just now, oldest first.
    pub(crate) fn scoped<'a>(
        &'a self,
        scope: &'a (impl HasTags + ?Sized),
    ) -> impl Iterator<Item = (&'a ActiveEffect, Stat, Contribution)> {
        self.effects_in(EffectIndex::Scoped).flat_map(move |effect| {
            let counted = effect.scoped().filter(|(modifier, _)| modifier.scope.is_met(scope));
            counted.map(move |(modifier, contribution)| (effect, modifier.stat, contribution))
        })
    }

    fn modifiers_of(
        &self,
        is_it: impl Fn(Stat) -> bool,
        scope: &(impl HasTags + ?Sized),
    ) -> Contributions {
        self.scoped(scope).filter(|&(_, stat, _)| is_it(stat)).map(|(.., it)| it).collect()
    }

    /// What the modifiers of the stats that pass `is_it` make of `base`.
    #[inline]
    pub(crate) fn modified(
        &self,
        is_it: impl Fn(Stat) -> bool,
        scope: Scope<'_>,
        base: f32,
    ) -> f32 {
        if self.has_scoped() { combine(base, &self.modifiers_of(is_it, &scope)) } else { base }
    }

    /// An attribute's values, with the modifiers that are for `scope`.
    #[inline]
    pub(crate) fn read_for(
        &self,
        attribute: Attribute,
        scope: &(impl HasTags + ?Sized),
    ) -> Option<Reading> {
        if !self.has_scoped() {
            return self.attributes.read(attribute);
        }
        let extra = |each| self.modifiers_of(|stat| stat == Stat::Attribute(each), scope);
        self.attributes.read_with(attribute, &extra)
    }
}
