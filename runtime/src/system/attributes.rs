//! An actor's attributes.

use smallvec::SmallVec;

use super::{AbilitySystem, Topic};
use crate::attribute::support::AttributeSetDef;
use crate::attribute::{Attribute, AttributeError, AttributeSet, Cause, Operation, Write};
use crate::id::{ActorId, EffectId, EffectRef, StaleActor};

/// How an attribute's current value was reached.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// The value before lasting modifiers.
    pub base: f32,
    /// The lasting modifiers that count, oldest first.
    pub parts: Vec<BreakdownPart>,
    /// The least and the greatest value that it may have just now.
    pub range: (f32, f32),
    /// The result.
    pub current: f32,
}

/// One modifier in a [`Breakdown`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct BreakdownPart {
    /// The effect that it belongs to.
    pub effect: EffectRef,
    /// That effect's handle.
    pub id: EffectId,
    /// Who applied the effect.
    pub source: Option<ActorId>,
    /// What it does.
    pub operation: Operation,
    /// Its number, for one stack.
    pub amount: f32,
    /// The effect's stacks.
    pub stacks: u32,
}

pub(super) fn bases_of<S: AttributeSet>(mut values: S) -> SmallVec<[f32; 16]> {
    let count = S::DECLARATION.definition::<AttributeSetDef>().attributes.len();
    (0..count).map(|index| *values.__field(index)).collect()
}

impl AbilitySystem {
    /// Gives the actor a set of attributes, with these starting values clamped to their ranges.
    ///
    /// # Errors
    /// If the actor is gone or has the set, a value is not finite, or the set closes a cycle.
    pub fn add_attributes<S: AttributeSet>(
        &mut self,
        actor: ActorId,
        values: S,
    ) -> Result<(), AttributeError> {
        self.world.add_attributes(actor, S::DECLARATION, &bases_of(values))?;
        self.follow_attribute_sets(actor);
        self.react();
        Ok(())
    }

    /// Takes a set of attributes away, and says whether the actor had it.
    ///
    /// # Errors
    /// If the actor is gone.
    pub fn remove_attributes<S: AttributeSet>(
        &mut self,
        actor: ActorId,
    ) -> Result<bool, StaleActor> {
        self.world.actors.get(actor)?;
        let removed = self.world.remove_attributes(actor, S::DECLARATION);
        self.follow_attribute_sets(actor);
        self.react();
        Ok(removed)
    }

    /// Tells all that reads the actor's attributes that a set has come or gone, which no event does.
    pub(super) fn follow_attribute_sets(&mut self, actor: ActorId) {
        if self.world.actors.get(actor).is_ok_and(|record| record.abilities.has_rates) {
            self.follow_recharge_rates(actor);
        }
        let slots = self.world.watchers.get(&(actor.index() as u32)).into_iter().flatten();
        let watchers = slots.filter_map(|&slot| self.world.actors.id_at(slot as usize));
        let readers: SmallVec<[ActorId; 8]> = std::iter::once(actor).chain(watchers).collect();
        let is_read = |(watched, topic)| watched == actor && matches!(topic, Topic::Attribute(_));
        for reader in readers {
            self.world.follow_attributes(reader);
            for run in self.runs_where(reader, |run| run.interests().any(is_read)) {
                self.wake_run(run);
            }
        }
    }

    /// An attribute's current value.
    ///
    /// # Errors
    /// If the actor is gone or lacks it.
    #[inline]
    pub fn value(&self, actor: ActorId, attribute: Attribute) -> Result<f32, AttributeError> {
        self.world.body(actor)?.attributes.value(attribute)
    }

    /// An attribute's value before lasting modifiers.
    ///
    /// # Errors
    /// If the actor is gone or lacks it.
    pub fn base(&self, actor: ActorId, attribute: Attribute) -> Result<f32, AttributeError> {
        let value = self.world.body(actor)?.attributes.read(attribute);
        Ok(value.ok_or(AttributeError::Missing(attribute))?.base)
    }

    /// Writes an attribute's base, through its hooks and range. Returns by how much it changed.
    ///
    /// # Errors
    /// If the actor is gone or lacks it, it is derived, or `base` is not finite.
    pub fn set_base(
        &mut self,
        actor: ActorId,
        attribute: Attribute,
        base: f32,
    ) -> Result<f32, AttributeError> {
        let changed_by = self.world.write(actor, attribute, Cause::default(), Write::set(base));
        self.react();
        changed_by
    }

    /// Each of the actor's attributes with its current value, in the order in which they were added.
    pub fn values(&self, actor: ActorId) -> impl Iterator<Item = (Attribute, f32)> {
        let all = self.world.body(actor).into_iter().flat_map(|body| body.attributes.iter());
        all.map(|(attribute, value)| (attribute, value.current))
    }

    /// How an attribute's current value was reached.
    ///
    /// # Errors
    /// If the actor is gone or lacks it.
    pub fn breakdown(
        &self,
        actor: ActorId,
        attribute: Attribute,
    ) -> Result<Breakdown, AttributeError> {
        let body = self.world.body(actor)?;
        let at = body.attributes.position(attribute).ok_or(AttributeError::Missing(attribute))?;
        let parts = body.effects.iter().flat_map(|effect| {
            effect.contributions().filter(|(changed, _)| *changed == attribute).map(
                |(_, modifier)| BreakdownPart {
                    effect: effect.spec.effect(),
                    id: EffectId { actor, key: effect.key },
                    source: effect.spec.source,
                    operation: modifier.operation,
                    amount: modifier.amount,
                    stacks: modifier.stacks,
                },
            )
        });
        let value = body.attributes.slots[at].reading();
        Ok(Breakdown {
            base: value.base,
            parts: parts.collect(),
            range: body.attributes.range(at),
            current: value.current,
        })
    }
}
