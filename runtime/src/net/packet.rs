//! The datagrams: a form byte, a body in postcard, and a CRC-32 of a key and both.
//!
//! The key is the session's number, which the server chooses. So no datagram of an earlier
//! connection is taken for one of this.

use serde::{Deserialize, Serialize, Serializer};

use crate::replica::manifest::Digest;

/// The most bytes in a datagram.
pub const MAX_DATAGRAM: usize = 1200;
/// The least that [`with_datagram_size`](super::ServerConfig::with_datagram_size) takes.
pub const MIN_DATAGRAM: usize = 256;
/// The most that a datagram takes besides its chunks or fragments.
pub(super) const HEADER: usize = 48;
/// The most that a chunk or a fragment takes besides its bytes.
pub(super) const OVERHEAD: usize = 20;
/// How many fragments of commands may be on their way or waiting for their tick.
pub(super) const COMMAND_WINDOW: u32 = 1024;

const HELLO: u8 = 0;
const OTHER_PROTOCOL: u8 = 1;
const GREETING: u8 = 2;
const PLAIN: u8 = 3;
const HELLO_WITH_FILES: u8 = 4;

/// The most bytes in a chunk of a message, for datagrams of this size.
pub(super) fn chunk_size(datagram: u16) -> usize {
    usize::from(datagram).clamp(MIN_DATAGRAM, MAX_DATAGRAM) - HEADER - OVERHEAD
}

/// The most bytes in a fragment of a command, for datagrams of this size.
pub(super) fn fragment_size(datagram: u16) -> usize {
    chunk_size(datagram).min(1000)
}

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
    pub(super) fn count_sent(&mut self, datagram: &[u8]) {
        self.sent += 1;
        self.bytes_sent += datagram.len() as u64;
    }

    pub(super) fn count_received(&mut self, datagram: &[u8], is_dropped: bool) {
        self.received += 1;
        self.bytes_received += datagram.len() as u64;
        self.dropped += u64::from(is_dropped);
    }
}

/// A client's first datagram. Its layout never changes, so that any two builds can tell that they
/// differ.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Hello {
    pub(super) epoch: u32,
    pub(super) digest: Digest,
}

/// Which of the other side's datagrams have come. They are numbered from 1.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(super) struct Acks {
    pub(super) latest: u32,
    /// Bit `n` is set if `latest - 1 - n` has not come, so that a good link costs one byte.
    missing: u64,
}

impl Acks {
    pub(super) fn has(self, number: u32) -> bool {
        match self.latest.checked_sub(number) {
            Some(0) => true,
            Some(age @ 1..=64) => self.missing >> (age - 1) & 1 == 0,
            _ => false,
        }
    }

    pub(super) fn is_new(self, number: u32) -> bool {
        number > self.latest || self.latest - number <= 64 && !self.has(number)
    }

    pub(super) fn note(&mut self, number: u32) {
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
pub(super) struct ClientPacket {
    pub(super) number: u32,
    pub(super) acks: Acks,
    pub(super) fragments: Vec<Fragment>,
}

/// A command, or part of a long one. They are numbered from 0, and performed in that order.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Fragment {
    pub(super) number: u32,
    /// The tick that it is for.
    pub(super) stamp: u64,
    pub(super) is_last: bool,
    #[serde(serialize_with = "at_once")]
    pub(super) bytes: Vec<u8>,
}

/// From the server.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct ServerPacket<'a> {
    pub(super) number: u32,
    pub(super) tick: u64,
    /// How many fragments have been performed, and how many more have come without a gap.
    pub(super) performed: u32,
    pub(super) waiting: u32,
    /// The client's latest datagram, and how many ticks ago it came.
    pub(super) echo: Option<(u32, u32)>,
    pub(super) is_congested: bool,
    #[serde(borrow)]
    pub(super) chunks: Vec<Chunk<'a>>,
}

/// A message, or part of a long one. One that is no longer needed is sent again with no bytes.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Chunk<'a> {
    /// Its message's number, less that of the chunk before it. Messages are numbered from 0.
    pub(super) message: i64,
    /// How many ticks ago the message was made.
    pub(super) age: u32,
    /// Twice its position in the message, and 1 more for the last.
    pub(super) position: u32,
    #[serde(serialize_with = "at_once")]
    pub(super) bytes: &'a [u8],
}

