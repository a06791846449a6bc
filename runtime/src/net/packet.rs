//! The datagrams: a form byte, a body in postcard, and a CRC-32 of the epoch and both.

use lz4_flex::block;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::id::{AbilityRef, ActorId, Key};
use crate::replica::codec;
use crate::replica::codec::bounded::Limits;
use crate::replica::manifest::{Digest, Manifest};
use crate::replica::reason::Reason;
use crate::replica::rules::Rules;
use crate::system::Command;
use crate::tuning::Tuning;

/// The most bytes in a datagram.
pub const MAX_DATAGRAM: usize = 1200;
/// What a datagram has room for besides its header.
pub(crate) const MAX_PAYLOAD: usize = 1100;
/// The most bytes in a fragment of a command or a chunk of the stream.
pub(crate) const MAX_FRAGMENT: usize = 1000;
/// The most bytes in one command.
pub(crate) const MAX_COMMAND: usize = 8 * MAX_FRAGMENT;
/// How many fragments of commands may be on their way or waiting for their tick.
pub(crate) const COMMAND_WINDOW: u32 = 1024;
/// The most bytes in one actor's state, or in any other message from the server.
pub(crate) const MAX_MESSAGE: usize = 16 << 20;

const HELLO: u8 = 0;
const PLAIN: u8 = 1;
const PACKED: u8 = 2;

/// Why a datagram was dropped. Nothing changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PacketError {
    /// It is damaged, or belongs to another connection.
    #[error("the datagram is damaged or belongs to another connection")]
    Corrupt,
    /// It is whole, but makes no sense.
    #[error("the datagram is malformed")]
    Malformed,
    /// It has come before, or too late to be of use. This is ordinary.
    #[error("the datagram is a repeat, or too old")]
    Stale,
    /// Its sender is not connected.
    #[error("the sender is not connected")]
    NotConnected,
    /// Its sender has sent too many within one tick.
    #[error("the sender is sending too fast")]
    TooFast,
}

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

/// What has crossed one connection, as one side counts it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Datagrams sent.
    pub sent: u64,
    /// The bytes in those.
    pub bytes_sent: u64,
    /// Datagrams received.
    pub received: u64,
    /// The bytes in those.
    pub bytes_received: u64,
    /// Datagrams received and dropped.
    pub dropped: u64,
}

impl Traffic {
    pub(crate) fn count_sent(&mut self, datagram: &[u8]) {
        self.sent += 1;
        self.bytes_sent += datagram.len() as u64;
    }

    pub(crate) fn count_received(&mut self, datagram: &[u8], is_dropped: bool) {
        self.received += 1;
        self.bytes_received += datagram.len() as u64;
        self.dropped += u64::from(is_dropped);
    }
}

/// A client's first datagram. Its layout never changes, so that any two builds can tell that they
/// differ.
#[derive(Serialize, Deserialize)]
pub(crate) struct Hello {
    pub(crate) epoch: u32,
    pub(crate) digest: Digest,
}

/// Which of the other side's datagrams have come. They are numbered from 1.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Acks {
    pub(crate) latest: u32,
    /// Bit `n` is set if `latest - 1 - n` has not come, so that a good link costs one byte.
    missing: u64,
}

impl Acks {
    pub(crate) fn has(self, number: u32) -> bool {
        match self.latest.checked_sub(number) {
            Some(0) => true,
            Some(age @ 1..=64) => self.missing >> (age - 1) & 1 == 0,
            _ => false,
        }
    }

    pub(crate) fn is_new(self, number: u32) -> bool {
        number > self.latest || self.latest - number <= 64 && !self.has(number)
    }

    pub(crate) fn note(&mut self, number: u32) {
        match number.checked_sub(self.latest) {
            Some(gap @ 1..=64) => {
                self.missing = self.missing.unbounded_shl(gap) | ((1 << (gap - 1)) - 1)
            }
            Some(_) => self.missing = u64::MAX,
            None => self.missing &= !1_u64.unbounded_shl(self.latest - number - 1),
        }
        self.latest = self.latest.max(number);
    }
}

/// From a client.
#[derive(Serialize, Deserialize)]
pub(crate) struct ClientPacket {
    pub(crate) number: u32,
    pub(crate) acks: Acks,
    pub(crate) fragments: Vec<Fragment>,
}

/// A command, or part of a long one. They are numbered from 0, and performed in that order.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Fragment {
    pub(crate) number: u32,
    /// The tick that it is for.
    pub(crate) stamp: u64,
    pub(crate) is_last: bool,
    pub(crate) bytes: Vec<u8>,
}

/// What the fragments of a command join into.
#[derive(Serialize, Deserialize)]
pub(crate) enum Request {
    Command(ActorId, Command),
    /// The game's own input: a type's name, and a value that is decoded only if it is accepted.
    Input(ActorId, String, Vec<u8>),
}

