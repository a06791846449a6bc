//! What a game decides about its server.

use std::sync::Arc;

use super::packet::{MAX_DATAGRAM, MIN_DATAGRAM};
use crate::attribute::Replication;
use crate::id::GameData;
use crate::replica::rules::Rules;
use crate::tag::Tag;
use crate::time::{Span, secs, ticks};

/// A [`Server`](super::Server)'s settings.
#[derive(Clone, Debug)]
#[must_use]
pub struct ServerConfig {
    pub(super) rules: Rules,
    pub(super) datagrams_per_send: usize,
    pub(super) max_rewind: Span,
    pub(super) relevant_by_default: bool,
}

impl Default for ServerConfig {
    fn default() -> Self {
        Self {
            rules: Rules { datagram_size: MAX_DATAGRAM as u16, ..Rules::default() },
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
    pub fn with_send_interval(mut self, send_interval: Span) -> Self {
        self.rules.send_interval = send_interval;
        self
    }

    /// Sets the most bytes in a datagram, in both directions, so that one fits inside another
    /// transport's. The default, which is also the most, is [`MAX_DATAGRAM`].
    ///
    /// # Panics
    /// If `bytes` is less than [`MIN_DATAGRAM`].
    pub fn with_datagram_size(mut self, bytes: usize) -> Self {
        assert!(bytes >= MIN_DATAGRAM, "a datagram needs at least {MIN_DATAGRAM} bytes");
        self.rules.datagram_size = bytes.min(MAX_DATAGRAM) as u16;
        self
    }

    /// Sets the most datagrams that a client may be sent each time. The default is 16. It is sent
    /// fewer while its link cannot carry them.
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
