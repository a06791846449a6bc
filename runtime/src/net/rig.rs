//! A server and its clients in one process, joined by simulated links in virtual time.

use std::time::Duration;

use super::{Client, ClientId, InvalidConditions, Link, LinkConditions, Server, ServerConfig};
use crate::id::hash::mix;
use crate::system::AbilitySystem;
use crate::target::{Game, Sandbox};

/// One client of a [`Rig`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Seat<G = Sandbox> {
    /// What the server calls it.
    pub id: ClientId,
    /// Its connection.
    pub client: Client,
    /// Its system.
    pub system: AbilitySystem,
    /// Its world.
    pub game: G,
    /// The link to the server.
    pub up: Link,
    /// The link from the server.
    pub down: Link,
}

/// A machine of a [`Rig`] that is about to step.
#[derive(Debug)]
#[non_exhaustive]
pub struct Machine<'a, G = Sandbox> {
    /// Which client it is, or `None` for the server.
    pub client: Option<ClientId>,
    /// Its system. [`is_replaying`](AbilitySystem::is_replaying) says whether the tick is a replay.
    pub system: &'a mut AbilitySystem,
    /// Its world.
    pub game: &'a mut G,
}

/// Tests abilities under lag and loss. The same seed gives the same run.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rig<G = Sandbox> {
    /// The server.
    pub server: Server,
    /// The server's system.
    pub system: AbilitySystem,
    /// The server's world.
    pub game: G,
    /// The clients, in the order in which they joined.
    pub seats: Vec<Seat<G>>,
    seed: u64,
    frames: u64,
    connections: u32,
}

impl<G: Game> Rig<G> {
    /// A server for `system`, with no clients yet. Its secret derives from `seed`, unless the system
    /// has been given one.
    pub fn new(mut system: AbilitySystem, game: G, config: ServerConfig, seed: u64) -> Self {
        if system.secret() == 0 {
            system = system.with_secret(seed);
        }
        let server = Server::new(&mut system, config);
        Self { server, system, game, seats: Vec::new(), seed, frames: 0, connections: 0 }
    }

    /// Adds a client with `conditions` in each direction. Its id is its position among the seats.
    ///
    /// # Errors
    /// If the conditions are invalid.
    pub fn join(
        &mut self,
        game: G,
        conditions: LinkConditions,
    ) -> Result<ClientId, InvalidConditions> {
        let id = ClientId(self.seats.len() as u64);
        let link = |direction| Link::new(conditions, mix(mix(self.seed, id.0), direction));
        let (up, down) = (link(0)?, link(1)?);
        let mut system = AbilitySystem::new(self.system.tick_rate());
        self.connections += 1;
        let client = Client::new(&mut system, self.connections);
        self.server.connect(&mut self.system, id);
        self.seats.push(Seat { id, client, system, game, up, down });
        Ok(id)
    }

    /// A client's seat.
    ///
    /// # Panics
    /// If `client` did not come from [`join`](Self::join).
    pub fn seat(&mut self, client: ClientId) -> &mut Seat<G> {
        &mut self.seats[client.0 as usize]
    }

    /// Drops a client's connection and begins a new one over the same links.
    ///
    /// # Panics
    /// If `client` did not come from [`join`](Self::join).
    pub fn reconnect(&mut self, client: ClientId) {
        self.connections += 1;
        let seat = &mut self.seats[client.0 as usize];
        seat.client = Client::new(&mut seat.system, self.connections);
        self.server.connect(&mut self.system, client);
    }

    /// The virtual time.
    pub fn now(&self) -> Duration {
        Duration::from_secs(self.frames) / self.system.tick_rate()
    }

    /// Lets one tick's time pass on every machine.
    pub fn step(&mut self) {
        self.step_with(|_| {});
    }

    /// As [`step`](Self::step), calling `simulate` before each step of each system, replays too.
    /// That is the place for input and movement.
    pub fn step_with(&mut self, mut simulate: impl FnMut(Machine<'_, G>)) {
        self.step_clients(&mut simulate);
        self.step_server(simulate);
    }

    /// The first half of [`step_with`](Self::step_with): time passes, and the clients run.
    pub fn step_clients(&mut self, mut simulate: impl FnMut(Machine<'_, G>)) {
        self.frames += 1;
        let now = self.now();
        for Seat { id, client, system, game, up, down } in &mut self.seats {
            while let Some(datagram) = down.receive(now) {
                client.receive(now, &datagram).ok();
            }
            while client.next_tick(now, system, game).is_some() {
                simulate(Machine { client: Some(*id), system, game });
                system.step(game);
            }
            while let Some(datagram) = client.poll_transmit(now) {
                up.send(now, &datagram);
            }
        }
    }

    /// The second half of [`step_with`](Self::step_with): the server runs one tick.
    pub fn step_server(&mut self, mut simulate: impl FnMut(Machine<'_, G>)) {
        let now = self.now();
        for Seat { id, up, .. } in &mut self.seats {
            while let Some(datagram) = up.receive(now) {
                self.server.receive(*id, &datagram).ok();
            }
        }
        let Self { server, system, game, .. } = self;
        server.before_step(system, game);
        simulate(Machine { client: None, system, game });
        system.step(game);
        server.after_step(system);
        while let Some((client, datagram)) = self.server.poll_transmit() {
            if let Some(seat) = self.seats.get_mut(client.0 as usize) {
                seat.down.send(now, &datagram);
            }
        }
    }
}
