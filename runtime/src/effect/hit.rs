//! One hit of an instant or periodic effect: its modifiers, its execution, then its cues and its event.

use super::active::Applied;
use super::spec::EffectSpec;
use super::tally::Tally;
use super::world::{Body, Record, World};
use crate::attribute::{AttributeError, Attributes, Cause, Replication, Report, Write, Writer};
use crate::event::{Event, EventQueue};
use crate::id::{ActorId, EffectId, Key};
use crate::tag::TagCounts;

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
fn run_modifiers(
    (actor, attributes, tags): (ActorId, &mut Attributes, &TagCounts),
    (spec, amounts, stacks): (&EffectSpec, &[Applied], u32),
    events: &mut EventQueue,
    tally: &mut Tally,
) -> FirstChange {
    let cause = Cause { source: spec.source, tags: spec.tags(), unstoppable: false };
    let mut queue = events.attribute_changes(actor, spec.source);
    let report = &mut |report| {
        tally.note(&report, false);
        queue(report);
    };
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
            Err(error) => (writer.report)(Report::Failed(error)),
        }
    }
    first
}

impl<R: Record> World<R> {
    pub(super) fn hit_instant(&mut self, id: EffectId, spec: &EffectSpec, amounts: &[Applied]) {
        let Ok(record) = self.actors.edit(id.actor) else { return };
        let Body { attributes, tags, .. } = record.body_mut();
        let (target, tally) = ((id.actor, attributes, &*tags), &mut Tally::default());
        let magnitude = run_modifiers(target, (spec, amounts, 1), &mut self.events, tally);
        self.finish_hit(id, id.key, spec, 1, magnitude, tally);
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
        let (spec, stacks, tally) = (&effect.spec, effect.stacks, &mut Tally::default());
        let magnitude = run_modifiers(
            (id.actor, attributes, tags),
            (spec, &effect.amounts, stacks),
            &mut self.events,
            tally,
        );
        let (spec, key) = (spec.clone(), id.key.child(effect.hits.into()));
        self.finish_hit(id, key, &spec, stacks, magnitude, tally);
        let (actor, effect, source) = (id.actor, spec.effect(), spec.source);
        self.events.push(Event::EffectHit { actor, effect, id, source });
    }

    #[inline]
    fn finish_hit(
        &mut self,
        id: EffectId,
        key: Key,
        spec: &EffectSpec,
        stacks: u32,
        first: FirstChange,
        tally: &mut Tally,
    ) {
        let replication = first.replication(spec);
        let magnitude = if spec.def().execution.is_some() {
            self.execute(id, key, spec, stacks, (first.amount, replication), tally)
        } else {
            first.amount.map(|amount| (amount, replication))
        };
        if let Some(magnitude) = magnitude {
            self.cues.extend(spec.hit_cues(id.actor, magnitude, key));
        }
        if self.actors.get(id.actor).is_ok_and(R::is_authority) {
            self.events.push(Event::Hit {
                actor: id.actor,
                effect: spec.effect(),
                ability: spec.ability,
                source: spec.source,
                changes: self.hit_pool.store(&tally.changes),
            });
        }
    }
}
