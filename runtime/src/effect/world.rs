//! The actors as effects see them: tags, attributes and effects, and somewhere to report.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::active::ActiveEffect;
use super::derived::Derived;
use super::error::EffectError;
use super::news::News;
use super::remove::RemovalReason;
use super::spec::{Capture, EffectSpec};
use crate::attribute::{
    self, Attribute, AttributeError, Attributes, Cause, Layouts, Shift, Write, Writer,
};
use crate::cue::Cue;
use crate::id::arena::Arena;
use crate::id::data::StateMap;
use crate::id::{ActorId, EffectId, EffectRef, StaleActor};
use crate::random::Secret;
use crate::store::{Sparse, Table, Wheel};
use crate::tag::{Tag, TagCounts};
use crate::time::Now;
use crate::tuning::Tuning;

/// The part of an actor's record that effects read and write.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Body {
    /// The root of the actor's keys and draws.
    pub(crate) seed: u64,
    pub(crate) turn: u64,
    pub(crate) has_avatar: bool,
    pub(crate) tags: TagCounts,
    pub(crate) attributes: Attributes,
    pub(crate) effects: Table<ActiveEffect>,
    #[serde(skip)]
    pub(crate) derived: Sparse<Derived>,
    /// What its effects, grants, cooldowns or runs may respond to. It is never cleared, and other
    /// events of the actor's are passed over.
    #[serde(skip)]
    pub(crate) heeded: News,
}

clone_in_place!(Body { seed, turn, has_avatar, tags, attributes, effects, derived, heeded });

/// What the rules report, for the system to turn into its events.
pub(crate) enum Notice {
    Tag { actor: ActorId, tag: Tag, old: u32, new: u32 },
    Attribute { actor: ActorId, source: Option<ActorId>, notice: attribute::Notice },
    Effect { id: EffectId, effect: EffectRef, source: Option<ActorId>, what: Happening },
}

/// What happened to an effect.
pub(crate) enum Happening {
    Applied,
    Hit,
    Stacked { old: u32, new: u32 },
    Inhibited(bool),
    Removed(RemovalReason),
    Blocked { by: EffectRef },
    Failed(EffectError),
    Panicked(Box<str>),
}

/// The queue of events, which turns each notice into one or more of them.
pub(crate) trait Outbox: Default {
    fn notify(&mut self, notice: Notice);

    /// Says that there is more to follow up than its events show.
    fn demand_reaction(&mut self);

    /// Reports a write, if it changed anything.
    fn shifted(&mut self, actor: ActorId, source: Option<ActorId>, attribute: Attribute, by: Shift);

    #[inline(always)]
    fn effect(&mut self, id: EffectId, spec: &EffectSpec, what: Happening) {
        self.notify(Notice::Effect { id, effect: spec.effect(), source: spec.source, what });
    }

    #[inline]
    fn tag_changes(&mut self, actor: ActorId) -> impl FnMut(Tag, u32, u32) {
        #[inline(always)]
        move |tag, old, new| self.notify(Notice::Tag { actor, tag, old, new })
    }

    fn attribute_changes(
        &mut self,
        actor: ActorId,
        source: Option<ActorId>,
    ) -> impl FnMut(attribute::Notice) {
        move |notice| self.notify(Notice::Attribute { actor, source, notice })
    }
}

/// An actor's whole record. What it holds besides its body is the system's business.
pub(crate) trait Record {
    type Events: Outbox;

    fn body(&self) -> &Body;
    fn body_mut(&mut self) -> &mut Body;
    /// Whether this machine only watches the actor, and so may not change it.
    fn is_proxy(&self) -> bool;
    fn state(&self) -> &StateMap;
    fn state_mut(&mut self) -> &mut StateMap;
}

