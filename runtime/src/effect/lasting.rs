//! Keeps tags, cues and current values in step with the effects that hold them.

use smallvec::SmallVec;

use super::active::ActiveEffect;
use super::derived::{Derived, EffectIndex};
use super::world::{Body, Record, World};
use crate::attribute::{
    Attribute, AttributeError, Attributes, Cause, Contribution, Dirty, Observer, Report, Writer,
};
use crate::cue::{Cue, switched};
use crate::event::{Event, EventQueue};
use crate::id::declaration::Declaration;
use crate::id::{ActorId, EffectId, StaleActor};
use crate::store::{Row, Sparse, Table};
use crate::tag::TagCounts;

type Contributed = SmallVec<[(Attribute, Contribution); 4]>;

#[inline]
fn count(
    all: &[(Attribute, Contribution)],
    present: bool,
    attributes: &mut Attributes,
    touched: &mut Dirty,
) {
    for &(attribute, contribution) in all {
        if let Some(at) = attributes.position(attribute) {
            attributes.modify(at, contribution, present);
            attributes.mark(at, touched);
        }
    }
}

impl ActiveEffect {
    #[inline(always)]
    fn list_contributions(&self, list: &mut Contributed) {
        if self.spec.def().is_lasting() && !self.amounts.is_empty() {
            for contribution in self.contributions() {
                list.push(contribution);
            }
        }
    }
}

/// All that an actor's lasting effects change, borrowed apart from the effects themselves.
pub(super) struct Holder<'a> {
    actor: ActorId,
    has_avatar: bool,
    is_swapping: bool,
    pub(super) tags: &'a mut TagCounts,
    attributes: &'a mut Attributes,
    pub(super) derived: &'a mut Sparse<Derived>,
    events: &'a mut EventQueue,
    cues: &'a mut Vec<Cue>,
    rescoped: &'a mut Vec<ActorId>,
}

impl Holder<'_> {
    /// Gives or takes all that an effect holds while it is present and not inhibited.
    pub(super) fn switch(&mut self, effect: &mut ActiveEffect, on: bool) {
        let def = effect.spec.def();
        if self.has_avatar && !def.cues.is_empty() {
            effect.cues(self.actor).for_each(|cue| cue.play(switched(on), self.cues));
        }
        for &tag in def.grants {
            self.tags.hold(tag, on, self.events.tag_changes(self.actor));
        }
        for &tag in def.blocks {
            self.derived.edit().blocks.hold(tag, on, |_, _, _| {});
        }
        self.update(effect, |effect| effect.inhibited = !on);
    }

    #[inline(always)]
    fn update(&mut self, effect: &mut ActiveEffect, change: impl FnOnce(&mut ActiveEffect)) {
        let (actor, old, mut before, mut after) =
            (self.actor, effect.stacks, Contributed::new(), Contributed::new());
        effect.list_contributions(&mut before);
        let scoped = effect.spec.def().has_scoped.then(|| effect.amounts.clone());
        change(effect);
        for index in 0..effect.amounts.len() {
            effect.amounts[index].counted = effect.should_count(index, &*self.tags);
        }
        effect.list_contributions(&mut after);
        if scoped.is_some_and(|amounts| amounts != effect.amounts || effect.stacks != old) {
            self.rescoped.push(actor);
        }
        if effect.stacks != old {
            let (id, new) = (EffectId { actor, key: effect.key }, effect.stacks);
            let effect = effect.spec.effect();
            self.events.push(Event::StacksChanged { actor, effect, id, old, new });
        }
        if *before != *after {
            self.recount(effect.spec.source, &before, &after);
        }
    }

    #[inline(never)]
    fn recount(
        &mut self,
        source: Option<ActorId>,
        old: &[(Attribute, Contribution)],
        new: &[(Attribute, Contribution)],
    ) {
        let mut touched = Dirty::default();
        count(old, false, self.attributes, &mut touched);
        count(new, true, self.attributes, &mut touched);
        self.refresh(source, &mut touched);
        if self.derived.has(EffectIndex::Scoped) {
            self.rescoped.push(self.actor);
        }
    }

    fn refresh(&mut self, source: Option<ActorId>, touched: &mut Dirty) {
        let (actor, is_unclamped) = (self.actor, self.is_swapping);
        let mut queue = self.events.attribute_changes(actor, source);
        let observer = |report| match report {
            Report::Stored(..) if is_unclamped => {}
            report => queue.report(report),
        };
        let cause = Cause { is_unclamped, ..Cause::default() };
        Writer { actor, attributes: self.attributes, tags: self.tags, cause, observer }
            .refresh(touched);
    }
}

impl<R: Record> World<R> {
    #[inline]
    pub(super) fn holder(
        &mut self,
        actor: ActorId,
    ) -> Result<(&mut Table<ActiveEffect>, Holder<'_>), StaleActor> {
        let is_swapping = self.swapping == Some(actor);
        let Self { actors, events, cues, rescoped, .. } = self;
        let Body { has_avatar, tags, attributes, effects, derived, .. } =
            actors.edit(actor)?.body_mut();
        let has_avatar = *has_avatar;
        Ok((
            effects,
            Holder {
                actor,
                has_avatar,
                is_swapping,
                tags,
                attributes,
                derived,
                events,
                cues,
                rescoped,
            },
        ))
    }

    /// Changes an effect. Its attributes go straight from their old values to their new ones, so
    /// nothing is clamped to a value in between.
    #[inline]
    pub(crate) fn update_effect(&mut self, id: EffectId, change: impl FnOnce(&mut ActiveEffect)) {
        let Some(kind) = self.effect(id).map(|it| (it.spec.def(), it.spec.source)) else { return };
        let update = |world: &mut Self| {
            let Ok((effects, mut holder)) = world.holder(id.actor) else { return };
            let dues = effects.update(id.key.0, |effect| {
                let booked = effect.due();
                holder.update(effect, change);
                (booked, effect.due())
            });
            // The visit that is booked will book any later one.
            if let Some((_, due)) = dues.filter(|(booked, due)| due < booked) {
                world.book(id.actor, due);
            }
        };
        self.with_rivals(id.actor, kind, update, |_| {});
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
        record.body_mut().count_modifiers();
        let Ok((_, mut holder)) = self.holder(actor) else { return };
        holder.refresh(None, &mut holder.attributes.all_dirty());
    }
}

impl Body {
    /// Rebuilds the attributes' modifiers from the effects, and leaves their values alone.
    pub(crate) fn count_modifiers(&mut self) {
        self.attributes.clear_modifiers();
        let hidden = self.derived.summary.modifiers.iter().copied();
        for (attribute, it) in
            self.effects.iter().flat_map(ActiveEffect::contributions).chain(hidden)
        {
            if let Some(at) = self.attributes.position(attribute) {
                self.attributes.modify(at, it, true);
            }
        }
    }
}
