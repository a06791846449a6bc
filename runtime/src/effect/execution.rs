//! The game's own code inside an effect.

use std::cell::Cell;

use super::evaluate::MagnitudeContext;
use super::spec::EffectSpec;
use super::tally::Tally;
use super::world::{Body, Record, World};
use crate::attribute::{Attribute, AttributeError, Cause, Replication, Report, Write};
use crate::event::{EventQueue, Fault, MagnitudeError};
use crate::id::{ActorId, EffectId, Key};
use crate::random::{draw, keyed};
use crate::store::guard;
use crate::tag::{HasTags, Tag};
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
    fn reader<'a>(&'a self, target: ActorId, spec: &'a EffectSpec) -> Option<MagnitudeContext<'a>>;
    fn add(
        &mut self,
        actor: ActorId,
        attribute: Attribute,
        amount: f32,
        cause: Cause<'_>,
        watch: &mut dyn FnMut(&Report),
    ) -> Result<f32, AttributeError>;
    fn events(&mut self) -> &mut EventQueue;
    fn follow_up(&mut self, id: EffectId, spec: EffectSpec);
    fn tuning(&self) -> &Tuning;
}

impl<R: Record> WorldAccess for World<R> {
    fn body(&self, actor: ActorId) -> Option<&Body> {
        World::body(self, actor).ok()
    }

    fn reader<'a>(&'a self, target: ActorId, spec: &'a EffectSpec) -> Option<MagnitudeContext<'a>> {
        Some(self.for_effect(WorldAccess::body(self, target)?, spec))
    }

    fn add(
        &mut self,
        actor: ActorId,
        attribute: Attribute,
        amount: f32,
        cause: Cause<'_>,
        watch: &mut dyn FnMut(&Report),
    ) -> Result<f32, AttributeError> {
        self.write_watched(actor, attribute, cause, Write::add(amount), watch)
    }

    fn events(&mut self) -> &mut EventQueue {
        &mut self.events
    }

    fn follow_up(&mut self, id: EffectId, spec: EffectSpec) {
        self.follow_ups.push_back((id, spec));
    }

    fn tuning(&self) -> &Tuning {
        &self.tuning
    }
}

/// What an [`Execution`] can read and do. An attribute that is missing reads as 0 and ignores
/// writes.
pub struct ExecutionContext<'a> {
    world: &'a mut dyn WorldAccess,
    spec: &'a EffectSpec,
    target: ActorId,
    /// Differs for each hit on each target.
    key: Key,
    /// The stream of its draws.
    seed: u64,
    /// How many keys and draws it has taken.
    ordinal: Cell<u64>,
    stacks: u32,
    scale: f32,
    cue_magnitude: Option<f32>,
    cue_replication: Replication,
    cues_suppressed: bool,
    tally: &'a mut Tally,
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

    /// Adds `amount` for each stack to a base of the target, and returns by how much it really
    /// changed after hooks and clamping.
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
        let cause = Cause { source: self.source(), tags: self.spec.tags(), unstoppable: false };
        // A client that may see the attribute is sent the hit, even if the write is vetoed.
        self.tally.list(attribute, on_source);
        let watch = &mut |report: &Report| self.tally.note(report, on_source);
        match self.world.add(actor, attribute, amount * self.scale, cause, watch) {
            Ok(changed_by) => return changed_by,
            Err(AttributeError::Missing(_) | AttributeError::Stale(_)) => {}
            Err(error) => self.world.events().fault(actor, Fault::Attribute(error)),
        }
        0.0
    }

    /// Stops later writes from being multiplied by the stacks, and returns how many there are.
    /// Call it first when one write depends on the result of another.
    pub fn take_stacks(&mut self) -> u32 {
        self.scale = 1.0;
        self.stacks
    }

    /// The next draw for this hit: at least 0 and below 1.
    pub fn random(&self) -> f32 {
        draw(self.seed, self.next_ordinal())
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
        self.world.follow_up(id, spec);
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
        id: EffectId,
        hit: Key,
        spec: &EffectSpec,
        stacks: u32,
        (cue_magnitude, cue_replication): (Option<f32>, Replication),
        tally: &mut Tally,
    ) -> Option<(f32, Replication)> {
        let execution = spec.def().execution?;
        let key = hit.child(self.body(id.actor).ok()?.seed);
        let mut cx = ExecutionContext {
            seed: keyed(key.0, self.secret_for(spec)),
            world: self,
            spec,
            target: id.actor,
            key,
            ordinal: Cell::new(0),
            stacks,
            scale: stacks as f32,
            cue_magnitude,
            cue_replication,
            cues_suppressed: false,
            tally,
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
