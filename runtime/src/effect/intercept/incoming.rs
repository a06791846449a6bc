//! What an interceptor can read and do.

use std::cell::Cell;
use std::fmt;

use super::{Order, Orders, Verdict};
use crate::attribute::{Attribute, Attributes, Replication};
use crate::cue::{Cue, CuePhase, one_off_key};
use crate::effect::active::ActiveEffect;
use crate::effect::query::EffectView;
use crate::effect::spec::EffectSpec;
use crate::effect::timers::Retime;
use crate::id::data::StateMap;
use crate::id::{ActorId, EffectId, GameData, Key};
use crate::random::Stream;
use crate::tag::{HasTags, Tag, TagCounts};
use crate::time::{Now, Span};
use crate::trigger::GameplayEvent;
use crate::tuning::Tuning;

/// A hit that is about to change an attribute of the interceptor's target.
pub type IncomingHit<'a> = Incoming<'a, Writing>;

/// An effect that is about to be applied to the interceptor's target.
pub type IncomingEffect<'a> = Incoming<'a, Applying>;

/// Makes an [`Incoming`] an [`IncomingHit`].
#[derive(Clone, Copy, Debug)]
pub struct Writing {
    pub(super) attribute: Attribute,
    pub(super) amount: f32,
}

/// Makes an [`Incoming`] an [`IncomingEffect`].
#[derive(Clone, Copy, Debug)]
pub struct Applying(pub(super) Option<Verdict>);

/// What an interceptor can read and do. If it panics, nothing that it did counts, and there is a
/// fault event.
pub struct Incoming<'a, T> {
    pub(super) target: ActorId,
    pub(super) spec: &'a EffectSpec,
    pub(super) tags: &'a TagCounts,
    pub(super) attributes: &'a Attributes,
    pub(super) state: &'a StateMap,
    pub(super) tuning: &'a Tuning,
    pub(super) now: Now,
    pub(super) own: &'a ActiveEffect,
    pub(super) key: Key,
    pub(super) draws: Stream,
    /// How many keys and draws it has taken.
    pub(super) ordinal: Cell<u64>,
    pub(super) orders: Orders,
    pub(super) what: T,
}

impl<T: fmt::Debug> fmt::Debug for Incoming<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { target, spec, what, .. } = self;
        write!(f, "{what:?} of {spec:?} on {target}")
    }
}

