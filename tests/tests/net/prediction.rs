//! The owner acts at once, and the server has the last word.

use prowess::Event;
use prowess::net::{ClientEvent, ServerConfig};
use prowess::prelude::*;

use crate::stage::{Burn, Damage, Stage, Vitals, events, messages, phases, round_trip, tags};

#[ability(
    input = tags::Input::Fire,
    grants = [tags::Status::Casting],
    blocked_by = [tags::Status::Stunned],
    cost = [spend(Vitals::MANA, 30.0)],
    cooldown = secs(5.0),
)]
struct Cast;

#[script]
impl Ability for Cast {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.cue(tags::Fx::Spark);
        cx.emit("cast");
        cx.wait(secs(2.0)).await;
        Ok(())
    }
}

fn verdicts(stage: &mut Stage) -> Vec<Result<(), Refusal>> {
    let verdict = |event| match event {
        ClientEvent::Confirmed { .. } => Some(Ok(())),
        ClientEvent::Rejected { refusal, .. } => Some(Err(refusal)),
        _ => None,
    };
    stage.client_events().into_iter().filter_map(verdict).collect()
}

#[test]
fn a_cast_is_instant_on_the_client_and_confirmed_under_its_key() {
    let mut stage = Stage::with(Cast);
    let hero = stage.hero;
    let predicted = stage.client().activate(hero, Cast, &()).unwrap();
    assert_eq!(stage.values(hero, Vitals::MANA), [100.0, 70.0]);
    stage.run(60);
    assert_eq!(stage.values(hero, Vitals::MANA), [70.0; 2]);
    assert_eq!(stage.rig.system.runs(hero).next().unwrap().id(), predicted);
    let is_it = |event: &&ClientEvent| matches!(event, ClientEvent::Confirmed { run, .. } if *run == predicted);
    assert_eq!(stage.client_events().iter().filter(is_it).count(), 1);
    assert_eq!(stage.corrections(), 0);
}

#[test]
fn a_refused_cast_is_undone_whole_with_the_servers_reason_and_its_cue_retracted() {
    let mut stage = Stage::with(Cast);
    let hero = stage.hero;
    stage.tap();
    stage.run(1);
    assert_eq!(stage.has_tag(tags::Status::Casting), [false, true]);
    stage.rig.system.add_tag(hero, tags::Status::Stunned).unwrap();
    stage.run(90);
    assert_eq!(stage.values(hero, Vitals::MANA), [100.0; 2]);
    assert_eq!(stage.has_tag(tags::Status::Casting), [false; 2]);
    assert!(stage.client().ability(hero, Cast).unwrap().cooldown().is_none());
    assert_eq!(stage.client().runs(hero).count(), 0);
    assert_eq!(verdicts(&mut stage), [Err(Refusal::BlockedByTag(tags::Status::Stunned))]);
    assert_eq!(phases(stage.client()), [CuePhase::Executed, CuePhase::Retracted]);

    stage.rig.system.remove_tag(hero, tags::Status::Stunned).unwrap();
    stage.run(30);
    stage.tap();
    stage.run(60);
    assert_eq!(verdicts(&mut stage), [Ok(())]);
    assert_eq!(phases(stage.client()), [CuePhase::Executed]);
    assert_eq!(messages::<&str>(stage.client()).len(), 2);
}

#[test]
fn a_replay_repeats_no_event_cue_or_message() {
    let mut stage = Stage::with(Cast);
    stage.tap();
    for _ in 0..5 {
        stage.rig.system.apply(stage.hero, Damage { amount: 1.0 }).unwrap();
        stage.run(3);
    }
    stage.run(180);
    assert_eq!(stage.corrections(), 5);
    assert_eq!(phases(stage.client()), [CuePhase::Executed]);
    assert_eq!(messages::<&str>(stage.client()), ["cast"]);
    let events = events(stage.client());
    assert_eq!(
        events.iter().filter(|event| matches!(event, Event::AbilityStarted { .. })).count(),
        1
    );
    assert_eq!(
        events.iter().filter(|event| matches!(event, Event::AbilityEnded { .. })).count(),
        1
    );
    let healths = events.iter().filter_map(|event| match *event {
        Event::AttributeChanged { attribute, new, .. } if attribute == Vitals::HEALTH => Some(new),
        _ => None,
    });
    assert_eq!(healths.collect::<Vec<_>>(), [99.0, 98.0, 97.0, 96.0, 95.0]);
}

#[ability(input = tags::Input::Fire, grants = [tags::Status::Flying])]
struct Dive {
    victim: ActorId,
}

#[script]
impl Ability for Dive {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(1.0)).await;
        cx.apply(self.victim, Damage { amount: 40.0 });
        Ok(())
    }
}

#[test]
fn a_start_that_comes_late_still_runs_to_its_end_on_the_server() {
    let mut stage = Stage::new(ServerConfig::default(), round_trip(160));
    stage.rig.system.grant(stage.hero, Dive { victim: stage.goblin }).unwrap();
    stage.run(90);
    stage.set_uplink(round_trip(240));
    stage.tap();
    stage.run(6);
    stage.set_uplink(round_trip(160));
    stage.run(120);
    assert_eq!(stage.values(stage.goblin, Vitals::HEALTH), [60.0; 2]);
    assert_eq!(stage.has_tag(tags::Status::Flying), [false; 2]);
}

