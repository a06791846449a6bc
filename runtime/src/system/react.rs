//! The one reaction loop: effects respond to each event, triggers queue, and listening scripts wake.
//!
//! Reactions are queued rather than recursive. Every change that can report an event goes through
//! [`AbilitySystem::change`], which is the only caller of the loop.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem::take;

use smallvec::SmallVec;

use super::AbilitySystem;
use crate::ability::AbilityDef;
use crate::ability::listen::Topic;
use crate::ability::{Listeners, Run};
use crate::actor::Actor;
use crate::attribute::Attribute;
use crate::effect::{Body, EffectDef, EffectIndex, Input, Tenure, World};
use crate::event::{Event, Fault};
use crate::id::{ActorId, EffectId, EffectRef, Key, RunId};

/// How many links a chain of effects causing effects may have.
const MAX_WAVES: usize = 64;
const MAX_FOLLOW_UPS: usize = 1 << 16;

/// What an actor's effects, or the game's features, must look at again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Follow {
    Tags,
    /// One effect with live magnitudes, after its order.
    Live(u32, Key),
    Rivals,
    Features,
}

/// What one wave of events calls for. It is empty between waves, and kept for its memory.
#[derive(Clone, Default)]
pub(super) struct Buffers {
    /// Served by slot, and then in the order of [`Follow`].
    followers: BinaryHeap<Reverse<(ActorId, Follow)>>,
    /// The slots with attributes that have changed and that effects may read.
    changed: Vec<(usize, Input)>,
    listeners: Vec<ActorId>,
}

impl AbilitySystem {
    /// Makes a change, and then reacts to all that it reported.
    #[inline]
    pub(super) fn change<T>(&mut self, change: impl FnOnce(&mut Self) -> T) -> T {
        let result = change(self);
        if self.has_unhandled() && !self.agenda.is_reacting {
            self.react();
        }
        result
    }

    /// Applies one of the rules of effects, and reacts.
    #[inline]
    pub(crate) fn change_world<T>(&mut self, rule: impl FnOnce(&mut World<Actor>) -> T) -> T {
        self.change(|system| rule(&mut system.world))
    }

    /// Makes several changes, and reacts to none of them before the last is made.
    pub(crate) fn batch<T>(&mut self, changes: impl FnOnce(&mut Self) -> T) -> T {
        self.change(|system| {
            let was_reacting = std::mem::replace(&mut system.agenda.is_reacting, true);
            let result = changes(system);
            system.agenda.is_reacting = was_reacting;
            result
        })
    }

    #[inline]
    fn has_unhandled(&self) -> bool {
        let World { events, follow_ups, ordered, rescoped, .. } = &self.world;
        events.handled < events.unread.len()
            || !(follow_ups.is_empty() && ordered.is_empty() && rescoped.is_empty())
    }

    fn react(&mut self) {
        self.agenda.is_reacting = true;
        let (mut waves, mut follow_ups, mut is_cut) = (0, 0, false);
        loop {
            for index in self.world.events.handled..self.world.events.unread.len() {
                self.world.events.handled += 1;
                self.dispatch(index);
            }
            while let Some(actor) = self.world.rescoped.pop() {
                self.on_attribute(actor, None);
            }
            if !(self.reactions.followers.is_empty() && self.reactions.changed.is_empty()) {
                self.follow(is_cut);
            }
            if !(self.world.follow_ups.is_empty() && self.world.ordered.is_empty()) {
                follow_ups += self.apply_follow_ups(is_cut);
            }
            if !self.has_unhandled() {
                break;
            }
            waves += 1;
            if (waves == MAX_WAVES || follow_ups > MAX_FOLLOW_UPS) && !is_cut {
                is_cut = true;
                let actor = self.world.events.unread.last().and_then(Event::actor);
                self.world.events.fault(actor, Fault::RunawayEffects);
            }
        }
        self.agenda.is_reacting = false;
        self.trim_queues();
    }

    /// Applies those that are queued now, and counts them. After a cut it drops them.
    #[inline(never)]
    fn apply_follow_ups(&mut self, is_cut: bool) -> usize {
        while let Some(ordered) = self.world.ordered.pop() {
            self.world.follow_ups.push_front(ordered);
        }
        let count = self.world.follow_ups.len();
        for _ in 0..count {
            if let Some((id, spec)) = self.world.follow_ups.pop_front().filter(|_| !is_cut) {
                self.world.apply_or_report(id, spec, Tenure::Applied).ok();
            }
        }
        count
    }

