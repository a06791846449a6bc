//! Who is sent what.

use std::collections::BTreeSet;

use prowess::Event;
use prowess::net::{ClientEvent, Rig, ServerConfig};
use prowess::prelude::*;

use crate::stage::{Burn, Damage, Stage, Vitals, events, phases, round_trip, tags};

fn plain() -> Stage {
    let mut stage = Stage::new(ServerConfig::default(), round_trip(200));
    stage.run(90);
    stage
}

#[test]
fn each_attribute_reaches_only_those_who_may_see_it() {
    let mut stage = plain();
    let (hero, goblin) = (stage.hero, stage.goblin);
    let mut seen = |actor| {
        stage.client().values(actor).map(|(attribute, _)| attribute.field()).collect::<Vec<_>>()
    };
    assert_eq!(seen(hero), ["health", "mana", "speed"]);
    assert_eq!(seen(goblin), ["health", "speed"]);
    assert_eq!(
        [hero, goblin].map(|actor| stage.client().role(actor).unwrap()),
        [Role::Owner, Role::Proxy]
    );
}

#[test]
fn a_burn_on_the_host_starts_and_stops_once_for_each_viewer() {
    let mut stage = plain();
    let host = stage.goblin;
    stage.rig.system.set_controller(host, Controller::LocalPlayer).unwrap();
    stage.rig.system.apply(host, Burn).unwrap();
    stage.run(30);
    let latecomer = stage.join();
    stage.run(240);
    let lasting = |system: &mut AbilitySystem| {
        phases(system).into_iter().filter(|&phase| phase != CuePhase::Executed).collect::<Vec<_>>()
    };
    let whole = [CuePhase::Started, CuePhase::Active, CuePhase::Removed];
    assert_eq!(lasting(&mut stage.rig.system), whole);
    assert_eq!(lasting(stage.client()), whole);
    assert_eq!(lasting(&mut stage.rig.seat(latecomer).system), whole[1..]);
}

#[test]
fn a_burn_on_the_owner_hits_three_times_though_both_sides_run_it() {
    let mut stage = plain();
    stage.rig.system.apply(stage.hero, Burn).unwrap();
    stage.run(240);
    use CuePhase::{Active, Executed, Removed, Started};
    assert_eq!(phases(stage.client()), [Started, Active, Executed, Executed, Executed, Removed]);
    assert_eq!(stage.corrections(), 1);
}

#[effect(infinite, replication = Replication::Server, grants = [tags::Secret::Marked], modifiers = [add(Vitals::THREAT, 5.0)])]
struct Grudge;

#[game_data]
#[derive(Default)]
struct Plan(u32);

#[ability(net = NetPolicy::Server)]
struct Scheme {
    secret: f32,
}

#[script]
impl Ability for Scheme {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        loop {
            self.secret = cx.secret_random();
            cx.cue(tags::Secret::Marked);
            cx.next_tick().await;
        }
    }
}

/// All that a client is sent in four seconds, while the server does `meddle` on each tick.
fn bytes_sent(actors: u32, meddle: impl FnMut(&mut AbilitySystem, ActorId)) -> Vec<Vec<u8>> {
    bytes_sent_from(120, actors, meddle)
}

fn bytes_sent_from(
    start: u32,
    actors: u32,
    mut meddle: impl FnMut(&mut AbilitySystem, ActorId),
) -> Vec<Vec<u8>> {
    let config = ServerConfig::default()
        .replicate_tag(tags::Secret, Replication::Server)
        .replicate_state::<Plan>(Replication::Server);
    let mut stage = Stage::new(config, round_trip(0));
    let Stage { rig, hero, goblin, player } = &mut stage;
    for actor in [*hero, *goblin] {
        rig.system.grant(actor, Scheme { secret: 0.0 }).unwrap();
    }
    for _ in 0..actors {
        let idler = rig.system.spawn();
        rig.system.add_attributes(idler, Vitals::default()).unwrap();
        rig.system.apply(idler, Grudge).unwrap();
    }
    let mut sent = Vec::new();
    for tick in 0..start + 240 {
        if tick >= start {
            [*hero, *goblin].into_iter().for_each(|actor| meddle(&mut rig.system, actor));
        }
        rig.step();
        let now = rig.now();
        let seat = rig.seat(*player);
        while let Some(datagram) = seat.down.receive(now) {
            seat.client.receive(now, &datagram).unwrap();
            sent.extend((tick >= start).then_some(datagram));
        }
    }
    assert_eq!(stage.client().actors().count(), 2 + actors as usize);
    sent
}

