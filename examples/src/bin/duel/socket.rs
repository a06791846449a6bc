//! A UDP socket and a clock, which neither Prowess nor netcode owns.

use std::io::ErrorKind;
use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant, SystemTime};

use prowess_examples::Fallible;
use renetcode::NETCODE_MAX_PACKET_BYTES;

/// Tells this game's packets from those of other games on netcode.
pub(crate) const PROTOCOL: u64 = u64::from_le_bytes(*b"prowduel");
/// No process lives longer, whatever the others do.
pub(crate) const TIME_LIMIT: Duration = Duration::from_secs(120);
/// Room for the largest datagram that UDP has. Windows fails the call for one that does not fit,
/// and other systems cut it short.
const RECEIVE_BUFFER: usize = 1 << 16;

pub(crate) struct Socket {
    udp: UdpSocket,
    opened: Instant,
    now: Duration,
}

/// The clock by which tokens expire.
pub(crate) fn time_of_day() -> Fallible<Duration> {
    Ok(SystemTime::UNIX_EPOCH.elapsed()?)
}

/// Whether renetcode 2.0.0 can be given a packet. Before it authenticates one, it panics if the
/// sequence number is longer than 8 bytes, leaves no room for the tag, or is about to overflow.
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

impl Socket {
    pub(crate) fn bind(address: SocketAddr) -> Fallible<Self> {
        let udp =
            UdpSocket::bind(address).map_err(|error| format!("cannot bind {address}: {error}"))?;
        udp.set_nonblocking(true)?;
        Ok(Self { udp, opened: Instant::now(), now: Duration::ZERO })
    }

    pub(crate) fn address(&self) -> Fallible<SocketAddr> {
        Ok(self.udp.local_addr()?)
    }

    /// Rests a little. Returns the time since it was opened, and since the last frame.
    pub(crate) fn next_frame(&mut self) -> Fallible<(Duration, Duration)> {
        std::thread::sleep(Duration::from_millis(4));
        let last = std::mem::replace(&mut self.now, self.opened.elapsed());
        if self.now > TIME_LIMIT {
            return Err(format!("the duel did not end within {TIME_LIMIT:?}").into());
        }
        Ok((self.now, self.now - last))
    }

    /// The well-formed packets that have come, but only so many, so that a flood cannot hold up a
    /// frame.
    pub(crate) fn receive(&self) -> Vec<(SocketAddr, Vec<u8>)> {
        let (mut packets, mut buffer) = (Vec::new(), vec![0; RECEIVE_BUFFER]);
        for _ in 0..1024 {
            match self.udp.recv_from(&mut buffer) {
                Ok((length, from)) if is_well_formed(&buffer[..length]) => {
                    packets.push((from, buffer[..length].to_vec()));
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // A stranger can cause an error, since Windows reports here that an earlier packet
                // found nobody. If the socket is really broken, the connections time out.
                Ok(_) | Err(_) => {}
            }
        }
        packets
    }

    /// A packet that cannot be sent is one more lost packet.
    pub(crate) fn send(&self, to: SocketAddr, packet: &[u8]) {
        self.udp.send_to(packet, to).ok();
    }
}

#[cfg(test)]
mod tests {
    use std::net::Ipv4Addr;

    use renetcode::{ClientAuthentication, NetcodeClient};

    use super::*;

    #[test]
    fn no_packet_that_is_let_through_panics_netcode() {
        // It is given no socket, so it sends nothing.
        let authentication = ClientAuthentication::Unsecure {
            protocol_id: PROTOCOL,
            client_id: 0,
            server_addr: (Ipv4Addr::LOCALHOST, 1).into(),
            user_data: None,
        };
        let mut netcode = NetcodeClient::new(Duration::ZERO, authentication).unwrap();
        let mut let_through = 0;
        for (prefix, filler) in (0..=u8::MAX).flat_map(|prefix| [(prefix, 0), (prefix, 0xff)]) {
            for length in 0..=40 {
                let mut packet = [vec![prefix], vec![filler; length]].concat();
                if is_well_formed(&packet) {
                    assert_eq!(netcode.process_packet(&mut packet), None);
                    let_through += 1;
                }
            }
        }
        assert!(let_through > 1000);
    }

    #[test]
    fn empty_malformed_and_oversized_datagrams_are_passed_over() {
        let mut socket = Socket::bind((Ipv4Addr::LOCALHOST, 0).into()).unwrap();
        let (own, sound) = (socket.address().unwrap(), vec![0x15; 40]);
        for packet in [&[][..], &[0x95; 40], &[0x15; 9000], &sound] {
            socket.send(own, packet);
        }
        let mut received = Vec::new();
        while received.is_empty() {
            socket.next_frame().unwrap();
            received = socket.receive();
        }
        assert_eq!(received, [(own, sound)]);
    }
}
