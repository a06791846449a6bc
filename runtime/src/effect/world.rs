//! The actors as effects see them: tags, attributes and effects, and somewhere to report.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use super::active::ActiveEffect;
use super::derived::Derived;
use super::live::Input;
use super::spec::{Capture, EffectSpec};
use super::tally::Tally;
use super::time_scale::ScaledTime;
use crate::attribute::{Attribute, AttributeError, Attributes, Cause, Layouts, Write, Writer};
use crate::cue::Cue;
use crate::event::{EventQueue, HitPool};
use crate::id::arena::{Arena, Resident};
use crate::id::catalog::Catalog;
use crate::id::data::StateMap;
use crate::id::{ActorId, EffectId, Key, StaleActor};
use crate::random::{Secret, Stream, keyed};
use crate::store::{Shared, Sparse, Table, Watchers, Wheel};
use crate::tag::{Tag, TagCounts};
use crate::time::{ActorClock, NEVER, Now};
use crate::tuning::Tuning;

/// The part of an actor's record that effects read and write.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Body {
    /// The root of the actor's keys and draws.
    pub(crate) seed: u64,
    pub(crate) turn: u64,
    pub(crate) time: Option<Shared<ScaledTime>>,
    pub(crate) has_avatar: bool,
    pub(crate) tags: TagCounts,
    pub(crate) attributes: Attributes,
    pub(crate) effects: Table<ActiveEffect>,
    #[serde(skip)]
    pub(crate) derived: Sparse<Derived>,
}

clone_in_place!(Body { seed, turn, time, has_avatar, tags, attributes, effects, derived });

/// An actor's whole record, of which the rules of effects and abilities can reach only these parts.
///
/// It is a trait because the record also holds abilities, which come after effects.
pub(crate) trait Record: Resident {
    fn body(&self) -> &Body;
    fn body_mut(&mut self) -> &mut Body;
    fn body_mut_and_state(&mut self) -> (&mut Body, &StateMap);
    /// Whether this machine only watches the actor, and so may not change it.
    fn is_proxy(&self) -> bool;
    /// Whether this machine has the last word on the actor.
    fn is_authority(&self) -> bool;
    fn state(&self) -> &StateMap;
    /// A spawn's instigator, and what its maker had when it was made.
    fn heritage(&self) -> Option<(ActorId, &Capture)>;
    fn state_mut(&mut self) -> &mut StateMap;
}

/// The actors, the clock and the queues: all that an effect can touch.
pub(crate) struct World<R> {
    pub(crate) actors: Arena<R>,
    pub(crate) tick: u64,
    pub(crate) rate: u32,
    pub(crate) tuning: Tuning,
    pub(crate) catalog: Catalog,
    /// Only a server has one. No snapshot or save holds it, so none can replace it.
    pub(crate) secret: Option<Secret>,
    pub(crate) timers: Wheel,
    /// The actors whose effects may follow each attribute.
    pub(crate) followers: Watchers<Input>,
    pub(crate) events: EventQueue,
    pub(crate) cues: Vec<Cue>,
    /// Effects that other effects have asked for. It is empty between calls.
    pub(crate) follow_ups: VecDeque<(EffectId, EffectSpec)>,
    /// Those that interceptors have asked for, which land before any later write.
    pub(crate) ordered: Vec<(EffectId, EffectSpec)>,
    /// How many of those are being applied within one another.
    pub(super) nesting: u32,
    /// The actors whose values may have changed in a way that no event tells of.
    pub(crate) rescoped: Vec<ActorId>,
    /// The actor of the open [swap](super::swap::Swap). There is none between calls.
    pub(super) swapping: Option<ActorId>,
    /// Whether it only shows what an effect would do, and so leaves nothing to chance.
    pub(crate) is_preview: bool,
    pub(super) tally: Tally,
    pub(super) hit_pool: HitPool,
    pub(crate) layouts: Layouts,
}

impl<R: Record + Clone> Clone for World<R> {
    fn clone(&self) -> Self {
        let mut world = Self::new(self.rate);
        world.clone_from(self);
        world
    }

