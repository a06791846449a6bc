//! Well-formed commands that a client has no right to give.

use prowess::net::{Departure, PacketError, ServerEvent};
use prowess::prelude::*;
use prowess::target::Hit;

use crate::wire::{Answer, Claim, Command, Forger, Piece, Request, encode, key};
use crate::world::*;

fn hit(actor: ActorId, point: [f32; 3]) -> TargetData {
    TargetData::from_hit(Hit::on_actor(actor, point, [-1.0, 0.0, 0.0]))
}

fn true_hit(cast: Cast) -> TargetData {
    hit(cast.goblin, [9.5, 0.0, 0.0])
}

/// The health that everyone together loses to a shot with this claim.
fn harm_done(claim: impl FnOnce(Cast) -> TargetData) -> f32 {
    let mut forger = Forger::join();
    let (run, cast) = (forger.start(Shot), forger.host.cast);
    forger.send(cast.hero, Claim::new(run, claim(cast)));
    forger.wait(2);
    let host = &forger.host;
    assert!(!host.system.is_running(cast.hero, Shot), "the claim was not judged");
    host.system.actors().map(|actor| 100.0 - host.value(actor, Vitals::HEALTH)).sum()
}

#[test]
fn a_true_claim_lands_however_it_was_made() {
    assert_eq!(harm_done(true_hit), 10.0);
}

#[test]
fn a_client_cannot_hit_beyond_range_through_a_wall_or_wide_of_the_mark() {
    assert_eq!(harm_done(|cast| hit(cast.distant, [99.5, 0.0, 0.0])), 0.0);
    assert_eq!(harm_done(|cast| hit(cast.distant, [9.5, 0.0, 0.0])), 0.0);
    assert_eq!(harm_done(|cast| TargetData::from_actor(cast.distant)), 0.0);
    assert_eq!(harm_done(|cast| hit(cast.sheltered, [0.0, 0.0, 19.5])), 0.0);
    assert_eq!(harm_done(|cast| hit(cast.goblin, [9.5, 1.5, 0.0])), 0.0);
}

#[test]
fn a_false_origin_does_not_extend_the_range() {
    let from_close_by = |cast: Cast| {
        let mut data = hit(cast.distant, [99.5, 0.0, 0.0]);
        data.set_origin([95.0, 0.0, 0.0]);
        data
    };
    assert_eq!(harm_done(from_close_by), 0.0);
}

#[test]
fn one_bullet_cannot_hit_twice() {
    let twice = |cast| {
        let mut data = true_hit(cast);
        data.push_hit(data.hits()[0]);
        data
    };
    assert_eq!(harm_done(twice), 0.0);
}

#[test]
fn a_client_cannot_choose_the_targets_that_the_server_finds() {
    let mut forger = Forger::join();
    let (run, cast) = (forger.start(Nova), forger.host.cast);
    forger.send(cast.hero, Claim::new(run, TargetData::from_actor(cast.distant)));
    forger.wait(2);
    assert!(forger.host.system.is_running(cast.hero, Nova));
    forger.send(cast.hero, Command::Answer(Answer::Confirm));
    forger.wait(2);
    assert_eq!(forger.host.value(cast.goblin, Vitals::HEALTH), 90.0);
    forger.host.assert_undamaged();
}

#[test]
fn a_client_cannot_skip_a_charge_by_claiming_early() {
    let mut forger = Forger::join();
    let (run, cast) = (forger.start(Snipe), forger.host.cast);
    forger.send(cast.hero, Claim::new(run, true_hit(cast)));
    forger.wait(RATE / 2);
    assert_eq!(forger.host.value(cast.goblin, Vitals::HEALTH), 100.0);
    forger.wait(RATE);
    assert_eq!(forger.host.value(cast.goblin, Vitals::HEALTH), 90.0);
}

#[test]
fn a_client_cannot_command_another_s_actor_or_nobody_s() {
    let mut forger = Forger::join();
    let Cast { rival, goblin, .. } = forger.host.cast;
    for actor in [rival, goblin] {
        forger.send(actor, forger.activation(rival, Bribe));
        forger.send(actor, Command::Press(tags::Input::Bribe));
        forger.send_input(actor, Stick(1.0));
    }
    forger.wait(2);
    assert_eq!((forger.stats().commands, forger.stats().refused_commands), (0, 6));
    forger.host.assert_undamaged();
}

