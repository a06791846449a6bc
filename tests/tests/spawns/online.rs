//! An owner predicts its spawns, and the others see them.

use std::collections::BTreeSet;
use std::time::Duration;

use prowess::net::{ClientEvent, ClientId, LinkConditions};
use prowess::save::LoadOptions;

use crate::stage::tags::Status;
use crate::stage::*;

const OWNER: usize = 1;
const VIEWER: usize = 2;

fn seen_by(stage: &Stage, machine: usize) -> Vec<ActorId> {
    spawns_in(&stage.rig.seats[machine - 1].system)
}

fn despawns(stage: &Stage, machine: usize) -> usize {
    stage.count(machine, |event| matches!(event, Event::Despawned { .. }))
}

fn client_events(stage: &mut Stage) -> Vec<ClientEvent> {
    std::iter::from_fn(|| stage.rig.seats[0].client.poll_event()).collect()
}

#[test]
fn the_owner_sees_its_bolt_at_once_and_the_servers_is_that_same_one() {
    let mut stage = Stage::new(Mode::Online);
    stage.place(stage.foes[0], [25.0, 0.0, 0.0]);
    stage.equip(Shoot { flight: Flight::straight(10.0, 30.0) });
    let corrections = stage.rig.seats[0].client.stats().corrections;
    client_events(&mut stage);
    stage.tap();
    stage.run(50);
    let (bolt, cast_on) = (seen_by(&stage, OWNER)[0], stage.rig.seats[0].system.tick());
    for _ in 0..40 {
        stage.run(50);
        let (server, [owner, viewer]) = (&stage.rig.system, [0, 1].map(|it| &stage.rig.seats[it]));
        for (system, tick) in [
            (server, server.tick()),
            (&owner.system, owner.system.tick()),
            (&viewer.system, viewer.client.server_tick()),
        ] {
            if let Some([x, ..]) = system.spawned(bolt).and_then(|it| it.position()) {
                assert!((x - (tick - cast_on) as f32 / 2.0).abs() < 1e-4);
            }
        }
    }
    stage.run(2000);
    for machine in 0..3 {
        assert_eq!((stage.born(machine), despawns(&stage, machine)), (vec![bolt], 1));
    }
    assert_eq!(stage.lost(stage.foes[0]), 10.0);
    assert_eq!(stage.rig.seats[0].client.stats().corrections, corrections);
    let events = client_events(&mut stage);
    assert!(
        matches!(events[..], [ClientEvent::Appeared { .. }, ClientEvent::Confirmed { .. }]),
        "{events:?}"
    );
}

#[test]
fn the_bolt_of_a_refused_cast_shows_at_once_and_is_retracted_once() {
    let mut stage = Stage::new(Mode::Online);
    let (hero, foe) = (stage.hero, stage.foes[0]);
    stage.place(foe, [25.0, 0.0, 0.0]);
    stage.equip(Shoot { flight: Flight::straight(10.0, 30.0) });
    client_events(&mut stage);
    stage.system().add_tag(hero, Status::Silenced).unwrap();
    stage.tap();
    stage.run(50);
    assert_eq!(seen_by(&stage, OWNER).len(), 1);
    stage.run(500);
    assert_eq!(seen_by(&stage, OWNER), []);
    stage.run(3000);
    assert_eq!(
        [0, OWNER, VIEWER].map(|it| (stage.born(it).len(), despawns(&stage, it))),
        [(0, 0), (1, 1), (0, 0)]
    );
    let starts = stage.count(OWNER, |it| matches!(it, Event::AbilityStarted { .. }));
    assert_eq!(stage.count(OWNER, |it| matches!(it, Event::AbilityEnded { .. })), starts);
    let rejections = client_events(&mut stage)
        .into_iter()
        .filter(|it| matches!(it, ClientEvent::Rejected { .. }));
    assert_eq!((rejections.count(), stage.lost(foe)), (1, 0.0));
}

#[test]
fn a_straight_flight_costs_no_bytes_on_its_way() {
    let mut stage = Stage::new(Mode::Online);
    stage.equip(Shoot { flight: Flight::straight(1.0, 100.0) });
    let mut bytes = |shots| {
        (0..shots).for_each(|_| stage.cast());
        stage.run(5000);
        let sent = |stage: &Stage| [0, 1].map(|it| stage.rig.seats[it].down.stats().bytes_sent);
        let before = sent(&stage);
        stage.run(5000);
        let after = sent(&stage);
        [after[0] - before[0], after[1] - before[1]]
    };
    // Counters in the datagrams have their full width by then.
    let idle = [0; 2].map(&mut bytes)[1];
    assert_eq!(bytes(10), idle);
    assert_eq!([OWNER, VIEWER].map(|it| seen_by(&stage, it).len()), [10; 2]);
}

