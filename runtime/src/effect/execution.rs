//! The game's own code inside an effect.

use std::cell::Cell;

use super::evaluate::MagnitudeContext;
use super::field::{Effect, Values};
use super::hit::Hit;
use super::query::{EffectQuery, EffectView};
use super::spec::EffectSpec;
use super::world::{Body, Record, World};
use crate::attribute::{Attribute, Replication, Write};
use crate::event::{EventQueue, Fault, MagnitudeError};
use crate::id::data::StateMap;
use crate::id::{ActorId, EffectId, GameData, Key};
use crate::random::Stream;
use crate::store::guard;
use crate::tag::{HasTags, Tag};
use crate::time::Now;
use crate::trigger::GameplayEvent;
use crate::tuning::Tuning;

/// Code that runs on each hit of an effect declared with `execution`, after its modifiers.
#[diagnostic::on_unimplemented(note = "`execution` needs `impl Execution for {Self}`")]
pub trait Execution {
    /// Reads the source and the target, and writes to either.
    fn execute(&self, cx: &mut ExecutionContext<'_>);
}

/// Hides the record type of [`World`], so that the public context needs no type parameter.
trait WorldAccess {
    fn body(&self, actor: ActorId) -> Option<&Body>;
    fn state(&self, actor: ActorId) -> Option<&StateMap>;
    fn now(&self, actor: ActorId) -> Now;
    fn reader<'a>(&'a self, target: ActorId, spec: &'a EffectSpec) -> Option<MagnitudeContext<'a>>;
    fn add(
        &mut self,
        hit: &mut Hit,
        spec: &EffectSpec,
        to: (ActorId, bool),
        add: (Attribute, f32),
    ) -> f32;
    fn remove_stacks_of(&mut self, actor: ActorId, query: EffectQuery, count: u32) -> usize;
    fn set_fields(&mut self, id: EffectId, values: Values);
    fn events(&mut self) -> &mut EventQueue;
    fn follow_up(&mut self, id: EffectId, spec: EffectSpec, cause: &EffectSpec);
    fn tuning(&self) -> &Tuning;
}

impl<R: Record> WorldAccess for World<R> {
    fn body(&self, actor: ActorId) -> Option<&Body> {
        World::body(self, actor).ok()
    }

    fn state(&self, actor: ActorId) -> Option<&StateMap> {
        self.actors.get(actor).ok().map(R::state)
    }

    fn now(&self, actor: ActorId) -> Now {
        World::now(self, actor)
    }

    fn reader<'a>(&'a self, target: ActorId, spec: &'a EffectSpec) -> Option<MagnitudeContext<'a>> {
        Some(self.for_effect(WorldAccess::body(self, target)?, spec))
    }

    fn add(
        &mut self,
        hit: &mut Hit,
        spec: &EffectSpec,
        to: (ActorId, bool),
        add: (Attribute, f32),
    ) -> f32 {
        // A client that may see the attribute is sent the hit, even if the write is vetoed.
        self.tally.list(hit.first_change, add.0, to.1);
        self.write_for(hit, spec, to, add.0, Write::add(add.1)).unwrap_or(0.0)
    }

    fn remove_stacks_of(&mut self, actor: ActorId, query: EffectQuery, count: u32) -> usize {
        self.remove_where(actor, count, |spec| query.matches(spec))
    }

    fn set_fields(&mut self, id: EffectId, values: Values) {
        World::set_fields(self, id, values);
    }

    fn events(&mut self) -> &mut EventQueue {
        &mut self.events
    }

    fn follow_up(&mut self, id: EffectId, spec: EffectSpec, cause: &EffectSpec) {
        World::follow_up(self, id, spec, cause);
    }

    fn tuning(&self) -> &Tuning {
        &self.tuning
    }
}

/// What an [`Execution`] can read and do. Attributes are read for the spec's tags. One that is
/// missing reads as 0 and ignores writes.
pub struct ExecutionContext<'a> {
    world: &'a mut dyn WorldAccess,
    spec: &'a EffectSpec,
    target: ActorId,
    /// Differs for each hit on each target.
    key: Key,
    draws: Stream,
    /// How many keys and draws it has taken.
    ordinal: Cell<u64>,
    scale: f32,
    cue_magnitude: Option<f32>,
    cue_replication: Replication,
    cues_suppressed: bool,
    hit: &'a mut Hit,
}

