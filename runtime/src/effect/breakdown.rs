//! Explains an attribute's current value.

use super::world::Body;
use crate::attribute::{Attribute, AttributeError, Operation};
use crate::id::{ActorId, EffectId, EffectRef};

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

impl Body {
    pub(crate) fn breakdown(
        &self,
        actor: ActorId,
        attribute: Attribute,
    ) -> Result<Breakdown, AttributeError> {
        let at = self.attributes.position(attribute).ok_or(AttributeError::Missing(attribute))?;
        let parts = self.effects.iter().flat_map(|effect| {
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
        let value = self.attributes.slots[at].reading();
        Ok(Breakdown {
            base: value.base,
            parts: parts.collect(),
            range: self.attributes.range(at),
            current: value.current,
        })
    }
}