#[test]
fn the_server_decides_a_hit_that_the_owner_predicted() {
    let mut stage = Stage::new(Mode::Online);
    let foe = stage.foes[0];
    stage.rig.seats[0].game.place(foe, [5.0, 0.0, 0.0]);
    stage.shoot(Flight::straight(10.0, 30.0));
    stage.run(1500);
    assert_eq!((stage.lost(foe), seen_by(&stage, OWNER)), (0.0, stage.alive()));
    stage.run(3000);
    assert_eq!(
        (stage.born(OWNER).len(), seen_by(&stage, OWNER)),
        (despawns(&stage, OWNER), vec![])
    );
}

abilities! { spawned
    Grenade |cx| {
        while cx.wait_target(Flight::straight(10.0, 10.0), CustomMulti).await.is_ok() {}
        cx.cue(tags::Boom);
    }
}

#[script]
async fn toss(cx: &mut AbilityContext<'_>) {
    cx.spawn(SpawnSpec::of(Grenade));
}

abilities! {
    Toss(input = tags::Key) |cx| { cx.spawn(SpawnSpec::of(Grenade)); }
    TossByHelper(input = tags::Key) |cx| { toss(cx).await; }
    TossOnServer(input = tags::Key, net = NetPolicy::Server) |cx| { cx.spawn(SpawnSpec::of(Grenade)); }
    Volley(input = tags::Key) |cx| { (0..40).for_each(|_| _ = cx.spawn(SpawnSpec::of(Grenade))); }
}

#[test]
fn each_machine_has_each_spawn_and_its_last_cue_once_whether_or_not_it_is_predicted() {
    let kits = [
        (Grant::from(Toss), 1),
        (TossByHelper.into(), 1),
        (TossOnServer.into(), 1),
        (Volley.into(), 40),
    ];
    for (ability, each) in kits {
        let mut stage = Stage::new(Mode::Online);
        stage.equip(ability);
        for _ in 0..2 {
            stage.cast();
            stage.run(3000);
        }
        let ids = |machine| stage.born(machine).into_iter().collect::<BTreeSet<_>>();
        assert_eq!([OWNER, VIEWER].map(ids), [ids(0), ids(0)]);
        for machine in [OWNER, VIEWER] {
            let cues = stage.rig.seats[machine - 1].system.cues().len();
            assert_eq!([stage.born(machine).len(), despawns(&stage, machine), cues], [2 * each; 3]);
        }
    }
}

#[test]
fn a_client_commands_none_of_its_spawns() {
    let mut stage = Stage::new(Mode::Online);
    stage.shoot(Flight::straight(1.0, 100.0));
    let (bolt, hero) = (stage.alive()[0], stage.hero);
    stage.system().grant(bolt, Toss).unwrap();
    stage.run(1000);
    let seat = &mut stage.rig.seats[0];
    assert_eq!(seat.client.owned().collect::<Vec<_>>(), [hero]);
    seat.system.press(bolt, tags::Key).unwrap();
    seat.system.activate(bolt, Toss, &seat.game).ok();
    seat.system.cancel_all(bolt);
    seat.system.confirm_all(bolt).unwrap();
    stage.run(2000);
    assert_eq!((stage.born(0), seen_by(&stage, OWNER)), (vec![bolt], vec![bolt]));
}

#[test]
fn a_spawn_is_hidden_from_those_who_did_not_see_its_maker() {
    let mut stage = Stage::new(Mode::Online);
    stage.rig.server.set_relevant(stage.hero, ClientId(1), false);
    stage.shoot(Flight::straight(1.0, 100.0));
    stage.run(1000);
    assert_eq!([OWNER, VIEWER].map(|it| seen_by(&stage, it).len()), [1, 0]);
}

#[test]
fn spawns_go_on_through_a_load_a_reconnect_and_a_change_of_owner() {
    let upsets: [fn(&mut Stage); 3] = [
        |stage| {
            let bytes = stage.system().save().unwrap();
            stage.system().load(&bytes, &LoadOptions::new()).unwrap();
        },
        |stage| stage.rig.reconnect(ClientId(0)),
        |stage| {
            for owner in [1, 0] {
                stage
                    .rig
                    .server
                    .set_owner(&mut stage.rig.system, stage.hero, ClientId(owner))
                    .unwrap();
                stage.run(500);
            }
        },
    ];
    for upset in upsets {
        let mut stage = Stage::new(Mode::Online);
        stage.place(stage.foes[0], [50.0, 0.0, 0.0]);
        stage.shoot(Flight::straight(10.0, 100.0));
        upset(&mut stage);
        stage.run(2000);
        stage.tap();
        stage.run(50);
        let predicted = seen_by(&stage, OWNER);
        stage.run(1000);
        assert_eq!((predicted.len(), &predicted), (2, &stage.alive()));
        stage.run(6000);
        assert_eq!(stage.lost(stage.foes[0]), 20.0);
        assert_eq!([OWNER, VIEWER].map(|it| seen_by(&stage, it)), [[]; 2]);
    }
}

