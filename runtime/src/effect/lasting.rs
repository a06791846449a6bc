//! Keeps tags, cues and current values in step with the effects that hold them.

use super::active::ActiveEffect;
use super::world::{Body, Happening, Outbox, Record, World};
use crate::attribute::{AttributeError, Attributes, Cause, Stale, Writer};
use crate::cue::switched;
use crate::id::declaration::Declaration;
use crate::id::{ActorId, EffectId};
use crate::store::Row;

#[inline]
fn count(effect: &ActiveEffect, present: bool, attributes: &mut Attributes, touched: &mut Stale) {
    for (attribute, contribution) in effect.contributions() {
        if let Some(at) = attributes.position(attribute) {
            attributes.modify(at, contribution, present);
            if !touched.contains(&at) {
                touched.push(at);
            }
        }
    }
}

impl<R: Record> World<R> {
    /// Gives or takes all that an effect holds while it is present and not inhibited.
    #[inline]
    pub(super) fn switch(&mut self, id: EffectId, on: bool) {
        let Ok(body) = self.actors.get(id.actor).map(R::body) else { return };
        let Some(effect) = body.effects.get(id.key.0) else { return };
        let def = effect.spec.def();
        if body.has_avatar && !def.cues.is_empty() {
            effect.cues(id.actor).for_each(|cue| cue.play(switched(on), &mut self.cues));
        }
        self.hold_tags(id.actor, def.grants, on);
        self.hold_blocks(id.actor, def.blocks, on);
        self.rework(id, |effect| effect.inhibited = !on);
    }

    /// Changes an effect. Its attributes go straight from their old values to their new ones, so
    /// nothing is clamped to a value in between.
    #[inline]
    pub(crate) fn rework(&mut self, id: EffectId, change: impl FnOnce(&mut ActiveEffect)) {
        let Ok(record) = self.actors.edit(id.actor) else { return };
        let Body { effects, attributes, tags, .. } = record.body_mut();
        effects.update(id.key.0, |effect| {
            let mut touched = Stale::new();
            count(effect, false, attributes, &mut touched);
            let old = effect.stacks;
            change(effect);
            for index in 0..effect.amounts.len() {
                effect.amounts[index].counted = effect.should_count(index, tags);
            }
            count(effect, true, attributes, &mut touched);
            self.timers.schedule(id.actor.index(), effect.due());
            if effect.stacks != old {
                self.events.effect(
                    id,
                    &effect.spec,
                    Happening::Stacked { old, new: effect.stacks },
                );
            }
            let report = &mut self.events.attribute_changes(id.actor, effect.spec.source);
            let mut writer =
                Writer { actor: id.actor, attributes, tags, cause: Cause::default(), report };
            writer.refresh(&mut touched);
        });
    }

    pub(crate) fn add_attributes(
        &mut self,
        actor: ActorId,
        set: &'static Declaration,
        bases: &[f32],
    ) -> Result<(), AttributeError> {
        let body = self.actors.edit(actor)?.body_mut();
        body.attributes.insert_set(set, bases)?;
        self.recount(actor);
        Ok(())
    }

    pub(crate) fn remove_attributes(&mut self, actor: ActorId, set: &Declaration) -> bool {
        let removed = self
            .actors
            .edit(actor)
            .is_ok_and(|record| record.body_mut().attributes.remove_set(set));
        if removed {
            self.recount(actor);
        }
        removed
    }

    /// Works out every current value afresh from the bases and the effects.
    pub(crate) fn recount(&mut self, actor: ActorId) {
        let Ok(record) = self.actors.edit(actor) else { return };
        let body = record.body_mut();
        body.count_modifiers();
        let Body { attributes, tags, .. } = body;
        let report = &mut self.events.attribute_changes(actor, None);
        Writer { actor, attributes, tags, cause: Cause::default(), report }.refresh_all();
    }
}

impl Body {
    /// Rebuilds the attributes' modifiers from the effects, and leaves their values alone.
    pub(crate) fn count_modifiers(&mut self) {
        self.attributes.clear_modifiers();
        for effect in self.effects.iter() {
            count(effect, true, &mut self.attributes, &mut Stale::new());
        }
    }

    #[inline]
    pub(crate) fn reactive(&self) -> impl Iterator<Item = &ActiveEffect> {
        let keys = self.derived.used().map_or(&[][..], |derived| &derived.reactive);
        keys.iter().filter_map(|key| self.effects.get(key.0))
    }
}
