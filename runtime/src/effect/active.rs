//! A lasting effect on an actor.

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::lifetime::{Lifetime, Timer};
use super::magnitude::{Origin, Side};
use super::modifier::StatModifier;
use super::spec::EffectSpec;
use super::stacking::Claims;
use crate::attribute::{Attribute, Contribution, Replication};
use crate::cue::{Cue, CuePhase};
use crate::id::hash::mix;
use crate::id::{ActorId, Key};
use crate::store::Row;
use crate::tag::HasTags;
use crate::time::{Moment, NEVER};

/// One modifier's worked-out number.
// Packed, so that several fit inline.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[repr(C, packed)]
pub(crate) struct Applied {
    pub(crate) amount: f32,
    /// Whether it is in force. Unless it is scoped, it is then part of the current value.
    pub(crate) counted: bool,
}

pub(super) type Amounts = SmallVec<[Applied; 3]>;

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct ActiveEffect {
    pub(crate) key: Key,
    pub(crate) life: Lifetime,
    pub(crate) hit: Option<Timer>,
    pub(crate) stacks: u32,
    pub(crate) claims: Claims,
    /// How many periodic hits there have been.
    pub(crate) hits: u32,
    /// Greater than that of every effect before it on the actor.
    pub(crate) order: u32,
    pub(crate) inhibited: bool,
    pub(crate) amounts: Amounts,
    pub(crate) spec: EffectSpec,
}

impl Row for ActiveEffect {
    #[inline]
    fn key(&self) -> u64 {
        self.key.0
    }

    #[inline]
    fn group(&self) -> u64 {
        self.spec.stack_group()
    }

    #[inline]
    fn due(&self) -> u64 {
        let due = |at: Option<Moment>| at.map_or(NEVER, Moment::due);
        due(self.life.end()).min(due(self.hit.map(|hit| hit.at)))
    }
}

/// Sorts modifiers by their effect's order, then by their place in it. 0 is left free for a hidden
/// override that is older than them all.
#[inline]
fn rank(order: u32, index: usize) -> u64 {
    u64::from(order) << 32 | (index as u64 + 1)
}

impl ActiveEffect {
    /// Takes stacks away, whoever put them there. At least one must be left.
    pub(super) fn drop_stacks(&mut self, count: u32) {
        self.claims.drop_stacks(self.stacks, count);
        self.stacks -= count;
    }

    /// Each modifier that is in force, with its place.
    #[inline]
    fn counted(&self) -> impl Iterator<Item = (usize, Contribution)> {
        let counted = self.amounts.iter().enumerate().filter(|(_, applied)| applied.counted);
        counted.map(|(index, &Applied { amount, .. })| {
            let (operation, order) = (self.spec.modifier(index).1, rank(self.order, index));
            (index, Contribution { operation, amount, stacks: self.stacks, order })
        })
    }

    /// What it adds to current values just now.
    #[inline]
    pub(crate) fn contributions(&self) -> impl Iterator<Item = (Attribute, Contribution)> {
        self.counted().filter_map(|(index, contribution)| {
            let is_scoped =
                self.spec.def().modifiers.get(index).is_some_and(StatModifier::is_scoped);
            Some((self.spec.modifier(index).0.attribute().filter(|_| !is_scoped)?, contribution))
        })
    }

    /// Its scoped modifiers that are in force.
    pub(super) fn scoped(&self) -> impl Iterator<Item = (&'static StatModifier, Contribution)> {
        self.counted().filter_map(|(index, contribution)| {
            Some((self.spec.def().modifiers.get(index).filter(|it| it.is_scoped())?, contribution))
        })
    }

    /// Whether the `index`th modifier should be in force, given the target's tags.
    #[inline(always)]
    pub(super) fn should_count(&self, index: usize, tags: &impl HasTags) -> bool {
        self.spec.def().is_lasting() && !self.inhibited && self.spec.allows(index, || Some(tags))
    }

    /// Whether the target's tags call for it to be inhibited or resumed. One that has rivals
    /// is switched along with them instead.
    pub(super) fn must_switch(&self, tags: &impl HasTags) -> bool {
        let def = self.spec.def();
        def.rivals.is_none() && def.ongoing.is_met(tags) == self.inhibited
    }

    /// Whether the target's tags call for other modifiers to count.
    pub(super) fn must_recount(&self, tags: &impl HasTags) -> bool {
        let mut amounts = self.amounts.iter().enumerate();
        amounts.any(|(index, applied)| applied.counted != self.should_count(index, tags))
    }

    /// Its lasting cues, whether or not it is inhibited.
    pub(crate) fn cues(&self, actor: ActorId) -> impl Iterator<Item = Cue> {
        let first = self.amounts.first().filter(|_| !self.spec.def().cues.is_empty());
        let magnitude = first.map_or((0.0, Replication::Everyone), |applied| {
            (applied.amount, self.spec.amount_replication(0, actor))
        });
        self.spec.cues(actor, CuePhase::Active, magnitude, self.key)
    }
}

impl EffectSpec {
    /// The same for all applications that share a stack.
    #[inline]
    pub(super) fn stack_group(&self) -> u64 {
        let identity = self.effect().0.identity;
        match (self.def().stacking, self.source) {
            (Some(stacking), Some(source)) if stacking.by_source => mix(identity, source.to_bits()),
            _ => identity,
        }
    }

    /// Whether the tag conditions of the `index`th modifier hold.
    #[inline(always)]
    pub(super) fn allows<'a, T: HasTags + 'a>(
        &self,
        index: usize,
        target: impl FnOnce() -> Option<&'a T>,
    ) -> bool {
        self.def().modifiers.get(index).is_none_or(|modifier| {
            !modifier.conditional
                || target().is_some_and(|tags| modifier.on_target.is_met(tags))
                    && modifier.on_source.is_met(self.source_tags())
        })
    }

    /// Who may see the `index`th modifier's amount on `target`: those who may see both the attribute
    /// that it changes and the one that it reads.
    pub(crate) fn amount_replication(&self, index: usize, target: ActorId) -> Replication {
        let inputs = self.def().modifiers.get(index).into_iter().flat_map(|it| it.amount.inputs());
        let read = inputs.filter_map(|input| {
            let Origin::Attribute(side, attribute) = input.origin else { return None };
            let is_own =
                side == Side::Target || side == Side::Source && self.source == Some(target);
            Some(match attribute.replication() {
                Replication::Owner if !is_own => Replication::Server,
                replication => replication,
            })
        });
        read.fold(self.modifier(index).0.replication(), Replication::stricter)
    }

    #[inline]
    pub(super) fn cues(
        &self,
        actor: ActorId,
        phase: CuePhase,
        (magnitude, replication): (f32, Replication),
        key: Key,
    ) -> impl Iterator<Item = Cue> {
        let Self { source, place, .. } = *self;
        let replication = replication.stricter(self.def().replication.unwrap_or_default());
        self.def().cues.iter().map(move |&tag| Cue {
            actor,
            tag,
            phase,
            source,
            magnitude,
            place: place.map(Into::into),
            key,
            replication,
            is_local: false,
        })
    }
}