#[test]
fn on_a_bad_link_and_among_refusals_no_spawn_is_doubled_or_left_behind() {
    let link =
        LinkConditions::default().round_trip(Duration::from_millis(200), Duration::from_millis(60));
    for seed in 0..12 {
        let mut stage = Stage::with_link(Mode::Online, link.loss(0.1), seed);
        let hero = stage.hero;
        stage.equip(Shoot { flight: Flight::straight(10.0, 12.0) });
        let has_refusals = seed % 2 == 1;
        for round in 0..60 {
            match round % 20 {
                _ if !has_refusals => {}
                7 => stage.system().add_tag(hero, Status::Silenced).unwrap(),
                9 => _ = stage.system().remove_tag(hero, Status::Silenced).unwrap(),
                _ => {}
            }
            stage.tap();
            stage.run(150 + 50 * (seed % 3));
        }
        stage.run(4000);
        for machine in [OWNER, VIEWER] {
            let mut there = BTreeSet::new();
            for event in &stage.logs[machine] {
                match *event {
                    Event::Spawned { actor, .. } => assert!(there.insert(actor), "seed {seed}"),
                    Event::Despawned { actor, .. } => assert!(there.remove(&actor), "seed {seed}"),
                    _ => {}
                }
            }
            assert_eq!((there.len(), seen_by(&stage, machine)), (0, vec![]), "seed {seed}");
        }
        assert!(stage.born(0).len() > 40);
        // A replay may refuse a cast that the server takes, whose spawn then returns with its id.
        let mut actors = stage.born(OWNER);
        actors.dedup();
        assert!(actors.len() <= 60, "seed {seed}: more actors than presses");
        assert!(has_refusals || stage.born(OWNER) == stage.born(0), "seed {seed}");
    }
}

#[test]
fn the_games_word_on_a_new_spawn_counts_before_what_its_maker_passes_on() {
    let mut stage = Stage::new(Mode::Online);
    stage.rig.server.set_relevant(stage.hero, ClientId(1), false);
    stage.rig.system.activate_once(stage.hero, TossOnServer, &stage.rig.game).unwrap();
    let grenade = stage.alive()[0];
    stage.rig.server.set_relevant(grenade, ClientId(0), false);
    stage.rig.server.set_relevant(grenade, ClientId(1), true);
    stage.run(500);
    assert_eq!([OWNER, VIEWER].map(|it| seen_by(&stage, it)), [vec![], vec![grenade]]);
}

abilities! { spawned
    Hive |cx| {
        cx.wait(secs(1.0)).await;
        cx.spawn(AbilitySet::new("Drone"));
    }
}

abilities! { cast
    Settle |cx| { cx.spawn(SpawnSpec::of(Hive)); }
}

#[test]
fn a_client_that_loses_an_actor_predicts_none_of_its_descendants() {
    let mut stage = Stage::new(Mode::Online);
    stage.equip(Settle);
    stage.cast();
    stage.run(2000);
    let drone = stage.alive()[0];
    assert_eq!(stage.rig.seats[0].system.role(drone), Ok(Role::Owner));
    stage.rig.server.set_owner(&mut stage.rig.system, stage.hero, ClientId(1)).unwrap();
    stage.run(1000);
    assert_eq!(stage.rig.seats[0].system.role(drone), Ok(Role::Proxy));
}

abilities! { cast
    Lob |cx| {
        cx.wait(millis(100)).await;
        cx.spawn(SpawnSpec::of(Grenade));
    }
}

#[test]
fn a_spawn_after_a_wind_up_keeps_its_id_through_the_refusal_of_the_cast_before() {
    let link = LinkConditions::default().round_trip(Duration::from_millis(500), Duration::ZERO);
    let mut stage = Stage::with_link(Mode::Online, link, 5);
    let hero = stage.hero;
    stage.run(2000);
    stage.equip(Lob);
    stage.tap();
    stage.run(150);
    stage.tap();
    stage.run(50);
    stage.system().add_tag(hero, Status::Silenced).unwrap();
    while stage.count(0, |it| matches!(it, Event::AbilityRefused { .. })) == 0 {
        assert!(stage.system().tick() < 200, "the cast was never refused");
        stage.run(50);
    }
    stage.system().remove_tag(hero, Status::Silenced).unwrap();
    stage.run(3000);
    let (refused, taken) = (stage.born(OWNER)[0], stage.born(OWNER)[1]);
    assert_ne!(refused, taken);
    assert_eq!(stage.born(0), [taken]);
    assert_eq!(stage.born(OWNER).iter().filter(|&&it| it == refused).count(), 1);
    assert_eq!(BTreeSet::from_iter(stage.born(OWNER)), [refused, taken].into());
}

