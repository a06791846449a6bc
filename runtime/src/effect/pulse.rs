//! A short cut for a crowd under one periodic effect that adds to a plain attribute, and no more.

use super::active::Timer;
use super::definition::EffectDef;
use super::world::Body;
use crate::attribute::{Attribute, Bounds, PlainPlace};
use crate::id::{ActorId, EffectRef, Key};
use crate::store::Few;
use crate::time::Moment;

/// What the hits of one effect share, among actors that have the same attributes and are in step.
#[derive(Clone, Copy)]
pub(crate) struct Pulse {
    def: &'static EffectDef,
    pub(crate) effect: EffectRef,
    pub(crate) attribute: Attribute,
    pub(crate) place: PlainPlace,
    timer: Timer,
    /// When the hit after this one comes.
    pub(crate) next: Moment,
}

/// One hit that was dealt.
pub(crate) struct Dealt {
    pub(crate) key: Key,
    pub(crate) source: Option<ActorId>,
    pub(crate) old: f32,
    pub(crate) new: f32,
}

impl Pulse {
    /// That of an actor's only effect, if just one hit is due.
    #[inline]
    pub(crate) fn of(body: &Body, now: Moment) -> Option<Self> {
        let effect = body.effects.sole()?;
        let def = effect.spec.def();
        // A moment in turns sorts after all times, so it is never reached here.
        let (attribute, timer) = (def.pulsed?, effect.hit.filter(|hit| hit.at <= now)?);
        Some(Self {
            def,
            effect: def.effect,
            attribute,
            place: body.attributes.plain_place(attribute)?,
            timer,
            next: Some(timer.at.plus(timer.length)).filter(|&next| next > now)?,
        })
    }

    /// Deals the hit, if this is the actor's only effect and nothing else befalls that before the
    /// next. On `None` nothing has changed.
    #[inline(always)]
    pub(crate) fn deal(&self, body: &mut Body, bounds: impl Bounds) -> Option<Dealt> {
        let effect = body.effects.sole_mut()?;
        let (Some(hit), Few::Inline(1, [applied, ..])) = (&mut effect.hit, &effect.amounts) else {
            return None;
        };
        if *hit != self.timer
            || !std::ptr::eq(effect.spec.def(), self.def)
            || effect.inhibited
            || self.next.follows(effect.end.map(|end| end.at))
        {
            return None;
        }
        let (old, new) =
            body.attributes.add_at(&self.place, bounds, applied.amount, effect.stacks)?;
        (hit.at, effect.hits) = (self.next, effect.hits.wrapping_add(1));
        Some(Dealt { key: effect.key, source: effect.spec.source, old, new })
    }
}