impl<'a, T> Incoming<'a, T> {
    /// What is coming, with its fields, source, ability and tags.
    pub fn spec(&self) -> &'a EffectSpec {
        self.spec
    }

    /// Who applied what is coming. It may have been despawned since.
    pub fn source(&self) -> Option<ActorId> {
        self.spec.source
    }

    /// Whether the source had `tag` when the spec was made.
    pub fn source_has_tag(&self, tag: Tag) -> bool {
        self.spec.source_tags().has(tag)
    }

    /// Whom it is coming to: the actor that has the interceptor.
    pub fn target(&self) -> ActorId {
        self.target
    }

    /// The current value of an attribute of the target, or 0 if it lacks it.
    pub fn target_value(&self, attribute: Attribute) -> f32 {
        self.attributes.value(attribute).unwrap_or(0.0)
    }

    /// Whether the target has `tag`.
    pub fn target_has_tag(&self, tag: Tag) -> bool {
        self.tags.has(tag)
    }

    /// The target's value of one of the game's own types, if it has one.
    pub fn target_state<S: GameData>(&self) -> Option<&'a S> {
        self.state.get()
    }

    /// The system's tuning.
    pub fn tuning(&self) -> &'a Tuning {
        self.tuning
    }

    /// The intercepting effect itself, with its source, its stacks and the time that it has left.
    pub fn interceptor(&self) -> EffectView<'a> {
        EffectView { actor: self.target, effect: self.own, now: self.now }
    }

    /// Removes the intercepting effect. Its `on_early_removal` effects follow.
    pub fn use_up(&mut self) {
        self.use_stacks(u32::MAX);
    }

    /// Takes stacks from the intercepting effect, and removes it with the last one.
    pub fn use_stacks(&mut self, count: u32) {
        self.orders.push(Order::UseStacks(self.own.key, count));
    }

    /// Gives the intercepting effect more time.
    ///
    /// # Panics
    /// If it is infinite, or `span` is invalid or on another clock than its duration.
    pub fn extend_interceptor(&mut self, span: Span) {
        self.retime(span, Retime::Extend);
    }

    /// Takes time from the intercepting effect, which expires if none is left.
    ///
    /// # Panics
    /// As [`extend_interceptor`](Self::extend_interceptor).
    pub fn shorten_interceptor(&mut self, span: Span) {
        self.retime(span, Retime::Shorten);
    }

    fn retime(&mut self, span: Span, change: fn(Span) -> Retime) {
        let fits = self.own.life.length().is_some_and(|it| it.is_turns() == span.is_turns());
        assert!(fits && span.is_valid(), "{span} cannot change this effect's duration");
        self.orders.push(Order::Retime(self.own.key, change(span)));
    }

    fn next_ordinal(&self) -> u64 {
        self.ordinal.update(|taken| taken + 1);
        self.ordinal.get()
    }

    /// The next draw: at least 0 and below 1.
    pub fn random(&self) -> f32 {
        self.draws.draw(self.next_ordinal())
    }

    /// True with the given probability.
    pub fn chance(&self, probability: f32) -> bool {
        self.random() < probability
    }

    /// Applies an effect to `actor`, once this hit is over. Unless it names another, its source is
    /// the target, and it has the interceptor's level and item.
    pub fn apply(&mut self, actor: ActorId, effect: impl Into<EffectSpec>) {
        let own = EffectSpec { capture: None, place: None, ..self.own.spec.clone() };
        self.queue(actor, own.with_source(self.target).inherit_into(effect.into()));
    }

    fn queue(&mut self, actor: ActorId, spec: EffectSpec) {
        let id = EffectId { actor, key: self.key.child(self.next_ordinal()) };
        let is_predicted = self.spec.is_predicted && actor == self.target;
        self.orders.push(Order::Apply(id, EffectSpec { is_predicted, ..spec }));
    }

    /// Sends a gameplay event to `actor`, once this hit is over.
    pub fn send_event(&mut self, actor: ActorId, event: impl Into<GameplayEvent>) {
        self.orders.push(Order::Send(actor, event.into()));
    }

    /// Plays a one-off cue on the target, from the source of what is coming. Every client that is
    /// sent the cue is sent `magnitude`.
    ///
    /// # Panics
    /// If `magnitude` is not finite.
    pub fn cue_with_magnitude(&mut self, tag: Tag, magnitude: f32) {
        assert!(magnitude.is_finite(), "a cue's magnitude is not a finite number");
        self.orders.push(Order::Play(Cue {
            actor: self.target,
            tag,
            phase: CuePhase::Executed,
            source: self.source(),
            magnitude,
            place: self.spec.place.map(Into::into),
            key: one_off_key(self.key.child(self.next_ordinal())),
            replication: Replication::Everyone,
            is_local: false,
        }));
    }
}

impl IncomingHit<'_> {
    /// The attribute that is about to change.
    pub fn attribute(&self) -> Attribute {
        self.what.attribute
    }

    /// The size of the loss or the gain, as earlier interceptors left it. It is never negative, and
    /// is not yet clamped, so it may be more than the target has.
    pub fn amount(&self) -> f32 {
        self.what.amount
    }

    /// Changes the size. A negative one counts as 0, and at 0 no later interceptor runs.
    ///
    /// # Panics
    /// If `amount` is not finite.
    pub fn set_amount(&mut self, amount: f32) {
        assert!(amount.is_finite(), "an intercepted amount is not a finite number");
        self.what.amount = amount.max(0.0);
    }

    /// Takes up to `most` off the amount, and returns how much it took.
    ///
    /// # Panics
    /// If `most` is NaN.
    pub fn absorb(&mut self, most: f32) -> f32 {
        let taken = most.clamp(0.0, self.amount());
        self.set_amount(self.amount() - taken);
        taken
    }

    /// Applies an effect to `actor` from this hit's source and ability, once this hit is over.
    /// Use it to pass on what [`absorb`](Self::absorb) took.
    pub fn pass_on(&mut self, actor: ActorId, effect: impl Into<EffectSpec>) {
        self.queue(actor, self.spec.inherit_into(effect.into()));
    }
}

impl IncomingEffect<'_> {
    /// Refuses the effect. No later interceptor runs.
    pub fn block(&mut self) {
        self.what.0 = Some(Verdict::Block);
    }

    /// Refuses the effect, and applies it to `actor` instead, with that one's checks and interceptors.
    pub fn redirect(&mut self, actor: ActorId) {
        self.what.0 = Some(Verdict::Redirect(actor));
    }
}
