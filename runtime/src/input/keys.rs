//! Ability inputs as running abilities see them. Only the input pass changes these.

use serde::{Deserialize, Serialize};

use crate::tag::Tag;
use crate::time::Moment;

/// What has been delivered of one input tag. A wait compares counts, so it misses no tap.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct KeyState {
    pub(crate) presses: u32,
    pub(crate) releases: u32,
    pub(crate) down_since: Option<Moment>,
}

impl KeyState {
    pub(crate) fn hold(&mut self, now: Moment) {
        self.down_since.get_or_insert(now);
    }

    pub(crate) fn press(&mut self, now: Moment) {
        self.presses = self.presses.wrapping_add(1);
        self.hold(now);
    }

    /// Hides the latest press from waits. The key stays down.
    pub(crate) fn uncount_press(&mut self) {
        self.presses = self.presses.wrapping_sub(1);
    }

    pub(crate) fn release(&mut self) {
        if self.down_since.take().is_some() {
            self.releases = self.releases.wrapping_add(1);
        }
    }
}

/// Every input tag that has been used, sorted by name.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Keys {
    pub(crate) keys: Vec<(Tag, KeyState)>,
}

clone_in_place!(Keys { keys });

impl Keys {
    fn position(&self, tag: Tag) -> Option<usize> {
        self.keys.iter().position(|&(known, _)| known == tag)
    }

    pub(crate) fn get(&self, tag: Tag) -> KeyState {
        self.position(tag).map(|place| self.keys[place].1).unwrap_or_default()
    }

    pub(crate) fn edit(&mut self, tag: Tag) -> &mut KeyState {
        let place = self.position(tag).unwrap_or_else(|| {
            let place = self.keys.partition_point(|(known, _)| known.name() < tag.name());
            self.keys.insert(place, (tag, KeyState::default()));
            place
        });
        &mut self.keys[place].1
    }
}
