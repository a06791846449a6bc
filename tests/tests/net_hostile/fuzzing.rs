//! What the packet fuzzer plays, and the honest inputs that it starts from.
//!
//! A mutation rarely survives three nested lengths. So besides whole datagrams, an input can hold the
//! bare commands, messages or states, which are wrapped here as the protocol wraps them.

use std::collections::BTreeMap;

use super::forged_server::{ForgedServer, HONEST, messages};
use super::session::*;
use super::wire::{Forger, Head, Up, encode, entry, message};
use super::world::{Host, PLAYER};

/// Stands between two parts of an input. Twice in a row, it lets a frame pass.
const GAP: [u8; 3] = *b"\xfe\xca\xfe";
/// Stands between two of an actor's parts, in a state.
const SEAM: [u8; 3] = *b"\xfd\xca\xfd";
/// How long an input's consequences are played out.
const AFTERMATH: usize = 8;

/// What an input's parts are. Its first byte says which.
#[derive(Clone, Copy)]
enum Layer {
    DatagramsUp,
    DatagramsDown,
    /// Each is its stamp, as a signed distance from the coming tick, and then a command.
    Commands,
    /// Each is its tick, and then a message.
    Messages,
    /// Each is its tick, its slot, and then an actor's whole state.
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

/// What stands between the separators.
fn cut(mut bytes: &[u8], separator: [u8; 3]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = bytes.windows(3).position(|it| it == separator).unwrap_or(bytes.len());
        let piece = (!bytes.is_empty()).then_some(&bytes[..length]);
        bytes = bytes.get(length + separator.len()..).unwrap_or_default();
        piece
    })
}

