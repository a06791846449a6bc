//! Follows up each event: effects respond, triggers queue, and listening scripts wake.
//!
//! Reactions are queued rather than recursive. Every call that changes state ends here.

use smallvec::SmallVec;

use super::run::Topic;
use super::{AbilitySystem, EndReason, Event, Fault};
use crate::effect::{Duty, EffectDef, Tenure};
use crate::id::{ActorId, EffectId, EffectRef};

/// How many links a chain of effects causing effects may have.
const MOST_WAVES: usize = 64;
const MOST_FOLLOW_UPS: usize = 1 << 16;
/// How many events may wait for one script.
const MOST_UNSEEN: usize = 1 << 16;

/// What an actor's effects must look at again.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Follow {
    Tags,
    Attributes,
}

type Followers = SmallVec<[(ActorId, Follow); 8]>;

impl AbilitySystem {
    #[inline(never)]
    pub(crate) fn react(&mut self) {
        if !self.skip_news() {
            self.react_to_news();
        }
    }

    #[inline]
    pub(super) fn has_overflowed(&self) -> bool {
        self.world.events.queue.len() > self.queue_limit || self.world.cues.len() > self.queue_limit
    }

    #[inline]
    pub(super) fn has_news(&self) -> bool {
        self.world.events.seen < self.world.events.queue.len() || !self.world.follow_ups.is_empty()
    }

    #[inline(never)]
    fn react_to_news(&mut self) {
        if std::mem::replace(&mut self.agenda.reacting, true) {
            return;
        }
        // The calls that this makes must leave the news to it.
        self.world.events.digest.demand_reaction();
        let (mut waves, mut follow_ups, mut cut) = (0, 0, false);
        while self.has_news() {
            let mut followers = Followers::new();
            for _ in self.world.events.seen..self.world.events.queue.len() {
                self.world.events.seen += 1;
                self.dispatch(self.world.events.seen - 1, &mut followers);
            }
            // After a cut, effects no longer respond, but scripts still hear what happened.
            if !cut && !followers.is_empty() {
                self.follow(followers);
            }
            for _ in 0..self.world.follow_ups.len() {
                if let Some((id, spec)) = self.world.follow_ups.pop_front().filter(|_| !cut) {
                    self.world.apply_or_report(id, spec, Tenure::Applied);
                    follow_ups += 1;
                }
            }
            waves += 1;
            if !cut && (waves == MOST_WAVES || follow_ups > MOST_FOLLOW_UPS) && self.has_news() {
                cut = true;
                self.fault(
                    self.world.events.queue.last().and_then(Event::actor),
                    Fault::RunawayEffects,
                );
            }
        }
        self.agenda.reacting = false;
        self.world.events.close();
        if self.has_overflowed() {
            self.trim_queues();
        }
    }

    /// Effects respond once a wave rather than once an event, or a cycle would grow exponentially
    /// long before it was cut.
    fn follow(&mut self, mut followers: Followers) {
        followers.sort_unstable_by_key(|&(actor, what)| (actor.index(), what));
        followers.dedup();
        for (actor, what) in followers {
            match what {
                Follow::Tags => self.world.follow_tags(actor),
                Follow::Attributes => self.world.follow_attributes(actor),
            }
        }
    }

    #[inline]
    fn dispatch(&mut self, index: usize, followers: &mut Followers) {
        let (actor, topic) = match self.world.events.queue[index] {
            Event::TagChanged { actor, tag, old, new } => {
                if (old == 0 || new == 0) && self.is_reactive(actor) {
                    followers.push((actor, Follow::Tags));
                    self.trigger_on_tag(actor, tag, new > 0);
                }
                (actor, Topic::Tag(tag))
            }
            Event::AttributeChanged { actor, attribute, .. }
            | Event::BaseChanged { actor, attribute, .. } => {
                self.follow_attributes(actor, followers);
                (actor, Topic::Attribute(attribute))
            }
            Event::EffectApplied { actor, effect, id, source } => {
                self.follow_gifts(effect, id);
                source.inspect(|&source| self.publish(source, Topic::EffectsDealt, index));
                (actor, Topic::Effects)
            }
            Event::EffectHit { actor, source, .. } => {
                source.inspect(|&source| self.publish(source, Topic::EffectsDealt, index));
                (actor, Topic::Effects)
            }
            Event::EffectRemoved { actor, effect, id, .. }
            | Event::InhibitionChanged { actor, effect, id, .. } => {
                self.follow_gifts(effect, id);
                (actor, Topic::Effects)
            }
            Event::StacksChanged { actor, .. } | Event::EffectBlocked { actor, .. } => {
                (actor, Topic::Effects)
            }
            Event::AbilityStarted { actor, .. }
            | Event::AbilityCommitted { actor, .. }
            | Event::AbilityEnded { actor, .. }
            | Event::TimelineStarted { actor, .. } => (actor, Topic::Abilities),
            Event::Gameplay { actor, ref event } => {
                let event = event.clone();
                self.trigger_on_event(actor, &event);
                (actor, Topic::Event(event.tag()))
            }
            Event::AbilityRefused { actor, ability, ref refusal } if self.remote.is_some() => {
                return self.note_refusal(actor, ability, refusal.clone());
            }
            Event::Despawned { actor } => return self.tell_watchers_gone(actor),
            _ => return,
        };
        self.publish(actor, topic, index);
    }