#[test]
fn changing_server_only_state_leaves_a_clients_bytes_identical() {
    let busy = bytes_sent(0, |system, actor| {
        let tick = system.tick();
        system.set_base(actor, Vitals::THREAT, tick as f32).unwrap();
        system.add_tag(actor, tags::Secret::Marked).unwrap();
        system.state_mut::<Plan>(actor).unwrap().0 += 1;
        if tick % 20 == 0 {
            system.apply(actor, Grudge).unwrap();
            system.activate(actor, Scheme, &()).ok();
        }
    });
    assert_eq!(busy, bytes_sent(0, |_, _| {}));
    assert_ne!(
        busy,
        bytes_sent(0, |system, actor| drop(system.apply(actor, Damage { amount: 1.0 })))
    );
}

#[effect(infinite, modifiers = [add(Vitals::SPEED, of_source(Vitals::THREAT))])]
struct Menace;

#[effect(modifiers = [add(Vitals::HEALTH, of_source(Vitals::MANA))])]
struct Siphon;

#[game_data]
#[derive(Default)]
struct Pouch(Vec<EffectSpec>);

/// Keeps a spec in a local for three seconds.
#[ability(input = tags::Input::Fire)]
struct Brew;

#[script]
impl Ability for Brew {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        let spec = cx.spec(Siphon);
        cx.wait(secs(3.0)).await;
        cx.apply_to_self(spec);
        Ok(())
    }
}

#[test]
fn a_spec_kept_in_a_local_or_in_state_shows_nothing_hidden_that_it_captured() {
    let with_secrets = |secret: bool| {
        bytes_sent(0, |system, actor| {
            if system.tick() != 130 {
                return;
            }
            let stranger = system.actors().find(|&other| other != actor).unwrap();
            let mana = system.value(stranger, Vitals::MANA).unwrap();
            if secret {
                system.set_base(actor, Vitals::THREAT, 7.0).unwrap();
                system.add_tag(actor, tags::Secret::Marked).unwrap();
                system.set_base(stranger, Vitals::MANA, 7.0).unwrap();
            }
            let specs = [system.spec(actor, Menace), system.spec(stranger, Siphon)];
            system.set_base(stranger, Vitals::MANA, mana).unwrap();
            system.state_mut::<Pouch>(actor).unwrap().0.extend(specs.map(Result::unwrap));
            system.activate_once(actor, Brew, &()).unwrap();
        })
    };
    assert_eq!(with_secrets(true), with_secrets(false));
}

/// Encodes its specs with a serializer of its own, which the library cannot wrap.
#[derive(Clone, Default)]
struct AsJson(Vec<EffectSpec>);

impl serde::Serialize for AsJson {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&serde_json::to_string(&self.0).unwrap())
    }
}

impl<'de> serde::Deserialize<'de> for AsJson {
    fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        Ok(Self(serde_json::from_str(&String::deserialize(input)?).unwrap()))
    }
}

#[game_data]
#[derive(Default)]
struct Scroll(AsJson);

#[test]
fn a_spec_that_the_game_encodes_itself_shows_nothing_hidden_that_it_captured() {
    let with_threat = |threat: f32| {
        bytes_sent(0, |system, actor| {
            if system.tick() == 130 {
                system.set_base(actor, Vitals::THREAT, threat).unwrap();
                let spec = system.spec(actor, Menace).unwrap();
                system.state_mut::<Scroll>(actor).unwrap().0.0.push(spec);
            }
        })
    };
    assert_eq!(with_threat(7.0), with_threat(0.0));
    assert_ne!(with_threat(7.0), bytes_sent(0, |_, _| {}));
}

#[test]
fn a_kept_spec_is_predicted_from_its_visible_captures_whatever_else_it_has() {
    let config = ServerConfig::default().replicate_tag(tags::Secret, Replication::Server);
    let mut stage = Stage::new(config, round_trip(200));
    stage.rig.system.grant(stage.hero, Brew).unwrap();
    stage.rig.system.add_tag(stage.hero, tags::Secret::Marked).unwrap();
    stage.run(90);
    stage.tap();
    stage.run(60);
    assert_eq!(stage.corrections(), 0);
    stage.rig.system.set_base(stage.hero, Vitals::MANA, 1.0).unwrap();
    stage.run(180);
    assert_eq!(stage.values(stage.hero, Vitals::HEALTH), [200.0; 2]);
    assert_eq!(stage.corrections(), 1);
}

