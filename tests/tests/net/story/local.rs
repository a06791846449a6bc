//! Local abilities hear what the server does, and are never rolled back.

use prowess::Event;
use prowess::prelude::*;

use super::{Story, Twins, scripted};
use crate::stage::{Burn, Damage, Vitals, events, messages, tags};

#[effect(duration = secs(5.0), grants = [tags::Status::Stunned], modifiers = [add(Vitals::HEALTH, -90.0)])]
struct Concussion;

#[effect(duration = ticks(2), grants = [tags::Status::Stunned])]
struct Jolt;

macro_rules! local {
    ($name:ident($($argument:tt)*), |$cx:ident| $wait:expr) => {
        scripted!($name(net = NetPolicy::Local, $($argument)*), |$cx| {
            $wait.await;
            $cx.emit(stringify!($name));
            Ok(())
        });
    };
}

local!(Peer(activation = Activation::OnSpawn, cancelled_by = [tags::Status::Stunned]), |cx| {
    cx.wait(secs(60.0))
});
local!(Stars(triggers = [StartOn::TagAdded(tags::Status::Stunned)]), |cx| cx.wait(ticks(1)));
local!(Haze(triggers = [StartOn::TagPresent(tags::Status::Stunned)]), |cx| cx.wait(secs(60.0)));
local!(Blur(activation = Activation::OnSpawn), |cx| cx.wait_tag(tags::Status::Stunned));
local!(Shake(activation = Activation::OnSpawn), |cx| cx.wait_change(Vitals::HEALTH));
local!(Ouch(activation = Activation::OnSpawn), |cx| cx.wait_effect_received());
local!(Heartbeat(activation = Activation::OnSpawn), |cx| {
    cx.wait_value(Vitals::HEALTH, Threshold::Below(20.0))
});

#[test]
fn local_abilities_hear_the_servers_tags_effects_and_values() {
    let mut twins = Twins::with([
        Peer.into(),
        Stars.into(),
        Haze.into(),
        Blur.into(),
        Shake.into(),
        Ouch.into(),
        Heartbeat.into(),
    ]);
    assert_eq!(twins.story().starts, 5);
    twins.on_server(|system, hero| system.apply(hero, Concussion).unwrap());
    twins.run(60);
    assert_eq!(twins.story().said, ["Blur", "Heartbeat", "Ouch", "Shake", "Stars"]);
    twins.run(300);
    assert_eq!(twins.story().ends, ["Haze Cancelled"]);
    assert!(messages::<&str>(&mut twins.stage.rig.system).is_empty());
}

#[test]
fn a_tag_that_is_gone_before_the_client_hears_of_it_is_still_heard_once() {
    for delay in 0..3 {
        let mut twins = Twins::with([Peer.into(), Stars.into(), Blur.into()]);
        twins.run(delay);
        twins.on_server(|system, hero| system.apply(hero, Jolt).unwrap());
        twins.run(60);
        let story = twins.story();
        assert_eq!(story.said, ["Blur", "Stars"]);
        assert!(story.ends.contains(&"Peer Cancelled".to_owned()));
    }
}

scripted!(Reel(input = tags::Input::Fire), |cx| {
    cx.apply_to_self(Jolt);
    Ok(())
});

#[test]
fn a_predicted_tag_triggers_a_local_ability_once_however_often_it_is_replayed() {
    let mut twins = Twins::with([Reel.into(), Stars.into()]);
    twins.on_client(|system, hero| system.activate(hero, Reel, &()).unwrap());
    for _ in 0..8 {
        twins.on_server(|system, hero| system.apply(hero, Damage { amount: 1.0 }).unwrap());
        twins.run(3);
    }
    twins.run(60);
    assert_eq!(twins.story().said, ["Stars"]);
}

#[ability(net = NetPolicy::Local, activation = Activation::OnSpawn)]
struct Nameplate {
    of: ActorId,
}

#[script]
impl Ability for Nameplate {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        while cx.wait_change(Vitals::HEALTH).on(self.of).await.is_ok() {
            cx.emit("hurt");
        }
        cx.emit("gone");
        Ok(())
    }
}

#[test]
fn a_local_ability_watches_another_actor_through_corrections() {
    let mut twins = Twins::with([]);
    let goblin = twins.stage.goblin;
    twins.on_server(|system, hero| system.grant(hero, Nameplate { of: goblin }).unwrap());
    for _ in 0..3 {
        twins.run(30);
        for victim in [goblin, twins.hero] {
            twins.on_server(|system, _| system.apply(victim, Damage { amount: 1.0 }).unwrap());
        }
    }
    twins.run(30);
    twins.on_server(|system, _| system.despawn(goblin).unwrap());
    twins.run(30);
    assert_eq!(twins.story().said, ["gone", "hurt", "hurt", "hurt"]);
}

const WAVE: Timeline = Timeline::new(tags::Fx::Spark, secs(1.0), &[]);

scripted!(
    Salute(
        net = NetPolicy::Local,
        input = tags::Input::Fire,
        input_buffer = secs(1.0),
        grants = [tags::Status::Casting],
        cooldown = secs(1.5),
        shared_cooldowns = [shared(tags::Status::Flying, secs(1.5))],
    ),
    |cx| {
        let playback = cx.play(WAVE);
        playback.finished().await?;
        cx.emit("waved");
        Ok(())
    }
);

