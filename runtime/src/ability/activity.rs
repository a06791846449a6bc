//! What an actor is seen to do: its timelines and its labelled waits.

use serde::{Deserialize, Serialize};

use super::definition::{AbilityDef, NetPolicy};
use super::run::{Run, Wake};
use crate::event::Event;
use crate::id::{AbilityRef, ActorId, Key, RunId};
use crate::tag::Tag;
use crate::time::{Length, Moment, Now, Span};

/// One playing of a timeline.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Playing {
    pub(crate) name: Tag,
    pub(crate) ability: AbilityRef,
    pub(crate) run: Key,
    /// With `run`, the same on every machine, whenever it began there.
    pub(crate) ordinal: u32,
    pub(crate) rate: f32,
    /// How much of the timeline's beginning was left out.
    pub(crate) skipped: Length,
    /// In the actor's time, even if it counts turns.
    pub(crate) began: Moment,
    /// How long it takes at its rate.
    pub(crate) length: Length,
    pub(crate) end: Moment,
    /// Whether it was stopped or interrupted before its end.
    pub(crate) is_cut: bool,
}

impl Playing {
    pub(crate) fn is_on(&self, now: Now) -> bool {
        !self.is_cut && !now.has_reached(self.end)
    }

    /// Stops it, and says whether it was on.
    pub(crate) fn cut(&mut self, now: Now) -> bool {
        let was_on = self.is_on(now);
        self.is_cut |= was_on;
        was_on
    }

    pub(crate) fn net(&self) -> NetPolicy {
        self.ability.0.definition::<AbilityDef>().net
    }

    /// How far into the timeline it is, in the timeline's own time.
    pub(crate) fn position(&self, now: Now) -> Length {
        let played = self.length.minus(now.until(self.end)).times(self.rate.into());
        self.end.plus(self.skipped).plus(played).since(self.end).snapped()
    }

    /// Goes on from where it is, at another rate.
    pub(crate) fn set_rate(&mut self, rate: f32, now: Now) {
        let factor = f64::from(self.rate) / f64::from(rate);
        let (left, length) = (now.until(self.end).times(factor), self.length.times(factor));
        *self = Self { rate, length, end: now.after(left).snapped(), ..*self };
    }

    pub(crate) fn rate_changed(&self, actor: ActorId) -> Event {
        let Self { name: timeline, rate, run: key, .. } = *self;
        Event::TimelineRateChanged { actor, rate, timeline, run: RunId { actor, key } }
    }

    pub(crate) fn started(&self, actor: ActorId, start: Option<Span>) -> Event {
        let Self { name: timeline, rate, run: key, .. } = *self;
        Event::TimelineStarted { actor, timeline, run: RunId { actor, key }, rate, start }
    }

    pub(crate) fn stopped(&self, actor: ActorId) -> Event {
        Event::TimelineStopped { actor, timeline: self.name, run: RunId { actor, key: self.run } }
    }
}

/// Says when the markers of a timeline come, now that its rate has changed. A script's own copies
/// have the moments that were planned at the start.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Pace {
    pub(crate) planned_end: Moment,
    pub(crate) planned_rate: f32,
    pub(crate) end: Moment,
    pub(crate) rate: f32,
}

shareable!(Pace);

impl Pace {
    pub(crate) fn of(&Playing { end, rate, .. }: &Playing) -> Self {
        Self { planned_end: end, planned_rate: rate, end, rate }
    }

    pub(crate) fn moment_of(&self, planned: Moment) -> Moment {
        let factor = f64::from(self.planned_rate) / f64::from(self.rate);
        self.end.minus(self.planned_end.since(planned).times(factor)).snapped()
    }
}

/// The latest playing of each of an actor's timelines, oldest first. Only the last can be on. The
/// others are kept so that a hidden timeline does not change which one a client is sent.
#[derive(Default)]
pub(crate) struct Timelines {
    pub(crate) played: Vec<Playing>,
}

clone_in_place!(Timelines { played });
blank!(Timelines);

impl Timelines {
    const MAX: usize = 32;

    pub(crate) fn last(&self) -> Option<&Playing> {
        self.played.last()
    }

    pub(crate) fn begin(&mut self, playing: Playing, now: Now) {
        self.played.last_mut().map(|last| last.cut(now));
        self.played.retain(|old| (old.name, old.ability) != (playing.name, playing.ability));
        if self.played.len() == Self::MAX {
            self.played.remove(0);
        }
        self.played.push(playing);
    }
}

/// What a HUD can read of a run, which is all that a client is sent of one that it does not run.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct RunSummary {
    pub(crate) key: Key,
    pub(crate) grant: Key,
    pub(crate) ability: AbilityRef,
    pub(crate) started: Moment,
    /// The label, length and end of its labelled wait.
    pub(crate) bar: Option<(Tag, Length, Moment)>,
}

impl Run {
    pub(crate) fn summary(&self) -> RunSummary {
        let bar = self.wakes.iter().find_map(|wake| match *wake {
            Wake::Progress { label, length, end } => Some((label, length, end)),
            _ => None,
        });
        let Self { key, grant, def, started, .. } = *self;
        RunSummary { key, grant, ability: def.ability, started, bar }
    }
}
