//! One hit of an instant or periodic effect: its modifiers, its execution, then its cues and its event.

use super::active::Applied;
use super::derived::EffectIndex;
use super::intercept::Interception;
use super::spec::EffectSpec;
use super::tally::Tally;
use super::world::{Body, Record, World};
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
    /// Its place in the [`Tally`].
    pub(super) first_change: usize,
}

/// Adds one write of a hit to the tally, and passes it on.
struct Tallied<'a, O> {
    tally: &'a mut Tally,
    first_change: usize,
    on_source: bool,
    then: &'a mut O,
}

impl<O: Observer> Observer for Tallied<'_, O> {
    #[inline(always)]
    fn report(&mut self, report: Report) {
        self.tally.note(self.first_change, &report, self.on_source);
        self.then.report(report);
    }

    #[inline(always)]
    fn intercept(&mut self, all: &Attributes, attribute: Attribute, base: f64, wanted: f64) -> f64 {
        self.then.intercept(all, attribute, base, wanted)
    }
}

impl<R: Record> World<R> {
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

    #[inline(always)]
    pub(super) fn hit(
        &mut self,
        id: EffectId,
        key: Key,
        stacks: u32,
        spec: &EffectSpec,
        amounts: &[Applied],
    ) {
        self.apply_ordered();
        let first_change = self.tally.end();
        let hit = &mut Hit { id, key, stacks, writes: 0, first_change };
        let (first, replication) = self.run_modifiers(hit, spec, amounts);
        let magnitude = if spec.def().execution.is_some() {
            self.execute(hit, spec, (first, replication))
        } else {
            first.map(|amount| (amount, replication))
        };
        if let Some(magnitude) = magnitude.filter(|_| !spec.def().cues.is_empty()) {
            self.cues.extend(spec.hit_cues(id.actor, magnitude, key));
        }
        if self.actors.get(id.actor).is_ok_and(R::is_authority) {
            self.events.push(Event::Hit {
                actor: id.actor,
                effect: spec.effect(),
                ability: spec.ability,
                source: spec.source,
                changes: self.hit_pool.store(self.tally.since(first_change)),
            });
        }
        self.tally.truncate(first_change);
    }

    /// Runs the modifiers in order. Gives the magnitude of the hit's cues, which is `None` if there
    /// were modifiers and none of them ran, and who may see it.
    #[inline(always)]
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
            let is_allowed = spec.allows(index, || self.body(actor).ok().map(|body| &body.tags));
            if let Some(attribute) = stat.attribute().filter(|_| is_allowed) {
                let write = Write { operation, amount, stacks };
                first = first.or(self.write_for(hit, spec, (actor, false), attribute, write));
            }
        }
        (first, replication)
    }

    /// Makes one write of a hit, to its target or `on_source`, and gives by how much the base really
    /// changed. It gives `None` for a veto, and for an actor or an attribute that is missing.
    #[inline(always)]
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
        let record = self.actors.edit(actor).ok().filter(|record| !record.is_proxy())?;
        let Body { attributes, tags, derived, .. } = record.body_mut();
        let written = if derived.has(EffectIndex::Intercepts) {
            self.write_intercepted(hit, spec, (actor, on_source), attribute, write)?
        } else {
            let then = &mut self.events.attribute_changes(actor, spec.source);
            let observer = hit.observer(&mut self.tally, on_source, then);
            Writer { actor, attributes, tags, cause: spec.cause(), observer }
                .write(attribute, write)
        };
        written.unwrap_or_else(|error| {
            if !matches!(error, AttributeError::Missing(_)) {
                self.events.fault(actor, Fault::Attribute(error));
            }
            None
        })
    }

    /// Has the actor's interceptors watch the write, and carries out their orders.
    #[inline(never)]
    fn write_intercepted(
        &mut self,
        hit: &Hit,
        spec: &EffectSpec,
        (actor, on_source): (ActorId, bool),
        attribute: Attribute,
        write: Write,
    ) -> Option<Result<Option<f32>, AttributeError>> {
        let (attributes, tally, mut interception) =
            self.interception(actor, spec, hit.key, hit.writes)?;
        let (tags, cause) = (interception.tags, spec.cause());
        let observer = hit.observer(tally, on_source, &mut interception);
        let written = Writer { actor, attributes, tags, cause, observer }.write(attribute, write);
        let Interception { orders, .. } = interception;
        self.carry_out(actor, orders, spec);
        Some(written)
    }
}

impl Hit {
    #[inline]
    fn observer<'a, O>(
        &self,
        tally: &'a mut Tally,
        on_source: bool,
        then: &'a mut O,
    ) -> Tallied<'a, O> {
        Tallied { tally, first_change: self.first_change, on_source, then }
    }
}

impl EffectSpec {
    #[inline]
    fn cause(&self) -> Cause<'_> {
        Cause { source: self.source, tags: self.tags(), ..Cause::default() }
    }
}
