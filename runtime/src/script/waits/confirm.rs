//! Confirming from inside a script, and waiting for the player's answer alone.

use std::task::Poll;

use serde::{Deserialize, Serialize};

use super::target::{SelectMode, WaitTarget};
use crate::ability::listen::Topic;
use crate::script::context::{AbilityContext, RunContext};
use crate::script::wait::Wait;
use crate::target::{Answer, Order, SeriesKind, TargetData, TargetError, Targeter};
use crate::time::{Moment, Span};

/// The times of a wait that can be confirmed. They count from its first poll.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) enum Opening {
    Unpolled { timeout: Option<Span> },
    Open { started: Moment, deadline: Option<Moment> },
}

impl Default for Opening {
    fn default() -> Self {
        Self::Unpolled { timeout: None }
    }
}

impl Opening {
    pub(super) fn with_timeout(span: Span) -> Self {
        Self::Unpolled { timeout: Some(span) }
    }

    /// Opens the wait if this is its first poll, and says when its targeting began.
    pub(super) fn open(
        &mut self,
        cx: &mut AbilityContext<'_>,
        series: Option<SeriesKind>,
        needs_player: bool,
    ) -> Moment {
        match *self {
            Self::Open { started, .. } => started,
            Self::Unpolled { timeout } => {
                let patience = || cx.system.patience(cx.actor(), cx.def).filter(|_| needs_player);
                let (now, timeout) = (cx.now(), timeout.or_else(patience));
                let aiming = &mut cx.extras().aiming;
                let goes_on = aiming.series.as_ref().is_some_and(|it| Some(it.kind) == series);
                let started = aiming.open(now, series);
                if !goes_on {
                    let run = cx.run;
                    cx.system.land(run);
                }
                *self = Self::Open { started, deadline: timeout.map(|span| cx.after(span)) };
                started
            }
        }
    }

    pub(super) fn has_timed_out(&self, cx: &AbilityContext<'_>) -> bool {
        matches!(*self, Self::Open { deadline: Some(deadline), .. } if cx.has_reached(deadline))
    }

    /// Books the deadline unless `next_look` comes first anyway.
    pub(super) fn stay_open(&self, cx: &mut AbilityContext<'_>, next_look: Option<Moment>) {
        if let Some(next_look) = next_look {
            cx.wake_at(next_look);
        }
        if let Self::Open { deadline: Some(deadline), .. } = *self
            && (next_look.is_none() || deadline.is_turns())
        {
            cx.wake_at(deadline);
        }
    }
}

/// Waits for targets, and confirms them when another wait is over.
/// [`WaitTarget::confirm_when`] makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct ConfirmWhen<T, W> {
    pub(super) wait: WaitTarget<T>,
    /// Empty once it is over.
    pub(super) trigger: Option<W>,
}

impl<T: Targeter, W> ConfirmWhen<T, W> {
    /// Gives [`TargetError::TimedOut`] if there is no result within `span`.
    pub fn timeout(self, span: Span) -> Self {
        Self { wait: self.wait.timeout(span), ..self }
    }
}

impl<T: Targeter, W: Wait> Wait for ConfirmWhen<T, W> {
    type Output = Result<TargetData, TargetError>;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output> {
        self.trigger.take_if(|trigger| trigger.poll(cx).is_ready());
        // A client must not be able to cut a charge short by sending its result early.
        self.wait.holds_back = self.trigger.is_some();
        self.wait.poll_with(
            cx,
            if self.trigger.is_some() { SelectMode::Preview } else { SelectMode::Force },
        )
    }
}

/// Waits for the player to confirm or cancel. [`AbilityContext::wait_confirm`] makes one.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitConfirm {
    opening: Opening,
}

impl WaitConfirm {
    /// Gives [`TargetError::TimedOut`] if there is no answer within `span`.
    pub fn timeout(self, span: Span) -> Self {
        Self { opening: Opening::with_timeout(span) }
    }
}

impl Wait for WaitConfirm {
    type Output = Result<(), TargetError>;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output> {
        self.opening.open(cx, None, true);
        match cx.extras().aiming.next_answer() {
            Some(Answer::Confirm) => Poll::Ready(Ok(())),
            Some(Answer::Cancel) => Poll::Ready(Err(TargetError::Cancelled)),
            None if self.opening.has_timed_out(cx) => Poll::Ready(Err(TargetError::TimedOut)),
            None => {
                cx.listen(cx.actor(), Topic::Target);
                self.opening.stay_open(cx, None);
                Poll::Pending
            }
        }
    }
}

impl AbilityContext<'_> {
    /// Waits for the player to confirm, without targeting anything. A cancel gives
    /// [`TargetError::Cancelled`].
    pub fn wait_confirm(&mut self) -> WaitConfirm {
        // A wait for targets that lost a race has left its preview behind.
        self.extras().aiming.has_preview = false;
        WaitConfirm { opening: Opening::default() }
    }
}

impl RunContext<'_> {
    /// Confirms this run's next wait for targets or for a confirm. Too many confirms that no
    /// wait takes end the run with a fault.
    pub fn confirm_targeting(&mut self) {
        if let Err(error) = self.extras().aiming.queue(Order::Answer(Answer::Confirm)) {
            self.system.abandon(self.run, format_args!("confirms its targeting, but {error}"));
        }
    }

    /// Ends this run's [series](crate::target::Confirmation::CustomMulti), so that its next wait
    /// begins a new one. A flight stops where it is.
    pub fn end_targeting(&mut self) {
        self.extras().aiming.series = None;
        self.system.land(self.run);
    }
}
