//! A client's commands, waiting for their turn and their tick.

use std::collections::BTreeMap;

use crate::net::packet::{COMMAND_WINDOW, Fragment};
use crate::replica::message::MAX_COMMAND;

pub(super) struct Inbox {
    fragment_size: usize,
    fragments: BTreeMap<u32, Fragment>,
    /// How many fragments have been taken.
    pub(super) performed: u32,
}

impl Inbox {
    pub(super) fn new(fragment_size: usize) -> Self {
        Self { fragment_size, fragments: BTreeMap::new(), performed: 0 }
    }

    pub(super) fn accepts(&self, fragment: &Fragment) -> bool {
        fragment.bytes.len() <= self.fragment_size
            && fragment.number < self.performed.saturating_add(COMMAND_WINDOW)
    }

    /// Ignores duplicates. Clamps the stamp to `latest`, so that a false one cannot block the
    /// queue.
    pub(super) fn insert(&mut self, fragment: Fragment, latest: u64) {
        if fragment.number >= self.performed {
            self.fragments
                .entry(fragment.number)
                .or_insert(Fragment { stamp: fragment.stamp.min(latest), ..fragment });
        }
    }

    fn contiguous(&self) -> impl Iterator<Item = &Fragment> {
        (self.performed..).map_while(|number| self.fragments.get(&number))
    }

    /// How many fragments have come without a gap and not been taken.
    pub(super) fn waiting(&self) -> u32 {
        self.contiguous().count() as u32
    }

    /// The next command and its stamp, if it is whole and is for `tick` or earlier.
    pub(super) fn take(&mut self, tick: u64) -> Option<(u64, Vec<u8>)> {
        let most = MAX_COMMAND.div_ceil(self.fragment_size);
        let stamp = self.contiguous().next().filter(|first| first.stamp <= tick)?.stamp;
        let ends = |&(part, count): &(&Fragment, usize)| part.is_last || count == most;
        let (_, count) = self.contiguous().zip(1..).find(ends)?;
        let taken = (0..count).filter_map(|_| self.fragments.pop_first());
        let bytes: Vec<u8> = taken.flat_map(|(_, fragment)| fragment.bytes).collect();
        self.performed += count as u32;
        Some((stamp, bytes))
    }
}