#[test]
fn idle_actors_cost_no_bytes() {
    // By then the numbers of datagrams take two bytes, however many the first sending used up.
    let lengths = |actors| bytes_sent_from(420, actors, |_, _| {}).concat().len();
    assert_eq!(lengths(200), lengths(0));
}

#[test]
fn an_actor_that_stops_being_relevant_is_despawned_there_and_comes_back_up_to_date() {
    let mut stage = plain();
    let goblin = stage.goblin;
    stage.rig.server.set_relevant(goblin, stage.player, false);
    stage.run(30);
    assert!(
        events(stage.client())
            .iter()
            .any(|event| matches!(event, Event::Despawned { actor, .. } if *actor == goblin))
    );
    stage.rig.system.apply(goblin, Damage { amount: 7.0 }).unwrap();
    stage.run(30);
    assert!(!stage.client().contains(goblin));
    stage.rig.server.set_relevant(goblin, stage.player, true);
    stage.run(30);
    assert_eq!(stage.values(goblin, Vitals::HEALTH), [93.0; 2]);
}

#[test]
fn a_slot_that_is_reused_between_two_sends_shows_its_new_actor() {
    let mut stage = plain();
    let goblin = stage.goblin;
    stage.rig.system.despawn(goblin).unwrap();
    let troll = stage.rig.system.spawn();
    stage.run(30);
    assert_eq!(stage.client().actors().collect::<Vec<_>>(), [stage.hero, troll]);
}

#[game_data]
#[derive(Default)]
struct Diary(Vec<u32>);

#[test]
fn a_state_far_larger_than_a_datagram_gets_through_a_lossy_link() {
    let mut stage =
        Stage::new(ServerConfig::default(), round_trip(200).loss(0.1).bursts(4.0).repeats(0.1));
    let hero = stage.hero;
    for edition in 1..=3_u32 {
        let pages: Vec<u32> = (0..16_000_u32)
            .map(|page| page.wrapping_mul(2_654_435_761).wrapping_mul(edition))
            .collect();
        stage.rig.system.state_mut::<Diary>(hero).unwrap().0.clone_from(&pages);
        stage.run(240);
        assert!(stage.client().state::<Diary>(hero).is_some_and(|diary| diary.0 == pages));
    }
    assert!(stage.rig.seat(stage.player).down.stats().largest <= prowess::net::MAX_DATAGRAM);
}

#[test]
fn clients_end_up_with_the_servers_world_over_any_bad_link() {
    for seed in 0..6_u32 {
        let hold = std::time::Duration::from_millis(150);
        let link = round_trip(40 * u64::from(seed))
            .loss(0.25)
            .bursts(3.0)
            .repeats(0.2)
            .reordering(0.2, hold);
        let mut stage = Stage::new(ServerConfig::default(), link);
        for tick in 0..300_u32 {
            let roll = (tick + seed * 1000).wrapping_mul(2_654_435_761) >> 16;
            let system = &mut stage.rig.system;
            let actor = system.actors().nth(roll as usize / 8 % system.actors().count()).unwrap();
            match roll % 8 {
                0 => {
                    let new = system.spawn();
                    system.add_attributes(new, Vitals::default()).unwrap();
                }
                1 if actor != stage.hero => system.despawn(actor).unwrap(),
                2 => _ = system.apply(actor, Burn).unwrap(),
                3 => stage
                    .rig
                    .server
                    .set_owner(system, actor, (roll % 3 > 0).then_some(stage.player))
                    .unwrap(),
                _ => _ = system.apply(actor, Damage { amount: 1.0 }).unwrap(),
            }
            stage.run(1);
        }
        stage.run(420);
        let world = |system: &AbilitySystem| -> Vec<_> {
            system
                .actors()
                .map(|actor| {
                    (actor, system.value(actor, Vitals::HEALTH), system.active_cues(actor).count())
                })
                .collect()
        };
        assert_eq!(world(&stage.rig.seats[0].system), world(&stage.rig.system), "seed {seed}");
        let owned =
            stage.rig.system.actors().filter(|&actor| stage.rig.server.owner(actor).is_some());
        assert!(owned.eq(stage.rig.seats[0].client.owned()), "seed {seed}");
        let phases = phases(stage.client());
        let count = |wanted| phases.iter().filter(|&&phase| phase == wanted).count();
        assert_eq!(count(CuePhase::Active), count(CuePhase::Removed), "seed {seed}");
    }
}