#[test]
fn a_client_cannot_answer_or_cancel_the_run_of_an_actor_that_it_has_lost() {
    let mut forger = Forger::join();
    let (run, cast) = (forger.start(Shot), forger.host.cast);
    let Host { server, system, .. } = &mut forger.host;
    server.set_owner(system, cast.hero, RIVAL).unwrap();
    forger.send(cast.hero, Claim::new(run, true_hit(cast)));
    forger.send(cast.hero, Command::AnswerRun { run: key(run), answer: Answer::Cancel });
    forger.send(cast.hero, Command::Cancel { run: key(run) });
    forger.wait(2);
    assert_eq!(forger.stats().refused_commands, 3);
    assert_eq!(forger.host.value(cast.goblin, Vitals::HEALTH), 100.0);
}

#[test]
fn a_client_cannot_start_what_it_was_not_granted_or_what_only_the_server_starts() {
    let mut forger = Forger::join();
    let Cast { hero, rival, .. } = forger.host.cast;
    forger.send(hero, forger.activation(rival, Bribe));
    forger.send(hero, Command::Press(tags::Input::Bribe));
    forger.send(hero, forger.activation(hero, Jackpot));
    forger.send(hero, Command::Press(tags::Input::Jackpot));
    forger.wait(2);
    assert_eq!(forger.stats().commands, 4);
    forger.host.assert_undamaged();

    let Host { system, game, .. } = &mut forger.host;
    system.activate(hero, Jackpot, game).unwrap();
    assert_eq!(system.value(hero, Vitals::GOLD), Ok(1.0));
}

#[test]
fn a_forged_intent_starts_nothing_and_bars_only_the_forgers_own_press_on_that_tick() {
    let mut forger = Forger::join();
    let Cast { hero, rival, .. } = forger.host.cast;
    let intent = |forger: &Forger, actor, input| {
        let grants = forger.host.system.abilities(actor).map(|grant| key(grant.id()));
        Command::PressFor { input, grants: grants.chain(0..3000).collect() }
    };
    for input in [tags::Input::Jackpot, tags::Input::Snipe] {
        forger.send(hero, intent(&forger, hero, input));
        forger.send(hero, Command::Press(input));
    }
    forger.send(hero, Command::PressFor { input: tags::Input::Jackpot, grants: Vec::new() });
    forger.send(hero, intent(&forger, hero, tags::Input::Fireball));
    forger.wait(1);
    assert_eq!((forger.stats().commands, forger.stats().refused_commands), (6, 0));
    assert_eq!(forger.host.system.runs(hero).count(), 0);
    forger.host.assert_undamaged();

    forger.send(hero, Command::Press(tags::Input::Fireball));
    forger.send(rival, intent(&forger, rival, tags::Input::Bribe));
    forger.host.system.press(rival, tags::Input::Bribe).unwrap();
    forger.wait(1);
    assert!(forger.host.system.is_running(hero, Fireball));
    assert_eq!(forger.host.value(rival, Vitals::GOLD), 1.0);
}

#[test]
fn a_client_cannot_forge_the_start_of_what_no_input_starts() {
    let mut forger = Forger::join();
    let hero = forger.host.cast.hero;
    forger.host.system.grant(hero, Grant::new(Bribe).with_input(None)).unwrap();
    forger.send(hero, forger.activation(hero, Bribe));
    forger.wait(2);
    assert_eq!(forger.stats().commands, 1);
    forger.host.assert_undamaged();
}

#[test]
fn a_client_cannot_forge_the_cancel_of_a_run_that_the_server_started() {
    let mut forger = Forger::join();
    let Host { system, game, cast: Cast { hero, .. }, .. } = &mut forger.host;
    let (run, hero) = (system.activate(*hero, Fireball, game).unwrap(), *hero);
    forger.send(hero, Command::Cancel { run: key(run) });
    forger.wait(2);
    assert_eq!(forger.stats().commands, 1);
    assert!(forger.host.system.is_running(hero, Fireball));
}

#[test]
fn a_client_cannot_cancel_what_only_the_server_cancels() {
    let mut forger = Forger::join();
    let hero = forger.host.cast.hero;
    for run in [forger.start(Snipe), forger.start(Fireball)] {
        forger.send(hero, Command::Cancel { run: key(run) });
    }
    forger.wait(2);
    assert!(forger.host.system.is_running(hero, Snipe));
    assert!(!forger.host.system.is_running(hero, Fireball));
}

