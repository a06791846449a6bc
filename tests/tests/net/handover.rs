//! A client's story stays true while actors and grants come, go and change hands.

use prowess::net::{ClientEvent, ServerConfig};
use prowess::prelude::*;

use crate::stage::{Stage, messages, phases, round_trip, tags};

#[game_data]
#[derive(Debug, PartialEq)]
struct Flare;

#[game_data]
#[derive(Default)]
struct Cargo(String);

#[ability(input = tags::Input::Fire)]
struct Beckon;

#[script]
impl Ability for Beckon {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait(millis(300)).await;
        cx.emit_to(Replication::Everyone, Flare);
        cx.cue(tags::Fx::Spark);
        Ok(())
    }
}

#[test]
fn a_client_that_gains_a_large_actor_in_mid_cast_hears_its_cast_once() {
    for reconnects in [false, true] {
        let mut stage = Stage::with(Beckon);
        let actor = if reconnects { stage.hero } else { stage.goblin };
        stage.rig.system.state_mut::<Cargo>(actor).unwrap().0 = "x".repeat(400_000);
        if reconnects {
            stage.rig.reconnect(stage.player);
        }
        stage.rig.system.activate_once(actor, Beckon, &()).unwrap();
        stage.rig.server.set_owner(&mut stage.rig.system, actor, stage.player).unwrap();
        stage.run(300);
        assert_eq!(stage.client().role(actor), Ok(Role::Owner));
        assert_eq!(messages::<Flare>(stage.client()), [Flare], "{reconnects}");
        assert_eq!(phases(stage.client()), [CuePhase::Executed], "{reconnects}");
    }
}

#[test]
fn a_run_is_confirmed_though_its_grant_is_gone_before_the_next_checkpoint() {
    let endings: [fn(&mut Stage); 3] = [
        |stage| stage.rig.system.despawn(stage.hero).unwrap(),
        |stage| stage.rig.server.set_owner(&mut stage.rig.system, stage.hero, None).unwrap(),
        |stage| {
            let grant = stage.rig.system.ability(stage.hero, Beckon).unwrap().id();
            stage.rig.system.revoke(grant).unwrap();
        },
    ];
    for (end, phase) in endings.into_iter().flat_map(|end| (0..3).map(move |it| (end, it))) {
        let mut stage = Stage::with(Beckon);
        stage.run(phase);
        stage.tap();
        assert!((0..30).any(|_| {
            stage.run(1);
            stage.rig.system.is_running(stage.hero, Beckon)
        }));
        end(&mut stage);
        stage.run(120);
        let verdicts = stage.client_events().into_iter().filter_map(|event| match event {
            ClientEvent::Confirmed { .. } => Some(true),
            ClientEvent::Rejected { .. } => Some(false),
            _ => None,
        });
        assert_eq!(verdicts.collect::<Vec<_>>(), [true]);
    }
}

#[ability(net = NetPolicy::Local, activation = Activation::OnSpawn)]
struct Lookout {
    on: ActorId,
}

#[script]
impl Ability for Lookout {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        cx.wait_tag(tags::Status::Flying).on(self.on).await?;
        cx.emit("aloft");
        Ok(())
    }
}

#[test]
fn a_local_ability_waits_for_an_actor_that_has_yet_to_arrive() {
    let mut stage = Stage::new(ServerConfig::default(), round_trip(200));
    let goblin = stage.goblin;
    stage.rig.server.set_relevant(goblin, stage.player, false);
    stage.rig.system.grant(stage.hero, Lookout { on: goblin }).unwrap();
    stage.run(90);
    stage.rig.system.add_tag(goblin, tags::Status::Flying).unwrap();
    stage.rig.server.set_relevant(goblin, stage.player, true);
    stage.run(30);
    assert_eq!(messages::<&str>(stage.client()), ["aloft"]);
}
