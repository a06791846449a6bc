//! Lets an actor's lasting effects act within what comes its way.

mod hook;
mod incoming;

use std::cell::Cell;
use std::cmp::Reverse;

use smallvec::SmallVec;

pub use hook::{AnyInterceptor, Interceptor, on_effect, on_gain, on_loss};
use hook::{Code, Trigger};
pub use incoming::{Applying, Incoming, IncomingEffect, IncomingHit, Writing};

use super::active::ActiveEffect;
use super::derived::{Derived, EffectIndex};
use super::field::Values;
use super::spec::EffectSpec;
use super::stacking::Tenure;
use super::tally::Tally;
use super::timers::Retime;
use super::world::{Body, Record, World};
use crate::attribute::{Attribute, Attributes, Observer, Report, Write};
use crate::cue::Cue;
use crate::event::{Event, EventQueue, Fault, MagnitudeError};
use crate::id::data::StateMap;
use crate::id::{ActorId, EffectId, EffectRef, Key};
use crate::random::{Secret, Stream, keyed};
use crate::store::{Sparse, Table, guard};
use crate::tag::TagCounts;
use crate::time::Now;
use crate::trigger::GameplayEvent;
use crate::tuning::Tuning;

/// What an interceptor does to an application that it stops.
#[derive(Clone, Copy, Debug)]
pub(super) enum Verdict {
    Block,
    Redirect(ActorId),
}

/// What an interceptor has asked for. It waits until the write is over, which borrows the actor.
pub(super) enum Order {
    SetFields(Key, Values),
    UseStacks(Key, u32),
    Retime(Key, Retime),
    Apply(EffectId, EffectSpec),
    Send(ActorId, GameplayEvent),
    Play(Cue),
}

pub(super) type Orders = SmallVec<[Order; 4]>;

/// An effect that has a hook, and the hook's place in its declaration.
type Holding<'a> = (&'a ActiveEffect, u64);

/// One write or application on its way through an actor's interceptors.
pub(super) struct Interception<'a> {
    actor: ActorId,
    spec: &'a EffectSpec,
    pub(super) tags: &'a TagCounts,
    derived: &'a Sparse<Derived>,
    events: &'a mut EventQueue,
    pub(super) orders: Orders,
    effects: &'a Table<ActiveEffect>,
    state: &'a StateMap,
    tuning: &'a Tuning,
    now: Now,
    is_authority: bool,
    is_preview: bool,
    secret: Option<Secret>,
    /// The hit's key, the actor's seed and the write's ordinal, from which keys and draws derive.
    cause: (Key, u64, u64),
    /// How many times it has been asked, since an attribute's hook may write more.
    rounds: u64,
}

impl<'a> Interception<'a> {
    /// The hooks that `pick` accepts, in the order in which they run: by priority, then oldest first.
    fn hooks<C: Copy>(
        &mut self,
        pick: impl Fn(Trigger, Code) -> Option<C>,
    ) -> SmallVec<[(i32, Holding<'a>, C); 8]> {
        self.rounds += 1;
        let (mut hooks, effects) = (SmallVec::<[_; 8]>::new(), self.effects);
        let listed = self.derived.keys(EffectIndex::Intercepts).filter_map(|it| effects.get(it.0));
        for effect in listed.filter(|effect| !effect.inhibited) {
            for (hook, place) in effect.spec.def().intercepts.iter().zip(0..) {
                let code = pick(hook.trigger, hook.code);
                hooks.extend(code.map(|code| (hook.priority, (effect, place), code)));
            }
        }
        hooks.sort_by_key(|&(priority, ..)| Reverse(priority));
        hooks
    }

    /// Runs one hook, and gives what it made of `what`. One that is used up, or that fails, gives
    /// `None` and does nothing.
    fn run<T: Copy>(
        &mut self,
        (effect, place): Holding<'_>,
        attributes: &Attributes,
        what: T,
        code: &dyn hook::Erased<T>,
    ) -> Option<T> {
        let (mut fields, mut stacks) = (&effect.spec.effect.values, effect.stacks);
        for order in &self.orders {
            match order {
                Order::SetFields(key, values) if *key == effect.key => fields = values,
                Order::UseStacks(key, used) if *key == effect.key => {
                    stacks = stacks.saturating_sub(*used);
                }
                _ => {}
            }
        }
        let (hit, seed, write) = self.cause;
        let key =
            [seed, write, self.rounds, place].into_iter().fold(hit.child(effect.key.0), Key::child);
        let mut cx = Incoming {
            target: self.actor,
            spec: self.spec,
            tags: self.tags,
            attributes,
            state: self.state,
            tuning: self.tuning,
            now: self.now,
            own: effect,
            key,
            draws: Stream((!self.is_preview).then(|| keyed(key.0, self.secret))),
            ordinal: Cell::new(0),
            orders: Orders::new(),
            what,
        };
        if stacks == 0 {
            return None;
        }
        let culprit = effect.spec.effect();
        let fault = match guard(|| code.run(fields, &mut cx)) {
            Ok(new) if new.are_finite() => {
                let changed = (*new != **fields).then(|| Order::SetFields(effect.key, new));
                self.orders.extend(changed.into_iter().chain(cx.orders));
                return Some(cx.what);
            }
            Ok(_) => Fault::Effect(culprit, MagnitudeError::NotFinite.into()),
            Err(message) => Fault::Panicked { culprit: culprit.name(), message },
        };
        self.events.fault(self.actor, fault);
        None
    }

    /// The base to store, once the interceptors have had the change from `base` to `wanted`.
    fn of_write(
        &mut self,
        attributes: &Attributes,
        attribute: Attribute,
        base: f64,
        wanted: f64,
    ) -> f64 {
        let (is_loss, size) = (wanted < base, ((wanted - base).abs() as f32).min(f32::MAX));
        let hooks = self.hooks(|trigger, code| match (trigger, code) {
            (Trigger::Loss(it), Code::Hit(code)) if is_loss && it == attribute => Some(code),
            (Trigger::Gain(it), Code::Hit(code)) if !is_loss && it == attribute => Some(code),
            _ => None,
        });
        let mut amount = size;
        for (_, holding @ (effect, _), code) in hooks {
            if amount == 0.0 {
                break;
            }
            let what = Writing { attribute, amount };
            let Some(after) = self.run(holding, attributes, what, code) else {
                continue;
            };
            if after.amount != amount && self.is_authority {
                self.events.push(Event::Intercepted {
                    actor: self.actor,
                    amount: amount - after.amount,
                    effect: self.spec.effect(),
                    by: effect.spec.effect(),
                    source: self.spec.source,
                });
            }
            amount = after.amount;
        }
        let change = Write::add(if is_loss { -amount } else { amount });
        if amount == size { wanted } else { change.apply(base).unwrap_or(wanted) }
    }

    fn of_application(&mut self, attributes: &Attributes) -> Option<(EffectRef, Verdict)> {
        let spec = self.spec;
        let hooks = self.hooks(|trigger, code| match (trigger, code) {
            (Trigger::Effect(query), Code::Effect(code)) if query.matches(spec) => Some(code),
            _ => None,
        });
        hooks.into_iter().find_map(|(_, holding @ (effect, _), code)| {
            let after = self.run(holding, attributes, Applying(None), code)?;
            Some((effect.spec.effect(), after.0?))
        })
    }
}

impl Observer for Interception<'_> {
    fn report(&mut self, report: Report) {
        self.events.attribute_changes(self.actor, self.spec.source).report(report);
    }

