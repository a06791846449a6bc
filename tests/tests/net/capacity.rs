//! However much changes, a client keeps ticking. A link that is too narrow degrades, and says so.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use prowess::net::{ClientEvent, LinkConditions, MIN_DATAGRAM, Machine, ServerConfig, ServerEvent};
use prowess::prelude::*;

use crate::stage::{Damage, Stage, Vitals, round_trip, tags};

#[effect(infinite, period = millis(100), modifiers = [add(Vitals::THREAT, 1.0), add(Vitals::HEALTH, 0.25)])]
struct Mend;

#[game_data]
#[derive(Default)]
struct Swarm(Vec<f32>);

#[game_data]
#[derive(Default)]
struct Hoard(Vec<f32>);

fn noise(bytes: usize, salt: usize) -> Vec<f32> {
    (0..bytes / 4).map(|at| ((at + salt) as f32 + 0.5).sin()).collect()
}

/// Moves every swarm that the machine may move.
fn swirl(machine: Machine<'_>) {
    let system = machine.system;
    for actor in system.actors().collect::<Vec<_>>() {
        if system.role(actor) != Ok(Role::Proxy) && system.state::<Swarm>(actor).is_some() {
            system.state_mut::<Swarm>(actor).unwrap().0.iter_mut().for_each(|it| *it *= -1.003);
        }
    }
}

fn shared() -> ServerConfig {
    let config = ServerConfig::default().replicate_state::<Swarm>(Replication::Everyone);
    config.replicate_state::<Hoard>(Replication::Everyone)
}

impl Stage {
    fn swirl(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| self.rig.step_with(swirl));
    }

    fn spawn_swarm(&mut self, bytes: usize) -> ActorId {
        let actor = self.rig.system.spawn();
        self.rig.system.add_attributes(actor, Vitals::default()).unwrap();
        self.rig.system.state_mut::<Swarm>(actor).unwrap().0 = noise(bytes, actor.index());
        actor
    }

    /// The client is ahead of the server, and hears of a change to `actor` within `ticks`.
    fn assert_hears(&mut self, actor: ActorId, ticks: u32) {
        let speed = self.rig.system.tick() as f32;
        self.rig.system.set_base(actor, Vitals::SPEED, speed).unwrap();
        for _ in 0..ticks {
            self.swirl(1);
            assert!(self.client().tick() >= self.rig.system.tick(), "the client fell behind");
        }
        assert_eq!(self.values(actor, Vitals::SPEED), [speed; 2]);
    }

    /// Bytes a second to the client, over `ticks`.
    fn rate(&mut self, ticks: u32) -> u64 {
        let before = self.rig.seat(self.player).down.stats().bytes_sent;
        self.swirl(ticks);
        (self.rig.seat(self.player).down.stats().bytes_sent - before) * 60 / u64::from(ticks)
    }

    /// Each change of mind about congestion, on the server and on the client.
    fn congestion(&mut self) -> [Vec<bool>; 2] {
        let server =
            std::iter::from_fn(|| self.rig.server.poll_event()).filter_map(|it| match it {
                ServerEvent::Congested { .. } => Some(true),
                ServerEvent::Relieved { .. } => Some(false),
                _ => None,
            });
        let server = server.collect();
        let client = self.client_events().into_iter().filter_map(|event| match event {
            ClientEvent::Congested => Some(true),
            ClientEvent::Relieved => Some(false),
            _ => None,
        });
        [server, client.collect()]
    }
}

#[test]
fn a_hero_with_a_hundred_periodic_effects_keeps_hearing_the_server() {
    let mut stage = Stage::new(shared(), round_trip(60));
    for _ in 0..100 {
        stage.rig.system.apply(stage.hero, Mend).unwrap();
        stage.run(1);
    }
    stage.assert_hears(stage.hero, 20);
    assert_eq!(stage.congestion(), [[false; 0]; 2]);
}

