//! Under rollback: what the frames that may yet be undone have told the game.

mod cues;

use std::collections::VecDeque;

use bevy_ecs::prelude::*;
use cues::CueLog;
use prowess::AbilitySystem;

use crate::{Actors, CueEvent};

/// Writes one message.
pub(crate) type Letter = Box<dyn FnOnce(&mut World) + Send + Sync>;

#[derive(Default)]
pub(crate) struct Journal {
    /// The frame that is being simulated.
    frame: Option<i64>,
    /// The latest frame that has been simulated to its end.
    latest: i64,
    /// Messages that wait for their frames to be confirmed, oldest first.
    letters: VecDeque<(i64, Letter)>,
    cues: CueLog,
}

impl Journal {
    pub(crate) fn is_in_frame(&self) -> bool {
        self.frame.is_some()
    }

    pub(crate) fn is_replaying(&self) -> bool {
        self.frame.is_some_and(|frame| frame <= self.latest)
    }

    pub(crate) fn begin_frame(&mut self, frame: i64) {
        self.frame = Some(frame);
    }

    /// Says whether the frame was the last of a replay, which may have left cues to send.
    pub(crate) fn end_frame(&mut self, system: &AbilitySystem, actors: &Actors) -> bool {
        let Some(frame) = self.frame.take() else { return false };
        let has_caught_up = frame == self.latest;
        if has_caught_up {
            self.cues.review(system, actors);
        }
        self.latest = self.latest.max(frame);
        has_caught_up
    }

    pub(crate) fn hold(&mut self, letter: Letter) {
        self.letters.push_back((self.frame.unwrap_or(self.latest), letter));
    }

    pub(crate) fn sift(&mut self, cues: &mut Vec<CueEvent>, is_spawn: impl Fn(Entity) -> bool) {
        let is_replay = self.is_replaying();
        for event in cues.drain(..) {
            self.cues.offer(event, is_spawn(event.entity), self.frame, is_replay);
        }
        cues.append(&mut self.cues.ready);
    }

    /// The frames after `frame` did not happen.
    pub(crate) fn rewind(&mut self, frame: i64) {
        self.letters.truncate(self.letters.partition_point(|&(of, _)| of <= frame));
        self.cues.doubt_after(frame);
    }

    /// No frame up to `frame` will run again. Gives their messages.
    pub(crate) fn confirm(&mut self, frame: i64) -> Vec<Letter> {
        self.cues.confirm(frame);
        let count = self.letters.partition_point(|&(of, _)| of <= frame);
        self.letters.drain(..count).map(|(_, letter)| letter).collect()
    }

    /// Frames are counted from the start again.
    pub(crate) fn restart(&mut self) {
        self.latest = 0;
    }
}
