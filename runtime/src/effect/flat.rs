//! A short cut for lasting effects whose declarations leave nothing to work out.

use super::active::{ActiveEffect, Amounts, Applied, Timer};
use super::definition::EffectDef;
use super::magnitude::Timing;
use super::spec::EffectSpec;
use super::world::{Happening, Notice, Outbox, Record, World};
use crate::id::EffectId;
use crate::store::{Few, Row};
use crate::time::{Now, Span};

/// The terms of an effect with no fields, conditions or stacking, and at most one fixed modifier.
#[derive(Clone, Copy)]
pub(super) struct FlatTerms {
    amount: Option<f32>,
    duration: Option<Span>,
    period: Option<Span>,
}

impl FlatTerms {
    pub(super) const fn of(def: &EffectDef) -> Option<Self> {
        const fn fixed(timing: &Option<Timing>) -> Result<Option<Span>, ()> {
            match timing {
                Some(timing) if timing.span().is_none() => Err(()),
                Some(timing) => Ok(timing.span()),
                None => Ok(None),
            }
        }
        let amount = match def.modifiers {
            [] => None,
            [sole] => match sole.amount.fixed() {
                Some(amount) if amount.is_finite() && !sole.amount.live => Some(amount),
                _ => return None,
            },
            _ => return None,
        };
        let is_simple = def.fields.is_empty()
            && def.stacking.is_none()
            && def.duration_scale.is_none()
            && def.is_only_announced
            && !(def.is_instant() || def.guarded || def.is_reactive || def.hit_on_apply);
        match (fixed(&def.duration), fixed(&def.period)) {
            (Ok(duration), Ok(period)) if is_simple => Some(Self { amount, duration, period }),
            _ => None,
        }
    }

    #[inline(always)]
    fn amounts(&self) -> Amounts {
        let applied = Applied { amount: self.amount.unwrap_or(0.0), counted: false };
        Few::Inline(
            self.amount.is_some().into(),
            [applied, Applied::default(), Applied::default(), Applied::default()],
        )
    }
}

#[inline(always)]
fn timer(span: Span, now: Now) -> Option<Timer> {
    Some(Timer::starting(now, now.length(span).ok()?))
}

impl<R: Record> World<R> {
    /// As [`Self::apply`], if the terms are flat and nothing can refuse it. On `None` the actor has
    /// not changed, and the long way must decide. Otherwise `then` gets its record.
    #[inline(always)]
    pub(crate) fn apply_flat<T>(
        &mut self,
        id: EffectId,
        spec: &mut EffectSpec,
        then: impl FnOnce(&mut R) -> T,
    ) -> Option<T> {
        let def = spec.def();
        let terms = def.flat.as_ref()?;
        if spec.extras.is_some() || spec.place.is_some() || !spec.level().is_finite() {
            return None;
        }
        if spec.source.is_some() {
            self.capture(spec, def.reads_source_later());
        }
        let Self { actors, timers, events, cues, tick, rate, .. } = self;
        actors.try_edit(
            id.actor,
            #[inline(always)]
            |record| {
                if record.is_proxy() {
                    return None;
                }
                let body = record.body_mut();
                if body.may_be_immune() || body.effects.position(id.key.0).is_some() {
                    return None;
                }
                let now = Now { tick: *tick, turn: body.turn, rate: *rate };
                let end = match terms.duration {
                    Some(span) => Some(timer(span, now)?),
                    None => None,
                };
                let hit = match terms.period {
                    Some(span) => {
                        Some(timer(span, now).filter(|hit| !hit.length.is_too_short_to_repeat())?)
                    }
                    None => None,
                };
                let (order, source) = (body.next_order(), spec.source);
                let effect = body.effects.push_with(
                    #[inline(always)]
                    || ActiveEffect {
                        key: id.key,
                        order,
                        inhibited: false,
                        stacks: 1,
                        claims: Default::default(),
                        hits: 0,
                        end,
                        hit,
                        amounts: terms.amounts(),
                        spec: spec.take_bare(),
                    },
                );
                timers.schedule(id.actor.index(), effect.due());
                if def.holds_anything {
                    body.switch(id, true, events, cues);
                }
                events.notify(Notice::Effect {
                    id,
                    effect: def.effect,
                    source,
                    what: Happening::Applied,
                });
                Some(then(record))
            },
        )
    }
}