    #[inline]
    fn is_reactive(&self, actor: ActorId) -> bool {
        self.world.actors.get(actor).is_ok_and(|record| {
            record.body.derived.used().is_some_and(|derived| derived.has(Duty::FollowsTags))
                || record.abilities.used().is_some_and(|abilities| !abilities.reactive.is_empty())
        })
    }

    #[inline]
    fn follow_attributes(&mut self, actor: ActorId, followers: &mut Followers) {
        let Ok(record) = self.world.actors.get(actor) else { return };
        let derived = record.body.derived.used();
        let has_followers = derived.is_some_and(|derived| derived.has(Duty::FollowsAttributes));
        if record.abilities.used().is_some_and(|abilities| abilities.has_rates) {
            self.follow_recharge_rates(actor);
        }
        if has_followers {
            followers.push((actor, Follow::Attributes));
        }
        self.for_watchers(actor, |_, watcher| followers.push((watcher, Follow::Attributes)));
    }

    #[inline]
    fn follow_gifts(&mut self, effect: EffectRef, id: EffectId) {
        let def: &EffectDef = effect.0.definition();
        if !def.abilities.is_empty() {
            self.settle_gifts(def, id);
        }
    }

    /// Shows the `index`th event to the runs that listen to `topic` on `actor`.
    #[inline]
    fn publish(&mut self, actor: ActorId, topic: Topic, index: usize) {
        self.deliver(actor, actor, topic, index);
        self.for_watchers(actor, |system, watcher| system.deliver(watcher, actor, topic, index));
    }

    #[inline]
    fn deliver(&mut self, listener: ActorId, actor: ActorId, topic: Topic, index: usize) {
        let own = self.world.actors.get(listener).ok().and_then(|record| record.abilities.used());
        if own.is_some_and(|own| own.topics.meets(topic.news())) {
            self.fill_inboxes(listener, actor, topic, index);
        }
    }

    fn fill_inboxes(&mut self, listener: ActorId, actor: ActorId, topic: Topic, index: usize) {
        for run in self.runs_where(listener, |run| run.listens(actor, topic)) {
            let event = self.world.events.queue[index].clone();
            match self.run_extras(run) {
                Some(extras) if extras.inbox.len() < MOST_UNSEEN => {
                    extras.inbox.push(event);
                    self.wake_run(run);
                }
                _ => self.abandon(
                    run,
                    "has more events waiting than it can hold; call `step` or `settle`",
                ),
            }
        }
    }

    /// Ends a run that cannot go on, with a fault.
    #[cold]
    pub(crate) fn abandon(&mut self, run: crate::id::RunId, problem: impl ToString) {
        if let Some(def) = self.run(run).filter(|run| run.ending.is_none()).map(|run| run.def) {
            self.fault(
                run.actor,
                Fault::Ability { ability: def.ability, problem: problem.to_string().into() },
            );
            self.end_run(run, EndReason::Faulted);
        }
    }

    fn tell_watchers_gone(&mut self, gone: ActorId) {
        self.for_watchers(gone, |system, watcher| {
            for run in
                system.runs_where(watcher, |run| run.interests().any(|(actor, _)| actor == gone))
            {
                system.wake_run(run);
            }
        });
    }

    #[inline]
    fn for_watchers(&mut self, actor: ActorId, visit: impl FnMut(&mut Self, ActorId)) {
        if !self.world.watchers.is_empty() {
            self.visit_watchers(actor.index() as u32, visit);
        }
    }

    /// Also forgets the watchers that have lost interest.
    fn visit_watchers(&mut self, slot: u32, mut visit: impl FnMut(&mut Self, ActorId)) {
        let Some(mut watchers) = self.world.watchers.get_mut(&slot).map(std::mem::take) else {
            return;
        };
        watchers.retain(|&watcher| {
            let watcher =
                self.world.actors.id_at(watcher as usize).filter(|&id| self.watches(id, slot));
            watcher.inspect(|&watcher| visit(self, watcher)).is_some()
        });
        // A visit may have added more.
        let list = self.world.watchers.entry(slot).or_default();
        if !list.is_empty() {
            watchers.append(list);
            watchers.sort_unstable();
            watchers.dedup();
        }
        *list = watchers;
    }

    fn watches(&self, watcher: ActorId, slot: u32) -> bool {
        self.world
            .actors
            .get(watcher)
            .is_ok_and(|record| record.watched().any(|actor| actor.index() == slot as usize))
    }
}

impl super::Actor {
    /// The actors that its runs listen to and its effects follow.
    pub(crate) fn watched(&self) -> impl Iterator<Item = ActorId> {
        let listened =
            self.abilities.runs.iter().flat_map(|run| run.interests().map(|(actor, _)| actor));
        listened.chain(
            self.body
                .effects_that(Duty::FollowsAttributes)
                .flat_map(|effect| effect.spec.followed_actors()),
        )
    }
}
