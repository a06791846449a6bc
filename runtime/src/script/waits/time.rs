//! Waits for time to pass.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use crate::ability::{Beat, Wake};
use crate::script::context::AbilityContext;
use crate::script::wait::Wait;
use crate::tag::Tag;
use crate::time::{Length, Moment, Span, ticks, turns};

/// Waits until a moment. [`AbilityContext::wait`] makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct Delay {
    end: Moment,
    length: Length,
    label: Option<Tag>,
}

impl Delay {
    /// Shows its progress under `label`, through [`RunView::progress`](crate::RunView::progress).
    pub fn labelled(self, label: Tag) -> Self {
        Self { label: Some(label), ..self }
    }
}

impl Wait for Delay {
    type Output = ();

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<()> {
        let Self { end, length, label } = *self;
        if cx.has_reached(end) {
            return Poll::Ready(());
        }
        cx.wake_at(end);
        if let Some(label) = label {
            cx.record_mut().wakes.push(Wake::Progress { label, length, end });
        }
        Poll::Pending
    }
}

/// Waits for the next beat of a period. [`AbilityContext::every`] makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct Every(Delay);

impl Wait for Every {
    type Output = ();

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<()> {
        std::task::ready!(self.0.poll(cx));
        let beats = cx.extras().beats.iter_mut();
        beats.filter(|beat| beat.period == self.0.length).for_each(|beat| beat.struck = true);
        Poll::Ready(())
    }
}

impl AbilityContext<'_> {
    /// Waits for `span`. A span of zero waits for the next tick or turn, and an invalid one ends
    /// the run with a fault.
    ///
    /// # Examples
    /// ```
    /// # use prowess::prelude::*;
    /// #[ability]
    /// struct Burst;
    ///
    /// #[script]
    /// impl Ability for Burst {
    ///     async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
    ///         for round in 1..=3_u32 {
    ///             cx.emit(round); // the game reads this with `take_messages`
    ///             cx.wait(millis(100)).await;
    ///         }
    ///         Ok(())
    ///     }
    /// }
    /// # let mut system = AbilitySystem::new(60);
    /// # let hero = system.spawn();
    /// # system.grant(hero, Burst)?;
    /// # system.activate(hero, Burst, &())?;
    /// # (0..12).for_each(|_| system.step(&()));
    /// # let mut rounds = Vec::new();
    /// # system.take_messages::<u32>(&mut rounds);
    /// # assert_eq!(rounds.len(), 3);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn wait(&mut self, span: Span) -> Delay {
        let length = match (span.is_zero(), span.is_turns()) {
            (true, false) => Length::LEAST,
            (true, true) => self.length(turns(1)),
            (false, _) => self.length(span),
        };
        Delay { end: self.present().after(length), length, label: None }
    }

    /// Waits for the next step, unless the owner's time stands still.
    pub fn next_tick(&mut self) -> Delay {
        self.wait(ticks(0))
    }

    /// Waits for the next beat of `period`. In a loop the beats do not drift, even when they fall
    /// between ticks, lose a race, or the loop waits for something shorter in between. A period of
    /// zero ends the run with a fault.
    pub fn every(&mut self, period: Span) -> Every {
        let (period, now, run) = (self.length(period), self.present(), self.run);
        if period.is_too_short_to_repeat() {
            self.system
                .abandon(run, "repeats with a period of zero, or under a thousandth of a tick");
        }
        let beats = &mut self.extras().beats;
        for beat in beats
            .iter_mut()
            .filter(|beat| beat.period == period && (beat.struck || now.has_passed(beat.due)))
        {
            *beat = Beat { due: beat.due.plus(period), struck: false, period };
        }
        beats.retain(|beat| {
            !now.has_passed(if beat.period == period {
                beat.due
            } else {
                beat.due.plus(beat.period)
            })
        });
        let end = beats
            .iter()
            .find(|beat| beat.period == period)
            .map(|beat| beat.due)
            .unwrap_or_else(|| {
                // A period that changes, as with attack speed, carries on from the last one's beat.
                let same_clock = |beat: &Beat| beat.period.is_turns() == period.is_turns();
                let last = beats
                    .iter()
                    .position(|beat| beat.struck && same_clock(beat) && !now.has_passed(beat.due));
                let due = last.map_or(now.after(period), |at| beats.remove(at).due.plus(period));
                beats.push(Beat { period, due, struck: false });
                due
            });
        Every(Delay { end, length: period, label: None })
    }
}