/// Serde would otherwise write a slice byte by byte.
fn at_once<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}

/// What a server says until it has heard from the client under the session's number.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct Greeting {
    /// That of the latest [`Hello`].
    pub(super) epoch: u32,
    pub(super) session: u32,
}

fn checksum(key: u32, bytes: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(&key.to_le_bytes());
    hasher.update(bytes);
    hasher.finalize().to_le_bytes()
}

fn seal(form: u8, body: &impl Serialize, key: u32) -> Vec<u8> {
    let mut buffer = [0; MAX_DATAGRAM];
    let sealed = postcard::to_slice(&(form, body), &mut buffer).expect("a datagram fits");
    [sealed, &checksum(key, sealed)[..]].concat()
}

fn unseal<'a, T: Deserialize<'a>>(datagram: &'a [u8], key: u32) -> Result<T, PacketError> {
    match datagram.split_last_chunk() {
        Some((sealed @ [_, body @ ..], sum))
            if datagram.len() <= MAX_DATAGRAM && *sum == checksum(key, sealed) =>
        {
            let whole = postcard::take_from_bytes(body).ok().filter(|(_, rest)| rest.is_empty());
            whole.map(|(value, _)| value).ok_or(PacketError::Malformed)
        }
        _ => Err(PacketError::Corrupt),
    }
}

/// A datagram from a client.
pub(super) enum Up {
    /// A client that has content adds the hash of its files, so that it is not sent them.
    Hello(Hello, Option<u64>),
    Packet(ClientPacket),
}

impl Up {
    pub(super) fn write(&self, session: u32) -> Vec<u8> {
        match self {
            Self::Hello(hello, None) => seal(HELLO, hello, 0),
            Self::Hello(hello, Some(files)) => seal(HELLO_WITH_FILES, &(hello, files), 0),
            Self::Packet(packet) => seal(PLAIN, packet, session),
        }
    }

    pub(super) fn read(datagram: &[u8], session: Option<u32>) -> Result<Self, PacketError> {
        match (datagram.first(), session) {
            (Some(&HELLO), _) => unseal(datagram, 0).map(|hello| Self::Hello(hello, None)),
            (Some(&HELLO_WITH_FILES), _) => {
                unseal(datagram, 0).map(|(hello, files)| Self::Hello(hello, Some(files)))
            }
            (_, None) => Err(PacketError::NotConnected),
            (Some(&PLAIN), Some(session)) => unseal(datagram, session).map(Self::Packet),
            _ => Err(PacketError::Corrupt),
        }
    }
}

/// A datagram from a server.
pub(super) enum Down<'a> {
    /// The server's own [`Hello`] with the client's epoch, for a client that could read nothing
    /// else. Its layout never changes.
    OtherProtocol(Hello),
    Packet(Option<Greeting>, ServerPacket<'a>),
}

impl<'a> Down<'a> {
    pub(super) fn write(&self, session: u32) -> Vec<u8> {
        match self {
            Self::OtherProtocol(hello) => seal(OTHER_PROTOCOL, hello, 0),
            Self::Packet(Some(greeting), packet) => seal(GREETING, &(greeting, packet), 0),
            Self::Packet(None, packet) => seal(PLAIN, packet, session),
        }
    }

    pub(super) fn read(
        datagram: &'a [u8],
        epoch: u32,
        session: Option<u32>,
    ) -> Result<Self, PacketError> {
        let (down, is_ours) = match (datagram.first(), session) {
            (Some(&OTHER_PROTOCOL), None) => {
                let hello: Hello = unseal(datagram, 0)?;
                (Self::OtherProtocol(hello), hello.epoch == epoch)
            }
            (Some(&GREETING), _) => {
                let (greeting, packet): (Greeting, _) = unseal(datagram, 0)?;
                let is_ours = session.map_or(greeting.epoch == epoch, |it| it == greeting.session);
                (Self::Packet(Some(greeting), packet), is_ours)
            }
            (Some(&PLAIN), Some(session)) => (Self::Packet(None, unseal(datagram, session)?), true),
            _ => return Err(PacketError::Corrupt),
        };
        if is_ours { Ok(down) } else { Err(PacketError::Corrupt) }
    }
}
