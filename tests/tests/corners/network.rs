//! A client's commands, and what it shows before the server answers.

use std::time::Duration;

use prowess::Event;
use prowess::net::{ClientId, LinkConditions, Rig, ServerConfig};

use super::*;

fn link() -> LinkConditions {
    LinkConditions::default().round_trip(Duration::from_millis(100), Duration::ZERO)
}

fn play(rig: &mut Rig, count: u32) {
    (0..count).for_each(|_| rig.step());
}

/// A server whose one client has joined, and owns `hero`.
fn serve(system: AbilitySystem, hero: ActorId) -> (Rig, ClientId) {
    let config = ServerConfig::default().with_patience(secs(1.0));
    let mut rig = Rig::new(system, Sandbox::default(), config, 7);
    let player = rig.join(Sandbox::default(), link()).unwrap();
    rig.server.set_owner(&mut rig.system, hero, player).unwrap();
    play(&mut rig, 60);
    (rig, player)
}

#[effect(modifiers = [add(Stats::ARMOUR, -1.0)], cues = [tags::Swing::Hit])]
struct Dent;

#[ability(input = tags::Input::Fire)]
struct Strike {
    victim: ActorId,
}

#[script]
impl Ability for Strike {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply(self.victim, Dent);
        Ok(())
    }
}

#[test]
fn a_predicted_hit_on_another_actor_plays_its_cue_before_the_server_hears_of_it() {
    let (mut system, [hero, victim]) = cast();
    system.grant(hero, Strike { victim }).unwrap();
    let (mut rig, player) = serve(system, hero);
    rig.seat(player).system.press(hero, tags::Input::Fire).unwrap();
    play(&mut rig, 2);
    let mut cues = Vec::new();
    rig.seat(player).system.take_cues(&mut cues);
    assert_eq!(cues.iter().map(|cue| cue.phase).collect::<Vec<_>>(), [CuePhase::Executed]);
    assert_eq!(rig.system.value(victim, Stats::ARMOUR), Ok(5.0));
}

#[test]
fn a_client_is_told_of_its_own_native_input() {
    let (system, [hero]) = cast();
    let (mut rig, player) = serve(system, hero);
    let client = &mut rig.seat(player).system;
    let config = InputConfig::new(tags::Input).native(tags::Swing::Step, tags::Input::Fire);
    client.add_input_config(hero, config).unwrap();
    client.set_action(hero, tags::Swing::Step, 1.0).unwrap();
    let mut events = Vec::new();
    client.take_events(&mut events);
    assert!(matches!(events.last(), Some(Event::NativeInput { tag: tags::Input::Fire, .. })));
}

#[ability(client_starts)]
struct Ask;

#[script]
impl Ability for Ask {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_confirm().await?;
        note(cx, 3);
        Ok(())
    }
}

#[test]
fn a_clients_confirm_of_one_run_reaches_the_server() {
    let (mut system, [hero]) = cast();
    system.grant(hero, Ask).unwrap();
    let (mut rig, player) = serve(system, hero);
    let run = rig.seat(player).system.activate(hero, Ask, &()).unwrap();
    play(&mut rig, 20);
    assert!(notes(&rig.system, hero).is_empty());
    rig.seat(player).system.confirm_run(run).unwrap();
    play(&mut rig, 20);
    assert_eq!(notes(&rig.system, hero), [3]);
}

#[ability(net = NetPolicy::Local)]
struct Menu;

#[script]
impl Ability for Menu {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_confirm().await?;
        Ok(())
    }
}

#[test]
fn a_local_ability_may_wait_longer_than_the_servers_patience() {
    let (mut system, [hero]) = cast();
    system.grant(hero, Menu).unwrap();
    let (mut rig, player) = serve(system, hero);
    rig.seat(player).system.activate(hero, Menu, &()).unwrap();
    play(&mut rig, 90);
    assert!(rig.seat(player).system.is_running(hero, Menu));
}

#[ability(input = tags::Input::Fire, cooldown = ticks(40))]
struct Cannon;

#[script]
impl Ability for Cannon {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        note(cx, cx.system().tick());
        Ok(())
    }
}

/// The server's ticks for a shot and for the end of its cooldown, if the uplink is first down.
fn shot_and_ready(outage: u32) -> (u64, u64) {
    let (mut system, [hero]) = cast();
    system.grant(hero, Cannon).unwrap();
    let (mut rig, player) = serve(system, hero);
    rig.seat(player).up.set_conditions(link().loss(1.0)).unwrap();
    rig.seat(player).system.press(hero, tags::Input::Fire).unwrap();
    play(&mut rig, outage);
    rig.seat(player).up.set_conditions(link()).unwrap();
    play(&mut rig, 25 - outage);
    let is_cooling =
        |system: &AbilitySystem| system.ability(hero, Cannon).unwrap().cooldown().is_some();
    while is_cooling(&rig.system) {
        rig.step();
    }
    (notes(&rig.system, hero)[0], rig.system.tick())
}

#[test]
fn a_late_press_has_its_cooldown_dated_from_when_it_was_made() {
    let (prompt, late) = (shot_and_ready(0), shot_and_ready(10));
    assert!(late.0 > prompt.0);
    assert_eq!(late.1, prompt.1);
}