#[test]
fn moving_state_of_any_size_is_predicted_without_a_correction() {
    for (bytes, ticks) in [(1200, 20), (60_000, 60)] {
        let mut stage = Stage::new(shared(), round_trip(60));
        stage.rig.system.state_mut::<Swarm>(stage.hero).unwrap().0 = noise(bytes, 0);
        stage.swirl(150);
        assert_eq!(stage.corrections(), 0, "{bytes}");
        assert!(stage.rig.seats[0].client.stats().agreed_tick > 100, "{bytes}");
        stage.assert_hears(stage.hero, ticks);
    }
}

#[test]
fn a_client_keeps_hearing_the_server_while_its_250_units_march() {
    let mut stage = Stage::new(shared(), round_trip(60));
    let units: Vec<_> = (0..250).map(|_| stage.spawn_swarm(12)).collect();
    for &unit in &units {
        stage.rig.server.set_owner(&mut stage.rig.system, unit, stage.player).unwrap();
    }
    stage.swirl(60);
    stage.assert_hears(units[249], 20);
}

#[test]
fn state_that_does_not_change_costs_no_bytes_however_large() {
    let rate = |bytes| {
        let mut stage = Stage::new(shared(), round_trip(60));
        for actor in [stage.hero, stage.goblin] {
            stage.rig.system.state_mut::<Hoard>(actor).unwrap().0 = noise(bytes, 0);
            stage.rig.system.state_mut::<Swarm>(actor).unwrap().0 = noise(12, 0);
        }
        stage.swirl(90);
        stage.assert_hears(stage.hero, 20);
        stage.rate(30)
    };
    let (bare, laden) = (rate(0), rate(70_000));
    assert!(bare < 2000 && laden <= bare + 40, "{bare} bytes a second bare, {laden} laden");
}

#[test]
fn one_change_within_a_large_state_costs_a_block_of_it() {
    let mut stage = Stage::new(shared(), round_trip(60));
    let goblin = stage.goblin;
    stage.rig.system.state_mut::<Hoard>(goblin).unwrap().0 = noise(70_000, 0);
    stage.run(60);
    stage.rig.system.state_mut::<Hoard>(goblin).unwrap().0[9000] = 7.0;
    assert!(stage.rate(60) < 700);
    assert_eq!(stage.client().state::<Hoard>(goblin).unwrap().0[9000], 7.0);
}

#[game_data]
#[derive(Default)]
struct Ledger(HashMap<u32, u32>);

#[test]
fn the_order_of_a_map_is_no_cause_for_a_correction() {
    let mut stage = Stage::new(shared(), round_trip(100));
    let hero = stage.hero;
    stage.rig.system.state_mut::<Ledger>(hero).unwrap().0 = (0..32).map(|key| (key, 1)).collect();
    stage.rig.system.state_mut::<Swarm>(hero).unwrap().0 = noise(4, 0);
    stage.swirl(150);
    assert_eq!(stage.corrections(), 0);
    stage.rig.system.state_mut::<Ledger>(hero).unwrap().0.insert(3, 2);
    stage.swirl(30);
    assert_eq!(stage.corrections(), 1);
}

#[test]
fn a_large_state_on_its_way_holds_up_no_other_actor() {
    for is_own in [false, true] {
        let mut stage = Stage::new(shared().with_datagrams_per_send(4), round_trip(60));
        stage.run(30);
        let laden = if is_own { stage.hero } else { stage.rig.system.spawn() };
        stage.rig.system.state_mut::<Hoard>(laden).unwrap().0 = noise(200_000, 0);
        stage.run(10);
        stage.assert_hears(stage.goblin, 12);
        assert!(stage.client().state::<Hoard>(laden).is_none());
        stage.run(300);
        assert!(stage.client().state::<Hoard>(laden).is_some());
        assert_eq!(stage.congestion(), [[true, false]; 2]);
    }
}

