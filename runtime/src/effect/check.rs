//! Works out all that can make an effect fail, before anything changes.

use super::active::Amounts;
use super::derived::EffectIndex;
use super::lifetime::Timer;
use super::spec::EffectSpec;
use super::world::{Body, Record, World};
use crate::event::{EffectError, MagnitudeError};
use crate::id::EffectId;
use crate::store::guard;
use crate::time::{InvalidSpan, Length};

/// What an application works out.
#[derive(Default)]
pub(super) struct Numbers {
    pub(super) amounts: Amounts,
    pub(super) duration: Option<Length>,
    pub(super) hit: Option<Timer>,
}

impl<R: Record> World<R> {
    /// Checks an application, and works out its numbers.
    #[inline(always)]
    pub(super) fn check(
        &self,
        id: EffectId,
        target: &Body,
        spec: &EffectSpec,
        numbers: &mut Numbers,
    ) -> Result<(), EffectError> {
        let def = spec.def();
        if !spec.is_finite() {
            return Err(MagnitudeError::NotFinite.into());
        }
        if target.derived.has(EffectIndex::GivesImmunity) {
            target.check_immunity(spec)?;
        }
        if def.guarded {
            self.check_conditions(id, target, spec)?;
        }
        let cx = || self.for_effect(target, spec);
        spec.push_amounts(cx, &mut numbers.amounts)?;
        if def.is_instant() {
            return Ok(());
        }

        let now = self.now_for(target);
        if let Some(duration) = &def.duration {
            let declared = match &def.duration_scale {
                Some(scale) => scale.value(cx)?,
                None => 1.0,
            };
            let added =
                spec.extras.as_ref().and_then(|extras| extras.duration_scale).unwrap_or(1.0);
            if declared < 0.0 || added < 0.0 {
                return Err(MagnitudeError::from(InvalidSpan).into());
            }
            numbers.duration = Some(duration.length(cx, declared * added, now)?);
        }
        if let Some(period) = &def.period {
            numbers.hit = Some(Timer::starting(now, period.period(cx, now)?));
        }
        if def.follows_attributes && def.is_lasting() {
            self.refuse_cycles(id.actor, spec)?;
        }
        Ok(())
    }

    fn check_conditions(
        &self,
        id: EffectId,
        target: &Body,
        spec: &EffectSpec,
    ) -> Result<(), EffectError> {
        let (def, cx) = (spec.def(), self.for_effect(target, spec));
        if !def.on_target.is_met(&target.tags)
            || !def.on_source.is_met(spec.source_tags())
            || def.is_removed_by(&target.tags)
        {
            return Err(EffectError::Unmet);
        }
        if let Some(chance) = &def.chance
            && self.stream(id.key.child(target.seed), spec).draw(u64::MAX) >= cx.evaluate(chance)?
            && !self.is_preview
        {
            return Err(EffectError::Unlucky);
        }
        let met = def.condition.map_or(Ok(true), |condition| guard(|| condition(&cx)));
        if met.map_err(MagnitudeError::Panicked)? { Ok(()) } else { Err(EffectError::Unmet) }
    }
}

impl Body {
    fn check_immunity(&self, spec: &EffectSpec) -> Result<(), EffectError> {
        for shield in self.effects_in(EffectIndex::GivesImmunity).filter(|effect| !effect.inhibited)
        {
            if shield.spec.def().immune_to.iter().any(|query| query.matches(spec)) {
                return Err(EffectError::Immune(shield.spec.effect()));
            }
        }
        Ok(())
    }
}