#[ability(client_starts, cooldown = millis(50))]
struct Mint;

#[script]
impl Ability for Mint {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Riches);
        Ok(())
    }
}

#[test]
fn false_stamps_buy_no_burst() {
    let mut forger = Forger::join();
    let hero = forger.host.cast.hero;
    forger.host.system.grant(hero, Mint).unwrap();
    forger.wait(RATE);
    let request = encode(&Request::Command(hero, forger.activation(hero, Mint)));
    (0..5).for_each(|_| forger.send_bytes(1, &request));
    forger.wait(1);
    assert_eq!(forger.host.value(hero, Vitals::GOLD), 1.0);
}

#[test]
fn a_client_cannot_stall_the_server_s_script() {
    let silence = |_: &mut Forger, _| {};
    let gap = |forger: &mut Forger, _| {
        let piece = Piece { number: forger.pieces + 1, stamp: 0, is_last: true, bytes: vec![0] };
        forger.send_pieces(vec![piece]).unwrap();
    };
    let far_stamp = |forger: &mut Forger, run: RunId| {
        let release = Request::Command(run.actor(), Command::Release(tags::Input::Shot));
        forger.send_bytes(u64::MAX, &encode(&release));
    };
    let wrong_wait = |forger: &mut Forger, run: RunId| {
        forger.send(run.actor(), Claim { index: 1, ..Claim::new(run, TargetData::default()) });
    };
    for stall in [silence, gap, far_stamp, wrong_wait] as [fn(&mut Forger, RunId); 4] {
        let mut forger = Forger::join();
        let (run, hero) = (forger.start(Fireball), forger.host.cast.hero);
        forger.start(Nova);
        for _ in 0..3 * RATE + 1 {
            stall(&mut forger, run);
            forger.wait(1);
        }
        assert_eq!(forger.host.system.runs(hero).count(), 0);
        assert!(forger.host.server.stats(PLAYER).is_some());
    }
}

#[test]
fn a_client_sets_only_accepted_input_and_only_as_the_check_leaves_it() {
    let mut forger = Forger::join();
    let hero = forger.host.cast.hero;
    forger.send_input(hero, Stick(1e9));
    forger.send_input(hero, Stick(f32::NAN));
    forger.send_input(hero, Purse(1000));
    forger.wait(1);
    assert_eq!(forger.host.system.state(hero), Some(&Stick(1.0)));
    assert_eq!(forger.host.system.state::<Purse>(hero), None);
    assert_eq!(forger.stats().refused_commands, 2);
}

#[test]
fn a_client_cannot_raise_a_fault_on_the_server() {
    for error in [TargetError::InvalidNumber, TargetError::Unplaced] {
        let mut forger = Forger::join();
        let (run, cast) = (forger.start(Shot), forger.host.cast);
        forger.send(cast.hero, Claim::new(run, hit(cast.goblin, [f32::NAN; 3])));
        forger.send(cast.hero, Claim { result: Err(error), ..Claim::new(run, true_hit(cast)) });
        // Each step checks for faults.
        forger.wait(2);
        assert_eq!(forger.stats().refused_commands, 1);
        assert!(!forger.host.system.is_running(cast.hero, Shot));
    }
}

#[test]
fn a_client_that_keeps_sending_nonsense_is_dropped() {
    let mut forger = Forger::join();
    (0..63).for_each(|_| forger.send_bytes(0, &[0xff]));
    forger.wait(1);
    assert_eq!(forger.stats().refused_commands, 63);
    forger.send_bytes(0, &[0xff]);
    forger.wait(1);
    let last = std::iter::from_fn(|| forger.host.server.poll_event()).last();
    assert!(matches!(
        last,
        Some(ServerEvent::Left { client: PLAYER, reason: Departure::Misbehaved, .. })
    ));
    assert_eq!(forger.send_pieces(Vec::new()), Err(PacketError::NotConnected));
}

#[test]
fn a_flood_is_cut_off_until_the_next_tick() {
    let mut forger = Forger::join();
    (0..256).for_each(|_| forger.send_pieces(Vec::new()).unwrap());
    assert_eq!(forger.send_pieces(Vec::new()), Err(PacketError::TooFast));
    forger.host.step();
    assert_eq!(forger.send_pieces(Vec::new()), Ok(()));
}
