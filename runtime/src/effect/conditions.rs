//! How lasting effects respond when tags, attributes, their level or their fields change.

use smallvec::SmallVec;

use super::active::ActiveEffect;
use super::definition::EffectDef;
use super::derived::EffectIndex;
use super::field::Values;
use super::magnitude::{Magnitude, Origin, Part, Side};
use super::spec::EffectSpec;
use super::stacking::Resume;
use super::world::{Record, World};
use crate::attribute::Attribute;
use crate::event::{EffectError, Event, Fault, RemovalReason};
use crate::id::{ActorId, EffectId};

type ActorAttribute = (ActorId, Attribute);

impl<R: Record> World<R> {
    fn ids_of(
        &self,
        actor: ActorId,
        index: EffectIndex,
        test: impl Fn(&ActiveEffect) -> bool,
    ) -> SmallVec<[EffectId; 8]> {
        let mut ids = SmallVec::new();
        if let Ok(body) = self.body(actor) {
            let effects = body.effects_in(index).filter(|effect| test(effect));
            effects.for_each(|effect| ids.push(EffectId { actor, key: effect.key }));
        }
        ids
    }

    /// Removes, inhibits and resumes the actor's effects as its tags now require.
    pub(crate) fn follow_tags(&mut self, actor: ActorId) {
        for id in self.ids_of(actor, EffectIndex::FollowsTags, |_| true) {
            let (Ok(body), Some(effect)) = (self.body(actor), self.effect(id)) else { continue };
            if effect.spec.def().is_removed_by(&body.tags) {
                self.remove(id, RemovalReason::Early);
            } else if body.summary().pinned.contains(&id.key) {
                continue;
            } else if effect.must_switch(&body.tags) {
                let resumes = effect.inhibited;
                self.inhibit(id, !resumes);
                if resumes {
                    self.resume(id);
                }
            } else if effect.must_recount(&body.tags) {
                self.update_effect(id, |_| {});
            }
        }
        self.rank_rivals(actor);
    }

    pub(super) fn inhibit(&mut self, id: EffectId, inhibited: bool) {
        let Ok((effects, mut holder)) = self.holder(id.actor) else { return };
        let Some(effect) = effects.get_mut(id.key.0) else { return };
        holder.switch(effect, !inhibited);
        let &EffectDef { effect, scales_time, .. } = effect.spec.def();
        self.events.push(Event::InhibitionChanged { actor: id.actor, effect, id, inhibited });
        if scales_time {
            self.follow_time_scale(id.actor);
        }
    }

    /// Sees to the period of an effect that is no longer inhibited.
    pub(super) fn resume(&mut self, id: EffectId) {
        let resume = self.effect(id).map_or(Resume::KeepPhase, |effect| effect.spec.def().resume);
        if resume != Resume::KeepPhase {
            let now = self.now(id.actor);
            self.update_effect(id, |effect| {
                effect.hit.iter_mut().for_each(|hit| hit.at = now.after(hit.length))
            });
            if resume == Resume::HitAndRestart {
                self.hit_periodic(id);
            } else {
                self.update_live(id);
            }
        }
    }

    /// Gives an effect another level, and works out again what may depend on that.
    pub(crate) fn set_effect_level(&mut self, id: EffectId, level: f32) {
        self.update_effect(id, |effect| effect.spec.level = Some(level));
        self.reevaluate(id, |it| {
            it.reads(|it| {
                matches!(it, Origin::Level | Origin::Curve(..) | Origin::Row(_) | Origin::Code(_))
            })
        });
    }

    /// Gives an effect other fields, and works out again what may depend on them.
    pub(super) fn set_fields(&mut self, id: EffectId, values: Values) {
        self.update_effect(id, |effect| effect.spec.effect.values = values);
        self.reevaluate(id, |it| it.reads(|it| matches!(it, Origin::Field(_) | Origin::Code(_))));
    }

    /// Works out the live magnitudes of the actor's lasting effects again, and ranks its rivals.
    pub(crate) fn follow_attributes(&mut self, actor: ActorId) {
        for id in self.ids_of(actor, EffectIndex::FollowsAttributes, |effect| effect.hit.is_none())
        {
            self.update_live(id);
        }
        self.rank_rivals(actor);
    }

    pub(super) fn update_live(&mut self, id: EffectId) {
        self.reevaluate(id, Magnitude::is_live);
    }

