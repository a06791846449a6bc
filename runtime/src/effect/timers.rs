//! Periodic hits and expiry, and changes to the time that an effect has left.

use super::active::ActiveEffect;
use super::derived::EffectIndex;
use super::world::{Record, World};
use crate::event::{RemovalReason, StaleEffect, TimerError};
use crate::id::{ActorId, EffectId, Key};
use crate::time::{Now, Span};

/// Which clock has just moved.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Clock {
    Ticks,
    Turns,
}

/// A change to the time that an effect has left.
#[derive(Clone, Copy)]
pub(crate) enum Retime {
    Extend(Span),
    Shorten(Span),
    Freeze,
    Thaw,
}

impl ActiveEffect {
    /// Moves on to the next period, if a hit is due and falls within the duration.
    fn take_hit(&mut self, now: Now) -> bool {
        let Some(hit) = self.hit.as_mut().filter(|hit| now.has_reached(hit.at)) else {
            return false;
        };
        if self.life.end().is_some_and(|end| end.is_turns() == hit.at.is_turns() && hit.at > end) {
            return false;
        }
        hit.at = hit.at.plus(hit.length);
        true
    }
}

impl<R: Record> World<R> {
    #[inline]
    fn effects_due(&self, actor: ActorId, clock: Clock) -> impl Iterator<Item = EffectId> + use<R> {
        let own = self.actors.get(actor).ok().filter(|record| !record.is_proxy());
        let keys = own.map(R::body).map(|body| match clock {
            Clock::Ticks => {
                let mut due = body.effects.due_by(self.now_for(body).reading());
                let scaling = body.effects_in(EffectIndex::ScalesTime);
                let over = scaling.filter(|it| it.life.unscaled_expiry() <= self.tick);
                due.extend(over.map(|effect| effect.key.0));
                due
            }
            Clock::Turns => body.effects.keys_where(|effect| {
                [effect.life.end(), effect.hit.map(|hit| hit.at)]
                    .iter()
                    .flatten()
                    .any(|at| at.is_turns())
            }),
        });
        keys.unwrap_or_default().into_iter().map(move |key| EffectId { actor, key: Key(key) })
    }

    #[inline]
    pub(crate) fn run_periods(&mut self, actor: ActorId, clock: Clock) {
        let now = self.now(actor);
        for id in self.effects_due(actor, clock) {
            while let Ok(record) = self.actors.edit(actor)
                && record.body_mut().effects.update(id.key.0, |effect| effect.take_hit(now))
                    == Some(true)
            {
                self.hit_periodic(id);
            }
        }
    }

    pub(crate) fn run_expiries(&mut self, actor: ActorId, clock: Clock) {
        self.effects_due(actor, clock).for_each(|id| self.expire_if_over(id));
    }

    fn expire_if_over(&mut self, id: EffectId) {
        let now = self.now(id.actor);
        let Some(effect) = self.effect(id).filter(|effect| effect.life.is_over(now)) else {
            return;
        };
        match effect.spec.def().stacking.and_then(|rule| rule.expiring(effect.stacks)) {
            None => _ = self.remove(id, RemovalReason::Expired),
            Some(dropped) => self.update_effect(id, |effect| {
                effect.drop_stacks(dropped);
                effect.life.repeat();
            }),
        }
    }

    /// Changes an effect's duration, and leaves its period alone. With no time left, it expires.
    pub(crate) fn retime(&mut self, id: EffectId, change: Retime) -> Result<(), TimerError> {
        let effect = self.effect(id).filter(|_| !self.is_proxy(id.actor));
        let effect = effect.ok_or(StaleEffect { id })?;
        let (def, now, mut life) = (effect.spec.def(), self.now(id.actor), effect.life);
        let (left, length) = life.left(now).zip(life.length()).ok_or(TimerError::Infinite)?;
        let measure = |span: Span| match now.length(span)? {
            by if by.is_turns() == length.is_turns() => Ok(by),
            _ => Err(TimerError::WrongClock),
        };
        match change {
            Retime::Extend(span) => life.set(def, now, left.plus(measure(span)?), length),
            Retime::Shorten(span) => life.set(def, now, left.minus(measure(span)?), length),
            Retime::Freeze => life.set_freezes(def, now, life.freezes().saturating_add(1)),
            Retime::Thaw => life.set_freezes(def, now, life.freezes().saturating_sub(1)),
        }
        self.update_effect(id, |effect| effect.life = life);
        self.expire_if_over(id);
        Ok(())
    }
}
