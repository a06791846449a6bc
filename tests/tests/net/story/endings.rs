//! Every start has one end, and `end` is heard once.

use prowess::net::ClientEvent;
use prowess::prelude::*;

use super::{Story, Twins, scripted};
use crate::stage::{Damage, phases, tags};

macro_rules! scopes {
    ($($name:ident: $net:expr),*) => {$(
        #[ability(input = tags::Input::Fire, net = $net, blocked_by = [tags::Status::Stunned])]
        struct $name;

        #[script]
        impl Ability for $name {
            async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
                cx.emit("in");
                cx.hold_cue(tags::Fx::Flames);
                for _ in 0..120 {
                    cx.wait(ticks(1)).await;
                    cx.emit(());
                }
                Ok(())
            }

            fn end(&mut self, cx: &mut RunContext<'_>, reason: EndReason) {
                cx.emit("out");
                cx.emit(reason);
            }
        }
    )*};
}

scopes!(LocalScope: NetPolicy::Local, Scope: NetPolicy::Predicted, ServerScope: NetPolicy::Server);

/// A scope that the client has just raised.
fn scoped(grant: Grant) -> Twins {
    let mut twins = Twins::with([grant.clone()]);
    twins.on_client(|system, hero| system.activate(hero, grant.ability(), &()).unwrap());
    twins
}

fn reasons(system: &mut AbilitySystem) -> Vec<EndReason> {
    crate::stage::messages(system)
}

#[track_caller]
fn assert_cue_went_off(system: &mut AbilitySystem) {
    let mut phases = phases(system);
    phases.retain(|phase| matches!(phase, CuePhase::Active | CuePhase::Removed));
    assert_eq!(phases, [CuePhase::Active, CuePhase::Removed]);
}

type Act = fn(&mut AbilitySystem, ActorId);

const ENDINGS: [(Act, EndReason); 6] = [
    (|_, _| {}, EndReason::Finished),
    (|system, hero| system.despawn(hero).unwrap(), EndReason::Despawned),
    (|system, hero| system.detach(hero).unwrap(), EndReason::Cancelled),
    (|system, hero| system.respawn(hero).unwrap(), EndReason::Cancelled),
    (revoke, EndReason::Revoked),
    (|system, hero| _ = system.apply(hero, Damage { amount: 1.0 }), EndReason::Finished),
];

fn revoke(system: &mut AbilitySystem, hero: ActorId) {
    let grant = system.abilities(hero).next().unwrap().id();
    system.revoke(grant).unwrap();
}

#[test]
fn a_run_that_the_server_ends_has_the_same_end_as_offline() {
    for grant in [Grant::new(LocalScope), Grant::new(Scope)] {
        for (end, reason) in ENDINGS {
            let mut twins = scoped(grant.clone());
            twins.run(30);
            twins.on_server(end);
            twins.run(150);
            let ends = vec![format!("{} {reason:?}", grant.ability())];
            assert_eq!(twins.story(), Story { starts: 1, ends, said: vec!["in", "out"] });
            assert_eq!(reasons(twins.stage.client()), [reason]);
            assert_cue_went_off(twins.stage.client());
        }
    }
}

#[test]
fn an_owner_hears_the_start_and_the_end_of_a_server_ability_that_it_may_ask_for() {
    for (end, reason) in ENDINGS {
        let mut twins = scoped(ServerScope.into());
        twins.run(30);
        twins.on_server(end);
        twins.run(150);
        let ends = vec![format!("ServerScope {reason:?}")];
        assert_eq!(Story::of(twins.stage.client()), Story { starts: 1, ends, said: vec![] });
        assert_cue_went_off(twins.stage.client());
    }
}

scripted!(Intrigue(net = NetPolicy::Server), |cx| {
    cx.wait(ticks(20)).await;
    Err(Abort::Failed)
});

#[test]
fn an_owner_hears_nothing_of_a_server_ability_that_is_closed_to_it() {
    let mut twins = Twins::with([Intrigue.into()]);
    twins.on_server(|system, hero| system.activate(hero, Intrigue, &()).unwrap());
    let corrections = twins.stage.corrections();
    twins.run(60);
    assert_eq!(Story::of(twins.stage.client()), Story::default());
    assert_eq!(twins.stage.corrections(), corrections);
}

scripted!(Fumble(), |_cx| { Err(Abort::Failed) });

#[test]
fn runs_that_begin_and_end_between_two_states_are_heard() {
    let mut twins = Twins::with([Fumble.into()]);
    (0..3).for_each(|_| twins.on_server(|system, hero| system.activate(hero, Fumble, &())));
    twins.run(60);
    assert_eq!(twins.story().ends, ["Fumble Aborted"; 3]);
}

#[test]
fn end_is_heard_once_whenever_the_servers_cancel_comes() {
    for delay in (10..14).chain(112..130) {
        let mut twins = scoped(Scope.into());
        twins.run(delay);
        twins.stage.rig.system.cancel(twins.hero, Scope);
        twins.run(150);
        let story = Story::of(twins.stage.client());
        assert_eq!(
            (story.starts, story.ends.len(), story.said),
            (1, 1, vec!["in", "out"]),
            "{delay}"
        );
    }
}

