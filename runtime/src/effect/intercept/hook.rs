//! What an effect lists under `intercepts`.

use super::incoming::{Applying, Incoming, IncomingEffect, IncomingHit, Writing};
use crate::attribute::Attribute;
use crate::effect::field::{Effect, Values};
use crate::effect::query::EffectQuery;

/// What an interceptor is run for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Trigger {
    Loss(Attribute),
    Gain(Attribute),
    Effect(EffectQuery),
}

/// A function of the effect `E` that acts within what comes to its target. [`on_loss`], [`on_gain`]
/// and [`on_effect`] make one.
#[derive(Debug)]
pub struct Interceptor<E, T> {
    trigger: Trigger,
    priority: i32,
    code: fn(&mut E, &mut Incoming<'_, T>),
}

/// Runs `code` whenever a hit is about to lower the target's `attribute`.
pub const fn on_loss<E>(
    attribute: Attribute,
    code: fn(&mut E, &mut IncomingHit<'_>),
) -> Interceptor<E, Writing> {
    Interceptor { trigger: Trigger::Loss(attribute), priority: 0, code }
}

/// Runs `code` whenever a hit is about to raise the target's `attribute`.
pub const fn on_gain<E>(
    attribute: Attribute,
    code: fn(&mut E, &mut IncomingHit<'_>),
) -> Interceptor<E, Writing> {
    Interceptor { trigger: Trigger::Gain(attribute), priority: 0, code }
}

/// Runs `code` whenever an effect that matches is about to be applied to the target, unless the
/// target is its source.
pub const fn on_effect<E>(
    query: EffectQuery,
    code: fn(&mut E, &mut IncomingEffect<'_>),
) -> Interceptor<E, Applying> {
    Interceptor { trigger: Trigger::Effect(query), priority: 0, code }
}

impl<E, T> Interceptor<E, T> {
    setters! {
        /// They run from the highest priority to the lowest, and then oldest first. The default is 0.
        priority(priority: i32) => priority = priority;
    }
}

/// An interceptor without its effect's type.
pub(super) trait Erased<T>: Sync {
    /// Gives the effect's fields as the interceptor left them.
    fn run(&self, fields: &Values, cx: &mut Incoming<'_, T>) -> Values;
}

impl<E: Effect, T> Erased<T> for Interceptor<E, T> {
    fn run(&self, fields: &Values, cx: &mut Incoming<'_, T>) -> Values {
        let Some(mut effect) = E::__from_values(fields) else { return fields.clone() };
        (self.code)(&mut effect, cx);
        fields.with(effect)
    }
}

#[derive(Clone, Copy)]
pub(super) enum Code {
    Hit(&'static dyn Erased<Writing>),
    Effect(&'static dyn Erased<Applying>),
}

/// An interceptor as a definition holds it.
pub struct AnyInterceptor {
    pub(super) trigger: Trigger,
    pub(super) priority: i32,
    pub(super) code: Code,
}

impl AnyInterceptor {
    /// Called by the macro. Naming `E` lets a closure leave out its types.
    pub const fn typed<E, T>(hook: &'static Interceptor<E, T>) -> &'static Interceptor<E, T> {
        hook
    }
}

impl<E: Effect> Interceptor<E, Writing> {
    #[doc(hidden)]
    pub const fn __erase(&'static self) -> AnyInterceptor {
        AnyInterceptor { trigger: self.trigger, priority: self.priority, code: Code::Hit(self) }
    }
}

impl<E: Effect> Interceptor<E, Applying> {
    #[doc(hidden)]
    pub const fn __erase(&'static self) -> AnyInterceptor {
        AnyInterceptor { trigger: self.trigger, priority: self.priority, code: Code::Effect(self) }
    }
}

/// Says what it is run for.
impl std::fmt::Display for AnyInterceptor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.trigger {
            Trigger::Loss(attribute) => write!(f, "losses of {attribute}"),
            Trigger::Gain(attribute) => write!(f, "gains of {attribute}"),
            Trigger::Effect(_) => f.write_str("effects"),
        }?;
        if self.priority == 0 { Ok(()) } else { write!(f, " at priority {}", self.priority) }
    }
}