    /// Works out the chosen magnitudes of an effect again. One whose source is gone, or that fails,
    /// keeps its last value. A period that is under way keeps its start.
    fn reevaluate(&mut self, id: EffectId, is_chosen: impl Fn(&Magnitude) -> bool) {
        let (Ok(body), Some(effect)) = (self.body(id.actor), self.effect(id)) else { return };
        let (def, cx) = (effect.spec.def(), self.for_effect(body, &effect.spec));
        let follows = |magnitude: &Magnitude| {
            is_chosen(magnitude)
                && !cx.has_lost_input(magnitude)
                && !(body.summary().is_received
                    && magnitude.inputs().any(|it| self.is_withheld(id.actor, &effect.spec, it)))
        };
        let (mut amounts, mut hit, mut failure) = (effect.amounts.clone(), effect.hit, None);
        for (modifier, applied) in def.modifiers.iter().zip(&mut *amounts) {
            if follows(&modifier.amount) {
                match modifier.amount(|| cx) {
                    Ok(amount) => applied.amount = amount,
                    Err(error) => failure = Some(error.into()),
                }
            }
        }
        if let (Some(period), Some(hit)) = (&def.period, &mut hit)
            && period.magnitude().is_some_and(follows)
        {
            match period.period(|| cx, self.now_for(body)) {
                Ok(length) => hit.resize(length),
                Err(error) => failure = Some(error),
            }
        }
        if *amounts != *effect.amounts || hit != effect.hit {
            self.update_effect(id, |effect| (effect.amounts, effect.hit) = (amounts, hit));
        }
        if let Some(error) = failure {
            self.events.fault(id.actor, Fault::Effect(def.effect, error));
        }
    }

    /// Whether a client has not been sent the number that `magnitude` reads.
    fn is_withheld(&self, target: ActorId, spec: &EffectSpec, magnitude: &Magnitude) -> bool {
        let Origin::Attribute(side, attribute) = magnitude.origin else { return false };
        spec.actor_on(side, target).is_some_and(|actor| {
            let has_it = self.body(actor).is_ok_and(|it| it.attributes.read(attribute).is_some());
            !has_it || self.is_proxy(actor) && !matches!(magnitude.part, Part::Current)
        })
    }

    pub(crate) fn watch_inputs(&mut self, actor: ActorId, spec: &EffectSpec) {
        spec.followed_actors().for_each(|input| self.watch(actor, input));
    }

    /// Refuses a live modifier that reads a value which depends on the one that it changes.
    pub(super) fn refuse_cycles(
        &self,
        target: ActorId,
        spec: &EffectSpec,
    ) -> Result<(), EffectError> {
        for (changed, read) in live_reads(target, spec) {
            let mut found: SmallVec<[ActorAttribute; 16]> = smallvec::smallvec![read];
            let mut next = 0;
            while let Some(&(actor, attribute)) = found.get(next) {
                if (actor, attribute) == (target, changed) {
                    return Err(EffectError::Cycle(changed));
                }
                next += 1;
                let Ok(body) = self.body(actor) else { continue };
                let specs = body
                    .effects_in(EffectIndex::FollowsAttributes)
                    .map(|effect| &effect.spec)
                    .chain((actor == target).then_some(spec));
                let through_effects = specs
                    .flat_map(|spec| live_reads(actor, spec))
                    .filter(|link| link.0 == attribute);
                let through_formulas =
                    attribute.definition().sources().map(|source| (actor, source));
                for place in through_effects.map(|link| link.1).chain(through_formulas) {
                    if !found.contains(&place) {
                        found.push(place);
                    }
                }
            }
        }
        Ok(())
    }
}

impl EffectSpec {
    fn actor_on(&self, side: Side, target: ActorId) -> Option<ActorId> {
        match side {
            Side::Source => self.source,
            Side::Item => self.item,
            Side::Target => Some(target),
        }
    }

    /// The other actors whose attributes it follows.
    pub(crate) fn followed_actors(&self) -> impl Iterator<Item = ActorId> + use<> {
        let follows = self.def().follows_attributes && self.def().is_lasting();
        self.source.into_iter().chain(self.item).filter(move |_| follows)
    }
}

/// Each attribute that `spec` keeps changing, with the current value that it follows.
fn live_reads(
    target: ActorId,
    spec: &EffectSpec,
) -> impl Iterator<Item = (Attribute, ActorAttribute)> {
    let live = spec
        .def()
        .modifiers
        .iter()
        .filter(|modifier| modifier.amount.live && spec.def().is_lasting())
        // A value for other tags than the spec's is not the one that the spec reads.
        .filter(|modifier| modifier.scope.is_met(&spec.scope()));
    let inputs = live.flat_map(|modifier| modifier.amount.inputs().map(move |it| (modifier, it)));
    inputs.filter_map(move |(modifier, input)| {
        let (Origin::Attribute(side, read), Part::Current | Part::Bonus) =
            (input.origin, input.part)
        else {
            return None;
        };
        Some((modifier.stat.attribute()?, (spec.actor_on(side, target)?, read)))
    })
}
