//! What the two sides say to each other.
//!
//! The transport delivers each of a server's messages once, with the tick on which it was made, but
//! in any order. It delivers a client's requests once and in order. Ticks here are the connection's,
//! which never go back; a [`Timeline`] turns them into the system's.

use serde::{Deserialize, Serialize};

use super::codec::{put, take_number};
use super::edition::SentPacks;
use super::manifest::Manifest;
use super::reason::Reason;
use super::rules::Rules;
use crate::id::{AbilityRef, ActorId, GrantId, Key};
use crate::system::Command;
use crate::tuning::Tuning;

/// The most bytes in one request.
pub(crate) const MAX_COMMAND: usize = 8000;
/// No clock gets past this, and the arithmetic of time would overflow if one did.
pub(crate) const MAX_TICK: u64 = 1 << 40;

/// Bytes that no honest peer sends.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Malformed;

/// Why a connection is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Departure {
    /// The game disconnected the client, or connected it anew.
    Closed,
    /// The other side fell silent, or stopped taking what it was sent.
    TimedOut,
    /// The other side sent what no honest one sends.
    Misbehaved,
}

/// From a client.
#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Command(ActorId, Command),
    /// The game's own input: a type's name, and a value that is decoded only if it is accepted.
    Input(ActorId, String, Vec<u8>),
}

/// How the server's system stands to the connection's clock.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Timeline {
    /// The first tick after the system was last loaded or restored.
    pub(crate) since: u64,
    /// The system's tick less the connection's.
    pub(crate) offset: i64,
}

impl Timeline {
    pub(crate) fn system_tick(self, tick: u64) -> u64 {
        tick.saturating_add_signed(self.offset)
    }

    pub(crate) fn connection_tick(self, tick: u64) -> u64 {
        tick.saturating_sub_signed(self.offset)
    }
}

/// How one of the server's messages begins.
#[derive(Serialize, Deserialize)]
pub(crate) enum Head {
    /// [`Notice`]s follow. These messages are numbered from 0, and heard in that order.
    Notices(u32),
    /// An [`Entry`] follows for each of the client's own actors that it may not have as it is.
    Checkpoint(Checkpoint),
    /// An [`Entry`] follows for some of the other actors.
    Update,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) struct Checkpoint {
    pub(crate) timeline: Timeline,
    /// How many of the client's requests have been performed.
    pub(crate) performed: u32,
    /// How many messages of notices have been sent.
    pub(crate) notices: u32,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum Notice {
    Refused(Manifest),
    Welcome {
        rules: Rules,
        tuning: Tuning,
    },
    /// It holds from the step that makes `tick`.
    Tuning {
        tick: u64,
        tuning: Tuning,
    },
    /// Bytes of a [`ServerRefusal`]. They are decoded apart, so that a notice which cannot be read
    /// costs no other.
    Refusal(Vec<u8>),
    /// Its bytes are decoded apart too.
    Happening(ActorId, Vec<u8>),
    /// Some of the client's own happenings were not sent.
    Dropped,
    /// A grant that no checkpoint will show again had been activated this often.
    Activated(GrantId, u32),
    /// Content that holds from the step that makes `tick`. The client has the files of the last
    /// such notice, or else those that its hello named. No state of that tick or a later one is
    /// sent until it has this.
    Content {
        tick: u64,
        packs: SentPacks,
    },
    /// The notices that follow use the names of the content on this tick.
    Edition(u64),
}

/// An activation that the server refused.
#[derive(Serialize, Deserialize)]
pub(crate) struct ServerRefusal {
    pub(crate) actor: ActorId,
    pub(crate) ability: AbilityRef,
    /// The system's tick.
    pub(crate) tick: u64,
    /// How often each grant of the ability had been activated by then.
    pub(crate) activations: Vec<(Key, u32)>,
    pub(crate) reason: Reason,
}

/// What a message says of a slot. Each begins `step << 2 | entry`, where `step` is the distance
/// from the slot before it, doubled, or one less than that if it leads back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Entry {
    /// A delta follows, since a tick that the client has acknowledged.
    Delta,
    /// A delta follows, since nothing.
    Whole,
    /// The client should have no actor there.
    Gone,
    /// The actor's generation follows, and then happenings, each `length << 1 | is_last` and bytes.
    Happenings,
}

impl Entry {
    /// The most bytes before a delta, or before the first happening.
    pub(crate) const OVERHEAD: usize = 10;

    pub(crate) fn write(self, slot: u32, previous: &mut u32, out: &mut Vec<u8>) {
        let step = 2 * slot.abs_diff(*previous) as usize - usize::from(slot < *previous);
        *previous = slot;
        put(out, step << 2 | self as usize);
    }

    /// Moves `slot` on to the entry's.
    pub(crate) fn read(input: &mut &[u8], slot: &mut u32) -> Option<Self> {
        let number = take_number(input)?;
        let distance = (number >> 2).div_ceil(2) as u32;
        *slot =
            if number & 4 == 0 { slot.checked_add(distance) } else { slot.checked_sub(distance) }?;
        Some([Self::Delta, Self::Whole, Self::Gone, Self::Happenings][number & 3])
    }
}
