//! Explains an attribute's current value.

use super::active::ActiveEffect;
use super::world::Body;
use crate::attribute::{Attribute, AttributeError, Contribution, Operation};
use crate::id::{ActorId, EffectId, EffectRef};
use crate::tag::TagRequirement;

/// How an attribute's current value was reached.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Breakdown {
    /// The value before lasting modifiers.
    pub base: f32,
    /// The lasting modifiers that count, oldest first.
    pub parts: Vec<BreakdownPart>,
    /// The modifiers that count only for some tags, and so are no part of `current`.
    pub for_tags: Vec<(TagRequirement, BreakdownPart)>,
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

impl ActiveEffect {
    pub(crate) fn part(&self, actor: ActorId, modifier: Contribution) -> BreakdownPart {
        let Contribution { operation, amount, stacks, .. } = modifier;
        let (effect, source) = (self.spec.effect(), self.spec.source);
        let id = EffectId { actor, key: self.key };
        BreakdownPart { effect, id, source, operation, amount, stacks }
    }
}

impl Body {
    pub(crate) fn breakdown(
        &self,
        actor: ActorId,
        attribute: Attribute,
    ) -> Result<Breakdown, AttributeError> {
        let at = self.attributes.position(attribute).ok_or(AttributeError::Missing(attribute))?;
        let parts = self.effects.iter().flat_map(|effect| {
            let own = effect.contributions().filter(|(changed, _)| *changed == attribute);
            own.map(|(_, modifier)| effect.part(actor, modifier))
        });
        let scoped = self.effects.iter().flat_map(|effect| {
            let own = effect.scoped().filter(|(it, _)| it.stat.attribute() == Some(attribute));
            own.map(|(declared, modifier)| (declared.scope, effect.part(actor, modifier)))
        });
        let value = self.attributes.slots[at].reading();
        Ok(Breakdown {
            base: value.base,
            parts: parts.collect(),
            for_tags: scoped.collect(),
            range: self.attributes.range(at),
            current: value.current,
        })
    }
}
