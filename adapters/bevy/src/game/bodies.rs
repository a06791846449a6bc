//! Finds the actors near a query. Nothing is done until a script asks.

use std::cell::{Cell, OnceCell};
use std::ops::RangeInclusive;

use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_transform::components::Transform;

use super::{Hurtbox, TransformGame};
use crate::Actor;

/// Sorting costs about this many scans, so a tick with more queries than this sorts.
const SCANS_BEFORE_SORTING: u32 = 12;

pub(super) type BodyData = (Entity, &'static Transform, Option<&'static Hurtbox>, Has<ChildOf>);

#[derive(Clone, Copy)]
pub(super) struct Ball {
    pub(super) entity: Entity,
    pub(super) center: Vec3,
    pub(super) radius: f32,
}

struct Sorted {
    /// By `center.x`.
    balls: Vec<Ball>,
    largest_radius: f32,
}

pub(super) struct Bodies<'a> {
    query: Query<'a, 'a, BodyData, With<Actor>>,
    scans: Cell<u32>,
    buffer: Cell<Vec<Ball>>,
    sorted: OnceCell<Sorted>,
}

impl<'a> Bodies<'a> {
    pub(super) fn new(query: Query<'a, 'a, BodyData, With<Actor>>, buffer: Vec<Ball>) -> Self {
        Self { query, scans: Cell::new(0), buffer: Cell::new(buffer), sorted: OnceCell::new() }
    }

    pub(super) fn into_buffer(self) -> Vec<Ball> {
        self.sorted.into_inner().map_or(self.buffer.into_inner(), |sorted| sorted.balls)
    }

    pub(super) fn each(&self, game: &TransformGame, mut visit: impl FnMut(Ball)) {
        self.query.iter().for_each(|(entity, transform, hurtbox, is_child)| {
            let center = match is_child.then(|| game.center(entity)).flatten() {
                Some(center) => center,
                None => game.space.place(transform.translation),
            };
            visit(Ball { entity, center, radius: hurtbox.copied().unwrap_or_default().radius });
        });
    }

    /// Visits at least the balls that reach into the box with these opposite corners.
    pub(super) fn near(&self, game: &TransformGame, a: Vec3, b: Vec3, mut visit: impl FnMut(Ball)) {
        let (low, high) = (a.min(b), a.max(b));
        let mut offer = |ball: Ball| {
            // The slack keeps rounding here from hiding what the exact test would hit.
            let reach = ball.radius * 1.01 + 0.01;
            if !(ball.center.cmplt(low - reach) | ball.center.cmpgt(high + reach)).any() {
                visit(ball);
            }
        };
        if self.scans.get() < SCANS_BEFORE_SORTING {
            self.scans.set(self.scans.get() + 1);
            self.each(game, offer);
        } else {
            let sorted = self.sorted.get_or_init(|| self.sort(game));
            sorted.strip(low.x..=high.x).iter().for_each(|&ball| offer(ball));
        }
    }

    fn sort(&self, game: &TransformGame) -> Sorted {
        let mut balls = self.buffer.take();
        balls.clear();
        self.each(game, |ball| balls.extend(ball.center.is_finite().then_some(ball)));
        balls.sort_unstable_by(|a, b| a.center.x.total_cmp(&b.center.x));
        let largest_radius = balls.iter().fold(0.0, |largest, ball| ball.radius.max(largest));
        Sorted { balls, largest_radius }
    }
}

impl Sorted {
    fn strip(&self, x: RangeInclusive<f32>) -> &[Ball] {
        let reach = self.largest_radius * 1.01 + 0.01;
        let from = self.balls.partition_point(|ball| ball.center.x < x.start() - reach);
        let rest = &self.balls[from..];
        &rest[..rest.partition_point(|ball| ball.center.x <= x.end() + reach)]
    }
}