#[test]
fn a_narrow_link_carries_the_hero_first_and_the_rest_by_priority() {
    let link = round_trip(60).bandwidth(20_000, Duration::from_millis(300));
    let mut stage = Stage::new(shared(), link);
    let crowd: Vec<_> = (0..60).map(|_| stage.spawn_swarm(100)).collect();
    stage.rig.server.set_priority(crowd[59], 8.0);
    stage.swirl(600);
    let (mut updates, mut last) = (vec![0; 60], vec![0.0; 60]);
    for _ in 0..600 {
        stage.swirl(1);
        for (at, &actor) in crowd.iter().enumerate() {
            let now = stage.client().state::<Swarm>(actor).unwrap().0[0];
            updates[at] += u32::from(std::mem::replace(&mut last[at], now) != now);
        }
    }
    let (least, most) = (updates[..59].iter().min().unwrap(), updates[..59].iter().max().unwrap());
    assert!(*least >= 10 && *most <= least * 3 / 2 && updates[59] > 3 * most, "{updates:?}");
    stage.assert_hears(stage.hero, 45);

    let stats = stage.rig.server.stats(stage.player).unwrap();
    assert!(stats.is_congested && stats.waiting_actors > 0 && stats.allowance < 2000, "{stats:?}");
    assert!(stage.rig.seats[0].client.stats().is_congested);
    stage.run(300);
    assert_eq!(stage.congestion(), [[true, false]; 2]);
}

#[test]
fn noise_and_a_longer_route_are_not_taken_for_a_narrow_link() {
    let mut stage = Stage::new(shared(), round_trip(40).loss(0.2));
    (0..30).for_each(|_| _ = stage.spawn_swarm(100));
    let allowance = |stage: &Stage| stage.rig.server.stats(stage.player).unwrap().allowance;
    let whole = allowance(&stage);
    stage.swirl(180);
    assert_eq!(allowance(&stage), whole);
    stage.rig.seats[0].down.set_conditions(round_trip(600)).unwrap();
    stage.swirl(720);
    assert_eq!(allowance(&stage), whole);
}

#[effect(modifiers = [add(Vitals::HEALTH, -0.125)], cues = [tags::Fx::Spark])]
struct Graze;

#[test]
fn in_a_crowd_too_loud_for_the_link_a_player_misses_nothing_of_its_own_and_no_actor_is_starved() {
    let mut stage = Stage::new(shared().with_datagrams_per_send(2), round_trip(60));
    let mut crowd: Vec<_> = (0..300).map(|_| stage.spawn_swarm(0)).collect();
    let (hero, victim) = (stage.hero, stage.spawn_swarm(0));
    stage.run(90);
    crowd.push(hero);
    for _ in 0..180 {
        crowd.iter().for_each(|&actor| _ = stage.rig.system.apply(actor, Graze).unwrap());
        stage.rig.system.apply(victim, EffectSpec::new(Graze).with_source(hero)).unwrap();
        stage.run(1);
    }
    stage.run(120);
    let (mut cues, mut counts) = (Vec::new(), BTreeMap::<ActorId, u32>::new());
    stage.client().take_cues(&mut cues);
    cues.iter().for_each(|cue| *counts.entry(cue.actor).or_default() += 1);
    assert_eq!((counts[&hero], counts[&victim]), (180, 180));
    assert_eq!(counts.len(), 302, "{counts:?}");
    assert!(stage.rig.server.stats(stage.player).unwrap().dropped_cues_and_hits > 0);
    assert_eq!(stage.congestion()[1].first(), Some(&true));
}

#[test]
fn every_cue_arrives_once_over_a_bad_link_that_has_room() {
    let link = round_trip(100).loss(0.2).bursts(3.0).repeats(0.2);
    let mut stage = Stage::new(shared(), link.reordering(0.2, Duration::from_millis(120)));
    stage.run(120);
    for _ in 0..200 {
        stage.rig.system.apply(stage.goblin, Graze).unwrap();
        stage.run(1);
    }
    stage.rig.system.apply(stage.goblin, Graze).unwrap();
    stage.rig.system.despawn(stage.goblin).unwrap();
    stage.run(180);
    let mut cues = Vec::new();
    stage.client().take_cues(&mut cues);
    assert_eq!(cues.len(), 201);
}

#[game_data]
#[derive(PartialEq)]
struct Letter(String);

