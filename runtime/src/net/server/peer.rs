//! One client's connection.

use std::collections::BTreeSet;

use super::PeerStats;
use super::inbox::Inbox;
use super::outbox::Outbox;
use crate::id::ActorId;
use crate::net::packet::{self, Acks, ClientPacket, Hello, PacketError};
use crate::replica::rules::{MAX_LEAD, in_ticks};
use crate::tag::TagSet;

/// How many datagrams a client may send within one of the server's ticks.
const MAX_PER_TICK: u32 = 256;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Stage {
    #[default]
    Expected,
    Refused,
    /// Welcomed, but not yet told of any actor.
    Joining,
    Playing,
}

#[derive(Default)]
pub(super) struct Peer {
    pub(super) stage: Stage,
    pub(super) epoch: u32,
    /// The tick on which its latest valid datagram came.
    pub(super) last_received: u64,
    /// A tick, and how many datagrams have come on it.
    burst: (u64, u32),
    acks: Acks,
    /// Its latest datagram, and the tick on which that came.
    pub(super) echo: Option<(u32, u64)>,
    pub(super) inbox: Inbox,
    pub(super) outbox: Outbox,
    pub(super) owned: BTreeSet<ActorId>,
    /// The actors whose relevance is not the default.
    pub(super) exceptions: BTreeSet<ActorId>,
    /// Every input that it has pressed. Each adds to its actors' records, so their number is
    /// limited.
    pub(super) pressed: TagSet,
    pub(super) violations: u32,
    pub(super) stats: PeerStats,
}

impl Peer {
    pub(super) fn new(tick: u64) -> Self {
        Self { last_received: tick, ..Self::default() }
    }

    pub(super) fn is_playing(&self) -> bool {
        matches!(self.stage, Stage::Joining | Stage::Playing)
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
        let incoming: ClientPacket = packet::read(datagram, self.epoch, names)?;
        if !self.acks.is_new(incoming.number) {
            return Err(PacketError::Stale);
        }
        if incoming.acks.latest > self.outbox.number
            || !incoming.fragments.iter().all(|fragment| self.inbox.accepts(fragment))
        {
            return Err(PacketError::Malformed);
        }
        self.acks.note(incoming.number);
        self.outbox.acknowledge(incoming.acks, tick);
        if self.is_playing() {
            self.last_received = tick;
            self.echo = Some((incoming.number, tick));
            let latest = tick + in_ticks(MAX_LEAD, rate);
            incoming.fragments.into_iter().for_each(|fragment| self.inbox.insert(fragment, latest));
        }
        Ok(None)
    }
}
