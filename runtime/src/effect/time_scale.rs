//! Keeps an actor's clock at the scale that the game and its effects give it.

use serde::{Deserialize, Serialize};

use super::derived::EffectIndex;
use super::scope::Scope;
use super::stat::Stat;
use super::world::{Body, Record, World};
use crate::event::Event;
use crate::id::{ActorId, StaleActor};
use crate::time::{ActorClock, InvalidTimeScale, MAX_TIME_SCALE, NEVER};

/// Only an actor whose time has ever been scaled has one.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct ScaledTime {
    pub(crate) clock: ActorClock,
    /// The scale before modifiers.
    pub(crate) base: f32,
}

shareable!(ScaledTime);

impl Default for ScaledTime {
    fn default() -> Self {
        Self { clock: ActorClock::UNSCALED, base: 1.0 }
    }
}

/// A time scale could not be set. Nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TimeScaleError {
    /// The actor is gone.
    #[error(transparent)]
    Stale(#[from] StaleActor),
    /// The scale is negative, not finite or too great.
    #[error(transparent)]
    Invalid(#[from] InvalidTimeScale),
}

impl Body {
    #[inline]
    pub(crate) fn clock(&self) -> ActorClock {
        self.time.as_ref().map_or(ActorClock::UNSCALED, |time| time.clock)
    }

    /// The tick on which the first of the effects that count the system's time expires.
    #[inline]
    pub(crate) fn next_unscaled_expiry(&self) -> u64 {
        let scaling = self.effects_in(EffectIndex::ScalesTime);
        scaling.map(|effect| effect.life.unscaled_expiry()).fold(NEVER, u64::min)
    }
}

impl<R: Record> World<R> {
    pub(crate) fn set_time_scale(
        &mut self,
        actor: ActorId,
        base: f32,
    ) -> Result<(), TimeScaleError> {
        self.body(actor)?;
        if !(0.0..=MAX_TIME_SCALE).contains(&base) {
            return Err(InvalidTimeScale.into());
        }
        if !self.is_proxy(actor) {
            self.actors.edit(actor)?.body_mut().time.get_or_insert_default().edit().base =
                base + 0.0;
            self.follow_time_scale(actor);
        }
        Ok(())
    }

    /// Sets the clock to the present scale. What is due keeps its place on that clock.
    pub(crate) fn follow_time_scale(&mut self, actor: ActorId) {
        let Some(body) = self.body(actor).ok().filter(|_| !self.is_proxy(actor)) else { return };
        let base = body.time.as_ref().map_or(1.0, |time| time.base);
        let scale = body.modified(|stat| stat == Stat::TimeScale, Scope::default(), base);
        let (old, new) = (body.clock(), body.clock().rescaled(self.tick, scale));
        if old != new
            && let Ok(record) = self.actors.edit(actor)
        {
            record.body_mut().time.get_or_insert_default().edit().clock = new;
            self.events.push(Event::TimeScaleChanged { actor, old: old.scale(), new: new.scale() });
        }
        // The visit books all of the actor's timers again.
        self.timers.schedule_next(actor.index());
    }
}
