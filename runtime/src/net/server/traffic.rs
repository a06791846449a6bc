//! A server's tick: takes datagrams in, performs their commands, and makes the next ones.

use super::Server;
use super::connection::Stage;
use crate::id::hash::mix;
use crate::net::packet::{Down, Greeting, Hello, PacketError, ServerPacket, Up};
use crate::replica::message::Departure;
use crate::replica::rules::in_ticks;
use crate::replica::server::{ClientId, ServerEvent, Verdict};
use crate::system::AbilitySystem;
use crate::target::Game;

/// How many commands a client may have performed on one tick. The rest wait.
const MAX_PER_TICK: usize = 128;
/// A client is disconnected after this many malformed commands.
const MAX_VIOLATIONS: u32 = 64;

impl Server {
    /// Takes a datagram from a client.
    ///
    /// # Errors
    /// If it was dropped. A game can ignore this.
    pub fn receive(&mut self, client: ClientId, datagram: &[u8]) -> Result<(), PacketError> {
        let outcome = self.read(client, datagram);
        if let Some(connection) = self.connections.get_mut(&client) {
            connection.stats.traffic.count_received(datagram, outcome.is_err());
        }
        outcome
    }

    fn read(&mut self, client: ClientId, datagram: &[u8]) -> Result<(), PacketError> {
        let connection = self.connections.get_mut(&client).ok_or(PacketError::NotConnected)?;
        let (tick, rate) = (self.replica.tick, self.replica.rate);
        connection.admit(tick)?;
        let session = (connection.stage != Stage::Expected).then_some(connection.session);
        match Up::read(datagram, session)? {
            Up::Hello(hello, files) => self.greet(client, hello, files),
            Up::Packet(packet) => {
                connection.receive(packet, (tick, rate), |it| self.replica.acknowledge(client, it))
            }
        }
    }

    /// The first hello may be a stray one from the client's last connection. So the session is for
    /// whichever epoch was heard last, until the client answers.
    fn greet(
        &mut self,
        client: ClientId,
        Hello { epoch, digest }: Hello,
        files: Option<u64>,
    ) -> Result<(), PacketError> {
        let matches = digest == self.manifest.digest;
        let connection = self.connections.get_mut(&client).ok_or(PacketError::NotConnected)?;
        let datagram_size = connection.datagram_size;
        match connection.stage {
            Stage::Expected => {}
            Stage::Foreign | Stage::Refused if matches => self.open(client, datagram_size),
            stage => {
                let is_alike = matches == (stage == Stage::Playing);
                connection.epoch = connection.epoch.map(|old| if is_alike { epoch } else { old });
                return Err(PacketError::Stale);
            }
        }
        let connection = self.connections.get_mut(&client).ok_or(PacketError::NotConnected)?;
        self.sessions += 1;
        (connection.session, connection.epoch) =
            (mix(epoch.into(), self.sessions) as u32, Some(epoch));
        if matches {
            connection.stage = Stage::Playing;
            self.replica.welcome(client, files, datagram_size);
            return Ok(());
        }
        connection.stage = Stage::Foreign;
        if self.manifest.digest.shares_protocol(digest) {
            connection.stage = Stage::Refused;
            self.replica.refuse(client, self.manifest.clone());
        }
        let mismatch = self.manifest.digest.compare(digest);
        self.replica.report(ServerEvent::Refused { client, mismatch });
        Ok(())
    }

    /// Performs the commands that are for the coming tick, or late. Call it before the game moves
    /// anything.
    pub fn before_step(&mut self, system: &mut AbilitySystem, game: &dyn Game) {
        self.replica.before_step(system);
        let (tick, mut departures) = (self.replica.tick, Vec::new());
        let timeout = in_ticks(self.replica.rules.timeout, self.replica.rate);
        for (&client, connection) in &mut self.connections {
            let due = std::iter::from_fn(|| connection.inbox.take(tick + 1));
            for (stamp, request) in due.take(MAX_PER_TICK) {
                match self.replica.perform(system, client, (stamp, &request), game) {
                    Verdict::Performed => {
                        connection.stats.commands += 1;
                        connection.stats.late_commands += u64::from(stamp <= tick);
                    }
                    verdict => {
                        connection.stats.refused_commands += 1;
                        connection.violations += u32::from(matches!(verdict, Verdict::Malformed));
                    }
                }
            }
            if connection.violations >= MAX_VIOLATIONS {
                departures.push((client, Departure::Misbehaved));
            } else if tick - connection.last_received > timeout || self.replica.is_overrun(client) {
                departures.push((client, Departure::TimedOut));
            }
        }
        departures.into_iter().for_each(|(client, reason)| self.close(system, client, reason));
    }

    /// Notes what the tick did and, when it is time, makes each client's datagrams.
    pub fn after_step(&mut self, system: &mut AbilitySystem) {
        // The game's values are read back as they are sent, and may name loaded definitions.
        system.world().catalog.clone().scope(|| {
            if self.replica.after_step(system) {
                self.clients().collect::<Vec<_>>().into_iter().for_each(|it| self.send(system, it));
                self.replica.end_send();
            }
        });
    }

    fn send(&mut self, system: &AbilitySystem, client: ClientId) {
        let Some(connection) = self.connections.get_mut(&client) else { return };
        let (tick, rate, session) = (self.replica.tick, self.replica.rate, connection.session);
        let mut transmit = |down: Down<'_>| {
            let datagram = down.write(session);
            connection.stats.traffic.count_sent(&datagram);
            self.datagrams.push_back((client, datagram));
        };
        match (connection.stage, connection.epoch) {
            (Stage::Expected, _) | (Stage::Foreign, None) => return,
            (Stage::Foreign, Some(epoch)) => {
                return transmit(Down::OtherProtocol(Hello {
                    epoch,
                    digest: self.manifest.digest,
                }));
            }
            (Stage::Refused | Stage::Playing, _) => {}
        }
        let (sender, mut messages) = (&mut connection.sender, Vec::new());
        let room = sender.begin(tick);
        let has_waited =
            room.is_none_or(|it| self.replica.compose(system, client, it, &mut messages));
        messages.into_iter().for_each(|message| sender.push(message));
        let header = ServerPacket {
            tick,
            performed: connection.inbox.performed,
            waiting: connection.inbox.waiting(),
            echo: connection.echo.take().map(|(number, came)| (number, (tick - came) as u32)),
            is_congested: connection.pressure.is_congested,
            ..ServerPacket::default()
        };
        let greeting = connection.epoch.map(|epoch| Greeting { epoch, session });
        sender.send(header, |packet| transmit(Down::Packet(greeting, packet)));

        // A client that has fallen silent is not congested. It recovers or times out.
        let is_heard =
            connection.stage == Stage::Playing && tick < connection.last_received + u64::from(rate);
        if is_heard && connection.pressure.note(has_waited || sender.backlog() > 0, tick, rate) {
            self.replica.report(match connection.pressure.is_congested {
                true => ServerEvent::Congested { client },
                false => ServerEvent::Relieved { client },
            });
        }
    }
}