    fn clone_from(&mut self, source: &Self) {
        self.actors.clone_from(&source.actors);
        (self.tick, self.rate, self.secret) = (source.tick, source.rate, source.secret);
        self.tuning.clone_from(&source.tuning);
        self.catalog.clone_from(&source.catalog);
        self.timers.clone_from(&source.timers);
        self.followers.clone_from(&source.followers);
        self.events.clone_from(&source.events);
        self.cues.clone_from(&source.cues);
    }
}

impl<R: Record> World<R> {
    pub(crate) fn new(rate: u32) -> Self {
        Self {
            actors: Arena::default(),
            tick: 0,
            rate,
            tuning: Tuning::default(),
            catalog: Catalog::default(),
            secret: None,
            timers: Wheel::new(0),
            followers: Watchers::default(),
            events: EventQueue::default(),
            cues: Vec::new(),
            follow_ups: VecDeque::new(),
            ordered: Vec::new(),
            nesting: 0,
            rescoped: Vec::new(),
            swapping: None,
            is_preview: false,
            tally: Tally::default(),
            hit_pool: HitPool::default(),
            layouts: Layouts::default(),
        }
    }

    #[inline]
    pub(crate) fn body(&self, actor: ActorId) -> Result<&Body, StaleActor> {
        self.actors.get(actor).map(R::body)
    }

    #[inline]
    pub(super) fn is_proxy(&self, actor: ActorId) -> bool {
        self.actors.get(actor).is_ok_and(R::is_proxy)
    }

    #[inline]
    pub(crate) fn effect(&self, id: EffectId) -> Option<&ActiveEffect> {
        self.body(id.actor).ok()?.effects.get(id.key.0)
    }

    #[inline]
    pub(crate) fn now(&self, actor: ActorId) -> Now {
        let none = Now { tick: self.tick, turn: 0, rate: self.rate, clock: ActorClock::UNSCALED };
        self.body(actor).map_or(none, |body| self.now_for(body))
    }

    #[inline]
    pub(crate) fn now_for(&self, body: &Body) -> Now {
        Now { tick: self.tick, turn: body.turn, rate: self.rate, clock: body.clock() }
    }

    /// Has the actor visited when its own clock reads `due`.
    #[inline]
    pub(crate) fn book(&mut self, actor: ActorId, due: u64) {
        if due != NEVER {
            self.timers.schedule(actor.index(), self.now(actor).tick_of(due));
        }
    }

    /// The draws that `key` seeds for `spec`. They are secret, unless a client predicts them.
    #[inline]
    pub(super) fn stream(&self, key: Key, spec: &EffectSpec) -> Stream {
        let secret = self.secret.filter(|_| !spec.is_predicted);
        Stream((!self.is_preview).then(|| keyed(key.0, secret)))
    }

    /// Sets the clock, and forgets every timer.
    #[cfg(any(feature = "net", feature = "save"))]
    pub(crate) fn reset_clock(&mut self, tick: u64) {
        (self.tick, self.timers) = (tick, Wheel::new(tick));
    }

    /// Counts `tags` on the actor once more, or once less.
    #[inline]
    pub(crate) fn hold_tags(&mut self, actor: ActorId, tags: &[Tag], held: bool) {
        for &tag in tags {
            let Ok(record) = self.actors.edit(actor) else { return };
            record.body_mut().tags.hold(tag, held, self.events.tag_changes(actor));
        }
    }

    /// Blocks the abilities with any of `tags` once more, or once less.
    #[inline]
    pub(crate) fn hold_blocks(&mut self, actor: ActorId, tags: &[Tag], held: bool) {
        for &tag in tags {
            let Ok(record) = self.actors.edit(actor) else { return };
            record.body_mut().derived.edit().blocks.hold(tag, held, |_, _, _| {});
        }
    }

    /// Writes a base for the game or for a cost, and returns by how much it really changed.
    #[inline]
    pub(crate) fn write(
        &mut self,
        actor: ActorId,
        attribute: Attribute,
        cause: Cause<'_>,
        write: Write,
    ) -> Result<f32, AttributeError> {
        let record = self.actors.edit(actor)?;
        if record.is_proxy() {
            return Ok(0.0);
        }
        let Body { attributes, tags, .. } = record.body_mut();
        let observer = self.events.attribute_changes(actor, cause.source);
        let mut writer = Writer { actor, attributes, tags, cause, observer };
        Ok(writer.write(attribute, write)?.unwrap_or(0.0))
    }
}
