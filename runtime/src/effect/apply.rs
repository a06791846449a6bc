//! Applies an effect: checks it, then hits, adds or stacks it.

use std::sync::Arc;

use super::active::{ActiveEffect, Amounts, Timer};
use super::definition::FollowUp;
use super::derived::Duty;
use super::error::{EffectError, MagnitudeError};
use super::magnitude::Side;
use super::remove::Removal;
use super::spec::EffectSpec;
use super::stacking::{StackOverflow, Stacking};
use super::world::{Body, Happening, Outbox, Record, World};
use crate::cue::CuePhase;
use crate::id::{EffectId, Key};
use crate::random::draw;
use crate::store::{Row, guard};
use crate::tag::HasTags;
use crate::time::{InvalidSpan, Now};

impl<R: Record> World<R> {
    /// Applies `spec` under the key of `id`, and returns the id that it really has.
    pub(crate) fn apply(
        &mut self,
        id: EffectId,
        mut spec: EffectSpec,
    ) -> Result<EffectId, EffectError> {
        if self.is_proxy(id.actor) {
            return self.play_cues_only(id, spec);
        }
        let def = spec.def();
        if spec.source.is_some() {
            self.capture(&mut spec, !def.is_instant() && def.reads_source_later());
        }
        let amounts = match self.admit(id, &spec) {
            Ok(amounts) => amounts,
            Err(error) => {
                if let EffectError::Immune(by) = error {
                    self.events.effect(id, &spec, Happening::Blocked { by });
                }
                self.recycle(spec);
                return Err(error);
            }
        };
        if def.is_instant() {
            self.hit_at_once(id, &spec, &amounts);
            self.announce(id, id.key, &spec);
            self.recycle(spec);
            return Ok(id);
        }
        let effect = self.prepare(id, spec, amounts)?;
        let stack = def.stacking.and_then(|rule| {
            Some((rule, self.body(id.actor).ok()?.effects.in_group(effect.group()).next()?.key))
        });
        match stack {
            Some((rule, key)) => self.restack(EffectId { key, ..id }, effect, rule),
            None => self.add(id, effect),
        }
    }

    /// All that a client can predict of an effect on an actor that it does not own.
    #[cold]
    fn play_cues_only(&mut self, id: EffectId, spec: EffectSpec) -> Result<EffectId, EffectError> {
        if !spec.is_finite() {
            return Err(MagnitudeError::NotFinite.into());
        }
        if spec.def().is_instant() {
            // The numbers may rest on values that this machine is never sent.
            let amounts =
                self.for_effect(self.body(id.actor)?, &spec).amounts(&spec).unwrap_or_default();
            let magnitude = amounts.first().map_or(0.0, |applied| applied.amount);
            self.cues.extend(spec.cues(id.actor, CuePhase::Executed, magnitude, id.key));
        }
        self.recycle(spec);
        Ok(id)
    }

    /// As [`Self::apply`], for callers that cannot return an error: a mistake becomes a fault.
    pub(crate) fn apply_or_report(&mut self, id: EffectId, spec: EffectSpec) -> Option<EffectId> {
        let (effect, source) = (spec.effect(), spec.source);
        let error = match self.apply(id, spec) {
            Ok(id) => return Some(id),
            Err(error) => error,
        };
        if error.is_fault() {
            self.events.notify(super::Notice::Effect {
                id,
                effect,
                source,
                what: Happening::Failed(error),
            });
        }
        None
    }

    /// Freezes the source's tags in the spec, and its attributes too if asked, unless it has them.
    pub(crate) fn capture(&mut self, spec: &mut EffectSpec, attributes: bool) {
        let Some(source) = spec.source.and_then(|source| self.actors.get(source).ok()).map(R::body)
        else {
            return;
        };
        let had_tags = spec.capture.is_some();
        let had_attributes =
            spec.capture.as_ref().is_some_and(|capture| !capture.attributes.is_empty());
        if had_attributes || !attributes && (had_tags || source.tags.is_empty()) {
            return;
        }
        let shared =
            spec.capture.get_or_insert_with(|| self.spare_captures.pop().unwrap_or_default());
        let capture = Arc::make_mut(shared);
        if !had_tags {
            source.tags.explicit_into(&mut capture.tags);
        }
        if attributes {
            let item = spec.item.and_then(|item| self.actors.get(item).ok()).map(R::body);
            for (side, body) in [(Side::Source, Some(source)), (Side::Item, item)] {
                let values = body.into_iter().flat_map(|body| body.attributes.iter());
                capture
                    .attributes
                    .extend(values.map(|(attribute, value)| (side, attribute, value)));
            }
        }
    }

