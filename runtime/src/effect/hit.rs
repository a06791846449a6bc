//! One hit of an instant or periodic effect: its modifiers, its execution, then its cues.

use super::active::{ActiveEffect, Applied};
use super::spec::EffectSpec;
use super::world::{Body, Happening, Outbox, Record, World};
use crate::attribute::{AttributeError, Attributes, Cause, Notice, Replication, Write, Writer};
use crate::cue::{Cue, CuePhase};
use crate::id::{ActorId, EffectId, Key};
use crate::store::Row;
use crate::tag::TagCounts;
use crate::time::{Moment, NEVER};

/// The magnitude of a hit's cues, as its modifiers leave it.
#[derive(Clone, Copy)]
struct FirstChange {
    /// `None` if there were modifiers and none of them ran.
    amount: Option<f32>,
    /// How many modifiers had been reached by then.
    reached: u32,
}

impl FirstChange {
    /// Who may see it. Which modifier came first says something about each one before it.
    #[inline]
    fn replication(self, spec: &EffectSpec) -> Replication {
        let reached = if spec.def().cues.is_empty() { 0 } else { self.reached as usize };
        let each = (0..reached).map(|index| spec.modifier(index).0.replication());
        each.fold(Replication::Everyone, Replication::stricter)
    }
}

/// Runs the modifiers in order.
#[inline(always)]
fn run_modifiers(
    (actor, attributes, tags): (ActorId, &mut Attributes, &TagCounts),
    (spec, amounts, stacks): (&EffectSpec, &[Applied], u32),
    events: &mut impl Outbox,
) -> FirstChange {
    if let (Some((attribute, operation)), &[applied]) = (spec.def().sole_modifier, amounts)
        && let Some(shift) =
            attributes.write_plain(attribute, Write { operation, amount: applied.amount, stacks })
    {
        events.shifted(actor, spec.source, attribute, shift);
        return FirstChange { amount: Some(shift.changed_by), reached: 1 };
    }
    run_each_modifier(actor, attributes, tags, spec, amounts, stacks, events)
}

#[inline(never)]
fn run_each_modifier(
    actor: ActorId,
    attributes: &mut Attributes,
    tags: &TagCounts,
    spec: &EffectSpec,
    amounts: &[Applied],
    stacks: u32,
    events: &mut impl Outbox,
) -> FirstChange {
    let cause = Cause { source: spec.source, tags: spec.tags(), unstoppable: false };
    let report = &mut events.attribute_changes(actor, spec.source);
    let mut writer = Writer { actor, attributes, tags, cause, report };
    let mut first =
        FirstChange { amount: amounts.is_empty().then_some(0.0), reached: amounts.len() as u32 };
    for (index, applied) in
        amounts.iter().enumerate().filter(|&(index, _)| spec.allows(index, tags))
    {
        let (attribute, operation) = spec.modifier(index);
        match writer.write(attribute, Write { operation, amount: applied.amount, stacks }) {
            Ok(amount @ Some(_)) if first.amount.is_none() => {
                first = FirstChange { amount, reached: index as u32 + 1 };
            }
            Ok(_) | Err(AttributeError::Missing(_)) => {}
            Err(error) => (writer.report)(Notice::Failed(error)),
        }
    }
    first
}

impl ActiveEffect {
    #[inline(never)]
    fn play_hit(&self, actor: ActorId, first: FirstChange, cues: &mut Vec<Cue>) {
        let Some(amount) = first.amount else { return };
        let magnitude = (amount, first.replication(&self.spec));
        let key = self.key.child(self.hits.into());
        cues.extend(self.spec.cues(actor, CuePhase::Executed, magnitude, key));
    }
}

impl<R: Record> World<R> {
    #[inline(never)]
    pub(super) fn hit_at_once(&mut self, id: EffectId, spec: &EffectSpec, amounts: &[Applied]) {
        let Ok(record) = self.actors.edit(id.actor) else { return };
        let Body { attributes, tags, .. } = record.body_mut();
        let magnitude =
            run_modifiers((id.actor, attributes, tags), (spec, amounts, 1), &mut self.events);
        self.finish_hit(id, id.key, spec, 1, magnitude);
    }

    /// Does nothing while the effect is inhibited.
    #[inline]
    pub(super) fn hit_periodic(&mut self, id: EffectId) {
        if self.effect(id).is_some_and(|effect| effect.spec.def().follows_attributes) {
            self.update_live(id);
        }
        let Ok(record) = self.actors.edit(id.actor) else { return };
        let Body { attributes, tags, effects, .. } = record.body_mut();
        let Some(effect) = effects.get_mut(id.key.0).filter(|effect| !effect.inhibited) else {
            return;
        };
        effect.hits = effect.hits.wrapping_add(1);
        let (spec, stacks) = (&effect.spec, effect.stacks);
        let magnitude = run_modifiers(
            (id.actor, attributes, tags),
            (spec, &effect.amounts, stacks),
            &mut self.events,
        );
        let (spec, key) = (spec.clone(), id.key.child(effect.hits.into()));
        self.finish_hit(id, key, &spec, stacks, magnitude);
        self.events.effect(id, &spec, Happening::Hit);
    }

    /// Runs an actor's due hits in place, for as long as they can touch nothing but that actor.
    /// If that was all of them, returns the tick on which its effects are next due.
    #[inline(always)]
    pub(crate) fn run_lone_periods(&mut self, actor: ActorId, now: Moment) -> Option<(u64, &R)> {
        // A visit that is no longer needed must not mark the actor as changed.
        let is_due = |record: &R| record.body().effects.next_due() <= self.tick;
        let record =
            self.actors.edit_if(actor.index(), is_due).filter(|record| !record.is_proxy())?;
        let Body { attributes, tags, effects, .. } = record.body_mut();
        let mut due = NEVER;
        for effect in effects.scan_mut()? {
            // A moment in turns sorts after all times, so it is never reached here.
            while effect.hit.is_some_and(|hit| hit.at <= now) {
                let def = effect.spec.def();
                if def.follows_attributes || def.execution.is_some() {
                    return None;
                }
                if !effect.advance_period() {
                    break;
                }
                if effect.inhibited {
                    continue;
                }
                effect.hits = effect.hits.wrapping_add(1);
                let (id, spec) = (EffectId { actor, key: effect.key }, &effect.spec);
                let hit = (spec, &*effect.amounts, effect.stacks);
                let magnitude = run_modifiers((actor, attributes, tags), hit, &mut self.events);
                if !def.cues.is_empty() {
                    effect.play_hit(actor, magnitude, &mut self.cues);
                }
                self.events.effect(id, spec, Happening::Hit);
            }
            due = due.min(effect.due());
        }
        Some((due, record))
    }

    #[inline]
    fn finish_hit(
        &mut self,
        id: EffectId,
        key: Key,
        spec: &EffectSpec,
        stacks: u32,
        first: FirstChange,
    ) {
        let replication = first.replication(spec);
        let magnitude = if spec.def().execution.is_some() {
            self.execute(id, key, spec, stacks, (first.amount, replication))
        } else {
            first.amount.map(|amount| (amount, replication))
        };
        if let Some(magnitude) = magnitude {
            self.cues.extend(spec.cues(id.actor, CuePhase::Executed, magnitude, key));
        }
    }
}
