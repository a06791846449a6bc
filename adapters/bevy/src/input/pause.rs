//! Notices that time or a run condition has stopped a part of the plugin.
//!
//! These systems are in none of the public sets, so the game's run conditions leave them running.

use bevy_ecs::prelude::*;
use bevy_time::{Time, Virtual};

use crate::Prowess;

/// Which parts have run lately.
#[derive(Resource, Default)]
pub(crate) struct Activity {
    /// Whether the devices were read in this frame, and in the last one.
    pub(super) has_read: bool,
    pub(super) had_read: bool,
    /// Whether the queue is served in this fixed step.
    pub(crate) is_served: bool,
    /// Whether the last fixed step left it unserved.
    is_paused: bool,
    /// Whether this frame has served it without reading the devices, and whether an earlier one has.
    is_unread: bool,
    was_unread: bool,
}

impl Activity {
    /// Whether the game goes on while the devices are not read. One such frame proves nothing: a
    /// change of state ends a pause between the reading and the fixed steps.
    pub(super) fn ignores_devices(&self) -> bool {
        self.was_unread && !self.has_read
    }
}

pub(crate) fn after_fixed_step(mut activity: ResMut<Activity>, mut prowess: ResMut<Prowess>) {
    activity.is_paused = !std::mem::take(&mut activity.is_served);
    if activity.is_paused {
        // No one can tell how long before this step the pause began.
        prowess.bypass_change_detection().input.drop_presses();
    } else {
        activity.is_unread = !activity.has_read;
    }
}

pub(crate) fn after_frame(
    time: Option<Res<Time<Virtual>>>,
    mut activity: ResMut<Activity>,
    mut prowess: ResMut<Prowess>,
) {
    let Prowess { input, journal, .. } = prowess.bypass_change_detection();
    // Under rollback the queue is shared state, which one peer's clock must not change.
    let is_stopped = journal.is_none() && time.is_some_and(|time| time.is_paused());
    input.end_frame(activity.is_paused || is_stopped);
    activity.had_read = std::mem::take(&mut activity.has_read);
    let is_unread = std::mem::take(&mut activity.is_unread);
    activity.was_unread = !activity.had_read && (activity.was_unread || is_unread);
}
