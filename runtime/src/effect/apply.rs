//! Applies an effect: checks it, then hits, adds or stacks it.

use super::active::{ActiveEffect, Amounts, Timer};
use super::admit::Numbers;
use super::definition::FollowUp;
use super::error::{EffectError, MagnitudeError};
use super::remove::RemovalReason;
use super::spec::EffectSpec;
use super::stacking::{Claims, StackOverflow, Stacking, Tenure};
use super::world::{Happening, Outbox, Record, World};
use crate::attribute::Replication;
use crate::cue::CuePhase;
use crate::id::{EffectId, Key};
use crate::store::Row;
use crate::tag::HasTags;

impl<R: Record> World<R> {
    /// Applies `spec` under the key of `id`, and returns the id that it really has. The spec is
    /// used up; it is borrowed only because copying it costs as much as all the checks.
    #[inline(always)]
    pub(crate) fn apply(
        &mut self,
        id: EffectId,
        spec: &mut EffectSpec,
        tenure: Tenure,
    ) -> Result<EffectId, EffectError> {
        let applied = self.admit_and_apply(id, spec, tenure);
        self.recycle(spec.capture.take());
        applied
    }

    fn admit_and_apply(
        &mut self,
        id: EffectId,
        spec: &mut EffectSpec,
        tenure: Tenure,
    ) -> Result<EffectId, EffectError> {
        let (def, record) = (spec.def(), self.actors.get(id.actor)?);
        if record.is_proxy() {
            return self.play_cues_only(id, spec);
        }
        let mut target = record.body();
        if spec.source.is_some() {
            self.capture(spec, !def.is_instant() && def.reads_source_later());
            target = self.body(id.actor)?;
        }
        let mut numbers = Numbers::for_spec(spec);
        if let Err(error) = self.admit(id, target, spec, &mut numbers) {
            if let EffectError::Immune(by) = error {
                self.events.effect(id, spec, Happening::Blocked { by });
            }
            return Err(error);
        }
        if def.is_instant() {
            self.hit_at_once(id, spec, &numbers.amounts);
            self.announce(id, id.key, spec);
            return Ok(id);
        }
        let id = EffectId { key: Key(target.effects.free_key(id.key.0)), ..id };
        if let Some(rule) = def.stacking
            && let Some(key) = target.effects.first_in_group(spec.stack_group()).map(|it| it.key)
        {
            return self.restack(EffectId { key, ..id }, id.key, spec, &mut numbers, rule, tenure);
        }
        self.add(id, spec, &mut numbers, tenure);
        Ok(id)
    }

    #[inline(never)]
    fn add(&mut self, id: EffectId, spec: &mut EffectSpec, numbers: &mut Numbers, tenure: Tenure) {
        let (def, mut claims) = (spec.def(), Claims::default());
        if def.stacking.is_some() {
            claims.add(tenure, false);
        }
        let Ok(record) = self.actors.edit(id.actor) else { return };
        let body = record.body_mut();
        body.heeded |= def.heeds();
        let order = body.next_order();
        let (effects, mut holder) = body.holder(id.actor, &mut self.events, &mut self.cues);
        let inhibited = def.follows_tags && !def.ongoing.is_met(holder.tags);
        let effect = effects.push_with(
            #[inline(always)]
            || ActiveEffect {
                key: id.key,
                order,
                inhibited,
                stacks: 1,
                claims,
                hits: 0,
                end: numbers.end,
                hit: numbers.hit,
                amounts: std::mem::take(&mut numbers.amounts),
                spec: spec.take(),
            },
        );
        if def.is_reactive {
            holder.derived.edit().enter(def, id.key);
        }
        if !inhibited {
            holder.switch(effect, true);
        }
        let (due, is_done) = (effect.due(), !def.hit_on_apply && def.is_only_announced);
        if is_done {
            holder.events.effect(id, &effect.spec, Happening::Applied);
        }
        self.timers.schedule(id.actor.index(), due);
        if !is_done {
            self.finish_lasting(id, id.key, def.hit_on_apply);
        }
    }