    /// Effects respond once a wave rather than once an event, or a cycle would grow exponentially
    /// long before it was cut. After a cut they no longer do, but scripts still hear what happened.
    #[inline(never)]
    fn follow(&mut self, is_cut: bool) {
        let Buffers { followers, changed, .. } = &mut self.reactions;
        changed.sort_unstable_by_key(|&(slot, input)| (slot, input.map(Attribute::identity)));
        changed.dedup();
        for (slot, input) in changed.drain(..) {
            let visit = |id: EffectId, order| {
                followers.push(Reverse((id.actor, Follow::Live(order, id.key))))
            };
            self.world.for_readers(slot, input, visit);
        }
        let (mut last, mut passed_on) = (None, SmallVec::new());
        while let Some(Reverse(next @ (actor, what))) = self.reactions.followers.pop() {
            match (last.replace(next), what) {
                (last, _) if is_cut || last == Some(next) => {}
                (_, Follow::Tags) => self.world.follow_tags(actor),
                (_, Follow::Live(order, key)) => {
                    self.follow_live(EffectId { actor, key }, order, &mut passed_on)
                }
                (_, Follow::Rivals) => self.world.rank_rivals(actor),
                (_, Follow::Features) => self.follow_features(actor),
            }
        }
    }

    /// Works out an effect's live magnitudes again. The actor's newer effects that read what this
    /// changes join the same wave, so a chain settles from its oldest link to its newest.
    /// `passed_on` has the actor's attributes whose readers have joined already.
    fn follow_live(
        &mut self,
        id: EffectId,
        order: u32,
        passed_on: &mut SmallVec<[(ActorId, Attribute); 8]>,
    ) {
        passed_on.retain(|&mut (actor, _)| actor == id.actor);
        let first = self.world.events.unread.len();
        self.world.update_live(id);
        for index in first..self.world.events.unread.len() {
            if let Event::AttributeChanged { actor, attribute, .. } =
                self.world.events.unread[index]
                && self.world.is_followed(actor, Some(attribute))
                && !passed_on.contains(&(actor, attribute))
            {
                passed_on.push((actor, attribute));
                self.world.for_readers(actor.index(), Some(attribute), |reader, its_order| {
                    if reader.actor == actor && its_order > order {
                        self.reactions
                            .followers
                            .push(Reverse((actor, Follow::Live(its_order, reader.key))));
                    }
                });
            }
        }
    }

    /// Reacts to the `index`th unread event.
    #[inline(always)]
    fn dispatch(&mut self, index: usize) {
        match self.world.events.unread[index] {
            Event::TagChanged { actor, tag, old, new } => {
                self.note_tag(actor, tag);
                let follows = |body: &Body| body.derived.has(EffectIndex::FollowsTags);
                if (old == 0 || new == 0) && self.world.body(actor).is_ok_and(follows) {
                    self.reactions.followers.push(Reverse((actor, Follow::Tags)));
                }
                if (old == 0 || new == 0) && self.features.follow(tag) {
                    self.reactions.followers.push(Reverse((actor, Follow::Features)));
                }
            }
            Event::AttributeChanged { actor, attribute, .. }
            | Event::BaseChanged { actor, attribute, .. } => {
                self.on_attribute(actor, Some(attribute))
            }
            Event::EffectApplied { actor, effect, id, source } => {
                if self.remote.is_some() && effect.0.definition::<EffectDef>().is_instant() {
                    self.note_hit(actor, effect, source);
                }
                self.on_effect_switched(effect, id);
            }
            Event::EffectHit { actor, effect, source, .. } => self.note_hit(actor, effect, source),
            Event::EffectRemoved { effect, id, .. }
            | Event::InhibitionChanged { effect, id, .. } => self.on_effect_switched(effect, id),
            Event::AbilityRefused { actor, ability, ref refusal } => {
                self.note_refusal(actor, ability, refusal.clone());
            }
            Event::Hit { .. } | Event::Gameplay { .. } if self.remote.is_some() => {
                self.note_event(index)
            }
            _ => {}
        }
        self.notify(index, Listeners::All);
    }

    /// Lets the `index`th unread event trigger, cancel and wake abilities.
    #[inline(always)]
    pub(super) fn notify(&mut self, index: usize, to: Listeners) {
        match self.world.events.unread[index] {
            Event::TagChanged { actor, tag, old, new } => {
                if (old == 0 || new == 0)
                    && self.world.abilities(actor).reacts_to(tag)
                    && let Ok(runs) = self.lend(actor, |it| it.trigger_on_tag(tag, new > 0, to))
                {
                    self.cancel_runs(runs);
                }
                self.publish(actor, Topic::Tag(tag), index, to);
            }
            Event::AttributeChanged { actor, attribute, .. }
            | Event::BaseChanged { actor, attribute, .. } => {
                self.publish(actor, Topic::Attribute(attribute), index, to);
            }
            Event::EffectApplied { actor, source, .. } | Event::EffectHit { actor, source, .. } => {
                if let Some(source) = source {
                    self.publish(source, Topic::EffectsDealt, index, to);
                }
                self.publish(actor, Topic::Effects, index, to);
            }
            Event::EffectRemoved { actor, .. }
            | Event::InhibitionChanged { actor, .. }
            | Event::StacksChanged { actor, .. }
            | Event::EffectBlocked { actor, .. } => self.publish(actor, Topic::Effects, index, to),
            Event::AbilityStarted { actor, .. }
            | Event::AbilityCommitted { actor, .. }
            | Event::AbilityEnded { actor, .. }
            | Event::TimelineRateChanged { actor, .. }
            | Event::TimelineStarted { actor, .. } => {
                self.publish(actor, Topic::Abilities, index, to)
            }
            Event::Gameplay { actor, ref event } => {
                let (tag, grants) =
                    (event.tag(), self.world.abilities(actor).triggered_by(event.tag()));
                if !grants.is_empty() {
                    let event = event.clone();
                    self.lend(actor, |caster| caster.trigger(&grants, &event, to)).ok();
                }
                self.publish(actor, Topic::Event(tag), index, to);
            }
            Event::Despawned { actor } => self.wake_watchers(actor, |def| to.include(def)),
            _ => {}
        }
    }