#[ability(input = tags::Input::Fire, cooldown = millis(500))]
struct Zap;

#[script]
impl Ability for Zap {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.emit("zap");
        Ok(())
    }
}

#[test]
fn lag_does_not_lengthen_a_cooldown() {
    for millis in [0, 200] {
        let mut stage = Stage::new(ServerConfig::default(), round_trip(millis));
        let hero = stage.hero;
        stage.rig.system.grant(hero, Zap).unwrap();
        stage.run(90);
        for _ in 0..600 {
            stage.client().activate(hero, Zap, &()).ok();
            stage.run(1);
        }
        stage.run(30);
        assert_eq!(messages::<&str>(&mut stage.rig.system).len(), 20, "at {millis} ms");
    }
}

#[ability(input = tags::Input::Fire, cost = [spend(Vitals::MANA, 1.0)], manual_commit)]
struct Sprint;

#[script]
impl Ability for Sprint {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        while let Either::First(()) = cx.every(millis(100)).or(cx.wait_release()).await {
            cx.commit()?;
        }
        Ok(())
    }
}

#[test]
fn a_host_and_a_client_pay_alike_for_a_held_sprint() {
    let mut stage = Stage::with(Sprint);
    let (hero, host) = (stage.hero, stage.goblin);
    stage.rig.system.set_controller(host, Controller::LocalPlayer).unwrap();
    stage.rig.system.grant(host, Sprint).unwrap();
    stage.client().press(hero, tags::Input::Fire).unwrap();
    stage.rig.system.press(host, tags::Input::Fire).unwrap();
    stage.run(301);
    stage.client().release(hero, tags::Input::Fire).unwrap();
    stage.rig.system.release(host, tags::Input::Fire).unwrap();
    stage.run(60);
    assert_eq!(stage.values(hero, Vitals::MANA), [50.0; 2]);
    assert_eq!(stage.rig.system.value(host, Vitals::MANA), Ok(50.0));
    assert_eq!(stage.corrections(), 0);
}

#[test]
fn a_disconnect_releases_held_input() {
    let mut stage = Stage::with(Sprint);
    let hero = stage.hero;
    stage.client().press(hero, tags::Input::Fire).unwrap();
    stage.run(30);
    assert!(stage.rig.system.is_running(hero, Sprint));
    stage.rig.server.disconnect(&mut stage.rig.system, stage.player);
    stage.run(1);
    assert!(!stage.rig.system.is_running(hero, Sprint));
}

#[test]
fn input_configs_stay_on_the_client_and_their_presses_are_predicted() {
    let mut stage = Stage::with(Cast);
    let hero = stage.hero;
    let config = InputConfig::new(tags::Input).ability(tags::Input::Key, tags::Input::Fire);
    stage.client().add_input_config(hero, config).unwrap();
    stage.client().set_action(hero, tags::Input::Key, true).unwrap();
    stage.run(60);
    assert_eq!(stage.has_tag(tags::Status::Casting), [true; 2]);
    assert_eq!(
        (stage.client().input_configs(hero).len(), stage.rig.system.input_configs(hero).len()),
        (1, 0)
    );
    assert_eq!(stage.corrections(), 0);
}

#[ability(input = tags::Input::Fire, grants = [tags::Status::Casting], only_server_cancels)]
struct Channel;

#[script]
impl Ability for Channel {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(secs(3.0)).await;
        Ok(())
    }
}

#[test]
fn a_client_cannot_cancel_what_only_the_server_may() {
    let mut stage = Stage::with(Channel);
    let hero = stage.hero;
    stage.tap();
    stage.run(60);
    assert_eq!(stage.client().cancel(hero, Channel), 0);
    stage.run(119);
    assert_eq!(stage.has_tag(tags::Status::Casting), [true; 2]);
    stage.run(20);
    assert_eq!(stage.has_tag(tags::Status::Casting), [false; 2]);
}

#[test]
fn a_clients_cancel_is_predicted_and_ends_the_servers_run() {
    let mut stage = Stage::with(Cast);
    let hero = stage.hero;
    stage.tap();
    stage.run(30);
    assert_eq!(stage.client().cancel(hero, Cast), 1);
    assert_eq!(stage.has_tag(tags::Status::Casting), [true, false]);
    stage.run(30);
    assert_eq!(stage.has_tag(tags::Status::Casting), [false; 2]);
    assert_eq!(stage.corrections(), 0);
}

#[ability(input = tags::Input::Fire)]
struct Immolate;

#[script]
impl Ability for Immolate {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let burn = cx.apply_to_self(Burn).ok_or(Abort::Failed)?;
        cx.wait(secs(2.5)).await;
        cx.remove_effect(burn);
        cx.activate(Zap)?;
        Ok(())
    }
}

