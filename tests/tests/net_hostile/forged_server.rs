//! The messages of an honest session, and a server that sends a client any others.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use prowess::net::PacketError;

use super::session::{EPOCH, Player, SESSION, Tape, form, record, seal};
use super::wire::{Chunk, Down, PIECE, datagram, encode};

/// A message's tick and bytes.
pub type Message = (u64, Vec<u8>);

pub struct Honest {
    pub up: Tape,
    pub down: Tape,
    /// The messages of each of the server's ticks. The first is the welcome.
    pub messages: Vec<Vec<Message>>,
}

pub static HONEST: LazyLock<Honest> = LazyLock::new(|| {
    let (up, down) = record();
    Honest { messages: down[1..].iter().map(|sent| messages(sent)).collect(), up, down }
});

/// The messages in one send, over a link that loses nothing.
pub fn messages(datagrams: &[Vec<u8>]) -> Vec<Message> {
    let mut chunks = BTreeMap::<i64, BTreeMap<u32, Message>>::new();
    for down in datagrams.iter().map(|datagram| Down::read(datagram)) {
        let mut number = 0;
        for Chunk { message, age, position, bytes } in down.chunks {
            number += message;
            chunks.entry(number).or_default().insert(position, (down.tick - u64::from(age), bytes));
        }
    }
    let join = |(tick, start): Message, (_, rest): Message| (tick, [start, rest].concat());
    chunks.into_values().filter_map(|chunks| chunks.into_values().reduce(join)).collect()
}

/// A player, and a server that greets it honestly and then writes its own datagrams.
pub struct ForgedServer {
    pub player: Player,
    frames: u32,
    datagrams: u32,
    messages: i64,
}

impl ForgedServer {
    pub fn greet() -> Self {
        let mut player = Player::new();
        player.step();
        let greeting = (form::GREETING, EPOCH, *SESSION, Down { number: 1, ..Down::default() });
        player.client.receive(player.now(), &seal(&encode(&greeting))).unwrap();
        Self { player, frames: 0, datagrams: 1, messages: 0 }
    }

    /// It has sent the first `frames` of the honest session.
    pub fn after(frames: usize) -> Self {
        let mut server = Self::greet();
        for frame in &HONEST.messages[..frames] {
            frame.iter().for_each(|(tick, message)| server.send_message(*tick, message));
            server.step();
        }
        server
    }

    /// Numbers a datagram and sends it.
    pub fn send(&mut self, down: Down) -> Result<(), PacketError> {
        self.datagrams += 1;
        let down = Down { number: self.datagrams, ..down };
        self.player.client.receive(self.player.now(), &datagram(&down))
    }

    pub fn send_message(&mut self, tick: u64, message: &[u8]) {
        let count = message.len().div_ceil(PIECE) as u32;
        for (bytes, at) in message.chunks(PIECE).zip(0..) {
            let position = at << 1 | u32::from(at + 1 == count);
            let chunk = Chunk { message: self.messages, age: 0, position, bytes: bytes.to_vec() };
            self.send(Down { tick, chunks: vec![chunk], ..Down::default() }).ok();
        }
        self.messages += i64::from(count > 0);
    }

    /// Keeps the player's clock going, and runs one of its frames.
    pub fn step(&mut self) {
        let echo = (self.frames > 0).then_some((self.frames, 0));
        self.frames += 1;
        self.send(Down { tick: self.frames.into(), echo, ..Down::default() }).ok();
        self.player.step();
    }
}