    /// Keeps the buffers of a spec that is done with.
    #[inline]
    pub(crate) fn recycle(&mut self, spec: EffectSpec) {
        const MOST_SPARE: usize = 4096;
        if let Some(mut shared) = spec.capture
            && self.spare_captures.len() < MOST_SPARE
            && let Some(capture) = Arc::get_mut(&mut shared)
        {
            capture.tags.clear();
            capture.attributes.clear();
            self.spare_captures.push(shared);
        }
    }

    #[inline]
    fn admit(&self, id: EffectId, spec: &EffectSpec) -> Result<Amounts, EffectError> {
        let target = self.body(id.actor)?;
        if !spec.is_finite() {
            return Err(MagnitudeError::NotFinite.into());
        }
        if target.derived.used().is_some_and(|derived| derived.has(Duty::GivesImmunity)) {
            target.check_immunity(spec)?;
        }
        if spec.def().guarded {
            self.check_conditions(id, target, spec)?;
        }
        Ok(self.for_effect(target, spec).amounts(spec)?)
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
            && draw(id.key.child(target.seed).0, u64::MAX) >= cx.evaluate(chance)?
        {
            return Err(EffectError::Unlucky);
        }
        let met = def.condition.map_or(Ok(true), |condition| guard(|| condition(&cx)));
        if met.map_err(MagnitudeError::Panicked)? { Ok(()) } else { Err(EffectError::Unmet) }
    }

    /// Works out all that can still fail, before anything changes.
    #[inline]
    fn prepare(
        &self,
        id: EffectId,
        spec: EffectSpec,
        amounts: Amounts,
    ) -> Result<ActiveEffect, EffectError> {
        let (def, target, now) = (spec.def(), self.body(id.actor)?, self.now(id.actor));
        let cx = self.for_effect(target, &spec);
        let timer = |length| Timer { at: Now::after(now, length), length };
        let (mut end, mut hit) = (None, None);
        if let Some(duration) = &def.duration {
            let declared =
                def.duration_scale.as_ref().map_or(Ok(1.0), |scale| cx.evaluate(scale))?;
            let added =
                spec.extras.as_ref().and_then(|extras| extras.duration_scale).unwrap_or(1.0);
            if declared < 0.0 || added < 0.0 {
                return Err(MagnitudeError::from(InvalidSpan).into());
            }
            end = Some(timer(cx.length(duration, declared * added, now)?));
        }
        if let Some(period) = &def.period {
            let length = cx.length(period, 1.0, now)?;
            if length.is_too_short_to_repeat() {
                return Err(EffectError::PeriodTooShort);
            }
            hit = Some(timer(length));
        }
        if def.follows_attributes && def.is_lasting() {
            self.refuse_cycles(id.actor, &spec)?;
        }
        Ok(ActiveEffect {
            key: Key(target.effects.free_key(id.key.0)),
            order: target.effects.iter().next_back().map_or(0, |last| last.order.saturating_add(1)),
            inhibited: def.follows_tags && !def.ongoing.is_met(&target.tags),
            stacks: 1,
            hits: 0,
            end,
            hit,
            amounts,
            spec,
        })
    }

    #[inline]
    fn add(&mut self, id: EffectId, mut effect: ActiveEffect) -> Result<EffectId, EffectError> {
        let (id, def) = (EffectId { key: effect.key, ..id }, effect.spec.def());
        self.timers.schedule(id.actor.index(), effect.due());
        let (effects, mut holder) = self.holder(id.actor)?;
        if def.is_reactive() {
            holder.derived.edit().enter(def, id.key);
        }
        if !effect.inhibited {
            holder.switch(&mut effect, true);
        }
        let is_done = !def.hit_on_apply && def.is_only_announced();
        if is_done {
            holder.events.effect(id, &effect.spec, Happening::Applied);
        }
        effects.push(effect);
        if !is_done {
            self.finish_lasting(id, id.key, def.hit_on_apply);
        }
        Ok(id)
    }

