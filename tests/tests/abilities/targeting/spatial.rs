//! The spatial index answers as a scan of every shape would.

use std::collections::BTreeMap;

use proptest::prelude::*;
use proptest::test_runner::{RngAlgorithm, TestRng};
use prowess::ActorId;
use prowess::target::{ActorQuery, Game, Hit, OverlapQuery, Sandbox, SpatialIndex, TraceQuery};

type Point = [f32; 3];

fn actor(number: u32) -> ActorId {
    ActorId::from_bits(1 << 32 | u64::from(number)).unwrap()
}

/// Rolls the numbers of one world.
struct Dice {
    rng: TestRng,
    unit: f32,
    middle: f32,
    /// One number in this many is absurd.
    rarity: u32,
}

impl Dice {
    fn below(&mut self, limit: u32) -> u32 {
        self.rng.next_u32() % limit
    }

    /// Often a whole number of half units, so that there are ties and grazes.
    fn size(&mut self, limit: u32) -> f32 {
        const ABSURD: [f32; 9] =
            [0.0, 1e-42, 1e-20, 1e4, 1e14, 3e19, f32::MAX, f32::INFINITY, f32::NAN];
        if self.below(self.rarity) == 0 {
            return ABSURD[self.below(9) as usize] * [1.0, -1.0][self.below(2) as usize];
        }
        let steps = [2, 2, 4096][self.below(3) as usize];
        self.below(limit * steps + 1) as f32 / steps as f32 * self.unit
    }

    fn point(&mut self) -> Point {
        [16, 2, 16].map(|width| self.middle + self.size(width) - self.unit)
    }

    fn direction(&mut self) -> Point {
        let parts = [(); 3].map(|()| self.below(7) as f32 - 3.0);
        let length = parts.iter().map(|part| part * part).sum::<f32>().sqrt();
        match self.below(20) {
            0 => parts,
            1 => parts.map(|part| part / length * 0.9996),
            2..10 => [[1.0, 0.0, 0.0], [-0.0, 0.0, -1.0]][self.below(2) as usize],
            _ => parts.map(|part| part / length),
        }
    }
}

/// A sandbox, and what it was told.
#[derive(Default)]
struct Scan {
    sandbox: Sandbox,
    radii: BTreeMap<ActorId, f32>,
    walls: Vec<[Point; 2]>,
}

impl Scan {
    fn change(&mut self, dice: &mut Dice) {
        let who = actor(dice.below(40));
        self.radii.entry(who).or_insert(0.5);
        match dice.below(200) {
            0 => {
                self.sandbox.clear_walls();
                self.walls.clear();
            }
            1..8 => {
                let corner = dice.point();
                let opposite = corner.map(|part| part + dice.size(3));
                self.sandbox.add_wall(corner, opposite);
                self.walls.push([corner, opposite]);
            }
            8..12 => {
                self.sandbox.remove(who);
                self.radii.remove(&who);
            }
            12..60 => {
                self.radii.insert(who, dice.size(1));
                self.sandbox.set_radius(who, self.radii[&who]);
            }
            60..120 => self.sandbox.place(who, dice.point()),
            _ => {
                let from = self.sandbox.position_of(who).unwrap_or_default();
                self.sandbox.place(who, from.map(|part| part + (dice.size(2) - dice.unit) / 4.0));
            }
        }
    }

    fn balls(&self, asker: ActorId, seen_at: Option<u64>) -> Vec<(ActorId, Point, f32)> {
        let ball = |(&actor, &radius)| {
            let mut query = ActorQuery::new(actor);
            query.seen_at = seen_at.filter(|_| actor != asker);
            Some((actor, self.sandbox.position(&query)?, radius))
        };
        self.radii.iter().filter_map(ball).collect()
    }

    fn trace(&self, query: &TraceQuery<'_>) -> Option<Hit> {
        let balls = self.balls(query.asker, query.seen_at).into_iter();
        let actors = balls.filter_map(|(actor, at, radius)| query.against_ball(actor, at, radius));
        query.nearest(actors.chain(self.walls.iter().filter_map(|&[a, b]| query.against_box(a, b))))
    }

    fn overlap(&self, query: &OverlapQuery) -> Vec<ActorId> {
        let balls = self.balls(query.asker, query.seen_at).into_iter();
        balls.filter(|&(_, at, radius)| query.touches_ball(at, radius)).map(|ball| ball.0).collect()
    }
}