pub(crate) struct World<R: Record> {
    pub(crate) actors: Arena<R>,
    pub(crate) tick: u64,
    pub(crate) rate: u32,
    pub(crate) tuning: Tuning,
    /// Only a server has one. No snapshot or save holds it, so none can replace it.
    pub(crate) secret: Option<Secret>,
    pub(crate) timers: Wheel,
    /// For a slot, the slots of other actors that may care what happens to it, in rising order.
    pub(crate) watchers: BTreeMap<u32, Vec<u32>>,
    pub(crate) events: R::Events,
    pub(crate) cues: Vec<Cue>,
    /// Effects that other effects have asked for. It is empty between calls.
    pub(crate) follow_ups: VecDeque<(EffectId, EffectSpec)>,
    pub(super) spare_captures: Vec<Arc<Capture>>,
    /// The most tags that a capture has held.
    pub(super) most_captured: usize,
    pub(crate) layouts: Layouts,
}

impl<R: Record<Events: Clone> + Clone> Clone for World<R> {
    fn clone(&self) -> Self {
        let mut world = Self::new(self.rate);
        world.clone_from(self);
        world
    }

    fn clone_from(&mut self, source: &Self) {
        self.actors.clone_from(&source.actors);
        (self.tick, self.rate, self.secret) = (source.tick, source.rate, source.secret);
        self.tuning.clone_from(&source.tuning);
        self.timers.clone_from(&source.timers);
        self.watchers.clone_from(&source.watchers);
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
            secret: None,
            timers: Wheel::new(0),
            watchers: BTreeMap::new(),
            events: R::Events::default(),
            cues: Vec::new(),
            follow_ups: VecDeque::new(),
            spare_captures: Vec::new(),
            most_captured: 0,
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
        Now { tick: self.tick, turn: self.body(actor).map_or(0, |body| body.turn), rate: self.rate }
    }

    #[inline]
    pub(crate) fn now_for(&self, body: &Body) -> Now {
        Now { tick: self.tick, turn: body.turn, rate: self.rate }
    }

    /// The secret that keys the draws of `spec`, unless a client predicts them.
    #[inline]
    pub(super) fn secret_for(&self, spec: &EffectSpec) -> Option<Secret> {
        self.secret.filter(|_| !spec.is_predicted)
    }

    /// Queues an effect for the next reaction, which it keeps from being passed over.
    pub(super) fn follow_up(&mut self, id: EffectId, spec: EffectSpec) {
        self.follow_ups.push_back((id, spec));
        self.events.demand_reaction();
    }

    /// Has what happens to `watched` shown to `watcher` as well.
    pub(crate) fn watch(&mut self, watcher: ActorId, watched: ActorId) {
        if watcher != watched {
            let watchers = self.watchers.entry(watched.index() as u32).or_default();
            if let Err(at) = watchers.binary_search(&(watcher.index() as u32)) {
                watchers.insert(at, watcher.index() as u32);
            }
        }
    }

    /// Counts `tags` on the actor once more, or once less.
    #[inline]
    pub(crate) fn hold_tags(&mut self, actor: ActorId, tags: &[Tag], held: bool) {
        tags.iter().for_each(|&tag| self.hold_tag(actor, tag, held));
    }

    #[inline(never)]
    fn hold_tag(&mut self, actor: ActorId, tag: Tag, held: bool) {
        if let Ok(record) = self.actors.edit(actor) {
            record.body_mut().tags.hold(tag, held, self.events.tag_changes(actor));
        }
    }

    /// Blocks the abilities with any of `tags` once more, or once less.
    #[inline]
    pub(crate) fn hold_blocks(&mut self, actor: ActorId, tags: &[Tag], held: bool) {
        tags.iter().for_each(|&tag| self.hold_block(actor, tag, held));
    }

    #[inline(never)]
    fn hold_block(&mut self, actor: ActorId, tag: Tag, held: bool) {
        if let Ok(record) = self.actors.edit(actor) {
            record.body_mut().derived.edit().blocks.hold(tag, held, |_, _, _| {});
        }
    }

    /// Writes a base, and returns by how much it really changed.
    #[inline(always)]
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
        if let Some(shift) = attributes.write_plain(attribute, write) {
            self.events.shifted(actor, cause.source, attribute, shift);
            return Ok(shift.changed_by);
        }
        let report = &mut self.events.attribute_changes(actor, cause.source);
        Ok(Writer { actor, attributes, tags, cause, report }
            .write(attribute, write)?
            .unwrap_or(0.0))
    }
}