fn split(bytes: &[u8]) -> Tape {
    let mut tape = vec![Vec::new()];
    for part in cut(bytes, GAP) {
        match part {
            _ if tape.len() == 2 * FRAMES as usize => break,
            [] => tape.push(Vec::new()),
            _ => tape.last_mut().unwrap().push(part.to_vec()),
        }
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

fn play_messages(tape: &Tape) -> Player {
    let mut server = ForgedServer::greet();
    for frame in tape {
        frame.iter().for_each(|part| server.send_message(part[0].into(), &part[1..]));
        server.step();
    }
    server.player
}

fn play_states(tape: &Tape) -> Player {
    let mut tape = map(tape, |state| {
        // The hero's slot is the first.
        let slot = state.get(1).map_or(0, |&slot| slot.into());
        let head = if slot == 0 { Head::CHECKPOINT } else { Head::Update };
        let delta = whole(cut(state.get(2..).unwrap_or_default(), SEAM).collect());
        [&state[..1], &message(head, slot, entry::WHOLE, &delta)].concat()
    });
    tape[0].insert(0, honest_messages()[0][0].clone());
    play_messages(&tape)
}

/// The delta from nothing to these parts. Before them goes the part that lists them.
fn whole(parts: Vec<&[u8]>) -> Vec<u8> {
    let list: Vec<u8> = (1..=parts.len()).flat_map(|index| encode(&index)).collect();
    let mut delta = Vec::new();
    for (index, part) in [&list[..]].iter().chain(&parts).enumerate() {
        let (length, is_last) = (part.len(), usize::from(index == parts.len()));
        delta.extend(encode(&(index << 2 | 2 | is_last, length, length.min(7) << 1 | 1)));
        delta.extend(length.checked_sub(7).iter().flat_map(encode));
        delta.extend(*part);
    }
    delta
}

fn take_number(input: &mut &[u8]) -> usize {
    let number;
    (number, *input) = postcard::take_from_bytes(input).unwrap();
    number
}

/// Takes an honest delta off the front of `input`.
fn apply_delta(input: &mut &[u8], parts: &mut BTreeMap<usize, Vec<u8>>) {
    let mut head = 0;
    while head & 1 == 0 {
        head = take_number(input);
        let (part, mut run, mut at) = (parts.entry(head >> 2).or_default(), 0, 0);
        if head & 2 != 0 {
            part.resize(take_number(input), 0);
        }
        while run & 1 == 0 {
            run = take_number(input);
            let length = if run >> 1 & 7 == 7 { 7 + take_number(input) } else { run >> 1 & 7 };
            at += (run >> 4) + length;
            part[at - length..at].copy_from_slice(input.split_off(..length).unwrap());
        }
    }
}

fn skip_happenings(input: &mut &[u8]) {
    let (_generation, mut head) = (take_number(input), 0);
    while head & 1 == 0 {
        head = take_number(input);
        *input = &input[head >> 1..];
    }
}

/// What the server tells a client of another build.
fn refusal() -> Vec<u8> {
    let mut hello = unseal(&HONEST.up[0][0]).to_vec();
    // The hash of the declarations comes last.
    *hello.iter_mut().nth_back(1).unwrap() ^= 1;
    let mut host = Host::new();
    host.server.receive(PLAYER, &seal(&hello)).unwrap();
    [&[1], &messages(&host.step())[0].1[..]].concat()
}

fn honest_commands() -> Tape {
    let mut tape = vec![Vec::new(); FRAMES as usize];
    let datagrams = HONEST.up.iter().flatten().filter(|datagram| datagram[0] == form::PLAIN);
    let pieces = datagrams.flat_map(|it| postcard::from_bytes::<Up>(&it[1..]).unwrap().pieces);
    for piece in pieces.map(|it| (it.number, it)).collect::<BTreeMap<_, _>>().into_values() {
        tape[piece.stamp as usize - 2].push([&[0], &piece.bytes[..]].concat());
    }
    tape
}

fn honest_messages() -> Tape {
    let part = |(tick, message): &(u64, Vec<u8>)| [&[*tick as u8], &message[..]].concat();
    HONEST.messages.iter().map(|frame| frame.iter().map(part).collect()).collect()
}

fn honest_states() -> Tape {
    let mut slots = BTreeMap::<usize, BTreeMap<usize, Vec<u8>>>::new();
    let mut read = |(tick, message): &(u64, Vec<u8>)| {
        let (head, mut input) = postcard::take_from_bytes(message).unwrap();
        let (mut states, mut slot) = (Vec::new(), 0);
        while !input.is_empty() && !matches!(head, Head::Notices(_)) {
            let number = take_number(&mut input);
            let distance = (number >> 2).div_ceil(2);
            slot = if number & 4 == 0 { slot + distance } else { slot - distance };
            if number as u32 & 3 == entry::HAPPENINGS {
                skip_happenings(&mut input);
                continue;
            }
            let parts = slots.entry(slot).or_default();
            apply_delta(&mut input, parts);
            let listed: Vec<_> = parts[&0].iter().map(|&it| &parts[&it.into()][..]).collect();
            states.push([vec![*tick as u8, slot as u8], listed.join(&SEAM[..])].concat());
        }
        states
    };
    HONEST.messages.iter().map(|frame| frame.iter().flat_map(&mut read).collect()).collect()
}

/// Stretches of an honest session, in each layer.
pub fn seeds() -> Vec<Vec<u8>> {
    let [up, down] = [&HONEST.up, &HONEST.down].map(|tape| map(tape, |it| unseal(it).to_vec()));
    let (commands, messages) = (honest_commands(), honest_messages());
    let mut seeds = Vec::new();
    for length in [2, 8, 12, 16, 24, FRAMES as usize] {
        seeds.push(join(Layer::DatagramsUp, &up[..length]));
        seeds.push(join(Layer::DatagramsDown, &down[..length]));
        seeds.push(join(Layer::Commands, &commands[..length]));
        seeds.push(join(Layer::Messages, &messages[..length]));
    }
    seeds.extend(commands.windows(6).map(|frames| join(Layer::Commands, frames)));
    seeds.push(join(Layer::Messages, &[vec![refusal()]]));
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
fn the_fuzzers_refusal_is_read_as_one() {
    let event = play_messages(&vec![vec![refusal()]]).client.poll_event();
    assert!(matches!(event, Some(prowess::net::ClientEvent::Refused { .. })), "{event:?}");
}

#[test]
fn each_layer_of_the_fuzzer_reaches_the_fight() {
    use super::world::Vitals;
    let [up, down] = [&HONEST.up, &HONEST.down].map(|tape| map(tape, |it| unseal(it).to_vec()));
    let goblin = Host::new().cast.goblin;
    let reread = |tape: &Tape| split(&join(Layer::States, tape)[1..]);
    let systems = [
        play_to_server(&map(&reread(&up), seal)).system,
        play_to_client(&map(&reread(&down), seal)).system,
        play_commands(&reread(&honest_commands())).system,
        play_messages(&reread(&honest_messages())).system,
        play_states(&reread(&honest_states())).system,
    ];
    for (layer, system) in systems.iter().enumerate() {
        assert!(system.value(goblin, Vitals::HEALTH).is_ok_and(|it| it < 100.0), "layer {layer}");
    }
}
