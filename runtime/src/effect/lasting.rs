//! Keeps tags, cues and current values in step with the effects that hold them.

use super::active::{ActiveEffect, rank};
use super::derived::Derived;
use super::world::{Body, Happening, Outbox, Record, World};
use crate::attribute::{AttributeError, Attributes, Cause, Contribution, Stale, Writer};
use crate::cue::{Cue, switched};
use crate::id::declaration::Declaration;
use crate::id::{ActorId, EffectId, StaleActor};
use crate::store::{Row, Sparse, Table};
use crate::tag::TagCounts;
use crate::time::NEVER;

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

/// All that an actor's lasting effects change, borrowed apart from the effects themselves.
pub(super) struct Holder<'a, E> {
    actor: ActorId,
    has_avatar: bool,
    pub(super) tags: &'a mut TagCounts,
    attributes: &'a mut Attributes,
    pub(super) derived: &'a mut Sparse<Derived>,
    pub(super) events: &'a mut E,
    cues: &'a mut Vec<Cue>,
}

impl<E: Outbox> Holder<'_, E> {
    /// Gives or takes all that an effect holds while it is present and not inhibited.
    #[inline(always)]
    pub(super) fn switch(&mut self, effect: &mut ActiveEffect, on: bool) {
        if effect.spec.def().holds_tags {
            self.switch_tags_and_cues(effect, on);
        }
        effect.inhibited = !on;
        if !effect.amounts.is_empty() && !self.switch_plain_modifier(effect, on) {
            self.rework(effect, |_| {});
        }
    }

    #[inline(never)]
    fn switch_tags_and_cues(&mut self, effect: &ActiveEffect, on: bool) {
        let def = effect.spec.def();
        if self.has_avatar {
            effect.cues(self.actor).for_each(|cue| cue.play(switched(on), self.cues));
        }
        for &tag in def.grants {
            self.tags.hold(tag, on, self.events.tag_changes(self.actor));
        }
        for &tag in def.blocks {
            self.derived.edit().blocks.hold(tag, on, |_, _, _| {});
        }
    }

    /// A short cut for the commonest effects. Says whether it could be taken.
    #[inline(never)]
    fn switch_plain_modifier(&mut self, effect: &mut ActiveEffect, on: bool) -> bool {
        let def = effect.spec.def();
        let (Some((attribute, operation)), [applied]) = (def.sole_modifier, &mut *effect.amounts)
        else {
            return false;
        };
        let counted = on && def.period.is_none();
        if counted != applied.counted {
            let (amount, stacks, order) = (applied.amount, effect.stacks, rank(effect.order, 0));
            let modifier = Contribution { operation, amount, stacks, order };
            let Some(shift) = self.attributes.modify_plain(attribute, modifier, counted) else {
                return false;
            };
            applied.counted = counted;
            self.events.shifted(self.actor, effect.spec.source, attribute, shift);
        }
        true
    }

    #[inline(never)]
    fn rework(&mut self, effect: &mut ActiveEffect, change: impl FnOnce(&mut ActiveEffect)) {
        let (actor, tags, attributes) = (self.actor, &*self.tags, &mut *self.attributes);
        let mut touched = Stale::new();
        count(effect, false, attributes, &mut touched);
        let old = effect.stacks;
        change(effect);
        for index in 0..effect.amounts.len() {
            effect.amounts[index].counted = effect.should_count(index, tags);
        }
        count(effect, true, attributes, &mut touched);
        if effect.stacks != old {
            let what = Happening::Stacked { old, new: effect.stacks };
            self.events.effect(EffectId { actor, key: effect.key }, &effect.spec, what);
        }
        let report = &mut self.events.attribute_changes(actor, effect.spec.source);
        Writer { actor, attributes, tags, cause: Cause::default(), report }.refresh(&mut touched);
    }
}

impl<R: Record> World<R> {
    #[inline(always)]
    pub(super) fn holder(
        &mut self,
        actor: ActorId,
    ) -> Result<(&mut Table<ActiveEffect>, Holder<'_, R::Events>), StaleActor> {
        Ok(self.actors.edit(actor)?.body_mut().holder(actor, &mut self.events, &mut self.cues))
    }

    pub(super) fn switch(&mut self, id: EffectId, on: bool) {
        if let Ok(record) = self.actors.edit(id.actor) {
            record.body_mut().switch(id, on, &mut self.events, &mut self.cues);
        }
    }

    /// Changes an effect. Its attributes go straight from their old values to their new ones, so
    /// nothing is clamped to a value in between.
    #[inline]
    pub(crate) fn rework(&mut self, id: EffectId, change: impl FnOnce(&mut ActiveEffect)) {
        let Ok((effects, mut holder)) = self.holder(id.actor) else { return };
        let due = effects.update(id.key.0, |effect| {
            holder.rework(effect, change);
            effect.due()
        });
        self.timers.schedule(id.actor.index(), due.unwrap_or(NEVER));
    }

    pub(crate) fn add_attributes(
        &mut self,
        actor: ActorId,
        set: &'static Declaration,
        bases: &[f32],
    ) -> Result<(), AttributeError> {
        let body = self.actors.edit(actor)?.body_mut();
        body.attributes.insert_set(set, bases, &mut self.layouts)?;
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
    #[inline(always)]
    pub(super) fn holder<'a, E>(
        &'a mut self,
        actor: ActorId,
        events: &'a mut E,
        cues: &'a mut Vec<Cue>,
    ) -> (&'a mut Table<ActiveEffect>, Holder<'a, E>) {
        let Self { has_avatar, tags, attributes, effects, derived, .. } = self;
        (
            effects,
            Holder { actor, has_avatar: *has_avatar, tags, attributes, derived, events, cues },
        )
    }

    /// As [`Holder::switch`], for callers that must stay small.
    #[inline(never)]
    pub(super) fn switch(
        &mut self,
        id: EffectId,
        on: bool,
        events: &mut impl Outbox,
        cues: &mut Vec<Cue>,
    ) {
        let (effects, mut holder) = self.holder(id.actor, events, cues);
        if let Some(effect) = effects.get_mut(id.key.0) {
            holder.switch(effect, on);
        }
    }

    /// The order of the next effect to be added.
    #[inline(always)]
    pub(super) fn next_order(&self) -> u32 {
        self.effects.newest().map_or(0, |last| last.order.saturating_add(1))
    }

    /// Rebuilds the attributes' modifiers from the effects, and leaves their values alone.
    pub(crate) fn count_modifiers(&mut self) {
        self.attributes.clear_modifiers();
        for effect in self.effects.iter() {
            count(effect, true, &mut self.attributes, &mut Stale::new());
        }
    }
}
