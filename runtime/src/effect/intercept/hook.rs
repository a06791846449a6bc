//! What an effect lists under `intercept`.

use super::incoming::{Applying, Incoming, IncomingEffect, IncomingHit, Writing};
use crate::attribute::Attribute;
use crate::effect::field::{Effect, Values};
use crate::effect::query::EffectQuery;

/// What a hook is run for.
#[derive(Clone, Copy, Debug)]
pub(super) enum Trigger {
    Loss(Attribute),
    Gain(Attribute),
    Effect(EffectQuery),
}

/// A function of the effect `E` that acts within what comes to its target. [`on_loss`], [`on_gain`]
/// and [`on_effect`] make one.
#[derive(Debug)]
pub struct Hook<E, T> {
    trigger: Trigger,
    priority: i32,
    code: fn(&mut E, &mut Incoming<'_, T>),
}

/// Runs `code` whenever a hit is about to lower the target's `attribute`.
pub const fn on_loss<E>(
    attribute: Attribute,
    code: fn(&mut E, &mut IncomingHit<'_>),
) -> Hook<E, Writing> {
    Hook { trigger: Trigger::Loss(attribute), priority: 0, code }
}

/// Runs `code` whenever a hit is about to raise the target's `attribute`.
pub const fn on_gain<E>(
    attribute: Attribute,
    code: fn(&mut E, &mut IncomingHit<'_>),
) -> Hook<E, Writing> {
    Hook { trigger: Trigger::Gain(attribute), priority: 0, code }
}

/// Runs `code` whenever an effect that matches is about to be applied to the target, unless the
/// target is its source.
pub const fn on_effect<E>(
    query: EffectQuery,
    code: fn(&mut E, &mut IncomingEffect<'_>),
) -> Hook<E, Applying> {
    Hook { trigger: Trigger::Effect(query), priority: 0, code }
}

impl<E, T> Hook<E, T> {
    setters! {
        /// Hooks run from the highest priority to the lowest, and then oldest first. The default is 0.
        priority(priority: i32) => priority = priority;
    }
}

/// A hook without its effect's type.
pub(super) trait Erased<T>: Sync {
    /// Gives the effect's fields as the hook left them.
    fn run(&self, fields: &Values, cx: &mut Incoming<'_, T>) -> Values;
}

impl<E: Effect, T> Erased<T> for Hook<E, T> {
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

/// A hook as a definition holds it.
pub struct Interceptor {
    pub(super) trigger: Trigger,
    pub(super) priority: i32,
    pub(super) code: Code,
}

impl Interceptor {
    /// Called by the macro. Naming `E` lets a closure leave out its types.
    pub const fn typed<E, T>(hook: &'static Hook<E, T>) -> &'static Hook<E, T> {
        hook
    }
}

impl<E: Effect> Hook<E, Writing> {
    #[doc(hidden)]
    pub const fn __erase(&'static self) -> Interceptor {
        Interceptor { trigger: self.trigger, priority: self.priority, code: Code::Hit(self) }
    }
}

impl<E: Effect> Hook<E, Applying> {
    #[doc(hidden)]
    pub const fn __erase(&'static self) -> Interceptor {
        Interceptor { trigger: self.trigger, priority: self.priority, code: Code::Effect(self) }
    }
}

/// Says what it is run for.
impl std::fmt::Display for Interceptor {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.trigger {
            Trigger::Loss(attribute) => write!(f, "losses of {attribute}"),
            Trigger::Gain(attribute) => write!(f, "gains of {attribute}"),
            Trigger::Effect(_) => f.write_str("effects"),
        }?;
        if self.priority == 0 { Ok(()) } else { write!(f, " at priority {}", self.priority) }
    }
}