#[test]
fn no_datagram_is_larger_than_the_setting_in_either_direction() {
    for size in [MIN_DATAGRAM, 700] {
        let mut stage = Stage::new(shared().with_datagram_size(size), round_trip(60).loss(0.1));
        let (hero, letter) = (stage.hero, Letter("x".repeat(7000)));
        stage.rig.server.accept_input::<Letter>(|_| true);
        stage.rig.system.state_mut::<Hoard>(hero).unwrap().0 = noise(9000, 0);
        (0..40).for_each(|_| _ = stage.spawn_swarm(20));
        stage.swirl(120);
        stage.client().set_input(hero, letter.clone()).unwrap();
        stage.rig.system.apply(hero, Damage { amount: 1.0 }).unwrap();
        stage.swirl(120);
        assert!(stage.rig.system.state(hero) == Some(&letter));
        assert_eq!(stage.values(hero, Vitals::HEALTH), [99.0; 2]);
        let seat = stage.rig.seat(stage.player);
        for largest in [seat.up.stats().largest, seat.down.stats().largest] {
            assert!((size - 68..=size).contains(&largest), "{largest} of {size}");
        }
    }
}

#[test]
#[should_panic = "a datagram needs at least 256 bytes"]
fn a_datagram_size_with_no_room_is_refused() {
    _ = ServerConfig::default().with_datagram_size(100);
}

#[game_data]
#[derive(Default)]
struct Tome(String);

#[test]
fn a_part_that_cannot_be_sent_is_reported_once_and_holds_up_nothing_else() {
    let mut stage = Stage::new(shared(), LinkConditions::default());
    stage.run(30);
    stage.rig.system.state_mut::<Tome>(stage.hero).unwrap().0 = "x".repeat(9 << 20);
    stage.assert_hears(stage.hero, 12);
    stage.assert_hears(stage.hero, 12);
    let events = std::iter::from_fn(|| stage.rig.server.poll_event());
    assert_eq!(events.filter(|it| matches!(it, ServerEvent::Unsendable { .. })).count(), 1);
}

#[game_data]
#[derive(PartialEq)]
struct Bearing(u64);

#[test]
fn more_input_than_the_server_takes_is_thinned_and_does_not_pile_up() {
    let mut stage = Stage::new(shared(), round_trip(60));
    stage.rig.server.accept_input::<Bearing>(|_| true);
    let units: Vec<_> = (0..300).map(|_| stage.rig.system.spawn()).collect();
    for &unit in &units {
        stage.rig.server.set_owner(&mut stage.rig.system, unit, stage.player).unwrap();
    }
    stage.run(40);
    for bearing in 0..90 {
        units.iter().for_each(|&unit| stage.client().set_input(unit, Bearing(bearing)).unwrap());
        stage.run(1);
    }
    assert!(stage.rig.seats[0].client.stats().deferred_inputs > 0);
    stage.run(30);
    assert!(units.iter().all(|&unit| stage.rig.system.state(unit) == Some(&Bearing(89))));
}

static ENCODINGS: AtomicU32 = AtomicU32::new(0);

#[derive(Clone, Default, serde::Deserialize)]
struct Counted;

impl serde::Serialize for Counted {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ENCODINGS.fetch_add(1, Relaxed);
        serializer.serialize_unit_struct("Counted")
    }
}

#[game_data]
#[derive(Default)]
struct Vault(Counted);

#[test]
fn state_that_is_not_edited_is_not_read_again_while_its_actor_changes() {
    let mut stage = Stage::new(shared(), round_trip(60));
    stage.rig.system.state_mut::<Vault>(stage.hero).unwrap();
    stage.rig.system.state_mut::<Swarm>(stage.hero).unwrap().0 = noise(12, 0);
    stage.swirl(60);
    let before = ENCODINGS.load(Relaxed);
    stage.assert_hears(stage.hero, 60);
    assert!(before > 0 && ENCODINGS.load(Relaxed) == before);
}

#[test]
fn a_round_trip_of_many_sends_does_not_resend_what_has_arrived() {
    let mut stage = Stage::new(shared().with_send_interval(ticks(1)), round_trip(1200));
    stage.rig.system.state_mut::<Hoard>(stage.hero).unwrap().0 = noise(2000, 0);
    stage.run(400);
    assert!(stage.rate(60) < 3000);
}
