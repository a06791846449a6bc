//! Chunks, deltas and checkpoints that no honest server sends. A client may believe them or leave,
//! but it does not panic or hang, and holds no more than the bytes pay for.

use prowess::net::{ClientEvent, Departure, PacketError};

use crate::barrage::Dice;
use crate::forged_server::{ForgedServer, HONEST};
use crate::memory::peak;
use crate::wire::{Chunk, Down, Head, encode, entry, message};
use crate::world::{Host, Vitals};

/// The honest frames before the forgery, and its tick.
const FRAMES: usize = 5;
const TICK: u64 = FRAMES as u64 + 1;
const GOBLIN: u32 = 1;

/// What the client makes of a message. Nothing in it may cost much memory.
fn events_after(message: &[u8]) -> Vec<ClientEvent> {
    let mut server = ForgedServer::after(FRAMES);
    while server.player.client.poll_event().is_some() {}
    let held = peak(|| {
        server.send_message(TICK, message);
        (0..4).for_each(|_| server.step());
    });
    assert!(held < 128 << 10, "{held} bytes");
    std::iter::from_fn(|| server.player.client.poll_event()).collect()
}

fn leaves_after(message: &[u8]) -> bool {
    let is_lost = |event| matches!(event, ClientEvent::Lost { reason: Departure::Misbehaved, .. });
    events_after(message).into_iter().any(is_lost)
}

fn numbers(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(encode).collect()
}

#[test]
fn a_message_that_cannot_be_read_ends_the_connection() {
    let update = |slot, entry, body: &[u32]| message(Head::Update, slot, entry, &numbers(body));
    assert!(!leaves_after(&update(GOBLIN, entry::GONE, &[])));
    let (last_part, last_run, long_run) = (1 << 2 | 1, 1, 7 << 1);
    for (what, message) in [
        ("an unknown head", vec![99]),
        ("an unknown notice", encode(&(Head::Notices(1), 99_u8))),
        ("a slot past the limit", update(1 << 20, entry::GONE, &[])),
        ("a slot before the first", encode(&(Head::Update, 1 << 2 | entry::GONE))),
        ("no delta", update(GOBLIN, entry::DELTA, &[])),
        ("no last run", update(GOBLIN, entry::DELTA, &[last_part, 0, 0])),
        (
            "a run past the message",
            update(GOBLIN, entry::DELTA, &[last_part, long_run | last_run, u32::MAX]),
        ),
        (
            "a run past the part",
            update(GOBLIN, entry::DELTA, &[last_part, u32::MAX << 4 | last_run]),
        ),
        ("a generation of 0", update(GOBLIN, entry::HAPPENINGS, &[0, 1])),
        ("a happening past the message", update(GOBLIN, entry::HAPPENINGS, &[1, u32::MAX])),
    ] {
        assert!(leaves_after(&message), "{what}");
    }
}

#[test]
fn a_false_length_or_index_in_a_delta_reserves_no_room() {
    let (resized_last, empty_run) = (2 | 1, 1);
    for (slot, index) in [(GOBLIN, 0), (GOBLIN, (1 << 30) - 1), ((1 << 20) - 1, 1)] {
        let delta = numbers(&[index << 2 | resized_last, u32::MAX, empty_run]);
        for entry in [entry::DELTA, entry::WHOLE] {
            assert!(!leaves_after(&message(Head::Update, slot, entry, &delta)));
        }
    }
}

#[test]
fn a_delta_that_spoils_a_part_is_reported_and_the_actor_stays() {
    // Part 1 is cut to one byte.
    let spoilt = message(Head::Update, GOBLIN, entry::DELTA, &numbers(&[1 << 2 | 2 | 1, 1, 1]));
    let mut server = ForgedServer::after(FRAMES);
    server.send_message(TICK, &spoilt);
    server.step();
    let mut events = std::iter::from_fn(|| server.player.client.poll_event());
    assert!(events.any(|event| matches!(event, ClientEvent::Unreadable { index: 1, .. })));
    assert!(server.player.system.value(Host::new().cast.goblin, Vitals::HEALTH).is_ok());
}

#[test]
fn no_timeline_or_count_in_a_checkpoint_hangs_a_client() {
    for offset in [i64::MIN, -(TICK as i64), -1, 1, 1 << 39, (1 << 40) - TICK as i64, i64::MAX] {
        for count in [0, u32::MAX] {
            let head =
                Head::Checkpoint { since: count.into(), offset, performed: count, notices: count };
            let has_left = leaves_after(&encode(&head));
            assert!(has_left || ![i64::MIN, i64::MAX].contains(&offset), "{offset}");
        }
    }
}

#[test]
fn a_server_cannot_acknowledge_commands_that_were_never_sent() {
    let mut server = ForgedServer::after(FRAMES);
    for (performed, waiting) in [(1000, 0), (0, 1000), (u32::MAX, u32::MAX), (u32::MAX, 1)] {
        let outcome = server.send(Down { performed, waiting, ..Down::default() });
        assert_eq!(outcome, Err(PacketError::Malformed));
    }
}

#[test]
fn chunks_of_any_number_position_and_age_cost_a_bounded_amount_each() {
    const COUNT: usize = 500;
    for seed in 0..8 {
        let (mut server, mut dice) = (ForgedServer::after(FRAMES), Dice::new(seed));
        let held = peak(|| {
            for _ in 0..COUNT {
                let message =
                    [i64::MIN, -1, 0, 1000, i64::MAX - 99][dice.below(5)] + dice.below(99) as i64;
                let [age, position] =
                    [(); 2].map(|()| [0, 1, 2, 3, u32::MAX - 1, u32::MAX][dice.below(6)]);
                let chunk = Chunk { message, age, position, bytes: encode(&Head::Update) };
                server.send(Down { tick: TICK, chunks: vec![chunk], ..Down::default() }).ok();
            }
            server.step();
        });
        assert!(held < COUNT * 1024, "seed {seed}: {held} bytes");
    }
}

#[test]
fn a_second_welcome_ends_the_connection() {
    let (_, welcome) = &HONEST.messages[0][0];
    assert!(leaves_after(&[&encode(&Head::Notices(1)), &welcome[2..]].concat()));
}
