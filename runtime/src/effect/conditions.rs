//! How lasting effects respond when tags, attributes, their level or their fields change.

use smallvec::SmallVec;

use super::active::ActiveEffect;
use super::definition::EffectDef;
use super::derived::EffectIndex;
use super::field::Values;
use super::magnitude::{Magnitude, Origin, Part};
use super::spec::EffectSpec;
use super::stacking::Resume;
use super::world::{Record, World};
use crate::event::{Event, Fault, RemovalReason};
use crate::id::{ActorId, EffectId};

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

    pub(crate) fn update_live(&mut self, id: EffectId) {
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
}
