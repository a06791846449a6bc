//! What a client can make the server hold is capped.

use prowess::net::PacketError;
use prowess::prelude::*;
use prowess::target::{Hit, MAX_CLAIMED, MAX_QUEUED};

use crate::wire::{Claim, Forger, PIECE, Piece, WINDOW, custom_claim};
use crate::world::*;

/// The commands that wait: each piece, and its entry in a map.
const INBOX: usize = WINDOW as usize * (PIECE + 128);
/// The claims that wait, for each actor that it owns.
const CLAIMS: usize = MAX_QUEUED * (32 << 10);
/// The refusals that it has not acknowledged, and the record of the datagrams in flight.
pub const OUTBOX: usize = 512 << 10;

/// The most memory that `attack` adds at any moment, in bytes.
pub fn peak(attack: impl FnOnce()) -> usize {
    allocation_counter::measure(attack).bytes_max as usize
}

#[test]
fn a_client_that_fills_every_queue_stays_under_the_cap() {
    let mut forger = Forger::join();
    let (run, cast) = (forger.start(Fireball), forger.host.cast);
    let mut largest = TargetData::default();
    for _ in 0..MAX_CLAIMED {
        largest.push_hit(Hit::on_actor(cast.goblin, [9.5, 0.0, 0.0], [-1.0, 0.0, 0.0]));
    }
    (0..80).for_each(|_| largest.push_point([1.0; 3]));

    let held = peak(|| {
        // Claims for waits that never come, far more than are kept.
        for index in 1..=400 {
            forger.send(cast.hero, Claim { index, ..Claim::new(run, largest.clone()) });
            forger.wait((index % 25 == 0).into());
        }
        assert_eq!(forger.stats().refused_commands, 0);
        // A gap keeps all that follows it waiting.
        for offset in 1..2 * WINDOW {
            let number = forger.pieces + offset;
            let piece = Piece { number, stamp: 0, is_last: true, bytes: vec![0; PIECE] };
            let expected = if offset < WINDOW { Ok(()) } else { Err(PacketError::Malformed) };
            assert_eq!(forger.send_pieces(vec![piece]), expected);
            forger.wait((offset % 200 == 0).into());
        }
    });
    assert!((INBOX..INBOX + CLAIMS + OUTBOX).contains(&held), "{held} bytes");
}

#[test]
fn refusals_that_a_client_never_acknowledges_do_not_pile_up() {
    let mut forger = Forger::join();
    let hero = forger.host.cast.hero;
    let held = peak(|| {
        for _ in 0..10 * RATE {
            (0..100).for_each(|_| forger.send(hero, forger.activation(hero, Jackpot)));
            forger.wait(1);
        }
    });
    assert_eq!(forger.stats().commands, u64::from(1000 * RATE));
    assert!(held < OUTBOX, "{held} bytes");
}

#[ability(concurrent, client_starts)]
struct Volley;

#[script]
impl Ability for Volley {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_confirm().await?;
        Ok(())
    }
}

#[test]
fn a_client_cannot_pile_up_runs_of_a_free_concurrent_ability() {
    let mut forger = Forger::join();
    let hero = forger.host.cast.hero;
    forger.host.system.grant(hero, Volley).unwrap();
    for _ in 0..20 {
        (0..100).for_each(|_| forger.send(hero, forger.activation(hero, Volley)));
        forger.wait(1);
    }
    assert_eq!(forger.host.system.runs(hero).count(), 256);
}

#[game_data]
enum Chain {
    End,
    Link(Box<Chain>),
}

#[test]
fn deeply_nested_data_is_refused_and_does_not_overflow_the_stack() {
    for (links, refused) in [(10, 0), (7900, 1)] {
        let mut forger = Forger::join();
        let run = forger.start(Shot);
        forger.send_bytes(0, &custom_claim::<Chain>(run, &[vec![1; links], vec![0]].concat()));
        forger.wait(1);
        assert_eq!(forger.stats().refused_commands, refused);
    }
}
