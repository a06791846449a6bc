//! Each side's script gets its targets once, whoever produces them.

use prowess::net::ServerConfig;
use prowess::prelude::*;
use prowess::target::{Producer, Rejection, TargetError};

use crate::stage::{Damage, Stage, Vitals, messages, round_trip, tags};

type Aimed = Result<Option<ActorId>, TargetError>;

/// Aims `rounds` times, `delay` ticks after it starts, and deals 10 each time.
#[ability(input = tags::Input::Fire)]
struct Aim {
    confirmation: Confirmation,
    producer: Producer,
    rounds: u32,
    delay: u64,
    timeout: Option<Span>,
}

fn aim(confirmation: Confirmation, producer: Producer) -> Aim {
    let rounds = if confirmation == Confirmation::CustomMulti { 3 } else { 1 };
    Aim { confirmation, producer, rounds, delay: 0, timeout: None }
}

#[script]
impl Ability for Aim {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        if self.delay > 0 {
            cx.wait(ticks(self.delay)).await;
        }
        for _ in 0..self.rounds {
            let mut wait =
                cx.wait_target(LineTrace::new(30.0).produced_by(self.producer), self.confirmation);
            if let Some(timeout) = self.timeout {
                wait = wait.timeout(timeout);
            }
            let targets = wait.await;
            let aimed: Aimed = targets.as_ref().map(TargetData::actor).map_err(|error| *error);
            cx.emit(aimed);
            cx.apply(&targets?, Damage { amount: 10.0 });
        }
        Ok(())
    }
}

const CONFIRMATIONS: [Confirmation; 4] = [
    Confirmation::Instant,
    Confirmation::UserConfirmed,
    Confirmation::Custom,
    Confirmation::CustomMulti,
];

fn every_aim() -> impl Iterator<Item = Aim> {
    CONFIRMATIONS
        .into_iter()
        .flat_map(|kind| [aim(kind, Producer::Client), aim(kind, Producer::Server)])
}

fn confirm(system: &mut AbilitySystem, actor: ActorId, confirmation: Confirmation) {
    let run = system.runs(actor).next().map(|run| run.id());
    match confirmation {
        Confirmation::Instant => {}
        Confirmation::UserConfirmed => system.confirm(actor).unwrap(),
        _ => system.confirm_run(run.unwrap()).unwrap(),
    }
}

fn results(stage: &mut Stage) -> [Vec<Aimed>; 2] {
    [messages(&mut stage.rig.system), messages(stage.client())]
}

#[test]
fn a_remote_client_finishes_every_confirmation_with_either_producer_and_no_correction() {
    for ability in every_aim() {
        let case = format!("{:?} by {:?}", ability.confirmation, ability.producer);
        let mut stage = Stage::with(ability.clone());
        let (hero, goblin) = (stage.hero, stage.goblin);
        stage.tap();
        for _ in 0..ability.rounds {
            stage.run(5);
            confirm(stage.client(), hero, ability.confirmation);
        }
        stage.run(60);
        let expected = vec![Ok(Some(goblin)); ability.rounds as usize];
        assert_eq!(results(&mut stage), [expected.clone(), expected], "{case}");
        assert_eq!(
            stage.values(goblin, Vitals::HEALTH),
            [100.0 - 10.0 * ability.rounds as f32; 2],
            "{case}"
        );
        assert!(
            !stage.rig.system.is_running(hero, Aim) && !stage.client().is_running(hero, Aim),
            "{case}"
        );
        assert_eq!(stage.corrections(), 0, "{case}");
    }
}

#[test]
fn a_host_and_an_ai_produce_their_own_targets_whoever_the_producer_is() {
    for (controller, ability) in [Controller::LocalPlayer, Controller::Bot]
        .into_iter()
        .flat_map(|who| every_aim().map(move |aim| (who, aim)))
    {
        let case = format!("{controller:?}: {:?} by {:?}", ability.confirmation, ability.producer);
        let mut stage = Stage::new(ServerConfig::default(), round_trip(200));
        let (hero, goblin) = (stage.hero, stage.goblin);
        stage.rig.system.set_controller(goblin, controller).unwrap();
        stage.rig.system.grant(goblin, ability.clone()).unwrap();
        stage.rig.system.press(goblin, tags::Input::Fire).unwrap();
        for _ in 0..ability.rounds {
            stage.run(5);
            confirm(&mut stage.rig.system, goblin, ability.confirmation);
        }
        stage.run(60);
        assert_eq!(
            results(&mut stage),
            [vec![Ok(Some(hero)); ability.rounds as usize], vec![]],
            "{case}"
        );
        assert_eq!(
            stage.values(hero, Vitals::HEALTH),
            [100.0 - 10.0 * ability.rounds as f32; 2],
            "{case}"
        );
    }
}

#[test]
fn the_producer_decides_whose_world_counts() {
    for (producer, health) in [(Producer::Client, 90.0), (Producer::Server, 100.0)] {
        let mut stage = Stage::with(aim(Confirmation::Instant, producer));
        stage.rig.game.aim(stage.hero, [0.0, 0.0, 1.0]);
        stage.tap();
        stage.run(60);
        assert_eq!(stage.values(stage.goblin, Vitals::HEALTH), [health; 2]);
    }
}

#[test]
fn a_cancel_reaches_both_scripts() {
    for producer in [Producer::Client, Producer::Server] {
        let mut stage = Stage::with(aim(Confirmation::UserConfirmed, producer));
        let hero = stage.hero;
        stage.tap();
        stage.run(5);
        stage.client().cancel_targeting(hero).unwrap();
        stage.run(60);
        assert_eq!(results(&mut stage), [[Err(TargetError::Cancelled)]; 2]);
        assert_eq!(stage.corrections(), 0);
    }
}

