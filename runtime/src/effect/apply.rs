//! Applies an effect: checks it, then hits, adds or stacks it.

use super::active::{ActiveEffect, Amounts};
use super::check::Numbers;
use super::definition::FollowUp;
use super::derived::EffectIndex;
use super::intercept::Verdict;
use super::lifetime::Lifetime;
use super::spec::EffectSpec;
use super::stacking::{Claims, StackOverflow, Stacking, Tenure};
use super::world::{Record, World};
use crate::event::{EffectError, Event, Fault, MagnitudeError, RemovalReason};
use crate::id::replication::Replication;
use crate::id::{EffectId, Key};
use crate::store::Row;
use crate::tag::HasTags;

/// How often interceptors may pass one application on.
const MAX_REDIRECTS: u32 = 16;

impl<R: Record> World<R> {
    /// Applies `spec` under the key of `id`, and returns the id that it really has.
    #[inline(always)]
    pub(crate) fn apply(
        &mut self,
        id: EffectId,
        spec: &mut EffectSpec,
        tenure: Tenure,
    ) -> Result<EffectId, EffectError> {
        spec.effect.update(&self.catalog)?;
        if self.actors.get(id.actor)?.is_proxy() {
            return self.play_cues_only(id, spec);
        }
        let def = spec.def();
        self.capture(spec, !def.is_instant() && def.reads_source_later());
        self.apply_captured(id, spec, tenure, 0)
    }

    /// As [`Self::apply`], and a mistake is also a fault, since the caller may ignore the error.
    pub(crate) fn apply_or_report(
        &mut self,
        id: EffectId,
        mut spec: EffectSpec,
        tenure: Tenure,
    ) -> Result<EffectId, EffectError> {
        let effect = spec.effect();
        self.apply(id, &mut spec, tenure).inspect_err(|error| {
            if error.is_fault() {
                self.events.fault(id.actor, Fault::Effect(effect, error.clone()));
            }
        })
    }

    fn apply_captured(
        &mut self,
        mut id: EffectId,
        spec: &EffectSpec,
        tenure: Tenure,
        redirects: u32,
    ) -> Result<EffectId, EffectError> {
        let (actor, def, target) = (id.actor, spec.def(), self.body(id.actor)?);
        let (effect, source) = (def.effect, spec.source);
        let mut numbers = Numbers::default();
        if let Err(error) = self.check(id, target, spec, &mut numbers) {
            if let EffectError::Immune(by) = error {
                self.events.push(Event::EffectBlocked { actor, effect, by, source });
            }
            return Err(error);
        }
        if target.derived.has(EffectIndex::Intercepts)
            && let Some((by, verdict)) = self.intercept_application(id, spec)
        {
            self.events.push(Event::EffectBlocked { actor, effect, by, source });
            return match verdict {
                Verdict::Redirect(_) if redirects == MAX_REDIRECTS => {
                    Err(EffectError::RedirectLoop)
                }
                Verdict::Redirect(actor) if self.body(actor).is_ok() && !self.is_proxy(actor) => {
                    self.apply_captured(EffectId { actor, ..id }, spec, tenure, redirects + 1)
                }
                // A forecast leaves out what would reach another actor.
                Verdict::Redirect(actor) if self.is_preview => Ok(EffectId { actor, ..id }),
                _ => Err(EffectError::Blocked(by)),
            };
        }
        let mut application = id;
        if def.is_instant() {
            self.hit(id, id.key, 1, spec, &numbers.amounts);
        } else {
            (id.key, application.key) = self.add_or_stack(id, spec, &mut numbers, tenure)?;
        }
        if !def.removes.is_empty() {
            self.remove_where(actor, u32::MAX, |other| {
                other.effect() != effect && def.removes.iter().any(|query| query.matches(other))
            });
        }
        self.queue(application, spec, def.on_apply, 0);
        self.events.push(Event::EffectApplied { actor, effect, id, source });
        Ok(id)
    }

    /// Returns the key of the lasting effect, and that of this application. Applications that join
    /// one stack share its key, so each keeps another for its follow-ups.
    #[inline(never)]
    fn add_or_stack(
        &mut self,
        EffectId { actor, key }: EffectId,
        spec: &EffectSpec,
        numbers: &mut Numbers,
        tenure: Tenure,
    ) -> Result<(Key, Key), EffectError> {
        let (def, effects) = (spec.def(), &self.body(actor)?.effects);
        let application = EffectId { actor, key: Key(effects.free_key(key.0)) };
        let stack = def.stacking.and_then(|_| effects.in_group(spec.stack_group()).next());
        let id = EffectId { actor, key: stack.map_or(application.key, |stack| stack.key) };
        let stack = def.stacking.zip(stack.map(|stack| stack.stacks));
        if let Some((rule, stacks)) = stack {
            if stacks >= rule.limit {
                self.overflow(id, application, spec, rule)?;
            }
            self.restack(id, spec, numbers, rule, tenure);
        } else {
            self.add(id, spec, numbers, tenure);
        }
        if def.hit_on_apply && stack.is_none_or(|(rule, _)| rule.restarts_period) {
            self.hit_periodic(id);
        }
        if def.follows_attributes {
            self.watch_inputs(actor, spec);
        }
        Ok((id.key, application.key))
    }

