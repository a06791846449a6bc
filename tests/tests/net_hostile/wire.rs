//! The protocol's types written out again, so that tests can send what no `Client` would.
//! Postcard goes by the order of fields and variants, which must be the runtime's.
#![allow(dead_code)]

use prowess::GameData;
use prowess::net::{PacketError, PeerStats};
use prowess::prelude::*;
use serde::{Deserialize, Serialize, Serializer};

use crate::session::{Player, form, seal};
use crate::world::{Host, PLAYER};

/// The most bytes in a piece, and the most pieces that may wait.
pub const PIECE: usize = 1000;
pub const WINDOW: u32 = 1024;

#[derive(Serialize, Deserialize)]
pub struct Up {
    number: u32,
    /// The latest datagram that has come, and a bit for each of the 64 before it that has not.
    acks: (u32, u64),
    pub pieces: Vec<Piece>,
}

#[derive(Serialize, Deserialize)]
pub struct Piece {
    pub number: u32,
    pub stamp: u64,
    pub is_last: bool,
    pub bytes: Vec<u8>,
}

/// A text is 0 and the text, or else the number of a declared name.
fn spelt_out<S: Serializer>(text: &impl Serialize, serializer: S) -> Result<S::Ok, S::Error> {
    (0_u8, text).serialize(serializer)
}

#[derive(Serialize)]
pub enum Request {
    Command(ActorId, Command),
    Input(ActorId, #[serde(serialize_with = "spelt_out")] &'static str, Vec<u8>),
}

#[derive(Serialize)]
pub enum Command {
    Press(#[serde(serialize_with = "spelt_out")] Tag),
    Release(#[serde(serialize_with = "spelt_out")] Tag),
    Activate {
        grant: u64,
    },
    Cancel {
        run: u64,
    },
    Answer(Answer),
    AnswerRun {
        run: u64,
        answer: Answer,
    },
    Claim(Box<Claim>),
    PressFor {
        #[serde(serialize_with = "spelt_out")]
        input: Tag,
        grants: Vec<u64>,
    },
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

/// The command of a claim for the first wait of `run`, with these bytes as its one custom entry.
pub fn custom_claim<T: GameData>(run: RunId, value: &[u8]) -> Vec<u8> {
    let claim = Claim::new(run, TargetData::default());
    let mut bytes = encode(&Request::Command(run.actor(), claim.into()));
    // The list of custom entries is the last thing in the command. Each is a map from a name.
    bytes.pop();
    bytes.extend(encode(&(1_u8, 1_u8, 0_u8, T::NAME)));
    [&bytes, value].concat()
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
    pub is_congested: bool,
    pub chunks: Vec<Chunk>,
}

impl Down {
    /// Reads an honest datagram, with or without a greeting.
    pub fn read(datagram: &[u8]) -> Self {
        match datagram[0] {
            form::GREETING => postcard::from_bytes::<(u8, u32, u32, Self)>(datagram).unwrap().3,
            _ => postcard::from_bytes(&datagram[1..]).unwrap(),
        }
    }
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Chunk {
    /// Its message's number, less that of the chunk before it.
    pub message: i64,
    /// How many ticks ago the message was made.
    pub age: u32,
    /// Twice its position in the message, and 1 more for the last.
    pub position: u32,
    pub bytes: Vec<u8>,
}

/// How a message begins. Entries follow the last two.
#[derive(Serialize, Deserialize)]
pub enum Head {
    Notices(u32),
    Checkpoint { since: u64, offset: i64, performed: u32, notices: u32 },
    Update,
}

impl Head {
    /// A checkpoint on the first timeline, after the welcome.
    pub const CHECKPOINT: Self = Self::Checkpoint { since: 0, offset: 0, performed: 0, notices: 1 };
}

/// What a message says of a slot.
pub mod entry {
    pub const DELTA: u32 = 0;
    pub const WHOLE: u32 = 1;
    pub const GONE: u32 = 2;
    pub const HAPPENINGS: u32 = 3;
}

/// A message with one entry.
pub fn message(head: Head, slot: u32, entry: u32, body: &[u8]) -> Vec<u8> {
    [&encode(&(head, slot << 3 | entry)), body].concat()
}

pub fn encode(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).unwrap()
}

/// A sealed datagram of the player's session.
pub fn datagram(body: &impl Serialize) -> Vec<u8> {
    seal(&encode(&(form::PLAIN, body)))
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
    /// What it says that it has received. At first, nothing.
    pub acks: (u32, u64),
}

impl Forger {
    pub fn join() -> Self {
        let mut host = Host::new();
        host.server.receive(PLAYER, &Player::new().step()[0]).unwrap();
        host.step();
        Self { host, datagrams: 0, pieces: 0, acks: (0, 0) }
    }

    pub fn send_pieces(&mut self, pieces: Vec<Piece>) -> Result<(), PacketError> {
        self.datagrams += 1;
        let up = Up { number: self.datagrams, acks: self.acks, pieces };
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