fn toss_at_once(cx: &mut AbilityContext<'_>) {
    cx.spawn(SpawnSpec::of(Grenade));
}

trait Tosses {
    fn toss(&mut self);
}

impl Tosses for AbilityContext<'_> {
    fn toss(&mut self) {
        toss_at_once(self);
    }
}

abilities! { cast
    TossByFunction |cx| { toss_at_once(cx); }
    TossByTrait |cx| { cx.toss(); }
    TossInMacro |cx| { assert!(cx.spawn(SpawnSpec::of(Grenade)).is_some()); }
}

#[test]
fn an_actors_first_spawn_is_predicted_wherever_the_call_stands() {
    for ability in
        [Grant::from(TossByHelper), TossByFunction.into(), TossByTrait.into(), TossInMacro.into()]
    {
        let mut stage = Stage::new(Mode::Online);
        stage.equip(ability);
        stage.tap();
        stage.run(50);
        let predicted = seen_by(&stage, OWNER);
        stage.run(500);
        assert_eq!((predicted.len(), predicted), (1, stage.alive()));
    }
}

/// Says whether the viewer sees an actor, and gives the spawns that it then has.
fn show(stage: &mut Stage, actor: ActorId, is_relevant: bool) -> Vec<ActorId> {
    stage.rig.server.set_relevant(actor, ClientId(1), is_relevant);
    stage.run(500);
    seen_by(stage, VIEWER)
}

#[test]
fn a_spawn_is_hidden_and_shown_with_its_maker_until_the_game_has_its_say() {
    let mut stage = Stage::new(Mode::Online);
    stage.shoot(Flight::straight(1.0, 100.0));
    let (hero, bolt) = (stage.hero, stage.alive()[0]);
    assert_eq!(show(&mut stage, hero, false), []);
    assert_eq!(show(&mut stage, hero, true), [bolt]);
    assert_eq!(show(&mut stage, bolt, true), [bolt]);
    assert_eq!(show(&mut stage, hero, false), [bolt]);
    assert_eq!(show(&mut stage, bolt, false), []);
    assert_eq!(show(&mut stage, hero, true), []);
    stage.rig.server.reset_relevance(ClientId(1));
    assert_eq!(show(&mut stage, hero, true), [bolt]);
    assert_eq!(show(&mut stage, hero, false), []);
    stage.system().despawn(hero).unwrap();
    stage.run(500);
    assert_eq!((stage.alive(), seen_by(&stage, VIEWER)), (vec![bolt], vec![]));
}

#[test]
fn a_spawn_whose_maker_is_gone_is_hidden_with_its_instigator_also_after_a_load() {
    let mut stage = Stage::new(Mode::Online);
    stage.equip(Settle);
    stage.cast();
    stage.run(2000);
    let (hero, drone) = (stage.hero, stage.alive()[0]);
    assert_eq!(show(&mut stage, hero, false), []);
    assert_eq!(show(&mut stage, hero, true), [drone]);
    let bytes = stage.system().save().unwrap();
    stage.system().despawn(drone).unwrap();
    assert_eq!(show(&mut stage, hero, false), []);
    stage.system().load(&bytes, &LoadOptions::new()).unwrap();
    stage.run(500);
    assert_eq!((stage.alive(), seen_by(&stage, VIEWER)), (vec![drone], vec![]));
    assert_eq!(show(&mut stage, hero, true), [drone]);
}

#[effect(modifiers = [add(Stats::HEALTH, Self::AMOUNT)])]
struct Nudge {
    amount: f32,
}

#[test]
fn a_hit_arrives_exactly_and_a_round_fraction_costs_no_more_than_a_whole_number() {
    let [whole, half, odd] = [100.0, 7.5, 7.3].map(|amount: f32| {
        let mut stage = Stage::new(Mode::Online);
        let foe = stage.foes[0];
        let before = stage.rig.seats[1].down.stats().bytes_sent;
        // They cancel out, so the foe's record costs nothing.
        for amount in [-amount, amount] {
            stage.system().apply(foe, Nudge { amount }).unwrap();
        }
        stage.run(500);
        let [dealt, heard] = [0, VIEWER].map(|machine| {
            let hits = stage.logs[machine].iter().filter(|it| matches!(it, Event::Hit { .. }));
            hits.map(Event::to_string).collect::<Vec<_>>()
        });
        assert_eq!((heard.len(), heard), (2, dealt));
        stage.rig.seats[1].down.stats().bytes_sent - before
    });
    assert!(half == whole && half < odd, "{whole} {half} {odd}");
}
