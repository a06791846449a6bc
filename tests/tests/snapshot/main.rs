//! Snapshots, checksums and diffs.
//!
//! A binary of its own: it counts allocations, and links the examples with all their names.

mod kept;

use std::collections::HashMap;

use prowess::GameData;
use prowess::prelude::*;
use prowess_examples::duel::Duel;
use prowess_examples::duel::kit::{Burn, Footing, Vitals, tags};

fn duel_at(tick: u32) -> Duel {
    let mut duel = Duel::new().unwrap();
    duel.play(tick).unwrap();
    duel
}

fn whole(system: &AbilitySystem) -> Snapshot {
    let mut snapshot = Snapshot::default();
    system.snapshot(&mut snapshot);
    snapshot
}

fn crowd(count: usize) -> (AbilitySystem, Vec<ActorId>) {
    let mut system = AbilitySystem::new(60);
    let actors: Vec<_> = (0..count).map(|_| system.spawn()).collect();
    for &actor in &actors {
        system.add_attributes(actor, Vitals::default()).unwrap();
    }
    (system, actors)
}

#[test]
fn a_restored_fight_replays_exactly_from_any_tick() {
    let (mut duel, mut snapshot) = (duel_at(0), Snapshot::default());
    for _ in 0..150 {
        duel.system.snapshot(&mut snapshot);
        duel.play(40).unwrap();
        let ahead = duel.system.clone();
        duel.system.restore(&snapshot).unwrap();
        assert_eq!(duel.system.checksum(), snapshot.checksum());
        duel.play(40).unwrap();
        assert_eq!(duel.system.diff(&ahead), None);
        duel.system.restore(&snapshot).unwrap();
        duel.play(7).unwrap();
    }
    assert_eq!(duel.system.checksum(), duel_at(1050).system.checksum());
    assert!(duel.system.state::<Footing>(duel.players[0]).unwrap().deaths > 0);
}

#[test]
fn a_snapshot_restores_into_another_system() {
    let (mut first, mut second) = (duel_at(333), duel_at(0));
    second.system = AbilitySystem::new(30).with_seed(99);
    second.system.restore(&whole(&first.system)).unwrap();
    first.play(200).unwrap();
    second.play(200).unwrap();
    assert_eq!(first.system.diff(&second.system), None);
}

#[test]
fn restoring_brings_back_the_next_ids_and_the_tuning() {
    let (mut system, actors) = crowd(3);
    system.despawn(actors[1]).unwrap();
    let (snapshot, checksum) = (whole(&system), system.checksum());
    let spawned = [system.spawn(), system.spawn(), system.spawn()];
    system.despawn(spawned[1]).unwrap();
    system.despawn(actors[0]).unwrap();
    system.set_tuning(Tuning::from_values([("Speed", 2.0)]).unwrap()).unwrap();

    system.restore(&snapshot).unwrap();
    assert_eq!(system.actors().collect::<Vec<_>>(), [actors[0], actors[2]]);
    assert_eq!((system.checksum(), system.tuning().rows().len()), (checksum, 0));
    assert_eq!([system.spawn(), system.spawn(), system.spawn()], spawned);
}

#[test]
fn restoring_marks_actors_as_changed_and_sends_no_events() {
    let (mut system, actors) = crowd(2);
    let snapshot = whole(&system);
    system.apply(actors[1], Burn).unwrap();
    system.take_events(&mut Vec::new());
    let mark = system.mark();
    system.restore_actor(actors[1], &snapshot).unwrap();
    assert_eq!(system.changed_since(mark).collect::<Vec<_>>(), [actors[1]]);
    system.restore(&snapshot).unwrap();
    assert_eq!(system.changed_since(mark).count(), 2);
    let mut events = Vec::new();
    system.take_events(&mut events);
    assert!(events.is_empty());
}

