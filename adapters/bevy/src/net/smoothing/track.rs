//! The poses that the server has sent of one actor, and its place between them.

use std::collections::VecDeque;

use bevy_math::Vec3;
use bevy_transform::components::Transform;

use crate::Pose;

/// How many sends a move is taken to have lasted at most, when its start is not known.
const LONGEST_MOVE: f64 = 5.0;

/// Whether a move is too long for an actor that goes at `pace` units a tick. `reach` is how far
/// one that stands still may go.
pub(super) fn is_teleport(distance: f32, reach: f32, pace: f32, ticks: f32) -> bool {
    !distance.is_finite() || distance > reach + 1.5 * pace * ticks
}

struct Sample {
    tick: f64,
    pose: Pose,
    /// The units a tick at which it came here.
    pace: f32,
}

impl Sample {
    fn distance(&self, to: &Pose) -> f32 {
        Vec3::from(self.pose.translation).distance(to.translation.into())
    }
}

/// Oldest first, and never empty.
pub(super) struct Track(VecDeque<Sample>);

impl Track {
    pub(super) fn new(tick: f64, pose: Pose) -> Self {
        Self([Sample { tick, pose, pace: 0.0 }].into())
    }

    fn last(&self) -> &Sample {
        &self.0[self.0.len() - 1]
    }

    pub(super) fn latest(&self) -> &Pose {
        &self.last().pose
    }

    /// The tick of the latest pose.
    pub(super) fn end(&self) -> f64 {
        self.last().tick
    }

    /// Adds a pose that is later than the others, while the tick `drawn` is on the screen.
    pub(super) fn push(&mut self, tick: f64, pose: Pose, drawn: f64, interval: f64) {
        let (mut began, distance) = (self.end(), self.last().distance(&pose));
        // Nothing is sent of an actor that stands still, so after a silence it has either rested
        // or gone unheard. Its former pace tells which.
        if drawn > began {
            let pace = self.0.iter().rev().take(2).map(|sample| sample.pace).fold(0.0, f32::max);
            let ticks = if pace > 0.0 { f64::from(distance / pace) } else { 0.0 };
            let set_off = tick - ticks.clamp(interval, LONGEST_MOVE * interval);
            if set_off >= began + 1.0 {
                began = set_off;
                self.0.push_back(Sample { tick: began, pose: self.last().pose.clone(), pace: 0.0 });
            }
        }
        self.0.push_back(Sample { tick, pose, pace: distance / (tick - began) as f32 });
    }

    /// An actor that teleports stays where it was until the tick on which it is known to be gone.
    pub(super) fn at(&self, tick: f64, reach: f32) -> Pose {
        let next = self.0.partition_point(|sample| sample.tick <= tick);
        let from = &self.0[next.saturating_sub(1)];
        let Some(to) = self.0.get(next).filter(|_| from.tick < tick) else {
            return from.pose.clone();
        };
        let pace = from.pace.max(self.0.get(next + 1).map_or(0.0, |after| after.pace));
        let ticks = to.tick - from.tick;
        if is_teleport(from.distance(&to.pose), reach, pace, ticks as f32) {
            return from.pose.clone();
        }
        let share = ((tick - from.tick) / ticks) as f32;
        let [from, to] = [from, to].map(|sample| Transform::from(sample.pose.clone()));
        let translation = from.translation + (to.translation - from.translation) * share;
        Transform { translation, rotation: from.rotation.slerp(to.rotation, share), ..to }.into()
    }

    /// Keeps two poses up to `tick`, for their pace.
    pub(super) fn forget_before(&mut self, tick: f64) {
        while self.0.get(2).is_some_and(|sample| sample.tick <= tick) {
            self.0.pop_front();
        }
    }
}