/// From the server.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct ServerPacket {
    pub(crate) number: u32,
    pub(crate) tick: u64,
    /// How many fragments have been performed, and how many more have come without a gap.
    pub(crate) performed: u32,
    pub(crate) waiting: u32,
    /// The client's latest datagram, and how many ticks ago it came.
    pub(crate) echo: Option<(u32, u32)>,
    /// How many of the client's own actors this tick's datagrams carry. It is `None` unless the
    /// client has acknowledged the current state of all the rest.
    pub(crate) own: Option<u32>,
    pub(crate) cues_dropped: bool,
    pub(crate) chunks: Vec<(u32, Vec<u8>)>,
    pub(crate) deltas: Vec<Delta>,
    pub(crate) cues: Vec<(ActorId, Vec<u8>)>,
}

/// What a slot holds now, packed against what the client has acknowledged of it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Delta {
    pub(crate) slot: u32,
    /// How many datagrams ago the base was sent, or 0 for none.
    pub(crate) base_age: u32,
    /// The length when unpacked. An empty slot has none.
    pub(crate) length: u32,
    pub(crate) bytes: Vec<u8>,
}

impl Delta {
    pub(crate) fn pack(slot: u32, state: &[u8], base: &[u8]) -> Self {
        let bytes = block::compress_with_dict(state, base);
        Self { slot, base_age: 0, length: state.len() as u32, bytes }
    }

    /// Dates the base, which the datagram `base` carried, from the datagram `number`.
    pub(crate) fn carried_by(self, number: u32, base: Option<u32>) -> Self {
        Self { base_age: base.map_or(0, |base| number - base), ..self }
    }

    pub(crate) fn unpack(&self, base: &[u8]) -> Result<Vec<u8>, PacketError> {
        let length = self.length as usize;
        // No byte of LZ4 stands for more than 255, so a false length cannot make us allocate much.
        if length > MAX_MESSAGE.min(self.bytes.len() * 255) {
            return Err(PacketError::Malformed);
        }
        let state = block::decompress_with_dict(&self.bytes, length, base).ok();
        state.filter(|state| state.len() == length).ok_or(PacketError::Malformed)
    }
}

/// A reliable, ordered message. `Refused` must stay first and unchanged, so that any build can read
/// it.
#[derive(Serialize, Deserialize)]
pub(crate) enum Message {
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
    /// A state too large for a datagram, as if the datagram `number` had carried it.
    Large {
        number: u32,
        tick: u64,
        delta: Delta,
    },
    Refusal(ServerRefusal),
}

/// An activation that the server refused.
#[derive(Serialize, Deserialize)]
pub(crate) struct ServerRefusal {
    pub(crate) actor: ActorId,
    pub(crate) ability: AbilityRef,
    pub(crate) tick: u64,
    /// How often each grant of the ability had been activated by then.
    pub(crate) activations: Vec<(Key, u32)>,
    pub(crate) reason: Reason,
}

pub(crate) fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("the protocol's own types always encode")
}

pub(crate) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, PacketError> {
    codec::decode(bytes, Limits::RECEIVED).ok_or(PacketError::Malformed)
}

fn checksum(epoch: u32, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&epoch.to_le_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

fn seal(form: u8, body: &[u8], epoch: u32) -> Vec<u8> {
    let mut datagram = [&[form], body].concat();
    datagram.extend(checksum(epoch, &datagram));
    datagram
}

fn unseal(datagram: &[u8], epoch: u32) -> Result<(u8, &[u8]), PacketError> {
    match datagram.split_last_chunk() {
        Some((sealed @ [form, body @ ..], sum))
            if datagram.len() <= MAX_DATAGRAM && *sum == checksum(epoch, sealed) =>
        {
            Ok((*form, body))
        }
        _ => Err(PacketError::Corrupt),
    }
}

impl Hello {
    pub(crate) fn write(&self) -> Vec<u8> {
        seal(HELLO, &encode(self), 0)
    }

    /// `None` if the datagram is of another form.
    pub(crate) fn read(datagram: &[u8]) -> Option<Result<Self, PacketError>> {
        (datagram.first() == Some(&HELLO)).then(|| decode(unseal(datagram, 0)?.1))
    }
}

/// Packs the body against the declared `names`, if there are any and that makes it shorter.
pub(crate) fn write(packet: &impl Serialize, epoch: u32, names: Option<&[u8]>) -> Vec<u8> {
    const WORTH_PACKING: usize = 24;
    let body = encode(packet);
    let packed = names
        .filter(|_| body.len() > WORTH_PACKING)
        .map(|names| block::compress_with_dict(&body, names));
    match packed.filter(|packed| packed.len() < body.len()) {
        Some(packed) => seal(PACKED, &packed, epoch),
        None => seal(PLAIN, &body, epoch),
    }
}

pub(crate) fn read<T: DeserializeOwned>(
    datagram: &[u8],
    epoch: u32,
    names: &[u8],
) -> Result<T, PacketError> {
    match unseal(datagram, epoch)? {
        (PLAIN, body) => decode(body),
        (PACKED, packed) => {
            let mut body = [0; MAX_DATAGRAM];
            let length = block::decompress_into_with_dict(packed, &mut body, names)
                .map_err(|_| PacketError::Malformed)?;
            decode(&body[..length])
        }
        _ => Err(PacketError::Malformed),
    }
}
