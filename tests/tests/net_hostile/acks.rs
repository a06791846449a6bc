//! A client that lies about what it has received harms only itself.

use prowess::net::PacketError;
use prowess::prelude::*;

use crate::barrage::Dice;
use crate::memory::{OUTBOX, peak};
use crate::wire::{Command, Down, Forger, Piece, Request, encode};
use crate::world::*;

const JOURNAL: usize = 4000;

/// State of which every byte changes on every tick.
#[game_data]
#[derive(Default)]
struct Journal(String);

/// One tick of a world that never rests. Returns the player's datagrams.
fn busy_tick(forger: &mut Forger) -> Vec<Down> {
    let Host { system, cast, .. } = &mut forger.host;
    let letter = char::from(b'!' + (system.tick() % 90) as u8);
    system.state_mut::<Journal>(cast.hero).unwrap().0 = letter.to_string().repeat(JOURNAL);
    for actor in [cast.hero, cast.goblin] {
        (0..5).for_each(|_| _ = system.apply(actor, Wound).unwrap());
    }
    // One slot has a new actor on every other tick.
    let passer_by = system.actors().nth(5);
    match passer_by {
        Some(passer_by) => system.despawn(passer_by).unwrap(),
        None => _ = system.spawn(),
    }
    forger.send_pieces(Vec::new()).unwrap();
    forger.host.step().iter().map(|datagram| Down::read(datagram)).collect()
}

/// Plays for `seconds`, in which `lie` makes the acknowledgements from each tick's datagrams.
fn play(forger: &mut Forger, seconds: u32, mut lie: impl FnMut(&[Down]) -> Option<(u32, u64)>) {
    for _ in 0..seconds * RATE {
        let sent = busy_tick(forger);
        forger.acks = lie(&sent).unwrap_or(forger.acks);
    }
}

fn truth(sent: &[Down]) -> Option<(u32, u64)> {
    sent.last().map(|down| (down.number, 0))
}

/// The server holds no more than the cap and the states of the two seconds that it waits for word.
fn assert_bounded(lie: impl FnMut(&[Down]) -> Option<(u32, u64)>) -> Forger {
    let mut forger = Forger::join();
    play(&mut forger, 1, truth);
    let held = peak(|| play(&mut forger, 60, lie));
    assert!(held < OUTBOX + 2 * RATE as usize * JOURNAL, "{held} bytes");
    forger
}

#[test]
fn an_acknowledgement_of_what_was_never_sent_is_dropped_with_its_commands() {
    let mut forger = Forger::join();
    let latest = busy_tick(&mut forger).last().unwrap().number;
    let press = Request::Command(forger.host.cast.hero, Command::Press(tags::Input::Shot));
    let piece = || Piece { number: 0, stamp: 0, is_last: true, bytes: encode(&press) };
    let dropped = (Err(PacketError::Malformed), 0);
    for (ack, expected) in [(latest + 99, dropped), (u32::MAX, dropped), (latest, (Ok(()), 1))] {
        forger.acks = (ack, 0);
        let outcome = forger.send_pieces(vec![piece()]);
        forger.host.step();
        assert_eq!((outcome, forger.stats().commands), expected);
    }
}

#[test]
fn a_client_that_never_acknowledges_stays_under_the_cap_and_is_served_once_it_does() {
    let mut forger = assert_bounded(|_| None);
    assert!(forger.stats().checkpoint_age > u64::from(50 * RATE));
    play(&mut forger, 10, truth);
    assert!(forger.stats().checkpoint_age <= 2, "{:?}", forger.stats());
}

#[test]
fn a_client_that_acknowledges_at_random_stays_under_the_cap() {
    let mut dice = Dice::new(0);
    assert_bounded(|sent| {
        let latest = sent.last()?.number;
        let missing = (dice.below(1 << 31) as u64) << dice.below(34);
        Some((latest.saturating_sub(dice.below(100) as u32), missing))
    });
}

#[test]
fn a_client_that_leaves_every_message_unfinished_stays_under_the_cap() {
    assert_bounded(|sent| {
        let is_middle = |down: &&Down| down.chunks.iter().all(|chunk| chunk.position & 1 == 0);
        sent.iter().rfind(is_middle).map(|down| (down.number, u64::MAX))
    });
}

#[test]
fn a_client_that_acknowledges_one_datagram_a_second_stays_under_the_cap() {
    assert_bounded(|sent| {
        let last = sent.last().filter(|down| down.tick.is_multiple_of(RATE.into()));
        last.map(|down| (down.number, u64::MAX))
    });
}

#[test]
fn a_client_that_acknowledges_all_but_one_chunk_of_each_checkpoint_stays_under_the_cap() {
    // The second chunk, or else the last of several.
    for withholds in [|at| at == 2, |at| at > 1 && at & 1 == 1] as [fn(u32) -> bool; 2] {
        let mut missing = 0_u64;
        assert_bounded(|sent| {
            let mut acks = None;
            for down in sent {
                let is_withheld = down.chunks.iter().any(|chunk| withholds(chunk.position));
                acks = if is_withheld { acks } else { Some((down.number, missing)) };
                missing = missing << 1 | u64::from(is_withheld);
            }
            acks
        });
    }
}
