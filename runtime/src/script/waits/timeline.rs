//! An animation's timing without the animation, so that a server sees the same hit frames.

use std::task::Poll;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::ability::Playing;
use crate::ability::listen::Topic;
use crate::id::Key;
use crate::script::context::AbilityContext;
use crate::script::wait::Wait;
use crate::tag::Tag;
use crate::time::{Length, Moment, Span};

/// A named length of time with tagged markers along it.
#[derive(Clone, Copy, Debug)]
pub struct Timeline {
    name: Tag,
    length: Span,
    markers: &'static [(Span, Tag)],
    start: Option<Span>,
}

impl Timeline {
    /// Each marker is its distance from the start and its tag. One past the end comes at the end.
    ///
    /// # Panics
    /// If some of the spans count turns and others do not. In a constant, that fails the build.
    pub const fn new(name: Tag, length: Span, markers: &'static [(Span, Tag)]) -> Self {
        for_each!(marker in markers => {
            assert_same_clock(length, marker.0);
        });
        Self { name, length, markers, start: None }
    }

    /// The same timeline without its first `skipped`, and without the markers before that.
    ///
    /// # Panics
    /// As [`Self::new`].
    #[must_use]
    pub const fn starting_at(self, skipped: Span) -> Self {
        assert_same_clock(self.length, skipped);
        Self { start: Some(skipped), ..self }
    }
}

const fn assert_same_clock(a: Span, b: Span) {
    assert!(
        a.is_turns() == b.is_turns(),
        "a timeline's spans must all count time, or all count turns"
    );
}

/// The owner began another timeline before this one got there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("another timeline interrupted this one")]
#[non_exhaustive]
pub struct Interrupted;

/// A timeline that is playing. An actor plays one at a time.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Playback {
    key: Key,
    end: Moment,
    /// Those still to be waited for, in order.
    markers: SmallVec<[(Moment, Tag); 4]>,
}

impl Playback {
    /// Waits for the next marker with `tag`, or one under it, or else for the end. Markers before
    /// that one are passed over, and so is that one if the wait loses a race.
    pub fn until(&mut self, tag: Tag) -> WaitMarker {
        let skipped = self.markers.iter().take_while(|(_, marker)| !marker.matches(tag)).count();
        self.markers.drain(..skipped);
        self.next_marker()
    }

    /// Waits for the next marker, or else for the end.
    pub fn next_marker(&mut self) -> WaitMarker {
        if self.markers.is_empty() {
            return self.finished();
        }
        let (at, marker) = self.markers.remove(0);
        WaitMarker { key: self.key, at, marker: Some(marker) }
    }

    /// Waits for the end.
    pub fn finished(&self) -> WaitMarker {
        WaitMarker { key: self.key, at: self.end, marker: None }
    }
}

/// Waits for a point on a timeline, and gives its marker, or `None` for the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[must_use = "a wait does nothing until it is awaited"]
pub struct WaitMarker {
    key: Key,
    at: Moment,
    marker: Option<Tag>,
}

impl Wait for WaitMarker {
    type Output = Result<Option<Tag>, Interrupted>;

    fn poll(&mut self, cx: &mut AbilityContext<'_>) -> Poll<Self::Output> {
        let own = cx.system().world().abilities(cx.actor());
        if own.timeline != Some(self.key) {
            return Poll::Ready(Err(Interrupted));
        }
        let at = own.pace.as_ref().map_or(self.at, |pace| pace.moment_of(self.at));
        if cx.has_reached(at) {
            return Poll::Ready(Ok(self.marker));
        }
        cx.wake_at(at);
        cx.listen(cx.actor(), Topic::Abilities);
        Poll::Pending
    }
}

impl AbilityContext<'_> {
    /// Starts a timeline on the owner, interrupting any other. An event tells the game to play its
    /// animation.
    pub fn play(&mut self, timeline: Timeline) -> Playback {
        self.play_at_rate(timeline, 1.0)
    }

    /// As [`play`](Self::play), `rate` times as fast. A rate that is not a finite number above zero
    /// ends the run with a fault.
    pub fn play_at_rate(&mut self, timeline: Timeline, rate: f32) -> Playback {
        let (run, key, now) = (self.run, self.next_key(), self.present());
        if !(rate > 0.0 && rate.is_finite()) {
            self.system
                .abandon(run, "plays a timeline at a rate that is not a finite number above zero");
        }
        let length = self.length(timeline.length);
        let skipped = timeline.start.map_or(Length::ZERO, |start| self.length(start));
        let moment = |at: Length| {
            let ahead = at.min(length).minus(skipped);
            now.after(if rate == 1.0 { ahead } else { ahead.times(1.0 / f64::from(rate)) })
        };
        let offsets = timeline.markers.iter().map(|&(at, tag)| (self.length(at), tag));
        let mut markers: SmallVec<[_; 4]> =
            offsets.filter(|&(at, _)| at >= skipped).map(|(at, tag)| (moment(at), tag)).collect();
        markers.sort_by_key(|&(at, _)| at);
        let end = moment(length);
        // A run that is over must not interrupt the timeline of one that goes on.
        if self.record().ending.is_some() {
            return Playback { key, end, markers };
        }
        let own = self.abilities_mut();
        (own.timeline, own.pace) = (Some(key), None);
        let playing = Playing {
            name: timeline.name,
            ability: self.def.ability,
            run: run.key,
            ordinal: self.record().ordinal,
            rate,
            skipped: skipped.min(length),
            began: now.on(false),
            length: now.until(end),
            end,
            is_cut: false,
        };
        self.system.begin_timeline(run.actor, playing, timeline.start);
        Playback { key, end, markers }
    }
}
