//! The protocol's types written out again, so that tests can send what no `Client` would.
//! Postcard goes by the order of fields and variants, which must be the runtime's.
#![allow(dead_code)]

use prowess::GameData;
use prowess::net::{PacketError, PeerStats};
use prowess::prelude::*;
use serde::{Deserialize, Serialize};

use crate::session::{Player, seal};
use crate::world::{Host, PLAYER};

/// The most bytes in a piece, and the most pieces that may wait.
pub const PIECE: usize = 1000;
pub const WINDOW: u32 = 1024;

#[derive(Serialize, Deserialize)]
pub struct Up {
    number: u32,
    receipts: (u32, u64),
    pub pieces: Vec<Piece>,
}

#[derive(Serialize, Deserialize)]
pub struct Piece {
    pub number: u32,
    pub stamp: u64,
    pub is_last: bool,
    pub bytes: Vec<u8>,
}

#[derive(Serialize)]
pub enum Request {
    Command(ActorId, Command),
    Input(ActorId, &'static str, Vec<u8>),
}

#[derive(Serialize)]
pub enum Command {
    Press(Tag),
    Release(Tag),
    Activate { grant: u64 },
    Cancel { run: u64 },
    Answer(Answer),
    AnswerRun { run: u64, answer: Answer },
    Claim(Box<Claim>),
}

#[derive(Serialize)]
pub enum Answer {
    Confirm,
    Cancel,
}

#[derive(Serialize)]
pub struct Claim {
    pub run: u64,
    pub index: u32,
    pub tick: u64,
    pub seen: u64,
    pub confirmed: bool,
    pub result: Result<TargetData, TargetError>,
}

impl Claim {
    /// For the first wait of `run`, due at once.
    pub fn new(run: RunId, data: TargetData) -> Self {
        Self { run: key(run), index: 0, tick: 0, seen: u64::MAX, confirmed: true, result: Ok(data) }
    }
}

impl From<Claim> for Command {
    fn from(claim: Claim) -> Self {
        Self::Claim(Box::new(claim))
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Down {
    pub number: u32,
    pub tick: u64,
    pub performed: u32,
    pub waiting: u32,
    pub echo: Option<(u32, u32)>,
    pub own: Option<u32>,
    pub cues_dropped: bool,
    pub chunks: Vec<(u32, Vec<u8>)>,
    /// The slot, the age of the base, the length when unpacked, and the packed bytes.
    pub deltas: Vec<(u32, u32, u32, Vec<u8>)>,
    pub cues: Vec<Cue>,
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap()
}

/// A sealed datagram of the form that is not packed.
pub fn datagram(body: &impl Serialize) -> Vec<u8> {
    seal(&encode(&(1_u8, body)))
}

/// The key inside a grant's or a run's id.
pub fn key(id: impl Serialize) -> u64 {
    postcard::from_bytes::<(ActorId, u64)>(&encode(&id)).unwrap().1
}

/// A server, and a player that shakes hands honestly and then writes its own datagrams.
pub struct Forger {
    pub host: Host,
    datagrams: u32,
    /// The number of its next piece.
    pub pieces: u32,
}

impl Forger {
    pub fn join() -> Self {
        let mut host = Host::new();
        host.server.receive(PLAYER, &Player::new().step()[0]).unwrap();
        host.step();
        Self { host, datagrams: 0, pieces: 0 }
    }

    pub fn send_pieces(&mut self, pieces: Vec<Piece>) -> Result<(), PacketError> {
        self.datagrams += 1;
        let up = Up { number: self.datagrams, receipts: (0, 0), pieces };
        self.host.server.receive(PLAYER, &datagram(&up))
    }

    /// Sends any bytes as one command for the tick `stamp`.
    pub fn send_bytes(&mut self, stamp: u64, bytes: &[u8]) {
        let mut parts = bytes.chunks(PIECE).peekable();
        while let Some(part) = parts.next() {
            let is_last = parts.peek().is_none();
            let piece = Piece { number: self.pieces, stamp, is_last, bytes: part.to_vec() };
            self.send_pieces(vec![piece]).unwrap();
            self.pieces += 1;
        }
    }

    pub fn send(&mut self, actor: ActorId, command: impl Into<Command>) {
        let request = Request::Command(actor, command.into());
        self.send_bytes(self.host.system.tick() + 1, &encode(&request));
    }

    pub fn send_input<T: GameData + Serialize>(&mut self, actor: ActorId, value: T) {
        self.send_bytes(0, &encode(&Request::Input(actor, T::NAME, encode(&value))));
    }

    /// Lets ticks pass, with a sign of life before each.
    pub fn wait(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.send_pieces(Vec::new()).ok();
            self.host.step();
        }
    }

    /// The command that activates one of an actor's abilities.
    pub fn activation(&self, actor: ActorId, ability: impl Into<AbilityRef>) -> Command {
        let ability = ability.into();
        let grant = self.host.system.abilities(actor).find(|grant| grant.ability() == ability);
        Command::Activate { grant: key(grant.unwrap().id()) }
    }

    /// Starts one of the hero's abilities, as a client may.
    pub fn start(&mut self, ability: impl Into<AbilityRef>) -> RunId {
        let (hero, ability) = (self.host.cast.hero, ability.into());
        self.send(hero, self.activation(hero, ability));
        self.wait(1);
        self.host.system.runs(hero).find(|run| run.ability() == ability).unwrap().id()
    }

    pub fn stats(&self) -> PeerStats {
        self.host.server.stats(PLAYER).unwrap()
    }
}
