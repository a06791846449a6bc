//! An animation's timing without the animation, so that a server sees the same hit frames.

use std::task::Poll;

use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::id::Key;
use crate::system::{AbilityContext, Event, Topic, Wait};
use crate::tag::Tag;
use crate::time::{Moment, Span};

/// A named length of time with tagged markers along it.
#[derive(Clone, Copy, Debug)]
pub struct Timeline {
    name: Tag,
    length: Span,
    markers: &'static [(Span, Tag)],
}

impl Timeline {
    /// Each marker is its distance from the start and its tag.
    pub const fn new(name: Tag, length: Span, markers: &'static [(Span, Tag)]) -> Self {
        Self { name, length, markers }
    }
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
    /// that one are passed over.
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
        let playing = cx
            .system
            .world
            .actors
            .get(cx.actor())
            .ok()
            .and_then(|record| record.abilities.timeline);
        if playing != Some(self.key) {
            return Poll::Ready(Err(Interrupted));
        }
        if cx.has_reached(self.at) {
            return Poll::Ready(Ok(self.marker));
        }
        cx.wake_at(self.at);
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

    /// As [`play`](Self::play), `rate` times as fast. A rate that is not above zero ends the run
    /// with a fault.
    pub fn play_at_rate(&mut self, timeline: Timeline, rate: f32) -> Playback {
        let (run, key) = (self.run, self.next_key());
        let mut moment = |span: Span| self.after(span.times(1.0 / rate));
        let end = moment(timeline.length);
        let mut markers: SmallVec<[_; 4]> =
            timeline.markers.iter().map(|&(at, tag)| (moment(at), tag)).collect();
        markers.sort_by_key(|&(at, _)| at);
        if let Ok(record) = self.system.world.actors.edit(run.actor) {
            record.abilities.edit().timeline = Some(key);
        }
        self.system.emit(Event::TimelineStarted {
            actor: run.actor,
            timeline: timeline.name,
            run,
            rate,
        });
        self.system.react();
        Playback { key, end, markers }
    }
}