#[test]
fn restoring_some_actors_leaves_the_others_and_keeps_their_timers_running() {
    let (mut system, actors) = crowd(3);
    system.apply(actors[2], Burn).unwrap();
    let mut snapshot = Snapshot::default();
    system.snapshot_actors(&[actors[2], actors[0], actors[2]], &mut snapshot).unwrap();
    assert_eq!(snapshot.actors().collect::<Vec<_>>(), [actors[0], actors[2]]);
    system.despawn(actors[2]).unwrap();
    system.set_base(actors[1], Vitals::HEALTH, 5.0).unwrap();
    assert!(system.restore_actor(actors[1], &snapshot).is_err());

    system.restore(&snapshot).unwrap();
    (0..120).for_each(|_| system.step(&Sandbox::default()));
    assert_eq!(system.value(actors[1], Vitals::HEALTH), Ok(5.0));
    assert_eq!(system.value(actors[2], Vitals::HEALTH), Ok(94.0));
}

#[test]
fn an_actor_whose_place_is_taken_is_refused_and_nothing_changes() {
    let (mut system, actors) = crowd(2);
    let mut snapshot = Snapshot::default();
    system.snapshot_actors(&actors, &mut snapshot).unwrap();
    system.apply(actors[0], Burn).unwrap();
    system.despawn(actors[1]).unwrap();
    system.spawn();
    let checksum = system.checksum();
    assert_eq!(system.restore(&snapshot).unwrap_err().actor, actors[1]);
    assert_eq!(system.checksum(), checksum);
    assert!(system.snapshot_actors(&actors, &mut snapshot).is_err());
    assert_eq!(snapshot.actors().count(), 2);
}

#[test]
fn warm_snapshots_restores_and_checksums_allocate_nothing() {
    let mut duel = duel_at(0);
    let (mut all, mut some) = (Snapshot::default(), Snapshot::default());
    for _ in 0..60 {
        duel.play(9).unwrap();
        let mut round = || {
            duel.system.snapshot(&mut all);
            duel.system.snapshot_actors(&duel.players, &mut some).unwrap();
            duel.system.restore(&some).unwrap();
            duel.system.restore(&all).unwrap();
            assert_eq!(duel.system.checksum(), all.checksum());
        };
        round();
        round();
        assert_eq!(allocation_counter::measure(round).count_total, 0);
    }
}

#[test]
fn the_checksum_ignores_the_sign_of_zero_and_nan_and_who_controls_an_actor() {
    let checksum = |x: f32, controller| {
        let (mut system, actors) = crowd(1);
        system.state_mut::<Footing>(actors[0]).unwrap().x = x;
        system.set_controller(actors[0], controller).unwrap();
        system.checksum()
    };
    let (local, remote) = (Controller::LocalPlayer, Controller::RemotePlayer);
    assert_eq!(checksum(0.0, local), checksum(-0.0, remote));
    assert_eq!(checksum(f32::NAN, local), checksum(-f32::NAN, local));
    assert_ne!(checksum(0.0, local), checksum(f32::from_bits(1), local));
}

#[test]
fn a_diff_names_the_first_actor_and_field_that_differ() {
    let (system, actors) = crowd(3);
    let diff = |change: &dyn Fn(&mut AbilitySystem)| {
        let mut other = system.clone();
        change(&mut other);
        assert_ne!(system.checksum(), other.checksum());
        system.diff(&other).unwrap().to_string()
    };
    let hurt = |other: &mut AbilitySystem| {
        other.set_base(actors[2], Vitals::MANA, 1.0).unwrap();
        other.set_base(actors[1], Vitals::HEALTH, 99.5).unwrap();
    };
    assert_eq!(
        diff(&hurt),
        "actor 1v1: `body.attributes.DuelVitals.health.base` is 100 here and 99.5 there"
    );
    assert_eq!(
        diff(&|other| other.add_tag(actors[0], tags::Duel::Status::Warded).unwrap()),
        "actor 0v1: `body.tags[0].tag` is absent here and Duel.Status.Warded there"
    );
    assert_eq!(
        diff(&|other| _ = other.spawn()),
        "actor 3v1: `exists` is false here and true there"
    );
    assert_eq!(
        diff(&|other| other.step(&Sandbox::default())),
        "the system: `tick` is 0 here and 1 there"
    );
}

fn holding<T: GameData + Default>(value: T) -> AbilitySystem {
    let mut system = AbilitySystem::new(60);
    let hero = system.spawn();
    *system.state_mut::<T>(hero).unwrap() = value;
    system
}

