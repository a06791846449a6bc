//! The dedicated server.

use std::net::SocketAddr;

use prowess::net::{ClientId, Server, ServerConfig, ServerEvent};
use prowess::prelude::*;
use prowess_examples::Fallible;
use prowess_examples::shooter::TICK_RATE;
use prowess_examples::shooter::kit::{Gun, Motion, Offence, Vitals};
use prowess_examples::shooter::world::{Side, pick_up, spawn_fighter, spawn_gun};
use renetcode::{ConnectToken, NetcodeServer, ServerAuthentication, ServerResult};
use tempfile::NamedTempFile;

use crate::rules::{self, Phase, RESULT, SIDES, Stick};
use crate::socket::{PROTOCOL, Socket, TIME_LIMIT, time_of_day};

/// Begins the line that names a token's file.
pub(crate) const INVITATION: &str = "join with: duel client ";
const BOUT_TICKS: u32 = 5 * TICK_RATE;
const SILENT_SECONDS: i32 = 10;
/// An overloaded server lets the game slow down. Catching up would only make each frame longer.
const MOST_TICKS_A_FRAME: u64 = 6;

struct Duel {
    system: AbilitySystem,
    scene: Sandbox,
    server: Server,
    referee: ActorId,
    fighters: Vec<ActorId>,
    ticks_fought: u32,
}

impl Duel {
    fn new() -> Fallible<Self> {
        let mut system = AbilitySystem::new(TICK_RATE);
        let config = ServerConfig::default()
            .replicate_state::<Motion>(Replication::Everyone)
            .replicate_state::<Side>(Replication::Everyone)
            .replicate_state::<Phase>(Replication::Everyone);
        let mut server = Server::new(&mut system, config);
        server.accept_input(Stick::is_fair);

        let mut fighters = Vec::new();
        for (side, x) in SIDES.into_iter().zip([-8.0, 8.0]) {
            let vitals = Vitals { health: 300.0, max_health: 300.0, ..Vitals::default() };
            let offence = Offence { crit_chance: 0.2, ..Offence::default() };
            let fighter = spawn_fighter(&mut system, side, [x, 0.0, 0.0], vitals, offence)?;
            let gun = spawn_gun(&mut system, Gun::default())?;
            pick_up(&mut system, fighter, gun)?;
            for actor in [fighter, gun] {
                server.set_owner(&mut system, actor, ClientId(side.into()))?;
            }
            fighters.push(fighter);
        }
        let referee = system.spawn();
        *system.state_mut(referee)? = Phase::Waiting;
        Ok(Self { system, scene: Sandbox::default(), server, referee, fighters, ticks_fought: 0 })
    }

    fn tick(&mut self) -> Fallible {
        self.server.before_step(&mut self.system, &self.scene);
        rules::simulate(&mut self.system, &mut self.scene)?;
        if let Some(phase) = self.next_phase() {
            *self.system.state_mut(self.referee)? = phase;
        }
        self.server.after_step(&mut self.system);
        Ok(())
    }

    fn next_phase(&mut self) -> Option<Phase> {
        let (system, mut fighters) = (&self.system, self.fighters.iter().copied());
        match system.state(self.referee)? {
            Phase::Waiting => fighters
                .all(|fighter| system.state::<Stick>(fighter).is_some())
                .then_some(Phase::Fighting),
            Phase::Fighting => {
                self.ticks_fought += 1;
                let has_fallen = |fighter| system.value(fighter, Vitals::HEALTH) == Ok(0.0);
                (self.ticks_fought >= BOUT_TICKS || fighters.any(has_fallen))
                    .then_some(Phase::Stopping)
            }
            Phase::Stopping => {
                let is_still = |fighter| {
                    system.state::<Stick>(fighter).is_some_and(|stick| stick.has_stopped)
                        && system.runs(fighter).next().is_none()
                };
                fighters.all(is_still).then(|| Phase::Over(rules::scoreboard(system)))
            }
            Phase::Over(_) => None,
        }
    }

    fn is_over(&self) -> bool {
        matches!(self.system.state(self.referee), Some(Phase::Over(_)))
    }

    /// Acts on what netcode has made of a packet, or of the passing time.
    fn handle(&mut self, socket: &Socket, result: ServerResult<'_, '_>) {
        match result {
            ServerResult::None => {}
            ServerResult::PacketToSend { addr, payload } => socket.send(addr, payload),
            ServerResult::Payload { client_id, payload } => {
                self.server.receive(ClientId(client_id), payload).ok();
            }
            ServerResult::ClientConnected { client_id, addr, payload, .. } => {
                socket.send(addr, payload);
                self.server.connect(&mut self.system, ClientId(client_id));
            }
            ServerResult::ClientDisconnected { client_id, addr, payload } => {
                payload.into_iter().for_each(|payload| socket.send(addr, payload));
                self.server.disconnect(&mut self.system, ClientId(client_id));
            }
        }
    }
}

/// Writes a side's token to a private file, which lasts as long as the value. A real game hands
/// tokens out over HTTPS, after a login.
fn invite(side: u32, address: SocketAddr, key: &[u8; 32]) -> Fallible<NamedTempFile> {
    let (now, life, id) = (time_of_day()?, TIME_LIMIT.as_secs(), side.into());
    let token =
        ConnectToken::generate(now, PROTOCOL, life, id, SILENT_SECONDS, vec![address], None, key)?;
    let mut file = tempfile::Builder::new().prefix("duel-").suffix(".token").tempfile()?;
    token.write(&mut file)?;
    println!("{INVITATION}{}", file.path().display());
    Ok(file)
}

pub(crate) fn run(address: SocketAddr) -> Fallible {
    if address.ip().is_unspecified() {
        return Err("give the address that clients reach, since it goes into their tokens".into());
    }
    let mut socket = Socket::bind(address)?;
    let (address, private_key) = (socket.address()?, renetcode::generate_random_bytes());
    let mut netcode = NetcodeServer::new(renetcode::ServerConfig {
        current_time: time_of_day()?,
        max_clients: SIDES.len(),
        protocol_id: PROTOCOL,
        public_addresses: vec![address],
        authentication: ServerAuthentication::Secure { private_key },
    });
    let mut duel = Duel::new()?;
    println!("listening on {address}");
    let tokens = SIDES.into_iter().map(|side| invite(side, address, &private_key));
    let _tokens = tokens.collect::<Fallible<Vec<_>>>()?;

    while !duel.is_over() || duel.server.clients().next().is_some() {
        let (now, passed) = socket.next_frame()?;
        netcode.update(passed);
        for (from, mut packet) in socket.receive() {
            duel.handle(&socket, netcode.process_packet(from, &mut packet));
        }
        for client in netcode.clients_id() {
            duel.handle(&socket, netcode.update_client(client));
        }
        let due = (now * TICK_RATE).as_secs() - ((now - passed) * TICK_RATE).as_secs();
        for _ in 0..due.min(MOST_TICKS_A_FRAME) {
            duel.tick()?;
        }
        while let Some((client, datagram)) = duel.server.poll_transmit() {
            if let Ok((to, packet)) = netcode.generate_payload_packet(client.0, &datagram) {
                socket.send(to, packet);
            }
        }
        while let Some(event) = duel.server.poll_event() {
            match event {
                ServerEvent::Joined { client, .. } => println!("{client} joined"),
                ServerEvent::Left { .. } if duel.is_over() => {}
                other => return Err(format!("the duel is off: {other:?}").into()),
            }
        }
    }
    println!("{RESULT}{}", rules::scoreboard(&duel.system));
    Ok(())
}
