//! Works out what a commit will take.

use super::cost::{Bill, Payer, Price};
use super::definition::AbilityDef;
use crate::attribute::Attribute;
use crate::effect::{Body, MagnitudeError, Record, World};
use crate::store::Few;
use crate::time::{Length, Span};

/// The terms of an ability with at most a fixed cost in one attribute and a fixed cooldown.
#[derive(Clone, Copy)]
pub(crate) struct FlatTerms {
    pub(crate) cost: Option<(Attribute, f32)>,
    pub(crate) cooldown: Option<Span>,
}

impl FlatTerms {
    pub(super) const fn of(def: &AbilityDef) -> Option<Self> {
        let cost = match def.cost {
            [] => None,
            [cost] => match (cost.price, cost.amount.fixed(), cost.on_hit) {
                (Price::Attribute(attribute), Some(amount), false) if amount > 0.0 => {
                    Some((attribute, amount))
                }
                _ => return None,
            },
            _ => return None,
        };
        let cooldown = match &def.cooldown {
            Some(timing) if timing.span().is_none() => return None,
            Some(timing) => timing.span(),
            None => None,
        };
        if def.shared_cooldowns.is_empty() { Some(Self { cost, cooldown }) } else { None }
    }
}

/// What a commit will take, worked out before anything changes. [`FlatTerms`] need none.
#[derive(Default)]
pub(crate) struct Quote {
    pub(crate) bill: Bill,
    pub(crate) cooldown: Option<Length>,
    pub(crate) shared_cooldowns: Few<Length, 2>,
}

impl<R: Record> World<R> {
    pub(crate) fn quote(
        &self,
        payer: Payer,
        def: &'static AbilityDef,
        owner: &Body,
        quote: &mut Quote,
    ) -> Result<(), MagnitudeError> {
        let (cx, now) = (|| self.for_ability(owner, payer.item, payer.level), self.now_for(owner));
        quote.bill.work_out(def.cost, cx)?;
        if let Some(cooldown) = &def.cooldown {
            quote.cooldown = Some(cooldown.length(cx, 1.0, now)?);
        }
        quote.shared_cooldowns = Few::filled(def.shared_cooldowns.len());
        for (length, shared) in quote.shared_cooldowns.iter_mut().zip(def.shared_cooldowns) {
            *length = shared.length.length(cx, 1.0, now)?;
        }
        Ok(())
    }
}