#[test]
fn a_local_abilitys_timeline_cooldowns_and_buffered_press_outlive_corrections_and_cause_none() {
    for is_hit in [false, true] {
        let mut twins = Twins::with([Salute.into()]);
        for tick in 0..200 {
            if tick == 0 || tick == 50 {
                twins.on_client(|system, hero| system.press(hero, tags::Input::Fire).unwrap());
                twins.on_client(|system, hero| system.release(hero, tags::Input::Fire).unwrap());
            }
            if is_hit && tick % 5 == 0 {
                twins.on_server(|system, hero| system.apply(hero, Damage { amount: 1.0 }).unwrap());
            }
            twins.run(1);
            let (hero, offline) = (twins.hero, &twins.offline);
            for tag in [tags::Status::Casting, tags::Status::Flying] {
                assert_eq!(twins.stage.has_tag(tag), [false, offline.has_tag(hero, tag)], "{tick}");
            }
        }
        assert_eq!(twins.story().said, ["waved"; 2]);
        assert_eq!(twins.stage.corrections() > 0, is_hit);
    }
}

#[test]
fn a_respawn_ends_and_starts_local_abilities() {
    let mut twins = Twins::with([Peer.into()]);
    twins.story();
    twins.on_server(|system, hero| system.respawn(hero).unwrap());
    twins.run(60);
    let ends = vec!["Peer Cancelled".to_owned()];
    assert_eq!(twins.story(), Story { starts: 1, ends, said: vec![] });
}

local!(Gaze(activation = Activation::OnSpawn, tags = [tags::Fx::Flames]), |cx| cx.wait(secs(60.0)));
scripted!(
    Blink(input = tags::Input::Fire, net = NetPolicy::Server, cancels = [tags::Fx::Flames]),
    |_cx| { Ok(()) }
);

#[test]
fn an_ability_that_starts_on_the_server_cancels_local_ones() {
    let mut twins = Twins::with([Gaze.into(), Blink.into()]);
    twins.on_client(|system, hero| system.activate(hero, Blink, &()).unwrap());
    twins.run(60);
    assert_eq!(twins.story().ends, ["Blink Finished", "Gaze Cancelled"]);
}

#[test]
fn local_abilities_move_with_the_control_of_their_actor() {
    let mut twins = Twins::with([Gaze.into(), Haze.into()]);
    let (hero, stage) = (twins.hero, &mut twins.stage);
    stage.rig.system.add_tag(hero, tags::Status::Stunned).unwrap();
    for owner in [None, Some(stage.player), None] {
        stage.rig.server.set_owner(&mut stage.rig.system, hero, owner).unwrap();
        stage.run(60);
        let running = [stage.rig.system.runs(hero).count(), stage.client().runs(hero).count()];
        assert_eq!(running, if owner.is_some() { [0, 2] } else { [2, 0] });
    }
    let is_refusal = |event: &Event| matches!(event, Event::AbilityRefused { .. });
    assert!(!events(&mut stage.rig.system).iter().any(is_refusal));
}

local!(Recoil(triggers = [StartOn::Event(tags::Fx::Spark)]), |cx| cx.wait(ticks(1)));
local!(Alert(activation = Activation::OnSpawn), |cx| cx.wait_event(tags::Fx::Spark));

#[test]
fn local_abilities_hear_the_servers_gameplay_events() {
    let mut twins = Twins::with([Recoil.into(), Alert.into()]);
    for _ in 0..2 {
        twins.on_server(|system, hero| system.send_event(hero, tags::Fx::Spark).unwrap());
        twins.run(30);
    }
    assert_eq!(twins.story().said, ["Alert", "Recoil", "Recoil"]);
}

scripted!(Vignette(net = NetPolicy::Local, activation = Activation::OnSpawn), |cx| {
    loop {
        cx.wait_effect_received().or_periodic().await;
        cx.emit("received");
    }
});
scripted!(HitMarker(net = NetPolicy::Local, activation = Activation::OnSpawn), |cx| {
    loop {
        cx.wait_effect_dealt().await;
        cx.emit("dealt");
    }
});

#[ability(client_starts)]
struct Backfire {
    victim: ActorId,
}

#[script]
impl Ability for Backfire {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.apply(&[self.victim, cx.actor()], Damage { amount: 1.0 });
        Ok(())
    }
}

#[test]
fn a_local_wait_hears_each_hit_once_whether_or_not_it_was_predicted() {
    let mut twins = Twins::with([Vignette.into(), HitMarker.into()]);
    let victim = twins.stage.goblin;
    twins.on_server(|system, hero| system.grant(hero, Backfire { victim }).unwrap());
    twins.on_server(|system, hero| system.apply(hero, Damage { amount: 1.0 }).unwrap());
    twins.run(30);
    assert_eq!(twins.story().said, ["received"]);
    twins.on_client(|system, hero| system.activate(hero, Backfire, &()).unwrap());
    twins.run(60);
    assert_eq!(twins.story().said, ["dealt", "dealt", "received"]);
    twins.on_server(|system, hero| system.apply(hero, Burn).unwrap());
    twins.run(240);
    assert_eq!(twins.story().said, ["received"; 4]);
}

#[test]
fn a_local_timeline_that_outlived_a_correction_is_stopped_with_its_run() {
    let mut twins = Twins::with([Salute.into()]);
    let (hero, stage) = (twins.hero, &mut twins.stage);
    stage.tap();
    stage.rig.system.apply(hero, Damage { amount: 1.0 }).unwrap();
    stage.run(30);
    assert!(stage.client().timeline(hero).is_some());
    stage.client().cancel(hero, Salute);
    stage.run(5);
    assert!(stage.client().timeline(hero).is_none());
    let is_stop = |event: &Event| matches!(event, Event::TimelineStopped { .. });
    assert_eq!(events(stage.client()).into_iter().filter(is_stop).count(), 1);
}
