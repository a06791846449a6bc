//! A checksum hashes only what has changed, and is always what hashing everything would give.

use std::cell::Cell;
use std::hash::{DefaultHasher, Hash, Hasher};

use prowess::prelude::*;
use prowess::save::LoadOptions;
use prowess_examples::duel::kit::{Burn, Footing, Vitals};

use crate::{crowd, duel_at, whole};

/// The checksum of a copy that has never had one.
fn fresh(system: &AbilitySystem) -> u64 {
    let mut copy = AbilitySystem::new(60);
    copy.restore(&whole(system)).unwrap();
    copy.checksum()
}

/// Seeded numbers below a limit.
fn dice(seed: u64) -> impl FnMut(usize) -> usize {
    let mut hasher = DefaultHasher::new();
    seed.hash(&mut hasher);
    move |limit| {
        limit.hash(&mut hasher);
        hasher.finish() as usize % limit
    }
}

#[test]
fn the_kept_checksum_is_always_that_of_a_fresh_copy() {
    for seed in 0..40 {
        let (mut roll, mut duel) = (dice(seed), duel_at(seed as u32 * 3));
        let mut other = duel.system.clone();
        let mut saved = duel.system.save().unwrap();
        // Each snapshot, with the checksum that it must have.
        let mut ring = [(); 3].map(|()| (whole(&duel.system), fresh(&duel.system)));
        let mut extras = vec![duel.players[0]];
        for turn in 0..150 {
            let system = &mut duel.system;
            let (actor, (snapshot, expected)) = (extras[roll(extras.len())], &mut ring[roll(3)]);
            match roll(16) {
                0 => extras.push(system.spawn()),
                1 if !duel.players.contains(&actor) => _ = system.despawn(actor),
                2 => _ = system.add_attributes(actor, Vitals::default()),
                3 => _ = system.apply(actor, Burn),
                4 => _ = system.state_mut::<Footing>(actor).map(|it| it.x = roll(9) as f32),
                5 | 6 => {
                    system.snapshot(snapshot);
                    *expected = fresh(system);
                }
                7 => system.restore(snapshot).unwrap(),
                8 => _ = system.restore_actor(actor, snapshot),
                9 => saved = system.save().unwrap(),
                10 => _ = system.load(&saved, &LoadOptions::new()).unwrap(),
                11 => other.clone_from(system),
                12 => std::mem::swap(system, &mut other),
                13 => *system = system.clone(),
                _ => duel.play(roll(9) as u32).unwrap(),
            }
            // Some games ask seldom, so that changes and snapshots pile up in between.
            if roll(1 + seed as usize % 8) == 0 {
                let system = &duel.system;
                assert_eq!(system.checksum(), fresh(system), "seed {seed}, turn {turn}");
            }
            if let Some((snapshot, expected)) = ring.get(roll(12)) {
                assert_eq!(snapshot.clone().checksum(), *expected, "seed {seed}, turn {turn}");
                assert_eq!(snapshot.checksum(), *expected, "seed {seed}, turn {turn}");
            }
        }
    }
}

#[test]
fn a_snapshot_of_some_actors_follows_their_changes_alone() {
    let ((mut system, actors), mut snapshot) = (crowd(4), Snapshot::default());
    let mut after_hurting = |hurt: usize, health| {
        system.set_base(actors[hurt], Vitals::HEALTH, health).unwrap();
        system.snapshot_actors(&[actors[1], actors[3]], &mut snapshot).unwrap();
        assert_eq!(system.checksum(), fresh(&system));
        snapshot.checksum()
    };
    let first = after_hurting(3, 5.0);
    assert_eq!(after_hurting(0, 5.0), first);
    assert_ne!(after_hurting(3, 6.0), first);
    assert_eq!(after_hurting(3, 5.0), first);
}

thread_local! {
    static HASHED: Cell<usize> = const { Cell::new(0) };
    static DRAWS_SEEN: Cell<usize> = const { Cell::new(0) };
}

/// Counts how often it is serialized.
#[derive(Clone, Default, serde::Deserialize)]
struct Turnstile;

impl serde::Serialize for Turnstile {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        HASHED.set(HASHED.get() + 1);
        serializer.serialize_unit()
    }
}

#[game_data]
#[derive(Default)]
struct Counted(Turnstile);

#[test]
fn each_frame_hashes_only_what_it_changed_and_allocates_nothing() {
    let asks: [fn(&AbilitySystem, &Snapshot); 3] = [
        |system, _| _ = system.checksum(),
        |_, snapshot| _ = snapshot.checksum(),
        |system, snapshot| assert_eq!(system.checksum(), snapshot.checksum()),
    ];
    for ask in asks {
        let (mut system, actors) = crowd(100);
        actors.iter().for_each(|&actor| _ = system.state_mut::<Counted>(actor));
        let mut ring = [(); 4].map(|()| Snapshot::default());
        let mut play = |frame: usize, goes_back: bool| {
            if goes_back {
                system.restore(&ring[(frame - 2) % 4]).unwrap();
            }
            actors[frame * 5..][..5].iter().for_each(|&it| _ = system.state_mut::<Counted>(it));
            system.snapshot(&mut ring[frame % 4]);
            ask(&system, &ring[frame % 4]);
            HASHED.take()
        };
        (0..8).for_each(|frame| _ = play(frame, false));
        let counted = allocation_counter::measure(|| {
            (8..12).for_each(|frame| assert_eq!(play(frame, false), 5));
            assert_eq!(play(12, true), 10, "its own five, and the five that it undid");
        });
        assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn snapshots_and_restores_hash_nothing() {
    let (mut system, actors) = crowd(1);
    system.checksum();
    system.state_mut::<Counted>(actors[0]).unwrap();
    system.restore(&whole(&system)).unwrap();
    assert_eq!(HASHED.get(), 0);
}

#[ability]
struct Gamble;

fn draw_between_checksums(cx: &RunContext<'_>) {
    let before = cx.system().checksum();
    cx.random();
    DRAWS_SEEN.set(DRAWS_SEEN.get() + usize::from(cx.system().checksum() != before));
}

#[script]
impl Ability for Gamble {
    async fn activate(&mut self, cx: &mut AbilityContext<'_>) -> Outcome {
        draw_between_checksums(cx);
        Ok(())
    }

    fn end(&mut self, cx: &mut RunContext<'_>, _: EndReason) {
        draw_between_checksums(cx);
    }
}

#[test]
fn a_checksum_within_a_script_or_its_end_sees_each_draw() {
    let (mut system, actors) = crowd(1);
    system.grant(actors[0], Gamble).unwrap();
    system.activate(actors[0], Gamble, &Sandbox::default()).unwrap();
    assert_eq!(DRAWS_SEEN.get(), 2);
    assert_eq!(system.checksum(), fresh(&system));
}

#[test]
fn threads_may_take_checksums_and_clones_of_one_system_at_once() {
    let (system, actors) = crowd(20);
    let snapshot = whole(&system);
    std::thread::scope(|threads| {
        for _ in 0..3 {
            threads.spawn(|| {
                for &actor in &actors {
                    let mut copy = system.clone();
                    assert_eq!(system.checksum(), snapshot.checksum());
                    copy.set_base(actor, Vitals::HEALTH, 1.0).unwrap();
                    assert_eq!(copy.checksum(), fresh(&copy));
                }
            });
        }
    });
}
