//! One hit of an instant or periodic effect: its modifiers, its execution, then its cues and its event.

use super::active::Applied;
use super::derived::EffectIndex;
use super::intercept::Interception;
use super::spec::EffectSpec;
use super::tally::Tally;
use super::world::{Record, World};
use crate::attribute::{
    Attribute, AttributeError, Attributes, Cause, Observer, Replication, Report, Write, Writer,
};
use crate::event::{Event, Fault};
use crate::id::{ActorId, EffectId, Key};

/// A hit that is under way.
pub(super) struct Hit {
    /// The effect on its target.
    pub(super) id: EffectId,
    /// Differs for each hit of the effect.
    pub(super) key: Key,
    pub(super) stacks: u32,
    /// How many writes it has made.
    writes: u64,
    pub(super) tally: Tally,
}

/// Watches one write of a hit.
struct HitObserver<'a> {
    tally: &'a mut Tally,
    on_source: bool,
    interception: Interception<'a>,
}

impl Observer for HitObserver<'_> {
    #[inline]
    fn report(&mut self, report: Report) {
        self.tally.note(&report, self.on_source);
        let Interception { actor, spec, ref mut events, .. } = self.interception;
        events.attribute_changes(actor, spec.source)(report);
    }

    #[inline]
    fn intercept(
        &mut self,
        values: &Attributes,
        attribute: Attribute,
        base: f64,
        wanted: f64,
    ) -> f64 {
        if self.interception.derived.has(EffectIndex::Intercepts) {
            self.interception.of_write(values, attribute, base, wanted)
        } else {
            wanted
        }
    }
}

impl<R: Record> World<R> {
    pub(super) fn hit_instant(&mut self, id: EffectId, spec: &EffectSpec, amounts: &[Applied]) {
        self.hit(id, id.key, 1, spec, amounts);
    }

    /// Does nothing while the effect is inhibited.
    #[inline]
    pub(crate) fn hit_periodic(&mut self, id: EffectId) {
        if self.effect(id).is_some_and(|effect| effect.spec.def().follows_attributes) {
            self.update_live(id);
        }
        let Ok(record) = self.actors.edit(id.actor) else { return };
        let Some(effect) = record.body_mut().effects.get_mut(id.key.0).filter(|it| !it.inhibited)
        else {
            return;
        };
        effect.hits = effect.hits.wrapping_add(1);
        let (key, stacks) = (id.key.child(effect.hits.into()), effect.stacks);
        let (spec, amounts) = (effect.spec.clone(), effect.amounts.clone());
        self.hit(id, key, stacks, &spec, &amounts);
        let (actor, effect, source) = (id.actor, spec.effect(), spec.source);
        self.events.push(Event::EffectHit { actor, effect, id, source });
    }

    fn hit(&mut self, id: EffectId, key: Key, stacks: u32, spec: &EffectSpec, amounts: &[Applied]) {
        self.apply_ordered();
        let hit = &mut Hit { id, key, stacks, writes: 0, tally: Tally::default() };
        let (first, replication) = self.run_modifiers(hit, spec, amounts);
        let magnitude = if spec.def().execution.is_some() {
            self.execute(hit, spec, (first, replication))
        } else {
            first.map(|amount| (amount, replication))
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
                changes: self.hit_pool.store(&hit.tally.changes),
            });
        }
    }

    /// Runs the modifiers in order. Gives the magnitude of the hit's cues, which is `None` if there
    /// were modifiers and none of them ran, and who may see it.
    #[inline]
    fn run_modifiers(
        &mut self,
        hit: &mut Hit,
        spec: &EffectSpec,
        amounts: &[Applied],
    ) -> (Option<f32>, Replication) {
        let (actor, stacks) = (hit.id.actor, hit.stacks);
        let (mut first, mut replication) =
            (amounts.is_empty().then_some(0.0), Replication::Everyone);
        for (index, &Applied { amount, .. }) in amounts.iter().enumerate() {
            let (stat, operation) = spec.modifier(index);
            // Which modifier came first says something about each one before it.
            if first.is_none() && !spec.def().cues.is_empty() {
                replication = replication.stricter(stat.replication());
            }
            let is_allowed = self.body(actor).is_ok_and(|body| spec.allows(index, &body.tags));
            if let Some(attribute) = stat.attribute().filter(|_| is_allowed) {
                let write = Write { operation, amount, stacks };
                first = first.or(self.write_for(hit, spec, (actor, false), attribute, write));
            }
        }
        (first, replication)
    }

    /// Makes one write of a hit, to its target or `on_source`, and gives by how much the base really
    /// changed. It gives `None` for a veto, and for an actor or an attribute that is missing.
    pub(super) fn write_for(
        &mut self,
        hit: &mut Hit,
        spec: &EffectSpec,
        (actor, on_source): (ActorId, bool),
        attribute: Attribute,
        write: Write,
    ) -> Option<f32> {
        self.apply_ordered();
        hit.writes += 1;
        let cause = Cause { source: spec.source, tags: spec.tags(), ..Cause::default() };
        let (attributes, interception) = self.interception(actor, spec, hit.key, hit.writes)?;
        let tags = interception.tags;
        let observer = &mut HitObserver { tally: &mut hit.tally, on_source, interception };
        let written = Writer { actor, attributes, tags, cause, observer }.write(attribute, write);
        if !observer.interception.orders.is_empty() {
            let orders = std::mem::take(&mut observer.interception.orders);
            self.carry_out(actor, orders, spec);
        }
        written.unwrap_or_else(|error| {
            if !matches!(error, AttributeError::Missing(_)) {
                self.events.fault(actor, Fault::Attribute(error));
            }
            None
        })
    }
}