    fn restack(
        &mut self,
        id: EffectId,
        mut new: ActiveEffect,
        rule: Stacking,
    ) -> Result<EffectId, EffectError> {
        let def = new.spec.def();
        let old = self.effect(id).map_or(0, |effect| effect.stacks);
        if old >= rule.limit {
            self.queue(EffectId { key: new.key, ..id }, &new.spec, def.on_overflow, 1);
            if rule.overflow == StackOverflow::Clear {
                self.remove(id, Removal::Early);
            }
            if rule.overflow != StackOverflow::Refresh {
                return Err(EffectError::StackFull);
            }
        }
        self.rework(id, |effect| {
            std::mem::swap(&mut effect.spec, &mut new.spec);
            std::mem::swap(&mut effect.amounts, &mut new.amounts);
            effect.stacks = old.saturating_add(1).min(rule.limit);
            effect.end = if rule.restarts_duration { new.end } else { effect.end };
            effect.hit = if rule.restarts_period { new.hit } else { effect.hit };
        });
        self.recycle(new.spec);
        self.finish_lasting(id, new.key, def.hit_on_apply && rule.restarts_period);
        Ok(id)
    }

    #[inline]
    fn finish_lasting(&mut self, id: EffectId, application: Key, hit_now: bool) {
        if hit_now {
            self.hit_periodic(id);
        }
        let Some(effect) =
            self.actors.get(id.actor).ok().and_then(|record| record.body().effects.get(id.key.0))
        else {
            return;
        };
        let def = effect.spec.def();
        if def.is_only_announced() {
            return self.events.effect(id, &effect.spec, Happening::Applied);
        }
        let spec = effect.spec.clone();
        self.watch_inputs(id.actor, &spec);
        self.announce(id, application, &spec);
    }

    /// The last steps of every application. Those that join one stack share `id`, so their
    /// follow-ups take their keys, and with them their draws, from `application`.
    #[inline]
    fn announce(&mut self, id: EffectId, application: Key, spec: &EffectSpec) {
        let def = spec.def();
        if !def.removes.is_empty() {
            self.remove_where(id.actor, u32::MAX, |other| {
                other.effect() != def.effect && def.removes.iter().any(|query| query.matches(other))
            });
        }
        self.queue(EffectId { key: application, ..id }, spec, def.on_apply, 0);
        self.events.effect(id, spec, Happening::Applied);
    }

    /// Queues follow-ups of the effect `id`. `occasion` keeps the keys of its lists apart.
    #[inline]
    pub(super) fn queue(
        &mut self,
        id: EffectId,
        spec: &EffectSpec,
        effects: &[FollowUp],
        occasion: u64,
    ) {
        for (make, ordinal) in effects.iter().zip(0..) {
            let key = id.key.child(u64::MAX - 1 - occasion).child(self.tick).child(ordinal);
            self.follow_ups.push_back((EffectId { key, ..id }, spec.lend_to(make())));
        }
    }
}

impl Body {
    fn check_immunity(&self, spec: &EffectSpec) -> Result<(), EffectError> {
        for shield in self.effects_that(Duty::GivesImmunity).filter(|effect| !effect.inhibited) {
            if shield.spec.def().immune_to.iter().any(|query| query.matches(spec)) {
                return Err(EffectError::Immune(shield.spec.effect()));
            }
        }
        Ok(())
    }
}

impl super::EffectDef {
    /// Whether an event is all that follows its application.
    #[inline]
    fn is_only_announced(&self) -> bool {
        self.removes.is_empty() && self.on_apply.is_empty() && !self.follows_attributes
    }

    pub(super) fn is_removed_by(&self, tags: &impl HasTags) -> bool {
        tags.has_any(self.removed_by) || self.removal_query.is_some_and(|query| query.matches(tags))
    }
}
