//! What a server decides, and tells its clients.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::attribute::Replication;
use crate::cue::Cue;
use crate::id::GameData;
use crate::tag::Tag;
use crate::time::{Now, Span, millis, secs, ticks};

/// How late a command may be and still have its cooldown dated from its stamp.
pub(crate) const GRACE: Span = millis(250);
/// How far a client may run ahead of what it has heard from the server.
pub(crate) const MAX_LEAD: Span = secs(2.0);

/// A span in whole ticks, at least 1.
pub(crate) fn in_ticks(span: Span, rate: u32) -> u64 {
    let now = Now { tick: 0, turn: 0, rate };
    now.length(span).map_or(1, |length| now.elapsed(length).ticks().max(1))
}

/// Who is being sent something. Each audience sees all that the earlier ones see.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Audience {
    Everyone,
    Owner,
    Server,
}

impl From<Replication> for Audience {
    fn from(replication: Replication) -> Self {
        match replication {
            Replication::Everyone => Self::Everyone,
            Replication::Owner => Self::Owner,
            Replication::Server => Self::Server,
        }
    }
}

/// The settings that both sides need.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Rules {
    /// The least audience of each tag that has a rule, and of those under it.
    tags: Arc<BTreeMap<Tag, Audience>>,
    states: Arc<BTreeMap<String, Audience>>,
    pub(crate) patience: Span,
    pub(crate) timeout: Span,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            tags: Arc::default(),
            states: Arc::default(),
            patience: secs(30.0),
            timeout: secs(10.0),
        }
    }
}

impl Rules {
    pub(crate) fn shows_tag(&self, tag: Tag, audience: Audience) -> bool {
        tag.lineage().find_map(|tag| self.tags.get(&tag)).is_none_or(|&least| audience >= least)
    }

    /// The cue as an audience is sent it, if it is.
    pub(crate) fn show_cue(&self, cue: Cue, audience: Audience) -> Option<Cue> {
        let magnitude = if audience >= cue.replication.into() { cue.magnitude } else { 0.0 };
        self.shows_tag(cue.tag, audience).then_some(Cue { magnitude, ..cue })
    }

    pub(crate) fn shows_state(&self, name: &str, audience: Audience) -> bool {
        audience >= self.states.get(name).copied().unwrap_or(Audience::Owner)
    }
}

/// A [`Server`](super::Server)'s settings.
#[derive(Clone, Debug)]
#[must_use]
pub struct ServerConfig {
    pub(crate) rules: Rules,
    pub(crate) send_interval: Span,
    pub(crate) datagrams_per_send: usize,
    pub(crate) max_rewind: Span,
    pub(crate) relevant_by_default: bool,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            rules: Rules::default(),
            send_interval: millis(50),
            datagrams_per_send: 16,
            max_rewind: secs(1.0),
            relevant_by_default: true,
        }
    }
}

impl ServerConfig {
    /// Says who is sent a tag or a cue, and those under it. The most specific rule holds. By
    /// default everyone is.
    pub fn replicate_tag(mut self, tag: Tag, to: Replication) -> Self {
        Arc::make_mut(&mut self.rules.tags).insert(tag, to.into());
        self
    }

    /// Says who is sent one type of per-actor state. By default the owner is.
    pub fn replicate_state<T: GameData>(mut self, to: Replication) -> Self {
        Arc::make_mut(&mut self.rules.states).insert(T::NAME.to_owned(), to.into());
        self
    }

    /// Sets how often each client is sent what has changed. The default is every 50 ms.
    pub fn with_send_interval(self, send_interval: Span) -> Self {
        Self { send_interval, ..self }
    }

    /// Sets how many datagrams a client may be sent each time. The default is 16.
    pub fn with_datagrams_per_send(self, count: usize) -> Self {
        Self { datagrams_per_send: count.max(2), ..self }
    }

    /// Sets how far back a client's shot may be checked. The default is 1 s.
    pub fn with_max_rewind(self, max_rewind: Span) -> Self {
        Self { max_rewind, ..self }
    }

    /// Sets the timeout of a wait for a client's targets or confirm that has none of its own. The
    /// default is 30 s.
    pub fn with_patience(mut self, patience: Span) -> Self {
        self.rules.patience = if patience.is_valid() { patience } else { ticks(1) };
        self
    }

    /// Sets how long either side waits for a datagram before it disconnects. The default is 10 s.
    pub fn with_timeout(mut self, timeout: Span) -> Self {
        self.rules.timeout = timeout;
        self
    }

    /// Says whether a client is sent the actors that [`set_relevant`](super::Server::set_relevant)
    /// has not named. By default it is.
    pub fn with_relevant_by_default(self, relevant_by_default: bool) -> Self {
        Self { relevant_by_default, ..self }
    }
}