    fn intercept(&mut self, all: &Attributes, attribute: Attribute, base: f64, wanted: f64) -> f64 {
        self.of_write(all, attribute, base, wanted)
    }
}

impl<R: Record> World<R> {
    /// Splits an actor into the attributes that a hit writes, and what its interceptors read. It is
    /// `None` for an actor that is gone, or that this machine may not change.
    #[inline]
    pub(super) fn interception<'a>(
        &'a mut self,
        actor: ActorId,
        spec: &'a EffectSpec,
        hit: Key,
        write: u64,
    ) -> Option<(&'a mut Attributes, &'a mut Tally, Interception<'a>)> {
        let record = self.actors.edit(actor).ok().filter(|record| !record.is_proxy())?;
        let is_authority = record.is_authority();
        let (body, state) = record.body_mut_and_state();
        let now = Now { tick: self.tick, turn: body.turn, rate: self.rate, clock: body.clock() };
        let Body { seed, attributes, tags, effects, derived, .. } = body;
        let interception = Interception {
            actor,
            spec,
            tags,
            derived,
            events: &mut self.events,
            orders: Orders::new(),
            effects,
            state,
            tuning: &self.tuning,
            now,
            is_authority,
            is_preview: self.is_preview,
            secret: self.secret.filter(|_| !spec.is_predicted),
            cause: (hit, *seed, write),
            rounds: 0,
        };
        Some((attributes, &mut self.tally, interception))
    }

    /// Shows an application that has passed its checks to the target's interceptors. If one stops
    /// it, this says which. What an actor applies to itself is not incoming.
    #[inline(never)]
    pub(super) fn intercept_application(
        &mut self,
        id: EffectId,
        spec: &EffectSpec,
    ) -> Option<(EffectRef, Verdict)> {
        if spec.source == Some(id.actor) {
            return None;
        }
        self.apply_ordered();
        let (attributes, _, mut interception) = self.interception(id.actor, spec, id.key, 0)?;
        let verdict = interception.of_application(attributes);
        let Interception { orders, .. } = interception;
        self.carry_out(id.actor, orders, spec);
        verdict
    }

    pub(super) fn carry_out(&mut self, actor: ActorId, orders: Orders, cause: &EffectSpec) {
        let first = self.follow_ups.len();
        for order in orders {
            match order {
                Order::SetFields(key, values) => self.set_fields(EffectId { actor, key }, values),
                Order::UseStacks(key, count) => {
                    _ = self.remove_stacks(EffectId { actor, key }, count)
                }
                // It may have been used up since.
                Order::Retime(key, change) => _ = self.retime(EffectId { actor, key }, change),
                Order::Apply(id, spec) => self.follow_up(id, spec, cause),
                Order::Send(to, event) => self.events.send_or_report(actor, to, event),
                Order::Play(cue) => self.cues.push(cue),
            }
        }
        self.ordered.extend(self.follow_ups.drain(first.min(self.follow_ups.len())..));
    }

    /// Applies what interceptors have asked for, so that the write which comes next finds their
    /// mana spent and their heals made. What nests too deeply is left to the reaction loop.
    #[inline(always)]
    pub(super) fn apply_ordered(&mut self) {
        const MAX_NESTING: u32 = 4;
        if !self.ordered.is_empty() && self.nesting < MAX_NESTING {
            self.drain_ordered();
        }
    }

    #[cold]
    fn drain_ordered(&mut self) {
        self.nesting += 1;
        let mut ordered = std::mem::take(&mut self.ordered);
        for (id, spec) in ordered.drain(..) {
            self.apply_or_report(id, spec, Tenure::Applied).ok();
        }
        ordered.append(&mut self.ordered);
        (self.ordered, self.nesting) = (ordered, self.nesting - 1);
    }
}