#[test]
fn periods_removals_and_chained_abilities_are_predicted() {
    let mut stage = Stage::with(Immolate);
    let hero = stage.hero;
    stage.rig.system.grant(hero, Grant::new(Zap).with_input(None)).unwrap();
    stage.run(30);
    let corrections = stage.corrections();
    stage.tap();
    stage.run(62);
    assert_eq!(stage.values(hero, Vitals::HEALTH), [100.0, 95.0]);
    stage.run(90);
    assert_eq!(stage.has_tag(tags::Status::Burning), [true, false]);
    assert_eq!(messages::<&str>(stage.client()), ["zap"]);
    stage.run(60);
    assert_eq!(stage.values(hero, Vitals::HEALTH), [90.0; 2]);
    assert_eq!(stage.corrections(), corrections);
}

#[ability(input = tags::Input::Fire, net = NetPolicy::Server, cooldown = secs(5.0))]
struct Loot;

#[ability(input = tags::Input::Fire, net = NetPolicy::Local, grants = [tags::Status::Casting])]
struct Zoom;

#[ability(input = tags::Input::Fire, only_server_starts)]
struct Knockback;

macro_rules! announces {
    ($($ability:ident),*) => {$(
        #[script]
        impl Ability for $ability {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                cx.emit("began");
                cx.wait(secs(1.0)).await;
                cx.emit("ended");
                Ok(())
            }
        }
    )*};
}

announces!(Loot, Zoom, Knockback);

fn said(stage: &mut Stage) -> [Vec<&'static str>; 2] {
    [messages(&mut stage.rig.system), messages(stage.client())]
}

#[test]
fn a_server_ability_runs_only_there_and_its_refusal_reaches_the_client() {
    let mut stage = Stage::with(Loot);
    let hero = stage.hero;
    stage.client().activate(hero, Loot, &()).unwrap();
    stage.run(120);
    assert_eq!(said(&mut stage), [vec!["began", "ended"], vec![]]);
    stage.tap();
    stage.run(60);
    let is_refusal = |event: &&Event| {
        matches!(event, Event::AbilityRefused { refusal: Refusal::OnCooldown { .. }, .. })
    };
    assert_eq!(events(stage.client()).iter().filter(is_refusal).count(), 1);
}

#[test]
fn a_local_ability_runs_only_on_the_client_and_outlives_a_correction() {
    let mut stage = Stage::with(Zoom);
    stage.tap();
    stage.run(30);
    assert_eq!(stage.corrections(), 0);
    stage.rig.system.apply(stage.hero, Damage { amount: 1.0 }).unwrap();
    stage.run(20);
    assert_eq!((stage.corrections(), stage.has_tag(tags::Status::Casting)), (1, [false, true]));
    stage.run(60);
    assert_eq!(said(&mut stage), [vec![], vec!["began", "ended"]]);
    assert_eq!(stage.has_tag(tags::Status::Casting), [false; 2]);
}

#[test]
fn what_only_the_server_starts_ignores_the_client_but_is_predicted_once_started() {
    let mut stage = Stage::with(Knockback);
    let hero = stage.hero;
    stage.tap();
    assert_eq!(stage.client().activate(hero, Knockback, &()), Err(Refusal::Network));
    stage.run(60);
    assert_eq!(said(&mut stage), [[""; 0]; 2]);
    stage.rig.system.activate(hero, Knockback, &()).unwrap();
    stage.run(90);
    assert_eq!(said(&mut stage), [vec!["began", "ended"], vec!["ended"]]);
}

#[game_data]
#[derive(Copy, PartialEq)]
struct Stick(f32);

#[game_data]
#[derive(Default)]
struct Place(f32);

#[effect(modifiers = [multiply(Vitals::SPEED, 0.5)], duration = secs(0.5))]
struct Slow;

#[ability(input = tags::Input::Fire)]
struct Brace;

#[script]
impl Ability for Brace {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply_to_self(Slow);
        Ok(())
    }
}

#[test]
fn the_games_own_input_and_movement_are_predicted_through_a_slow() {
    let mut stage = Stage::with(Brace);
    let hero = stage.hero;
    stage.rig.server.accept_input::<Stick>(|stick| stick.0.abs() <= 1.0);
    let mut places = Vec::new();
    for frame in 0..180 {
        stage.client().set_input(hero, Stick(if frame < 120 { 1.0 } else { 0.0 })).unwrap();
        if frame == 30 {
            stage.tap();
        }
        stage.rig.step_with(|machine| {
            let stick = machine.system.state::<Stick>(hero).map_or(0.0, |stick| stick.0);
            if stick != 0.0 {
                let speed = machine.system.value(hero, Vitals::SPEED).unwrap();
                machine.system.state_mut::<Place>(hero).unwrap().0 += stick * speed;
            }
        });
        places.push(stage.client().state::<Place>(hero).map_or(0.0, |place| place.0));
    }
    assert!(places.is_sorted());
    assert_eq!(stage.rig.system.state::<Place>(hero).unwrap().0, 90.0 * 6.0 + 30.0 * 3.0);
    assert_eq!(places.last(), Some(&630.0));
    assert_eq!(stage.corrections(), 0);
}
