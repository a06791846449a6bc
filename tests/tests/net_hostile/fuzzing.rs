//! What the packet fuzzer plays, and the honest inputs that it starts from.
//!
//! A mutation rarely survives LZ4 and three nested lengths. So besides whole datagrams, an input can
//! hold the bare commands, messages or states, which are wrapped here as the protocol wraps them.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use lz4_flex::block;
use prowess::net::MAX_DATAGRAM;

use super::session::*;
use super::wire::{Down, Forger, PIECE, Up, datagram, encode};
use super::world::{Host, PLAYER};

/// Stands between two parts of an input. Twice in a row, it lets a frame pass.
const GAP: [u8; 3] = *b"\xfe\xca\xfe";
/// How long an input's consequences are played out.
const AFTERMATH: usize = 8;

/// What an input's parts are. Its first byte says which.
#[derive(Clone, Copy)]
enum Layer {
    DatagramsUp,
    DatagramsDown,
    /// Each is its stamp, as a signed distance from the coming tick, and then a command.
    Commands,
    Messages,
    /// Each is its tick, and then an actor's state.
    States,
}

const LAYERS: [Layer; 5] =
    [Layer::DatagramsUp, Layer::DatagramsDown, Layer::Commands, Layer::Messages, Layer::States];

/// Panics if either end does, or if the server lets the player do what it may not.
pub fn play(input: &[u8]) {
    let Some((&layer, rest)) = input.split_first() else { return };
    let mut tape = split(rest);
    tape.extend(vec![Vec::new(); AFTERMATH]);
    match LAYERS[usize::from(layer) % LAYERS.len()] {
        Layer::DatagramsUp => _ = play_to_server(&map(&tape, seal)),
        Layer::DatagramsDown => _ = play_to_client(&map(&tape, seal)),
        Layer::Commands => _ = play_commands(&tape),
        Layer::Messages => _ = play_messages(&tape),
        Layer::States => _ = play_states(&tape),
    }
}

fn split(mut bytes: &[u8]) -> Tape {
    let mut tape = vec![Vec::new()];
    while !bytes.is_empty() && tape.len() < 2 * FRAMES as usize {
        let length = bytes.windows(GAP.len()).position(|it| it == GAP).unwrap_or(bytes.len());
        match length {
            0 => tape.push(Vec::new()),
            _ => tape.last_mut().unwrap().push(bytes[..length].to_vec()),
        }
        bytes = bytes.get(length + GAP.len()..).unwrap_or_default();
    }
    tape
}

fn join(layer: Layer, tape: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let frames = tape.iter().flat_map(|frame| frame.iter().map(|part| &part[..]).chain([&[][..]]));
    [layer as u8].into_iter().chain(frames.flat_map(|part| [part, &GAP].concat())).collect()
}

fn map(tape: &Tape, change: impl Fn(&[u8]) -> Vec<u8>) -> Tape {
    tape.iter().map(|frame| frame.iter().map(|part| change(part)).collect()).collect()
}

fn play_commands(tape: &Tape) -> Host {
    // Fewer than it takes to be disconnected.
    let (mut forger, mut allowed) = (Forger::join(), 0..60);
    for frame in tape {
        for (part, _) in frame.iter().zip(&mut allowed) {
            let coming = forger.host.system.tick() + 1;
            let stamp = coming.saturating_add_signed(part[0].cast_signed().into());
            forger.send_bytes(stamp, &part[1..]);
        }
        forger.wait(1);
    }
    forger.host.assert_undamaged();
    forger.host
}

/// Sends the parts down the stream, and the honest states beside them.
fn play_messages(tape: &Tape) -> Player {
    /// The honest datagrams are numbered this far apart, to leave room for the chunks'.
    const ROOM: u32 = 16;
    let (mut player, mut chunks) = (Player::new(), 0..);
    player.step();
    for (frame, honest) in tape.iter().zip(&HONEST.down) {
        let framed = frame.iter().map(|it| [&(it.len() as u32).to_le_bytes(), &it[..]].concat());
        let (stream, last) = (framed.collect::<Vec<_>>().concat(), honest.number * ROOM);
        for (bytes, number) in stream.chunks(PIECE).zip(last - ROOM + 1..last) {
            let chunks = vec![(chunks.next().unwrap(), bytes.to_vec())];
            player.receive(&Down { number, chunks, ..Down::default() });
        }
        let mut down = Down { number: last, chunks: Vec::new(), ..honest.clone() };
        down.deltas.iter_mut().for_each(|(_, base_age, ..)| *base_age *= ROOM);
        player.receive(&down);
        player.step();
    }
    player
}

fn play_states(tape: &Tape) -> Player {
    let (mut player, mut numbers) = (Player::new(), 2..);
    player.step();
    player.receive(&Down { deltas: Vec::new(), own: None, ..HONEST.down[0].clone() });
    for frame in tape {
        for (part, number) in frame.iter().zip(&mut numbers) {
            let (tick, state) = (part[0], &part[1..]);
            // A state begins with its actor's id. The hero's slot is the first.
            let slot = state.first().map_or(0, |&slot| slot.into());
            let deltas = vec![(slot, 0, state.len() as u32, block::compress(state))];
            let own = Some(u32::from(slot == 0));
            player.receive(&Down { number, tick: tick.into(), own, deltas, ..Down::default() });
        }
        player.step();
    }
    player
}

impl Player {
    fn receive(&mut self, down: &Down) {
        self.client.receive(self.now(), &datagram(down)).ok();
    }
}

/// An honest session, with no datagram packed or sealed.
struct Honest {
    tapes: [Tape; 2],
    down: Vec<Down>,
    refusal: Vec<u8>,
}