debug_fields!(ExecutionContext { spec, target });

impl ExecutionContext<'_> {
    /// The spec, with its source, item and level.
    pub fn spec(&self) -> &EffectSpec {
        self.spec
    }

    /// Who applied the effect. It may have been despawned since.
    pub fn source(&self) -> Option<ActorId> {
        self.spec.source
    }

    /// Whom the effect hits.
    pub fn target(&self) -> ActorId {
        self.target
    }

    /// The system's tuning.
    pub fn tuning(&self) -> &Tuning {
        self.world.tuning()
    }

    fn read<T: Default>(&self, read: impl FnOnce(MagnitudeContext<'_>) -> T) -> T {
        self.world.reader(self.target, self.spec).map(read).unwrap_or_default()
    }

    /// An attribute of the source, as it was when the spec was made.
    pub fn source_value(&self, attribute: Attribute) -> f32 {
        self.read(|cx| cx.source_value(attribute))
    }

    /// An attribute of the item, as it was when the spec was made.
    pub fn item_value(&self, attribute: Attribute) -> f32 {
        self.read(|cx| cx.item_value(attribute))
    }

    /// An attribute of the target, with this execution's writes so far.
    pub fn target_value(&self, attribute: Attribute) -> f32 {
        self.read(|cx| cx.target_value(attribute))
    }

    /// Whether the source had `tag` when the spec was made.
    pub fn source_has_tag(&self, tag: Tag) -> bool {
        self.spec.source_tags().has(tag)
    }

    /// Whether the target has `tag`.
    pub fn target_has_tag(&self, tag: Tag) -> bool {
        self.world.body(self.target).is_some_and(|body| body.tags.has(tag))
    }

    /// The target's lasting effects, oldest first.
    pub fn target_effects(&self) -> impl Iterator<Item = EffectView<'_>> {
        let (actor, now) = (self.target, self.world.now(self.target));
        let effects = self.world.body(actor).into_iter().flat_map(|body| body.effects.iter());
        effects.map(move |effect| EffectView { actor, effect, now })
    }

    /// The stacks of all the target's effects that match, summed.
    pub fn target_stacks(&self, query: impl Into<EffectQuery>) -> u32 {
        query.into().stacks(self.target_effects())
    }

    /// The target's value of one of the game's own types, if it has one.
    pub fn target_state<T: GameData>(&self) -> Option<&T> {
        self.world.state(self.target)?.get()
    }

    /// The source's value of one of the game's own types, as it is now.
    pub fn source_state<T: GameData>(&self) -> Option<&T> {
        self.world.state(self.source()?)?.get()
    }

    /// Removes up to `count` stacks from each of an actor's effects that match, and counts those
    /// effects.
    pub fn remove_stacks_of(
        &mut self,
        actor: ActorId,
        query: impl Into<EffectQuery>,
        count: u32,
    ) -> usize {
        self.world.remove_stacks_of(actor, query.into(), count)
    }

    /// Gives this periodic effect other fields, for its later hits and its interceptors.
    ///
    /// # Panics
    /// If `fields` is another effect, this one is instant, or a field is not finite. As with any
    /// panic in an execution, that is a fault event.
    pub fn set_fields<E: Effect>(&mut self, fields: E) {
        assert!(E::REF == self.spec.def().base, "`set_fields` takes the effect that is hitting");
        assert!(!self.spec.def().is_instant(), "an instant effect keeps no fields");
        let values = self.spec.effect.values.with(fields);
        assert!(values.are_finite(), "a field is not a finite number");
        self.world.set_fields(self.hit.id, values);
    }

    /// Adds `amount` for each stack to a base of the target, and returns by how much it really
    /// changed after hooks, interceptors and clamping.
    pub fn add_to_target(&mut self, attribute: Attribute, amount: f32) -> f32 {
        let changed_by = self.add(self.target, attribute, amount, false);
        if self.cue_magnitude.is_none_or(|magnitude| magnitude == 0.0) {
            // A write that changes nothing counts too, or the magnitude would reveal that it did
            // not.
            if !self.spec.def().cues.is_empty() {
                self.cue_replication = self.cue_replication.stricter(attribute.replication());
            }
            if changed_by != 0.0 {
                self.cue_magnitude = Some(changed_by);
            }
        }
        changed_by
    }

    /// As [`Self::add_to_target`], for the source. A source that is gone changes by 0.
    pub fn add_to_source(&mut self, attribute: Attribute, amount: f32) -> f32 {
        self.source().map_or(0.0, |source| self.add(source, attribute, amount, true))
    }

    fn add(&mut self, actor: ActorId, attribute: Attribute, amount: f32, on_source: bool) -> f32 {
        self.world.add(self.hit, self.spec, (actor, on_source), (attribute, amount * self.scale))
    }

    /// Stops later writes from being multiplied by the stacks, and returns how many there are.
    /// Call it first when one write depends on the result of another.
    pub fn take_stacks(&mut self) -> u32 {
        self.scale = 1.0;
        self.hit.stacks
    }

    /// The next draw for this hit: at least 0 and below 1.
    pub fn random(&self) -> f32 {
        self.draws.draw(self.next_ordinal())
    }

    fn next_ordinal(&self) -> u64 {
        self.ordinal.update(|taken| taken + 1);
        self.ordinal.get()
    }

    /// True with the given probability.
    pub fn chance(&self, probability: f32) -> bool {
        self.random() < probability
    }

    /// Applies another effect to `actor` from the same source, once this hit is over.
    pub fn apply(&mut self, actor: ActorId, effect: impl Into<EffectSpec>) {
        let id = EffectId { actor, key: self.key.child(self.next_ordinal()) };
        let mut spec = self.spec.inherit_into(effect.into());
        spec.is_predicted &= actor == self.target;
        self.world.follow_up(id, spec, self.spec);
    }

    /// Sends a gameplay event to `actor`, once this hit is over.
    pub fn send_event(&mut self, actor: ActorId, event: impl Into<GameplayEvent>) {
        self.world.events().send_or_report(self.target, actor, event.into());
    }

    /// Sets the magnitude of this hit's cues. Every client that is sent the cue is sent this number.
    pub fn set_cue_magnitude(&mut self, magnitude: f32) {
        (self.cue_magnitude, self.cue_replication) = (Some(magnitude), Replication::Everyone);
    }

    /// Keeps this hit's cues from playing.
    pub fn suppress_cues(&mut self) {
        self.cues_suppressed = true;
    }
}