#[init_states]
enum Init {
    Spawned,
    Ready,
}

/// Needs its replicated attributes, its replicated tag, and this machine's player.
#[init_feature(Init)]
struct Hud;

impl Feature for Hud {
    fn guard(&self, cx: &GuardContext<'_>, next: Init) -> GuardResult {
        let has_data = cx.system().value(cx.actor(), Vitals::HEALTH).is_ok()
            && cx.system().has_tag(cx.actor(), tags::Status::Flying);
        let is_ready = has_data && cx.controller() == Controller::LocalPlayer;
        if next == Init::Spawned || is_ready { Ok(()) } else { Err("its data".into()) }
    }
}

#[init_group(Hud)]
struct Pawn;

#[test]
fn init_advances_once_as_replicated_data_arrives_in_any_order_and_again_after_a_respawn() {
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let mut stage = plain();
        let pawn = stage.rig.system.spawn();
        stage.run(20);
        let is_it = |event| matches!(event, ClientEvent::Appeared { actor, .. } if actor == pawn);
        assert!(stage.client_events().into_iter().any(is_it));
        stage.client().add_features(pawn, Pawn).unwrap();
        for piece in order {
            stage.run(20);
            assert_eq!(stage.client().init_state(pawn, Hud), Some(Init::Spawned));
            let system = &mut stage.rig.system;
            match piece {
                0 => system.add_attributes(pawn, Vitals::default()).unwrap(),
                1 => system.add_tag(pawn, tags::Status::Flying).unwrap(),
                _ => stage.rig.server.set_owner(system, pawn, stage.player).unwrap(),
            }
        }
        for _ in 0..2 {
            stage.run(30);
            let is_ready = |event: &&Event| matches!(event, Event::InitStateChanged { new: to, .. } if to.name() == "Init.Ready");
            assert_eq!(events(stage.client()).iter().filter(is_ready).count(), 1, "{order:?}");
            stage.rig.system.respawn(pawn).unwrap();
        }
    }
}

#[effect(duration = millis(150), replication = Replication::Everyone)]
struct Glimmer;

#[test]
fn a_watched_effect_comes_and_goes_once_in_whatever_order_its_updates_arrive() {
    let mut stage = Stage::new(ServerConfig::default(), round_trip(200).loss(0.3));
    let (goblin, mut applied) = (stage.goblin, BTreeSet::new());
    for round in 0..600 {
        stage.rig.system.apply(goblin, Glimmer).unwrap();
        for _ in 0..1 + round * round % 11 {
            stage.run(1);
            for event in events(stage.client()) {
                if let Event::EffectApplied { id, .. } = event {
                    assert!(applied.insert(id), "{id:?} came back");
                }
            }
        }
    }
    stage.run(120);
    assert!(applied.len() > 300, "{}", applied.len());
    assert_eq!(stage.client().effects(goblin).count(), 0);
    assert!(!stage.client_events().iter().any(|it| matches!(it, ClientEvent::Unreadable { .. })));
}

#[effect(cues = [tags::Fx::Spark], modifiers = [add(Vitals::THREAT, 1.0)])]
struct Twinkle;

#[test]
fn a_server_whose_game_never_takes_its_cues_still_sends_them_all() {
    let mut system = AbilitySystem::new(60).with_queue_limit(8);
    let goblin = system.spawn();
    system.add_attributes(goblin, Vitals::default()).unwrap();
    let mut rig = Rig::new(system, Sandbox::default(), ServerConfig::default(), 7);
    let player = rig.join(Sandbox::default(), round_trip(60)).unwrap();
    for tick in 0..160 {
        if (30..130).contains(&tick) {
            rig.system.apply(goblin, Twinkle).unwrap();
        }
        rig.step();
    }
    assert_eq!(phases(&mut rig.seat(player).system), [CuePhase::Executed; 100]);
}
