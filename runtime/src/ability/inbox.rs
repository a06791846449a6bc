//! The events that a run has listened to and not yet seen.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::event::Event;

/// Up to this many events, looking at all of them again is quicker than finding a bookmark.
const SCANNED: usize = 16;
/// More than the waits of one loop.
const MAX_BOOKMARKS: usize = 16;

#[derive(Default)]
pub(crate) struct Inbox {
    /// Oldest first. While the script runs, an event that it takes leaves a hole.
    events: Vec<Option<Event>>,
    /// There are only holes before this.
    first: usize,
    /// For the hash of a filter, how many places hold nothing that passes it.
    bookmarks: Vec<(u64, usize)>,
}

clone_in_place!(Inbox { events, first, bookmarks });

impl Inbox {
    /// Holes count too.
    pub(crate) fn len(&self) -> usize {
        self.events.len()
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Event> {
        self.events.iter().flatten()
    }

    pub(super) fn push(&mut self, event: Event) {
        self.events.push(Some(event));
    }

    /// Closes the holes. Unless it `keeps` them, it drops the events too.
    #[inline]
    pub(super) fn tidy(&mut self, keeps: bool) {
        if keeps {
            self.events.retain(Option::is_some)
        } else {
            self.events.clear()
        }
        self.first = 0;
        self.bookmarks.clear();
    }

    /// Takes the oldest event that `pick` accepts. If `filter` says all that decides that, no event
    /// is looked at twice for it.
    pub(crate) fn take<T>(
        &mut self,
        filter: Option<impl Hash>,
        mut pick: impl FnMut(&Event) -> Option<T>,
    ) -> Option<T> {
        let hash = |filter| BuildHasherDefault::<DefaultHasher>::new().hash_one(filter);
        let filter = filter.filter(|_| self.events.len() > SCANNED).map(hash);
        let bookmark = filter.map(|filter| self.bookmark(filter));
        let from = bookmark.map_or(0, |at| self.bookmarks[at].1).max(self.first);
        let found =
            (from..self.events.len()).find_map(|at| Some((at, pick(self.events[at].as_ref()?)?)));
        if let Some(bookmark) = bookmark {
            self.bookmarks[bookmark].1 = found.as_ref().map_or(self.events.len(), |found| found.0);
        }
        let (at, picked) = found?;
        self.events[at] = None;
        self.first += self.events[self.first..].iter().take_while(|it| it.is_none()).count();
        Some(picked)
    }

    fn bookmark(&mut self, filter: u64) -> usize {
        self.bookmarks.iter().position(|bookmark| bookmark.0 == filter).unwrap_or_else(|| {
            self.bookmarks.truncate(MAX_BOOKMARKS - 1);
            self.bookmarks.push((filter, 0));
            self.bookmarks.len() - 1
        })
    }
}

impl FromIterator<Event> for Inbox {
    fn from_iter<I: IntoIterator<Item = Event>>(events: I) -> Self {
        Self { events: events.into_iter().map(Some).collect(), ..Self::default() }
    }
}

impl Serialize for Inbox {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut events = serializer.serialize_seq(Some(self.iter().count()))?;
        self.iter().try_for_each(|event| events.serialize_element(event))?;
        events.end()
    }
}

impl<'de> Deserialize<'de> for Inbox {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Vec::<Event>::deserialize(deserializer).map(Self::from_iter)
    }
}
