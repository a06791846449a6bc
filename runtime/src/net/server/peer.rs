//! One client's connection.

use std::collections::BTreeSet;

use super::PeerStats;
use super::inbox::Inbox;
use super::outbox::Outbox;
use crate::id::ActorId;
use crate::net::config::{MAX_LEAD, in_ticks};
use crate::net::packet::{self, Hello, PacketError, Receipts, Up};
use crate::tag::TagSet;

/// How many datagrams a client may send within one of the server's ticks.
const MAX_PER_TICK: u32 = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Stage {
    Expected,
    Refused,
    /// Welcomed, but not yet told of any actor.
    Joining,
    Playing,
}

pub(super) struct Peer {
    pub(super) stage: Stage,
    pub(super) epoch: u32,
    /// The tick of its latest news, and how many datagrams have come on the latest tick.
    pub(super) heard: u64,
    burst: (u64, u32),
    receipts: Receipts,
    /// Its latest datagram, and the tick on which that came.
    pub(super) echo: Option<(u32, u64)>,
    pub(super) inbox: Inbox,
    pub(super) outbox: Outbox,
    pub(super) owned: BTreeSet<ActorId>,
    /// The actors whose relevance is not the default.
    pub(super) exceptions: BTreeSet<ActorId>,
    /// Every input that it has pressed, since each takes room in its actors.
    pub(super) pressed: TagSet,
    pub(super) offences: u32,
    pub(super) stats: PeerStats,
}

impl Peer {
    pub(super) fn new(tick: u64) -> Self {
        Self {
            stage: Stage::Expected,
            epoch: 0,
            heard: tick,
            burst: (tick, 0),
            receipts: Receipts::default(),
            echo: None,
            inbox: Inbox::default(),
            outbox: Outbox::default(),
            owned: BTreeSet::new(),
            exceptions: BTreeSet::new(),
            pressed: TagSet::default(),
            offences: 0,
            stats: PeerStats::default(),
        }
    }

    pub(super) fn is_playing(&self) -> bool {
        matches!(self.stage, Stage::Joining | Stage::Playing)
    }

    pub(super) fn greet(&mut self, epoch: u32, matches: bool) {
        (self.epoch, self.stage) = (epoch, if matches { Stage::Joining } else { Stage::Refused });
    }

    pub(super) fn sees(&self, actor: ActorId, by_default: bool) -> bool {
        self.exceptions.contains(&actor) != by_default || self.owned.contains(&actor)
    }

    /// Returns the handshake, if this is it.
    pub(super) fn receive(
        &mut self,
        datagram: &[u8],
        tick: u64,
        rate: u32,
        names: &[u8],
    ) -> Result<Option<Hello>, PacketError> {
        self.burst = (tick, if self.burst.0 == tick { self.burst.1.saturating_add(1) } else { 1 });
        if self.burst.1 > MAX_PER_TICK {
            return Err(PacketError::TooFast);
        }
        match (Hello::read(datagram).transpose()?, self.stage) {
            (Some(hello), Stage::Expected) => return Ok(Some(hello)),
            (Some(_), _) => return Err(PacketError::Stale),
            (None, Stage::Expected) => return Err(PacketError::NotConnected),
            (None, _) => {}
        }
        let up: Up = packet::read(datagram, self.epoch, names)?;
        if !self.receipts.is_news(up.number) {
            return Err(PacketError::Stale);
        }
        if !self.outbox.has_sent(up.receipts.latest)
            || !up.pieces.iter().all(|piece| self.inbox.accepts(piece))
        {
            return Err(PacketError::Malformed);
        }
        self.receipts.note(up.number);
        self.outbox.acknowledge(up.receipts, tick);
        if self.is_playing() {
            self.heard = tick;
            self.echo = Some((up.number, tick));
            let latest = tick + in_ticks(MAX_LEAD, rate);
            up.pieces.into_iter().for_each(|piece| self.inbox.insert(piece, latest));
        }
        Ok(None)
    }
}