static HONEST: LazyLock<Honest> = LazyLock::new(|| {
    let (refusal, (up, down)) = (refusal(), record());
    let names = names(&refusal);
    let tapes = [up, down].map(|tape| {
        map(&tape, |datagram| match unseal(datagram) {
            [2, packed @ ..] => {
                let body = block::decompress_with_dict(packed, MAX_DATAGRAM, &names).unwrap();
                [&[1], &body[..]].concat()
            }
            plain => plain.to_vec(),
        })
    });
    let down = tapes[1].iter().flatten().map(|plain| postcard::from_bytes(&plain[1..]).unwrap());
    Honest { down: down.collect(), tapes, refusal }
});

/// The messages in the chunks of these datagrams.
fn messages(datagrams: &[Down]) -> Vec<Vec<u8>> {
    let chunks: BTreeMap<_, _> = datagrams.iter().flat_map(|down| down.chunks.clone()).collect();
    let stream: Vec<u8> = chunks.into_values().flatten().collect();
    let mut rest = &stream[..];
    let next = || {
        let length = u32::from_le_bytes(rest.split_off(..4)?.try_into().ok()?);
        rest.split_off(..length as usize).map(<[u8]>::to_vec)
    };
    std::iter::from_fn(next).collect()
}

/// What the server tells a client of another build.
fn refusal() -> Vec<u8> {
    let mut host = Host::new();
    host.server.receive(PLAYER, &seal(&encode(&(0_u8, EPOCH, [0_u8; 3])))).unwrap();
    let sent = host.step();
    let sent = sent.iter().map(|datagram| postcard::from_bytes(&unseal(datagram)[1..]).unwrap());
    messages(&sent.collect::<Vec<_>>()).remove(0)
}

/// What datagrams are packed against: the attributes' names, then those that a refusal lists.
fn names(refusal: &[u8]) -> Vec<u8> {
    type Refused = (u8, [u64; 3], Vec<(String, String, u64)>);
    let (_, _, declared): Refused = postcard::from_bytes(refusal).unwrap();
    let host = Host::new();
    let attributes = host.system.values(host.cast.hero).map(|(it, _)| it.to_string());
    let names = attributes.chain(declared.into_iter().map(|(_, name, _)| name));
    names.flat_map(|name| encode(&name)).collect()
}

fn honest_commands() -> Tape {
    let mut tape = vec![Vec::new(); FRAMES as usize];
    let datagrams = HONEST.tapes[0].iter().flatten().filter(|plain| plain[0] == 1);
    let pieces = datagrams.flat_map(|it| postcard::from_bytes::<Up>(&it[1..]).unwrap().pieces);
    for piece in pieces.map(|it| (it.number, it)).collect::<BTreeMap<_, _>>().into_values() {
        tape[piece.stamp as usize - 2].push([&[0], &piece.bytes[..]].concat());
    }
    tape
}

fn honest_states() -> Tape {
    let mut sent: BTreeMap<(u32, u32), Vec<u8>> = BTreeMap::new();
    let frames = HONEST.down.iter().map(|down| {
        let states = down.deltas.iter().map(|(slot, age, length, packed)| {
            let base = sent.get(&(*slot, down.number - age)).map_or(&[][..], |base| base);
            let state = block::decompress_with_dict(packed, *length as usize, base).unwrap();
            sent.insert((*slot, down.number), state.clone());
            [&[down.tick as u8], &state[..]].concat()
        });
        states.collect()
    });
    frames.collect()
}

/// Stretches of an honest session, in each layer.
pub fn seeds() -> Vec<Vec<u8>> {
    let [up, down] = &HONEST.tapes;
    let commands = honest_commands();
    let mut seeds = Vec::new();
    for length in [2, 8, 12, 16, 24, FRAMES as usize] {
        seeds.push(join(Layer::DatagramsUp, &up[..length]));
        seeds.push(join(Layer::DatagramsDown, &down[..length]));
        seeds.push(join(Layer::Commands, &commands[..length]));
    }
    seeds.extend(commands.windows(6).map(|frames| join(Layer::Commands, frames)));
    seeds.push(join(Layer::Messages, &[messages(&HONEST.down)]));
    seeds.push(join(Layer::Messages, &[vec![HONEST.refusal.clone()]]));
    let states = honest_states();
    seeds.extend(states.iter().flatten().map(|state| join(Layer::States, &[vec![state.clone()]])));
    seeds.extend(states.chunks(4).map(|frames| join(Layer::States, frames)));
    seeds
}

#[test]
fn the_fuzzers_seeds_play_cleanly() {
    seeds().iter().for_each(|seed| play(seed));
}

#[test]
fn each_layer_of_the_fuzzer_reaches_the_fight() {
    use super::world::Vitals;
    let [up, down] = &HONEST.tapes;
    let goblin = Host::new().cast.goblin;
    let reread = |tape: &Tape| split(&join(Layer::States, tape)[1..]);
    let mut greeting = vec![Vec::new(); FRAMES as usize];
    greeting[0] = messages(&HONEST.down);
    let systems = [
        play_to_server(&map(&reread(up), seal)).system,
        play_to_client(&map(&reread(down), seal)).system,
        play_commands(&reread(&honest_commands())).system,
        play_messages(&greeting).system,
        play_states(&reread(&honest_states())).system,
    ];
    for (layer, system) in systems.iter().enumerate() {
        assert!(system.value(goblin, Vitals::HEALTH).is_ok_and(|it| it < 100.0), "layer {layer}");
    }
}