scripted!(Hush(cancels = [tags::Fx::Spark]), |_cx| { Ok(()) });
scripted!(Countdown(), |cx| {
    cx.wait(ticks(6)).await;
    cx.activate(Hush)?;
    Ok(())
});

#[test]
fn a_run_that_ends_within_a_replay_keeps_its_reason() {
    let scope = Grant::new(Scope).with_tag(tags::Fx::Spark);
    let mut twins = Twins::with([scope, Hush.into(), Countdown.into()]);
    twins.on_client(|system, hero| system.activate(hero, Scope, &()).unwrap());
    twins.run(30);
    twins.on_server(|system, hero| system.activate(hero, Countdown, &()).unwrap());
    twins.run(60);
    let story = twins.story();
    assert_eq!(story.ends, ["Countdown Finished", "Hush Finished", "Scope Cancelled"]);
    assert_eq!(story.said, ["in", "out"]);
}

fn undone(ability: &str) -> Story {
    Story { starts: 1, ends: vec![format!("{ability} Corrected")], said: vec!["in", "out"] }
}

#[test]
fn a_rejected_run_ends_and_the_next_attempt_is_told_in_full() {
    let mut twins = Twins::with([Scope.into()]);
    let (hero, stage) = (twins.hero, &mut twins.stage);
    for _ in 0..2 {
        stage.client().activate(hero, Scope, &()).unwrap();
        stage.rig.system.add_tag(hero, tags::Status::Stunned).unwrap();
        stage.run(25);
        stage.rig.system.remove_tag(hero, tags::Status::Stunned).unwrap();
        stage.run(15);
        assert_eq!(Story::of(stage.client()), undone("Scope"));
        assert_cue_went_off(stage.client());
    }
}

#[test]
fn a_client_that_loses_an_actor_ends_its_runs() {
    for grant in [Grant::new(LocalScope), Grant::new(Scope)] {
        let mut twins = scoped(grant.clone());
        let (hero, stage) = (twins.hero, &mut twins.stage);
        stage.run(30);
        stage.rig.server.set_owner(&mut stage.rig.system, hero, None).unwrap();
        stage.run(150);
        assert_eq!(Story::of(stage.client()), undone(grant.ability().name()));
        assert_cue_went_off(stage.client());
    }
}

#[test]
fn an_actor_that_stops_being_relevant_takes_its_runs_along() {
    let mut twins = scoped(Scope.into());
    let (hero, stage) = (twins.hero, &mut twins.stage);
    stage.run(30);
    stage.rig.server.set_owner(&mut stage.rig.system, hero, None).unwrap();
    stage.rig.server.set_relevant(hero, stage.player, false);
    stage.run(30);
    let ends = vec!["Scope Despawned".to_owned()];
    assert_eq!(Story::of(stage.client()), Story { ends, ..undone("Scope") });
    assert_cue_went_off(stage.client());
}

#[test]
fn a_reconnect_ends_every_run_and_starts_those_that_the_server_still_has() {
    for (grant, runs) in [(Grant::new(LocalScope), 1), (Scope.into(), 2), (ServerScope.into(), 2)] {
        let mut twins = scoped(grant);
        let stage = &mut twins.stage;
        stage.run(30);
        stage.rig.reconnect(stage.player);
        stage.run(200);
        let story = Story::of(stage.client());
        assert_eq!((story.starts, story.ends.len()), (runs, runs));
        let phases = phases(stage.client());
        let count = |wanted| phases.iter().filter(|&&phase| phase == wanted).count();
        assert_eq!([count(CuePhase::Active), count(CuePhase::Removed)], [runs; 2]);
    }
}

#[test]
fn a_load_on_the_server_ends_the_runs_that_the_save_lacks_and_starts_those_that_it_has() {
    for grant in [Grant::new(LocalScope), Grant::new(Scope)] {
        let mut twins = Twins::with([grant.clone()]);
        let (hero, stage) = (twins.hero, &mut twins.stage);
        let idle = stage.rig.system.save().unwrap();
        stage.client().activate(hero, grant.ability(), &()).unwrap();
        stage.run(30);
        let busy = stage.rig.system.save().unwrap();
        stage.rig.system.load(&idle, &Default::default()).unwrap();
        stage.run(30);
        assert_eq!(Story::of(stage.client()), undone(grant.ability().name()));
        assert_cue_went_off(stage.client());

        stage.rig.system.load(&busy, &Default::default()).unwrap();
        stage.run(150);
        let story = Story::of(stage.client());
        let runs = usize::from(grant.ability() == Scope.into());
        assert_eq!((story.starts, story.ends.len(), story.said), (runs, runs, vec!["out"; runs]));
    }
}

#[test]
fn a_prediction_that_a_load_overtakes_still_gets_a_verdict() {
    let mut twins = Twins::with([Scope.into()]);
    let (hero, stage) = (twins.hero, &mut twins.stage);
    let idle = stage.rig.system.save().unwrap();
    stage.client().activate(hero, Scope, &()).unwrap();
    while !stage.rig.system.is_running(hero, Scope) {
        stage.run(1);
    }
    stage.rig.system.load(&idle, &Default::default()).unwrap();
    stage.run(60);
    let is_verdict = |event: &ClientEvent| {
        matches!(event, ClientEvent::Confirmed { .. } | ClientEvent::Rejected { .. })
    };
    assert_eq!(stage.client_events().into_iter().filter(is_verdict).count(), 1);
}
