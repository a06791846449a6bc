//! Forged hellos and greetings neither take over a connection nor restart it.

use prowess::net::{Departure, PacketError, ServerEvent};

use crate::forged_server::{ForgedServer, HONEST};
use crate::memory::{OUTBOX, peak};
use crate::session::*;
use crate::wire::{Command, Down, Forger, Piece, Request, encode};
use crate::world::*;

/// A protocol's version, a tick rate and a hash of the declarations.
type Digest = (u32, u32, u64);

fn true_digest() -> Digest {
    postcard::from_bytes::<(u8, u32, Digest)>(&HONEST.up[0][0]).unwrap().2
}

/// Of another build, and of another protocol.
fn false_digests() -> [Digest; 2] {
    let (protocol, rate, declarations) = true_digest();
    [(protocol, rate, !declarations), (protocol + 1, rate, declarations)]
}

fn hello(epoch: u32, digest: Digest) -> Vec<u8> {
    seal(&encode(&(form::HELLO, epoch, digest)))
}

fn events(host: &mut Host) -> Vec<ServerEvent> {
    let is_player_s =
        |event: &ServerEvent| !matches!(event, ServerEvent::Left { client: RIVAL, .. });
    std::iter::from_fn(|| host.server.poll_event()).filter(is_player_s).collect()
}

#[test]
fn no_hello_restarts_a_connection() {
    let mut forger = Forger::join();
    let run = forger.start(Fireball);
    events(&mut forger.host);
    for digest in false_digests().into_iter().chain([true_digest()]) {
        for epoch in [EPOCH, EPOCH + 1] {
            let outcome = forger.host.server.receive(PLAYER, &hello(epoch, digest));
            assert_eq!(outcome, Err(PacketError::Stale));
        }
    }
    assert_eq!(forger.send_pieces(Vec::new()), Ok(()));
    assert!(forger.host.step().iter().all(|datagram| datagram[0] == form::PLAIN));
    assert!(forger.host.system.is_running(run.actor(), Fireball));
    assert_eq!(events(&mut forger.host), []);
}

#[test]
fn a_flood_of_hellos_is_answered_once_and_keeps_no_connection_alive() {
    for digest in false_digests().into_iter().chain([true_digest()]) {
        let (mut host, mut epochs) = (Host::new(), 0..);
        let held = peak(|| {
            for _ in 0..11 * RATE {
                for epoch in epochs.by_ref().take(50) {
                    host.server.receive(PLAYER, &hello(epoch, digest)).ok();
                }
                host.step();
            }
        });
        assert!(held < OUTBOX, "{held} bytes");
        let events = events(&mut host);
        let is_answer =
            |it: &&_| matches!(it, ServerEvent::Joined { .. } | ServerEvent::Refused { .. });
        assert_eq!(events.iter().filter(is_answer).count(), 1);
        assert!(matches!(
            events.last(),
            Some(ServerEvent::Left { reason: Departure::TimedOut, .. })
        ));
    }
}

#[test]
fn a_client_that_was_refused_or_never_greeted_commands_nothing() {
    let [other_build, other_protocol] = false_digests();
    for (digest, commands) in
        [(None, 0), (Some(other_build), 0), (Some(other_protocol), 0), (Some(true_digest()), 1)]
    {
        let mut host = Host::new();
        digest.into_iter().for_each(|it| host.server.receive(PLAYER, &hello(EPOCH, it)).unwrap());
        let bytes = encode(&Request::Command(host.cast.hero, Command::Press(tags::Input::Shot)));
        let pieces = vec![Piece { number: 0, stamp: 0, is_last: true, bytes }];
        host.server.receive(PLAYER, &seal(&encode(&(form::PLAIN, 1_u32, (0, 0), pieces)))).ok();
        host.step();
        assert_eq!(host.server.stats(PLAYER).unwrap().commands, commands);
    }
}

#[test]
fn a_datagram_under_another_key_is_dropped_by_both_ends() {
    let (mut forger, mut server) = (Forger::join(), ForgedServer::after(4));
    let up = encode(&(form::PLAIN, 999_u32, (0, 0), Vec::<Piece>::new()));
    let down = encode(&(form::PLAIN, Down { number: 999, ..Down::default() }));
    let corrupt = Err(PacketError::Corrupt);
    for (key, expected) in [(0, corrupt), (EPOCH, corrupt), (*SESSION, Ok(()))] {
        assert_eq!(forger.host.server.receive(PLAYER, &seal_with(key, &up)), expected);
        let player = &mut server.player;
        assert_eq!(player.client.receive(player.now(), &seal_with(key, &down)), expected);
    }
}

#[test]
fn a_client_takes_only_a_greeting_of_its_epoch_and_then_only_of_its_session() {
    let (mut player, mut numbers) = (Player::new(), 1..);
    let corrupt = Err(PacketError::Corrupt);
    for (epoch, session, expected) in
        [(EPOCH + 1, 5_u32, corrupt), (EPOCH, 5, Ok(())), (EPOCH, 6, corrupt), (EPOCH, 5, Ok(()))]
    {
        let down = Down { number: numbers.next().unwrap(), ..Down::default() };
        let greeting = seal(&encode(&(form::GREETING, epoch, session, down)));
        assert_eq!(player.client.receive(player.now(), &greeting), expected);
    }
}

#[test]
fn word_of_another_protocol_ends_only_a_handshake_of_its_own_epoch() {
    let word = |epoch: u32| seal(&encode(&(form::OTHER_PROTOCOL, epoch, false_digests()[1])));
    let corrupt = Err(PacketError::Corrupt);
    for (mut player, epoch, expected) in [
        (ForgedServer::after(4).player, EPOCH, corrupt),
        (Player::new(), EPOCH + 1, corrupt),
        (Player::new(), EPOCH, Ok(())),
    ] {
        assert_eq!(player.client.receive(player.now(), &word(epoch)), expected);
        assert_eq!(player.step().is_empty(), expected.is_ok());
    }
}