    #[inline(always)]
    fn on_attribute(&mut self, actor: ActorId, changed: Input) {
        let Ok(record) = self.world.actors.get(actor) else { return };
        if record.body.derived.has(EffectIndex::HasRivals) {
            self.reactions.followers.push(Reverse((actor, Follow::Rivals)));
        }
        // Another attribute's value for some tags may follow this one while its plain value stays.
        let is_indirect = |it| record.body.has_scoped() && record.body.attributes.is_followed(it);
        let changed = changed.filter(|&it| !is_indirect(it));
        if self.world.is_followed(actor, changed) {
            self.reactions.changed.push((actor.index(), changed));
        }
        if record.abilities.used().is_some_and(|own| own.follows_rates) {
            self.lend(actor, |caster| caster.follow_recharge_rates()).ok();
        }
    }

    #[inline]
    fn on_effect_switched(&mut self, effect: EffectRef, id: EffectId) {
        let def: &EffectDef = effect.0.definition();
        if !def.abilities.is_empty() {
            self.follow_effect_grants(def, id);
        }
    }

    /// Shows the `index`th unread event to the runs that listen to `topic` on `about`.
    #[inline(always)] // Most events have no listener.
    fn publish(&mut self, about: ActorId, topic: Topic, index: usize, to: Listeners) {
        let own = self.world.actors.get(about).ok().and_then(|record| record.abilities.used());
        if own.is_some_and(|own| own.may_listen(topic)) {
            self.deliver(about, about, topic, index, to);
        }
        self.for_listeners(
            about,
            move |wanted| wanted.covers(topic),
            move |system, listener| system.deliver(listener, about, topic, index, to),
        );
    }

    #[inline(never)]
    fn deliver(
        &mut self,
        listener: ActorId,
        about: ActorId,
        topic: Topic,
        index: usize,
        to: Listeners,
    ) {
        let hears = |run: &Run| run.listens(about, topic) && to.include(run.def);
        for &run in &self.world.abilities(listener).runs_where(listener, hears) {
            let event = self.world.events.unread[index].clone();
            if self.lend(listener, |caster| caster.deliver(run.key, event)) == Ok(false) {
                self.abandon(
                    run,
                    "has more events waiting than it can hold; call `step` or `settle`",
                );
            }
        }
    }

    /// Wakes the chosen abilities' runs that wait on `actor`, which has come or gone.
    pub(crate) fn wake_watchers(
        &mut self,
        actor: ActorId,
        is_chosen: impl Fn(&'static AbilityDef) -> bool,
    ) {
        let is_about =
            |run: &Run| is_chosen(run.def) && run.topics().any(|(about, _)| about == actor);
        self.for_listeners(actor, |_| true, |system, it| system.wake_runs(it, is_about));
    }

    /// Has a run listen to `topic` on `about`, until it is next polled.
    pub(crate) fn listen(&mut self, run: RunId, about: ActorId, topic: Topic) {
        self.abilities_mut(run.actor).into_iter().for_each(|own| own.listen(run.key, about, topic));
        if about != run.actor {
            self.listeners.add(about.index(), topic, run.actor.index());
        }
    }

    /// Visits the other actors whose runs listen to the chosen topics on `about`.
    #[inline(always)]
    pub(super) fn for_listeners(
        &mut self,
        about: ActorId,
        is_chosen: impl Fn(Topic) -> bool,
        visit: impl FnMut(&mut Self, ActorId),
    ) {
        if self.listeners.has_any(about.index(), &is_chosen) {
            self.visit_listeners(about.index(), is_chosen, visit);
        }
    }

    #[inline(never)]
    fn visit_listeners(
        &mut self,
        slot: usize,
        is_chosen: impl Fn(Topic) -> bool,
        mut visit: impl FnMut(&mut Self, ActorId),
    ) {
        let (mut found, world) = (take(&mut self.reactions.listeners), &self.world);
        self.listeners.retain(slot, is_chosen, |listener, topic| {
            let listener = world.actors.id_at(listener).filter(|&listener| {
                let mut topics = world.abilities(listener).runs.iter().flat_map(Run::topics);
                topics.any(|(about, it)| (about.index(), it) == (slot, topic))
            });
            found.extend(listener);
            listener.is_some()
        });
        found.sort_unstable_by_key(|listener| listener.index());
        found.dedup();
        found.drain(..).for_each(|listener| visit(self, listener));
        self.reactions.listeners = found;
    }
}
