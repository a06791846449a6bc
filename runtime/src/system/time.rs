//! Actors' time scales, and the rates of their timelines.

use super::AbilitySystem;
use crate::ability::Pace;
use crate::effect::TimeScaleError;
use crate::id::ActorId;

/// A timeline's rate was not a finite number above zero. Nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("a timeline's rate must be a finite number above zero")]
#[non_exhaustive]
pub struct InvalidTimelineRate;

impl AbilitySystem {
    /// How fast the actor's time runs, with its modifiers: 2 is twice as fast, and 0 stands still.
    /// It is 1 for an actor that is gone.
    pub fn time_scale(&self, actor: ActorId) -> f32 {
        self.world.now(actor).clock.scale()
    }

    /// Sets the actor's time scale before [modifiers](crate::effect::Stat::TimeScale). Its effects,
    /// cooldowns and waits go on from where they are, at the new speed.
    ///
    /// # Errors
    /// If the actor is gone, or the scale is negative, not finite or over
    /// [`MAX_TIME_SCALE`](crate::time::MAX_TIME_SCALE).
    pub fn set_time_scale(&mut self, actor: ActorId, scale: f32) -> Result<(), TimeScaleError> {
        self.change_world(|world| world.set_time_scale(actor, scale))
    }

    /// Has the actor's timeline go on from where it is at another rate, and says whether one is
    /// playing. The markers that scripts wait for move with it.
    ///
    /// # Errors
    /// If the rate is not a finite number above zero.
    pub fn set_timeline_rate(
        &mut self,
        actor: ActorId,
        rate: f32,
    ) -> Result<bool, InvalidTimelineRate> {
        if !(rate > 0.0 && rate.is_finite()) {
            return Err(InvalidTimelineRate);
        }
        let now = self.world.now(actor);
        let last = self.world.abilities(actor).timelines.last();
        let Some(&old) = last.filter(|playing| playing.is_on(now)) else { return Ok(false) };
        if let (Ok(own), true) = (self.abilities_mut(actor), old.rate != rate) {
            let mut new = old;
            new.set_rate(rate, now);
            own.timelines.played.last_mut().into_iter().for_each(|last| *last = new);
            let pace = own.pace.get_or_insert_with(|| Pace::of(&old).into()).edit();
            (pace.end, pace.rate) = (new.end, rate);
            self.show_timeline(actor, new);
            self.emit(new.rate_changed(actor));
        }
        Ok(true)
    }
}