    fn add(&mut self, id: EffectId, spec: &EffectSpec, numbers: &mut Numbers, tenure: Tenure) {
        let Ok(body) = self.body(id.actor) else { return };
        let (def, source, mut claims) = (spec.def(), spec.source, Claims::default());
        if def.stacking.is_some() {
            claims.add(tenure, false);
        }
        let order = body.effects.iter().next_back().map_or(0, |last| last.order.saturating_add(1));
        let inhibited = def.follows_tags && !def.ongoing.is_met(&body.tags);
        let Numbers { amounts, duration, hit } = std::mem::take(numbers);
        let life = Lifetime::new(def, self.now_for(body), duration);
        let (key, spec, stacks, hits) = (id.key, spec.clone(), 1, 0);
        let mut effect =
            ActiveEffect { key, life, hit, stacks, claims, hits, order, inhibited, amounts, spec };
        effect.inhibited |= body.stronger_than(&effect).is_some();
        self.book(id.actor, effect.due());
        let add = |world: &mut Self| {
            let Ok((effects, mut holder)) = world.holder(id.actor) else { return };
            let effect = effects.push(effect);
            holder.derived.add_effect(&effect.spec, key);
            if !effect.inhibited {
                holder.switch(effect, true);
            }
        };
        self.with_rivals(id.actor, (def, source), add, |_| {});
    }

    /// Sees to an application that finds the stack `id` full, and says whether it may join.
    #[inline]
    fn overflow(
        &mut self,
        id: EffectId,
        application: EffectId,
        spec: &EffectSpec,
        rule: Stacking,
    ) -> Result<(), EffectError> {
        self.queue(application, spec, spec.def().on_overflow, 1);
        if rule.overflow == StackOverflow::Clear {
            self.remove(id, RemovalReason::Early);
        }
        if rule.overflow == StackOverflow::Refresh { Ok(()) } else { Err(EffectError::StackFull) }
    }

    /// Adds an application to the stack `id`.
    #[inline]
    fn restack(
        &mut self,
        id: EffectId,
        spec: &EffectSpec,
        numbers: &mut Numbers,
        rule: Stacking,
        tenure: Tenure,
    ) {
        let now = self.now(id.actor);
        self.update_effect(id, |effect| rule.merge(effect, spec, numbers, tenure, now));
        if spec.def().follows_attributes {
            self.relink(id);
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
            let target = self.body(id.actor)?;
            let mut amounts = Amounts::new();
            let is_known =
                spec.push_amounts(|| self.for_effect(target, spec), &mut amounts).is_ok();
            let magnitude = (
                amounts.first().filter(|_| is_known).map_or(0.0, |it| it.amount),
                Replication::Everyone,
            );
            self.cues.extend(spec.hit_cues(id.actor, magnitude, id.key));
        }
        Ok(id)
    }

    /// Queues a spec, which may have inherited its capture from `cause`.
    pub(super) fn follow_up(&mut self, id: EffectId, mut spec: EffectSpec, cause: &EffectSpec) {
        let captures = spec.capture.as_ref().zip(cause.capture.as_ref());
        if captures.is_some_and(|(own, inherited)| own.is(inherited)) {
            spec.recapture(self.rescoped(&spec, cause.scope()));
        }
        self.follow_ups.push_back((id, spec));
    }

    /// Queues follow-ups of the effect `id`. `occasion` keeps the keys of its lists apart.
    #[inline(always)] // Most lists are empty.
    pub(super) fn queue(
        &mut self,
        id: EffectId,
        spec: &EffectSpec,
        effects: &[FollowUp],
        occasion: u64,
    ) {
        for (make, ordinal) in effects.iter().zip(0..) {
            self.queue_one(id, spec, *make, [occasion, ordinal]);
        }
    }

    #[inline(never)]
    fn queue_one(
        &mut self,
        id: EffectId,
        spec: &EffectSpec,
        make: FollowUp,
        [occasion, ordinal]: [u64; 2],
    ) {
        let key = id.key.child(u64::MAX - 1 - occasion).child(self.tick).child(ordinal);
        self.follow_up(EffectId { key, ..id }, spec.inherit_into(make()), spec);
    }
}

impl super::EffectDef {
    pub(super) fn is_removed_by(&self, tags: &impl HasTags) -> bool {
        tags.has_any(self.removed_by) || self.removal_query.is_some_and(|query| query.matches(tags))
    }
}
