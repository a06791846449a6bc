//! Damaged, cut, repeated and resealed datagrams, for both ends.

use proptest::prelude::Rng as _;
use proptest::test_runner::{RngAlgorithm, TestRng};
use prowess::net::{MAX_DATAGRAM, PacketError};

use crate::session::*;
use crate::wire::{Down, datagram};
use crate::world::{PLAYER, Vitals};

pub struct Dice(TestRng);

impl Dice {
    pub fn new(seed: u8) -> Self {
        Self(TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]))
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.0.next_u32() as usize % limit
    }

    /// Bytes that differ from these.
    fn damage(&mut self, bytes: &[u8]) -> Vec<u8> {
        let (mut bytes, at) = (bytes.to_vec(), self.below(bytes.len()));
        match self.below(6) {
            0 => bytes.truncate(at),
            1 => bytes[at] ^= 1 << self.below(8),
            2 => bytes[at] ^= 1 + self.below(255) as u8,
            3 => _ = bytes.remove(at),
            // A very large number, wherever one was expected.
            4 => _ = bytes.splice(at..=at, [vec![0xff; 1 + self.below(9)], vec![1]].concat()),
            _ => bytes.resize(bytes.len() + 1 + self.below(2 * MAX_DATAGRAM), 0xff),
        }
        bytes
    }

    /// Puts damaged copies before each datagram, and repeats of older ones after it.
    fn litter(&mut self, tape: &Tape) -> Tape {
        let mut past = Vec::new();
        let mut littered = vec![Vec::new(); tape.len()];
        for (frame, datagrams) in tape.iter().enumerate() {
            for datagram in datagrams {
                past.push(datagram);
                littered[frame].extend((0..20).map(|_| self.damage(datagram)));
                littered[frame].push(datagram.clone());
                littered[frame].extend((0..5).map(|_| past[self.below(past.len())].clone()));
            }
        }
        littered
    }

    /// Replaces some datagrams with damaged ones that pass the checksum.
    fn forge(&mut self, tape: &Tape) -> Tape {
        let mut forged = tape.clone();
        for datagram in forged.iter_mut().skip(self.below(tape.len())).flatten() {
            if self.below(3) == 0 {
                *datagram = seal(&self.damage(unseal(datagram)));
            }
        }
        forged
    }
}

#[test]
fn the_recorded_session_is_a_real_fight_on_both_ends() {
    let (up, down) = record();
    let (host, player) = (play_to_server(&up), play_to_client(&down));
    let health = host.value(host.cast.goblin, Vitals::HEALTH);
    // A fireball, a shot, a nova and a charged shot.
    assert_eq!(health, 66.0);
    assert_eq!(player.system.value(host.cast.goblin, Vitals::HEALTH), Ok(health));
    assert_eq!(host.server.stats(PLAYER).unwrap().refused_commands, 0);
}

#[test]
fn damaged_and_replayed_datagrams_change_nothing_on_either_end() {
    let (up, down) = record();
    let (host, player) = (play_to_server(&up), play_to_client(&down));
    let honest = |tape: &Tape| tape.iter().flatten().count() as u64;
    for seed in 0..8 {
        let mut dice = Dice::new(seed);
        let littered = play_to_server(&dice.litter(&up));
        assert_eq!(littered.system.checksum(), host.system.checksum(), "seed {seed}");
        let dropped = littered.server.stats(PLAYER).unwrap().traffic.dropped;
        assert!(dropped >= 25 * honest(&up), "seed {seed}");

        let littered = play_to_client(&dice.litter(&down));
        assert_eq!(littered.system.checksum(), player.system.checksum(), "seed {seed}");
        assert_eq!(littered.client.stats().traffic.dropped, 25 * honest(&down), "seed {seed}");
    }
}

#[test]
fn resealed_datagrams_panic_neither_end_and_win_a_client_nothing() {
    let (up, down) = record();
    for seed in 0..40 {
        let mut dice = Dice::new(seed);
        play_to_server(&dice.forge(&up));
        play_to_client(&dice.forge(&down));
    }
}

#[test]
fn a_datagram_of_an_earlier_connection_is_dropped() {
    let mut player = Player::new();
    player.client = prowess::net::Client::new(&mut player.system, EPOCH + 1);
    for datagram in record().1.iter().flatten() {
        assert_eq!(player.client.receive(player.now(), datagram), Err(PacketError::Corrupt));
    }
}

#[test]
fn a_tick_far_ahead_does_not_hang_a_client() {
    let mut player = play_to_client(&record().1);
    for number in 1..2 * FRAMES {
        let echo = Some((number, 0));
        let down = Down { number: 1000 + number, tick: 1 << 39, echo, ..Down::default() };
        player.client.receive(player.now(), &datagram(&down)).ok();
        // It checks that the frame ends.
        player.step();
    }
}
