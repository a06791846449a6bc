//! A script's context, and the calls that waits are made of.

use std::any::Any;
use std::hash::Hash;
use std::ops::{Deref, DerefMut};
use std::task::Poll;

use super::RunContext;
use crate::ability::listen::Topic;
use crate::ability::{AbilitySelector, NetPolicy, Refusal, Starter, Wake};
use crate::event::{EndReason, Event, Fault};
use crate::id::{ActorId, RunId};
use crate::script::wait::Wait;
use crate::target::{Game, part};
use crate::time::{Elapsed, Length, Moment, Span};

/// How many waits a script may pass without once having to stop.
const MAX_READY_WAITS: usize = 1 << 17;
/// How many more it may pass for each event that was waiting for it.
const WAITS_AN_EVENT: usize = 64;

/// What a script can read, do and wait for. It has every method of [`RunContext`].
pub struct AbilityContext<'a> {
    inner: RunContext<'a>,
    pub(crate) game: &'a dyn Game,
    ready_waits: usize,
    /// Whether a flight has been swept up to the present since the script was resumed.
    pub(crate) has_flown: bool,
}

debug_fields!(AbilityContext { inner });

impl<'a> Deref for AbilityContext<'a> {
    type Target = RunContext<'a>;

    #[inline]
    fn deref(&self) -> &RunContext<'a> {
        &self.inner
    }
}

impl DerefMut for AbilityContext<'_> {
    #[inline]
    fn deref_mut(&mut self) -> &mut Self::Target {
        &mut self.inner
    }
}

impl<'a> AbilityContext<'a> {
    #[inline]
    pub(crate) fn new(inner: RunContext<'a>, game: &'a dyn Game) -> Self {
        Self { inner, game, ready_waits: 0, has_flown: false }
    }

    /// A part of the game, if the game lends one of this type.
    pub fn game<T: Any>(&self) -> Option<&'a T> {
        part(self.game)
    }

    /// Starts another of the owner's abilities. Its script runs once this one waits or ends.
    ///
    /// # Errors
    /// The first reason why it cannot start. Nothing changes.
    pub fn activate(&mut self, ability: impl Into<AbilitySelector>) -> Result<RunId, Refusal> {
        let is_clients = self.record().by_client && self.def.net == NetPolicy::Predicted;
        let starter = if is_clients { Starter::Client } else { Starter::Game };
        let (actor, game) = (self.actor(), self.game);
        let run = self.system.start_first(actor, ability.into(), |system, grant| {
            system.start(grant, None, starter, game)
        })?;
        self.cast(|caster| caster.wake(run.key));
        Ok(run)
    }

    /// Where an actor is, if the game knows.
    pub fn position_of(&self, actor: ActorId) -> Option<[f32; 3]> {
        self.system.position_of(actor, self.game)
    }

    /// The present, on the owner's own clock.
    pub fn now(&self) -> Moment {
        self.present().on(false)
    }

    /// The moment that is `span` from now. An invalid span ends the run with a fault.
    pub fn after(&mut self, span: Span) -> Moment {
        let length = self.length(span);
        self.present().after(length)
    }

    /// Whether `moment` has come.
    pub fn has_reached(&self, moment: Moment) -> bool {
        self.present().has_reached(moment)
    }

    /// How long ago `moment` was.
    pub fn since(&self, moment: Moment) -> Elapsed {
        self.present().since(moment)
    }

    /// For a pending [`Wait`]: poll it again at `moment`. Call this on every poll.
    pub fn wake_at(&mut self, moment: Moment) {
        self.record_mut().wakes.push(Wake::At(moment));
    }

    /// For a pending [`Wait`]: poll it again on an event of `topic` on `actor`, or when that actor
    /// is despawned. Call this on every poll.
    pub fn listen(&mut self, actor: ActorId, topic: Topic) {
        let run = self.run;
        self.system.listen(run, actor, topic);
    }

    /// For a [`Wait`]: takes the oldest event that was listened to and that `pick` accepts.
    pub fn take_event<T>(&mut self, pick: impl FnMut(&Event) -> Option<T>) -> Option<T> {
        self.take_from_inbox(None::<()>, pick)
    }

    /// As [`Self::take_event`], where `filter` holds all that `pick` goes by.
    pub(crate) fn take_filtered<T>(
        &mut self,
        filter: impl Hash,
        pick: impl FnMut(&Event) -> Option<T>,
    ) -> Option<T> {
        self.take_from_inbox(Some(filter), pick)
    }

    fn take_from_inbox<T>(
        &mut self,
        filter: Option<impl Hash>,
        pick: impl FnMut(&Event) -> Option<T>,
    ) -> Option<T> {
        self.record_mut().extras.used_mut()?.inbox.take(filter, pick)
    }

    pub(crate) fn length(&mut self, span: Span) -> Length {
        self.present().length(span).unwrap_or_else(|error| {
            let run = self.run;
            self.system.abandon(run, format_args!("waits, but {error}"));
            Length::ZERO
        })
    }

    /// Polls an awaited wait, for `#[script]`.
    #[doc(hidden)]
    #[inline]
    pub fn __poll<W: Wait>(
        &mut self,
        wait: &mut W,
        file: &'static str,
        line: u32,
    ) -> Poll<W::Output> {
        let Some(earlier) = self.before_poll(file, line) else { return Poll::Pending };
        let polled = wait.poll(self);
        if polled.is_ready() && self.after_ready(earlier) { polled } else { Poll::Pending }
    }

    /// Returns how many wake-ups enclosing waits have asked for, unless the run is over.
    fn before_poll(&mut self, file: &'static str, line: u32) -> Option<usize> {
        let run = self.record_mut();
        run.place = Some((file, line));
        run.ending.is_none().then_some(run.wakes.len())
    }

    /// Drops the wake-ups of a race's loser, and says whether the script may go on.
    fn after_ready(&mut self, earlier: usize) -> bool {
        self.ready_waits += 1;
        let for_events = |cx: &Self| WAITS_AN_EVENT * cx.record().extras.inbox.len();
        if self
            .ready_waits
            .checked_sub(MAX_READY_WAITS)
            .is_some_and(|over| over == for_events(self))
        {
            let (run, ability) = (self.run, self.def.ability);
            self.system.fault(run.actor, Fault::RunawayAbility(ability));
            self.system.stop(run, EndReason::Faulted);
        }
        let (run, has_flown) = (self.run, self.has_flown);
        self.system.move_spawn(run.actor, |it, now| it.look_away(run.key, now, has_flown));
        let run = self.record_mut();
        run.wakes.truncate(earlier);
        run.ending.is_none()
    }
}