fn difference<T: GameData + Default>(ours: T, theirs: T) -> String {
    let (ours, theirs) = (holding(ours), holding(theirs));
    assert_ne!(ours.checksum(), theirs.checksum());
    ours.diff(&theirs).unwrap().to_string().replace("actor 0v1: `state[0].", "`")
}

#[game_data]
#[derive(Default)]
struct Grip {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    left: Option<u8>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    right: Option<u8>,
}

#[test]
fn a_skipped_field_is_not_taken_for_its_neighbour() {
    let hands = |left, right| Grip { left, right };
    assert_eq!(
        difference(hands(Some(1), None), hands(None, Some(1))),
        "`Grip.left` is 1 here and absent there"
    );
    assert_eq!(
        difference(hands(None, Some(1)), hands(Some(2), Some(1))),
        "`Grip.left` is absent here and 2 there"
    );
}

#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Gold(u8);

#[derive(Clone, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
enum Loose {
    Unit,
    Flag(bool),
    Count(u8),
    Gold(Gold),
    Signed(i8),
    Real(f32),
    Text(String),
    Maybe(Option<Option<u8>>),
    Pair(u8, u8),
    List(Vec<Loose>),
    Map(HashMap<u8, u8>),
}

#[game_data]
#[derive(Default)]
struct Slot(Vec<Loose>);

#[test]
fn values_that_look_alike_have_different_checksums() {
    use Loose::{Count, Flag, List, Map, Maybe, Pair, Real, Signed, Text, Unit};
    let values = [
        vec![],
        vec![Unit],
        vec![Flag(false)],
        vec![Count(0)],
        vec![Loose::Gold(Gold(0))],
        vec![Signed(0)],
        vec![Real(0.0)],
        vec![Text("0".into())],
        vec![Maybe(None)],
        vec![Maybe(Some(None))],
        vec![Maybe(Some(Some(0)))],
        vec![Pair(0, 0)],
        vec![List(vec![Count(0), Count(0)])],
        vec![List(vec![Count(0)]), List(vec![])],
        vec![List(vec![]), List(vec![Count(0)])],
        vec![List(vec![List(vec![]), Count(0)])],
        vec![Text("a".into()), Text(String::new())],
        vec![Text(String::new()), Text("a".into())],
        vec![List(vec![])],
        vec![Map([].into())],
        vec![Map([(1, 2), (3, 4)].into())],
        vec![Map([(1, 4), (3, 2)].into())],
        vec![Map([(2, 1), (4, 3)].into())],
    ];
    for (index, ours) in values.iter().enumerate() {
        for theirs in &values[..index] {
            assert!(difference(Slot(ours.clone()), Slot(theirs.clone())).starts_with("`Slot["));
        }
    }
}

#[game_data]
#[derive(Default)]
struct Bag(HashMap<u32, HashMap<u32, u32>>);

fn bag() -> Bag {
    Bag((0..32).map(|pocket| (pocket, (0..8).map(|item| (item, 1)).collect())).collect())
}

#[test]
fn maps_are_hashed_and_compared_in_any_order() {
    let (ours, theirs) = (holding(bag()), holding(bag()));
    assert_eq!(ours.checksum(), theirs.checksum());
    let hero = ours.actors().next().unwrap();
    let compare = || assert_eq!(ours.actor_checksum(hero), theirs.actor_checksum(hero));
    assert_eq!(allocation_counter::measure(compare).count_total, 0);
    assert_eq!(ours.diff(&theirs), None);

    let mut other = bag();
    other.0.get_mut(&17).unwrap().insert(5, 2);
    assert_eq!(difference(bag(), other.clone()), "`Bag.17.5` is 1 here and 2 there");
    other.0.remove(&12);
    assert_eq!(difference(bag(), other.clone()), "`Bag.12.0` is 1 here and absent there");

    let [first, second, third] = [bag(), bag(), other].map(|entry| {
        let mut data = TargetData::default();
        data.push_custom(entry);
        data
    });
    assert!(first == second && first != third);
}
