//! Records an honest session, and plays any tape of datagrams to either end. The fuzzer uses it too.

use std::sync::LazyLock;
use std::time::Duration;

use prowess::net::Client;
use prowess::prelude::*;

use super::world::{Host, PLAYER, RATE, Stick, tags};

pub const EPOCH: u32 = 7;
pub const FRAMES: u32 = 40;

/// The first byte of a datagram.
pub mod form {
    pub const HELLO: u8 = 0;
    pub const OTHER_PROTOCOL: u8 = 1;
    pub const GREETING: u8 = 2;
    pub const PLAIN: u8 = 3;
}

/// The key that a new host gives to the first hello of this epoch.
pub static SESSION: LazyLock<u32> = LazyLock::new(|| {
    let mut host = Host::new();
    host.server.receive(PLAYER, &Player::new().step()[0]).unwrap();
    postcard::from_bytes::<(u8, u32, u32)>(&host.step()[0]).unwrap().2
});

/// Adds the checksum to a form byte and a body.
pub fn seal(unsealed: &[u8]) -> Vec<u8> {
    seal_with(if unsealed.first() == Some(&form::PLAIN) { *SESSION } else { 0 }, unsealed)
}

pub fn seal_with(key: u32, unsealed: &[u8]) -> Vec<u8> {
    let sum = crc32fast::hash(&[&key.to_le_bytes(), unsealed].concat());
    [unsealed, &sum.to_le_bytes()].concat()
}

pub fn unseal(datagram: &[u8]) -> &[u8] {
    &datagram[..datagram.len() - 4]
}

/// A client whose player does the same on every run.
pub struct Player {
    pub client: Client,
    pub system: AbilitySystem,
    game: &'static Sandbox,
    frame: u32,
}

impl Player {
    pub fn new() -> Self {
        static GAME: LazyLock<Sandbox> = LazyLock::new(|| Host::new().game);
        let mut system = AbilitySystem::new(RATE);
        Self { client: Client::new(&mut system, EPOCH), system, game: &GAME, frame: 0 }
    }

    pub fn now(&self) -> Duration {
        Duration::from_secs(self.frame.into()) / RATE
    }

    /// Runs one frame, and returns its datagrams.
    pub fn step(&mut self) -> Vec<Vec<u8>> {
        // Far more than a replay and a catching up together.
        const MOST_TICKS: u32 = 60 * RATE;
        self.frame += 1;
        if let Some(hero) = { self.client.owned().next() } {
            self.play(hero);
        }
        let (now, mut ticks) = (self.now(), 0);
        while self.client.next_tick(now, &mut self.system, self.game).is_some() {
            self.system.step(self.game);
            ticks += 1;
            assert!(ticks < MOST_TICKS, "one frame's ticks do not end");
        }
        std::iter::from_fn(|| self.client.poll_transmit(now)).collect()
    }

    fn play(&mut self, hero: ActorId) {
        let system = &mut self.system;
        match self.frame {
            6 => _ = system.press(hero, tags::Input::Fireball),
            7 => _ = system.set_input(hero, Stick(0.5)),
            8 => _ = system.release(hero, tags::Input::Fireball),
            9 | 20 => _ = system.confirm(hero),
            11 => _ = system.activate(hero, super::world::Shot, self.game),
            12 => _ = system.press(hero, tags::Input::Snipe),
            14 | 26 => _ = system.activate(hero, super::world::Nova, self.game),
            30 => _ = system.press(hero, tags::Input::Fireball),
            32 => _ = system.cancel(hero, super::world::Fireball),
            _ => {}
        }
    }
}

/// The datagrams that reach one end before each of its frames.
pub type Tape = Vec<Vec<Vec<u8>>>;

/// What the server and the client receive in an honest session.
pub fn record() -> (Tape, Tape) {
    let (mut host, mut player) = (Host::new(), Player::new());
    let (mut up, mut down) = (Tape::new(), vec![Vec::new()]);
    for _ in 0..FRAMES {
        let sent = player.step();
        sent.iter().for_each(|datagram| _ = host.server.receive(PLAYER, datagram));
        up.push(sent);
        let sent = host.step();
        sent.iter().for_each(|datagram| _ = player.client.receive(player.now(), datagram));
        down.push(sent);
    }
    (up, down)
}

/// Panics if the server does, or if it lets the player do what it may not.
pub fn play_to_server(tape: &Tape) -> Host {
    let mut host = Host::new();
    for frame in tape {
        frame.iter().for_each(|datagram| _ = host.server.receive(PLAYER, datagram));
        host.step();
    }
    host.assert_undamaged();
    host
}

/// Panics if the client does, or if one of its frames does not end.
pub fn play_to_client(tape: &Tape) -> Player {
    let mut player = Player::new();
    for frame in tape {
        frame.iter().for_each(|datagram| _ = player.client.receive(player.now(), datagram));
        player.step();
    }
    player
}