impl<R: Record> World<R> {
    /// Runs the spec's execution, and returns the magnitude of its cues if they are to play.
    pub(super) fn execute(
        &mut self,
        hit: &mut Hit,
        spec: &EffectSpec,
        (cue_magnitude, cue_replication): (Option<f32>, Replication),
    ) -> Option<(f32, Replication)> {
        let (execution, id) = (spec.def().execution?, hit.id);
        let key = hit.key.child(self.body(id.actor).ok()?.seed);
        let mut cx = ExecutionContext {
            draws: self.stream(key, spec),
            world: self,
            spec,
            target: id.actor,
            key,
            ordinal: Cell::new(0),
            scale: hit.stacks as f32,
            cue_magnitude,
            cue_replication,
            cues_suppressed: false,
            hit,
        };
        let outcome = guard(|| execution(&spec.effect.values, &mut cx));
        let magnitude = cx.cue_magnitude.filter(|_| !cx.cues_suppressed);
        let replication = cx.cue_replication;
        if let Err(message) = outcome {
            self.events.fault(id.actor, Fault::Panicked { culprit: spec.effect().name(), message });
        }
        if magnitude.is_some_and(|magnitude| !magnitude.is_finite()) {
            self.events
                .fault(id.actor, Fault::Effect(spec.effect(), MagnitudeError::NotFinite.into()));
            return None;
        }
        magnitude.map(|magnitude| (magnitude, replication))
    }
}
