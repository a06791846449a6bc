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

pub(crate) struct Socket {
    udp: UdpSocket,
    opened: Instant,
    now: Duration,
}

/// The clock by which tokens expire.
pub(crate) fn time_of_day() -> Fallible<Duration> {
    Ok(SystemTime::UNIX_EPOCH.elapsed()?)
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

    /// The packets that have come, but only so many, so that a flood cannot hold up a frame.
    pub(crate) fn receive(&self) -> Fallible<Vec<(SocketAddr, Vec<u8>)>> {
        let (mut packets, mut buffer) = (Vec::new(), [0; NETCODE_MAX_PACKET_BYTES]);
        for _ in 0..1024 {
            match self.udp.recv_from(&mut buffer) {
                Ok((length, from)) => packets.push((from, buffer[..length].to_vec())),
                Err(error) if error.kind() == ErrorKind::WouldBlock => break,
                // Windows reports here that an earlier packet found nobody.
                Err(error) if error.kind() == ErrorKind::ConnectionReset => {}
                Err(error) => return Err(error.into()),
            }
        }
        Ok(packets)
    }

    /// A packet that cannot be sent is one more lost packet.
    pub(crate) fn send(&self, to: SocketAddr, packet: &[u8]) {
        self.udp.send_to(packet, to).ok();
    }
}