    /// All that a client can predict of an effect on an actor that it does not own.
    #[cold]
    fn play_cues_only(&mut self, id: EffectId, spec: &EffectSpec) -> Result<EffectId, EffectError> {
        if !spec.is_finite() {
            return Err(MagnitudeError::NotFinite.into());
        }
        if spec.def().is_instant() {
            // The numbers may rest on values that this machine is never sent.
            let mut amounts = Amounts::filled(spec.modifier_count());
            let target = self.body(id.actor)?;
            let is_known = spec.work_out(|| self.for_effect(target, spec), &mut amounts).is_ok();
            let magnitude =
                amounts.first().filter(|_| is_known).map_or(0.0, |applied| applied.amount);
            let magnitude = (magnitude, Replication::Everyone);
            self.cues.extend(spec.cues(id.actor, CuePhase::Executed, magnitude, id.key));
        }
        Ok(id)
    }

    /// As [`Self::apply`], for callers that cannot return an error: a mistake becomes a fault.
    pub(crate) fn apply_or_report(
        &mut self,
        id: EffectId,
        mut spec: EffectSpec,
        tenure: Tenure,
    ) -> Option<EffectId> {
        if self.apply_flat(id, &mut spec, |_| {}).is_some() {
            return Some(id);
        }
        let (effect, source) = (spec.effect(), spec.source);
        let error = match self.apply(id, &mut spec, tenure) {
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

    #[inline(never)]
    fn restack(
        &mut self,
        id: EffectId,
        application: Key,
        spec: &mut EffectSpec,
        numbers: &mut Numbers,
        rule: Stacking,
        tenure: Tenure,
    ) -> Result<EffectId, EffectError> {
        let def = spec.def();
        let old = self.effect(id).map_or(0, |effect| effect.stacks);
        if old >= rule.limit {
            self.queue(EffectId { key: application, ..id }, spec, def.on_overflow, 1);
            if rule.overflow == StackOverflow::Clear {
                self.remove(id, RemovalReason::Early);
            }
            if rule.overflow != StackOverflow::Refresh {
                return Err(EffectError::StackFull);
            }
        }
        self.rework(id, |effect| {
            std::mem::swap(&mut effect.spec, spec);
            std::mem::swap(&mut effect.amounts, &mut numbers.amounts);
            effect.stacks = old.saturating_add(1).min(rule.limit);
            effect.claims.add(tenure, old >= rule.limit);
            effect.end = if rule.restarts_duration { numbers.end } else { effect.end };
            effect.hit = match (effect.hit, numbers.hit) {
                // The coming hit keeps its time, and the new period counts from it.
                (Some(kept), Some(new)) if !rule.restarts_period && kept.is_on_clock_of(new) => {
                    Some(Timer { at: kept.at, ..new })
                }
                (_, new) => new,
            };
        });
        self.finish_lasting(id, application, def.hit_on_apply && rule.restarts_period);
        Ok(id)
    }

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
        if def.is_only_announced {
            return self.events.effect(id, &effect.spec, Happening::Applied);
        }
        let spec = effect.spec.clone();
        self.watch_inputs(id.actor, &spec);
        self.announce(id, application, &spec);
    }

    /// The last steps of every application. Those that join one stack share `id`, so their
    /// follow-ups take their keys, and with them their draws, from `application`.
    #[inline(never)]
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
    pub(super) fn queue(
        &mut self,
        id: EffectId,
        spec: &EffectSpec,
        effects: &[FollowUp],
        occasion: u64,
    ) {
        for (make, ordinal) in effects.iter().zip(0..) {
            let key = id.key.child(u64::MAX - 1 - occasion).child(self.tick).child(ordinal);
            self.follow_up(EffectId { key, ..id }, spec.lend_to(make()));
        }
    }
}

impl super::EffectDef {
    pub(super) fn is_removed_by(&self, tags: &impl HasTags) -> bool {
        tags.has_any(self.removed_by) || self.removal_query.is_some_and(|query| query.matches(tags))
    }
}