#[test]
fn the_server_rejects_a_hit_through_a_wall_that_only_it_has() {
    let mut stage = Stage::with(aim(Confirmation::Instant, Producer::Client));
    stage.rig.game.add_wall([4.0, -5.0, -5.0], [5.0, 5.0, 5.0]);
    stage.tap();
    stage.run(60);
    let rejected = Err(TargetError::Rejected(Rejection::OutOfSight));
    assert_eq!(results(&mut stage), [[rejected], [Ok(Some(stage.goblin))]]);
    assert_eq!(stage.values(stage.goblin, Vitals::HEALTH), [100.0; 2]);
}

#[test]
fn a_wait_times_out_on_both_sides_by_its_own_timeout_or_the_servers_patience() {
    for (timeout, patience) in [(Some(secs(1.0)), secs(30.0)), (None, secs(1.0))] {
        let mut stage =
            Stage::new(ServerConfig::default().with_patience(patience), round_trip(200));
        let ability = Aim { timeout, ..aim(Confirmation::UserConfirmed, Producer::Client) };
        stage.rig.system.grant(stage.hero, ability).unwrap();
        stage.run(90);
        stage.tap();
        stage.run(55);
        assert_eq!(results(&mut stage), [[]; 2]);
        stage.run(45);
        assert_eq!(results(&mut stage), [[Err(TargetError::TimedOut)]; 2]);
        assert_eq!(stage.corrections(), 0);
    }
}

#[test]
fn data_that_comes_before_its_wait_is_kept_in_order_and_used_once() {
    let mut stage =
        Stage::with(Aim { delay: 10, ..aim(Confirmation::CustomMulti, Producer::Client) });
    let (hero, goblin) = (stage.hero, stage.goblin);
    // The press is lost until all three results can come with it, ten ticks before the first wait.
    stage.set_uplink(round_trip(200).loss(1.0));
    stage.tap();
    stage.run(11);
    for way in [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0], [1.0, 0.0, 0.0]] {
        stage.rig.seat(stage.player).game.aim(hero, way);
        confirm(stage.client(), hero, Confirmation::CustomMulti);
        stage.run(1);
    }
    stage.rig.seat(stage.player).game.aim(hero, [0.0, 1.0, 0.0]);
    stage.set_uplink(round_trip(200));
    stage.run(90);
    assert_eq!(results(&mut stage), [[Ok(Some(goblin)), Ok(None), Ok(Some(goblin))]; 2]);
    assert_eq!(stage.values(goblin, Vitals::HEALTH), [80.0; 2]);
}

#[test]
fn a_replay_uses_the_recorded_result_rather_than_aim_again() {
    let mut stage = Stage::with(aim(Confirmation::Instant, Producer::Client));
    let (hero, goblin) = (stage.hero, stage.goblin);
    stage.tap();
    stage.run(1);
    stage.rig.seat(stage.player).game.aim(hero, [0.0, 1.0, 0.0]);
    stage.rig.system.add_tag(hero, tags::Status::Flying).unwrap();
    stage.run(60);
    assert_eq!(stage.corrections(), 1);
    assert_eq!(results(&mut stage), [[Ok(Some(goblin))]; 2]);
}

#[test]
fn a_run_that_the_server_starts_still_gets_the_clients_targets() {
    let mut stage = Stage::with(aim(Confirmation::Instant, Producer::Client));
    stage.rig.system.activate(stage.hero, Aim, &stage.rig.game).unwrap();
    stage.run(60);
    assert_eq!(results(&mut stage), [[Ok(Some(stage.goblin))]; 2]);
}

#[test]
fn an_actor_with_no_client_targets_on_time_after_a_long_wait() {
    let mut stage = Stage::new(ServerConfig::default(), round_trip(200));
    let (hero, goblin) = (stage.hero, stage.goblin);
    stage
        .rig
        .system
        .grant(goblin, Aim { delay: 300, ..aim(Confirmation::Instant, Producer::Client) })
        .unwrap();
    stage.rig.system.activate(goblin, Aim, &stage.rig.game).unwrap();
    let mut standalone = AbilitySystem::new(60);
    let ids = [standalone.spawn(), standalone.spawn()];
    assert_eq!(ids, [hero, goblin]);
    standalone.add_attributes(hero, Vitals::default()).unwrap();
    standalone
        .grant(goblin, Aim { delay: 300, ..aim(Confirmation::Instant, Producer::Client) })
        .unwrap();
    standalone.activate(goblin, Aim, &stage.rig.game).unwrap();
    for (ticks, health) in [(299, 100.0), (1, 90.0)] {
        stage.run(ticks);
        (0..ticks).for_each(|_| standalone.step(&stage.rig.game));
        assert_eq!(
            [&stage.rig.system, &standalone].map(|system| system.value(hero, Vitals::HEALTH)),
            [Ok(health); 2]
        );
    }
}

#[ability(input = tags::Input::Fire)]
struct Charge;

#[script]
impl Ability for Charge {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let charged = cx.wait(secs(2.0));
        let aim = cx.wait_target(LineTrace::new(30.0), Confirmation::Custom);
        let targets = aim.confirm_when(charged).await?;
        cx.apply(&targets, Damage { amount: 10.0 });
        Ok(())
    }
}

#[test]
fn a_client_cannot_cut_a_charge_short_by_confirming_early() {
    let mut stage = Stage::with(Charge);
    let (hero, goblin) = (stage.hero, stage.goblin);
    stage.tap();
    stage.run(2);
    confirm(stage.client(), hero, Confirmation::Custom);
    stage.run(115);
    assert_eq!(stage.values(goblin, Vitals::HEALTH), [100.0; 2]);
    stage.run(60);
    assert_eq!(stage.values(goblin, Vitals::HEALTH), [90.0; 2]);
}