#[test]
fn the_sandbox_answers_as_a_scan_at_any_scale_now_and_in_the_past() {
    let worlds = [(1.0, 0.0), (100.0, 0.0), (0.001, 0.0), (1.0, -3e6), (1e-24, 0.0), (1e13, 0.0)];
    for (seed, (unit, middle)) in (0..).zip(worlds.repeat(3)) {
        let rng = TestRng::from_seed(RngAlgorithm::ChaCha, &[seed; 32]);
        let mut dice =
            Dice { rng, unit, middle, rarity: [u32::MAX, 200, 20][usize::from(seed / 6)] };
        let (mut scan, mut tick, mut hits, mut touches) = (Scan::default(), 0, 0, 0);
        for _ in 0..2 * Sandbox::HISTORY {
            // Now and then the clock is turned back.
            tick = if dice.below(50) == 0 { tick - tick.min(5) } else { tick + 1 };
            scan.sandbox.record(tick.into());
            (0..6).for_each(|_| scan.change(&mut dice));
            for seen_at in [None, None, Some(tick), Some(dice.below(tick + 3))] {
                let (asker, seen_at) = (actor(dice.below(40)), seen_at.map(u64::from));
                let mut ray = TraceQuery::new(asker, dice.point(), dice.direction(), dice.size(12));
                (ray.seen_at, ray.radius) = (seen_at, [0.0, dice.size(1)][dice.below(2) as usize]);
                let (got, wanted) = (scan.sandbox.trace(&ray), scan.trace(&ray));
                // As text, since a hit may hold NaN.
                assert_eq!(format!("{got:?}"), format!("{wanted:?}"), "world {seed}: {ray:?}");
                hits += usize::from(got.is_some());

                let mut ball = OverlapQuery::new(asker, dice.point(), dice.size(3));
                ball.seen_at = seen_at;
                let mut found = Vec::new();
                scan.sandbox.overlap(&ball, &mut |actor| found.push(actor));
                found.sort();
                assert_eq!(found, scan.overlap(&ball), "world {seed}: {ball:?}");
                touches += found.len();
            }
        }
        assert!(hits > 100 && touches > 100, "world {seed}: {hits} hits, {touches} touches");
    }
}

/// The spots of a crowd of 10,000, a hundred to a row and two units apart.
fn spot(number: u32, unit: f32) -> Point {
    [number % 100, 0, number / 100].map(|part| part as f32 * 2.0 * unit)
}

#[test]
fn a_search_gives_only_the_keys_near_it_whatever_the_units_and_despite_a_giant() {
    for unit in [0.01, 1.0, 100.0] {
        let mut index = SpatialIndex::default();
        index.insert_ball(0, [0.0; 3], f32::INFINITY);
        (0..10_000).for_each(|key| index.insert_ball(key, spot(key, unit), 0.5 * unit));
        index.insert_ball(10_000, [0.0; 3], 1000.0 * unit);
        let ball = OverlapQuery::new(actor(0), spot(5050, unit), unit);
        let mut near: Vec<_> = index.around(&ball).collect();
        near.sort();
        assert_eq!(near, [5050, 10_000]);

        let diagonal = [0.5_f32.sqrt(), 0.0, 0.5_f32.sqrt()];
        let endless = TraceQuery::new(actor(0), [0.0; 3], diagonal, f32::INFINITY);
        assert_eq!(index.along(&endless).count(), 101);
        index.retain(|key| key < 5000);
        assert_eq!((index.len(), index.along(&endless).count()), (5000, 50));
    }
}

#[test]
fn the_wall_that_was_added_first_wins_a_tie() {
    let floor = ([-1.0, -1.0, -1.0], [1.0, 0.0, 1.0]);
    let side = ([0.0, -1.0, -1.0], [1.0, 1.0, 1.0]);
    let slope = 0.5_f32.sqrt();
    let ray = TraceQuery::new(actor(0), [-1.0, 1.0, 0.0], [slope, -slope, 0.0], 5.0);
    for (walls, normal) in [([floor, side], [0.0, 1.0, 0.0]), ([side, floor], [-1.0, 0.0, 0.0])] {
        let mut sandbox = Sandbox::default();
        walls.into_iter().for_each(|(corner, opposite)| sandbox.add_wall(corner, opposite));
        assert_eq!(sandbox.trace(&ray).unwrap().normal, normal);
    }
}

#[test]
fn moving_and_querying_allocate_nothing_once_warm() {
    let mut sandbox = Sandbox::default();
    let mut play = |tick: u32| {
        (0..500).for_each(|who| sandbox.place(actor(who), spot(who * 3 + tick * 7, 1.0)));
        let ray = TraceQuery::new(actor(0), [-1.0, 0.0, 10.0], [1.0, 0.0, 0.0], 1e9);
        assert!(sandbox.trace(&ray.with_radius(0.2)).is_some());
        let mut count = 0;
        sandbox.overlap(&OverlapQuery::new(actor(0), [0.0; 3], 1e9), &mut |_| count += 1);
        assert_eq!(count, 500);
    };
    (0..2).for_each(&mut play);
    assert_eq!(allocation_counter::measure(|| (2..20).for_each(play)).count_total, 0);
}
