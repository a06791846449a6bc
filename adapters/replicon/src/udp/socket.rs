//! A socket that lets through only what renetcode can be given.

use std::io::{self, ErrorKind};
use std::net::{SocketAddr, UdpSocket};

use renetcode::NETCODE_MAX_PACKET_BYTES;

/// So that a flood cannot hold up a frame.
const MAX_PER_FRAME: usize = 4096;
/// Room for the largest datagram that UDP has. Windows fails the call for one that does not fit,
/// and other systems cut it short.
const RECEIVE_BUFFER: usize = 1 << 16;

#[derive(Debug)]
pub(super) struct Socket(UdpSocket);

impl Socket {
    pub(super) fn bind(address: SocketAddr) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        Ok(Self(socket))
    }

    pub(super) fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }

    pub(super) fn receive(&self, mut take: impl FnMut(SocketAddr, &mut [u8])) {
        let mut buffer = [0; RECEIVE_BUFFER];
        for _ in 0..MAX_PER_FRAME {
            match self.0.recv_from(&mut buffer) {
                Ok((length, from)) if is_well_formed(&buffer[..length]) => {
                    take(from, &mut buffer[..length]);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // A stranger can cause an error, since Windows reports here that an earlier packet
                // found nobody. If the socket is really broken, the connections time out.
                Ok(_) | Err(_) => {}
            }
        }
    }

    /// A packet that cannot be sent is one more lost packet.
    pub(super) fn send(&self, to: SocketAddr, packet: &[u8]) {
        self.0.send_to(packet, to).ok();
    }
}

/// Before it authenticates a packet, renetcode 2.0.0 panics if the sequence number is longer than 8
/// bytes, leaves no room for the tag, or is about to overflow.
fn is_well_formed(packet: &[u8]) -> bool {
    const TAG_BYTES: usize = 16;
    const REPLAY_WINDOW: u64 = 256;
    let [prefix, rest @ ..] = packet else { return false };
    let (length, mut sequence) = (usize::from(prefix >> 4), [0; 8]);
    if packet.len() > NETCODE_MAX_PACKET_BYTES
        || length > sequence.len()
        || rest.len() < length + TAG_BYTES
    {
        return false;
    }
    sequence[..length].copy_from_slice(&rest[..length]);
    u64::from_le_bytes(sequence).checked_add(REPLAY_WINDOW).is_some()
}

/// Runs a call that gives renet an authenticated payload, and says whether it survived. Renet 2.0
/// trusts the numbers in a slice, so a peer can panic it. Only that peer's connection is then unsound.
pub(super) fn survives(process: impl FnOnce()) -> bool {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(process)).is_ok()
}
